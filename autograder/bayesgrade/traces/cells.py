"""One cell of a printed table: a variable's value, or a number and how finely it was printed."""

import re
from functools import lru_cache
from typing import NamedTuple

_TRUTH = {"true": 1, "t": 1, "yes": 1, "y": 1, "false": 0, "f": 0, "no": 0, "n": 0}
_STATE = re.compile(r"([0-9]{1,3})(?:[.,]0*)?")
_DECIMAL = re.compile(r"[-+]?(?=[.,]?[0-9])[0-9]*(?:[.,]([0-9]*))?(?:e([-+]?[0-9]{1,3}))?")
_FRACTION = re.compile(r"([0-9]{1,100})/(0{0,9}[1-9][0-9]{0,99})")
_NOT_FINITE = re.compile(r"[-+]?(?:nan|inf|infinity)")


class Number(NamedTuple):
    value: float
    margin: float
    """Half a unit of the last place printed."""
    text: str


@lru_cache(maxsize=256)
def read_state(text: str) -> int | None:
    """
    >>> [read_state(text) for text in ("True", "F", "1.0", "2", "0.5")]
    [1, 0, 1, 2, None]
    """
    whole = _STATE.fullmatch(text)
    return int(whole[1]) if whole else _TRUTH.get(text.lower())


@lru_cache(maxsize=4096)
def read_number(text: str) -> Number | None:
    """
    >>> read_number("3.1e-4"), read_number("5%").value, read_number("0,25").value
    (Number(value=0.00031, margin=5e-06, text='3.1e-4'), 0.05, 0.25)
    """
    plain = text.lower().removesuffix("%")
    unit = 100 if text.endswith("%") else 1
    if decimal := _DECIMAL.fullmatch(plain):
        place = int(decimal[2] or 0) - len(decimal[1] or "")
        return Number(float(plain.replace(",", ".")) / unit, float(f"5e{place - 1}") / unit, text)
    if fraction := _FRACTION.fullmatch(plain):
        return Number(int(fraction[1]) / int(fraction[2]) / unit, 0.0, text)
    if _NOT_FINITE.fullmatch(plain):
        return Number(float(plain), 0.0, text)
    return None
