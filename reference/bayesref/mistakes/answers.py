"""Mistakes in worked answers: how each one changes a query, a decision or a graph."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from math import prod
from statistics import fmean

from bayeskit.network import Network
from bayeskit.text.expression import Query, States
from bayeskit.text.names import true_state
from bayesref import engine
from bayesref.engine.graph import ancestors
from bayesref.mistakes import Mistake, networks
from bayesref.mistakes.decisions import (
    DECISION_AS_CHANCE,
    VOI_NO_BASELINE,
    VOI_NO_NEW_DECISION,
    VOI_WRONG_WEIGHTS,
)
from bayesref.mistakes.variable_elimination import EVIDENCE_IGNORED

CONDITIONAL_REVERSED = replace(
    networks.CONDITIONAL_REVERSED,
    finding="It looks like you swapped the two sides of the | in P(... | ...).",
)
EARLIER_EVIDENCE_FORGOTTEN = Mistake(
    "earlier-evidence-forgotten",
    "It looks like you use only part of the evidence.",
    "What else is still known at this point in the story?",
)
UNNORMALISED = Mistake(
    "unnormalised-value",
    "Your answer is the joint probability of the event and the evidence.",
    "When the evidence is known, what must the remaining probabilities add up to?",
)
BASE_RATE_IGNORED = Mistake(
    "base-rate-ignored",
    "It looks like you assume that all states of each cause are equally likely at the start.",
    "Before anything is observed, how common is each cause?",
)
COMPLEMENT = replace(
    networks.COMPLEMENT,
    finding="Your answer is the probability that the event does not happen.",
    hint="Which state does the question ask about, and which row did you read?",
)
PERCENTAGE_SLIP = replace(
    networks.PERCENTAGE_SLIP,
    finding="Your digits are right, but your number is 100 times too large or too small.",
    hint="Is your number a probability or a percentage? A percentage needs a % sign.",
)
CAUSES_EXCLUSIVE = Mistake(
    "causes-exclusive",
    "It looks like you assume that only one of the causes can be present.",
    "Does anything in the story stop two causes from happening together?",
)
SIGN_REVERSED = Mistake(
    "sign-reversed",
    "Your number has the right size, but the wrong sign.",
    "Is it a gain or a cost? A cost or a loss is a negative utility.",
)
EVERY_ENTRY_COUNTED = Mistake(
    "every-entry-counted",
    "It looks like you count every entry of every table.",
    "If you know the other numbers in a row, can you still choose the last one?",
)
JOINT_TABLE_COUNTED = Mistake(
    "joint-table-counted",
    "It looks like you count the numbers in the full joint distribution.",
    "Which variables are in each of the network's own tables?",
)


def forgotten_evidence(query: Query) -> Iterator[tuple[Mistake, Query]]:
    asked, given = query.asked, query.given
    if given:
        yield EVIDENCE_IGNORED, Query(asked, {})
    # All the subsets of long evidence would match almost any number by chance.
    names = list(given)
    subsets = [(name,) for name in names] + [tuple(names[at:]) for at in range(len(names))]
    subsets += combinations(names, max(len(names) - 1, 0))
    for kept in dict.fromkeys(subsets):
        if 0 < len(kept) < len(names):
            yield EARLIER_EVIDENCE_FORGOTTEN, Query(asked, {name: given[name] for name in kept})


def misread_queries(query: Query, states: States) -> Iterator[tuple[Mistake, Query]]:
    """Other queries that students answer by mistake instead of this one."""
    asked, given = query.asked, query.given
    if not given:
        return
    yield from forgotten_evidence(query)
    yield UNNORMALISED, Query({**asked, **given}, {})
    known = {}
    for name, some in asked.items():
        true = true_state(states[name])
        if not some and true is None:
            return
        known[name] = some or (true or 0,)
    yield CONDITIONAL_REVERSED, Query(given, known)
    if len(given) > 1:
        for swapped in given:
            rest = {name: some for name, some in given.items() if name != swapped}
            yield CONDITIONAL_REVERSED, Query({swapped: given[swapped]}, {**known, **rest})


def without_base_rates(network: Network) -> Network:
    """The network with every prior left uniform."""
    nodes = dict(network.nodes)
    for name, node in network.nodes.items():
        if node.kind == "chance" and not node.parents:
            nodes[name] = replace(node, table=[1 / len(node.states)] * len(node.states))
    return Network(nodes)


def exclusive_causes(network: Network, query: Query) -> Iterator[tuple[Mistake, float]]:
    """A cause's share of the priors of all the causes of an observed effect that are still open."""
    nodes = network.nodes
    [asked, *others] = query.asked
    for effect in query.given:
        priors = {
            name: nodes[name].table[true]
            for name in nodes[effect].parents
            if nodes[name].kind == "chance" and not nodes[name].parents and name not in query.given
            if (true := true_state(nodes[name].states)) is not None
        }
        present = query.asked[asked] == (true_state(nodes[asked].states),)
        if present and not others and len(priors) > 1 and priors.get(asked):
            yield CAUSES_EXCLUSIVE, priors[asked] / sum(priors.values())


