"""The values that follow from a student's earlier answers, if one of those was a slip."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import replace
from dataclasses import dataclass
from math import prod

from bayesgrade.questions.inferred.follow_through import takes_work
from bayesgrade.questions.inferred.quantities import evaluate, probability
from bayesgrade.questions.quantities import Ask
from bayeskit.network import Network
from bayeskit.text.expression import Query
from bayesref import engine


@dataclass(frozen=True)
class Stated:
    """A probability that the student gave in an earlier answer."""

    question: str
    query: Query
    value: float
    margin: float
    """They may have gone on with more digits than they wrote."""
    right: bool
    explained: bool
    """Whether a known mistake gives it."""


def can_be_used(earlier: Query, ask: Ask, network: Network) -> bool:
    """Whether the earlier value is an entry of a table, or the probability of the evidence."""
    return bool(_place(earlier, network) or _as_evidence(earlier, 0.5, ask, network))


def followed_from(
    given: float,
    ask: Ask,
    network: Network,
    stated: Sequence[Stated],
    accepts: Callable[[float, float], bool],
) -> list[str]:
    """The earlier questions whose wrong answers lead to `given`. Empty if none do."""
    wrong = [each for each in stated if not each.right and 0 < each.value < 1]
    entries = [each for each in wrong if _place(each.query, network)]
    # Several unexplained rows are no slip: they are made up, or somebody else's.
    places = [_place(each.query, network) for each in entries if not each.explained]
    if len({place[:2] for place in places if place}) > 1:
        return []
    divisors = [each for each in wrong if _as_evidence(each.query, each.value, ask, network)]
    for used in _ways(entries, divisors):
        with suppress(engine.QueryError):
            own = _value(ask, network, used)
            spread = sum(abs(_value(ask, network, [*used, _nudged(each)]) - own) for each in used)
            nearest = min(max(given, own - spread), own + spread)
            changed = _with_entries(network, used)
            if accepts(given, nearest) and takes_work(changed, network, ask, own, accepts):
                return list(dict.fromkeys(each.question for each in used))
    return []


def _ways(entries: list[Stated], divisors: list[Stated]) -> Iterator[list[Stated]]:
    if entries:
        yield entries
    for divisor in divisors:
        yield [divisor]
        if entries:
            yield [*entries, divisor]


def _nudged(stated: Stated) -> Stated:
    """Moved by its margin, towards the middle so that it stays a probability."""
    step = min(stated.margin, 0.25)
    return replace(stated, value=stated.value + (step if stated.value < 0.5 else -step))


def _value(ask: Ask, network: Network, used: Sequence[Stated]) -> float:
    """Of two values for one thing, the later counts."""
    own = _with_entries(network, used)
    for each in reversed(used):
        if _place(each.query, network):
            continue
        if divisor := _as_evidence(each.query, each.value, ask, network):
            return probability(own, Query(ask.query.asked | ask.query.given, {})) / divisor
    return evaluate(own, ask)


def _as_evidence(query: Query, value: float, ask: Ask, network: Network) -> float | None:
    """The probability of the ask's evidence, if the value of `query` gives it."""
    evidence = ask.query.given
    if ask.measure != "P" or query.given or query.asked.keys() != evidence.keys():
        return None
    if query.asked == evidence:
        return value
    (name, some), *others = evidence.items()
    opposite = sorted(some + query.asked[name]) == list(range(len(network.nodes[name].states)))
    return 1 - value if opposite and not others else None


def _place(query: Query, network: Network) -> tuple[str, int, int] | None:
    """The variable, row and state of the table entry that the query asks for, if it is one."""
    [name, *others] = query.asked
    node = network.nodes[name]
    events = (*query.asked.values(), *query.given.values())
    if others or query.given.keys() != set(node.parents) or any(len(e) != 1 for e in events):
        return None
    sizes = [len(network.nodes[parent].states) for parent in node.parents]
    row = sum(query.given[p][0] * prod(sizes[at + 1 :]) for at, p in enumerate(node.parents))
    return name, row, query.asked[name][0]


def _with_entries(network: Network, stated: Sequence[Stated]) -> Network:
    """The rest of each changed row keeps its proportions, and makes up the total."""
    rows: dict[tuple[str, int], dict[int, float]] = {}
    for each in stated:
        if place := _place(each.query, network):
            rows.setdefault(place[:2], {})[place[2]] = each.value
    nodes = dict(network.nodes)
    for (name, row), values in rows.items():
        table, width = list(nodes[name].table), len(nodes[name].states)
        old = table[row * width : (row + 1) * width]
        others = [at for at in range(width) if at not in values]
        rest, left = sum(old[at] for at in others), max(1 - sum(values.values()), 0)
        filled = {at: left * (old[at] / rest if rest else 1 / len(others)) for at in others}
        table[row * width : (row + 1) * width] = [(filled | values)[at] for at in range(width)]
        nodes[name] = replace(nodes[name], table=table)
    return Network(nodes)
