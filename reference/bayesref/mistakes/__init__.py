"""Known mistakes, as code that runs. They are used to give hints, choose cases and audit.

`mistakes.<module>` goes with the model solution `bayesref.<module>`, and defines

    VARIATIONS: tuple[Variation, ...]

Mistakes in networks and in worked answers are in `mistakes.networks` and `mistakes.answers`.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Mistake:
    id: str
    finding: str
    """What the student seems to have done: "It looks like you match axes by position." """
    hint: str
    """A question to think about, which gives away no code and no graded answer."""


@dataclass(frozen=True)
class Variation:
    """One way of making a mistake in one function. A mistake may have several."""

    mistake: Mistake
    function: str
    wrong: Callable[..., object]
    """Replaces the function. It may raise, print, or change its arguments."""
    exposed_by: Callable[..., bool] | None = None
    """For a mistake that is defined by a kind of input: whether these arguments are of that kind.

    The mistake is then also reported when a student's code fails on only that kind of input.
    """
    changes_value: bool = True
    """False if it returns the right value, and shows only in its steps or its arguments."""
    likely: Callable[..., object] | None = None
    """For random results. Takes the arguments, and returns an expected value (see `cases`) that
    `wrong` almost always matches, or None if there is none. A build stores this value, and does
    not run `wrong`.
    """
