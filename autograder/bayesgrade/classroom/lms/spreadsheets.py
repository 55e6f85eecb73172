"""Reads CSV files that spreadsheets saved, and writes files that they can safely open."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bayesgrade.errors import UserError
from bayesgrade.intake.decoding import decode_text
from bayesgrade.intake.limits import MB, Unreadable

MOST_BYTES = 50 * MB
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_TITLE_ROWS = 30


@dataclass(frozen=True)
class Spreadsheet:
    path: Path
    rows: list[list[str]]
    """Every row as it was found, so that the file can be written again."""
    top: int
    """The position of the header among `rows`."""
    separator: str = ","
    line_end: str = "\r\n"
    marked: bool = True
    """Whether it is written with a byte-order mark, by which Excel knows UTF-8."""

    @property
    def header(self) -> list[str]:
        return [cleaned(cell) for cell in self.rows[self.top]]

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each row below the header that holds anything, by position, and as wide as the header."""
        header = self.header
        for at, row in enumerate(self.rows[self.top + 1 :], self.top + 1):
            cells = [cleaned(cell) for cell in row] + [""] * (len(header) - len(row))
            if any(cells[len(header) :]):
                problem = "this row has too many cells. Put a cell with a comma in quotes"
                raise self.error(at, problem)
            if any(cells) and cells != header:
                yield at, cells[: len(header)]

    def error(self, at: int, problem: str) -> UserError:
        return UserError(f"{self.path}:{at + 1}: {problem}")

    def encoded(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.line_end)
        writer.writerows(self.rows)
        return text.getvalue().encode("utf-8-sig" if self.marked else "utf-8", "replace")


def read_spreadsheet(path: Path, known: Callable[[str], object], expected: str) -> Spreadsheet:
    """The header is the row, near the top, with the most headings that are `known`."""
    if path.stat().st_size > MOST_BYTES:
        raise UserError(f"{path}: this file is over {MOST_BYTES // MB} MB")
    data = path.read_bytes()
    try:
        text = decode_text(data)
    except Unreadable:
        raise UserError(f"{path}: this is not a text file. Save it as CSV") from None
    found = [
        (sum(bool(known(cleaned(cell))) for cell in row), len(row), -at, separator)
        for separator in ",;\t|"
        for at, row in zip(range(_TITLE_ROWS), _rows(path, text, separator, False), strict=False)
    ]
    count, _, above, separator = max(found, key=lambda each: each[:3], default=(0, 0, 0, ","))
    if not count:
        raise UserError(f"{path}:1: no row has {expected}")
    rows = list(_rows(path, text, separator, True))
    # Plain UTF-8 is written back as it came. Any other file needs the mark, or Excel misreads it.
    marked = text.encode().splitlines() != data.splitlines()
    return Spreadsheet(path, rows, -above, separator, "\r\n" if b"\r" in data else "\n", marked)


def _rows(path: Path, text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    spaced = f'{separator} "' in text
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        strict=strict and not spaced,
        skipinitialspace=spaced,
    )
    line = 1
    try:
        for row in reader:
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise UserError(f"{path}:{line}: a quotation mark is out of place ({error})") from None


def cleaned(cell: str) -> str:
    """The text of a cell, without spaces or what keeps a spreadsheet from evaluating it."""
    cell = cell.replace("\u200b", "").replace("\ufeff", "").replace("\xa0", " ").strip()
    if guarded := re.fullmatch(r'="(.*)"|\'([-=+@\d].*)', cell, re.DOTALL):
        return guarded[1] or guarded[2] or ""
    return cell


def heading(text: str) -> str:
    """As headings are compared."""
    return re.sub(r"[\W_]", "", text.casefold())


def as_text(cells: Iterable[str]) -> list[str]:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    return [f"'{cell}" if cell.lstrip(" ").startswith(_FORMULA) else cell for cell in cells]


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".")


def columns(ids: Sequence[str], taken: Iterable[str]) -> list[str]:
    """A heading for each question: its id, unless another column has that name."""
    used = set(map(heading, taken))
    return [f"question {id}" if heading(id) in used else id for id in ids]
