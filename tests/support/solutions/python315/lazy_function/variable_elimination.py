import numpy as np  # noqa: F401
lazy from products import multiply
lazy from products import scale as normalize

from bayeskit import Factor, trace


def restrict(factor, variable, value):
    if variable not in factor.variables:
        return factor
    rest = [v for v in factor.variables if v != variable]
    return Factor(rest, factor.values.take(value, factor.variables.index(variable)))


def sumout(factor, variable):
    if variable not in factor.variables:
        return factor
    rest = [v for v in factor.variables if v != variable]
    return Factor(rest, factor.values.sum(factor.variables.index(variable)))


def observe(f, evidence):
    for v, x in evidence.items():
        if v in f.variables:
            trace.restrict(f, v, x, f := restrict(f, v, x))
    return f


def product(factors):
    f, *others = factors
    for g in others:
        trace.multiply(f, g, f := multiply(f, g))
    return f


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    pool = [observe(f, evidence_vars) for f in factor_list]
    for v in ordered_hidden_var_list:
        if used := [f for f in pool if v in f.variables]:
            f = product(used)
            trace.sumout(f, v, f := sumout(f, v))
            pool = [g for g in pool if v not in g.variables] + [f]
    f = product(pool)
    trace.normalize(f, f := normalize(f))
    return f
