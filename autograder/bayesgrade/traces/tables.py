"""Finds a table in printed lines, however it was laid out."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bayeskit.text.cells import COMMA, SPACE, VALUE_COLUMNS, split_row

# Lazy, because a trace that a program printed with `bayeskit.trace` needs none of them.
lazy from bayeskit.text.names import truth
lazy from bayeskit.text.notation import without_working
lazy from bayeskit.text.numbers import NumberError, read_number
lazy from bayeskit.text.probability import PROBABILITY

SHORTENED = (
    'pandas shortened this table with "..." or wrapped it, so some of it is missing. '
    "Print it whole with print(frame.to_string())."
)

_SPACES = str.maketrans(dict.fromkeys("|;:()[]{}'\"`*&\\│┃║┆", " "))
RULE = re.compile(r"[-=+|:_*~#,;\s–—─-╿]*|\\(?:hline|midrule)")
_STATE = re.compile(r"([0-9]{1,3})(?:[.,]0*)?")
_FLOAT = re.compile(r"[-+]?[0-9]+(?:\.([0-9]*))?(?:e([-+]?[0-9]{1,3}))?")
"""A number as a program prints it."""
_NOT_FINITE = ("nan", "inf", "infinity")
_NOTATION = re.compile(r"(?<![^\W\d])\d\.?\s*[^\d\s.e]|[^\0-\x7f]|(?:np|numpy)\.")
"""Without one of these, each number in a line is already one plain word."""
_FACTOR = r"\b[fgφ]_?[0-9]{0,3}\([^()]{0,200}\)"
_NUMPY = r"\b(?:np|numpy)\.(?:(True|False)_|[a-z]{1,9}[0-9]{0,3}(?=\())|\barray(?=\()"
_QUOTED_DECIMAL = re.compile(r'"([0-9]+),([0-9]+(?:[eE][-+]?[0-9]+)?)"')
_ELLIPSIS = re.compile(r"\.{2,3}(?:\s+\.{2,3})+")


class Line(NamedTuple):
    number: int
    text: str


class PrintedNumber(NamedTuple):
    value: float
    margin: float
    """Half a unit of the last place printed."""
    text: str


class PrintedTable(NamedTuple):
    """Rows as they were printed. An empty DataFrame has none, and stands for a constant."""

    line: int
    columns: tuple[str, ...]
    rows: tuple[tuple[int, ...], ...] = ()
    numbers: tuple[PrintedNumber, ...] = ()
    row_lines: tuple[int, ...] = ()
    fault: str = ""
    """Why the table cannot be used, if it cannot."""


class Header(NamedTuple):
    variables: tuple[str, ...]
    numbers_at: int
    commas: bool


def read_table(lines: Sequence[Line], at: int) -> tuple[PrintedTable, int] | None:
    """The table that starts at `lines[at]`, if one does, and the index of the line after it."""
    number, text = lines[at]
    if text == "Empty DataFrame":
        return PrintedTable(number, ()), at + 1
    if text.endswith(" \\") and at + 1 < len(lines) and lines[at + 1].text[0].isdigit():
        return PrintedTable(number, (), fault=SHORTENED), at + 1
    for header in _headers(text):
        if "..." in header.variables:
            return PrintedTable(number, (), fault=SHORTENED), at + 1
        if found := read_rows(lines, at, header):
            return found
    constant = read_constant(lines[at])
    return (constant, at + 1) if constant else None


def read_constant(line: Line) -> PrintedTable | None:
    """A number on its own, or after `Prob` as a pandas Series prints it."""
    number = _lone_number(line.text)
    return PrintedTable(line.number, (), ((),), (number,), (line.number,)) if number else None


@lru_cache(maxsize=1024)
def _lone_number(text: str) -> PrintedNumber | None:
    cells = split_cells(text, decimal_commas=True)
    if len(cells) == 2 and cells[0].lower() in (*VALUE_COLUMNS, "constant"):
        del cells[0]
    return read_cell(cells[0]) if len(cells) == 1 else None


@lru_cache(maxsize=1024)
def _headers(text: str) -> tuple[Header, ...]:
    """The ways to read a line as a header: a variable may itself be called P, or prob."""
    if "(" in text or "[" in text or "{" in text:
        text = re.sub(f"{PROBABILITY}|{_FACTOR}", "Prob", text, flags=re.IGNORECASE)
    names = text.translate(_SPACES).replace(",", " ").split()
    if names and names[0] in ("#", "index", "Row", "row"):
        return _readings(names[1:], "," in text) + _readings(names, "," in text)
    return _readings(names, "," in text)


def _readings(names: list[str], commas: bool) -> tuple[Header, ...]:
    places = [at for at, name in enumerate(names) if name.lower() in VALUE_COLUMNS]
    places.sort(key=lambda at: (names[at] != "Prob", VALUE_COLUMNS.index(names[at].lower()), -at))
    return tuple(Header((*names[:at], *names[at + 1 :]), at, commas) for at in places[:4])


def read_rows(lines: Sequence[Line], at: int, header: Header) -> tuple[PrintedTable, int] | None:
    rows: dict[tuple[int, ...], PrintedNumber] = {}
    row_lines = []
    fault, end = "", at + 1
    width, numbers_at, commas = len(header.variables), header.numbers_at, header.commas
    for index in range(at + 1, len(lines)):
        number, text = lines[index]
        row = _read_row(text, width, numbers_at, commas)
        if row is None:
            if RULE.fullmatch(text):
                continue
            if rows and _ELLIPSIS.fullmatch(text):
                fault = SHORTENED
            break
        if row[0] not in rows:
            rows[row[0]] = row[1]
            row_lines.append(number)
        elif index > end or not width:
            break
        elif not fault:
            fault = f"Line {number} repeats the values of an earlier row of its table."
            if commas:
                fault += " Where commas separate the columns, write 0.5 and not 0,5."
        end = index + 1
    if not rows:
        return None
    parts = tuple(rows), tuple(rows.values()), tuple(row_lines)
    return PrintedTable(lines[at].number, header.variables, *parts, fault), end


@lru_cache(maxsize=4096)
def _read_row(
    text: str, width: int, numbers_at: int, commas: bool
) -> tuple[tuple[int, ...], PrintedNumber] | None:
    if "," not in text:
        return _fit_row(split_cells(text, False), width, numbers_at)
    text = _QUOTED_DECIMAL.sub(r"\1.\2", text)
    if commas and ", " not in text:
        return _fit_row(split_cells(text, False), width, numbers_at)
    return _fit_row(split_cells(text, True), width, numbers_at) or _fit_row(
        split_cells(text, False), width, numbers_at
    )


def _fit_row(
    cells: list[str], width: int, numbers_at: int
) -> tuple[tuple[int, ...], PrintedNumber] | None:
    if len(cells) == width + 2 and cells[0][0].isdigit():
        del cells[0]
    if len(cells) != width + 1:
        return None
    number = read_cell(cells.pop(numbers_at))
    if number is None:
        return None
    states = [state for state in map(read_state, cells) if state is not None]
    return (tuple(states), number) if len(states) == width else None


def split_cells(text: str, decimal_commas: bool) -> list[str]:
    if _NOTATION.search(text):
        text = without_working(text, one_result=True)
    if "(" in text or "_" in text:
        text = re.sub(_NUMPY, r"\1", text)
    text = text.translate(_SPACES)
    if "," not in text:
        return split_row(text)
    return split_row(text, f"{SPACE}|{COMMA if decimal_commas else ','}")


@lru_cache(maxsize=256)
def read_state(text: str) -> int | None:
    """
    >>> [read_state(text) for text in ("True", "F", "1.0", "2", "0.5")]
    [1, 0, 1, 2, None]
    """
    if whole := _STATE.fullmatch(text):
        return int(whole[1])
    meant = truth(text)
    return None if meant is None else int(meant)


@lru_cache(maxsize=4096)
def read_cell(text: str) -> PrintedNumber | None:
    """NaN and infinity are read too, so that the feedback can name the step that made them."""
    if decimal := _FLOAT.fullmatch(text):
        place = int(decimal[2] or 0) - len(decimal[1] or "")
        return PrintedNumber(float(text), float(f"5e{place - 1}"), text)
    if (text[1:] if text[0] in "-+" else text).lower() in _NOT_FINITE:
        return PrintedNumber(float(text), 0.0, text)
    if text[0].isalpha() or not any(map(str.isdigit, text)):
        return None
    try:
        number = read_number(text, probability=True)
    except NumberError:
        return None
    return PrintedNumber(number.value, number.resolution / 2, text)
