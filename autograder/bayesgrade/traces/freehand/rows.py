"""Reads the numbers on one line: a value, rows that name their variables, or a vector."""

import re
from itertools import accumulate
from math import isclose
from typing import NamedTuple

from bayesgrade.traces.tables import PrintedNumber, read_cell, read_state
from bayeskit.text.arithmetic import evaluate
from bayeskit.text.notation import plain_numbers
from bayeskit.text.numbers import NumberError

STATE = r"(?:\d{1,3}(?:\.0(?!\d))?|(?i:true|false|yes|no|[tfyn]))(?![\w/%]|\.\d)"
WORD = r"[^\W\d]\w*+"
SETTING = re.compile(rf"(?<!\w)({WORD}) ?==? ?({STATE})")

_LITERAL = rf"(?:[-+¬~!]|not )?{WORD}"
_AND = r"(?:[\s,;|&∧]|\band\b)"
_KEYS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<name>{WORD}'*) ?[(\[](?P<key>[^()\[\]]++)[)\]]\s*(?:[=:≈]|->|is\b|\s(?=[\d.]))",
        rf"[(\[{{]?(?P<key>(?:{_AND}*+{WORD} ?(?:==?|:) ?{STATE})++)[)\]}}]?[\s,;|]*(?:[=:≈]|->)?",
        rf"[(\[]?(?P<key>[TF]{{2,}}|[01]{{2,}}(?=:)|{STATE}(?:[\s,]++{STATE})*+),?[)\]]?\s*(?:[=:≈]|->)",
        rf"\(?(?P<key>{_LITERAL}(?:{_AND}++{_LITERAL})*+)(?! ?=+ ?{STATE})\)?[\s,;|]*(?:[=:≈]|->)?",
    )
]
_ITEM = re.compile(rf"({WORD}) ?(?:==?|:) ?({STATE})|({STATE})|([-+¬~!]|not )?({WORD})")
_VALUE_FIRST = re.compile(rf"([\d.]++) \(?(?:for|if|when|at) (.+?)\)?|([\d.]++) \(({WORD} ?=.+)\)")
_BREAK = re.compile(r"(?<=[\d%)])(?:\s*[,;|]\s*(?:and )?|\s+(?:and )?)(?=[^\s=≈*/:])")
_VECTOR = re.compile(r"[<\[({][\s<\[(]*+(.+?)[\s>\])}]*[>\])}]")
_DEPTHS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


class Row(NamedTuple):
    variables: tuple[str, ...]
    """Empty if the row has only states."""
    states: tuple[int, ...]
    number: PrintedNumber
    name: str = ""
    """The `f` of `f(1, 0) = 0.5`."""
    given: tuple[str, ...] = ()
    """The variables after the bar of `P(A=1 | B=0)`."""
    is_explicit: bool = True
    """False for `a, b 0.5`, which on its own may be any words and a number."""


def depths(text: str) -> list[int]:
    """How many brackets are open before each character."""
    return list(accumulate((_DEPTHS.get(character, 0) for character in text), initial=0))


def read_value(text: str) -> PrintedNumber | None:
    """A number or a calculation, perhaps after its working.

    >>> [read_value(text).value for text in ("f(1) * 0.4 = 0.12", "0.3 x 0.4", "0.12 (0.3*0.4)")]
    [0.12, 0.12, 0.12]
    """
    text = re.sub(r"\s(?:#|//|<-).*", "", text).strip(" \t|,;").removesuffix(".")
    if remark := re.fullmatch(r"([\d.]+) +\((.+)\)", text):
        value, working = _number(remark[1]), _number(remark[2])
        if value and (not working or isclose(value.value, working.value, abs_tol=value.margin)):
            return value
    *working_out, last = re.split(r"[=≈]|->", text)
    before = "".join(working_out)
    if any(x in ";:," and not depth for x, depth in zip(before, depths(before), strict=False)):
        return None
    return _number(last.strip(" \t|~"))


