"""Reads a grid of utilities and actions, laid out as people type or print it."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from bayesgrade.questions.answers import Unreadable
from bayeskit.text.notation import number_pattern, without_working
from bayeskit.text.numbers import NumberError, read_number

ACTIONS = "WESNR"
_SPELLINGS = {
    "W": "w west left < <- ← ⬅ ⇐",
    "E": "e east right > -> → ➡ ⇒",
    "S": "s south down v ↓ ⬇ ⇓",
    "N": "n north up ^ ↑ ⬆ ⇑",
    "R": "r remain stay o . · • ○ ● ↺ ↻",
}
_ACTION = {spelling: action for action, all in _SPELLINGS.items() for spelling in all.split()}
_SYMBOLS = "".join(each for each in _ACTION if len(each) == 1 and not each.isalpha()).replace(
    ".", ""
)
_LABEL_WORDS = {"x", "y", "u", "row", "array", "utility", "utilities", "value", "values", "policy"}
_LABEL_WORDS |= {"action", "actions", "best", "grid"}

_IGNORED = re.compile(
    r"np\.(?:float|int|str_)\d*|\bbroken\W{0,6}(?:0[.,]?0*|none)?"
    r"|\b(?:pr|success|gamma|γ|discount|epsilon|eps|ε)\s?[=:]\s?[\d.,e-]+",
    re.I,
)
_TELLING = re.compile(r"not|no|never|minus|negative|neg|loss|thousand|hundred|k|any|except", re.I)
_CELL = re.compile(r"\((\d\d?), ?(\d\d?)\)|\bx ?= ?(\d\d?),? {0,3}y ?= ?(\d\d?)\b", re.I)
_ROW = re.compile(r"\by(?: ?= ?)?(\d\d?)(?!\d|\.\d)", re.I)
_NOT_NUMBER = (
    r"(?P<join>[/&+]|\bor\b)"
    rf"|(?P<word>[^\W\d_]+|->|<-(?!\d)|[{re.escape(_SYMBOLS)}]+|(?<![\w.)\]])\.(?![\w.]))"
)


@dataclass(frozen=True)
class Entries:
    """What was written for each cell, row by row from the top. An unread layer is empty."""

    utilities: tuple[float, ...]
    actions: tuple[str, ...]
    """The letters of the actions given for each cell."""
    problem: str = ""
    """Why a layer, or one cell's action, is missing."""


@dataclass
class _Row:
    text: str
    numbers: list[float]
    actions: list[str]
    label: int | None = None
    is_y: bool = False
    """Whether the label was written as `y=...`. A bare one may only count the rows."""
    unknown: list[str] = field(default_factory=list)


def read_grid(text: str, width: int, height: int) -> list[Entries]:
    """The readings of an answer: one, or two if its rows count 0, 1, 2 ... without saying what.

    >>> read_grid("y=0  3 R  4 ←\\ny=1  1.5 S/E  2 S", 2, 2)
    [Entries(utilities=(1.5, 2.0, 3.0, 4.0), actions=('ES', 'S', 'R', 'W'), problem='')]
    """
    text = _IGNORED.sub(" ", text.replace("−", "-"))
    if re.search(r"\b[NESW]\b", text):
        text = re.sub(r"[-=]>", " ", text)
    text = _from_initials(text)
    read = _by_cell if 2 * len(_CELL.findall(text)) > width * height else _by_row
    # A comma may be a decimal mark or a separator, and a slash a fraction's or a separator.
    points = [r"\."] if re.search(r"\d\.\d", text) else [r"\.", ","]
    numbers = [number_pattern(point, fractions) for fractions in (True, False) for point in points]
    tries = [read(text, number, width, height) for number in numbers]
    readings = next((each for each in tries if each[0].utilities), tries[0])
    if not (readings[0].utilities or readings[0].actions):
        raise Unreadable(readings[0].problem)
    return readings


