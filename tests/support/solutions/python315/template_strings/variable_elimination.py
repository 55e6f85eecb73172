from string.templatelib import Template

import numpy as np

from bayeskit import Factor, trace


def contract(template: Template):
    """`t"{f} * {g}"` is a product, and `t"{f} / {name}"` sums a variable out."""
    factors = [x for x in template.values if not isinstance(x, str)]
    gone = [
        i.value for s, i in zip(template.strings, template.interpolations, strict=False) if "/" in s
    ]
    names = list(dict.fromkeys(v for f in factors for v in f.variables))
    kept = [v for v in names if v not in gone]
    terms = [x for f in factors for x in (f.values, [names.index(v) for v in f.variables])]
    return Factor(kept, np.einsum(*terms, [names.index(v) for v in kept]))


def restrict(factor, variable, value):
    if variable not in factor.variables:
        return factor
    rest = [v for v in factor.variables if v != variable]
    return Factor(rest, factor.values.take(value, factor.variables.index(variable)))


def multiply(factor1, factor2):
    return contract(t"{factor1} * {factor2}")


def sumout(factor, variable):
    return contract(t"{factor} / {variable}")


def normalize(factor):
    if not factor.values.any():
        raise ValueError("all zero")
    return Factor(factor.variables, factor.values / factor.values.sum())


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
