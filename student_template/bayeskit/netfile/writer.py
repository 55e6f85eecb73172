"""Writing a network in the list-and-table format."""

import json
import re
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Literal

lazy from tabulate import DataRow, TableFormat, tabulate

from bayeskit.netfile.blocks import FIELDS
from bayeskit.network import BOOLEAN, Network, Node
from bayeskit.text.names import true_state
from bayeskit.text.numbers import read_number, write_number

Form = Literal["full", "half"]

_RESERVED = {*FIELDS, "and", "end", "fragment", "repeat", "none", "nil", "null", "node", "variable"}


def write_network(network: Network, form: Form = "full") -> str:
    """Text that `read_network` reads back as exactly this network.

    The half form gives a two-state variable only the rows where it is true (or in its first
    state), unless the other rows would not follow from them to the last digit.
    """
    states = {name: node.states for name, node in network.nodes.items()}
    return "\n".join(write_node(node, states, form) for node in network.nodes.values())


def write_node(node: Node, states: Mapping[str, tuple[str, ...]], form: Form = "full") -> str:
    """One variable's block. `states` holds those of its parents."""
    lines = [*write_heading(node), f"parents: {write_names(node.parents) or 'none'}"]
    settings = list(product(*(map(_state, states[parent]) for parent in node.parents)))
    header = [*map(quote, node.parents)]
    if node.kind == "utility":
        rows = [
            (*setting, write_number(value))
            for setting, value in zip(settings, node.table, strict=True)
        ]
        lines += ["utilities:", *_aligned([(*header, "Utility"), *rows])]
    elif node.kind == "chance":
        width, own = len(node.states), [*map(_state, node.states)]
        spelled = {value: write_number(value) for value in set(node.table)}
        rows = [
            (own[state], *setting, spelled[node.table[at * width + state]])
            for state in _shown_states(node, form)
            for at, setting in enumerate(settings)
        ]
        table = _aligned([(quote(node.name), *header, "Prob"), *rows])
        lines += ["conditional probability distribution:", *table]
    return "\n".join(lines) + "\n"


def write_heading(node: Node) -> list[str]:
    """The lines that name a variable, its kind and its states."""
    lines = [quote(node.name)]
    if node.kind != "chance":
        lines.append(f"kind: {node.kind}")
    if node.states not in (BOOLEAN, ()):
        lines.append(f"states: {', '.join(map(_state, node.states))}")
    return lines


def write_names(names: Iterable[str]) -> str:
    return ", ".join(map(quote, names))


def quote(name: str) -> str:
    plain = re.fullmatch(r"[^\W\d_]\w*", name) and name.lower() not in _RESERVED
    return name if plain else json.dumps(name, ensure_ascii=not name.isprintable())


def _state(name: str) -> str:
    return name if re.fullmatch(r"\d\w*", name, re.ASCII) else quote(name)


def _shown_states(node: Node, form: Form) -> Iterable[int]:
    if form == "half" and len(node.states) == 2:
        shown = true_state(node.states) or 0
        pairs = zip(node.table[shown::2], node.table[1 - shown :: 2], strict=True)
        if all(float(1 - read_number(write_number(p)).exact) == rest for p, rest in pairs):
            return [shown]
    return range(len(node.states))


def _aligned(rows: list[tuple[str, ...]]) -> list[str]:
    cells = DataRow("", " ", "")
    one_space = TableFormat(None, None, None, None, cells, cells, 0, None)
    # Numbers stay as they were spelled, so that the file reads back exactly.
    return tabulate(rows, tablefmt=one_space, disable_numparse=True).split("\n")
