"""Expected utility, best decisions and the value of information.

Utility nodes add up. Decisions are taken in the order that the arcs give, and nothing is forgotten:
a decision knows its parents, the earlier decisions and whatever they knew.
Evidence may fix a decision, and is known to every decision.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bayeskit import Network
from bayesref.engine.errors import NotYetKnown, QueryError
from bayesref.engine.graph import ancestors
from bayesref.engine.inference import Engine
from bayesref.engine.kernels import align
from bayesref.engine.lookup import Evidence, state_indices, variable, variables

# Options tie when they differ by less than this share of the utilities that went into them.
TIE = 1e-12


@dataclass(frozen=True)
class Rule:
    """In the situation `when`: each option's expected utility, and all the best options."""

    when: dict[str, str]
    utilities: dict[str, float]
    best: tuple[str, ...]


@dataclass(frozen=True)
class Policy:
    """A rule for each possible setting of `known`. Later decisions are taken at their best."""

    decision: str
    known: tuple[str, ...]
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class Strategy:
    """The greatest expected utility, and a policy for each open decision, earliest first."""

    expected_utility: float
    policies: dict[str, Policy]


def best_strategy(network: Network, evidence: Evidence | None = None) -> Strategy:
    """Solve the network. A decision that knows nothing has one rule, `policies[name].rules[0]`."""
    observed = state_indices(network, evidence)
    return _solve(network, _timeline(network, observed), observed)


def expected_utility(network: Network, evidence: Evidence | None = None) -> float:
    """The expected utility, with the decisions that `evidence` does not fix taken at their best."""
    return best_strategy(network, evidence).expected_utility


def value_of_information(
    network: Network,
    names: Sequence[str],
    evidence: Evidence | None = None,
    decision: str | None = None,
) -> float:
    """What it is worth to learn `names` before `decision`, by default the first open one."""
    observed = state_indices(network, evidence)
    timeline = _timeline(network, observed)
    open_decisions = [name for name in timeline if network.nodes[name].kind == "decision"]
    if decision is None and not open_decisions:
        raise QueryError("no decision is left to take, so information has no value")
    decision = open_decisions[0] if decision is None else variable(network, decision).name
    if decision not in open_decisions:
        raise QueryError(f"{decision} is not a decision that is left to take")
    place = timeline.index(decision)
    news = [v for v in variables(network, names) if v not in observed and v not in timeline[:place]]
    for name in news:
        for cause in ancestors(network, [name]):
            if cause in open_decisions and cause in timeline[place:]:
                raise NotYetKnown(
                    f"{name} depends on {cause}, so it cannot be known before {decision}"
                )
    informed = list(dict.fromkeys([*timeline[:place], *news, *timeline[place:]]))
    before, after = (_solve(network, line, observed) for line in (timeline, informed))
    gain = after.expected_utility - before.expected_utility
    return gain if gain > TIE * abs(before.expected_utility) else 0.0


def decided_by_chance(network: Network) -> Network:
    """The network with each decision made at random, with all options equally likely."""
    nodes = dict(network.nodes)
    for name, node in network.nodes.items():
        if node.kind == "decision":
            fair = [1 / len(node.states)] * len(node.states)
            nodes[name] = replace(node, parents=(), table=fair, kind="chance")
    return Network(nodes)


def _timeline(network: Network, observed: dict[str, int]) -> list[str]:
    """The open decisions and what is observed between them, in order of time."""
    nodes = network.nodes
    informed = Network({name: replace(node, kind="chance") for name, node in nodes.items()})
    decisions = [name for name, node in nodes.items() if node.kind == "decision"]
    past = {name: set(ancestors(informed, [name])) for name in decisions}
    timeline: list[str] = []
    for name in sorted(decisions, key=lambda name: len(past[name])):
        if name not in observed:
            known = {name, *observed}
            known.update(v for d in decisions if d in past[name] for v in nodes[d].parents)
            unknown = [v for v in timeline if v not in known and nodes[v].kind == "chance"]
            if unknown:
                other = next(d for d in decisions if unknown[0] in nodes[d].parents)
                raise QueryError(
                    f"the arcs do not say whether {other} or {name} is decided first, and they "
                    f"know different things: make the earlier one a parent of the later"
                )
        timeline += [v for v in (*nodes[name].parents, name) if v not in timeline]
    for name in observed:
        for cause in ancestors(network, [name]):
            if cause in decisions and cause not in observed:
                raise QueryError(f"{name} depends on the decision {cause}: give its value too")
    return [name for name in timeline if name not in observed]


def _solve(network: Network, timeline: list[str], observed: dict[str, int]) -> Strategy:
    """Roll back the decision tree: average over what is observed, and maximise over decisions."""
    nodes = network.nodes
    weights, worth, stakes = _outcomes(network, timeline, observed)
    policies = {}
    for place in reversed(range(len(timeline))):
        name, known = timeline[place], tuple(timeline[:place])
        if nodes[name].kind == "chance":
            weights, worth, stakes = weights.sum(-1), worth.sum(-1), stakes.sum(-1)
            continue
        weights, stakes = weights.max(-1), stakes.max(-1)
        rules = []
        for at in map(tuple, np.argwhere(weights > 0)):
            options = nodes[name].states
            good = worth[at] >= worth[at].max() - TIE * stakes[at]
            rules.append(
                Rule(
                    {v: nodes[v].states[index] for v, index in zip(known, at, strict=True)},
                    dict(zip(options, (worth[at] / weights[at]).tolist(), strict=True)),
                    tuple(options[index] for index in np.flatnonzero(good)),
                )
            )
        policies[name] = Policy(name, known, tuple(rules))
        worth = worth.max(-1)
    return Strategy(float(worth / weights), dict(reversed(policies.items())))


def _outcomes(
    network: Network, timeline: list[str], observed: dict[str, int]
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """For each outcome: its weight, and that times its mean and mean absolute utility."""
    utilities = [node for node in network.nodes.values() if node.kind == "utility"]
    if not utilities:
        raise QueryError("the network has no utility node")
    engine = Engine(decided_by_chance(network))
    weights = engine.posterior(timeline, observed).values
    worth, stakes = np.zeros_like(weights), np.zeros_like(weights)
    for node in utilities:
        scope = tuple(dict.fromkeys([*timeline, *node.parents]))
        payoff = align(network.factor(node.name).values, node.parents, scope)
        terms = (engine.posterior(scope, observed).values * payoff).reshape(*weights.shape, -1)
        worth += terms.sum(-1)
        stakes += abs(terms).sum(-1)
    return weights, worth, stakes
