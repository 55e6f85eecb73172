"""Conditional independence, in the numbers and in the graph (Russell and Norvig, section 14.2)."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bayeskit import Factor

TOLERANCE = 1e-9
"""Relative, since two tiny probabilities are always close in absolute terms."""


def joint_distribution(factor_list: list[Factor]) -> Factor:
    """The product of a network's tables: the chain rule.

    >>> rain, wet = Factor(["R"], [0.5, 0.5]), Factor(["W", "R"], [[0.8, 0.4], [0.2, 0.6]])
    >>> joint_distribution([rain, wet])
    Factor(['R', 'W'], [[0.4, 0.1], [0.2, 0.3]])
    """
    variables = list(dict.fromkeys(name for factor in factor_list for name in factor.variables))
    joint = np.ones([1] * len(variables))
    for factor in factor_list:
        joint = joint * spread(factor, variables)
    return Factor(variables, joint)


def is_independent(joint: Factor, xs: list[str], ys: list[str], given: list[str]) -> bool:
    """Whether P(x, y | z) = P(x | z) P(y | z) for every x, y and z.

    Both sides are multiplied by P(z) twice, so that an impossible z gives 0 = 0.

    >>> is_independent(Factor(["A", "B"], [[0.08, 0.12], [0.32, 0.48]]), ["A"], ["B"], [])
    True
    >>> is_independent(Factor(["A", "B"], [[0.0, 0.5], [0.5, 0.0]]), ["A"], ["B"], [])
    False
    """
    together = marginal(joint, [*xs, *ys, *given]) * marginal(joint, given)
    apart = marginal(joint, [*xs, *given]) * marginal(joint, [*ys, *given])
    return bool(np.allclose(together, apart, rtol=TOLERANCE, atol=0))


def minimal_parents(joint: Factor, variable: str, candidates: list[str]) -> list[str]:
    """A smallest set of candidates given which `variable` is independent of the other candidates.

    >>> minimal_parents(Factor(["A", "B"], [[0.4, 0.1], [0.2, 0.3]]), "B", ["A"])
    ['A']
    """
    for size in range(len(candidates)):
        for parents in combinations(candidates, size):
            others = [name for name in candidates if name not in parents]
            if is_independent(joint, [variable], others, list(parents)):
                return list(parents)
    return list(candidates)


def d_separated(
    parents: dict[str, list[str]], xs: list[str], ys: list[str], given: list[str]
) -> bool:
    """Whether `given` blocks every path between `xs` and `ys` (Shachter's Bayes ball).

    The ball passes through an unobserved node, except from parent to parent. It bounces off an
    observed node back to the parents, which is how observing a descendant opens a collider.

    >>> collider = {"A": [], "B": [], "C": ["A", "B"]}
    >>> d_separated(collider, ["A"], ["B"], []), d_separated(collider, ["A"], ["B"], ["C"])
    (True, False)
    """
    children = {node: [child for child in parents if node in parents[child]] for node in parents}
    frontier = [(node, "up") for node in xs]
    visited = set()
    while frontier:
        node, heading = frontier.pop()
        if node in ys:
            return False
        if (node, heading) in visited:
            continue
        visited.add((node, heading))
        if node not in given:
            frontier += [(child, "down") for child in children[node]]
        if heading == ("down" if node in given else "up"):
            frontier += [(parent, "up") for parent in parents[node]]
    return True


def rebuild_network(factor_list: list[Factor], order: list[str]) -> list[Factor]:
    """Add the variables in `order`, each with its table given its minimal parents before it.

    >>> rain, wet = Factor(["R"], [0.5, 0.5]), Factor(["W", "R"], [[0.8, 0.2], [0.2, 0.8]])
    >>> rebuild_network([rain, wet], ["W", "R"])
    [Factor(['W'], [0.5, 0.5]), Factor(['R', 'W'], [[0.8, 0.2], [0.2, 0.8]])]
    """
    joint = joint_distribution(factor_list)
    return [
        conditional(joint, variable, minimal_parents(joint, variable, order[:place]))
        for place, variable in enumerate(order)
    ]


def conditional(joint: Factor, variable: str, parents: list[str]) -> Factor:
    """P(variable | parents), uniform where the parents' values are impossible."""
    family = [variable, *parents]
    axes = [joint.variables.index(name) for name in family]
    table = np.moveaxis(marginal(joint, family), axes, range(len(axes)))
    table = table.reshape(table.shape[: len(axes)])
    table = np.where(table.sum(axis=0) > 0, table, 1.0)
    return Factor(family, table / table.sum(axis=0))


def marginal(joint: Factor, variables: list[str]) -> NDArray[np.float64]:
    """Sum out the other variables. Each keeps an axis of length 1, so that marginals line up."""
    others = tuple(axis for axis, name in enumerate(joint.variables) if name not in variables)
    return np.asarray(joint.values.sum(axis=others, keepdims=True))


def spread(factor: Factor, variables: list[str]) -> NDArray[np.float64]:
    """The values with an axis for each of `variables`, of length 1 where the factor lacks it."""
    own = [factor.variables.index(name) for name in variables if name in factor.variables]
    absent = [axis for axis, name in enumerate(variables) if name not in factor.variables]
    return np.expand_dims(factor.values.transpose(own), absent)
