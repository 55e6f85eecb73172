import math
from collections import Counter
from itertools import product

import numpy as np

from bayeskit import Factor


def learn_table(rows, states, variable, parents, pseudo_count):
    names = [*parents, variable]
    seen = Counter(tuple(r[v] for v in names) for r in rows)
    numbers = []
    for setting in product(*(states[p] for p in parents)):
        counts = [seen[(*setting, s)] for s in states[variable]]
        total = sum(counts) + pseudo_count * len(counts)
        numbers += [(c + pseudo_count) / total if total else 1 / len(counts) for c in counts]
    return Factor(names, np.reshape(numbers, [len(states[v]) for v in names]))


def log_likelihood(rows, states, tables):
    entries = []
    for f in tables:
        entries.extend(f.values[tuple([states[v].index(r[v]) for r in rows] for v in f.variables)])
    return np.log(entries).sum()


def anomaly_score(rows, states, tables):
    return np.mean([-log_likelihood([r], states, tables) for r in rows])


def bic(rows, states, structure):
    score = 0
    for v, ps in structure.items():
        f = learn_table(rows, states, v, ps, 0)
        k = f.values.size - f.values.size // len(states[v])
        score += log_likelihood(rows, states, [f]) - 0.5 * k * math.log(len(rows))
    return score


def best_structure(rows, states, candidates):
    return sorted((bic(rows, states, g), name) for name, g in candidates.items())[-1][1]
