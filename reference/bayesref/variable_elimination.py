"""Variable elimination (Russell and Norvig, 3rd edition, section 14.4)."""

from functools import reduce

import numpy as np

from bayeskit import Factor, trace


def restrict(factor: Factor, variable: str, value: int) -> Factor:
    """Keep the rows in which `variable` has `value`, and drop its column.

    >>> restrict(Factor(["A", "B"], [[1, 2], [3, 4]]), "A", 1).values
    array([3., 4.])
    """
    if variable not in factor.variables:
        return factor
    axis = factor.variables.index(variable)
    rest = [name for name in factor.variables if name != variable]
    return Factor(rest, factor.values.take(value, axis))


def multiply(factor1: Factor, factor2: Factor) -> Factor:
    """Multiply every pair of rows that agree on the shared variables.

    >>> multiply(Factor(["A"], [1, 2]), Factor(["B"], [3, 4])).values
    array([[3., 4.],
           [6., 8.]])
    """
    variables = list(dict.fromkeys(factor1.variables + factor2.variables))
    axes1 = [variables.index(name) for name in factor1.variables]
    axes2 = [variables.index(name) for name in factor2.variables]
    every_axis = list(range(len(variables)))
    return Factor(variables, np.einsum(factor1.values, axes1, factor2.values, axes2, every_axis))


def sumout(factor: Factor, variable: str) -> Factor:
    """Add up the rows that differ only in `variable`.

    >>> sumout(Factor(["A", "B"], [[1, 2], [3, 4]]), "A").values
    array([4., 6.])
    """
    if variable not in factor.variables:
        return factor
    axis = factor.variables.index(variable)
    rest = [name for name in factor.variables if name != variable]
    return Factor(rest, factor.values.sum(axis))


def normalize(factor: Factor) -> Factor:
    """Scale the entries so that they add up to 1.

    >>> normalize(Factor(["A"], [1, 3])).values
    array([0.25, 0.75])
    """
    total = factor.values.sum()
    if total == 0:
        raise ValueError("every entry is zero, so there is no distribution")
    return Factor(factor.variables, factor.values / total)


def inference(
    factor_list: list[Factor],
    query_variables: list[str],
    ordered_hidden_var_list: list[str],
    evidence_vars: dict[str, int],
) -> Factor:
    """Restrict to the evidence, eliminate in order, multiply what is left, and normalize."""
    factors = [observe(factor, evidence_vars) for factor in factor_list]
    for variable in ordered_hidden_var_list:
        factors = eliminate(factors, variable)
    joint = reduce(traced_multiply, factors)
    posterior = normalize(joint)
    trace.normalize(joint, posterior)
    return posterior


def observe(factor: Factor, evidence: dict[str, int]) -> Factor:
    """Restrict `factor` to each observation that it mentions."""
    for variable, value in evidence.items():
        if variable in factor.variables:
            restricted = restrict(factor, variable, value)
            trace.restrict(factor, variable, value, restricted)
            factor = restricted
    return factor


def eliminate(factors: list[Factor], variable: str) -> list[Factor]:
    """Replace the factors that mention `variable` by their product, summed over it."""
    bucket = [factor for factor in factors if variable in factor.variables]
    others = [factor for factor in factors if variable not in factor.variables]
    if not bucket:
        return others
    product = reduce(traced_multiply, bucket)
    summed = sumout(product, variable)
    trace.sumout(product, variable, summed)
    return [*others, summed]


def traced_multiply(factor1: Factor, factor2: Factor) -> Factor:
    product = multiply(factor1, factor2)
    trace.multiply(factor1, factor2, product)
    return product
