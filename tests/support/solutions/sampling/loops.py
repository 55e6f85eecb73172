import random
from collections import Counter, defaultdict
from itertools import product


def tables(network):
    for name, node in network.nodes.items():
        settings = product(*(network.nodes[p].states for p in node.parents))
        rows = network.factor(name).values.reshape(len(node.states), -1).T.tolist()
        pairs = [list(zip(node.states, row, strict=True)) for row in rows]
        yield name, node.parents, dict(zip(settings, pairs, strict=True))


def pick(row, u):
    for state, p in row:
        u -= p
        if u < 0:
            return state
    return state


def rejection_sampling(network, query, evidence, n):
    cpts, counts = list(tables(network)), Counter()
    for _ in range(n):
        x = {}
        for name, parents, cpt in cpts:
            x[name] = pick(cpt[tuple([x[p] for p in parents])], random.random())
            if name in evidence and x[name] != evidence[name]:
                break
        else:
            counts[x[query]] += 1
    return counts


def likelihood_weighting(network, query, evidence, n):
    cpts, totals = list(tables(network)), defaultdict(float)
    for _ in range(n):
        x, w = dict(evidence), 1
        for name, parents, cpt in cpts:
            row = cpt[tuple([x[p] for p in parents])]
            if name in evidence:
                w *= dict(row)[evidence[name]]
            else:
                x[name] = pick(row, 1 - random.random())
        totals[x[query]] += w
    return totals


def estimate(tally):
    if not any(tally.values()):
        raise ValueError
    return {s: v / sum(tally.values()) for s, v in tally.items()}
