"""Mistakes in building a network: how each one changes the nodes of the right network."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from bayeskit.network import Network, Node, find_cycle
from bayeskit.text.names import true_state
from bayesref.engine import QueryError, conditional
from bayesref.engine.graph import ancestors
from bayesref.mistakes import Mistake

NOT_A_DISTRIBUTION = Mistake(
    "cpt-not-a-distribution",
    "Some of your probabilities do not form a distribution.",
    "Choose one value for each parent. What must the child's probabilities add up to?",
)
WRONG_CELL = Mistake(
    "cpt-wrong-cell",
    "Your numbers come from the story, but some of them are in the wrong rows.",
    "Say in words what one row means. Which sentence of the story gives that number?",
)
CONDITIONAL_REVERSED = Mistake(
    "conditional-reversed",
    "It looks like you swapped a cause and its effect.",
    "Which thing is known, and which thing are you asked about?",
)
DEPENDENCE_DROPPED = Mistake(
    "dependence-dropped",
    "You left out something that this variable depends on directly.",
    "Can one cause reach this effect by two paths? Does the effect have another cause?",
)
INDIRECT_CAUSE = Mistake(
    "indirect-cause-as-parent",
    "One of the parents that you list has its effect only through other variables.",
    "When the other parents are known, does each parent still tell you something?",
)
REORDER_BY_FLIPPING = Mistake(
    "reorder-by-flipping",
    "It looks like you only reversed old arcs to fit the new order.",
    "Which of the variables added so far still tell you something about the new one?",
)
PERCENTAGE_SLIP = Mistake(
    "percentage-slip",
    "Your table has numbers that are 100 times too large or too small.",
    "Is the number in the story a percentage or a probability?",
)
COMPLEMENT = Mistake(
    "complement",
    "Your table gives the probabilities of the opposite state.",
    "Is the number in the story the probability that this happens, or that it does not happen?",
)
TOO_FEW_FIGURES = Mistake(
    "too-few-figures",
    "Your table is the right one, but it is rounded too much.",
    "How many significant figures are you asked for? "
    "If you write a fraction, you do not need to round.",
)
MISTAKES = (
    NOT_A_DISTRIBUTION,
    WRONG_CELL,
    CONDITIONAL_REVERSED,
    DEPENDENCE_DROPPED,
    INDIRECT_CAUSE,
    REORDER_BY_FLIPPING,
    PERCENTAGE_SLIP,
    COMPLEMENT,
    TOO_FEW_FIGURES,
)

FEW_ROWS = 8
"""Errors in single rows are listed for tables up to this long."""
MOST_ENTRIES = 512

Array = NDArray[np.float64]


@dataclass(frozen=True)
class WrongNodes:
    """The nodes that a mistake changes. With `arcs`, their tables are only an example."""

    mistake: Mistake
    nodes: tuple[Node, ...]
    arcs: bool = False


def wrong_tables(network: Network) -> Iterator[WrongNodes]:
    """Right arcs, wrong numbers."""
    for node in network.nodes.values():
        if node.kind == "chance" and len(node.table) <= MOST_ENTRIES:
            seen = {(mistake, tuple(node.table)) for mistake in MISTAKES}
            for mistake, values in _tables(network, node, _array(network, node)):
                table = tuple(values.ravel().tolist())
                if (mistake, table) not in seen and np.isfinite(values).all():
                    seen.add((mistake, table))
                    yield WrongNodes(mistake, (replace(node, table=table),))


def wrong_arcs(network: Network, rebuilt: bool = False) -> Iterator[WrongNodes]:
    """One arc missing, extra or reversed. A `rebuilt` network's order fixes directions."""
    nodes = network.nodes
    for name, node in nodes.items():
        if node.kind != "chance" or len(node.table) > MOST_ENTRIES:
            continue
        for parent in node.parents:
            dropped = _with_parents(network, node, [v for v in node.parents if v != parent])
            yield WrongNodes(DEPENDENCE_DROPPED, (dropped,), arcs=True)
            cause = nodes[parent]
            if rebuilt or cause.kind != "chance":
                continue
            if node.parents == (parent,) and not cause.parents and _alike(node, cause):
                copied = replace(cause, parents=(name,), table=node.table)
                yield WrongNodes(
                    CONDITIONAL_REVERSED, (copied, replace(dropped, table=cause.table))
                )
                yield WrongNodes(CONDITIONAL_REVERSED, (copied,))
            flipped = _with_parents(network, cause, [*cause.parents, name])
            yield WrongNodes(CONDITIONAL_REVERSED, (dropped, flipped), arcs=True)
        further = [v for v in ancestors(network, node.parents) if v not in node.parents]
        for ancestor in [] if rebuilt else further[:FEW_ROWS]:
            widened = _with_parents(network, node, [*node.parents, ancestor])
            yield WrongNodes(INDIRECT_CAUSE, (widened,), arcs=True)


