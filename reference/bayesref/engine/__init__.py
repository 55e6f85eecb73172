"""Exact answers on networks, decision networks and MDPs of any size that fits in memory.

Evidence maps a variable to a state's name (a `str`) or its index (an `int`). A distribution comes
back as a `Factor`, whose axes follow the query and whose indices follow each node's `states`.
A question that has no answer raises `QueryError`, whose message can be shown to a user.

>>> from bayeskit import Network, Node
>>> network = Network({
...     "Rain": Node("Rain", ("no", "yes"), (), [0.8, 0.2]),
...     "Late": Node("Late", ("no", "yes"), ("Rain",), [0.9, 0.1, 0.4, 0.6]),
... })
>>> posterior(network, ["Rain"], {"Late": "yes"}).values.round(3)
array([0.4, 0.6])
>>> independence(network, ["Rain"], ["Late"]).holds
False
"""

from bayesref.engine.decisions import (
    Policy,
    Rule,
    Strategy,
    best_strategy,
    expected_utility,
    value_of_information,
)
from bayesref.engine.errors import ImpossibleEvidence, NotYetKnown, QueryError, TooLarge
from bayesref.engine.exact import exact_posterior
from bayesref.engine.graph import d_separated
from bayesref.engine.independences import (
    Independence,
    Witness,
    independence,
    minimal_parents,
    parameter_count,
    reorder,
    smallest_parent_sets,
)
from bayesref.engine.inference import (
    Engine,
    conditional,
    evidence_probability,
    marginals,
    posterior,
    probability,
    settled_marginals,
)
from bayesref.engine.lookup import Evidence
from bayesref.engine.sweeps import (
    Solution,
    SparseMDP,
    Sweeps,
    sparse_value_iteration,
    value_iteration,
)

__all__ = [
    "Engine",
    "Evidence",
    "ImpossibleEvidence",
    "Independence",
    "NotYetKnown",
    "Policy",
    "QueryError",
    "Rule",
    "Solution",
    "SparseMDP",
    "Strategy",
    "Sweeps",
    "TooLarge",
    "Witness",
    "best_strategy",
    "conditional",
    "d_separated",
    "evidence_probability",
    "exact_posterior",
    "expected_utility",
    "independence",
    "marginals",
    "minimal_parents",
    "parameter_count",
    "posterior",
    "probability",
    "reorder",
    "settled_marginals",
    "smallest_parent_sets",
    "sparse_value_iteration",
    "value_iteration",
    "value_of_information",
]
