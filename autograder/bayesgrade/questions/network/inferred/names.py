"""VariableCheck which of a student's freely named variables is which of the model's."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import permutations, product

import numpy as np

from bayesgrade.questions.network.inferred.joint import MEMORY, Array, usable_part
from bayesgrade.questions.network.reading import Variables, restate
from bayeskit.netfile import Variable
from bayeskit.network import Network, Node
from bayeskit.text.names import find_state, true_state
from bayesref.engine import Engine, QueryError, d_separated

BEAM = 24
MOST_TIES = 150
MOST_TRIES = 6_000
TIE = 0.05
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
    for name in _children_early(model):
        node = model[name]
        if name in unmatched:
            options = [each for v in candidates for each in _options(own.nodes[v], node)]
        else:
            options = (
                [(0.0, Match(name, tuple(range(len(node.states)))))] if name in own.nodes else []
            )
        beam = beam[: 1 + MOST_TRIES // (len(options) or 1)]
        grown = [(so_far + UNMATCHED, found) for so_far, found in beam]
        for so_far, found in beam:
            taken, parents = {m.host for m in found.values()}, [*map(found.get, node.parents)]
            grown += [
                (so_far + oddness + cost(name, (*parents, match)), found | {name: match})
                for oddness, match in options
                if match.host not in taken
            ]
        beam = _varied(sorted(grown, key=lambda entry: entry[0]))
    best = beam[0][1]

    def is_borne_out(name: str) -> bool:
        """Among enough guesses one fits any prior, so a root's name or a child has to agree too."""
        host, children = best[name].host, [v for v in model.values() if name in v.parents]
        if model[name].parents or not children or _likeness(host, name) >= 0.6:
            return True
        return any(
            cost(child.name, tuple(map(best.get, (*child.parents, child.name)))) < 1
            and not d_separated(own, [host], [best[child.name].host])
            for child in children
        )

    return {name: match for name, match in best.items() if is_borne_out(name)}


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower()[:60], other.lower()[:60]).ratio()


def _children_early(model: Mapping[str, Node]) -> list[str]:
    """Each variable as soon as its parents allow, since a child tells look-alike parents apart."""
    order: dict[str, None] = {}
    while waiting := [node for name, node in model.items() if name not in order]:
        node = min(waiting, key=lambda node: _still_needed(node, model, order))
        order |= dict.fromkeys([*(name for name in node.parents if name not in order), node.name])
    return list(order)


def _still_needed(
    node: Node, model: Mapping[str, Node], done: Container[str]
) -> tuple[bool, bool, int]:
    open_parents = [name for name in node.parents if name not in done]
    return any(model[name].parents for name in open_parents), not node.parents, len(open_parents)


def _varied(ranked: list[tuple[float, dict[str, Match]]]) -> list[tuple[float, dict[str, Match]]]:
    """All that tie with the best; then others, a few readings of each choice of variables."""
    kept = [entry for entry in ranked[:MOST_TIES] if entry[0] < ranked[0][0] + TIE]
    seen: Counter[tuple[tuple[str, str], ...]] = Counter()
    for cost, found in ranked[len(kept) :]:
        hosts = tuple((name, match.host) for name, match in found.items())
        seen[hosts] += 1
        if seen[hosts] <= MOST_STATES:
            kept.append((cost, found))
        if len(seen) == BEAM or len(kept) >= MOST_TIES:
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
    unlike = 1 - _likeness(host.name, wanted.name)
    unlike += len(host.parents) != len(wanted.parents)
    named = tuple(find_state(state, wanted.states) for state in host.states)
    for reading in readings:
        yield 0.001 * (unlike + 2 * (reading != named)), Match(host.name, reading)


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
