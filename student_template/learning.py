"""Learning a network from data: its tables, how well it fits, and which structure to prefer.

Fill in each function, and run `python check.py` to test it. You may add functions of your own.

- `rows` is a list of one or more cases, as `csv.DictReader` reads them from a file. Each row gives
  the name of every variable's state. Ignore any other columns.
- `states` lists the two or three states of each variable. Some may never occur in
  the rows. In a factor, a state is its position in this list.
- A *structure* maps each variable to the list of its parents.

Use natural logarithms (base e). Do not change the arguments, and do not round: numbers are
compared to 3 decimal places. The examples use these data:

>>> import csv
>>> rows = list(csv.DictReader(["Sky,Kite", "calm,down", "calm,down", "windy,down", "windy,up"]))
>>> states = {"Sky": ["calm", "windy", "stormy"], "Kite": ["down", "up"]}
>>> tables = [Factor(["Kite"], [0.75, 0.25])]
"""

from bayeskit import Factor


def learn_table(
    rows: list[dict[str, str]],
    states: dict[str, list[str]],
    variable: str,
    parents: list[str],
    pseudo_count: float,
) -> Factor:
    """P(variable | parents) by counting, as a factor over all of them, in any order.

    `pseudo_count` is 0 or more, and is added to every count before normalizing. If it is 0 and some
    combination of the parents' states is in no row, make all states equally likely for that
    combination.

    >>> learn_table(rows, states, "Kite", ["Sky"], 0)
    Factor(['Kite', 'Sky'], [[1.0, 0.5, 0.5], [0.0, 0.5, 0.5]])
    >>> learn_table(rows, states, "Kite", ["Sky"], 1)
    Factor(['Kite', 'Sky'], [[0.75, 0.5, 0.5], [0.25, 0.5, 0.5]])
    """
    raise NotImplementedError


def log_likelihood(
    rows: list[dict[str, str]], states: dict[str, list[str]], tables: list[Factor]
) -> float:
    """The logarithm of the probability of all the rows, each drawn independently from `tables`.

    A table may list its variables in any order. It may hold zeros, but no row is impossible. The
    probability of all the rows together may be far too small for a float.

    >>> round(log_likelihood(rows, states, tables), 3)
    -2.249
    """
    raise NotImplementedError


def anomaly_score(
    rows: list[dict[str, str]], states: dict[str, list[str]], tables: list[Factor]
) -> float:
    """How surprising the rows of one track are: minus their average log-likelihood per row.

    >>> round(anomaly_score(rows, states, tables), 3)
    0.562
    """
    raise NotImplementedError


def bic(
    rows: list[dict[str, str]], states: dict[str, list[str]], structure: dict[str, list[str]]
) -> float:
    """The structure's score L - (k / 2) ln N. Higher is better.

    L is the log-likelihood of the N rows, under tables learned from them with no pseudo-count.
    k is the number of free parameters. A variable with s states has s - 1 of them for each
    combination of its parents' states, even for a combination that is in no row.

    >>> round(bic(rows, states, {"Sky": [], "Kite": ["Sky"]}), 3)
    -7.625
    """
    raise NotImplementedError


def best_structure(
    rows: list[dict[str, str]],
    states: dict[str, list[str]],
    candidates: dict[str, dict[str, list[str]]],
) -> str:
    """The name of the candidate structure with the best BIC. If some tie, any of them is right.

    >>> apart, linked = {"Sky": [], "Kite": []}, {"Sky": [], "Kite": ["Sky"]}
    >>> best_structure(rows, states, {"linked": linked, "apart": apart})
    'apart'
    """
    raise NotImplementedError
