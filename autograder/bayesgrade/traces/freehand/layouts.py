"""Cuts a trace into tables, in whatever layout, and the lines of words between them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bayesgrade.traces.freehand.captions import (
    CONSTANTS,
    Caption,
    Name,
    defined_name,
    make_name,
    only_constants,
    read_caption,
    tidied,
)
from bayesgrade.traces.freehand.columns import constant_columns, without_columns
from bayesgrade.traces.freehand.rows import (
    SETTING,
    STATE,
    WORD,
    Row,
    depths,
    fits,
    read_keyed,
    read_value,
    read_vector,
)
from bayesgrade.traces.printouts import RESULT, named_operations
from bayesgrade.traces.tables import (
    RULE,
    SHORTENED,
    Header,
    Line,
    PrintedNumber,
    PrintedTable,
    read_rows,
    read_state,
    read_table,
)
from bayeskit.text.cells import VALUE_COLUMNS

UNNAMED = "?"
"""Stands for each column of a table that has no header."""

_MOST_COLUMNS = 24
_LEADING_STATE = re.compile(rf"[\s,;|&:(\[]*+({STATE})[)\]]?(?=[\s,;|&:=])")
_HEADER_CELL = re.compile(r"[^\s,;|&()\[\]]++(?:\([^()]*\))?")
_CUT = re.compile(
    r"[:=≈]|->|\b(?:gives|giving|get|is|constant)\b|(?<=\s)(?=[Pf]\w*\(|[<\[{])|(?<=\))\s"
)
_STATES_ACROSS = re.compile(
    rf"[\s|]*(?P<down>{WORD})(?: ?[\\/] ?(?P<across>{WORD}))?"
    r"(?P<states>[\s|]+(?i:t|f|true|false|0|1)[\s|]+(?i:t|f|true|false|0|1))[\s|]*"
)
_FORMULA = re.compile(r"=|->|Σ|sum_")
_AFTER_TABLE = re.compile(
    r"(\.\d++ ?[\]>)]*+)(?:[,;.] | [-–—]+ | (?=\(|and ))"
    r"(?=\(?[A-Za-z]++(?: [A-Za-z]|\)|$)|\(?P\(\w+(?:=1)?\) [a-z])"
)
_LONGEST_REMARKED = 1000
_MOST_CUTS = 12

type _Found = tuple[Shown, int] | None


class Shown(NamedTuple):
    table: PrintedTable
    name: Name | None = None
    """What its rows or its header call it."""
    is_vector: bool = False
    """Whether it is only numbers, so that the order of its rows is not known."""
    after_words: bool = False
    """Whether the line before it has words that name no operation and no factor."""


def read_items(lines: Sequence[Line]) -> Iterator[Caption | Shown]:
    kept = [line for line in lines if not RULE.fullmatch(line.text) or line.text == "="]
    tidy = _rejoined([Line(line.number, _without_remark(tidied(line.text))) for line in kept])
    at, own_names = 0, set()
    while at < len(tidy):
        found = _two_way(tidy, at) or _keyed(tidy, at) or _in_columns(tidy, at)
        if found:
            yield found[0]
            at = found[1]
            continue
        words, shown, end = _ending_in_table(tidy, at)
        if words:
            own_names.add(defined_name(words))
            yield read_caption(Line(tidy[at].number, words.strip()), own_names)
        if shown:
            yield shown
        at = end


def _without_remark(text: str) -> str:
    """Without words about constants that follow a table on its line.

    >>> _without_remark("f2(A) = [0.8, 0.2], and the prior of B becomes a constant")
    'f2(A) = [0.8, 0.2]'
    """
    found = _AFTER_TABLE.search(text[:_LONGEST_REMARKED]) if CONSTANTS.search(text) else None
    remark = text[found.end() :] if found else ""
    is_step = set(named_operations(remark)) - {"restrict", "normalize"}
    if not found or not CONSTANTS.search(remark) or is_step:
        return text
    has_table = re.search(r"\d\.\d|\d/\d", remark) and not only_constants(remark)
    return text if has_table else text[: found.end(1)]


def _rejoined(lines: Sequence[Line]) -> list[Line]:
    """Puts on one line an array that NumPy wrapped, and the two-line header of a two-way table."""
    joined: list[Line] = []
    for number, text in lines:
        before = joined[-1].text if joined else ""
        if text.startswith("[") and before.count("[") > before.count("]") and len(before) < 1000:
            joined[-1] = Line(joined[-1].number, f"{before} {text}")
            continue
        if header := _STATES_ACROSS.fullmatch(text):
            states, across = re.findall(r"\w+", header["states"]), header["across"]
            if not across and _is_variable(before) and not _is_keyword(before):
                across = joined.pop().text
            if across:
                text = " ".join([header["down"], *(f"{across}={state}" for state in states)])
        joined.append(Line(number, text))
    return joined


def _table(line: int, columns: Sequence[str], rows: Sequence[tuple[int, Row]]) -> PrintedTable:
    cells = {row.states: (number, row.number) for number, row in rows}
    fault = "Two of its rows are for the same values." if len(cells) < len(rows) else ""
    row_lines, numbers = zip(*cells.values(), strict=True)
    return PrintedTable(line, tuple(columns), tuple(cells), numbers, row_lines, fault)


def _keyed(lines: Sequence[Line], at: int, text: str | None = None) -> _Found:
    """Rows such as `A=1 B=0 0.5` and `f(1, 0) = 0.5`, on one line or several."""
    first = read_keyed(lines[at].text if text is None else text)
    if not first:
        return None
    order = [name.lower() for name in first[0].variables]
    rows, end = [(lines[at].number, _arranged(row, order)) for row in first], at + 1
    seen = {row.states for _, row in rows}
    while end < len(lines) and (more := read_keyed(lines[end].text)) and fits(first, more[0]):
        more = [_arranged(row, order) for row in more]
        if more[0].states in seen:
            break
        rows += [(lines[end].number, row) for row in more]
        seen.update(row.states for row in more)
        end += 1
    head = first[0]
    if len(rows) == 1 and not (head.is_explicit and (text is None or head.name)):
        return None
    columns = head.variables or (UNNAMED,) * len(head.states)
    table = _table(lines[at].number, columns, rows)
    table = without_columns(table, {x for x in constant_columns(table) if x in head.given})
    name = make_name(head.name, ",".join(table.columns) if order else None) if head.name else None
    return Shown(table, name), end


def _arranged(row: Row, order: list[str]) -> Row:
    own = [name.lower() for name in row.variables]
    if own == order:
        return row
    return row._replace(states=tuple(row.states[own.index(name)] for name in order))


def _in_columns(lines: Sequence[Line], at: int) -> _Found:
    """Rows of states and a number, under a header or not."""
    text = lines[at].text
    found_as_usual = read_table(lines, at)
    usual = (Shown(found_as_usual[0]), found_as_usual[1]) if found_as_usual else None
    if usual and usual[0].table.fault == SHORTENED:
        return usual
    if found := _plain_rows(lines, at, at, None):
        return found
    cells = _HEADER_CELL.findall(text)
    is_formula = not cells or "(" in cells[0] or _FORMULA.search(re.sub(r"\([^()]*\)", "", text))
    is_heading = bool(cells) and _is_keyword(cells[0]) and cells[-1].lower() not in VALUE_COLUMNS
    if is_formula or is_heading or len(cells) > _MOST_COLUMNS:
        return None
    if text.endswith(":") and not usual:
        return None
    width = next((at for at, cell in enumerate(cells) if not _is_variable(cell)), len(cells))
    others: list[_Found] = []
    for count in range(width, 0, -1):
        header = Header(tuple(cells[:count]), count, "," in text)
        if count >= len(cells) - 1 and (read := read_rows(lines, at, header)):
            others.append((Shown(read[0]), read[1]))
        if not _STATES_ACROSS.fullmatch(text):
            others.append(_plain_rows(lines, at, at + 1, cells[:count], len(cells) - count))
    best = max(filter(None, [usual, *others]), key=lambda each: each[1], default=None)
    if best and (label := read_caption(Line(lines[at].number, cells[-1])).result):
        return best[0]._replace(name=label), best[1]
    return best


def _is_keyword(word: str) -> bool:
    return bool(named_operations(word) or RESULT.match(word) or word.lower() == "sum")


def _is_variable(word: str) -> bool:
    is_value = word.lower() in VALUE_COLUMNS or re.fullmatch(r"[fφ]_?\d*", word)
    return bool(re.fullmatch(WORD, word)) and not is_value


def _plain_rows(
    lines: Sequence[Line], at: int, start: int, columns: Sequence[str] | None, values: int = 0
) -> _Found:
    """`values` is how many columns follow the variables. All but the last are working."""
    rows: list[tuple[int, Row]] = []
    seen = set()
    width = len(columns) if columns else None
    for index in range(start, len(lines)):
        row = _plain_row(lines[index].text, width, values)
        if row is None or row.states in seen:
            break
        rows.append((lines[index].number, row))
        seen.add(row.states)
        width = len(row.states)
    if len(rows) < 2:
        return None
    columns = columns or (UNNAMED,) * len(rows[0][1].states)
    return Shown(_table(lines[at].number, columns, rows)), start + len(rows)


def _plain_row(text: str, width: int | None, values: int) -> Row | None:
    states: list[int] = []
    at = 0
    while len(states) != width and (found := _LEADING_STATE.match(text, at)):
        if width is None and not re.match(r"[\s,;|&:=]*[\w.(]", text[found.end() :]):
            break
        states.append(read_state(found[1]) or 0)
        at = found.end()
    if not states or width not in (None, len(states)):
        return None
    rest = text[at:].strip(" \t,;|&:")
    number = read_value(rest)
    if number is None and values > 1:
        number = read_value(re.split(r"[|&\t]" if re.search(r"[|&\t]", rest) else " ", rest)[-1])
    return Row((), tuple(states), number) if number else None


def _two_way(lines: Sequence[Line], at: int) -> _Found:
    """A table with one column of numbers for each state of a variable, headed `B=1  B=0`."""
    text = lines[at].text
    across = SETTING.findall(text)
    if len(across) < 2 or len({name for name, _ in across}) > 1 or len(set(across)) < len(across):
        return None
    down = _HEADER_CELL.findall(SETTING.sub("", text))
    if not all(re.fullmatch(rf"{WORD}(?:\(.*\))?", word) for word in down):
        return None
    rows: list[tuple[int, Row]] = []
    end = at + 1
    while end < len(lines):
        cells = re.split(r"[\s|&;,:]+", re.sub(" ?= ?", "=", lines[end].text).strip(" |"))
        key, values = " ".join(cells[: -len(across)]), cells[-len(across) :]
        states = zip(across, values, strict=False)
        found = [read_keyed(f"{key} {state}: {x}") for (_, state), x in states]
        if "=" in key:
            states = zip(across, values, strict=False)
            found = [read_keyed(f"{key} {name}={state}: {x}") for (name, state), x in states]
        if len(values) < len(across) or any(len(each) != 1 for each in found):
            break
        if rows and found[0][0].variables != rows[0][1].variables:
            break
        rows += [(lines[end].number, each[0]) for each in found]
        end += 1
    if not rows:
        return None
    columns = rows[0][1].variables or (*filter(_is_variable, down), across[0][0])
    if any(len(row.states) != len(columns) for _, row in rows):
        return None
    return Shown(_table(lines[at].number, columns, rows)), end


def _ending_in_table(lines: Sequence[Line], at: int) -> tuple[str, Shown | None, int]:
    """The words of a line, any table that begins after them, and the index of the next line."""
    number, text = lines[at]
    open_brackets = depths(text)
    cuts = [found.end() for found in _CUT.finditer(text) if not open_brackets[found.start()]]
    cuts = cuts[:_MOST_CUTS] + cuts[_MOST_CUTS:][-1:]
    for cut in cuts:
        found = _keyed(lines, at, text[cut:].strip())
        # In `f2 = P(A=1) = 0.3`, the middle is the input and not a row.
        if found and (len(found[0].table.rows) > 1 or not text[:cut].rstrip().endswith("=")):
            words, _, label = text[:cut].rstrip(" :").rpartition(": ")
            table = found[0].table
            is_variable = label.isupper() and _is_variable(label) and not _is_keyword(label)
            if is_variable and table.columns == (UNNAMED,) and text[cut - 1] == ":":
                return words, Shown(table._replace(columns=(label,))), found[1]
            return text[:cut], *found
    for cut in (*reversed(cuts), 0):
        if numbers := read_vector(text[cut:]):
            return text[:cut], _vector(number, numbers), at + 1
    for cut in (*reversed(cuts), 0):
        is_setting = re.search(rf"(?<![\w)])(?![fgφ]_?\d){WORD} ?=$", text[:cut])
        if not is_setting and text[cut:].count("=") == 0 and (value := read_value(text[cut:])):
            table = PrintedTable(number, (), ((),), (value,), (number,))
            return text[:cut], Shown(table), at + 1
    return text, None, at + 1


def _vector(line: int, numbers: list[PrintedNumber]) -> Shown:
    rows = tuple((at,) for at in range(len(numbers)))
    table = PrintedTable(line, (UNNAMED,), rows, tuple(numbers), (line,) * len(rows))
    return Shown(table, is_vector=True)
