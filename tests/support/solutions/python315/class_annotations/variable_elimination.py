from typing import NamedTuple

import numpy as np

from bayeskit import Factor, trace


class Operations:
    total: Adder  # defined below

    def __getattr__(self, name):
        return type(self).__annotations__[name]()


class Adder:
    def __call__(self, values, axis=None):
        return values.sum(axis)


class Split(NamedTuple):
    axis: int
    rest: list[str]
    previous: Split | None = None


OPS: Operations = Operations()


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
    split = Split(factor.variables.index(variable), [v for v in factor.variables if v != variable])
    return Factor(split.rest, OPS.total(factor.values, split.axis))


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
