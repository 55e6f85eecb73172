"""grades.csv, and the marks that have changed since the last run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bayesgrade.classroom.lms.matching import Student
from bayesgrade.classroom.lms.spreadsheets import Spreadsheet, as_text, columns, number
from bayesgrade.classroom.rows import Row
from bayesgrade.classroom.store import GRADES, Marks
from bayesgrade.suite import Suite

_BEFORE = ("student", "name", "id", "email", "score", "status")
_AFTER = ("deduction", "submitted", "late", "attention")

type _Change = tuple[str, float | None, float | None]
"""A question's id, or "" for the score, with the old mark and the new one."""


@dataclass(frozen=True)
class Graded:
    """A class once it is marked."""

    suite: Suite
    students: Sequence[tuple[Student, Row]]
    remarks: Sequence[str]
    """About the download or the sheet, not about one student."""
    moved: Sequence[str]
    changes_file: str = ""
    """Where `moved` is kept, inside the output folder."""

    @property
    def total(self) -> float:
        return sum(each.marks for each in self.suite.questions)


def grades_csv(graded: Graded) -> bytes:
    ids = [each.id for each in graded.suite.questions]
    lines = [[*_BEFORE, *columns(ids, _BEFORE + _AFTER), *_AFTER]]
    for student, row in graded.students:
        person = student.person
        lines.append(
            [
                *as_text([row.label, person.name, person.number, person.email]),
                *(number(row.score), row.status),
                *map(number, row.marks or [None] * len(ids)),
                *(number(row.deduction or None), row.submitted, "late" if row.late else ""),
                *as_text([" ".join(row.attention)]),
            ]
        )
    return _encoded(lines)


def _encoded(lines: list[list[str]]) -> bytes:
    # Excel needs a byte-order mark for accents, but other programs read it as part of a heading.
    accented = not all(cell.isascii() for line in lines for cell in line)
    return Spreadsheet(Path(GRADES), lines, 0, marked=accented).encoded()


def all_marks(suite: Suite, rows: Sequence[Row]) -> Marks:
    ids = [each.id for each in suite.questions]
    return {row.label: {"": row.score, **dict(zip(ids, row.marks, strict=False))} for row in rows}


def moved(before: Marks, after: Marks) -> Iterator[str]:
    for label, (score, *questions) in _changes(before, after):
        parts = [f"{id} {_change(old, new)}" for id, old, new in questions]
        detail = f" ({', '.join(parts)})" if parts else ""
        yield f"{label}: {_change(score[1], score[2])}{detail}"


def changes_csv(before: Marks, after: Marks) -> bytes:
    """For each student whose marks changed, a row for the score and one for each such question."""
    lines = [["student", "question", "old", "new"]]
    for label, changes in _changes(before, after):
        lines += [
            [*as_text([label, id or "(score)"]), number(old), number(new)]
            for id, old, new in changes
        ]
    return _encoded(lines)


def _changes(before: Marks, after: Marks) -> Iterator[tuple[str, list[_Change]]]:
    """The score comes first. Questions are listed only if the work was marked both times."""
    for label in sorted(before.keys() | after.keys()):
        old, new = before.get(label, {}), after.get(label, {})
        changed = [id for id in new | old if old.get(id) != new.get(id)]
        if changed:
            ids = ["", *filter(None, changed)] if len(old) > 1 < len(new) else [""]
            yield label, [(id, old.get(id), new.get(id)) for id in ids]


def _change(old: float | None, new: float | None) -> str:
    return f"{number(old) or 'none'} -> {number(new) or 'none'}"
