"""One array over the decision and every chance node."""

import numpy as np


def tables(network, evidence):
    """The axes, P(world | action, evidence) and the utility; the decision's axis comes first."""
    nodes = network.nodes
    axes = [n for kind in ("decision", "chance") for n in nodes if nodes[n].kind == kind]
    shape = [len(nodes[n].states) for n in axes]
    grid = dict(zip(axes, np.indices(shape), strict=True))
    p, u = np.ones(shape), np.zeros(shape)
    for name, node in nodes.items():
        if node.kind != "decision":
            f = network.factor(name)
            spread = f.values[tuple(grid[v] for v in f.variables)]
            if node.kind == "chance":
                p *= spread
            else:
                u += spread
    for name, state in evidence.items():
        p *= grid[name] == nodes[name].states.index(state)
    return axes, p / p[0].sum(), u


def expected_utility(network, action, evidence):
    axes, p, u = tables(network, evidence)
    return (p * u)[network.nodes[axes[0]].states.index(action)].sum()


def best_decision(network, evidence):
    axes, p, u = tables(network, evidence)
    scores = (p * u).reshape(len(p), -1).sum(axis=1)
    return network.nodes[axes[0]].states[np.argmax(scores)]


def value_of_information(network, variables, evidence):
    axes, p, u = tables(network, evidence)

    def best(seen):
        unseen = tuple(i for i, name in enumerate(axes) if i and name not in seen)
        return (p * u).sum(axis=unseen).max(axis=0).sum()

    return best(variables) - best([])
