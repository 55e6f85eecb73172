"""Posteriors by variable elimination."""

from collections.abc import Sequence
from math import exp, log, prod

import numpy as np
from numpy.typing import NDArray

from bayeskit import Factor, Network
from bayesref.engine.errors import MEMORY_LIMIT, ImpossibleEvidence, QueryError, TooLarge
from bayesref.engine.graph import ancestors
from bayesref.engine.lookup import Evidence, spell, state_indices, variables

Array = NDArray[np.float64]


class Engine:
    """Answers queries on one network. Keep it to ask several: it remembers its plans."""

    def __init__(self, network: Network, memory_limit: int = MEMORY_LIMIT) -> None:
        self.network = network
        self.memory_limit = memory_limit

    def posterior(self, query: Sequence[str], evidence: Evidence | None = None) -> Factor:
        """P(query | evidence), with an axis for each query variable, in that order."""
        names, observed = variables(self.network, query), state_indices(self.network, evidence)
        values, logarithm = self._solve(names, observed)
        if logarithm == -np.inf:
            raise ImpossibleEvidence(
                f"the evidence {spell(self.network, observed)} has probability zero"
            )
        return Factor(names, values)

    def marginals(self, evidence: Evidence | None = None) -> dict[str, Factor]:
        """Every chance variable's posterior, the observed ones included."""
        nodes = self.network.nodes
        return {n: self.posterior([n], evidence) for n in nodes if nodes[n].kind == "chance"}

    def log_evidence(self, evidence: Evidence) -> float:
        """The natural logarithm of P(evidence); minus infinity if it is impossible."""
        return self._solve((), state_indices(self.network, evidence))[1]

    def _solve(self, query: tuple[str, ...], observed: dict[str, int]) -> tuple[Array, float]:
        nodes = self.network.nodes
        needed = ancestors(self.network, [*query, *observed])
        tables: list[tuple[list[str], Array]] = [([], np.ones(()))]
        for name in needed:
            if nodes[name].kind == "decision":
                if name not in observed:
                    raise QueryError(f"the answer depends on the decision {name}: give its value")
                continue
            factor = self.network.factor(name)
            at = tuple(observed.get(v, slice(None)) for v in factor.variables)
            tables.append(([v for v in factor.variables if v not in observed], factor.values[at]))
        tables += [([v], np.eye(len(nodes[v].states))[observed[v]]) for v in query if v in observed]
        hidden = [name for name in needed if name not in query and name not in observed]

        def scope(name: str) -> list[str]:
            return list(dict.fromkeys(v for s, _ in tables if name in s for v in s if v != name))

        def contract(bucket: list[tuple[list[str], Array]], kept: Sequence[str]) -> Array:
            size = 8 * prod(len(nodes[v].states) for v in kept)
            if size > self.memory_limit:
                raise TooLarge(size, self.memory_limit)
            axes: dict[str, int] = {}
            operands = [
                part for s, t in bucket for part in (t, [axes.setdefault(v, len(axes)) for v in s])
            ]
            return np.asarray(np.einsum(*operands, [axes[v] for v in kept]))  # type: ignore

        while hidden:
            name = min(hidden, key=lambda v: prod(len(nodes[m].states) for m in scope(v)))
            hidden.remove(name)
            kept = scope(name)
            message = contract([table for table in tables if name in table[0]], kept)
            tables = [*(table for table in tables if name not in table[0]), (kept, message)]
        values = contract(tables, query)
        total = float(values.sum())
        return (values / total, log(total)) if total else (values, -np.inf)


def posterior(network: Network, query: Sequence[str], evidence: Evidence | None = None) -> Factor:
    """P(query | evidence), with an axis for each query variable, in that order."""
    return Engine(network).posterior(query, evidence)


def probability(network: Network, event: Evidence, evidence: Evidence | None = None) -> float:
    """P(event | evidence), such as `probability(network, {"B": "1"}, {"W": "1"})`."""
    indices = state_indices(network, event)
    return float(posterior(network, list(indices), evidence).values[tuple(indices.values())])


def conditional(
    network: Network, query: Sequence[str], given: Sequence[str], evidence: Evidence | None = None
) -> Factor:
    """P(query | given, evidence) over `query` and then `given`; NaN where `given` is impossible."""
    joint = posterior(network, variables(network, query, given), evidence)
    totals = joint.values.sum(tuple(range(len(variables(network, query)))))
    with np.errstate(invalid="ignore"):
        return Factor(joint.variables, joint.values / totals)


def marginals(network: Network, evidence: Evidence | None = None) -> dict[str, Factor]:
    """Every chance variable's posterior, the observed ones included."""
    return Engine(network).marginals(evidence)


def evidence_probability(network: Network, evidence: Evidence) -> float:
    """P(evidence), which is 0 if it is impossible. See `Engine.log_evidence` for long evidence."""
    return exp(Engine(network).log_evidence(evidence))
