import math
import operator
from functools import Placeholder, partial
from itertools import batched

import numpy as np

from bayeskit import Factor, trace


def restrict(factor, variable, value):
    if variable not in factor.variables:
        return factor
    rest = [v for v in factor.variables if v != variable]
    return Factor(rest, factor.values.take(value, factor.variables.index(variable)))


def multiply(factor1, factor2):
    names = list(dict.fromkeys(factor1.variables + factor2.variables))
    a, b = ([names.index(v) for v in f.variables] for f in (factor1, factor2))
    return Factor(names, np.einsum(factor1.values, a, factor2.values, b, list(range(len(names)))))


def sumout(factor, variable):
    moved = np.moveaxis(factor.values, factor.variables.index(variable), -1)
    *shape, size = moved.shape
    sums = [
        math.sumprod(row, [1.0] * size)
        for row in batched(moved.ravel().tolist(), size, strict=True)
    ]
    return Factor([v for v in factor.variables if v != variable], np.reshape(sums, shape))


def normalize(factor):
    numbers = factor.values.ravel().tolist()
    if not (total := math.fsum(numbers)):
        raise ValueError("all zero")
    scaled = map(operator.truediv, numbers, [total] * len(numbers), strict=True)
    return Factor(factor.variables, np.reshape([*scaled], factor.values.shape))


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
    pool = [*map(partial(observe, Placeholder, evidence_vars), factor_list)]
    for v in ordered_hidden_var_list:
        if used := [f for f in pool if v in f.variables]:
            f = product(used)
            trace.sumout(f, v, f := sumout(f, v))
            pool = [g for g in pool if v not in g.variables] + [f]
    f = product(pool)
    trace.normalize(f, f := normalize(f))
    return f
