"""Networks for the engine's tests, and the same networks in pyAgrum."""

import warnings
from math import prod

import numpy as np

from bayeskit import Network, Node

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import pyagrum as gum


def network(*nodes):
    return Network({node.name: node for node in nodes})


def boolean(name, parents, *chances):
    """`chances` of being 1, from the row in which every parent is 0."""
    return Node(name, ("0", "1"), tuple(parents), [p for q in chances for p in (1 - q, q)])


HOLMES = network(
    boolean("B", "", 0.0001),
    boolean("E", "", 0.0003),
    boolean("A", "BE", 0.01, 0.2, 0.95, 0.96),
    boolean("W", "A", 0.4, 0.8),
    boolean("G", "A", 0.04, 0.4),
)


def random_node(rng, name, parents, width, zeros=0.0):
    rows = rng.random((prod(len(parent.states) for parent in parents), width)) + 0.01
    rows[(rng.random(rows.shape) < zeros) & (rows < rows.max(1, keepdims=True))] = 0
    table = tuple((rows / rows.sum(1, keepdims=True)).ravel().tolist())
    return Node(name, tuple(f"s{at}" for at in range(width)), tuple(p.name for p in parents), table)


def random_network(seed, size, widest=3, most_parents=3, zeros=0.0, reach=12):
    rng, nodes = np.random.default_rng(seed), []
    for place in range(size):
        near = nodes[-reach:]
        parents = [near[at] for at in rng.permutation(len(near))[: rng.integers(most_parents + 1)]]
        nodes.append(random_node(rng, f"V{place}", parents, rng.integers(2, widest + 1), zeros))
    return network(*(nodes[at] for at in rng.permutation(size)))


def in_pyagrum(model):
    plain = all(node.kind == "chance" for node in model.nodes.values())
    made = gum.BayesNet() if plain else gum.InfluenceDiagram()
    for name, node in model.nodes.items():
        add = made.add if plain else getattr(made, f"add{node.kind.title()}Node")
        add(gum.LabelizedVariable(name, "", list(node.states or ["0"])))
    for name, node in model.nodes.items():
        for parent in reversed(node.parents):
            made.addArc(parent, name)
        if node.kind != "decision":
            (made.cpt if node.kind == "chance" else made.utility)(name).fillWith(list(node.table))
    return made
