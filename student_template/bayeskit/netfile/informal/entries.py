"""What the lines of a table come to: each number, with the states that it is for."""

from dataclasses import dataclass, field

from bayeskit.netfile.blocks import Line
from bayeskit.netfile.informal.binding import Event
from bayeskit.netfile.informal.split import Role
from bayeskit.text.numbers import Number


@dataclass(frozen=True)
class Entry:
    line: int
    given: Event
    state: int
    number: Number | None
    """None if the row's number could not be read."""
    role: Role = "row"


@dataclass
class Entries:
    """What the lines of a table came to. Each line is in one of these, or is a header."""

    entries: list[Entry] = field(default_factory=list)
    unread: list[Line] = field(default_factory=list)
    """Rows that could not be read, and lines that may say what the rows below them mean."""
    remarks: list[Line] = field(default_factory=list)
    working: list[Line] = field(default_factory=list)
    """Probabilities that cannot be entries of this table, such as one given a child."""
    placeholders: list[Line] = field(default_factory=list)
    """Headers that do not say which column is which parent's."""
