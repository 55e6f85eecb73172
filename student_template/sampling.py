"""Approximate inference by sampling.

Fill in each function, and run `python check.py` to test it. You may add functions of your own.

`network.nodes` maps names to nodes, and lists every parent before its children. A node has a
`name`, `states` and `parents`. `network.factor(name)` is its table: the node comes first, then its
parents. In a table, a state is its position in the node's `states`. A variable has two or three
states, and a table may hold zeros. `evidence` gives the states of some variables by name, such as
{"Wet": "yes"}. It may be empty, and it never includes the query variable.

Both samplers return a *tally*: a dict from each state of the query to a number, not normalized.
A state whose number is 0 may be left out.

Use `random` or NumPy, in any way and in any order, as long as the samples are independent. A tally
passes if it is close enough to its expected value. The handout says how close. `n` is from 1 to
4,000. With n = 1, the tally must be a possible result of one sample, to 4 significant figures. No
network has more than four variables, so plain loops are fast enough. Do not change the arguments,
and do not round.

The examples use this network:

>>> from bayeskit import Node
>>> rain = Node("Rain", ("no", "yes"), (), [0.75, 0.25])
>>> wet = Node("Wet", ("no", "yes"), ("Rain",), [1.0, 0.0, 0.5, 0.5])
>>> lawn = Network({"Rain": rain, "Wet": wet})
>>> lawn.factor("Wet")
Factor(['Wet', 'Rain'], [[1.0, 0.5], [0.0, 0.5]])
"""

from bayeskit import Network


def rejection_sampling(
    network: Network, query: str, evidence: dict[str, str], n: int
) -> dict[str, int]:
    """Draw `n` samples, drop those that disagree with the evidence, and count the rest by `query`.

    The `n` samples include the dropped ones, so the counts may add up to less, or even to 0.

    >>> counts = rejection_sampling(lawn, "Rain", {"Wet": "yes"}, 4000)
    >>> counts.get("no", 0), 300 < counts["yes"] < 700
    (0, True)
    """
    raise NotImplementedError


def likelihood_weighting(
    network: Network, query: str, evidence: dict[str, str], n: int
) -> dict[str, float]:
    """Draw `n` samples with the evidence held fixed, and add up their weights by `query`.

    A sample's weight is the product, over the evidence variables, of the probability of the
    observed state given the parents' states in that sample. The evidence may be very unlikely.

    >>> weights = likelihood_weighting(lawn, "Wet", {"Rain": "yes"}, 4000)
    >>> weights["no"] + weights["yes"], 400 < weights["yes"] < 600
    (1000.0, True)
    """
    raise NotImplementedError


def estimate(tally: dict[str, float]) -> dict[str, float]:
    """The distribution that a tally estimates, to 3 decimal places. Its total may be very small.

    If the total is 0 there is no estimate, so raise ValueError.

    >>> estimate({"no": 30, "yes": 10})
    {'no': 0.75, 'yes': 0.25}
    """
    raise NotImplementedError