def misjudged_information(network: Network, query: Query) -> Iterator[tuple[Mistake, float]]:
    """Wrong values of learning the variables that `query` asks about."""
    names, evidence = query.variables, query.evidence
    baseline = engine.expected_utility(network, evidence)
    yield VOI_NO_BASELINE, baseline + engine.value_of_information(network, names, evidence)
    yield VOI_NO_NEW_DECISION, 0.0
    informed = []
    for row in product(*(range(len(network.nodes[name].states)) for name in names)):
        with suppress(engine.ImpossibleEvidence):
            seen = {**evidence, **dict(zip(names, row, strict=True))}
            informed.append(engine.expected_utility(network, seen))
    yield VOI_WRONG_WEIGHTS, fmean(informed) - baseline
    yield VOI_WRONG_WEIGHTS, max(informed) - baseline


def misjudged_utilities(
    network: Network, evidence: dict[str, int]
) -> Iterator[tuple[Mistake, float]]:
    """Wrong maximum expected utilities: the decisions summed out, or made knowing everything."""
    nodes = network.nodes
    free = [name for name in nodes if nodes[name].kind == "decision" and name not in evidence]
    if not free:
        return
    utilities = [
        engine.expected_utility(network, {**evidence, **dict(zip(free, row, strict=True))})
        for row in product(*(nodes[name].states for name in free))
    ]
    yield DECISION_AS_CHANCE, sum(utilities)
    yield DECISION_AS_CHANCE, fmean(utilities)
    valued = [
        parent for node in nodes.values() if node.kind == "utility" for parent in node.parents
    ]
    knowable = [
        name
        for name in ancestors(network, valued)
        if nodes[name].kind == "chance" and set(free).isdisjoint(ancestors(network, [name]))
    ]
    if prod(len(nodes[name].states) for name in knowable) <= 4096:
        foresight = engine.value_of_information(network, knowable, evidence)
        yield DECISION_AS_CHANCE, engine.expected_utility(network, evidence) + foresight


def miscounts(network: Network) -> Iterator[tuple[Mistake, float]]:
    chance = [node for node in network.nodes.values() if node.kind == "chance"]
    yield EVERY_ENTRY_COUNTED, sum(len(node.table) for node in chance)
    cells = prod(len(node.states) for node in chance)
    if cells < 2**53:
        yield JOINT_TABLE_COUNTED, cells - 1
        yield JOINT_TABLE_COUNTED, cells


def flipped_parents(network: Network, order: Sequence[str], name: str) -> list[str]:
    """The earlier variables that had an arc to or from this one."""
    nodes = network.nodes
    earlier = order[: order.index(name)]
    return [
        other for other in earlier if other in nodes[name].parents or name in nodes[other].parents
    ]
