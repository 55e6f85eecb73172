import numpy as np

from bayeskit import Factor, trace

ANY = sentinel("ANY")


def rows(factor):
    return frozendict(
        (frozendict(zip(factor.variables, index, strict=True)), factor.values[index])
        for index in np.ndindex(factor.values.shape)
    )


def collapse(factor, variable, value=ANY):
    sizes = {
        v: n for v, n in zip(factor.variables, factor.values.shape, strict=False) if v != variable
    }
    values = np.zeros([*sizes.values()])
    for row, p in rows(factor).items():
        if value is ANY or row.get(variable, value) == value:
            values[*(row[v] for v in sizes)] += p
    return Factor(sizes, values)


def restrict(factor, variable, value):
    return collapse(factor, variable, value)


def multiply(factor1, factor2):
    names = list(dict.fromkeys(factor1.variables + factor2.variables))
    a, b = ([names.index(v) for v in f.variables] for f in (factor1, factor2))
    return Factor(names, np.einsum(factor1.values, a, factor2.values, b, list(range(len(names)))))


def sumout(factor, variable):
    return collapse(factor, variable)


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
