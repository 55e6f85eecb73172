"""Mistakes in sampling. Most list every possible wrong sample, and draw from that list."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from math import prod

from bayeskit import Network
from bayesref.decisions import entry
from bayesref.expected import Near, Sparse
from bayesref.mistakes import Mistake, Variation
from bayesref.mistakes.variable_elimination import EVIDENCE_IGNORED
from bayesref.tallies import (
    Evidence,
    Sample,
    chances,
    drawn,
    likelihoods,
    means,
    rejected,
    tallies,
    weighted,
)

EXACT_FOR_SAMPLED = Mistake(
    "exact-for-sampled",
    "Your result is exactly the average tally, with nothing random in it.",
    "After one sample, how many states can have a number above 0?",
)
TALLY_NORMALIZED = Mistake(
    "tally-normalized",
    "It looks like you divide the tally by its total, or by n.",
    "What does the docstring ask for? Which function should divide?",
)
OTHER_SAMPLER = Mistake(
    "other-sampler",
    "It looks like you use the other sampling method here.",
    "Which method drops samples, and which method gives them weights?",
)
EVIDENCE_FORCED = Mistake(
    "evidence-forced",
    "It looks like you set the evidence variables to their observed states, "
    "and then count every sample as 1.",
    "If you set an effect yourself, does that change how its causes are sampled?",
)
SAMPLES_UNTIL_KEPT = Mistake(
    "samples-until-kept",
    "It looks like you draw samples until you have kept n of them.",
    "Does a dropped sample count as one of the n?",
)
PART_OF_EVIDENCE = Mistake(
    "part-of-evidence",
    "It looks like you let one observed variable decide for all of them.",
    "With two observations, what happens to the first one when your loop reaches the second?",
)
PARENTS_SWAPPED = Mistake(
    "parents-swapped",
    "It looks like you read a table with its parents in reverse order.",
    "In a table with two parents, which axis belongs to which parent?",
)
ONE_RANDOM_NUMBER = Mistake(
    "one-random-number",
    "It looks like you use the same random number for every variable of a sample.",
    "If you sampled two fair coins this way, could they ever give different results?",
)
WEIGHTS_ADDED = Mistake(
    "weights-added",
    "It looks like you add the probabilities of the observations to get a weight.",
    "Should a second observation make the evidence more likely, or less likely?",
)
WEIGHT_OF_EVERYTHING = Mistake(
    "weight-of-everything",
    "It looks like your weight includes the sampled variables as well as the observed ones.",
    "A likely state is already drawn more often. Should it also get a larger weight?",
)
EVIDENCE_NOT_FIXED = Mistake(
    "evidence-not-fixed",
    "It looks like you weight by the evidence, but still sample the evidence variables.",
    "Which state of an observed variable do you use for its children?",
)
NO_SAMPLES_LEFT = Mistake(
    "no-samples-left",
    "Your code fails only when the total of the tally is 0.",
    "What can you estimate when no sample counts? What does the docstring ask you to do then?",
)

Method = Callable[[Network, str, Evidence], list[Sample]]
CLOSE = 0.1
"""How near a normalized tally has to be to its limit for the mistake to be named."""


def ignoring(method: Method, network: Network, query: str, evidence: Evidence) -> list[Sample]:
    return method(network, query, {})


def forced(network: Network, query: str, evidence: Evidence) -> list[Sample]:
    return [replace(each, weight=1.0) for each in weighted(network, query, evidence)]


def until_kept(network: Network, query: str, evidence: Evidence) -> list[Sample]:
    kept = [each for each in rejected(network, query, evidence) if each.weight]
    total = sum(each.chance for each in kept)
    return [replace(each, chance=each.chance / total) for each in kept]


def kept_if(
    test: Callable[[list[bool]], bool], network: Network, query: str, evidence: Evidence
) -> list[Sample]:
    return [
        Sample(p, world[query], float(test([world[v] == e for v, e in evidence.items()] or [True])))
        for world, p in drawn(network, {})
    ]


def weighed_by(
    combine: Callable[[list[float]], float], network: Network, query: str, evidence: Evidence
) -> list[Sample]:
    return [
        Sample(chance, world[query], combine(likelihoods(network, world, evidence) or [1.0]))
        for world, chance in drawn(network, evidence)
    ]


def swapped(method: Method, network: Network, query: str, evidence: Evidence) -> list[Sample]:
    nodes = {name: replace(n, parents=n.parents[::-1]) for name, n in network.nodes.items()}
    return method(Network(nodes), query, evidence)


def one_number(fixes: bool, network: Network, query: str, evidence: Evidence) -> list[Sample]:
    """Between two neighbouring running totals of the tables, every number gives the same world."""
    cuts = {0.0, 1.0}
    for node in network.nodes.values():
        for start in range(0, len(node.table), size := len(node.states)):
            cuts |= {round(total, 12) for total in accumulate(node.table[start : start + size])}
    samples = []
    for low, high in pairwise(sorted(cuts)):
        world = dict(evidence) if fixes else {}
        for name, node in network.nodes.items():
            totals = accumulate(entry(network, node, world | {name: s}) for s in node.states)
            world.setdefault(name, node.states[sum(total < (low + high) / 2 for total in totals)])
        agrees = evidence.items() <= world.items()
        weight = prod(likelihoods(network, world, evidence)) if fixes else agrees
        samples.append(Sample(high - low, world[query], float(weight)))
    return samples


def whole_world(network: Network, query: str, evidence: Evidence) -> list[Sample]:
    return [
        Sample(chance, world[query], prod(chances(network, world).values()))
        for world, chance in drawn(network, evidence)
    ]


def not_fixed(network: Network, query: str, evidence: Evidence) -> list[Sample]:
    def weight(world: dict[str, str]) -> float:
        seen = evidence.items()
        return prod((entry(network, network.nodes[v], world | {v: e}) for v, e in seen), start=1.0)

    return [Sample(chance, world[query], weight(world)) for world, chance in drawn(network, {})]


def run(
    method: Method, network: Network, query: str, evidence: Evidence, n: int
) -> dict[str, float]:
    samples = method(network, query, evidence)
    tally = dict.fromkeys(network.nodes[query].states, 0.0)
    for each in random.choices(samples, [each.chance for each in samples], k=n):
        tally[each.state] += each.weight
    return tally


def sampler(function: str, mistake: Mistake, method: Method) -> Variation:
    def likely(network: Network, query: str, evidence: Evidence, n: int) -> object:
        return tallies(method(network, query, evidence), n).value

    return Variation(mistake, function, partial(run, method), likely=likely)


def exact(function: str) -> Variation:
    def wrong(network: Network, query: str, evidence: Evidence, n: int) -> dict[str, float]:
        return means(weighted(network, query, evidence), n)

    return Variation(EXACT_FOR_SAMPLED, function, wrong, likely=lambda *case: Sparse(wrong(*case)))


def divided(function: str, method: Method, by_total: bool) -> Variation:
    def shares(tally: dict[str, float], n: int) -> dict[str, float]:
        below = (sum(tally.values()) or 1) if by_total else n
        return {state: amount / below for state, amount in tally.items()}

    def wrong(network: Network, query: str, evidence: Evidence, n: int) -> dict[str, float]:
        return shares(run(method, network, query, evidence, n), n)

    def likely(network: Network, query: str, evidence: Evidence, n: int) -> object:
        limit = shares(means(method(network, query, evidence), n), n)
        return Near(Sparse(limit), CLOSE * sum(limit.values())) if n > 1 else None

    return Variation(TALLY_NORMALIZED, function, wrong, likely=likely)


def divides_by_zero(tally: dict[str, float]) -> dict[str, float]:
    return {state: amount / sum(tally.values()) for state, amount in tally.items()}


REJECTING: tuple[tuple[Mistake, Method], ...] = (
    (EVIDENCE_IGNORED, partial(ignoring, rejected)),
    (EVIDENCE_FORCED, forced),
    (SAMPLES_UNTIL_KEPT, until_kept),
    (PART_OF_EVIDENCE, partial(kept_if, any)),
    (PART_OF_EVIDENCE, partial(kept_if, lambda agree: agree[0])),
    (PART_OF_EVIDENCE, partial(kept_if, lambda agree: agree[-1])),
    (PARENTS_SWAPPED, partial(swapped, rejected)),
    (ONE_RANDOM_NUMBER, partial(one_number, False)),
    (OTHER_SAMPLER, weighted),
)
WEIGHTING: tuple[tuple[Mistake, Method], ...] = (
    (EVIDENCE_IGNORED, partial(ignoring, weighted)),
    (EVIDENCE_FORCED, forced),
    (PART_OF_EVIDENCE, partial(weighed_by, lambda seen: seen[-1])),
    (WEIGHTS_ADDED, partial(weighed_by, sum)),
    (WEIGHT_OF_EVERYTHING, whole_world),
    (EVIDENCE_NOT_FIXED, not_fixed),
    (PARENTS_SWAPPED, partial(swapped, weighted)),
    (ONE_RANDOM_NUMBER, partial(one_number, True)),
    (OTHER_SAMPLER, rejected),
)

VARIATIONS = (
    *(sampler("rejection_sampling", *each) for each in REJECTING),
    *(divided("rejection_sampling", rejected, by_total) for by_total in (True, False)),
    exact("rejection_sampling"),
    *(sampler("likelihood_weighting", *each) for each in WEIGHTING),
    *(divided("likelihood_weighting", weighted, by_total) for by_total in (True, False)),
    exact("likelihood_weighting"),
    Variation(NO_SAMPLES_LEFT, "estimate", divides_by_zero, lambda tally: not any(tally.values())),
)
