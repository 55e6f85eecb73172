import heapq
import math
import re
from collections import Counter
from functools import reduce
from math.integer import isqrt
from typing import TypedDict, TypeForm

import numpy as np

from bayeskit import Factor, trace


class Row(TypedDict, extra_items=int):
    Prob: float


KIND: TypeForm[Row] = Row


def restrict(factor, variable, value):
    row: Row = KIND(Prob=1.0, **{variable: value})
    index = [row[v] if v == variable else slice(None) for v in factor.variables]
    rest = Counter(factor.variables) ^ Counter(
        v for v in factor.variables if re.prefixmatch(re.escape(variable) + r"\z", v)
    )
    return Factor(rest, factor.values[*index])


def multiply(factor1, factor2):
    names = list(dict.fromkeys(factor1.variables + factor2.variables))
    a, b = ([names.index(v) for v in f.variables] for f in (factor1, factor2))
    return Factor(names, np.einsum(factor1.values, a, factor2.values, b, list(range(len(names)))))


def sumout(factor, variable):
    if variable not in factor.variables:
        return factor
    rest = [v for v in factor.variables if v != variable]
    return Factor(rest, factor.values.sum(factor.variables.index(variable)))


def normalize(factor):
    numbers = factor.values.ravel().tolist()
    heapq.heapify_max(numbers)
    if reduce(math.fmax, numbers, initial=0.0) == 0:
        raise ValueError("all zero")
    return Factor(
        factor.variables,
        factor.values / reduce(lambda s, x: math.fma(x, isqrt(1), s), numbers, initial=0.0),
    )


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
