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


@dataclass(frozen=True)
class Graded:
    """A class once it is marked."""

    suite: Suite
    students: Sequence[tuple[Student, Row]]
    remarks: Sequence[str]
    """About the download or the sheet, not about one student."""
    moved: Sequence[str]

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
    # Excel needs a byte-order mark for accents, but other programs read it as part of a heading.
    accented = not all(cell.isascii() for line in lines for cell in line)
    return Spreadsheet(Path(GRADES), lines, 0, marked=accented).encoded()


def all_marks(suite: Suite, rows: Sequence[Row]) -> Marks:
    ids = [each.id for each in suite.questions]
    return {row.label: {"": row.score, **dict(zip(ids, row.marks, strict=False))} for row in rows}


def moved(before: Marks, after: Marks) -> Iterator[str]:
    for label in sorted(before.keys() | after.keys()):
        old, new = before.get(label, {}), after.get(label, {})
        changed = [name for name in new | old if old.get(name) != new.get(name)]
        if changed:
            parts = [f"{name} {_change(old.get(name), new.get(name))}" for name in changed if name]
            detail = f" ({', '.join(parts)})" if parts and len(old) > 1 < len(new) else ""
            yield f"{label}: {_change(old.get(''), new.get(''))}{detail}"


def _change(old: float | None, new: float | None) -> str:
    return f"{number(old) or 'none'} -> {number(new) or 'none'}"
