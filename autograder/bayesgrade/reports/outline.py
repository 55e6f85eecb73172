"""What every report holds: the score, what to fix next, and then each question."""

from copy import replace
from typing import Literal

from msgspec import Struct

from bayesgrade.result import Check, Excerpt, Grid, Note, QuestionResult, Result, Visibility
from bayesgrade.wording import counted, listed

Audience = Literal["practice", "student", "staff"]
"""A student before marks are published, a student after, or staff."""

Mood = Literal["good", "partly", "bad", "neutral"]
MOST_ROWS = 32
NOT_MARKED = frozendict(pending="pending", fault="not marked because the autograder failed")

_PRACTICE: dict[str, tuple[str, Mood]] = {
    "passed": ("passed", "good"),
    "failed": ("failed", "bad"),
    "read": ("can be read", "neutral"),
    "unread": ("cannot be read", "bad"),
    "unchecked": ("not checked", "neutral"),
}


class Section(Struct, frozen=True):
    id: str
    title: str
    standing: str
    mood: Mood
    notes: tuple[Note, ...]

    @property
    def wrong(self) -> bool:
        return self.mood in ("bad", "partly")

    @property
    def exhibits(self) -> list[Grid | Excerpt]:
        return [exhibit for note in self.notes for exhibit in note.exhibits]


class Outline(Struct, frozen=True):
    title: str
    standing: str
    notices: tuple[str, ...]
    sections: tuple[Section, ...]
    footnotes: tuple[str, ...]

    @property
    def headline(self) -> str:
        return f"{self.title}{'' if self.title.endswith(('?', '!')) else ':'} {self.standing}"

    @property
    def fix_next(self) -> str:
        """The first wrong question, or "". A question comes after those that it depends on."""
        return next((f"Fix next: {each.id}." for each in self.sections if each.wrong), "")

    @property
    def advice(self) -> str:
        """`fix_next` with its reason, for a report in which that question may be far below."""
        notes = next((each.notes for each in self.sections if each.wrong), ())
        hints = [note.text for note in notes if note.reveals == "hint"]
        # A note that ends in a colon only introduces the next.
        first = [note.text for note in notes if not note.text.endswith(":")][:1]
        reason = hints[-1:] or [text for text in first if len(text) < 200]
        return " ".join([self.fix_next, *reason])


def outline(result: Result, audience: Audience) -> Outline:
    sections: list[Section] = []
    first_said: dict[tuple[Note, ...], str] = {}
    for question in result.questions:
        section = _section(question, audience)
        if section.wrong and section.notes:
            first = first_said.setdefault(section.notes, question.id)
            if first != question.id:
                section = replace(section, notes=(Note(f"The same problem as in {first}."),))
        sections.append(section)
    return Outline(
        result.title,
        _practice_standing(result) if audience == "practice" else _standing(result, audience),
        (*(each.reason for each in result.deductions), *result.notices),
        tuple(sections),
        {"practice": _not_checked(result), "student": (), "staff": result.staff}[audience],
    )


def marks(number: float) -> str:
    return f"{round(number, 2):g}"


def worth(number: float) -> str:
    return counted(round(number, 2), "mark")


def deducted(result: Result) -> str:
    return f"score {marks(result.raw)}, minus {marks(result.raw - result.score)} for course rules"


def name(question: QuestionResult | Section) -> str:
    return (
        question.id if question.title in ("", question.id) else f"{question.id}: {question.title}"
    )


