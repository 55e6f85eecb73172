"""What a sampler's tally can be, worked out from everything that one sample can be.

Each number of a tally is a sum of n independent terms between 0 and some w, the largest weight that
a sample in that state can have. By Hoeffding's inequality it is further than

    w * sqrt(n * ln(2 / RISK) / 2)

from its mean with probability at most RISK. The union bound needs no independence between cases,
so a right submission fails with probability at most RISK times the count of numbers checked.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log, prod, sqrt

from bayeskit import Network
from bayesref.decisions import entry, worlds
from bayesref.expected import Described, Near, OneOf, Sparse

RISK = 1e-9
FIGURES = 4
"""The weight of a single sample is compared to this many significant figures."""

Evidence = dict[str, str]


@dataclass(frozen=True)
class Sample:
    """One way that a draw can go: how likely it is, and what it adds to which state's number."""

    chance: float
    state: str
    weight: float


def chances(network: Network, world: dict[str, str]) -> dict[str, float]:
    return {name: entry(network, node, world) for name, node in network.nodes.items()}


def drawn(network: Network, fixed: Evidence) -> Iterator[tuple[dict[str, str], float]]:
    """Each world that sampling the other variables can reach, with its probability."""
    for world in worlds(network, fixed):
        if chance := prod(p for name, p in chances(network, world).items() if name not in fixed):
            yield world, chance


def rejected(network: Network, query: str, evidence: Evidence) -> list[Sample]:
    return [
        Sample(chance, world[query], float(evidence.items() <= world.items()))
        for world, chance in drawn(network, {})
    ]


def likelihoods(network: Network, world: dict[str, str], evidence: Evidence) -> list[float]:
    return [p for name, p in chances(network, world).items() if name in evidence]


def weighted(network: Network, query: str, evidence: Evidence) -> list[Sample]:
    return [
        Sample(chance, world[query], prod(likelihoods(network, world, evidence), start=1.0))
        for world, chance in drawn(network, evidence)
    ]


def means(samples: list[Sample], n: int) -> dict[str, float]:
    states = dict.fromkeys(each.state for each in samples)
    return {s: n * sum(e.chance * e.weight for e in samples if e.state == s) for s in states}


def margins(samples: list[Sample], n: int) -> dict[str, float]:
    states, spread = dict.fromkeys(each.state for each in samples), sqrt(n * log(2 / RISK) / 2)
    return {s: spread * max(e.weight for e in samples if e.state == s) for s in states}


def tallies(samples: list[Sample], n: int) -> Described:
    """What n draws may give. One draw must give a possible sample, so an exact answer fails."""
    if n == 1:
        ways = dict.fromkeys((e.state, e.weight) if e.weight else None for e in samples)
        listed = sorted(f"{{{way[0]!r}: {way[1]:.6g}}}" if way else "all zeros" for way in ways)
        options: list[object] = [Sparse({way[0]: way[1]} if way else {}) for way in ways]
        return Described(OneOf(options), f"a possible result of one sample: {' or '.join(listed)}")
    mean, margin = means(samples, n), margins(samples, n)
    parts = [
        f"{state!r}: {mean[state]:.4g}" + (f" +/- {margin[state]:.3g}" if margin[state] > 0 else "")
        for state in mean
    ]
    near = {state: Near(mean[state], margin[state]) for state in mean}
    return Described(Sparse(near), f"{{{', '.join(parts)}}}")


def told_apart(first: list[Sample], second: list[Sample], n: int) -> bool:
    """Whether no tally of n draws passes for both."""
    (mean, margin), (other, its_margin) = ((means(e, n), margins(e, n)) for e in (first, second))
    return any(
        abs(mean.get(s, 0) - other.get(s, 0)) > margin.get(s, 0) + its_margin.get(s, 0)
        for s in mean | other
    )
