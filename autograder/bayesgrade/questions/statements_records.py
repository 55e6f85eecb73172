"""What a suite stores for a `statements` question. `inferred.statements` uses it too."""

from dataclasses import dataclass

from bayesgrade.hints import Hint
from bayesgrade.questions.answers.claims import Claim
from bayesgrade.questions.answers.statements import ORIGINAL, REBUILT, Statement
from bayesgrade.questions.quantities import Follow
from bayeskit.network import Network


@dataclass(frozen=True)
class Public:
    variables: tuple[str, ...]
    count: int
    graph_names: tuple[str, ...] = (ORIGINAL, REBUILT)
    """What a student may call the two graphs, sorted so that the order tells nothing."""


@dataclass(frozen=True)
class Key:
    graphs: tuple[Network, ...]
    """The one that must assert each statement, and perhaps one that must not."""
    either: bool
    examples: tuple[Claim, ...]
    """As many valid statements as earn full marks."""
    collider_rule: Hint
    follow: Follow | None = None
    graph_names: tuple[str, ...] = ()
    """In the order of `graphs`. Suites of the first release have none."""


def write_claims(claims: tuple[Claim | Statement, ...]) -> str:
    return "; ".join(map(str, claims)) or "none"
