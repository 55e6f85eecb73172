"""The numbers that end a row, with their working and remarks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from bayeskit.netfile.informal.remarks import corrects
from bayeskit.netfile.informal.words import state_index
from bayeskit.text.arithmetic import evaluate
from bayeskit.text.cells import COMMA, split_row
from bayeskit.text.names import unquote
from bayeskit.text.notation import plain_numbers
from bayeskit.text.numbers import Number, NumberError

type Cell = Number | int
"""A number, or the index of a state that is certain."""

_SEPARATORS = (r"[|&\t]", r"[^\S ]|  ", ";", COMMA, r"\s", ",", r"[\s,;|/]")
_LEADING = re.compile(
    r"(?:[\s|&:;,)\]}]|[-=]+>|[=→≈]|(?:is|are|then|with|about|approximately|roughly|it"
    r"|cases?|rows?|combinations?|settings?)\b)*",
    re.IGNORECASE,
)
_EQUALS = re.compile(r"=+>?|[≈≅]|~=|~(?= ?[\d.])|\bapprox\b\.?")
_REMARK = re.compile(
    r"(?<=[\w%)>\]])(?:\s+\(((?:[^()]|\([^()]*\))*)\)\.?$"
    r"|\s*(?://|<-+|←| -- | [-–—] (?=[a-z]{3}))(.*)"
    r"|,?\s+((?:because|since|from|as|i\.e\.|given in)\b.*))",
    re.IGNORECASE,
)
_RATIO = re.compile(
    r"(?:([\d.]+)(?: [a-z]{4,})? (?:in|out of|of)(?: every| the)? ([\d,]+)"
    r"|([\d.]+ ?%) of(?: the| all)?)"
    r"(?: (?!thousands|millions|hundreds)[a-z]{2,}s| time| people)?"
)
_FRACTION = re.compile(r"\d+/\d+")
_BRACKETS = ("<>", "()", "[]", "{}")


def trimmed(text: str) -> str:
    """Without what separates it from the labels before it, or ends the line."""
    text = text[_LEADING.match(text).end() :].rstrip(" \t|&,;")  # type: ignore[union-attr]
    for opening, closing in ("{}", "[]"):
        if text.count(closing) > text.count(opening):
            text = text.removesuffix(closing)
    return text.removesuffix(".").strip()


def split_remark(text: str) -> tuple[str, str]:
    """The text before a remark, and the remark.

    >>> split_remark("0.2 (four times 0.05)"), split_remark("0.5 * (1 - 0.2)")
    (('0.2', 'four times 0.05'), ('0.5 * (1 - 0.2)', ''))
    """
    found = _REMARK.search(text)
    if not found:
        return text, ""
    return text[: found.start()], (found[1] or found[2] or found[3] or "").strip()


def read_cells(text: str, counts: Sequence[int], states: Sequence[str]) -> list[Cell] | None:
    """The cells of the first split that has one of these numbers of them, and only good ones."""
    if 1 in counts and (cell := read_cell(text, tuple(states))) is not None:
        return [cell]
    if max(counts) == 1:
        return None
    # Working may come before a vector, as in `<1/4, 3/4> = <0.25, 0.75>`.
    if vector := re.search(r"=\s*([<(\[][^=]*[>)\]])$", text):
        text = vector[1]
    if text[:1] + text[-1:] in _BRACKETS:
        text = text[1:-1]
    for separator in _SEPARATORS:
        parts = [part for each in split_row(text, separator) if (part := each.strip(" ,;|"))]
        if len(parts) > 1 and len(parts) in counts:
            cells = [read_cell(part, tuple(states)) for part in parts]
            if None not in cells:
                return [cell for cell in cells if cell is not None]
    return None


@lru_cache(4096)
def read_cell(text: str, states: tuple[str, ...]) -> Cell | None:
    is_word = text[:1].isalpha() or text[:1] == '"'
    if is_word and (state := state_index(unquote(text), states)) is not None:
        return state
    with suppress(NumberError):
        return cell_number(text, bool(states))
    return None


def cell_number(text: str, probability: bool) -> Number:
    """The value of a cell: its result if it shows one, and otherwise what its working comes to."""
    typed, remark = split_remark(text)
    if probability and (ratio := _RATIO.fullmatch(typed)):
        typed = ratio[3] or f"{ratio[1]}/{ratio[2]}"
    sides = [side.strip() for side in _EQUALS.split(typed) if side.strip()] or [typed]
    if probability and re.match(r"[-–—] ", sides[-1]):
        raise NumberError(f"'{text}' starts with a dash. Write only the number")
    # Anything else before an equals sign may be a label that could not be read.
    if any(not _is_working(side) for side in sides[:-1]) or corrects(remark):
        raise NumberError(f"'{text[:60]}' is more than a number. Write a number such as 0.1")
    try:
        number = evaluate(sides[-1], probability)
    except NumberError:
        # The result may come first, as in `0.95 = 1 - P(A)`.
        if len(sides) == 1 or not re.search(r"\bP\(", sides[-1]):
            raise
        number = evaluate(sides[0], probability)
    for other in (*sides[:-1], remark.lstrip("=≈~ ")):
        try:
            value = evaluate(other, probability)
        except NumberError:
            continue
        gap = abs(value.value - number.value)
        if gap <= number.resolution / 2 and _FRACTION.fullmatch(plain_numbers(other)):
            number = value
        elif other not in sides and gap > max(number.resolution, value.resolution, 1e-9):
            raise NumberError(f"'{text[:60]}' gives two different numbers. Write only one")
    return number


def _is_working(text: str) -> bool:
    """Whether it is one calculation, which may use other probabilities."""
    if re.fullmatch(r"P\([^()]*\)", text):
        return False
    try:
        evaluate(re.sub(r"\bP\([^()]*\)", "(0.37)", text), probability=True)
    except NumberError:
        return False
    return True