def _number(text: str) -> PrintedNumber | None:
    if not text:
        return None
    if " " not in text and (number := read_cell(plain_numbers(text))):
        return number
    if not re.search(r"\d", text) or re.search(r"\d,? +\d", text):
        return None
    try:
        found = evaluate(text, probability=True)
    except NumberError:
        return None
    return PrintedNumber(found.value, found.resolution / 2, text)


def read_keyed(text: str) -> list[Row]:
    """The rows on a line, each with its states before its number. All of the line must be rows.

    >>> [(row.states, row.number.value) for row in read_keyed("A=1: 0.2, A=0: 0.8")]
    [((1,), 0.2), ((0,), 0.8)]
    """
    text = re.sub(r"['\"](\w+)['\"]", r"\1", text).strip(" \t|").removesuffix(".")
    if text[:1] + text[-1:] in ("{}", "[]", "()", "<>") and all(depths(text)[2:-1]):
        text = text[1:-1].strip()
    if not re.search(r"\d", text):
        return []
    rows, start, open_brackets = [], 0, depths(text)
    for gap in _BREAK.finditer(text):
        if open_brackets[gap.start()] or (gap[0].isspace() and text[gap.end()] in "+-x×·"):
            continue
        if row := _read_row(text[start : gap.start()]):
            rows.append(row)
            start = gap.end()
    if rows and (last := _read_row(text[start:])) and fits(rows, last):
        rows.append(last)
        if all(fits(rows[:1], row) for row in rows[1:]):
            return rows
    whole = _read_row(text)
    return [whole] if whole else []


def fits(rows: list[Row], row: Row) -> bool:
    """Whether a row could be a further row of the same table."""
    first = rows[0]
    return (
        sorted(map(str.lower, first.variables)) == sorted(map(str.lower, row.variables))
        and (len(first.states), first.name) == (len(row.states), row.name)
        and (first.states, first.variables) != (row.states, row.variables)
    )


def _read_row(text: str) -> Row | None:
    if turned := _VALUE_FIRST.fullmatch(text):
        text = f"{turned[2] or turned[4]}: {turned[1] or turned[3]}"
    text = re.sub(r"^(?:[Ff]or|[Ii]f|[Ww]hen|[Aa]t) ", "", text)
    for pattern in _KEYS:
        found = pattern.match(text)
        if found and (number := read_value(text[found.end() :])):
            return _row(found["key"], number, found.groupdict().get("name") or "")
    return None


def _row(key: str, number: PrintedNumber, name: str) -> Row | None:
    if re.fullmatch("[TF]{2,}|[01]{2,}", key):
        key = " ".join(key)
    bar = key.find("|") if name else -1
    variables, states, given, is_explicit = [], [], [], False
    for item in _ITEM.finditer(re.sub(r"\band\b", "   ", key)):
        variable, state = item[1] or item[5], item[2] or item[3]
        states.append(read_state(state) or 0 if state else int(item[4] in (None, "+")))
        if variable:
            variables.append(variable)
        if 0 <= bar < item.start():
            given.append(variable)
        else:
            is_explicit |= bool(item[1] or item[4] == "¬")
    if not states or len(variables) not in (0, len(states)):
        return None
    return Row(tuple(variables), tuple(states), number, name, tuple(given), is_explicit)


def read_vector(text: str) -> list[PrintedNumber]:
    """Two or more numbers in brackets.

    >>> [number.value for number in read_vector("[[0.1, 0.9], [0.3 * 2, 0.4]]")]
    [0.1, 0.9, 0.6, 0.4]
    """
    text = re.sub(r"^(?:np\.)?array\((.*)\)", r"\1", text.strip().removesuffix("."))
    if not (found := _VECTOR.fullmatch(text)):
        return []
    inside = re.sub(r"[\[\]<>]", " ", found[1])
    commas = ";" if ";" in inside else ","
    cells = inside.split(commas) if commas in inside else inside.split()
    numbers = [number for cell in cells if (number := read_value(cell))]
    return numbers if len(numbers) == len(cells) > 1 else []
