"""Which of an assignment's numbers are those of a shipped one, whose answers anyone can get.

Only numbers are compared, since other titles, names and wording leave the answers as they were.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from bayesgrade import shipped
from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.kinds import traits_of
from bayesgrade.authoring.parameters import Value, fill_settings, options
from bayesgrade.authoring.schema import read_assignment
from bayesgrade.authoring.seeds import is_shipped
from bayesgrade.authoring.source import Source
from bayesgrade.authoring.variants.record import bare_name
from bayesgrade.authoring.variants.usage import named_in, named_in_network
from bayeskit.network import Network

_WORDING = ("title", "rubric", "answer")
type _Tables = Counter[tuple[tuple[float, ...], ...]]
type _Settings = dict[str, Any]


@dataclass(frozen=True)
class Published:
    parameters: frozenset[str]
    """Those that a plain build draws. None holds a number that the instructor chose."""
    entries: dict[str, frozenset[str]]
    """Each entry that has the published numbers, with the parameters that can change them."""
    nearly: tuple[str, ...] = ()
    """Network files that were edited, but still have most of the published tables."""


@dataclass(frozen=True)
class _Shipped:
    usual: dict[str, Value]
    networks: list[_Tables]
    settings: list[_Settings]
    """Of each entry that has parameters or data: its kind, and those settings."""


def published_in(usual: Compiled) -> Published:
    source = usual.source
    uses = {id: named_in(table) for id, table in usual.unfilled.questions.items()}
    in_networks = {file: named_in_network(source, file) for file in source.networks}
    # Those that no placeholder names, such as the seed of generated data.
    indirect = set(source.usual).difference(*uses.values(), *in_networks.values())
    if is_shipped(source.folder):
        typed = [
            id for id, parts in usual.entries.items() if any(p.answer or p.network for p in parts)
        ]
        everything = frozenset(source.usual)
        return Published(everything, dict.fromkeys(typed, everything))
    drawn, entries, nearly = set[str](), dict[str, frozenset[str]](), []
    for each in _all_shipped():
        changed = {n for n, v in source.usual.items() if each.usual.get(bare_name(n), v) != v}
        same = {n for n, v in source.usual.items() if v in each.usual.values()} - changed
        found: dict[str, set[str]] = {}
        for file, network in source.networks.items():
            likeness = max((_likeness(_tables(network), it) for it in each.networks), default=0)
            if likeness == 1 and not in_networks[file] & changed:
                for id in source.readers[file]:
                    found.setdefault(id, set()).update(in_networks[file])
            elif likeness > 0.5:
                nearly.append(file)
        for id, table in usual.assignment.questions.items():
            if any(_settings(table, list(it), source) == it for it in each.settings):
                found.setdefault(id, set()).update(uses[id], indirect if "data" in table else ())
        theirs = set().union(
            *(it for it in (*uses.values(), *in_networks.values()) if it & changed)
        )
        drawn |= set().union(*found.values()) & same - theirs
        entries |= {id: frozenset(names) for id, names in found.items() if id in usual.entries}
    return Published(frozenset(drawn), entries, tuple(dict.fromkeys(nearly)))


@cache
def _all_shipped() -> list[_Shipped]:
    return [_read(name) for name in shipped.names()]


def _read(name: str) -> _Shipped:
    assignment, text = read_assignment(folder := shipped.ASSIGNMENTS / name)
    usual = {name: options(each).usual for name, each in assignment.parameters.items()}
    source = Source(folder, text, 0, values=usual, usual=usual)
    tables = assignment.questions.values()
    files = {file for table in tables for file in _network_files(table)}
    settings = []
    for table in tables:
        names = [
            n for n, it in table.items() if n == "data" or (named_in(it) and n not in _WORDING)
        ]
        if names and not any(_network_files(table)):
            settings.append(_settings(fill_settings(table, usual), ["kind", *names], source))
    return _Shipped(usual, [_tables(source.network(file)) for file in files], settings)


def _network_files(table: _Settings) -> Iterator[str]:
    if "network" in table:
        yield table["network"]
    elif model_file := traits_of(table).model_file:
        yield model_file(table)


def _settings(table: _Settings, names: list[str], source: Source) -> _Settings:
    found = {name: table.get(name) for name in names}
    if isinstance(found.get("data"), list) and traits_of(table).data_are_files:
        found["data"] = [source.text(file).split() for file in table["data"]]
    if isinstance(found.get("terrain"), list):
        found["terrain"] = " ".join(table["terrain"])
    return found


def _tables(network: Network) -> _Tables:
    """Without names, and whatever the order of the variables and of their parents."""
    found: _Tables = Counter()
    for node in network.nodes.values():
        cells, width = [round(cell, 9) for cell in node.table], len(node.states) or 1
        if cells:
            rows = (tuple(cells[at : at + width]) for at in range(0, len(cells), width))
            found[tuple(sorted(rows))] += 1
    return found


def _likeness(mine: _Tables, theirs: _Tables) -> float:
    """It is 1 if variables were only added or removed. One table in common may be chance."""
    shared = (mine & theirs).total()
    return shared / min(mine.total(), theirs.total()) if shared > 1 else 0
