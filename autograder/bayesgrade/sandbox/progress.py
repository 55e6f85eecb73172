"""What the marker knows of a submission's statements and hangs, across its workers."""

from copy import replace
from dataclasses import dataclass, field

from bayesgrade.sandbox import limits
from bayesgrade.sandbox.accidents import skipped
from bayesgrade.sandbox.runner import Accident, Notice

_MOST_SKIPS = 8
"""Statements that hang or crash, after which only definitions are loaded."""
_ONLY_DEFINITIONS = Notice(
    "The statements outside your functions hung, crashed or took too long, so only imports, "
    "definitions and constants were run."
)

Key = tuple[str, int]
"""A statement, by its cell and its place in the cell."""


@dataclass
class Progress:
    skips: dict[Key, Notice] = field(default_factory=dict)
    """The statements that took a worker with them."""
    passed: set[Key] = field(default_factory=set)
    hung: bool = False
    definitions_only: bool = False
    hopeless: str = ""
    """Why the code cannot be loaded at all."""

    def copy(self) -> Progress:
        return replace(self, skips=dict(self.skips), passed=set(self.passed))

    def limit(self, key: Key, imports: bool, seconds: float) -> float:
        """After one hang, the statements that follow it probably call the same function."""
        if imports:
            return max(seconds, limits.IMPORT_SECONDS)
        return seconds / 10 if self.hung and key not in self.passed else seconds

    def skip(self, key: Key, accident: Accident, cell: str, line: int) -> bool:
        """Leave a statement out from now on. False if that cannot be what is wrong."""
        if key in self.skips or len(self.skips) >= 2 * _MOST_SKIPS:
            return False
        self.skips[key] = Notice(skipped(accident.text), cell, line)
        self.hung |= accident.kind == "timeout"
        self.definitions_only |= len(self.skips) >= _MOST_SKIPS
        return True

    def notices(self, others: list[Notice]) -> tuple[Notice, ...]:
        """With those that the worker gave."""
        found = dict.fromkeys([*self.skips.values(), *others])
        return (*found, _ONLY_DEFINITIONS) if self.definitions_only else tuple(found)


Task = tuple[str, frozenset[str]]
"""A function with its stand-ins, which may cure a hang."""


@dataclass
class History:
    """What one submission's runners have learnt, so that no wait is repeated."""

    progress: Progress = field(default_factory=Progress)
    hung: set[Task] = field(default_factory=set)
    slowest: dict[Task, float] = field(default_factory=dict)
    doubts: dict[str, None] = field(default_factory=dict)
    """For staff, in order: what went wrong that might go right on another machine or day."""