def _from_initials(text: str) -> str:
    """With U, D or L for up, down or left, R is right and S is stay."""
    if not re.search(r"(?<![^\W\d])[DL]\b", text):
        return text
    if re.search(r"(?<![^\W\d])[NEW]\b", text):
        raise Unreadable("it mixes two sets of letters. Write each action as W, E, S, N or R")
    # U also names the utilities, as in `U = ...` and `U(0, 1)`.
    initial = r"(?<![^\W\d])(?:[DLRS]|U(?! ?[=:]|[(\[]\d+,))\b"
    return re.sub(initial, lambda letter: "NSWER"["UDLRS".index(letter[0])], text)


def _tokens(text: str, number: str) -> tuple[list[float | str], list[str]]:
    """The numbers and actions in order, with tied actions as one `S/R`, and any other words."""
    tokens: list[float | str] = []
    unknown, joining = [], False
    # A power is kept with its number, so that `0.5²` is refused and not read as 0.5.
    pattern = f"(?P<number>[-+]?{number}[⁰¹²³⁴-⁹]*)|{_NOT_NUMBER}"
    for match in re.finditer(pattern, without_working(text), re.I):
        if match["number"]:
            try:
                tokens.append(read_number(match["number"].replace(",", ".")).value)
            except NumberError:
                unknown.append(match["number"])
        elif (word := match["word"]) and (letters := _letters(word)):
            if joining and tokens and isinstance(tokens[-1], str):
                letters = f"{tokens.pop()}/{letters}"
            tokens.append(letters)
        elif word and word.lower() not in _LABEL_WORDS:
            unknown.append(word)
        joining = bool(match["join"])
    return tokens, unknown


def _refuse_telling(words: list[str]) -> None:
    for word in filter(_TELLING.fullmatch, words):
        raise Unreadable(
            f"'{word}' may change a cell. Write only numbers and actions, as in -1.5 N"
        )


def _letters(word: str) -> str:
    """The actions that a word spells, or "". Letters run together only as capitals: not "we"."""
    if word.lower() in _ACTION:
        return _ACTION[word.lower()]
    if all(each in ACTIONS + _SYMBOLS + "v" for each in word):
        return "".join(_ACTION[each.lower()] for each in word)
    return ""


def _by_cell(text: str, number: str, width: int, height: int) -> list[Entries]:
    """Entries such as `(0, 3): 1.5`, in any order, which is how Python prints a dict."""
    cells = [(x, y) for y in reversed(range(height)) for x in range(width)]
    found: dict[tuple[int, ...], list[float | str]] = {cell: [] for cell in cells}
    marks = list(_CELL.finditer(text))
    for mark, end in zip(marks, [*(each.start() for each in marks[1:]), len(text)], strict=True):
        cell = tuple(int(each) for each in mark.groups() if each)
        if cell not in found:
            raise Unreadable(
                f"the grid has no cell {cell}: it runs from (0, 0) to {cells[width - 1]}"
            )
        tokens, words = _tokens(text[mark.end() : end].strip().split("\n")[0], number)
        _refuse_telling(words)
        found[cell] += tokens
    numbers = [{each for each in found[cell] if isinstance(each, float)} for cell in cells]
    actions = ["".join(each for each in found[cell] if isinstance(each, str)) for cell in cells]
    for cell, given in zip(cells, numbers, strict=True):
        if len(given) != 1:
            return [_entries([], actions, f"cell {cell} has {len(given)} utilities, and needs one")]
    return [_entries([given.pop() for given in numbers], actions, "")]


