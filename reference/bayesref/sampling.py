"""Rejection sampling and likelihood weighting (Russell and Norvig, section 14.5.1).

All n samples are drawn together, a variable at a time. For each variable, `samples` holds an array
of n states, each given as its position in the node's `states`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayeskit import Network

Array = NDArray[Any]


def rejection_sampling(
    network: Network, query: str, evidence: dict[str, str], n: int
) -> dict[str, int]:
    """Sample from the prior, and count only the samples that agree with the evidence.

    >>> from bayeskit import Node
    >>> rain = Node("Rain", ("no", "yes"), (), [0.0, 1.0])
    >>> wet = Node("Wet", ("no", "yes"), ("Rain",), [1.0, 0.0, 0.5, 0.5])
    >>> storm = Network({"Rain": rain, "Wet": wet})
    >>> rejection_sampling(storm, "Wet", {"Rain": "no"}, 100)
    {'no': 0, 'yes': 0}
    >>> likelihood_weighting(storm, "Rain", {"Wet": "yes"}, 100)
    {'no': 0.0, 'yes': 50.0}
    """
    samples: dict[str, Array] = {}
    kept = np.full(n, True)
    for name, node in network.nodes.items():
        samples[name] = draw(given_parents(network, name, samples, n))
        if name in evidence:
            kept &= samples[name] == node.states.index(evidence[name])
    states = enumerate(network.nodes[query].states)
    return {state: int(kept[samples[query] == at].sum()) for at, state in states}


def likelihood_weighting(
    network: Network, query: str, evidence: dict[str, str], n: int
) -> dict[str, float]:
    """Fix the evidence, sample the rest, and weight by how likely the evidence was."""
    samples: dict[str, Array] = {}
    weights = np.ones(n)
    for name, node in network.nodes.items():
        chances = given_parents(network, name, samples, n)
        if name in evidence:
            observed = node.states.index(evidence[name])
            samples[name] = np.full(n, observed)
            weights *= chances[observed]
        else:
            samples[name] = draw(chances)
    states = enumerate(network.nodes[query].states)
    return {state: float(weights[samples[query] == at].sum()) for at, state in states}


def estimate(tally: dict[str, float]) -> dict[str, float]:
    """Each state's share of the total."""
    total = sum(tally.values())
    if total == 0:
        raise ValueError("no sample agrees with the evidence")
    return {state: amount / total for state, amount in tally.items()}


def given_parents(network: Network, name: str, samples: dict[str, Array], n: int) -> Array:
    """P(name | its parents) in every sample: a row for each state, and a column for each sample."""
    node = network.nodes[name]
    setting = np.zeros(n, dtype=int)
    for parent in node.parents:
        setting = setting * len(network.nodes[parent].states) + samples[parent]
    return network.factor(name).values.reshape(len(node.states), -1).take(setting, axis=1)


def draw(chances: Array) -> Array:
    """A state for each column: the first whose running total exceeds a uniform random number."""
    left = np.random.random(chances.shape[1])
    states = np.zeros(chances.shape[1], dtype=int)
    for chance in chances[:-1]:
        left -= chance
        states += left >= 0
    return states
