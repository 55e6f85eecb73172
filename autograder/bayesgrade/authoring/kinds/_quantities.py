"""Shared code for the kinds that compute their answer from a network."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import replace
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Annotated

import msgspec

from bayesgrade.authoring.kinds import Entry, Marks
from bayesgrade.authoring.source import Source
from bayesgrade.questions.answers import Unreadable
from bayesgrade.questions.answers.labels import Label
from bayesgrade.questions.quantities import Ask, Follow, Measure
from bayeskit.netfile import read_network
from bayeskit.network import Network
from bayeskit.text.expression import (
    Event,
    ExpressionError,
    Query,
    States,
    observed,
    plain,
    quote,
    read_event,
    read_name,
    read_query,
    states_of,
    write_event,
    write_query,
)
from bayeskit.text.names import true_state
from bayeskit.text.numbers import NumberError
from bayesref import engine

Asks = str | list[str] | dict[str, str]

MOST_VALUES = 64
_MEASURES: dict[str, Measure] = {
    "p": "P",
    "pr": "P",
    "eu": "EU",
    "meu": "MEU",
    "voi": "VOI",
    "vpi": "VOI",
    "best": "best",
}


class Followed(Entry, kw_only=True):
    """A question whose answer may follow from the student's own network."""

    marks: Marks
    follow: str | None = None
    method: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0


@dataclass(frozen=True)
class AskedValues:
    """The values that a question asks for, and all that students may know of them."""

    asks: tuple[Ask, ...]
    labels: tuple[Label, ...]
    states: dict[str, tuple[str, ...]]


@contextmanager
def errors_at(source: Source, id: str, setting: str) -> Iterator[None]:
    """Report an error in what the instructor wrote at the line of its setting."""
    try:
        yield
    except (ExpressionError, NumberError, Unreadable, engine.QueryError) as error:
        raise source.error(id, str(error), setting) from None


def graph_of(
    source: Source, id: str, file: str, order: Sequence[str] | None, setting: str = "order"
) -> Network:
    """The network in `file`, or that network rebuilt in `order`."""
    network = source.network(file, id)
    with errors_at(source, id, setting):
        if order is None:
            return network
        return engine.reorder(network, [read_name(name, states_of(network)) for name in order])


def follow_of(source: Source, id: str, spec: Followed, file: str, true: Network) -> Follow | None:
    """By default, the network that an earlier question asks for and that `file` is the model of."""
    built = [(part, part.network) for part in source.parts.values() if part.network]
    models = {task.file: part.sheets[task.file].solution for part, task in built}
    if spec.follow and spec.follow not in models:
        raise source.error(id, f"no earlier question asks for a network in {spec.follow}", "follow")
    followed = spec.follow
    if followed is None and file:
        model = source.path(file).read_bytes()
        asking = (
            task.file
            for part, task in built
            if task.file == file or (part.model and part.model.read_bytes() == model)
        )
        followed = next(asking, None)
    if not followed:
        return None
    # A reduced network is measured against its own model, since it lacks the other tables.
    handed_in = read_network(models[followed], followed) if spec.follow else true
    reduced = handed_in.nodes.keys() < true.nodes.keys()
    chance = all(node.kind == "chance" for node in true.nodes.values())
    given = next(task.given for _, task in built if task.file == followed)
    return Follow(followed, spec.method, storable(handed_in if reduced and chance else true), given)


def storable(network: Network, tables: bool = True) -> Network:
    return Network(
        {
            name: replace(node, table=tuple(map(float, node.table)) if tables else ())
            for name, node in network.nodes.items()
        }
    )


def read_asks(written: Asks, given: str, network: Network) -> AskedValues:
    states = states_of(network)
    shared = observed(read_event(plain(given), states), states)
    texts = [written] if isinstance(written, str) else written
    groups = [
        _expand(_read_ask(text, shared, network), states)
        for text in (texts.values() if isinstance(texts, dict) else texts)
    ]
    asks = [ask for group in groups for ask in group]
    if not 0 < len(asks) <= MOST_VALUES:
        raise ExpressionError(f"a question may ask for 1 to {MOST_VALUES} values, not {len(asks)}")
    if isinstance(written, dict):
        labels = [
            Label(f"{name} {part.text}".strip())
            for name, group in zip(written, groups, strict=True)
            for part in _labels(group, states)
        ]
    else:
        labels = _labels(asks, states)
    if len({label.text for label in labels}) < len(labels):
        raise ExpressionError("the same value is asked for twice")
    named = {name for each in labels if each.query for name in each.query.asked | each.query.given}
    return AskedValues(tuple(asks), tuple(labels), {name: states[name] for name in sorted(named)})


