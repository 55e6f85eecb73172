"""Coverage-guided fuzzing of our parsers, seeded with our own files.

    make fuzz [FUZZ_TARGETS="trace network answers replies"] [FUZZ_SECONDS=60]

atheris has no build for Python 3.15. So this file runs on 3.14, with the copy of our source that
`support/backport` makes. Confirm a finding on 3.15 before you fix it.
"""

import sys
import tempfile
from contextlib import suppress
from copy import replace
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["bayesgrade", "bayeskit"]):
    from bayesgrade import records, shipped
    from bayesgrade.authoring.compiling import compile_assignment
    from bayesgrade.intake.submission import Submission, Text
    from bayesgrade.marking import mark
    from bayesgrade.questions import function
    from bayesgrade.questions.code.trials import try_case
    from bayesgrade.reports import gradescope
    from bayesgrade.sandbox.local import LocalRunner
    from bayesgrade.sandbox.replies import read_outcome
    from bayesgrade.sandbox.wire import pack, unpack

    COMPILED = [compile_assignment(shipped.ASSIGNMENTS / name, 1) for name in shipped.names()]


def sheets(target):
    """Each seed is a file's text, with the assignment and the question that it is handed in for."""
    for compiled in COMPILED:
        for id, part in compiled.source.parts.items():
            if target == "answers" and part.answer is not None:
                yield compiled, id, "answers.txt", f"{id}: {part.answer}"
            for name, sheet in part.sheets.items():
                if target == "network" and part.question.kind == "network":
                    yield compiled, id, name, sheet.solution
                if target == "trace" and part.question.kind == "steps":
                    yield compiled, id, name, "\n".join(part.worked[0].exhibits[-1].lines)


def through_the_marker(target):
    seeds = list(sheets(target))[:256]

    def attempt(data):
        compiled, id, name, _ = seeds[data[0] % len(seeds)]
        submission = Submission(texts={name: Text(name, data[1:].decode(errors="replace"))})
        result = mark(compiled.suite, submission, LocalRunner({}, compiled.suite.rules), [id])
        assert not result.staff, result.staff
        gradescope.results(result)

    return [bytes([at]) + seed[-1].encode() for at, seed in enumerate(seeds)], attempt


def replies():
    questions = [q for c in COMPILED for q in c.suite.questions if q.kind == "function"]
    groups = [g for q in questions for g in records.load(function.Public, q.public).groups][:256]

    def attempt(data):
        group, reply = groups[data[0] % len(groups)], None
        with suppress(ValueError):
            reply = unpack(data[1:])
        if outcome := read_outcome(reply, 1, len(group.cases[0].arguments), ()):
            str(try_case(group, group.cases[0], outcome).difference)
            try_case(group, group.cases[0], replace(outcome, from_printout=True))

    messages = (
        pack("done", 1, case.expected, "", None, [[0, case.arguments[0]]], "")
        for case in (group.cases[0] for group in groups)
    )
    return [bytes([at]) + message for at, message in enumerate(messages)], attempt


if __name__ == "__main__":
    seeds, attempt = replies() if sys.argv[1] == "replies" else through_the_marker(sys.argv[1])
    corpus = Path(tempfile.mkdtemp(prefix="bayesgrade-fuzz-"))
    for at, seed in enumerate(seeds):
        (corpus / str(at)).write_bytes(seed)
    limits = [
        "-max_total_time=60",
        "-timeout=10",
        "-rss_limit_mb=1500",
        f"-artifact_prefix={corpus}/",
    ]
    atheris.Setup([sys.argv[0], str(corpus), *limits, *sys.argv[2:]], lambda d: attempt(d or b"0"))
    atheris.Fuzz()
