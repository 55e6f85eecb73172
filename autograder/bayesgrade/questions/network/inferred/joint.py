"""Marking a network whose arcs differ from the model's, by the distribution that it defines."""

from collections.abc import Iterator, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import NDArray

from bayesgrade.precision import Precision
from bayesgrade.questions.network.marks import VariableCheck, as_written
from bayesgrade.questions.network.reading import Asked, Variables
from bayesgrade.questions.network.tables import TableCheck, check_table
from bayeskit.netfile import Variable
from bayeskit.network import Network, Node
from bayesref.engine import Engine, QueryError, d_separated
from bayesref.engine.graph import ancestors

MOST_CELLS = 100_000
MOST_VARIABLES = 500
MOST_NUDGES = 1_000
MEMORY = 32 * 2**20

Array = NDArray[np.float64]
Checks = dict[str, VariableCheck]


@dataclass(frozen=True)
class Model:
    network: Network
    """Each variable comes after its parents."""
    impossible: Mapping[str, tuple[int, ...]]
    asked: Mapping[str, Asked]
    precision: Precision

    def total(self, findings: Checks) -> float:
        return sum(findings[name].marks(each) for name, each in self.asked.items())


def usable_part(variables: Variables) -> Network:
    """The chance variables that could be read, and all of whose ancestors could."""
    waiting = [node for each in variables.values() if (node := each.node) and node.kind == "chance"]
    waiting = waiting[:MOST_VARIABLES]
    nodes: dict[str, Node] = {}
    while ready := [node for node in waiting if all(each in nodes for each in node.parents)]:
        nodes |= {node.name: node for node in ready}
        waiting = [node for node in waiting if node.name not in nodes]
    return Network(nodes)


def conditional_rows(network: Network, name: str, parents: Sequence[str]) -> Array:
    """P(name | parents), with `name` on the last axis; NaN where the parents are impossible."""
    family = [*parents, name]
    if prod(len(network.nodes[each].states) for each in family) > MOST_CELLS:
        raise QueryError(f"{name} depends on too many variables")
    joint = Engine(network, MEMORY).posterior(family).values
    with np.errstate(invalid="ignore"):
        return np.asarray(joint / joint.sum(-1, keepdims=True))


def by_joint(model: Model, variables: Variables, written: Checks) -> Checks:
    """By the chain rule, two joints agree just if each variable's table given the earlier does."""
    nodes = model.network.nodes
    own = usable_part(variables)
    present = [v for v in nodes if v in own.nodes and own.nodes[v].states == nodes[v].states]
    findings, contexts = dict(written), {}
    for place, name in enumerate(present):
        earlier = present[:place]
        if not set(nodes[name].parents) <= set(earlier):
            continue
        contexts[name] = context = [
            other
            for other in earlier
            if not d_separated(own, [name], [other], [v for v in earlier if v != other])
        ]
        if not written[name].parents_right or name in ancestors(own, earlier):
            findings[name] = _derived(model, own, variables, name, context)
    arcs = sum(len(own.nodes[name].parents) - len(nodes[name].parents) for name in present)
    equivalent = arcs == 0 and all(
        name in contexts
        and set(contexts[name]) == set(node.parents)
        and set(own.nodes[name].parents) <= set(nodes)
        for name, node in nodes.items()
    )
    if not equivalent:
        return findings
    # One wrong number behind a reversed arc spoils every derived row, but only one of its own.
    theirs = {
        name: VariableCheck(own.nodes[name].parents, True, _true_to_parents(model, variables, name))
        for name in nodes
    }
    return max(theirs, findings, key=model.total)


def in_order(
    model: Model,
    variables: Variables,
    written: Checks,
    parent_sets: Mapping[str, Sequence[Sequence[str]]],
) -> Checks:
    """Any smallest parent set is right, and a table counts if it is true to the parents chosen."""
    findings, order = dict(written), list(model.network.nodes)
    for name, finding in written.items():
        chosen = set(finding.parents or ())
        if chosen and not finding.parents_right and chosen <= set(order[: order.index(name)]):
            table = _true_to_parents(model, variables, name) or finding.table
            findings[name] = VariableCheck(
                finding.parents, chosen in map(set, parent_sets[name]), table
            )
    return findings


def _true_to_parents(model: Model, variables: Variables, name: str) -> TableCheck | None:
    """Check the student's table against the model's distribution given the student's parents."""
    parents = variables[name].parents or ()
    try:
        rows = conditional_rows(model.network, name, parents)
    except QueryError:
        return None
    impossible = set(np.flatnonzero(np.isnan(rows[..., 0])).tolist())
    expected = Node(name, model.asked[name].states, parents, rows.ravel().tolist())
    return as_written(expected, variables, model.asked, model.precision, impossible).table


def _derived(
    model: Model, own: Network, variables: Variables, name: str, context: list[str]
) -> VariableCheck:
    """Mark the table that the student's network implies for `name` given `context`."""
    expected = model.network.nodes[name]
    states = {each: asked.states for each, asked in model.asked.items()}

    def check(slack: Array) -> TableCheck:
        table = tuple(rows.ravel().tolist())
        loose = dict(enumerate(np.broadcast_to(slack, rows.shape).ravel().tolist()))
        given = Variable(name, 0, "chance", expected.states, tuple(context), table, loose)
        return check_table(expected, given, states, model.precision, model.impossible.get(name, ()))

    try:
        rows = conditional_rows(own, name, context)
        table = check(np.zeros(()))
        if table.share < check(0.05 * rows + 0.005).share:
            table = check(_rounding(model, own, variables, name, context, rows))
    except QueryError:
        return VariableCheck(tuple(context), False, None, derived=True)
    telling = tuple(each for axis, each in enumerate(context) if _varies(rows, axis))
    right = table.share == 1 or set(expected.parents) in (set(context), set(telling))
    return VariableCheck(telling, right, table, derived=True)


def _varies(rows: Array, axis: int) -> bool:
    highest, lowest = np.fmax.reduce(rows, axis), np.fmin.reduce(rows, axis)
    return bool((highest - lowest > 1e-9 * highest).any())


def _rounding(
    model: Model, own: Network, variables: Variables, name: str, context: list[str], rows: Array
) -> Array:
    """How far the allowed rounding of the student's numbers can move `rows`, to first order."""
    moved = np.zeros_like(rows)
    nudges = (
        node
        for each in ancestors(own, [name, *context])
        for node in _nudged(own.nodes[each], variables[each].slack, model.precision)
    )
    for _, node in zip(range(MOST_NUDGES), nudges, strict=False):
        other = conditional_rows(Network(own.nodes | {node.name: node}), name, context)
        moved += np.nan_to_num(abs(other - rows))
    return moved


def _nudged(node: Node, slack: Mapping[int, float], precision: Precision) -> Iterator[Node]:
    """The node with each entry in turn raised by its rounding, at the cost of its row's largest."""
    width = len(node.states)
    for start in range(0, len(node.table), width):
        largest = max(range(start, start + width), key=node.table.__getitem__)
        for at in range(start, start + width):
            if at != largest and node.table[at] > 0:
                implied = min(slack.get(at, 0.0), precision.margin(node.table[largest]))
                step = max(precision.margin(node.table[at]), implied)
                table = list(node.table)
                table[at] += step
                table[largest] -= step
                yield replace(node, table=table)