def flipped_into_order(original: Network, rebuilt: Network) -> Iterator[WrongNodes]:
    """The old arcs, each pointing the way that the order of `rebuilt` demands."""
    order, changed = list(rebuilt.nodes), []
    for place, (name, node) in enumerate(rebuilt.nodes.items()):
        old = original.nodes
        joined = [v for v in order[:place] if v in old[name].parents or name in old[v].parents]
        if set(joined) != set(node.parents):
            rows = np.moveaxis(conditional(original, [name], joined).values, 0, -1)
            table = np.nan_to_num(rows, nan=1 / len(node.states)).ravel().tolist()
            changed.append(replace(node, parents=tuple(joined), table=tuple(table)))
    if changed:
        yield WrongNodes(REORDER_BY_FLIPPING, tuple(changed), arcs=True)


def apply(network: Network, wrong: WrongNodes) -> Network | None:
    """The network with the mistake in it, unless that has a cycle."""
    nodes = network.nodes | {node.name: node for node in wrong.nodes}
    cyclic = find_cycle({name: node.parents for name, node in nodes.items()})
    return None if cyclic else Network(nodes)


def _tables(network: Network, node: Node, table: Array) -> Iterator[tuple[Mistake, Array]]:
    rows = table.reshape(-1, len(node.states))
    for values in _misplaced(network, node, table):
        yield WRONG_CELL, values
    if len(rows) > 1 and rows.sum(0).all():
        over_parents = rows / rows.sum(0)
        if abs(over_parents.sum(1) - 1).max() > 0.05:
            yield NOT_A_DISTRIBUTION, over_parents
    if len(node.parents) == 1 and _alike(node, network.nodes[node.parents[0]]):
        with suppress(QueryError):  # What depends on a decision cannot be reversed.
            yield CONDITIONAL_REVERSED, conditional(network, node.parents, [node.name]).values.T
    if len(node.states) != 2:
        for decimals in (3, 2):
            yield TOO_FEW_FIGURES, rows.round(decimals)
        return
    true = true_state(node.states) or 0
    yield COMPLEMENT, rows[:, ::-1]
    for mistake, chances in _chances(rows[:, true]):
        if not np.array_equal(chances, rows[:, true]):
            pair = [chances, np.maximum(1 - chances, 0)]
            yield mistake, np.stack(pair[::-1] if true else pair, -1)


def _misplaced(network: Network, node: Node, table: Array) -> Iterator[Array]:
    """Columns swapped or read backwards, two rows swapped, or another variable's table."""
    axes = range(len(node.parents))
    for one, other in combinations(axes, 2):
        if table.shape[one] == table.shape[other]:
            yield table.swapaxes(one, other)
    yield from (np.flip(table, axis) for axis in axes)
    rows = table.reshape(-1, len(node.states))
    yield rows[::-1]
    for one, other in combinations(range(len(rows)), 2) if len(rows) <= FEW_ROWS else ():
        swapped = rows.copy()
        swapped[[one, other]] = rows[[other, one]]
        yield swapped
    others = (each for each in network.nodes.values() if each.kind == "chance" and node.parents)
    same_size = (
        each for each in others if len(each.table) == len(node.table) and _alike(each, node)
    )
    yield from (np.array(each.table) for each in islice(same_size, 2 * FEW_ROWS))


def _chances(chances: Array) -> Iterator[tuple[Mistake, Array]]:
    """Errors in the one column that is written for a two-state variable."""
    uncertain = (chances > 0) & (chances < 1)
    single = list(np.diag(uncertain)) if len(chances) <= FEW_ROWS else []
    for scale in (0.01, 100):
        for chosen in (chances > 0, uncertain, *single):
            yield PERCENTAGE_SLIP, np.where(chosen, chances * scale, chances)
    for spelling in (".2g", ".3f", ".2f", ".4f"):
        yield TOO_FEW_FIGURES, np.array([float(format(chance, spelling)) for chance in chances])


def _alike(one: Node, other: Node) -> bool:
    return len(one.states) == len(other.states)


def _array(network: Network, node: Node) -> Array:
    shape = [len(network.nodes[name].states) for name in (*node.parents, node.name)]
    return np.asarray(node.table, float).reshape(shape)


def _with_parents(network: Network, node: Node, parents: Sequence[str]) -> Node:
    """The node with one parent averaged out, or with a last one added that changes nothing."""
    table = _array(network, node)
    for axis, name in reversed(list(enumerate(node.parents))):
        if name not in parents:
            table = table.mean(axis)
    for name in parents:
        if name not in node.parents:
            table = np.stack([table] * len(network.nodes[name].states), -2)
    return replace(node, parents=tuple(parents), table=tuple(table.ravel().tolist()))