def write_ask(ask: Ask, states: States) -> str:
    if ask.measure == "MEU":
        return f"MEU({write_event(ask.query.given, states)})".removesuffix("()")
    return ask.measure + write_query(ask.query, states).removeprefix("P")


def _read_ask(text: str, shared: Event, network: Network) -> Ask:
    states = states_of(network)
    call = re.fullmatch(r"(\w+) ?(?:\((.*)\))?", " ".join(plain(text).split()))
    if not call or call[1].casefold() not in _MEASURES:
        forms = "P(...), EU(...), MEU, VOI(...) or best(...)"
        raise ExpressionError(f"{quote(text)} is not of the form {forms}")
    measure, inside = _MEASURES[call[1].casefold()], call[2] or ""
    if measure == "MEU":
        query = Query({}, observed(read_event(inside.lstrip("| "), states), states))
    else:
        query = read_query(f"P({inside})", states)
    for name, some in shared.items():
        if name in query.asked or query.given.get(name, some) != some:
            raise ExpressionError(f"{quote(text)} and `given` disagree about {name}")
    wanted = "decision" if measure in ("EU", "best") else "chance"
    for name in query.asked:
        if network.nodes[name].kind != wanted:
            raise ExpressionError(f"{measure} asks about a {wanted} node, and {name} is not one")
    if measure in ("VOI", "best") and any(query.asked.values()):
        raise ExpressionError(f"{quote(text)} must name its variable without a value")
    if measure == "best" and len(query.asked) > 1:
        raise ExpressionError(f"{quote(text)} must name one decision")
    return Ask(measure, Query(query.asked, query.given | shared))


def _expand(ask: Ask, states: States) -> list[Ask]:
    """A distribution as its separate values. A lone yes/no variable needs only one."""
    asked = ask.query.asked
    free = [name for name, some in asked.items() if not some]
    if ask.measure not in ("P", "EU"):
        return [ask]
    if ask.measure == "P" and len(asked) == 1 and free and true_state(states[free[0]]) is not None:
        return [Ask("P", Query(observed(asked, states), ask.query.given))]
    if prod(len(states[name]) for name in free) > MOST_VALUES:
        raise ExpressionError(f"that distribution has more than {MOST_VALUES} values")
    rows = product(*([(at,) for at in range(len(states[name]))] for name in free))
    events = (asked | dict(zip(free, row, strict=True)) for row in rows)
    return [Ask(ask.measure, Query(event, ask.query.given)) for event in events]


def _labels(asks: Sequence[Ask], states: States) -> list[Label]:
    """Label each ask with the part that differs from the other asks."""
    if len(asks) == 1:
        return [Label("")]
    if len({ask.measure for ask in asks}) > 1:
        return [Label(write_ask(ask, states)) for ask in asks]
    asked = _own_terms([ask.query.asked for ask in asks])
    given = _own_terms([ask.query.given for ask in asks])
    if not all(asked) and not (all(given) and not any(asked)):
        return [Label(write_ask(ask, states), ask.query) for ask in asks]
    queries = [Query(*sides) for sides in zip(asked, given, strict=True)]
    if any(asked) and any(given):
        return [Label(write_query(query, states)[2:-1], query) for query in queries]
    events = asked if any(asked) else given
    return [Label(_brief(e, events, states), q) for e, q in zip(events, queries, strict=True)]


def _own_terms(events: Sequence[Event]) -> list[Event]:
    return [
        {name: some for name, some in event.items() if any(e.get(name) != some for e in events)}
        for event in events
    ]


def _brief(event: Event, events: Sequence[Event], states: States) -> str:
    """A lone state's name, or a lone variable's if it is true or all ask for the same state."""
    (name, some), *others = event.items()
    true = true_state(states[name])
    if not others and len(some) == 1:
        mentions = sum(name in each for each in events)
        if true is None and mentions == len(events) and not states[name][some[0]][0].isdigit():
            return states[name][some[0]]
        picked = {states[other][at] for each in events for other in each for at in each[other]}
        if mentions == 1 and (some == (true,) or (true is None and len(picked) == 1)):
            return name
    return write_event(event, states)
