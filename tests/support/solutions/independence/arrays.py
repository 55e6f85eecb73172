"""Whole arrays, NumPy's own booleans, and the moral graph of the ancestors."""

from itertools import combinations

import numpy as np

from bayeskit import Factor


def joint_distribution(factor_list):
    names = sorted({v for f in factor_list for v in f.variables})
    operands = []
    for f in factor_list:
        operands += [f.values, [names.index(v) for v in f.variables]]
    return Factor(names, np.einsum(*operands, range(len(names))))


def keep(joint, names):
    axes = tuple(i for i, v in enumerate(joint.variables) if v not in names)
    return joint.values.sum(axis=axes, keepdims=True)


def is_independent(joint, xs, ys, given):
    left = keep(joint, xs + ys + given) * keep(joint, given)
    right = keep(joint, xs + given) * keep(joint, ys + given)
    return np.all(np.abs(left - right) <= 1e-9 * np.maximum(left, right))


def minimal_parents(joint, variable, candidates):
    subsets = [list(s) for n in range(len(candidates) + 1) for s in combinations(candidates, n)]
    enough = [
        s
        for s in subsets
        if is_independent(joint, [variable], [c for c in candidates if c not in s], s)
    ]
    return min(reversed(enough), key=len)


def d_separated(parents, xs, ys, given):
    ancestors = set()
    stack = xs + ys + given
    while stack:
        node = stack.pop()
        if node not in ancestors:
            ancestors.add(node)
            stack += parents[node]
    edges = {node: set() for node in parents}
    for node in ancestors:
        for a, b in combinations([node, *parents[node]], 2):
            edges[a].add(b)
            edges[b].add(a)
    seen = set(xs)
    stack = list(xs)
    while stack:
        for node in edges[stack.pop()] - seen - set(given):
            seen.add(node)
            stack.append(node)
    return seen.isdisjoint(ys)


def rebuild_network(factor_list, order):
    joint = joint_distribution(factor_list)
    tables = []
    for i, name in enumerate(order):
        above = minimal_parents(joint, name, order[:i])
        table = keep(joint, [name, *above]) / keep(joint, above)
        tables.append(Factor([v for v in joint.variables if v in [name, *above]], table.squeeze()))
    return tables
