"""Finding which of a student's freely named variables is which of the model's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from itertools import permutations, product

import numpy as np

from bayesgrade.questions.inferred.network_joint import MEMORY, Array, usable_part
from bayesgrade.questions.network_reading import Variables, restate
from bayeskit.names import true_state
from bayeskit.netfile import Variable
from bayeskit.network import Network, Node
from bayesref.engine import Engine, QueryError

BEAM = 24
MOST_CANDIDATES = 30
MOST_STATES = 7
UNMATCHED = 3.0
"""The cost of leaving a variable without a match, which is more than that of any match."""


@dataclass(frozen=True)
class Match:
    host: str
    """The student's variable."""
    states: tuple[int, ...]
    """For each of its states, the state of the model's variable that it stands for."""


def match_names(
    variables: Variables, model: Mapping[str, Node], unmatched: Sequence[str]
) -> tuple[Variables, str]:
    """Rename the student's variables to the `unmatched` of the model, and say what was renamed.

    The matching is the one under which the tables agree best; names only break ties.
    """
    taken = [name for name in unmatched if variables[name].states != model[name].states]
    variables = _renamed(variables, {name: f"{name} (yours)" for name in taken})
    found = _search(usable_part(variables), model, unmatched)
    matches = {name: found[name] for name in unmatched if name in found}
    said = "; ".join(_describe(model[v], match, variables) for v, match in matches.items())
    whole = {v: match for v, match in matches.items() if len(match.states) == len(model[v].states)}
    orders = {m.host: (np.argsort(m.states).tolist(), model[v].states) for v, m in whole.items()}
    variables = restate(variables, orders)
    variables = {name: each for name, each in variables.items() if name not in matches}
    variables = _renamed(variables, {match.host: name for name, match in whole.items()})
    for name in unmatched:
        states = model[name].states
        if name in matches and name not in whole:
            table = tuple(np.eye(len(states))[list(matches[name].states)].ravel().tolist())
            variables[name] = Variable(name, 0, "chance", states, (matches[name].host,), table)
        variables.setdefault(name, Variable(name, 0, states=states, blank=True))
    return variables, said


def _search(own: Network, model: Mapping[str, Node], unmatched: Sequence[str]) -> dict[str, Match]:
    """A beam search down the model, so that a variable's parents are matched before it is."""
    engine = Engine(own, MEMORY)
    joint = cache(lambda hosts: engine.posterior(hosts).values)

    @cache
    def cost(name: str, family: tuple[Match | None, ...]) -> float:
        known = [match for match in family if match]
        if len(known) < len(family):
            return UNMATCHED - 1
        try:
            values = joint(tuple(match.host for match in known))
        except QueryError:
            return UNMATCHED - 1
        return _distance(values, known, model[name], model)

    candidates = [name for name in own.nodes if name not in model][:MOST_CANDIDATES]
    beam: list[tuple[float, dict[str, Match]]] = [(0.0, {})]
    for name, node in model.items():
        if name in unmatched:
            options = [each for v in candidates for each in _options(own.nodes[v], node)]
        else:
            options = [(0.0, Match(name, tuple(range(len(node.states)))))] * (name in own.nodes)
        grown = [(so_far + UNMATCHED, found) for so_far, found in beam]
        for so_far, found in beam:
            taken, parents = {m.host for m in found.values()}, [*map(found.get, node.parents)]
            grown += [
                (so_far + oddness + cost(name, (*parents, match)), found | {name: match})
                for oddness, match in options
                if match.host not in taken
            ]
        beam = _varied(sorted(grown, key=lambda entry: entry[0]))
    return beam[0][1]


def _varied(
    ranked: list[tuple[float, dict[str, Match]]],
) -> list[tuple[float, dict[str, Match]]]:
    """The best few, without letting the many readings of one large variable crowd out the rest."""
    kept, seen = [], dict[tuple[tuple[str, str], ...], int]()
    for cost, found in ranked:
        hosts = tuple((name, match.host) for name, match in found.items())
        seen[hosts] = seen.get(hosts, 0) + 1
        if seen[hosts] <= MOST_STATES:
            kept.append((cost, found))
        if len(seen) == BEAM or len(kept) == 2 * BEAM:
            break
    return kept


def _options(host: Node, wanted: Node) -> Iterator[tuple[float, Match]]:
    """Each way to read `host` as `wanted`, with a small cost for being an unlikely one."""
    size = len(host.states)
    readings: list[tuple[int, ...]] = []
    if len(wanted.states) == 2 and size <= MOST_STATES:
        readings = [each for each in product((0, 1), repeat=size) if 0 < sum(each) < size]
    elif size == len(wanted.states):
        readings = list(permutations(range(size))) if size <= 5 else [tuple(range(size))]
    unlike = 1 - SequenceMatcher(None, host.name.lower()[:60], wanted.name.lower()).ratio()
    true = true_state(host.states), true_state(wanted.states)
    for reading in readings:
        negated = true[0] is not None and true[1] is not None and reading[true[0]] != true[1]
        yield 0.01 * unlike + 0.02 * negated, Match(host.name, reading)


def _distance(joint: Array, family: list[Match], node: Node, model: Mapping[str, Node]) -> float:
    """From 0, where the student's table for this family is the model's, to 2."""
    for match, name in zip(family, (*node.parents, node.name), strict=True):
        joint = np.tensordot(joint, np.eye(len(model[name].states))[list(match.states)], (0, 0))
    totals = joint.sum(-1, keepdims=True)
    exact = np.reshape(node.table, joint.shape)
    gaps = abs(joint / np.where(totals > 0, totals, 1) - exact)
    differs = (gaps > 0.02 * exact).any(-1)
    return float((differs + gaps.max(-1))[totals[..., 0] > 0].mean())


def _renamed(variables: Variables, names: Mapping[str, str]) -> Variables:
    return {
        names.get(name, name): replace(
            each,
            name=names.get(name, name),
            parents=each.parents and tuple(names.get(parent, parent) for parent in each.parents),
        )
        for name, each in variables.items()
    }


def _describe(node: Node, match: Match, variables: Variables) -> str:
    own, true = variables[match.host].states, true_state(node.states)
    if true is None or ((its := true_state(own)) is not None and match.states[its] == true):
        return f"{match.host} as {node.name}"
    chosen = [state for state, means in zip(own, match.states, strict=True) if means == true]
    return f"{match.host}={' or '.join(chosen)} as {node.name}"
