"""The answer on the student's own network, if that network is a real attempt."""

from collections.abc import Callable
from contextlib import suppress
from copy import replace
from functools import partial
from math import isclose, prod

import numpy as np

from bayesgrade.questions.inferred.quantities import MEMORY, best_options, evaluate, probability
from bayesgrade.questions.network import student_network
from bayesgrade.questions.quantities import Ask, Follow
from bayesgrade.questions.work import Work
from bayeskit.network import Network, Node, find_cycle
from bayeskit.text.expression import Query
from bayesref import engine
from bayesref.engine.decisions import decided_by_chance
from bayesref.engine.graph import ancestors

_ROUNDING = 0.02
"""The relative gap within which a table entry, such as 0.67 for 2/3, is the true one."""


def own_value(
    work: Work, follow: Follow, ask: Ask, accepts: Callable[[float, float], bool]
) -> float | None:
    """None if the student's network gives no value, or gives one for no work."""
    if ask.measure == "parameters":
        graph = own_graph(work, follow)
        return evaluate(graph, ask) if graph else None
    network = _own_model(work, follow, ask)
    if network is None:
        return None
    with suppress(engine.QueryError):
        own = evaluate(network, ask)
        if takes_work(network, follow.network, ask, own, accepts):
            return own
    return None


def takes_work(
    own: Network, true: Network, ask: Ask, value: float, accepts: Callable[[float, float], bool]
) -> bool:
    """Whether `value` is as hard to get from their network as the right answer is from ours."""
    allowed = _shortcuts(true, ask, evaluate(true, ask), accepts)
    return _shortcuts(own, ask, value, accepts) <= allowed


def own_best(work: Work, follow: Follow, ask: Ask) -> tuple[int, ...]:
    """The best options on the student's network. A tie there would let any choice pass."""
    network = _own_model(work, follow, ask)
    with suppress(engine.QueryError):
        if network and len(best := best_options(network, ask.query)) == 1:
            return best
    return ()


def own_graph(work: Work, follow: Follow) -> Network | None:
    """The student's network, if it has every variable and gives most their right parents."""
    own, true = _handed_in(work, follow), follow.network.nodes
    if own is None or not true.keys() <= own.nodes.keys():
        return None
    right = sum(set(own.nodes[name].parents) == set(node.parents) for name, node in true.items())
    return own if 2 * right > len(true) else None


def _shortcuts(
    network: Network, ask: Ask, value: float, accepts: Callable[[float, float], bool]
) -> set[str]:
    """The ways in which this value could be written down without being worked out."""
    found = {"zero": accepts(0, value)}
    if ask.measure == "P":
        asked, nodes = ask.query.asked, network.nodes
        uniform = prod(len(some) / len(nodes[name].states) for name, some in asked.items())
        found |= {
            "certain": accepts(1, value),
            "uniform": isclose(value, uniform),
            "prior": isclose(value, probability(network, Query(asked, {}))),
            "entry": any(isclose(value, entry) for name in asked for entry in nodes[name].table),
        }
    return {way for way, applies in found.items() if applies}


def _own_model(work: Work, follow: Follow, ask: Ask) -> Network | None:
    own, true = _handed_in(work, follow), follow.network
    if own is None:
        return None
    sought = [*ask.query.asked, *ask.query.given]
    if ask.measure != "P":
        sought += [name for name, node in true.nodes.items() if node.kind == "utility"]
    if any(node.kind != "chance" for node in true.nodes.values()):
        own = _with_decisions(own, true)
    if own is None or not own.nodes.keys() & true.nodes.keys() >= set(sought):
        return None
    shares = [
        work.once((follow.file, _table(true, name)), partial(_share_right, own, true, name))
        for name in ancestors(true, sought)
        if true.nodes[name].kind == "chance" and name not in follow.given
    ]
    return own if 2 * sum(shares) >= len(shares) else None


def _table(network: Network, name: str) -> Node:
    node = network.nodes[name]
    return replace(node, table=tuple(node.table))


def _handed_in(work: Work, follow: Follow) -> Network | None:
    own, true = student_network(work, follow.file), follow.network.nodes
    if own and all(true.get(name, node).states == node.states for name, node in own.nodes.items()):
        return own
    return None


def _with_decisions(own: Network, true: Network) -> Network | None:
    """The student's chance nodes, in the true decision problem."""
    nodes = {name: node for name, node in own.nodes.items() if node.kind == "chance"}
    for name, node in true.nodes.items():
        theirs = own.nodes.get(name)
        if node.kind == "utility" and theirs and _mostly_same_utility(own, true, name):
            nodes[name] = theirs
        elif node.kind != "chance" or (name not in nodes and _after_decision(true, name)):
            nodes[name] = node
    parents = {name: node.parents for name, node in nodes.items()}
    complete = all(parent in nodes for each in parents.values() for parent in each)
    return Network(nodes) if complete and not find_cycle(parents) else None


def _after_decision(network: Network, name: str) -> bool:
    return any(network.nodes[each].kind == "decision" for each in ancestors(network, [name]))


def _mostly_same_utility(own: Network, true: Network, name: str) -> bool:
    theirs, parents = own.nodes[name], true.nodes[name].parents
    if theirs.kind != "utility" or set(theirs.parents) != set(parents):
        return False
    values = own.factor(name).values.transpose([theirs.parents.index(each) for each in parents])
    return bool(np.isclose(values, true.factor(name).values).mean() > 0.5)


def _share_right(own: Network, true: Network, name: str) -> float:
    """The share of a true table's rows that the student's network implies, by whatever arcs."""
    family = [name, *true.nodes[name].parents]
    try:
        joints = [
            engine.Engine(decided_by_chance(n), MEMORY).posterior(family).values
            for n in (own, true)
        ]
    except engine.QueryError:
        return 0.0
    with np.errstate(invalid="ignore"):
        theirs, ours = (joint / joint.sum(axis=0) for joint in joints)
    return float(np.isclose(theirs, ours, _ROUNDING, 1e-12, equal_nan=True).all(axis=0).mean())
