"""The instructor's sheet: marks for written parts, overrides and extensions.

A run adds a row for each new student, and never changes a cell.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import replace
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import product
from pathlib import Path

from bayesgrade.classroom.lms.matching import Student
from bayesgrade.classroom.lms.people import plain_id
from bayesgrade.classroom.lms.spreadsheets import (
    Spreadsheet,
    as_text,
    columns,
    heading,
    read_spreadsheet,
)
from bayesgrade.errors import UserError
from bayesgrade.questions.kind import is_marked_by_person
from bayesgrade.result import Note, Practice, QuestionResult, Result, Verdict
from bayesgrade.suite import Question, Suite
from bayesgrade.wording import listed
from bayeskit.text.numbers import NumberError, read_number

_OWN = (
    *("student", "name", "score", "extra_days", "attempt"),
    *("variant", "owner", "comment", "notes"),
)
_MOST_DAYS = 3650


@dataclass(frozen=True)
class Entries:
    """What a person has entered for one student."""

    marks: dict[str, float] = field(default_factory=dict)
    score: float | None = None
    extra_days: float = 0
    attempt: int = 0
    variant: int = 0
    comment: str = ""


@dataclass(frozen=True)
class _Row:
    at: int
    student: str
    cells: dict[str, str]
    """Those that are filled in, by our own heading."""


@dataclass(frozen=True)
class Sheet:
    file: Spreadsheet
    rows: tuple[_Row, ...]
    questions: dict[str, Question]
    """By heading."""
    remarks: tuple[str, ...] = ()

    def owners(self) -> dict[str, str]:
        return {plain_id(r.student): r.cells["owner"] for r in self.rows if "owner" in r.cells}

    def entries(self, students: Sequence[Student]) -> tuple[dict[str, Entries], list[str]]:
        """The entries by label, and a message for each filled row or column that is not used."""
        found = _finder(students)
        works = {each.label: id(each.work or each) for each in students}
        cells: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
        unused = list(self.remarks)
        for row in self.rows:
            given = {name: text for name, text in row.cells.items() if name != "owner"}
            labels = found.get(row.student) or found.get(plain_id(row.student), set())
            if given and len({works[label] for label in labels}) != 1:
                whom = "no student" if not labels else listed(sorted(labels))
                unused.append(
                    f"{self.file.error(row.at, row.student)} matches {whom}, so it was not used."
                )
                continue
            for label, (name, text) in product(labels, given.items()):
                at, first = cells[label].setdefault(name, (row.at, text))
                if first != text:
                    problem = f"{name} of {row.student} is {text} here, and {first} in row {at + 1}"
                    raise self.file.error(row.at, problem)
        return {label: self._entries(given) for label, given in cells.items()}, unused

    def extended(self, students: Sequence[Student]) -> bytes | None:
        """The file with a row for each student who lacks one, or None if none does."""
        found = _finder(students)
        present = {label for row in self.rows for label in found.get(plain_id(row.student), ())}
        new = [each for each in students if each.label not in present]
        headings = [heading(text) for text in self.file.header]
        rows = [
            as_text({"student": each.label, "name": each.person.name}.get(h, "") for h in headings)
            for each in new
        ]
        return replace(self.file, rows=self.file.rows + rows).encoded() if rows else None

    def _entries(self, given: Mapping[str, tuple[int, str]]) -> Entries:
        def read(name: str, most: float) -> float:
            at, text = given[name]
            try:
                value = read_number(text)
            except NumberError as error:
                raise self.file.error(at, f"{name}: {error}") from None
            if value.percent or "/" in text or not 0 <= value.value <= most:
                raise self.file.error(at, f"{name} is {text}. Write a number from 0 to {most:g}")
            if name in ("attempt", "variant") and (value.value < 1 or value.value % 1):
                raise self.file.error(at, f"{name} is {text}. Write 1 for the first, and so on")
            return value.value

        total = sum(each.marks for each in self.questions.values())
        return Entries(
            {q.id: read(name, q.marks) for name, q in self.questions.items() if name in given},
            read("score", total) if "score" in given else None,
            read("extra_days", _MOST_DAYS) if "extra_days" in given else 0,
            int(read("attempt", 1000)) if "attempt" in given else 0,
            int(read("variant", 10_000)) if "variant" in given else 0,
            given["comment"][1] if "comment" in given else "",
        )


def read_sheet(path: Path, questions: Sequence[Question]) -> Sheet:
    """An empty sheet if there is no file yet. Written parts come first, as they have to be done."""
    ordered = sorted((q for q in questions if q.marks), key=lambda q: not is_marked_by_person(q))
    by_name = dict(zip(columns([q.id for q in ordered], _OWN), ordered, strict=True))
    ours = [*_OWN[:2], *by_name, *_OWN[2:]]
    if not path.exists():
        return Sheet(Spreadsheet(path, [ours], 0), (), by_name)
    known = {heading(name): name for name in ours}
    file = read_spreadsheet(path, lambda text: heading(text) in known, "the heading `student`")
    names = [text if text in ours else known.get(heading(text), text) for text in file.header]
    if "student" not in names:
        raise file.error(file.top, "the column `student` is missing")
    rows, unread = [], {}
    for at, cells in file.records():
        given = [(name, cell) for name, cell in zip(names, cells, strict=True) if cell]
        for name in (name for name, _ in given if name not in ours):
            if near := get_close_matches(heading(name), known, 1, 0.75):
                raise file.error(at, f"'{name}' is not a column. Is it {known[near[0]]}?")
            unread[name] = f"{path}: '{name}' is not a known column, so it was not read."
        given = [(name, cell) for name, cell in given if name in ours]
        filled = {name: cell for name, cell in given if name not in ("name", "notes")}
        if len(dict(given)) < len(given):
            raise file.error(
                at, "two columns with the same heading are both filled in. Clear one of them"
            )
        student = filled.pop("student", "")
        if filled and not student:
            raise file.error(at, "this row has no student. Fill in the `student` column")
        rows.append(_Row(at, student, filled))
    return Sheet(file, tuple(rows), by_name, tuple(unread.values()))


def with_entries(result: Result, entries: Entries) -> Result:
    """The result with the marks that a person gave, and what they said."""
    questions = tuple(
        _by_hand(each, entries.marks[each.id])
        if each.id in entries.marks and not _no_longer_by_hand(each)
        else each
        for each in result.questions
    )
    said = [f"From the staff: {entries.comment}"] if entries.comment else []
    return replace(result, questions=questions, notices=(*said, *result.notices))


def require_choices(
    students: Sequence[Student], entries: Mapping[str, Entries], suite: Suite, path: Path
) -> None:
    """Each attempt and variant that the sheet chooses has to exist."""
    for student in students:
        own = entries.get(student.label, Entries())
        for what, chosen, most in (
            ("attempt", own.attempt, len(student.work.attempts) if student.work else 0),
            ("variant", own.variant, len(suite.variants.each) if suite.variants else 0),
        ):
            if chosen > most:
                raise UserError(f"{path}: {student.label} has no {what} {chosen}: there are {most}")


def lowered_regrades(result: Result, entries: Entries) -> Iterator[str]:
    """Each mark in the sheet that keeps a student from what a regrade gives them."""
    for each in result.questions:
        given, verdict, before = entries.marks.get(each.id), each.verdict, each.before_regrade
        if given is None or not (verdict and before) or _no_longer_by_hand(each):
            continue
        if verdict.score > max(given, before.score):
            yield (
                f"The sheet's {given:g} for {each.id} counts, but the regrade gives "
                f"{verdict.score:g}. To use the regrade, clear that cell."
            )


def _no_longer_by_hand(question: QuestionResult) -> bool:
    """A written part whose marks everyone gets. Its column holds the marking, not an override."""
    return bool(question.before_regrade and question.before_regrade.status == "pending")


def _by_hand(question: QuestionResult, score: float) -> QuestionResult:
    verdict = question.verdict
    assert verdict is not None
    note = Note("A member of staff gave this mark.", "marks")
    if verdict.status == "marked":
        return replace(
            question,
            practice=Practice("read") if question.unsettled else question.practice,
            verdict=replace(verdict, score=score, notes=(note, *verdict.notes)),
        )
    answer = tuple(shown for each in verdict.notes for shown in each.exhibits)
    return replace(
        question,
        practice=replace(question.practice, notes=()),
        verdict=Verdict(score, (replace(note, exhibits=answer),)),
    )


def _finder(students: Sequence[Student]) -> dict[str, set[str]]:
    """A student's label changes when they hand in, or a roster is given, so ids count too."""
    found: dict[str, set[str]] = defaultdict(set)
    labels: dict[str, set[str]] = defaultdict(set)
    for each in students:
        labels[plain_id(each.label)].add(each.label)
        for alias in (*each.person.ids().values(), each.person.name, each.work and each.work.label):
            if alias:
                found[plain_id(alias)].add(each.label)
    return {**found, **labels, **{each.label: {each.label} for each in students}}
