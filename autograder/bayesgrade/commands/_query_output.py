"""The answers of `bayesgrade query`, each as text and as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from decimal import Context, Decimal
from itertools import product
from math import exp, inf, prod

import numpy as np

from bayesgrade.questions.answers.claims import Claim
from bayesgrade.reports.tables import text_table
from bayesgrade.wording import listed
from bayeskit.network import BOOLEAN, Network, Node
from bayeskit.text.expression import Event, Query, states_of, write_event, write_query
from bayesref import engine, variable_elimination
from bayesref.engine import QueryError

MOST_ROWS = 200_000


@dataclass(frozen=True)
class Answer:
    text: str
    data: object


def has_utility(network: Network) -> bool:
    return any(node.kind == "utility" for node in network.nodes.values())


def joined(query: Query, more: Query) -> Query:
    for name in more.given.keys() & {*query.asked, *query.given}:
        raise QueryError(f"{name} is both in the question and in --given. Remove one of them")
    return Query(query.asked, query.given | more.given)


def probabilities(network: Network, query: Query) -> Answer:
    states = states_of(network)
    allowed, title = query.allowed(states), write_query(query, states)
    settings = product(*([states[name][at] for at in some] for name, some in allowed.items()))
    count = prod(map(len, allowed.values()))
    if count > MOST_ROWS:
        raise QueryError(
            f"the answer has {count:,} rows, over the limit of {MOST_ROWS:,}. Ask for fewer"
        )
    if count == 1 and len(allowed) > 1:
        # One row of a joint costs far less than the whole of it.
        logarithm = _log_chance(network, query.given | allowed) - _log_evidence(
            network, query.given
        )
        values, total = [exp(logarithm)], _format_log(logarithm)
    else:
        _log_evidence(network, query.given)
        widened, evidence = _as_evidence(network, query.given)
        table = engine.posterior(widened, query.variables, evidence).values
        values = table[np.ix_(*allowed.values())].ravel().tolist()
        total = _format(sum(values))
    rows = list(zip(settings, values, strict=True))
    if all(query.asked.values()):
        text = f"{title} = {total}"
    else:
        lines = [(*setting, _format(value)) for setting, value in rows]
        text = f"{title}\n{_table([(*allowed, 'Prob'), *lines])}"
    if len(allowed) == 1:
        return Answer(text, {state: value for (state,), value in rows})
    data = [{"states": dict(zip(allowed, s, strict=True)), "probability": p} for s, p in rows]
    return Answer(text, data)


def marginals(network: Network, query: Query) -> Answer:
    logarithm = _log_evidence(network, query.given)
    found = engine.settled_marginals(*_as_evidence(network, query.given))
    data = {
        name: dict(zip(node.states, found[name].values.tolist(), strict=True))
        for name, node in network.nodes.items()
        if name in found
    }
    rows = [
        (name if place == 0 else "", state, _format(value))
        for name, belief in data.items()
        for place, (state, value) in enumerate(belief.items())
    ]
    lines = [_table([("Variable", "State", "Prob"), *rows])]
    if query.given:
        lines.append(
            f"P({write_event(query.given, states_of(network))}) = {_format_log(logarithm)}"
        )
    if left := [v for v, node in network.nodes.items() if node.kind == "chance" and v not in found]:
        lines.append(f"Not shown, as they depend on a decision that is not given: {listed(left)}")
    summary = {"evidence_probability": exp(logarithm), "log_evidence_probability": logarithm}
    return Answer("\n".join(lines), {"marginals": data, **summary})


def verdict(network: Network, claim: Claim) -> Answer:
    found = engine.independence(network, claim.xs, claim.ys, claim.given)
    separated = engine.d_separated(network, claim.xs, claim.ys, claim.given)
    if witness := found.witness:
        xs, given = _setting(witness.xs), _setting(witness.given)
        condition = f" | {given}" if given else ""
        # Enough figures to tell the two apart.
        figures = next(
            (
                n
                for n in range(6, 17)
                if f"{witness.with_ys:.{n}g}" != f"{witness.without_ys:.{n}g}"
            ),
            17,
        )
        text = (
            f"No: it is false that {claim}.\n"
            f"  P({xs} | {_setting(witness.ys | witness.given)}) = {witness.with_ys:.{figures}g}\n"
            f"  P({xs}{condition}) = {witness.without_ys:.{figures}g}"
        )
    elif separated:
        text = f"Yes: {claim}.\n  Every path between them is blocked, so this holds for any tables."
    else:
        how = "exactly" if found.exact else "to 1 part in a billion"
        text = f"Yes: {claim}.\n  A path between them is open, but the probabilities agree {how}."
    data = {"independent": found.holds, "d_separated": separated, "exact": found.exact}
    return Answer(text, data | {"witness": witness and asdict(witness)})


def decisions(
    network: Network, evidence: dict[str, int], groups: list[list[str]] | None, before: str | None
) -> Answer:
    strategy = engine.best_strategy(network, evidence)
    parts = [f"Expected utility: {_amount(strategy.expected_utility)}"]
    for name, policy in strategy.policies.items():
        rows = [
            (*rule.when.values(), *map(_amount, rule.utilities.values()), " or ".join(rule.best))
            for rule in policy.rules
        ]
        header = (*policy.known, *(f"EU({state})" for state in network.nodes[name].states), "Best")
        parts.append(f"Decision {name}\n{_table([header, *rows])}")
    worth = {
        ", ".join(group): engine.value_of_information(network, group, evidence, before)
        for group in groups or ()
    }
    before = before or next(iter(strategy.policies), None)
    if before and not groups:
        engine.value_of_information(network, [], evidence, before)
        known = {*evidence, *strategy.policies[before].known}
        for name, node in network.nodes.items():
            if node.kind == "chance" and name not in known:
                with suppress(engine.NotYetKnown):
                    worth[name] = engine.value_of_information(network, [name], evidence, before)
    if worth:
        table = _table([(names, _amount(value)) for names, value in worth.items()])
        parts.append(f"Value of information before {before}\n{table}")
    return Answer("\n\n".join(parts), asdict(strategy) | {"value_of_information": worth})


def print_trace(network: Network, query: Query, order: list[str] | None) -> None:
    """The model solution's steps, on the whole network, as a student's program would print them."""
    evidence, factors = query.evidence, network.factors()
    scopes = [set(factor.variables) - evidence.keys() for factor in factors]
    hidden = sorted(set().union(*scopes) - query.asked.keys())
    if order is not None and sorted(order) != hidden:
        raise QueryError(f"--order must list each hidden variable once: {', '.join(hidden)}")
    rows = sum(factor.values.size for factor in factors)
    for name in [*(order or hidden), None]:
        bucket = [scope for scope in scopes if name is None or name in scope]
        span = set().union(*bucket)
        rows += len(bucket) * prod(len(network.nodes[member].states) for member in span)
        if rows > MOST_ROWS:
            raise QueryError(
                f"in this order, the trace would have over {MOST_ROWS:,} rows. Try another --order"
            )
        scopes = [*(scope for scope in scopes if name not in scope), span - {name or ""}]
    for name, node in network.nodes.items():
        if node.states not in (BOOLEAN, ()):
            print(f"# {name}: {', '.join(f'{at} is {s}' for at, s in enumerate(node.states))}")
    variable_elimination.inference(factors, list(query.asked), order or hidden, evidence)


def _as_evidence(network: Network, event: Event) -> tuple[Network, dict[str, int]]:
    """To observe that a variable is in one of several states, add a child that says so."""
    nodes, evidence = dict(network.nodes), {}
    for name, some in event.items():
        if len(some) == 1:
            evidence[name] = some[0]
            continue
        states = range(len(nodes[name].states))
        table = [float((at in some) == truth) for at in states for truth in (False, True)]
        nodes[f"\0{name}"] = Node(f"\0{name}", BOOLEAN, (name,), table)
        evidence[f"\0{name}"] = 1
    return Network(nodes), evidence


def _log_chance(network: Network, event: Event) -> float:
    widened, evidence = _as_evidence(network, event)
    return engine.Engine(widened).log_evidence(evidence)


def _log_evidence(network: Network, given: Event) -> float:
    """Raises an error if the evidence is impossible."""
    logarithm = _log_chance(network, given)
    if logarithm == -inf:
        raise engine.ImpossibleEvidence(write_event(given, states_of(network)))
    return logarithm


def _setting(states: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={state}" for name, state in states.items())


def _format(probability: float) -> str:
    return f"{probability:.6f}" if probability == 0 or probability >= 1e-3 else f"{probability:.6g}"


def _format_log(logarithm: float) -> str:
    if logarithm == -inf or logarithm > -700:
        return _format(exp(logarithm))
    return f"{Context(prec=6, Emin=-(10**9)).exp(Decimal(logarithm)):g}"


def _amount(utility: float) -> str:
    return f"{utility + 0:.6g}" if abs(utility) < 1e4 else f"{utility:.2f}".removesuffix(".00")


def _table(rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"  {line}" for line in text_table(rows))
