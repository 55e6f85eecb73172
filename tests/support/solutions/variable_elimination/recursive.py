"""itertools and recursion; every product starts from the constant 1, and a decorator prints."""

import functools
import itertools
import math

import numpy as np

from bayeskit import Factor, trace


def traced(operation):
    @functools.wraps(operation)
    def run(*arguments):
        result = operation(*arguments)
        getattr(trace, operation.__name__)(*arguments, result)
        return result

    return run


def sizes(factor):
    return dict(zip(factor.variables, factor.values.shape, strict=True))


def at(factor, world):
    return factor.values[tuple(world[v] for v in factor.variables)]


def tabulate(domain, entry):
    worlds = itertools.product(*map(range, domain.values()))
    flat = [entry(dict(zip(domain, world, strict=True))) for world in worlds]
    return Factor(domain, np.array(flat).reshape(tuple(domain.values())))


@traced
def restrict(factor, variable, value):
    domain = {v: n for v, n in sizes(factor).items() if v != variable}
    return tabulate(domain, lambda world: at(factor, {**world, variable: value}))


@traced
def multiply(factor1, factor2):
    domain = {**sizes(factor2), **sizes(factor1)}
    return tabulate(domain, lambda world: at(factor1, world) * at(factor2, world))


@traced
def sumout(factor, variable):
    domain = sizes(factor)
    n = domain.pop(variable)
    return tabulate(domain, lambda w: math.fsum(at(factor, {**w, variable: s}) for s in range(n)))


@traced
def normalize(factor):
    total = math.fsum(factor.values.ravel())
    if total == 0:
        raise ValueError("impossible evidence")
    return tabulate(sizes(factor), lambda world: at(factor, world) / total)


def product(factors):
    return functools.reduce(multiply, factors, Factor([], 1))


def observe(factor, evidence):
    for variable in evidence.keys() & set(factor.variables):
        factor = restrict(factor, variable, evidence[variable])
    return factor


def eliminate(factors, order):
    if not order:
        return factors
    inside = [f for f in factors if order[0] in f.variables]
    outside = [f for f in factors if order[0] not in f.variables]
    made = [sumout(product(inside), order[0])] if inside else []
    return eliminate(outside + made, order[1:])


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    factors = [observe(f, evidence_vars) for f in factor_list]
    return normalize(product(eliminate(factors, ordered_hidden_var_list)))
