"""The forms of an expected value, for a case that more than one exact value passes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class OneOf:
    """Any of these passes. The first is the one that feedback shows."""

    options: list[object]


@dataclass(frozen=True)
class AnyOrder:
    """A list, tuple or set of exactly these items."""

    items: list[object]


@dataclass(frozen=True)
class Sparse:
    """A dict of numbers in which a missing key and a zero mean the same."""

    entries: Mapping[Any, object]


@dataclass(frozen=True)
class Near:
    """Anything like `value` whose numbers are each within `margin`."""

    value: object
    margin: float


@dataclass(frozen=True)
class Described:
    """Whatever passes for `value`. Feedback says "expected" and then `text`, and shows no value."""

    value: object
    text: str


@dataclass(frozen=True)
class Raises:
    """The call has to raise an exception of this class, or of a subclass."""

    exception: str
