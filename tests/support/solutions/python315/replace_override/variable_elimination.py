import copy
from typing import Self, override

import numpy as np

from bayeskit import Factor, trace


class Table(Factor):
    def __replace__(self, /, **changes) -> Self:
        return type(self)(**{"variables": self.variables, "values": self.values} | changes)

    @override
    def __repr__(self) -> str:
        return f"Table over {', '.join(self.variables)}"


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
    if variable not in factor.variables:
        return factor
    rest = [v for v in factor.variables if v != variable]
    return Factor(rest, factor.values.sum(factor.variables.index(variable)))


def normalize(factor) -> Table:
    if not factor.values.any():
        raise ValueError("all zero")
    return copy.replace(
        Table(factor.variables, factor.values), values=factor.values / factor.values.sum()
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
