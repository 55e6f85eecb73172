"""A network's tables, entries and diagram, and which of them would give marks away."""

import re
from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from functools import lru_cache

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.network_sheets import table_grid
from bayesgrade.result import Grid
from bayeskit.network import Network, Node
from bayeskit.text.expression import ExpressionError, read_query, states_of
from bayeskit.text.names import find_name, nearest, true_state, unquote
from bayeskit.text.numbers import write_number
lazy from bayesgrade.drawing import network_svg

MOST_ROWS = 1024


class PlaceholderError(ValueError):
    """The cause; whoever catches it knows the file and the line."""


@dataclass(frozen=True)
class Secrets:
    """For each variable, a question that gives marks for its parents, or for its table."""

    parents: dict[str, str]
    tables: dict[str, str]


def secrets(compiled: Compiled, file: str) -> Secrets:
    """A file that the kit hands out has no secrets."""
    source, found = compiled.source, Secrets({}, {})
    path = (source.folder / file).resolve()
    if any(path == (source.folder / name).resolve() for name in compiled.assignment.files):
        return found
    for name, ids in source.readers.items():
        # Some file systems ignore case.
        if str((source.folder / name).resolve()).casefold() != str(path).casefold():
            continue
        for id in ids:
            part = source.parts.get(id)
            if part and part.network:
                found.parents.update(dict.fromkeys(part.network.secret_parents, id))
                found.tables.update(dict.fromkeys(part.network.secret_tables, id))
    return found


def find_node(network: Network, typed: str) -> Node:
    """A variable that has a table."""
    name = find_name(unquote(typed), network.nodes)
    if name is None:
        raise PlaceholderError(f"there is no variable {typed}.{nearest(typed, network.nodes)}")
    if network.nodes[name].kind == "decision":
        raise PlaceholderError(f"{name} is a decision, so it has no table.")
    return network.nodes[name]


def node_grid(network: Network, node: Node) -> Grid:
    if len(node.table) > MOST_ROWS * (len(node.states) or 1):
        raise PlaceholderError(f"the table of {node.name} has more than {MOST_ROWS:,} rows.")
    return table_grid(network, node, exactly)


def entry(network: Network, written: str) -> tuple[Node, float]:
    """`P(Late=1 | Rain=0)`, or for a utility `Sales(Plan=Now, Rot=1)`."""
    call = re.fullmatch(r"(.+?)\s*\((.*)\)", written)
    if not call:
        raise PlaceholderError("write an entry as P(X=1 | Y=0), or for a utility as Name(Y=0).")
    utilities = {name: node for name, node in network.nodes.items() if node.kind == "utility"}
    utility = find_name(unquote(call[1]), utilities)
    if not utility and call[1].casefold() not in ("p", "pr"):
        raise PlaceholderError(f"there is no utility {call[1]}.{nearest(call[1], utilities)}")
    try:
        query = read_query(f"P({call[2]})", states_of(network))
    except ExpressionError as error:
        raise PlaceholderError(f"{error}.".replace("?.", "?").replace("..", ".")) from None
    node = utilities[utility] if utility else find_node(network, query.variables[0])
    names = list(node.parents) if utility else [*node.parents, node.name]
    event = query.asked | query.given
    several = not utility and len(query.asked) > 1
    if several or set(event) != set(names) or any(len(each) > 1 for each in event.values()):
        needs = ", ".join(names)
        raise PlaceholderError(f"an entry of {node.name} needs one state for each of {needs}.")
    at = 0
    for name in names:
        states = network.nodes[name].states
        state = event[name][0] if event[name] else true_state(states)
        if state is None:
            raise PlaceholderError(f"give {name} a state: {', '.join(states)}.")
        at = at * len(states) + state
    return node, float(node.table[at])


def exactly(number: float) -> str:
    """The number that marking uses, without the rounding error of a float such as `1 - 0.9`."""
    written = write_number(number)
    if len(written) <= 15:
        return written
    complement = write_number(1 - number)
    if fraction := re.fullmatch(r"(\d+)/(\d+)", complement):
        return f"{int(fraction[2]) - int(fraction[1])}/{fraction[2]}"
    return f"{number:.12g}"


def diagram(network: Network) -> bytes:
    """An SVG picture. Variants differ only in their numbers, so they share it."""
    return _drawn(tuple(replace(node, table=()) for node in network.nodes.values()))


def described(nodes: Iterable[Node]) -> str:
    """The diagram in words, for those who cannot see it."""
    arcs = [f"{', '.join(node.parents)} to {node.name}" for node in nodes if node.parents]
    return f"A network with arcs from {'; '.join(arcs)}" if arcs else "A network with no arcs"


@lru_cache(maxsize=64)
def _drawn(nodes: tuple[Node, ...]) -> bytes:
    svg = network_svg(Network({node.name: node for node in nodes}))
    return re.sub(r'(?s)class="node">.*?</g>', _centred, svg).encode()


def _centred(node: re.Match[str]) -> str:
    """Graphviz places a name by its left edge, for a font that the reader may not have."""
    edges = [
        float(x)
        for x in re.findall(r'(?:cx="|points="| )(-?[\d.]+)[,"]', node[0].partition("<text")[0])
    ]
    middle = f'text-anchor="middle" x="{(min(edges) + max(edges)) / 2:.2f}"'
    return re.sub(r'text-anchor="start" x="[^"]*"', middle, node[0], count=1)
