"""What a suite stores for an `independence` question. `inferred.reasons` uses it too."""

from dataclasses import dataclass, field

from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.answers.claims import Claim


@dataclass(frozen=True)
class Public:
    claim: Claim
    states: dict[str, tuple[str, ...]]
    reason_marks: float
    precision: Precision


@dataclass(frozen=True)
class Key:
    """All that checking a reason needs, so that marking runs no inference."""

    holds: bool
    model: str
    """A full-marks answer."""
    joint: tuple[float, ...] = ()
    """Over the claim's variables, the last changing fastest."""
    blocking_sets: tuple[tuple[str, ...], ...] = ()
    """Each subset of the given variables that blocks every path, if all of them together do."""
    colliders: tuple[str, ...] = ()
    """Those that block a path by not being observed."""
    opened_by_collider: bool = False
    """Whether every open path is open only because of an observed collider or descendant."""
    hints: dict[str, Hint] = field(default_factory=dict)
