"""The wrong values that known mistakes and early rounding give for a number."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import replace
from math import isclose

import numpy as np

from bayesgrade.authoring.code.generating import hint
from bayesgrade.questions.inferred.quantities import evaluate, probability
from bayesgrade.questions.number import MistakenValue, Public
from bayesgrade.questions.quantities import Ask
from bayeskit.network import Network
from bayeskit.text.expression import Query, states_of
from bayesref import engine
from bayesref.mistakes import Mistake
from bayesref.mistakes import answers as mistakes

_PLACES = (2, 3, 4)
"""What people round to in their working."""


def slips(
    exact: float, wrong: Sequence[tuple[Mistake, float]], public: Public
) -> tuple[MistakenValue, ...]:
    """The mistakes that give a different value here."""
    return tuple(
        MistakenValue(value, public.margin(value), hint(mistake))
        for mistake, value in wrong
        if not isclose(value, exact, rel_tol=1e-9, abs_tol=1e-15)
    )


def slips_of(network: Network, ask: Ask, exact: float, public: Public) -> tuple[MistakenValue, ...]:
    wrong: list[tuple[Mistake, float]] = []
    with suppress(engine.QueryError):
        wrong.extend(_wrong_values(network, ask))
    if ask.measure != "P":
        return slips(exact, [*wrong, (mistakes.SIGN_REVERSED, -exact)], public)
    # People write 0, 0.5 and 1 for many reasons, so those name no mistake.
    found = slips(exact, [*wrong, (mistakes.COMPLEMENT, 1 - exact)], public)
    telling = [
        slip for slip in found if all(abs(slip.value - v) > slip.margin for v in (0, 0.5, 1))
    ]
    scaled = [
        MistakenValue(exact * scale, public.margin(exact) * scale, hint(mistakes.PERCENTAGE_SLIP))
        for scale in (100, 0.01)
        if exact
    ]
    return (*telling, *scaled)


def _wrong_values(network: Network, ask: Ask) -> Iterator[tuple[Mistake, float]]:
    query = ask.query
    misread = mistakes.forgotten_evidence(query)
    if ask.measure == "P":
        misread = mistakes.misread_queries(query, states_of(network))
    for mistake, other in misread:
        with suppress(engine.QueryError):
            yield mistake, evaluate(network, Ask(ask.measure, other))
    if ask.measure == "P":
        yield mistakes.BASE_RATE_IGNORED, evaluate(mistakes.without_base_rates(network), ask)
        yield from mistakes.exclusive_causes(network, query)
    elif ask.measure == "VOI":
        yield from mistakes.misjudged_information(network, query)
    elif ask.measure == "MEU":
        yield from mistakes.misjudged_utilities(network, query.evidence)


def rounded_early(network: Network, ask: Ask, exact: float, public: Public) -> tuple[float, ...]:
    """The wrong values from rounded tables, or from rounding both parts of a division."""
    values = []
    for places in _PLACES:
        with suppress(engine.QueryError):
            if (rounded := _with_rounded_tables(network, places)) is not None:
                values.append(evaluate(rounded, ask))
    if ask.measure == "P" and (given := ask.query.given):
        with suppress(engine.QueryError):
            below = probability(network, Query(given, {}))
            above = exact * below
            values += [round(above, n) / round(below, n) for n in _PLACES if round(below, n)]
            values += [float(f"{above:.{n}g}") / float(f"{below:.{n}g}") for n in _PLACES if below]
    return tuple(dict.fromkeys(value for value in values if not public.accepts(value, exact)))


def _with_rounded_tables(network: Network, places: int) -> Network | None:
    """None if no entry has more places than that."""
    changed = {}
    for name, node in network.nodes.items():
        table = np.round(node.table, places)
        if node.kind == "chance" and np.abs(table - node.table).max() > 1e-12:
            changed[name] = replace(node, table=table.tolist())
    return Network(network.nodes | changed) if changed else None
