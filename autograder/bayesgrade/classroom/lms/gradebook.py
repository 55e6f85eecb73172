"""Fills one column of the instructor's own gradebook export, and leaves every other cell."""

import re
from collections.abc import Mapping, Sequence
from copy import replace
from dataclasses import dataclass

from bayesgrade.classroom.lms.roster import Roster
from bayesgrade.classroom.lms.spreadsheets import Spreadsheet, heading, number
from bayeskit.text.numbers import NumberError, read_number

_ITEM = re.compile(r"(.+?)(?:[ _]Points[ _]Grade(?:[ _]*<.*>)?|[ _]\(\d+\))|(Grade)", re.IGNORECASE)
_MOST = re.compile(r"MaxPoints:(\d+(?:[.,]\d+)?)", re.IGNORECASE)


@dataclass(frozen=True)
class Gradebook:
    sheet: Spreadsheet
    column: int
    scale: float
    decimal_mark: str

    def filled(self, scores: Mapping[int, float]) -> bytes:
        """`scores` are by the position of the student's row."""
        rows = [list(row) for row in self.sheet.rows]
        for at, score in scores.items():
            rows[at] += [""] * (self.column + 1 - len(rows[at]))
            text = number(round(score * self.scale, 2))
            rows[at][self.column] = text.replace(".", self.decimal_mark)
        return replace(self.sheet, rows=rows).encoded()

    def is_excused(self, at: int) -> bool:
        cells = self.sheet.rows[at][self.column : self.column + 1]
        return [heading(cell) for cell in cells] == ["ex"]


def open_gradebook(
    roster: Roster, names: Sequence[str], total: float, column: str, out_of: float | None
) -> Gradebook:
    """Without a `column`, it is the only grade item, or the one with one of these `names`."""
    sheet = roster.sheet
    place = _column(sheet, [column] if column else names, bool(column))
    stated = _maximum(sheet, place)
    try:
        most = read_number(stated).value if stated else total
    except NumberError as error:
        raise sheet.error(sheet.top, f"the column's maximum cannot be read: {error}") from None
    if out_of is None and abs(most - total) > 0.005:
        raise sheet.error(
            sheet.top,
            f"{sheet.header[place]} is out of {most:g}, and the assignment is out of {total:g}. "
            f"Give --out-of {most:g} to scale the marks, or --out-of {total:g} to leave them.",
        )
    written = (cell for _, cells in sheet.records() for cell in cells)
    comma = any(re.fullmatch(r"\d+,\d\d?", cell) for cell in written)
    return Gradebook(sheet, place, out_of / total if out_of and total else 1, "," if comma else ".")


def _column(sheet: Spreadsheet, names: Sequence[str], named: bool) -> int:
    header, sought = sheet.header, {heading(name) for name in names}
    items = {at: m[1] or m[2] for at, text in enumerate(header) if (m := _ITEM.fullmatch(text))}
    for places in (
        [at for at, text in enumerate(header) if named and text == names[0]],
        [at for at, item in items.items() if heading(item) in sought],
        [at for at, text in enumerate(header) if heading(text) in sought],
        [] if named else list(items),
    ):
        if len(places) == 1:
            return places[0]
    offered = "; ".join([header[at] for at in items] or header)
    problem = (
        f"there is no single column {names[0]}."
        if named
        else "it is not clear which column is for the marks."
    )
    raise sheet.error(sheet.top, f"{problem} Give --column with one of: {offered}")


def _maximum(sheet: Spreadsheet, place: int) -> str:
    """Each LMS states it somewhere else: in the heading, in a row or in a column."""
    if found := _MOST.search(sheet.header[place]):
        return found[1]
    headings = [heading(text) for text in sheet.header]
    for _, cells in sheet.records():
        if "pointspossible" in map(heading, cells[:3]):
            return cells[place]
        if "maximumgrade" in headings:
            return cells[headings.index("maximumgrade")]
    return ""
