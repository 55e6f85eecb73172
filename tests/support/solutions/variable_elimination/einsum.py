"""np.einsum; barren variables are pruned, and a whole bucket is multiplied in one step."""

import numpy as np

from bayeskit import Factor, trace


def contract(factors, keep):
    number = {}
    operands = []
    for f in factors:
        operands += [f.values, [number.setdefault(v, len(number)) for v in f.variables]]
    return Factor(keep, np.einsum(*operands, [number[v] for v in keep]))


def scope(factors):
    return list(dict.fromkeys(v for f in factors for v in f.variables))


def restrict(factor, variable, value):
    index = tuple(value if v == variable else slice(None) for v in factor.variables)
    return Factor([v for v in factor.variables if v != variable], factor.values[index])


def multiply(factor1, factor2):
    return contract([factor1, factor2], scope([factor1, factor2]))


def sumout(factor, variable):
    return contract([factor], [v for v in factor.variables if v != variable])


def normalize(factor):
    total = np.sum(factor.values)
    if total <= 0:
        raise ValueError("impossible evidence")
    return Factor(factor.variables, factor.values / total)


def product(factors):
    if len(factors) == 1:
        return factors[0]
    result = contract(factors, scope(factors))
    print("Multiplying:", *factors, "Result:", result, "-" * 14, sep="\n")
    return result


def prune(factors, hidden):
    """Drop the table of a hidden variable that has no child, since it sums to one."""
    for name in hidden:
        holders = [f for f in factors if name in f.variables]
        if len(holders) == 1 and np.allclose(
            sumout(holders[0], name).values, 1, rtol=0, atol=1e-12
        ):
            return prune([f for f in factors if f is not holders[0]], hidden)
    return list(factors)


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    pool = prune(factor_list, ordered_hidden_var_list)
    for name, value in evidence_vars.items():
        for i, f in enumerate(pool):
            if name in f.variables:
                pool[i] = restrict(f, name, value)
                trace.restrict(f, name, value, pool[i])
    for name in ordered_hidden_var_list:
        bucket = [f for f in pool if name in f.variables]
        if not bucket:
            continue
        pool = [f for f in pool if name not in f.variables]
        joined = product(bucket)
        pool.append(sumout(joined, name))
        trace.sumout(joined, name, pool[-1])
    joined = product(pool)
    posterior = normalize(joined)
    trace.normalize(joined, posterior)
    return contract([posterior], query_variables)
