"""The student's self-test: from the command line, from pytest and in a notebook."""

import argparse
import sys
from copy import replace
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from bayesgrade.errors import MarkerFault, UserError
from bayesgrade.intake.libraries import other_libraries
from bayesgrade.intake.reading import read_submission
from bayesgrade.intake.submission import Cell, Code, Module, Submission
from bayesgrade.marking import mark
from bayesgrade.questions.kind import functions_used
from bayesgrade.reports import terminal
from bayesgrade.reports.outline import Outline, outline
from bayesgrade.result import Result
from bayesgrade.sandbox.accidents import OURS
from bayesgrade.sandbox.library_notices import with_library_notices
from bayesgrade.sandbox.runner import Runner
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Suite, read_suite
from bayesgrade.variants.patches import variant_suite
from bayesgrade.variants.selection import misfit
from bayesgrade.variants.student_papers import enrol, enrolled
lazy from bayesgrade.reports.page import fragment
lazy from bayesgrade.sandbox.local import LocalRunner, load_code

SUITE = "_selftest/suite.json"


@dataclass(frozen=True, repr=False)
class Display:
    """What `check()` returns, which a notebook shows as HTML and a console as text."""

    outline: Outline

    def __repr__(self) -> str:
        return terminal.render(self.outline)

    def _repr_html_(self) -> str:
        return fragment(self.outline)


@dataclass(frozen=True)
class SelfTest:
    kit: Path

    @cached_property
    def stored(self) -> Suite:
        return read_suite((self.kit / SUITE).read_bytes(), SUITE)

    @property
    def suite(self) -> Suite:
        """This student's variant, if there are variants."""
        if not self.stored.variants:
            return self.stored
        return variant_suite(self.stored, enrolled(self.kit, self.stored))

    @property
    def ids(self) -> list[str]:
        return [question.id for question in self.stored.questions]

    def main(self, argv: list[str]) -> int:
        """Exit status: 0 passed, 1 failed, 2 could not run."""
        parser = argparse.ArgumentParser(prog="check.py", description="Test your work.")
        parser.add_argument("question", nargs="?", default="", help="check this question alone")
        parser.add_argument("--debug", action="store_true", help="run in one process")
        parser.add_argument(
            "--email",
            nargs="+",
            metavar="ADDRESS",
            help="get your own handout, where each student has their own numbers",
        )
        arguments = parser.parse_args(argv)
        try:
            if arguments.email:
                print(enrol(self.kit, self.stored, " ".join(arguments.email)))
                return 0
            result = (
                self._debugged(arguments.question)
                if arguments.debug
                else self._run(arguments.question)
            )
        except (UserError, MarkerFault, OSError) as error:
            print(f"check.py: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 2
        see_more = "This is a summary. To see every detail, run: python check.py QUESTION"
        terminal.print_report(outline(result, "practice"), "" if arguments.question else see_more)
        return int(any(question.practice.needs_work for question in result.questions))

    def outcome(self, question: str) -> tuple[str, str]:
        """A question's status and feedback, from one run that all the questions share."""
        try:
            practice = next(each.practice for each in self._whole.questions if each.id == question)
        except UserError as error:
            return "failed", str(error)
        return practice.status, "\n".join(terminal.note_lines(practice.notes))

    def in_notebook(self, question: str = "") -> Display:
        """Check the functions that the notebook has defined so far, or one of them by name."""
        namespace = sys._getframe(1).f_globals
        if not any(name in namespace for name in self.suite.wanted.functions):
            return Display(outline(self._run(question), "practice"))
        texts = read_submission(self.kit, replace(self.suite.wanted, module="", functions=()))
        warnings = with_library_notices((), _cells_run(namespace), self.suite.rules)
        submission = replace(texts, code=Code("", {}), notices=tuple(map(str, warnings)))
        runner = LocalRunner(namespace, self.suite.rules, folder=self.kit)
        return Display(outline(self._check(question, submission, runner), "practice"))

    @cached_property
    def _whole(self) -> Result:
        return self._run("")

    def _run(self, question: str) -> Result:
        with Sandbox(confine=False) as sandbox:
            return self._check(question, self._work(), sandbox)

    def _debugged(self, question: str) -> Result:
        work = self._work()
        if work.code is None:
            return self._run(question)
        rules = self._as_in_marking(work).rules
        namespace, skipped = load_code(work.code, rules, self.kit, echo=True)
        work = replace(work, notices=(*work.notices, *map(str, skipped)))
        return self._check(
            question, work, LocalRunner(namespace, rules, echo=True, folder=self.kit)
        )

    def _work(self) -> Submission:
        work = read_submission(self.kit, self.suite.wanted)
        if not (variants := self.stored.variants):
            return work
        doubt = misfit(variants, [enrolled(self.kit, self.stored)], work)
        return replace(work, notices=(*doubt, *work.notices))

    def _as_in_marking(self, work: Submission) -> Suite:
        """The suite, with any library hidden that the student has and that marking will lack."""
        suite = self.suite
        if not (work.code and work.code.modules):
            return suite
        known = (*suite.rules.libraries, *OURS)
        absent = tuple(each.library for each in other_libraries(work.code, known))
        return replace(suite, rules=replace(suite.rules, absent=absent))

    def _chosen(self, question: str) -> list[str]:
        """`a` stands for `a.query`, `a.runs` and `a.steps`."""
        name = question.casefold()
        chosen = [id for id in self.ids if name in ("", id.casefold(), id.casefold().split(".")[0])]
        if not chosen:
            near = "".join(
                f" Did you mean {id}?" for id in get_close_matches(question, self.ids, 1)
            )
            raise UserError(
                f"there is no question {question}.{near} There are: {', '.join(self.ids)}"
            )
        return chosen

    def _check(self, question: str, work: Submission, host: Sandbox | Runner) -> Result:
        """The functions that a question uses are tried too, to say which to fix first."""
        chosen = self._chosen(question)
        used = [n for q in self.suite.questions if q.id in chosen for n in functions_used(q)]
        result = mark(self._as_in_marking(work), work, host, only=[*chosen, *used])
        return replace(result, questions=tuple(q for q in result.questions if q.id in chosen))


def _cells_run(namespace: dict[str, Any]) -> Code:
    """What a notebook has run so far, which IPython keeps in `In`, and the files beside it."""
    history = enumerate(namespace.get("In", ()))
    cells = tuple(Cell(f"In [{number}]", str(text)) for number, text in history)
    beside = {path.stem: Module(path.name, ()) for path in Path().iterdir()}
    return Code("__main__", beside | {"__main__": Module("", cells)})
