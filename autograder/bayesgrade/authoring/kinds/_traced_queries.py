"""Queries whose traces are checked, solved by the model solution."""

import io
from contextlib import redirect_stdout
from functools import lru_cache
from random import Random
from typing import Any

from bayesgrade.authoring.code.generating import hint
from bayesgrade.authoring.source import Source
from bayesgrade.hints import Hint
from bayesgrade.sandbox.worker.encoding import plain
from bayesgrade.traces.checker import Problem, Weights
from bayesgrade.values import decode
from bayesref.cases.variable_elimination import TASKS, TRACED
from bayesref.mistakes.variable_elimination import VARIATIONS
from bayesref.variable_elimination import inference

MODULE = "variable_elimination"
USES = TASKS["inference"].uses
TRACE_HINTS: tuple[Hint, ...] = tuple(
    dict.fromkeys(hint(each.mistake) for each in VARIATIONS if each.function == "inference")
)


def solve(arguments: Any, decimals: int, weights: Weights) -> tuple[Problem, str]:
    """The problem that the arguments of `inference` pose, and the model's trace."""
    with redirect_stdout(io.StringIO()) as printed:
        answer = inference(*arguments)
    posed: Any = decode(plain([*arguments, answer]))
    tables, query, order, evidence, table = posed
    problem = Problem(tuple(tables), tuple(query), tuple(order), evidence, table, decimals, weights)
    return problem, printed.getvalue()


def generated(source: Source, weights: Weights, hidden: bool) -> tuple[tuple[Problem, ...], ...]:
    return _drawn(source.random("traces", hidden).getstate(), source.decimals, weights)


@lru_cache(maxsize=8)
def _drawn(state: Any, decimals: int, weights: Weights) -> tuple[tuple[Problem, ...], ...]:
    """Every question of every variant asks for the same ones."""
    random = Random()
    random.setstate(state)
    return tuple(
        tuple(solve(plan.draw(random, n), decimals, weights)[0] for n in range(plan.count))
        for plan in TRACED
    )


def stages(weights: Weights) -> str:
    total = weights.evidence + weights.eliminations + weights.product + weights.final
    return (
        f"evidence {weights.evidence / total:.0%}, "
        f"eliminations {weights.eliminations / total:.0%}, "
        f"final product {weights.product / total:.0%}, final factor {weights.final / total:.0%}"
    )
