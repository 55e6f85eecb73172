"""The header and rows of a table, whatever separates their cells."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from bayeskit.netfile.blocks import Fault, Line, split_names
from bayeskit.text.cells import SPACE, UTILITY_COLUMNS, VALUE_COLUMNS, cell_pattern, split_row
from bayeskit.text.names import QUOTED, Names, find_name, find_state, nearest, true_state, unquote
from bayeskit.text.notation import without_working
from bayeskit.text.numbers import Number, NumberError, is_number, read_number
from bayeskit.text.probability import BRACKETS, NOT, OPENING, PROBABILITY, sides

MOST_FAULTS = 100
_CACHE_SIZE = 4096
"""A large table repeats its states and numbers, so each spelling is read once."""

_LABEL = re.compile(r"[|\s]*(\d+)[|\s,;]")
_ANY_SEPARATOR = r"[\s,;|:&]"
_SEPARATORS = (r"\|", r"\t", ";", r"[^\S ]|  ", ", ", SPACE, ",", _ANY_SEPARATOR)
"""They are tried in this order."""
_NOT_CELLS = frozenset(("", "->", "=", "→"))
_PROBABILITY_OF = re.compile(rf"{PROBABILITY}|u\s*{BRACKETS}", re.IGNORECASE)
_LITERAL = re.compile(rf"({NOT}\s*)?([^=]+?)(?:\s*=+\s*(.+))?", re.IGNORECASE)
_REMARK = re.compile(r"\s\([^\W\d][^()]*\)$")
"""Words after a number, as in `0.2 (from the story)`."""


@dataclass(frozen=True)
class Family:
    """What a table is about, by the names that it uses. `states` is empty until they are known."""

    name: str
    states: tuple[str, ...]
    parents: dict[str, tuple[str, ...]]
    utility: bool = False


class Row(NamedTuple):
    """One number, the parents' states as typed, and the variable's own state if it is named."""

    line: int
    setting: tuple[str, ...]
    state: str | None
    number: Number


@dataclass(frozen=True)
class _Layout:
    """Which column holds each parent, the variable itself, and the numbers for each state."""

    parents: tuple[int, ...]
    own: int | None
    numbers: dict[int, str | None]

    @cached_property
    def width(self) -> int:
        return len(self.parents) + (self.own is not None) + len(self.numbers)


def header_variables(name: str, header: Line, variables: Names) -> list[str]:
    """The other variables that the first line of a table names."""
    words = re.findall(rf"{QUOTED}|\w+", re.sub(OPENING, "(", header.text, flags=re.IGNORECASE))
    found = [variables.find(unquote(word)) for word in words]
    if len(words) > 1 and words[-1] == "P" and name in found:
        found.pop()
    return [each for each in dict.fromkeys(found) if each is not None and each != name]


def read_rows(family: Family, body: Sequence[Line]) -> Iterator[Row | Fault]:
    """Each number of the table; and for each line that is not a row, the reason."""
    if len(body) > 1 and is_caption(family, body[0], body[1]):
        body = body[1:]
    if not body:
        return
    if _statement(body[0]) or _is_data_row(family, body[0]):
        layouts = _usual_layouts(family)
    else:
        layouts, body = [_header(family, body[0])], body[1:]
    labels = [label[1] for line in body if (label := _LABEL.match(line.text))]
    labelled = len(layouts) == 1 and 0 < len(set(labels)) == len(labels)
    separators, faults = list(_SEPARATORS), 0
    for line in body:
        try:
            if statement := _statement(line):
                yield _stated_row(family, line, *statement)
            else:
                layout, rows = _row(family, layouts, separators, line, labelled)
                layouts = [layout]
                yield from rows
        except Fault as fault:
            yield fault
            if (faults := faults + 1) == MOST_FAULTS:
                return


def is_caption(family: Family, line: Line, below: Line) -> bool:
    """Whether a line such as `P(A | B)` is only a caption above the real header."""
    if _statement(line) or _is_data_row(family, line):
        return False
    is_formula = _PROBABILITY_OF.fullmatch(line.text.rstrip(":"))
    if not is_formula and _is_header(family, line):
        return False
    return not _is_data_row(family, below) and _is_header(family, below)


def _is_header(family: Family, line: Line) -> bool:
    try:
        _header(family, line)
    except Fault:
        return False
    return True


def _cells(text: str, separator: str) -> list[str]:
    return [cell for cell in split_row(text, separator) if cell.strip() not in _NOT_CELLS]


def _last_cells(text: str, separator: str, count: int) -> str:
    """The text of the last `count` cells, with what separates them."""
    found = cell_pattern(separator).finditer(text)
    cells = [cell for cell in found if cell[0].strip() not in _NOT_CELLS]
    return text[cells[-count].start() : cells[-1].end()]


@lru_cache(_CACHE_SIZE)
def _clean(cell: str) -> str:
    return unquote(cell.strip().strip(",;:|"))


def _is_data_row(family: Family, line: Line) -> bool:
    last = _cells(line.text, _ANY_SEPARATOR)[-1:]
    if not last or not is_number(_clean(last[0]).removesuffix("%") or "0"):
        return False
    try:
        # States may be numbers, and a header may end with them.
        layout = _header(family, line)
    except Fault:
        first = _clean(_cells(line.text, _ANY_SEPARATOR)[0])
        return find_name(first, [family.name, *family.parents]) is None
    return not layout.parents and layout.own is None


def _usual_layouts(family: Family) -> list[_Layout]:
    """Without a header, the columns are in the order in which the block lists things."""
    count = len(family.parents)
    layouts = [_Layout(tuple(range(count)), None, {count: None})]
    if not family.utility:
        layouts.insert(0, _Layout(tuple(range(1, count + 1)), 0, {count + 1: None}))
    if family.states and family.states != ("0", "1"):
        layouts.insert(0, _Layout(tuple(range(count)), None, dict(enumerate(family.states, count))))
    return layouts


def _header(family: Family, line: Line) -> _Layout:
    splits = [
        tuple(cell.strip().strip(",;:|") for cell in _cells(line.text, separator))
        for separator in _SEPARATORS
    ]
    for cells in dict.fromkeys(splits):
        with suppress(Fault):
            return _layout(family, cells, line.number)
    return _layout(family, splits[-1], line.number, suggest=True)


def _layout(family: Family, cells: Sequence[str], line: int, suggest: bool = False) -> _Layout:
    columns: dict[str, int] = {}
    numbers: dict[int, str | None] = {}
    variables = [*family.parents] if family.utility else [family.name, *family.parents]
    for at, cell in enumerate(cells):
        name = find_name(unquote(cell), variables)
        if name is not None and name not in columns:
            columns[name] = at
        elif find_state(unquote(cell), family.states) is not None and family.name not in columns:
            numbers[at] = unquote(cell)
        elif unquote(cell).lower() in VALUE_COLUMNS + UTILITY_COLUMNS or (
            family.utility and find_name(unquote(cell), [family.name]) is not None
        ):
            numbers[at] = None
        elif (literal := _own_literal(family, cell)) is not None:
            numbers[at] = literal or None
        else:
            parents = ", ".join(family.parents) or "none"
            near = nearest(unquote(cell), [*variables, "Prob"]) if suggest else ""
            cause = f"which is not {family.name}, Prob or one of its parents ({parents}).{near}"
            raise Fault(line, f"{family.name}'s table has a column '{unquote(cell)}', {cause}")
    if absent := [name for name in family.parents if name not in columns]:
        raise Fault(line, f"{family.name}'s table has no column for its parent {absent[0]}.")
    own = None if family.utility else columns.get(family.name)
    if (own is not None and len(numbers) > 1) or (own is None and not numbers):
        raise Fault(line, f"{family.name}'s table needs one column of numbers, headed Prob.")
    if own is not None:
        numbers = dict.fromkeys(numbers)
    return _Layout(tuple(columns[name] for name in family.parents), own, numbers)


def _own_literal(family: Family, cell: str) -> str | None:
    """The state that a heading such as `P(A=1 | B)` or `A=1` is for; "" if it names none."""
    inside = _PROBABILITY_OF.fullmatch(unquote(cell))
    if inside and family.utility:
        return ""
    literal = _LITERAL.fullmatch(sides(inside[0])[0] if inside else cell.strip())
    if not literal or find_name(unquote(literal[2]), [family.name]) is None:
        return None
    if not (inside or literal[1] or literal[3]):
        return None
    return unquote(literal[3] or ("false" if literal[1] else ""))


def _row(
    family: Family,
    layouts: list[_Layout],
    separators: list[str],
    line: Line,
    labelled: bool,
) -> tuple[_Layout, list[Row]]:
    """Read a line by the first separator and layout that fit, ignoring a printed row label."""
    faults = []
    for skip in range(2 if labelled and _LABEL.match(line.text) else 1):
        for at, separator in enumerate(separators):
            cells, fits = _cells(line.text, separator)[skip:], []
            for layout in layouts:
                try:
                    if rows := _fit(family, layout, line, cells, separator):
                        fits.append((layout, rows))
                except Fault as fault:
                    faults.append(fault)
            if fits:
                if at:
                    separators.insert(0, separators.pop(at))
                return (
                    fits[0]
                    if len(fits) == 1
                    else max(fits, key=lambda fit: _names_states(family, fit[1][0]))
                )
    count = len(_cells(line.text, _ANY_SEPARATOR))
    if faults and any(count == layout.width for layout in layouts):
        raise faults[0]
    width = " or ".join(sorted({str(layout.width) for layout in layouts}))
    raise Fault(
        line.number,
        f"could not read '{line.text[:60]}' as a row of {family.name}'s table: expected {width} "
        f"entries but found {count}. Write the states, then a number such as 0.1 or 1/10.",
    )


def _fit(
    family: Family, layout: _Layout, line: Line, found: list[str], separator: str
) -> list[Row]:
    last = layout.width - 1
    if len(found) <= last or (len(found) > layout.width and list(layout.numbers) != [last]):
        return []
    cells = list(map(_clean, found[: layout.width]))
    if len(found) > layout.width:
        # The number may contain the separator, as in `0,05` or `2.6 x 10^-9`.
        cells[last] = _last_cells(line.text, separator, len(found) - last)
        if re.fullmatch(r"[01][,\s]\d+", cells[last]) and not cells[last].startswith("0,"):
            return []
    if "=" in line.text and '"' not in line.text:
        _sort_by_name(family, layout, cells)
    setting = tuple(map(cells.__getitem__, layout.parents))
    own = None if layout.own is None else cells[layout.own]
    if not layout.numbers:
        return [Row(line.number, setting, own, Number(Fraction(1), 0.0))]
    rows = []
    for at, state in layout.numbers.items():
        number = _number(family, cells[at], line)
        rows.append(Row(line.number, setting, own if state is None else state, number))
    return rows


def _sort_by_name(family: Family, layout: _Layout, cells: list[str]) -> None:
    """Cells such as `B=0` say whose state they are, whichever column they are in."""
    columns = dict(zip(family.parents, layout.parents, strict=True))
    if layout.own is not None:
        columns[family.name] = layout.own
    parts = [cells[at].partition("=") for at in columns.values()]
    named = {
        find_name(name.strip(), columns) or "": state.strip() for name, _, state in parts if state
    }
    if named.keys() == columns.keys():
        for name, at in columns.items():
            cells[at] = named[name]


def _names_states(family: Family, row: Row) -> bool:
    pairs = [*zip(row.setting, family.parents.values(), strict=True), (row.state, family.states)]
    return all(find_state(typed, states) is not None for typed, states in pairs if typed and states)


def _number(family: Family, text: str, line: Line) -> Number:
    try:
        return _worked_number(text, not family.utility)
    except NumberError as error:
        raise Fault(line.number, f"in {family.name}'s table, {error}.") from None


@lru_cache(_CACHE_SIZE)
def _worked_number(text: str, probability: bool) -> Number:
    text = _REMARK.sub("", text)
    return read_number(without_working(text) if "=" in text or "≈" in text else text, probability)


def _statement(line: Line) -> tuple[str, str, str] | None:
    """The three parts of `P(A=1 | B=0) = 0.2`."""
    found = _PROBABILITY_OF.match(line.text)
    if not found:
        return None
    rest = line.text[found.end() :].strip()
    if rest[:1] not in ("=", ":") or not rest[1:]:
        return None
    return *sides(found[0]), rest[1:]


def _stated_row(family: Family, line: Line, subject: str, given: str, number: str) -> Row:
    def states(text: str, valid: dict[str, tuple[str, ...]], role: str) -> list[str]:
        found = {}
        for part in split_names(text.replace("∧", ",")):
            literal = _LITERAL.fullmatch(part)
            name = literal and find_name(unquote(literal[2]), valid)
            if literal and name and not (literal[1] and literal[3]) and name not in found:
                plain = not valid[name] or true_state(valid[name]) is not None
                if literal[3] or plain:
                    found[name] = unquote(literal[3] or ("false" if literal[1] else "true"))
                    continue
            raise Fault(line.number, f"'{part}' does not give a state of {role}.")
        if absent := [name for name in valid if name not in found]:
            raise Fault(line.number, f"this row does not give a state of {absent[0]}.")
        return [found[name] for name in valid]

    (own,) = states(subject, {family.name: family.states}, family.name)
    setting = states(given, family.parents, f"a parent of {family.name}")
    return Row(line.number, tuple(setting), own, _number(family, number, line))
