"""Numbers as people type them."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from bayeskit.text.notation import plain_numbers

LONGEST = 400

type Comma = Literal["decimal", "thousands", "unknown"]
"""What a comma before exactly three digits is taken for."""

_DIGITS = r"(?:\d[\d.,]*(?:[ '’]\d{3}(?!\d)[\d.,]*)?|[.,]\d+)"
_TERM = re.compile(rf"(?P<digits>{_DIGITS})(?:[eE](?P<power>[-+]?\d{{1,3}}))?", re.ASCII)
_FRAME = re.compile(
    r"(?P<sign>[-+]?) ?(?P<before>[$£€]?) ?(?P<inner>[-+]?)(?P<body>.*?) ?(?P<after>%|[$£€]|)"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,](\d+))?")


class NumberError(ValueError):
    """The message quotes the text and says what is wrong with it."""


@dataclass(frozen=True)
class Number:
    exact: Fraction
    resolution: float
    """One unit of the last place written: 0.01 for `0.05` and for `5%`, and 0 for a fraction."""
    percent: bool = False

    @property
    def value(self) -> float:
        return float(self.exact)


def read_number(text: str, probability: bool = False, comma: Comma = "unknown") -> Number:
    """Read one finite number.

    `1,250` is refused as ambiguous, unless it is a `probability`, a sum of money or a denominator,
    or the caller knows what its `comma` is.

    >>> [read_number(text).value for text in ("0,05", "5%", "1/20", "5 x 10^-2", "−$4.25")]
    [0.05, 0.05, 0.05, 0.05, -4.25]
    >>> read_number("0.0125").resolution
    0.0001
    >>> [read_number(text).value for text in ("3/10,000", "1 in 10", "½")]
    [0.0003, 0.1, 0.5]
    """
    typed = " ".join(text.split())
    if len(typed) > LONGEST:
        raise NumberError(f"'{typed[:20]}...' is too long to be a number")
    frame = _FRAME.fullmatch(plain_numbers(typed))
    if not frame or (frame["sign"] and frame["inner"]):
        raise _not_a_number(typed)
    percent = frame["after"] == "%"
    parts = [part.strip() for part in frame["body"].split("/", 1)]
    if frame["before"] in ("$", "£"):
        comma = "thousands"
    elif len(parts) == 2:
        comma = _comma_in_fraction(parts[0], parts[1], typed, probability, comma)
    elif comma == "unknown" and (probability or percent):
        comma = "decimal"
    terms = [_term(part, typed, comma) for part in parts]
    exact, unit = terms[0]
    if len(terms) == 2:
        if not terms[1][0]:
            raise NumberError(f"'{typed}' divides by zero")
        exact, unit = exact / terms[1][0], Fraction(0)
    if percent:
        exact, unit = exact / 100, unit / 100
    if "-" in (frame["sign"], frame["inner"]):
        exact = -exact
    try:
        float(exact)
        return Number(exact, float(unit), percent)
    except OverflowError:
        raise NumberError(f"'{typed}' is too large") from None


def is_number(text: str) -> bool:
    try:
        read_number(text, probability=True)
    except NumberError:
        return False
    return True


def write_number(value: float) -> str:
    """The shortest spelling that reads back as the same float.

    >>> write_number(0.05), write_number(1 / 7), write_number(1.0)
    ('0.05', '1/7', '1')
    """
    decimal = repr(float(value)).removesuffix(".0")
    if len(decimal) > 15:
        simple = Fraction(value).limit_denominator(1000)
        if float(simple) == value and simple.denominator > 1:
            return str(simple)
    return decimal


def _not_a_number(typed: str) -> NumberError:
    return NumberError(f"'{typed}' is not a number. Write a number such as 0.1 or 1/10")


def comma_in(text: str) -> Comma:
    """What the other numbers in a text show its commas to be.

    >>> comma_in("0.3 * 1,250"), comma_in("0,3 * 1,250"), comma_in("3 * 1,250")
    ('thousands', 'decimal', 'unknown')
    """
    if re.search(r"(?<![\d,])0,\d|\d,(?:\d\d?|\d{4,})(?!\d)", text):
        return "decimal"
    return "thousands" if re.search(r"\.\d|,\d{3},\d|[$£]\d", text) else "unknown"


def _comma_in_fraction(top: str, bottom: str, typed: str, probability: bool, comma: Comma) -> Comma:
    if top.isdigit() and re.fullmatch(r"[1-9]\d{0,2}\.\d00", bottom):
        raise NumberError(
            f"'{typed}' could mean {top}/{bottom.replace('.', '')} or {top}/{float(bottom):g}. "
            "Write one of those"
        )
    if comma == "unknown":
        comma = comma_in(f"{top}/{bottom}")
    if comma == "unknown" and (probability or _GROUPED.fullmatch(bottom)):
        return "thousands"
    return comma


def _term(text: str, typed: str, comma: Comma) -> tuple[Fraction, Fraction]:
    """An unsigned number, and one unit of its last place."""
    term = _TERM.fullmatch(text)
    if not term:
        raise _not_a_number(typed)
    whole, decimals = _sides(term["digits"], typed, comma)
    power = int(term["power"] or 0) - len(decimals)
    up, down = 10 ** max(power, 0), 10 ** max(-power, 0)
    return Fraction(int(whole + decimals) * up, down), Fraction(up, down)


def _sides(digits: str, typed: str, comma: Comma) -> tuple[str, str]:
    """The digits on either side of the decimal mark."""
    parts = re.split(r"\D", digits)
    grouped = _GROUPED.fullmatch(digits)
    if len(parts) == 1:
        return digits, ""
    if len(parts) == 2:
        if "," in digits and grouped and comma == "unknown":
            raise NumberError(
                f"'{typed}' could mean {'.'.join(parts)} or {''.join(parts)}. Write one of those"
            )
        if "." in digits or ("," in digits and not (grouped and comma == "thousands")):
            return parts[0], parts[1]
    # Spaces also separate numbers, so "1 250" may be two of them.
    if not grouped or (grouped[1] == " " and comma == "decimal"):
        raise _not_a_number(typed)
    return ("".join(parts[:-1]), parts[-1]) if grouped[2] else ("".join(parts), "")
