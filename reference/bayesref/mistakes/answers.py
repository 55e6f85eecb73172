"""Mistakes in worked answers: what each one makes of a query, a decision or a graph."""

from collections.abc import Iterator
from itertools import combinations

from bayeskit.expression import Query, States, true_state
from bayesref.mistakes import Mistake

CONDITIONAL_REVERSED = Mistake(
    "conditional-reversed",
    "Your answer is what comes of swapping the two sides of the bar.",
    "Which thing is known, and which is being asked about?",
)
EARLIER_EVIDENCE_FORGOTTEN = Mistake(
    "earlier-evidence-forgotten",
    "Your answer is what comes of conditioning on only part of the evidence.",
    "What else is still known at this point in the story?",
)
EVIDENCE_IGNORED = Mistake(
    "evidence-ignored",
    "Your answer is what comes of leaving the evidence out.",
    "Would your answer move if the opposite had been observed?",
)
UNNORMALISED = Mistake(
    "unnormalised-value",
    "Your answer is the probability of the event and the evidence together.",
    "Once the evidence is known, what must the remaining possibilities add up to?",
)


def misread_queries(query: Query, states: States) -> Iterator[tuple[Mistake, Query]]:
    """The other queries that students answer in this one's place."""
    asked, given = query.asked, query.given
    if not given:
        return
    yield EVIDENCE_IGNORED, Query(asked, {})
    yield UNNORMALISED, Query({**asked, **given}, {})
    # All the subsets of long evidence would match almost any number by chance.
    sizes = range(1, len(given)) if len(given) <= 3 else (1, len(given) - 1)
    for size in sizes:
        for kept in combinations(given, size):
            yield EARLIER_EVIDENCE_FORGOTTEN, Query(asked, {name: given[name] for name in kept})
    known = {}
    for name, some in asked.items():
        true = true_state(states[name])
        if not some and true is None:
            return
        known[name] = some or (true or 0,)
    yield CONDITIONAL_REVERSED, Query(given, known)
    if len(given) > 1:
        for swapped in given:
            rest = {name: some for name, some in given.items() if name != swapped}
            yield CONDITIONAL_REVERSED, Query({swapped: given[swapped]}, {**known, **rest})
