"""Conditional independence: in the numbers, and in the graph.

Fill in each function, and run `python check.py` to test it. You may add functions of your own.

A variable has two or three values, 0, 1 and perhaps 2: `factor.values.shape` tells you. No test
has more than eight variables, so plain loops are fast enough. Do not change the arguments, and do
not round: probabilities are compared to 6 significant figures.
"""

from bayeskit import Factor


def joint_distribution(factor_list: list[Factor]) -> Factor:
    """The joint distribution of a Bayesian network, as one factor over all its variables.

    `factor_list` has one table for each node, in no particular order. A table lists its node
    first and then the node's parents. Your result may list the variables in any order.

    >>> rain, wet = Factor(["R"], [0.5, 0.5]), Factor(["W", "R"], [[0.8, 0.4], [0.2, 0.6]])
    >>> joint_distribution([rain, wet])
    Factor(['R', 'W'], [[0.4, 0.1], [0.2, 0.3]])
    """
    raise NotImplementedError


def is_independent(joint: Factor, xs: list[str], ys: list[str], given: list[str]) -> bool:
    """Whether the variables `xs`, taken together, are independent of `ys` given `given`.

    That is, whether P(x, y | z) = P(x | z) P(y | z) for all values x of `xs`, y of `ys` and z of
    `given` with P(z) > 0. Ignore any z that cannot happen.

    The three lists share no variable. Only `given` may be empty, and `joint` may have variables
    that are in none of them.

    `joint` has rounding errors, and its entries may be 0 or far below 1e-9. Count two
    probabilities as equal when they differ by at most 1e-9 times the larger of them. Every test has
    a clear answer: if independence does not hold, the two sides differ by at least 1% for some
    values.

    >>> is_independent(Factor(["A", "B"], [[0.08, 0.12], [0.32, 0.48]]), ["A"], ["B"], [])
    True
    >>> is_independent(Factor(["A", "B"], [[0.4, 0.1], [0.2, 0.3]]), ["A"], ["B"], [])
    False
    """
    raise NotImplementedError


def minimal_parents(joint: Factor, variable: str, candidates: list[str]) -> list[str]:
    """A smallest set of candidates that, when given, makes `variable` independent of the rest.

    These are the parents that `variable` needs when you add it to a network that already has
    `candidates`. Independence is defined as in `is_independent`. It always holds when the set has
    all the candidates. `candidates` may be empty, and `joint` may have other variables too.

    List the parents in any order. If several sets are equally small, return any one of them.

    >>> minimal_parents(Factor(["A", "B"], [[0.4, 0.1], [0.2, 0.3]]), "B", ["A"])
    ['A']
    >>> minimal_parents(Factor(["A", "B"], [[0.08, 0.12], [0.32, 0.48]]), "B", ["A"])
    []
    """
    raise NotImplementedError


def d_separated(
    parents: dict[str, list[str]], xs: list[str], ys: list[str], given: list[str]
) -> bool:
    """Whether observing `given` blocks every path between a node in `xs` and a node in `ys`.

    `parents` is a graph without directed cycles. It has an entry for every node, in no particular
    order, and it may have parts that are not connected. The three lists share no node, and only
    `given` may be empty.

    A path may follow arcs in either direction. It is blocked at a node between its two ends if
    - the path's two arcs both point into the node, and neither the node nor any of its
      descendants is observed; or
    - they do not both point into it, and the node is observed.

    >>> chain = {"A": [], "B": ["A"], "C": ["B"]}
    >>> d_separated(chain, ["A"], ["C"], []), d_separated(chain, ["A"], ["C"], ["B"])
    (False, True)
    """
    raise NotImplementedError


def rebuild_network(factor_list: list[Factor], order: list[str]) -> list[Factor]:
    """An extra question: the same joint distribution, as a network built in another order.

    `factor_list` is a network, as in `joint_distribution`, with no zero in any table. `order` lists
    each of its variables once. Return one factor for each variable, in that order: the probability
    of the variable given its minimal parents among the variables before it. Each factor may list
    its own variables in any order.

    >>> rain, wet = Factor(["R"], [0.5, 0.5]), Factor(["W", "R"], [[0.8, 0.2], [0.2, 0.8]])
    >>> rebuild_network([rain, wet], ["W", "R"])
    [Factor(['W'], [0.5, 0.5]), Factor(['R', 'W'], [[0.8, 0.2], [0.2, 0.8]])]
    """
    raise NotImplementedError
