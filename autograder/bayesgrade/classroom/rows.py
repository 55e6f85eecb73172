"""What is kept of each student once their feedback is written: little, so memory stays flat."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from bayesgrade.classroom.matching import Student
from bayesgrade.classroom.sheet import Entries
from bayesgrade.result import QuestionResult, Result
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
    """Its id in the catalogue if it is `known`, and otherwise what is the same in its like."""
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
    """Never a zero, unless a person gave one."""
    if entries.score is not None:
        return Row(
            student.label, student.doubt or "marked", entries.score, (), attention=doubt(student)
        )
    reasons = [why] * bool(why)
    if entries.marks:
        reasons.append(
            "The sheet has marks for single questions. Without work, only `score` counts."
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
    return "pending" if "pending" in statuses else "marked", result.score


def question_marks(result: Result) -> tuple[float | None, ...]:
    verdicts = (each.verdict for each in result.questions)
    return tuple(each.score if each and each.status == "marked" else None for each in verdicts)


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
            # Code is known by what it returns, and a written answer by what was said of it.
            example = _example(question)
            answered = asked.kind != "function" and practice.status == "read"
            if key := verdict.behaviour or example * answered:
                yield Finding(question.id, key, False, example)


def shared(found: Sequence[Finding]) -> tuple[Finding, ...]:
    """With one copy of each text for the whole class."""
    keep = sys.intern
    return tuple(Finding(keep(f.question), keep(f.key), f.known, keep(f.text)) for f in found)


def _example(question: QuestionResult) -> str:
    assert question.verdict
    said = (*question.verdict.notes, *question.practice.notes)
    notes = [note.text for note in said if note.reveals != "marks"]
    return " ".join(notes[:2])[:_EXAMPLE]
