"""The catalogue of mistakes, as running code. It serves diagnosis, case selection and the audit.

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
    """A sentence on what the result looks like: "Your result is what comes of ..."."""
    hint: str
    """A question to think about, which gives away no code and no graded answer."""


@dataclass(frozen=True)
class Variation:
    """One way of making a mistake in one function. A mistake may have several."""

    mistake: Mistake
    function: str
    wrong: Callable[..., object]
    """Takes the function's place. It may raise, print, or change its arguments."""
    exposed_by: Callable[..., bool] | None = None
    """For a mistake that is defined by a kind of input: whether these arguments are of that kind.

    It is then also named when a student fails on that kind of input alone, in whatever way.
    """
    changes_value: bool = True
    """False if it returns the right value, and shows only in its steps or its arguments."""
    likely: Callable[..., object] | None = None
    """Where results are random: given the arguments, the form of `cases` that `wrong` all but
    surely fits, or None if there is no telling. A build records this, and does not run `wrong`.
    """
