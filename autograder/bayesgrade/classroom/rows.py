"""The small record that is kept for each student after their feedback is written."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Literal
from zlib import crc32

from bayesgrade.classroom.lms.matching import Student
from bayesgrade.classroom.overrides import Entries
from bayesgrade.questions.kind import is_function
from bayesgrade.result import Grid, Note, QuestionResult, Result
from bayesgrade.suite import Suite

Status = Literal[
    "marked", "pending", "missing", "ambiguous", "unlisted", "no variant", "unreadable", "fault"
]
_EXAMPLE = 300


@dataclass(frozen=True, slots=True)
class Finding:
    """A mistake in one question."""

    question: str
    key: str
    """Its id if it is `known`. Otherwise a hash that the same wrong answers share."""
    known: bool
    text: str


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    status: Status
    score: float | None = None
    marks: tuple[float | None, ...] = ()
    """For each question; empty if nothing was marked."""
    deduction: float = 0.0
    submitted: str = ""
    late: bool = False
    attention: tuple[str, ...] = ()
    """Why a person should look."""
    findings: tuple[Finding, ...] = ()
    copied: float = 0.0
    digest: str = ""
    """Names the saved result. It is empty if there is no feedback."""
    fresh: bool = False
    """Whether this run did the marking."""
    work: str = ""
    """The hand-in's label, which the members of a group share."""


def unmarked(student: Student, entries: Entries, status: Status, why: str = "") -> Row:
    """A row with no score, unless the sheet gives one. It is never a zero by default."""
    if entries.score is not None:
        return Row(
            student.label, student.doubt or "marked", entries.score, (), attention=doubt(student)
        )
    reasons = [why] if why else []
    if entries.marks:
        reasons.append(
            "The sheet has marks for single questions, but no work was marked. Use `score`."
        )
    return Row(student.label, status, attention=(*doubt(student), *reasons))


def doubt(student: Student) -> tuple[str, ...]:
    return (student.why,) if student.why else ()


def standing(result: Result, entries: Entries) -> tuple[Status, float | None]:
    statuses = {each.verdict.status for each in result.questions if each.verdict and each.marks}
    if entries.score is not None:
        return "marked", entries.score
    if "fault" in statuses:
        return "fault", None
    return "pending" if "pending" in statuses or result.unsettled else "marked", result.score


def question_marks(result: Result) -> tuple[float | None, ...]:
    """None for a mark that is not final."""
    verdicts = (None if each.unsettled else each.verdict for each in result.questions)
    return tuple(each.score if each and each.status == "marked" else None for each in verdicts)


def unsettled(result: Result) -> Iterator[str]:
    """Each answer that a person has to read, with the start of its text."""
    for question in result.questions:
        if question.unsettled:
            lines = (line for each in question.practice.unsettled for line in each.lines)
            text = shorten(" ".join(lines)[: 2 * _EXAMPLE], _EXAMPLE // 2, placeholder=" ...")
            yield f'Read {question.id} ("{text}"), and enter its mark in the sheet.'


def findings(result: Result, suite: Suite) -> Iterator[Finding]:
    for question, asked in zip(result.questions, suite.questions, strict=True):
        verdict, practice = question.verdict, question.practice
        if not verdict or verdict.status != "marked":
            continue
        hints = [note.text for note in verdict.notes or practice.notes if note.reveals == "hint"]
        texts = hints if len(hints) == len(verdict.mistakes) else [""] * len(verdict.mistakes)
        for mistake, text in zip(verdict.mistakes, texts, strict=True):
            yield Finding(question.id, mistake, True, text)
        if verdict.score < question.marks and not verdict.mistakes:
            # Code is grouped by what it returns, and a typed answer by its feedback.
            said = _said(question)
            answered = said and not is_function(asked) and practice.status == "read"
            if verdict.behaviour or answered:
                key = verdict.behaviour or f"{crc32(ascii(said).encode()):08x}"
                yield Finding(question.id, key, False, " ".join(said[:2])[:_EXAMPLE])


def shared(found: Sequence[Finding]) -> tuple[Finding, ...]:
    """With one copy of each text for the whole class."""
    keep = sys.intern
    return tuple(Finding(keep(f.question), keep(f.key), f.known, keep(f.text)) for f in found)


def _said(question: QuestionResult) -> list[str]:
    """Each note on what is wrong, with the rows that it points at."""
    assert question.verdict
    notes = [note for note in question.verdict.notes if note.reveals != "marks"]
    if question.practice.needs_work:
        notes += question.practice.notes
    return [" ".join([note.text, *_marked_rows(note)]) for note in notes]


def _marked_rows(note: Note) -> Iterator[str]:
    for grid in (each for each in note.exhibits if isinstance(each, Grid)):
        for at in dict.fromkeys(row for row, _ in grid.marked):
            cells = (
                " ".join(pair).strip() for pair in zip(grid.header, grid.rows[at], strict=False)
            )
            yield f"({', '.join(cells)})"
