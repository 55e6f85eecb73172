"""Posteriors by planned variable elimination."""

from collections.abc import Sequence
from math import exp, inf, isnan, log

import numpy as np

from bayeskit.factor import Factor
from bayeskit.network import Network
from bayesref.engine.errors import MEMORY_LIMIT, ImpossibleEvidence
from bayesref.engine.graph import ancestors, descendants, requisite
from bayesref.engine.kernels import Array
from bayesref.engine.lookup import Evidence, spell, state_indices, variables
from bayesref.engine.plans import Draft, Plan, Table, tabulate
from bayesref.engine.possibility import surely_possible
from bayesref.engine.surveys import Survey, survey

# No intermediate number exceeds 1, so underflow has lost nothing that shows in a total above this.
_SAFE = 1e-150
_MOST_PLANS = 128
_MOST_NORMALISED = 2**14


class Engine:
    """Answers queries on one network. Keep it to ask several: it remembers its plans.

    A query that needs more than `memory_limit` bytes raises `TooLarge` before any work is done.
    """

    def __init__(self, network: Network, memory_limit: int = MEMORY_LIMIT) -> None:
        self.network = network
        self.memory_limit = memory_limit
        self._plans: dict[tuple[tuple[str, ...], tuple[str, ...]], Plan] = {}
        self._survey: tuple[set[str], Survey] | None = None

    def posterior(self, query: Sequence[str], evidence: Evidence | None = None) -> Factor:
        """P(query | evidence), with an axis for each query variable, in that order."""
        names = (query,) if isinstance(query, str) else tuple(query)
        observed = state_indices(self.network, evidence)
        plan = self._plans.get((names, tuple(observed)))
        if plan and plan.posteriors:
            seen, posteriors = plan.posteriors
            values = posteriors[tuple(map(observed.__getitem__, seen))]
            if not isnan(values.item(0)):
                return _factor(names, values.copy())
        if names and observed.keys().isdisjoint(names):
            return _factor(names, self._solve(names, observed)[0])
        free = tuple(name for name in variables(self.network, names) if name not in observed)
        values = self._solve(free, observed)[0]
        padded = np.zeros([len(self.network.nodes[name].states) for name in names])
        padded[tuple(observed.get(name, slice(None)) for name in names)] = values
        return Factor(names, padded)

    def marginals(self, evidence: Evidence | None = None) -> dict[str, Factor]:
        """Every chance variable's posterior, the observed ones included."""
        observed = state_indices(self.network, evidence)
        if self._survey is None or self._survey[0] != observed.keys():
            self._survey = set(observed), survey(self.network, observed, self.memory_limit)
        found: dict[str, Array] = {}
        for names, plan in self._survey[1]:
            tables = plan.run(observed)
            total = float(tables[plan.answers[0]])
            if total > _SAFE:
                answers = [tables[at] / total for at in plan.answers]
            else:
                answers = self._solve_in_logs(plan, observed)[0]
            found.update(zip(names, answers[1:], strict=True))
        nodes = self.network.nodes
        for name, state in observed.items():
            found[name] = np.zeros(len(nodes[name].states))
            found[name][state] = 1
        return {v: _factor((v,), found[v]) for v, node in nodes.items() if node.kind == "chance"}

    def log_evidence(self, evidence: Evidence) -> float:
        """The natural logarithm of P(evidence); minus infinity if it is impossible."""
        try:
            return self._solve((), state_indices(self.network, evidence))[1]
        except ImpossibleEvidence:
            return -inf

    def _solve(self, query: tuple[str, ...], observed: dict[str, int]) -> tuple[Array, float]:
        """The posterior, and the logarithm of the total by which it was normalised."""
        key = query, tuple(observed)
        plan = self._plans.get(key)
        if plan is None:
            if len(self._plans) == _MOST_PLANS:
                del self._plans[next(iter(self._plans))]
            quick = plan = self._plans[key] = self._plan(query, observed)
        else:
            if plan.provisional:
                plan = self._plans[key] = self._plan(query, observed, reused=True)
            if plan.tabulated is None:
                plan.tabulated = tabulate(plan, observed, self.memory_limit // 8 // _MOST_PLANS)
                plan.posteriors = _posteriors(plan.tabulated) if query else None
            quick = plan.tabulated
        joint = quick.run(observed)[quick.answers[0]]
        total = sum(joint.tolist()) if joint.ndim == 1 else float(joint.sum())
        if total > _SAFE:
            return joint / total, log(total)
        [values], logarithm = self._solve_in_logs(plan, observed)
        return values, logarithm

    def _solve_in_logs(self, plan: Plan, observed: dict[str, int]) -> tuple[list[Array], float]:
        tables = plan.run(observed, in_logs=True)
        logarithm = float(np.logaddexp.reduce(tables[plan.answers[0]], axis=None))
        if logarithm == -inf:
            raise ImpossibleEvidence(spell(self.network, observed))
        answers = [np.exp(tables[at] - logarithm) for at in plan.answers]
        return [answer / answer.sum() for answer in answers], logarithm

    def _plan(self, query: tuple[str, ...], observed: dict[str, int], reused: bool = False) -> Plan:
        network, nodes, provisional = self.network, self.network.nodes, False
        if observed and query:
            names = requisite(network, variables(network, query), observed)
            # Evidence that does not affect the query must still be possible.
            others = set(observed).difference(names)
            if doubtful := [v for v in observed if v in others and 0.0 in nodes[v].table]:
                provisional = not reused and surely_possible(network, doubtful, observed)
                names += [] if provisional else ancestors(network, doubtful, observed)
        else:
            names = ancestors(network, variables(network, query) + tuple(observed))
        draft = Draft(network, names, observed, self.memory_limit)
        plan = draft.plan([draft.joint(query)])
        plan.provisional = provisional
        return plan


def _posteriors(tabulated: Plan) -> Table | None:
    if tabulated.steps or tabulated.tables[0].size > _MOST_NORMALISED:
        return None
    seen, joints = tabulated.sliced[0][1] if tabulated.sliced else (), tabulated.tables[0]
    totals = joints.sum(tuple(range(len(seen), joints.ndim)), keepdims=True)
    return seen, joints / np.where(totals > _SAFE, totals, np.nan)


def _factor(names: tuple[str, ...], values: Array) -> Factor:
    """`values` is a new array, so the copy and the checks of `Factor()` would only add time."""
    factor = Factor.__new__(Factor)
    factor.variables, factor.values = names, values
    return factor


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


def settled_marginals(network: Network, evidence: Evidence | None = None) -> dict[str, Factor]:
    """As `marginals`, but leaving out the variables that depend on a decision not in `evidence`."""
    observed = state_indices(network, evidence)
    decisions = [name for name, node in network.nodes.items() if node.kind == "decision"]
    unsettled = descendants(network, [name for name in decisions if name not in observed])
    chance = [
        v for v, node in network.nodes.items() if node.kind == "chance" and v not in unsettled
    ]
    kept = set(ancestors(network, [*chance, *observed]))
    return marginals(Network({v: node for v, node in network.nodes.items() if v in kept}), observed)


def evidence_probability(network: Network, evidence: Evidence) -> float:
    """P(evidence), which is 0 if it is impossible. See `Engine.log_evidence` for long evidence."""
    return exp(Engine(network).log_evidence(evidence))
