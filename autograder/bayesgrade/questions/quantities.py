"""What a question asks of a network, and how an answer may follow from the student's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bayesgrade.result import Note
from bayeskit.network import Network
from bayeskit.text.expression import Query

Measure = Literal["P", "EU", "MEU", "VOI", "best", "parameters"]


@dataclass(frozen=True)
class Ask:
    """One value. `query.asked` is the event, the decision, or what is to be learnt."""

    measure: Measure
    query: Query


@dataclass(frozen=True)
class Follow:
    """An answer that is right for the network in `file` earns the share `method` of its marks."""

    file: str
    method: float
    network: Network
    """The true one, which the student's must resemble."""
    given: tuple[str, ...] = ()
    """The variables whose tables came with the template, and so show no work."""

    def note(self, what: str) -> Note:
        found = f"is wrong for the true network, but right for your network in {self.file}"
        return _kept(f"{what} {found}", self.method)


@dataclass(frozen=True)
class Earlier:
    """An answer that is right for the answers to `questions` earns the share `method`."""

    questions: tuple[str, ...]
    method: float
    network: Network

    def note(self, what: str, used: Sequence[str]) -> Note:
        found = f"is wrong, but follows from your answer to {' and '.join(used)}"
        return _kept(f"{what} {found}", self.method)


def _kept(found: str, method: float) -> Note:
    kept = "its marks" if method == 1 else f"{method:.0%} of its marks"
    return Note(
        f"{found}. You do not lose marks twice for one mistake, so it keeps {kept}.", "hint"
    )
