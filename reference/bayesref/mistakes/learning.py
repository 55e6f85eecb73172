"""Mistakes in learning tables, in scoring data and in choosing a structure."""

from collections.abc import Callable
from functools import partial
from math import exp, log, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayeskit import Factor
from bayesref.learning import (
    anomaly_score,
    bic,
    cell,
    free_parameters,
    learn_table,
    log_likelihood,
)
from bayesref.mistakes import Mistake, Variation

COUNTS_WRONGLY_NORMALIZED = Mistake(
    "counts-wrongly-normalized",
    "It looks like you do not divide the counts, or divide them by the wrong total.",
    "Which entries of a conditional table must add up to 1?",
)
PSEUDO_COUNT_IGNORED = Mistake(
    "pseudo-count-ignored",
    "It looks like you always use a pseudo-count of 0, or always 1, instead of the given one.",
    "Try a different pseudo-count. Does your table change?",
)
PSEUDO_COUNT_TOTAL = Mistake(
    "pseudo-count-total",
    "It looks like you add the pseudo-count to each count, but add the wrong amount to the total.",
    "If the count of every state grows, how much does their total grow?",
)
UNSEEN_SETTING = Mistake(
    "unseen-setting",
    "Your code fails only when some combination of the parents' states has a total count of 0.",
    "What do you divide by in that case? What does the docstring ask for?",
)
LOGARITHM_BASE = Mistake(
    "logarithm-base",
    "It looks like you use logarithms with base 2 or base 10.",
    "Which logarithm does the docstring ask for?",
)
LOG_OF_SUM = Mistake(
    "log-of-sum",
    "It looks like you add the probabilities of the rows.",
    "How do you combine the probabilities of independent cases? What is the logarithm of that?",
)
PRODUCT_UNDERFLOWS = Mistake(
    "product-underflows",
    "Your code fails only when the probability of all the rows together is too small for a float.",
    "Do you need the product itself to get its logarithm?",
)
TOTAL_FOR_AVERAGE = Mistake(
    "total-for-average",
    "Your score is the total for the whole track, not the average per row.",
    "Should a normal track get a higher score only because it is longer?",
)
SCORE_SIGN = Mistake(
    "score-sign",
    "It looks like you use the score with the opposite sign.",
    "Read the docstring again. What does a higher score mean?",
)
PARAMETERS_MISCOUNTED = Mistake(
    "parameters-miscounted",
    "Your penalty counts every entry of the tables, "
    "or it skips combinations of the parents' states that never occur.",
    "How many numbers of a table do you need before you can calculate the rest?",
)
PENALTY_FORMULA = Mistake(
    "penalty-formula",
    "Your log-likelihood and your number of parameters are right, "
    "but the penalty for each parameter is wrong.",
    "Read the docstring again. What does one more free parameter cost?",
)
FIT_ALONE = Mistake(
    "fit-alone",
    "It looks like you use only the log-likelihood.",
    "Can adding an arc ever make the log-likelihood lower?",
)
SMOOTHED_FIT = Mistake(
    "smoothed-fit",
    "It looks like you learn the tables with a pseudo-count of 1.",
    "For this structure, which tables make the rows most likely?",
)

Rows = list[dict[str, str]]
States = dict[str, list[str]]
Structure = dict[str, list[str]]
Counts = NDArray[np.float64]


def counted(rows: Rows, states: States, variable: str, parents: list[str]) -> Counts:
    counts = np.zeros([len(states[name]) for name in (variable, *parents)])
    for row in rows:
        counts[cell(row, states, (variable, *parents))] += 1
    return counts


def divided_by(total: Callable[[Counts, float], Any], *case: Any) -> Factor:
    """`total` takes the plain counts and the pseudo-count. A total of 0 gives equal chances."""
    *family, pseudo = case
    counts = counted(*family)
    below = total(counts, pseudo) + np.zeros_like(counts)
    even = np.full_like(counts, 1 / len(counts))
    return Factor([case[2], *case[3]], np.divide(counts + pseudo, below, even, where=below > 0))


def has_unseen(*case: Any) -> bool:
    return case[4] == 0 and not counted(*case[:4]).sum(axis=0).all()


def zeros_if_unseen(*case: Any) -> Factor:
    table = learn_table(*case)
    table.values *= counted(*case[:4]).sum(axis=0) + case[4] > 0
    return table


