"""All that a question knows about running student code."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from bayesgrade.values import Json, Value


@dataclass(frozen=True)
class Accident:
    """Why a call gave no value."""

    kind: Literal["absent", "raised", "stopped", "timeout"]
    """`absent`: there was nothing to call. `stopped`: it crashed, exited or broke a limit."""
    text: str
    """Completes a sentence that begins with the call; a whole sentence when `absent`."""
    cell: str = ""
    line: int = 0
    """With `cell`, the student's innermost line; 0 if there is none."""
    exceptions: tuple[str, ...] = ()
    """The names of the raised exception's class and its bases."""


@dataclass(frozen=True)
class Outcome:
    value: Value = None
    printed: str = ""
    accident: Accident | None = None
    changed: dict[int, Value] = field(default_factory=dict)
    """What each argument that the call touched became, by its position."""
    from_printout: bool = False
    """The code is a program, whose only result is what it printed."""


class Runner(Protocol):
    def call(
        self, function: str, arguments: Json, stand_ins: Mapping[str, bool] | None = None
    ) -> Outcome:
        """Call the student's function on fresh copies of a list of encoded arguments.

        The model solution answers for each function in `stand_ins`, and prints its block of the
        trace if the function maps to True.
        """


def expect(runner: Runner, function: str, calls: Iterable[Json]) -> None:
    """Say which arguments `function` is about to be called on, in order and with no stand-ins.

    This changes no outcome. A runner with a worker sends them all at once, which is quicker.
    """
    if send_ahead := getattr(runner, "expect", None):
        send_ahead(function, calls)


@dataclass(frozen=True)
class Notice:
    """Part of the student's code that was passed over while it was loaded."""

    text: str
    """A whole sentence."""
    cell: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.cell}, line {self.line}: {self.text}" if self.line else self.text
