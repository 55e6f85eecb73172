"""The value of an ask on a network, at build time and for a student's own network alike."""

import numpy as np

from bayesgrade.questions.quantities import Ask
from bayeskit.network import Network
from bayeskit.text.expression import Query
from bayesref import engine

MEMORY = 2**27
"""A student's network may be far denser than the true one."""
_NOISE = 1e-11


def evaluate(network: Network, ask: Ask) -> float:
    """Raises QueryError or ExpressionError if the ask has no value on this network."""
    query = ask.query
    if ask.measure == "P":
        return probability(network, query)
    if ask.measure == "parameters":
        return engine.parameter_count(network)
    if ask.measure == "VOI":
        value = engine.value_of_information(network, query.variables, query.evidence)
    else:
        value = engine.expected_utility(network, Query({}, query.asked | query.given).evidence)
    return value if abs(value) > _NOISE else 0.0


def probability(network: Network, query: Query) -> float:
    """Either side of the bar may allow a variable several states."""
    exact = {name: some[0] for name, some in query.given.items() if len(some) == 1}
    loose = {name: some for name, some in query.given.items() if name not in exact}
    joint = engine.Engine(network, MEMORY).posterior([*loose, *query.asked], exact).values
    for axis, some in enumerate(loose.values()):
        joint = joint.take(some, axis)
    total = joint.sum()
    if total == 0:
        raise engine.QueryError("the evidence has probability zero")
    for axis, some in enumerate(query.asked.values(), len(loose)):
        joint = joint.take(some, axis)
    return float(np.sum(joint) / total)


def option_utilities(network: Network, query: Query) -> list[float]:
    """The expected utility of each option of the decision that is asked about."""
    [decision] = query.variables
    options = range(len(network.nodes[decision].states))
    return [evaluate(network, Ask("EU", Query({decision: (at,)}, query.given))) for at in options]


def best_options(network: Network, query: Query) -> tuple[int, ...]:
    utilities = option_utilities(network, query)
    tie = _NOISE * max(map(abs, utilities))
    return tuple(at for at, utility in enumerate(utilities) if utility >= max(utilities) - tie)
