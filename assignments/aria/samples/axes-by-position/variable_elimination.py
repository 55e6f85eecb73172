"""A sample submission with a typical bug: `multiply` never puts the axes in the product's order."""

import numpy as np

from bayeskit import Factor, trace


def restrict(factor, variable, value):
    rest = [name for name in factor.variables if name != variable]
    result = Factor(rest, np.take(factor.values, value, factor.variables.index(variable)))
    trace.restrict(factor, variable, value, result)
    return result


def multiply(factor1, factor2):
    names = list(factor1.variables) + [n for n in factor2.variables if n not in factor1.variables]
    left = factor1.values.reshape([2 if name in factor1.variables else 1 for name in names])
    right = factor2.values.reshape([2 if name in factor2.variables else 1 for name in names])
    result = Factor(names, left * right)
    trace.multiply(factor1, factor2, result)
    return result


def sumout(factor, variable):
    rest = [name for name in factor.variables if name != variable]
    result = Factor(rest, factor.values.sum(axis=factor.variables.index(variable)))
    trace.sumout(factor, variable, result)
    return result


def normalize(factor):
    result = Factor(factor.variables, factor.values / factor.values.sum())
    trace.normalize(factor, result)
    return result


def product(factors):
    result = factors[0]
    for factor in factors[1:]:
        result = multiply(result, factor)
    return result


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    factors = factor_list
    for name, value in evidence_vars.items():
        factors = [restrict(f, name, value) if name in f.variables else f for f in factors]
    for name in ordered_hidden_var_list:
        bucket = [f for f in factors if name in f.variables]
        if bucket:
            factors = [f for f in factors if f not in bucket] + [sumout(product(bucket), name)]
    return normalize(product(factors))
