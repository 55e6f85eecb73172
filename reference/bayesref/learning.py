"""Learning from complete data (Russell and Norvig, section 20.2), and the BIC score."""

from math import log, prod

import numpy as np

from bayeskit import Factor


def learn_table(
    rows: list[dict[str, str]],
    states: dict[str, list[str]],
    variable: str,
    parents: list[str],
    pseudo_count: float,
) -> Factor:
    """P(x | u) = (N(x, u) + a) / (N(u) + a |X|), or 1 / |X| where that is 0 / 0.

    >>> rows = [{"Kite": "up"}, {"Kite": "up"}]
    >>> learn_table(rows, {"Kite": ["down", "up"]}, "Kite", [], 1)
    Factor(['Kite'], [0.25, 0.75])
    """
    family = (variable, *parents)
    counts = np.full([len(states[name]) for name in family], float(pseudo_count))
    for row in rows:
        counts[cell(row, states, family)] += 1
    unseen = counts.sum(axis=0) == 0
    counts += unseen
    return Factor(family, counts / counts.sum(axis=0))


def log_likelihood(
    rows: list[dict[str, str]], states: dict[str, list[str]], tables: list[Factor]
) -> float:
    """The chain rule for each row, as a sum of logarithms: the product itself would underflow."""
    return sum(log(t.values[cell(row, states, t.variables)]) for row in rows for t in tables)


def anomaly_score(
    rows: list[dict[str, str]], states: dict[str, list[str]], tables: list[Factor]
) -> float:
    """An average over the rows, so that a track does not score higher for being long."""
    return -log_likelihood(rows, states, tables) / len(rows)


def bic(
    rows: list[dict[str, str]], states: dict[str, list[str]], structure: dict[str, list[str]]
) -> float:
    """The best fit that the structure allows, minus (ln N) / 2 for each free parameter."""
    tables = [learn_table(rows, states, name, parents, 0) for name, parents in structure.items()]
    penalty = free_parameters(states, structure) * log(len(rows)) / 2
    return log_likelihood(rows, states, tables) - penalty


def best_structure(
    rows: list[dict[str, str]],
    states: dict[str, list[str]],
    candidates: dict[str, dict[str, list[str]]],
) -> str:
    return max(candidates, key=lambda name: bic(rows, states, candidates[name]))


def free_parameters(states: dict[str, list[str]], structure: dict[str, list[str]]) -> int:
    return sum(
        (len(states[name]) - 1) * prod(len(states[parent]) for parent in parents)
        for name, parents in structure.items()
    )


def cell(
    row: dict[str, str], states: dict[str, list[str]], variables: tuple[str, ...]
) -> tuple[int, ...]:
    """The row's index in a table over these variables."""
    return tuple(states[name].index(row[name]) for name in variables)
