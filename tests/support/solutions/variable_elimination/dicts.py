"""A dict from assignments to numbers; inference prints, and raises on an absent variable."""

import numpy as np

from bayeskit import Factor, trace


def to_dict(factor):
    return {key: float(p) for key, p in np.ndenumerate(factor.values)}


def from_dict(variables, table):
    shape = [max(key[i] for key in table) + 1 for i in range(len(variables))]
    values = np.zeros(shape)
    for key, p in table.items():
        values[key] = p
    return Factor(variables, values)


def without(items, i):
    return items[:i] + items[i + 1 :]


def restrict(factor, variable, value):
    i = factor.variables.index(variable)
    table = {without(key, i): p for key, p in to_dict(factor).items() if key[i] == value}
    return from_dict(without(factor.variables, i), table)


def multiply(factor1, factor2):
    shared = [v for v in factor1.variables if v in factor2.variables]
    variables = list(factor1.variables) + [v for v in factor2.variables if v not in shared]
    table = {}
    for key1, p1 in to_dict(factor1).items():
        row1 = dict(zip(factor1.variables, key1, strict=True))
        for key2, p2 in to_dict(factor2).items():
            row2 = dict(zip(factor2.variables, key2, strict=True))
            match = all(row1[v] == row2[v] for v in shared)
            if match:
                row = {**row1, **row2}
                table[tuple(row[v] for v in variables)] = p1 * p2
    return from_dict(variables, table)


def sumout(factor, variable):
    i = factor.variables.index(variable)
    table = {}
    for key, p in to_dict(factor).items():
        table[without(key, i)] = table.get(without(key, i), 0) + p
    return from_dict(without(factor.variables, i), table)


def normalize(factor):
    table = to_dict(factor)
    total = sum(table.values())
    if not total:
        raise ValueError("cannot normalize")
    return from_dict(factor.variables, {key: p / total for key, p in table.items()})


def multiply_all(factors):
    result = factors[0]
    for f in factors[1:]:
        new = multiply(result, f)
        trace.multiply(result, f, new)
        result = new
    return result


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    current = []
    for f in factor_list:
        for name, value in evidence_vars.items():
            if name in f.variables:
                new = restrict(f, name, value)
                trace.restrict(f, name, value, new)
                f = new
        current.append(f)
    for name in ordered_hidden_var_list:
        related = [f for f in current if name in f.variables]
        if related:
            product = multiply_all(related)
            summed = sumout(product, name)
            trace.sumout(product, name, summed)
            current = [f for f in current if name not in f.variables] + [summed]
    final = multiply_all(current)
    answer = normalize(final)
    trace.normalize(final, answer)
    return answer
