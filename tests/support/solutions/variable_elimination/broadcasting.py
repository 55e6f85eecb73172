"""Axes in alphabetical order and NumPy's broadcasting; constants are dropped."""

from functools import reduce

import numpy as np

from bayeskit import Factor, trace


def spread(factor, names):
    values = (
        factor.values.transpose(np.argsort(factor.variables)) if factor.variables else factor.values
    )
    sizes = dict(zip(factor.variables, factor.values.shape, strict=True))
    return values.reshape([sizes.get(name, 1) for name in names])


def restrict(factor, variable, value):
    if variable not in factor.variables:
        return factor
    axis = factor.variables.index(variable)
    result = Factor(
        [v for v in factor.variables if v != variable], np.take(factor.values, value, axis)
    )
    trace.restrict(factor, variable, value, result)
    return result


def multiply(factor1, factor2):
    names = sorted({*factor1.variables, *factor2.variables})
    result = Factor(names, spread(factor1, names) * spread(factor2, names))
    trace.multiply(factor1, factor2, result)
    return result


def sumout(factor, variable):
    if variable not in factor.variables:
        return factor
    summed = factor.values.sum(axis=factor.variables.index(variable))
    result = Factor([v for v in factor.variables if v != variable], summed)
    trace.sumout(factor, variable, result)
    return result


def normalize(factor):
    if not factor.values.any():
        raise ValueError("nothing to scale")
    result = Factor(factor.variables, factor.values / factor.values.sum())
    trace.normalize(factor, result)
    return result


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    factors = factor_list
    for variable, value in evidence_vars.items():
        factors = [restrict(f, variable, value) for f in factors]
    for variable in ordered_hidden_var_list:
        bucket = [f for f in factors if variable in f.variables]
        factors = [f for f in factors if variable not in f.variables]
        if bucket:
            factors.append(sumout(reduce(multiply, bucket), variable))
    factors = [f for f in factors if f.variables]
    return normalize(reduce(multiply, factors))