def log_of_sum(rows: Rows, states: States, tables: list[Factor]) -> float:
    return log(sum(exp(log_likelihood([row], states, tables)) for row in rows))


def fit(rows: Rows, states: States, structure: Structure, pseudo: float = 0) -> float:
    tables = [learn_table(rows, states, *family, pseudo) for family in structure.items()]
    return log_likelihood(rows, states, tables)


def every_entry(rows: Rows, states: States, structure: Structure) -> int:
    return sum(prod(len(states[v]) for v in (name, *structure[name])) for name in structure)


def seen_settings(rows: Rows, states: States, structure: Structure) -> int:
    return sum(
        (len(states[name]) - 1) * len({cell(row, states, tuple(parents)) for row in rows})
        for name, parents in structure.items()
    )


def miscounted(count: Callable[[Rows, States, Structure], int], *case: Any) -> float:
    return fit(*case) - count(*case) * log(len(case[0])) / 2


def charging(price: Callable[[int], float], *case: Any) -> float:
    return fit(*case) - free_parameters(*case[1:]) * price(len(case[0]))


def highest(
    score: Callable[..., float], rows: Rows, states: States, candidates: dict[str, Structure]
) -> str:
    return max(candidates, key=lambda name: score(rows, states, candidates[name]))


def scaled(right: Callable[..., float], by: float, *case: Any) -> float:
    return right(*case) * by


TOTALS: tuple[tuple[Mistake, Callable[[Counts, float], Any]], ...] = (
    (COUNTS_WRONGLY_NORMALIZED, lambda counts, a: 1),
    (COUNTS_WRONGLY_NORMALIZED, lambda counts, a: (counts + a).sum()),
    (COUNTS_WRONGLY_NORMALIZED, lambda counts, a: (counts + a).sum(axis=-1, keepdims=True)),
    (PSEUDO_COUNT_TOTAL, lambda counts, a: counts.sum(axis=0) + a),
    (PSEUDO_COUNT_TOTAL, lambda counts, a: counts.sum(axis=0) + 2 * a),
    (PSEUDO_COUNT_TOTAL, lambda counts, a: counts.sum(axis=0)),
)

VARIATIONS = (
    *(Variation(mistake, "learn_table", partial(divided_by, total)) for mistake, total in TOTALS),
    Variation(
        PSEUDO_COUNT_IGNORED, "learn_table", lambda r, s, v, p, _: learn_table(r, s, v, p, 0)
    ),
    Variation(
        PSEUDO_COUNT_IGNORED, "learn_table", lambda r, s, v, p, _: learn_table(r, s, v, p, 1)
    ),
    Variation(UNSEEN_SETTING, "learn_table", zeros_if_unseen, has_unseen),
    *(
        Variation(LOGARITHM_BASE, "log_likelihood", partial(scaled, log_likelihood, 1 / log(base)))
        for base in (2, 10)
    ),
    Variation(LOG_OF_SUM, "log_likelihood", log_of_sum),
    Variation(SCORE_SIGN, "log_likelihood", partial(scaled, log_likelihood, -1)),
    Variation(
        PRODUCT_UNDERFLOWS,
        "log_likelihood",
        lambda *case: log(exp(log_likelihood(*case))),
        lambda *case: exp(log_likelihood(*case)) == 0,
    ),
    Variation(TOTAL_FOR_AVERAGE, "anomaly_score", partial(scaled, log_likelihood, -1)),
    Variation(SCORE_SIGN, "anomaly_score", partial(scaled, anomaly_score, -1)),
    Variation(PARAMETERS_MISCOUNTED, "bic", partial(miscounted, every_entry)),
    Variation(PARAMETERS_MISCOUNTED, "bic", partial(miscounted, seen_settings)),
    Variation(PENALTY_FORMULA, "bic", partial(charging, log)),
    Variation(PENALTY_FORMULA, "bic", partial(charging, lambda n: 1)),
    Variation(PENALTY_FORMULA, "bic", partial(charging, lambda n: -log(n) / 2)),
    Variation(FIT_ALONE, "bic", fit),
    Variation(SMOOTHED_FIT, "bic", lambda r, s, g: bic(r, s, g) - fit(r, s, g) + fit(r, s, g, 1)),
    Variation(SCORE_SIGN, "bic", partial(scaled, bic, -2)),
    Variation(FIT_ALONE, "best_structure", partial(highest, fit)),
    Variation(SCORE_SIGN, "best_structure", partial(highest, partial(scaled, bic, -1))),
)
