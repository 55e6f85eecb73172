import numpy as np
import pandas as pd

from bayeskit import Factor


def codes(rows, states):
    return pd.DataFrame([{v: s.index(row[v]) for v, s in states.items()} for row in rows])


def learn_table(rows, states, variable, parents, pseudo_count):
    family = [variable, *parents]
    counts = np.zeros([len(states[v]) for v in family]) + pseudo_count
    np.add.at(counts, tuple(codes(rows, states)[family].to_numpy().T), 1)
    with np.errstate(invalid="ignore"):
        return Factor(family, np.nan_to_num(counts / counts.sum(0), nan=1 / len(counts)))


def log_likelihood(rows, states, tables):
    data = codes(rows, states)
    return sum(np.log(t.values[tuple(data[v] for v in t.variables)]).sum() for t in tables)


def anomaly_score(rows, states, tables):
    return log_likelihood(rows, states, tables) / -len(rows)


def bic(rows, states, structure):
    tables = [learn_table(rows, states, v, list(structure[v]), 0.0) for v in sorted(structure)]
    k = sum(t.values[1:].size for t in tables)
    return log_likelihood(rows, states, tables) - k / 2 * np.log(len(rows))


def best_structure(rows, states, candidates):
    return pd.Series({name: bic(rows, states, g) for name, g in candidates.items()}).idxmax()
