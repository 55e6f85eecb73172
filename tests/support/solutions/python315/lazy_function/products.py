lazy import numpy as np

lazy from bayeskit import Factor


def multiply(factor1, factor2):
    names = list(dict.fromkeys(factor1.variables + factor2.variables))
    a, b = ([names.index(v) for v in f.variables] for f in (factor1, factor2))
    return Factor(names, np.einsum(factor1.values, a, factor2.values, b, list(range(len(names)))))


def scale(factor):
    if not factor.values.any():
        raise ValueError("all zero")
    return Factor(factor.variables, factor.values / factor.values.sum())
