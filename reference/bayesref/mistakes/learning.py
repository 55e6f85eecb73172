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
    "Your table holds the counts undivided, or divided by the wrong total.",
    "Which entries of a conditional table must add up to 1?",
)
PSEUDO_COUNT_IGNORED = Mistake(
    "pseudo-count-ignored",
    "Your table is the one for a pseudo-count of 0, or of 1, whatever is asked for.",
    "Change the pseudo-count. Does your table move?",
)
PSEUDO_COUNT_TOTAL = Mistake(
    "pseudo-count-total",
    "Your table adds the pseudo-count to each count, but the wrong amount to their total.",
    "If every state gains some imagined cases, how many does the setting gain?",
)
UNSEEN_SETTING = Mistake(
    "unseen-setting",
    "Your code goes wrong just when a setting of the parents has no count at all.",
    "What do you divide by there, and what does the docstring ask for?",
)
LOGARITHM_BASE = Mistake(
    "logarithm-base",
    "Your answer is what comes of logarithms to base 2 or 10.",
    "Which logarithm does the docstring ask for?",
)
LOG_OF_SUM = Mistake(
    "log-of-sum",
    "Your answer is what comes of adding the rows' probabilities.",
    "How do the probabilities of independent cases combine, and what does a logarithm make of it?",
)
PRODUCT_UNDERFLOWS = Mistake(
    "product-underflows",
    "Your code goes wrong just when the rows' probability is too small for a float.",
    "Do you need the product itself in order to get its logarithm?",
)
TOTAL_FOR_AVERAGE = Mistake(
    "total-for-average",
    "Your score is for the whole track, and not for each row.",
    "Should an ordinary voyage look stranger just for being longer?",
)
SCORE_SIGN = Mistake(
    "score-sign",
    "Your answer is what comes of taking the score the other way up.",
    "By the docstring, what does a higher score mean?",
)
PARAMETERS_MISCOUNTED = Mistake(
    "parameters-miscounted",
    "Your penalty counts every entry of the tables, or leaves out settings that never occur.",
    "How many numbers must you be told before you can fill in the rest of a table?",
)
PENALTY_FORMULA = Mistake(
    "penalty-formula",
    "Your score has the right fit and the right parameters, but charges the wrong amount for each.",
    "By the docstring, what does one more free parameter cost?",
)
FIT_ALONE = Mistake(
    "fit-alone",
    "Your answer is what comes of judging by the log-likelihood alone.",
    "Can adding an arc ever make the fit worse?",
)
SMOOTHED_FIT = Mistake(
    "smoothed-fit",
    "Your score is what comes of learning the tables with a pseudo-count of 1.",
    "Which tables make the rows as likely as the structure allows?",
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
