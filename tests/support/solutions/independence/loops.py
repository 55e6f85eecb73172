"""Dicts of worlds, and every path listed."""

import itertools
import math

import numpy as np

from bayeskit import Factor


def joint_distribution(factor_list):
    names = [f.variables[0] for f in factor_list]
    values = np.ones([f.values.shape[0] for f in factor_list])
    for index in np.ndindex(values.shape):
        for f in factor_list:
            values[index] *= f.values[tuple(index[names.index(v)] for v in f.variables)]
    return Factor(names, values)


def marginal(joint, names):
    places = [joint.variables.index(v) for v in names]
    table = {}
    for index, p in np.ndenumerate(joint.values):
        key = tuple(index[i] for i in places)
        table[key] = table.get(key, 0) + p
    return table


def is_independent(joint, xs, ys, given):
    pxyz = marginal(joint, xs + ys + given)
    pxz = marginal(joint, xs + given)
    pyz = marginal(joint, ys + given)
    pz = marginal(joint, given)
    for key, p in pxyz.items():
        x, y, z = key[: len(xs)], key[len(xs) : len(xs + ys)], key[len(xs + ys) :]
        if pz[z] == 0:
            continue
        left = p / pz[z]
        right = pxz[x + z] / pz[z] * pyz[y + z] / pz[z]
        if not math.isclose(left, right, rel_tol=1e-9):
            return False
    return True


def minimal_parents(joint, variable, candidates):
    for size in range(len(candidates)):
        for chosen in itertools.combinations(candidates, size):
            rest = [c for c in candidates if c not in chosen]
            if is_independent(joint, [variable], rest, list(chosen)):
                return list(chosen)
    return list(candidates)


def descendants(parents, node):
    found = {node}
    for child in parents:
        if node in parents[child]:
            found |= descendants(parents, child)
    return found


def paths(parents, path, goal):
    if path[-1] == goal:
        yield path
        return
    for node in parents:
        if node not in path and (node in parents[path[-1]] or path[-1] in parents[node]):
            yield from paths(parents, [*path, node], goal)


def blocked(parents, path, given):
    for i in range(1, len(path) - 1):
        a, b, c = path[i - 1 : i + 2]
        if a in parents[b] and c in parents[b]:
            if not descendants(parents, b) & set(given):
                return True
        elif b in given:
            return True
    return False


def d_separated(parents, xs, ys, given):
    for x in xs:
        for y in ys:
            for path in paths(parents, [x], y):
                if not blocked(parents, path, given):
                    return False
    return True


def rebuild_network(factor_list, order):
    joint = joint_distribution(factor_list)
    network = []
    for i, name in enumerate(order):
        family = [name, *minimal_parents(joint, name, order[:i])]
        values = np.zeros([joint.values.shape[joint.variables.index(v)] for v in family])
        for key, p in marginal(joint, family).items():
            values[key] = p
        network.append(Factor(family, values / values.sum(axis=0)))
    return network
