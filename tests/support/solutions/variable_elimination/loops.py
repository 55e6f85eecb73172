"""Plain loops over indices; the operations print."""

import numpy as np

from bayeskit import Factor, trace


def restrict(factor, variable, value):
    if variable not in factor.variables:
        return factor
    pos = factor.variables.index(variable)
    names = list(factor.variables)
    shape = list(factor.values.shape)
    del names[pos]
    del shape[pos]
    out = np.zeros(shape)
    for index in np.ndindex(factor.values.shape):
        if index[pos] == value:
            out[index[:pos] + index[pos + 1 :]] = factor.values[index]
    result = Factor(names, out)
    trace.restrict(factor, variable, value, result)
    return result


def multiply(factor1, factor2):
    names = list(factor1.variables)
    shape = list(factor1.values.shape)
    for i, name in enumerate(factor2.variables):
        if name not in names:
            names.append(name)
            shape.append(factor2.values.shape[i])
    out = np.zeros(shape)
    for index in np.ndindex(*shape):
        first = tuple(index[names.index(v)] for v in factor1.variables)
        second = tuple(index[names.index(v)] for v in factor2.variables)
        out[index] = factor1.values[first] * factor2.values[second]
    result = Factor(names, out)
    trace.multiply(factor1, factor2, result)
    return result


def sumout(factor, variable):
    if variable not in factor.variables:
        return factor
    pos = factor.variables.index(variable)
    names = [v for v in factor.variables if v != variable]
    out = np.zeros(factor.values.shape[:pos] + factor.values.shape[pos + 1 :])
    for index in np.ndindex(factor.values.shape):
        out[index[:pos] + index[pos + 1 :]] += factor.values[index]
    result = Factor(names, out)
    trace.sumout(factor, variable, result)
    return result


def normalize(factor):
    total = 0
    for number in factor.values.flat:
        total += number
    if total == 0:
        raise ValueError("all zero")
    result = Factor(factor.variables, factor.values / total)
    trace.normalize(factor, result)
    return result


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    factors = list(factor_list)
    for i in range(len(factors)):
        for variable in evidence_vars:
            if variable in factors[i].variables:
                factors[i] = restrict(factors[i], variable, evidence_vars[variable])
    for hidden in ordered_hidden_var_list:
        using = []
        others = []
        for f in factors:
            if hidden in f.variables:
                using.append(f)
            else:
                others.append(f)
        if len(using) == 0:
            continue
        product = using[0]
        for f in using[1:]:
            product = multiply(product, f)
        others.append(sumout(product, hidden))
        factors = others
    answer = factors[0]
    for f in factors[1:]:
        answer = multiply(answer, f)
    return normalize(answer)