def _by_row(text: str, number: str, width: int, height: int) -> list[Entries]:
    lines = _ROW.sub(r"\n\g<0>", text).splitlines()
    rows = [row for line in lines if (row := _row(line, number, width))]
    if sum(len(row.numbers) for row in rows) != width * height:
        headers = [list(range(start, start + width)) for start in (0, 1)]
        rows = [row for row in rows if row.actions or row.is_y or row.numbers not in headers]
    readings = []
    for count_is_y in (False, True):
        numbered = [(row, row.numbers) for row in rows if row.numbers]
        utilities, one = _layer(numbered, "utilities", width, height, count_is_y)
        lettered = [(row, row.actions) for row in rows if row.actions]
        actions, other = _layer(lettered, "actions", width, height, count_is_y)
        readings.append(_entries(utilities, actions, one or other))
    words = [word for row in rows for word in row.unknown]
    _refuse_telling(words)
    if readings[0].problem and words:
        problem = f"'{words[0][:20]}' is neither a number nor an action (W, E, S, N, R or an arrow)"
        readings = [Entries(each.utilities, each.actions, problem) for each in readings]
    return list(dict.fromkeys(readings))


def _row(line: str, number: str, width: int) -> _Row | None:
    """None for a title or a remark: a line with no more entries than other words."""
    label = _ROW.match(line)
    tokens, unknown = _tokens(line[label.end() :] if label else line, number)
    if len(tokens) <= len(unknown):
        return None
    row = _Row(" ".join(line.split())[:40], [], [], unknown=unknown)
    one_extra = sum(isinstance(each, float) for each in tokens) % width == 1
    if label:
        row.label, row.is_y = int(label[1]), True
    elif one_extra and len(tokens) > 1 and isinstance(tokens[0], float) and tokens[0].is_integer():
        row.label, tokens = int(tokens[0]), tokens[1:]
    row.numbers = [each for each in tokens if isinstance(each, float)]
    row.actions = [each for each in tokens if isinstance(each, str)]
    runs = [len([*run]) for _, run in groupby(tokens, type)]
    if len(runs) > 2 or (len(runs) == 2 and 1 in runs):
        row.actions = _beside_numbers(tokens)
    elif len(row.actions) == 1 and len(row.actions[0]) == width and "/" not in row.actions[0]:
        row.actions = list(row.actions[0])
    return row


def _beside_numbers(tokens: list[float | str]) -> list[str]:
    """For each number, the actions that follow it or, if the row starts with one, precede it."""
    gaps = [""]
    for token in tokens:
        if isinstance(token, str):
            gaps[-1] += token
        else:
            gaps.append("")
    return [*gaps[:-2], gaps[-2] + gaps[-1]] if gaps[0] else gaps[1:]


def _layer[T](
    rows: list[tuple[_Row, list[T]]], what: str, width: int, height: int, count_is_y: bool
) -> tuple[list[T], str]:
    """All the utilities or all the actions from the top row down, or else why not."""
    if not rows:
        return [], f"there are no {what}"
    for row, entries in rows:
        if len(entries) % width:
            problem = f"a row needs {width} {what}, and '{row.text}' has {len(entries)}"
            if what == "actions" and len(entries) > width:
                problem += ". Write equally good actions as S/E"
            return [], problem
    count = sum(len(entries) for _, entries in rows) // width
    if count != height:
        return [], f"the grid needs {height} rows of {what}, and there are {count}"
    labels = [row.label for row, _ in rows if row.label is not None]
    if labels and sorted(labels) not in ([*range(height)], [*range(1, height + 1)]):
        if not any(row.is_y for row, _ in rows):
            row = next(row for row, _ in rows if row.label is not None)
            return [], f"a row needs {width} {what}, and '{row.text}' has one number too many"
        return [], f"label the rows y={height - 1} down to y=0, once each, or leave out the labels"
    if labels and (count_is_y or rows[0][0].is_y or labels != sorted(labels)):
        rows = sorted(rows, key=lambda each: -(each[0].label or 0))
    return [entry for _, entries in rows for entry in entries], ""


def _entries(utilities: list[float], actions: list[str], problem: str) -> Entries:
    letters = tuple("".join(each for each in ACTIONS if each in cell) for cell in actions)
    if not any(letters):
        return Entries(tuple(utilities), (), problem or "there are no actions")
    gap = "" if all(letters) else "every cell needs an action, even if it is the only one possible"
    return Entries(tuple(utilities), letters, problem or gap)
