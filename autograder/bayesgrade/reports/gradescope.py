"""A Result as Gradescope's results.json.

Each question has an entry without marks for its public checks, which students see at once, and one
for its marks. Graded notes join that one, or get their own if they are shown at another time.
"""

from collections.abc import Sequence
from copy import replace
from typing import get_args

from msgspec.structs import asdict

from bayesgrade.reports.outline import NOT_MARKED, Section, deducted, marks, name, outline, worth
from bayesgrade.reports.terminal import inert, inert_lines, note_lines
from bayesgrade.result import Check, Note, QuestionResult, Result, Visibility
from bayesgrade.values import Json

MOST_CHARACTERS = 20_000
OUR_FAULT = (
    "The autograder failed. This is not your fault, and this score is not your mark. "
    "Please tell the course staff. They can run it again."
)


def results(result: Result) -> Json:
    public = outline(result, "practice")
    tests = [
        entry
        for question, section in zip(result.questions, public.sections, strict=True)
        for entry in (*_public(question, section), *_with_regrade(question))
    ]
    tests += _deductions(result)
    verdicts = [each.verdict for each in result.questions if each.verdict]
    leaderboard = [asdict(ranking) for verdict in verdicts for ranking in verdict.rankings]
    faulty = any(each.verdict and each.verdict.status == "fault" for each in result.questions)
    output = [public.headline, public.advice, *public.notices, *public.footnotes]
    if faulty:
        output.insert(0, OUR_FAULT)
    return {
        **_frame("\n".join(inert(line) for line in output if line), faulty),
        "score": result.score,
        "execution_time": round(result.seconds, 3),
        "tests": tests,
        **({"leaderboard": leaderboard} if leaderboard else {}),
    }


def fallback(message: str = OUR_FAULT) -> Json:
    """The results that Gradescope shows if marking never finishes."""
    return {**_frame(message, fault=True), "score": 0, "tests": []}


def _frame(output: str, fault: bool) -> dict[str, Json]:
    return {
        "output": output[:MOST_CHARACTERS],
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"fault": fault},
    }


def _deductions(result: Result) -> list[Json]:
    """Shown with the last of the marks, since it gives the raw score."""
    if not result.deductions:
        return []
    times = [each.show.marks for each in result.questions]
    if any(each.before_regrade for each in result.questions):
        times.append("after_published")
    when = _latest(times)
    notes = [Note(f"{each.reason} Deducted: {marks(each.marks)}.") for each in result.deductions]
    entry = _entry("course-rules", deducted(result).capitalize(), when, notes, ())
    return [entry | {"status": "failed"}]


def _public(question: QuestionResult, section: Section) -> list[Json]:
    practice = question.practice
    if practice.status == "unchecked" and not practice.notes:
        return []
    label = f"{name(question)} (check: {section.standing})"
    entry = _entry(question.id, label, "visible", section.notes, practice.mistakes)
    if practice.unsettled:
        entry["extra_data"]["unsettled"] = ["\n".join(each.lines) for each in practice.unsettled]
    return [entry | {"status": "failed" if practice.needs_work else "passed"}]


def _with_regrade(question: QuestionResult) -> list[Json]:
    """A regrade shows only once marks are published, even if the question's marks show earlier."""
    verdict, before = question.verdict, question.before_regrade
    if verdict is None or before is None:
        return _graded(question)
    entries = _graded(replace(question, verdict=before))
    times = [each["visibility"] for each in entries]
    if all(when in ("after_published", "hidden") for when in times):
        return _graded(question)
    # Every student gets this entry, since Gradescope hides the total if any entry is hidden.
    when = _latest(["after_published", question.show.marks])
    notes = [note for note in verdict.notes if note.reveals == "marks" and note not in before.notes]
    added = _entry(question.id, f"{name(question)} (regrade)", when, notes, ())
    return [*entries, added | {"score": round(verdict.score - before.score, 4)}]


def _latest(times: Sequence[Visibility]) -> Visibility:
    return max(times, key=get_args(Visibility).index)


def _graded(question: QuestionResult) -> list[Json]:
    verdict, show = question.verdict, question.show
    assert verdict is not None
    if verdict.checks:
        return [_check(question.id, check) for check in verdict.checks]
    notes: dict[Visibility, list[Note]] = {show.marks: []}
    for note in verdict.notes:
        notes.setdefault(getattr(show, note.reveals), []).append(note)
    entries = [
        _entry(
            question.id,
            name(question) + ("" if when == show.marks else " (feedback)"),
            when,
            said,
            verdict.mistakes if when == show.hint else (),
        )
        for when, said in notes.items()
    ]
    first = entries[0]
    if verdict.status == "marked":
        first |= {"score": round(verdict.score, 4), "max_score": round(question.marks, 4)}
        if question.unsettled:
            first["name"] += f" (pending: {worth(question.unsettled)}, for a person to read)"
            first["extra_data"]["pending"] = question.unsettled
        if verdict.score < question.marks and question.practice.needs_work:
            first["output"] = f"See the check of {question.id} above.\n{first['output']}".strip()
    else:
        # With a max_score, Gradescope would show marks that nobody has given yet as a zero.
        first["name"] += f" ({NOT_MARKED[verdict.status]}: {worth(question.marks)})"
        first["extra_data"][verdict.status] = question.marks
    return entries


def _check(tag: str, check: Check) -> dict[str, Json]:
    return _entry(tag, check.name, check.visibility, (), ()) | {
        "score": round(check.score, 4),
        "max_score": round(check.marks, 4),
        "status": "passed" if check.passed else "failed",
        "tags": [tag, *check.tags],
        "output": inert_lines(check.output[:MOST_CHARACTERS]),
        **({"number": check.number} if check.number else {}),
    }


def _entry(
    tag: str,
    label: str,
    visibility: Visibility,
    notes: Sequence[Note],
    mistakes: Sequence[str],
) -> dict[str, Json]:
    return {
        "name": label,
        "score": 0,
        "max_score": 0,
        "visibility": visibility,
        "tags": [tag],
        "output": "\n".join(note_lines(notes))[:MOST_CHARACTERS],
        "extra_data": {"mistakes": list(mistakes)},
    }
