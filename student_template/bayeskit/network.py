"""A Bayesian network, which may also hold decisions and utilities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Literal
lazy from graphlib import CycleError, TopologicalSorter

lazy import numpy as np

lazy from bayeskit.display import side_by_side, table_html
lazy from bayeskit.factor import Factor

BOOLEAN = ("0", "1")


@dataclass(frozen=True)
class Node:
    """A variable, its parents and its table.

    `table` is flat: a row for each setting of the parents, the last parent changing fastest, and in
    each row a probability for each state. A utility node has no states, and one number a row.
    A decision has no table, and its parents are what is known when it is taken.
    """

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Sequence[float]
    kind: Literal["chance", "decision", "utility"] = "chance"


@dataclass(frozen=True)
class Network:
    """Nodes by name. In a factor, a state is its index in the node's `states`."""

    nodes: dict[str, Node]

    def factor(self, name: str) -> Factor:
        """A chance node's table over itself and then its parents; a utility's over its parents."""
        node = self.nodes[name]
        shape = [len(self.nodes[parent].states) for parent in node.parents]
        if node.kind == "utility":
            return Factor(node.parents, np.reshape(node.table, shape))
        rows = np.reshape(node.table, [*shape, len(node.states)])
        return Factor([name, *node.parents], np.moveaxis(rows, -1, 0))

    def factors(self) -> list[Factor]:
        """The `factor_list` of variable elimination."""
        return [self.factor(name) for name, node in self.nodes.items() if node.kind == "chance"]

    def _repr_html_(self) -> str:
        return side_by_side(map(self._node_html, self.nodes.values()), len(self.nodes))

    def _node_html(self, node: Node) -> str:
        """A variable's table, with a row for each setting of its parents."""
        known = ", ".join(node.parents)
        if node.kind == "decision":
            title = f"Decision {node.name}, knowing {known}" if known else f"Decision {node.name}"
            options = ([state] for state in node.states)
            return table_html(["Options"], options, len(node.states), title)
        header = [f"{node.name}={state}" for state in node.states] or ["Utility"]
        width, states = len(header), [self.nodes[parent].states for parent in node.parents]
        rows = (
            [*setting, *(f"{p:.6g}" for p in node.table[at * width : (at + 1) * width])]
            for at, setting in enumerate(product(*states))
        )
        title = node.name
        if node.states:
            title = f"P({node.name} | {known})" if known else f"P({node.name})"
        return table_html([*node.parents, *header], rows, prod(map(len, states)), title)


def find_cycle(parents: Mapping[str, Sequence[str]]) -> list[str]:
    """A path along the arcs that ends where it starts, or [] if there is none."""
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        return list(error.args[1])
    return []