def shown_rows(grid: Grid) -> list[list[tuple[str, bool]]]:
    """Each cell, with whether it is marked. A long grid is cut around its first marked cell."""
    focus, marked = grid.marked[0][0] if grid.marked else 0, set(grid.marked)
    start = max(0, min(focus - MOST_ROWS // 2, len(grid.rows) - MOST_ROWS))
    end = min(len(grid.rows), start + MOST_ROWS)
    rows = [
        [(cell, (at, column) in marked) for column, cell in enumerate(grid.rows[at])]
        for at in range(start, end)
    ]
    gap = [("...", False)]
    if start:
        rows.insert(0, gap)
    if end < len(grid.rows):
        rows.append(gap)
    return rows


def _section(question: QuestionResult, audience: Audience) -> Section:
    practice, verdict = question.practice, question.verdict

    def shown(visibility: Visibility) -> bool:
        return audience == "staff" or visibility != "hidden"

    if verdict and verdict.checks and audience != "practice":
        checks = [check for check in verdict.checks if shown(check.visibility)]
        return _checks(question, checks, audience)
    if verdict is None or audience == "practice" or not shown(question.show.marks):
        return Section(question.id, question.title, *_PRACTICE[practice.status], practice.notes)
    graded = [note for note in verdict.notes if shown(getattr(question.show, note.reveals))]
    said = practice.notes if practice.needs_work or practice.status == "unchecked" else ()
    if verdict.score >= question.marks > 0:
        said = ()
    elif any(note.reveals == "input" for note in graded):
        # The graded notes have an example of their own.
        said = tuple(note for note in said if note.reveals == "hint")
    notes = tuple(dict.fromkeys([*said, *graded]))
    standing = f"{marks(verdict.score)}/{marks(question.marks)}"
    mood: Mood = "good" if verdict.score >= question.marks else "partly" if verdict.score else "bad"
    if question.unsettled:
        standing += f" so far; {marks(question.unsettled)} pending"
        shown_already = {each for note in notes for each in note.exhibits}
        if written := tuple(each for each in practice.unsettled if each not in shown_already):
            notes += (Note("What was written:", "marks", written),)
    elif verdict.status != "marked":
        standing, mood = f"{NOT_MARKED[verdict.status]} ({worth(question.marks)})", "neutral"
    elif not question.marks:
        standing, mood = _PRACTICE[practice.status]
    return Section(question.id, question.title, standing, mood, notes)


def _checks(question: QuestionResult, checks: list[Check], audience: Audience) -> Section:
    notes = []
    for check in checks:
        if not check.passed:
            said = check.cause if audience == "staff" and check.cause else check.output
            said = f"{said[:300]} ... {said[-300:]}" if len(said) > 600 else said
            earned = f"{marks(check.score)}/{marks(check.marks)}"
            notes.append(Note(f"{check.number} {check.name}: {earned}. {said}".strip()))
    score, offered = sum(each.score for each in checks), sum(each.marks for each in checks)
    standing = f"{marks(score)}/{marks(offered)}"
    if question.verdict and len(checks) < len(question.verdict.checks):
        standing += " in the tests that are shown"
    mood: Mood = "neutral" if not checks else "good" if not notes else "partly" if score else "bad"
    return Section(question.id, question.title, standing, mood, tuple(notes))


def _standing(result: Result, audience: Audience) -> str:
    if audience == "student" and any(each.show.marks == "hidden" for each in result.questions):
        return "marked"
    parts = [f"{marks(result.score)}/{marks(result.marks('marked'))}"]
    if result.deductions:
        parts[0] += f" ({deducted(result)})"
    if result.unsettled:
        parts.append(f"{marks(result.unsettled)} pending, for a person to read")
    if pending := result.marks("pending"):
        parts.append(f"{marks(pending)} more pending, for a person to mark")
    if fault := result.marks("fault"):
        parts.append(f"{marks(fault)} more {NOT_MARKED['fault']}")
    return "; ".join(parts)


def _practice_standing(result: Result) -> str:
    checked = [each.practice for each in result.questions if each.practice.status != "unchecked"]
    return f"{sum(not each.needs_work for each in checked)} of {len(checked)} checks pass"


def _not_checked(result: Result) -> tuple[str, ...]:
    unknown = [
        each
        for each in result.questions
        if each.marks and each.practice.status in ("read", "unread", "unchecked")
    ]
    notes = []
    if unknown:
        ids = listed(each.id for each in unknown)
        total = worth(sum(each.marks for each in unknown))
        notes.append(f"These checks cannot tell if your work on {ids} is right ({total}).")
    if any(each.practice.status in ("passed", "failed") for each in result.questions):
        notes.append("Your code is also marked on hidden cases, which these checks do not run.")
    return tuple(notes)
