"""A student's network file, in the names and states that the question uses."""

from collections.abc import Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from bayesgrade.intake.submission import Text
from bayeskit.formats import READERS, parse_network, suffix_of
from bayeskit.netfile import NetworkError, Reading, Variable, read_leniently
from bayeskit.network import Node
from bayeskit.text.names import Names, find_state, nearest

MOST_ENTRIES = 500_000
LONGEST_FILE = 250_000

Variables = dict[str, Variable]


@dataclass(frozen=True)
class Asked:
    """A variable as the template shows it, and the marks for its parents and its table."""

    states: tuple[str, ...]
    kind: str
    parents: float
    table: float


def has_work(text: Text) -> bool:
    """Whether the file has anything besides comments."""
    return any(line.strip()[:1] not in ("", "#") for line in text.text.splitlines())


def read_student_file(
    text: Text, asked: Mapping[str, Asked], given: Sequence[Node], free_names: bool
) -> Reading:
    """Every variable that is asked for is in the reading, if only with an error."""
    expected = tuple((name, each.states) for name, each in asked.items())
    try:
        reading = _read(text.text, text.path, expected, free_names)
    except NetworkError as refusal:
        return Reading({}, (refusal,))
    if not reading.variables:
        return reading
    variables = dict(reading.variables)
    others = [name for name in variables if name not in asked]
    orders = {}
    for name, wanted in asked.items():
        found = variables.get(name)
        if found is None:
            near = nearest(name, others[:200]).replace("Did you mean", "Is it").rstrip()
            error = NetworkError(text.path, 0, f"{name} is missing.{near}")
            variables[name] = Variable(name, 0, states=wanted.states, error=error, blank=True)
        elif found.kind != wanted.kind and not found.error:
            cause = f"{name} is a {wanted.kind} node in this question: write 'kind: {wanted.kind}'."
            variables[name] = replace(_failed(found, text, cause), table=None)
        elif not found.states:
            variables[name] = replace(found, states=wanted.states)
        elif (order := _state_order(wanted.states, found.states)) is not None:
            orders[name] = order, wanted.states
        elif not free_names:
            cause = f"{name} has the states {', '.join(wanted.states)} in this question."
            variables[name] = replace(_failed(found, text, cause), table=None)
    variables = restate(variables, orders)
    for node in given:
        own = variables[node.name]
        if own.states != node.states:
            cause = f"{node.name} is given, with the states {', '.join(node.states)}."
            for name, child in variables.items():
                if node.name in (child.parents or ()) and name not in (each.name for each in given):
                    variables[name] = replace(_failed(child, text, cause), table=None)
        table = tuple(node.table)
        variables[node.name] = Variable(
            node.name, own.line, node.kind, node.states, node.parents, table
        )
    return replace(reading, variables=variables)


def restate(
    variables: Variables, orders: Mapping[str, tuple[Sequence[int], tuple[str, ...]]]
) -> Variables:
    """Give variables other states. For each: the old index of each new state, and their names."""
    restated = {}
    for name, variable in variables.items():
        family = [*(variable.parents or ()), *([name] if variable.states else [])]
        axes = [
            list(orders[each][0] if each in orders else range(len(variables[each].states) or 2))
            for each in family
        ]
        if variable.table and any(axis != sorted(axis) for axis in axes):
            places = [_place(setting, axes) for setting in product(*axes)]
            slack = {
                new: variable.slack[old] for new, old in enumerate(places) if old in variable.slack
            }
            variable = replace(
                variable, table=tuple(variable.table[at] for at in places), slack=slack
            )
        restated[name] = replace(variable, states=orders[name][1]) if name in orders else variable
    return restated


def _place(setting: Sequence[int], axes: Sequence[Sequence[int]]) -> int:
    place = 0
    for state, axis in zip(setting, axes, strict=True):
        place = place * len(axis) + state
    return place


def _state_order(wanted: Sequence[str], own: Sequence[str]) -> list[int] | None:
    order = [at for state in wanted if (at := find_state(state, own)) is not None]
    return order if len(set(order)) == len(wanted) == len(own) else None


def _failed(variable: Variable, text: Text, cause: str) -> Variable:
    return replace(variable, error=NetworkError(text.path, variable.line, cause), blank=False)


@lru_cache(maxsize=8)
def _read(
    text: str, path: str, states: tuple[tuple[str, tuple[str, ...]], ...], free_names: bool
) -> Reading:
    """Remembered, since a build marks the model's file again for each known mistake."""
    expected = dict(states)
    if len(text) > LONGEST_FILE:
        raise NetworkError(path, 0, f"it is longer than {LONGEST_FILE:,} characters.")
    if suffix_of(path) not in READERS:
        return read_leniently(text, path, expected, MOST_ENTRIES, free_names)
    nodes = parse_network(text, path, expected).nodes
    if sum(len(node.table) for node in nodes.values()) > MOST_ENTRIES:
        raise NetworkError(path, 0, "its tables are too large to mark.")
    spellings = Names(expected)
    names = {name: spellings.find(name) or name for name in nodes}
    if len(set(names.values())) < len(names):
        raise NetworkError(path, 0, "two variables have the same name, apart from its case.")
    # Another tool's variables have no line of their own.
    variables = [
        Variable(
            names[name],
            0,
            node.kind,
            node.states,
            tuple(names[parent] for parent in node.parents),
            tuple(node.table),
        )
        for name, node in nodes.items()
    ]
    return Reading({each.name: each for each in variables})
