"""Netica's DNET-1 text format."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise

from bayeskit.formats.assembly import Assembly, numbers
from bayeskit.formats.scanner import Block, Scanner, words
from bayeskit.netfile.blocks import Fault
from bayeskit.netfile.variables import Kind
from bayeskit.network import Network

_KINDS: dict[str, Kind] = {"NATURE": "chance", "DECISION": "decision", "UTILITY": "utility"}
_INNERMOST = re.compile(r"\(([^()]*)\)")
_MOST_UNNAMED = 1000


def read(text: str, titles: dict[str, str]) -> Network:
    nets = [block for block in Scanner(text, "//").blocks() if block.head[:1] == ["bnet"]]
    if len(nets) != 1:
        raise Fault(nets[1].line if nets else 1, f"the file has {len(nets)} 'bnet' blocks, not 1.")
    assembly = Assembly()
    nodes = [node for node in _nodes(nets[0]) if _declare(assembly, node)]
    for node in nodes:
        name = node.head[1]
        titles[name] = " ".join(node.words("title"))
        rows = assembly.connect(name, node.words("parents"), node.line)
        if assembly.kinds[name] != "decision":
            _table(assembly, node, rows)
    return assembly.network()


def _nodes(net: Block) -> list[Block]:
    """Each `node Name (Classes)`, with the fields that it inherits from `define node Class`."""
    classes: dict[str, Block] = {}
    nodes = []
    for block in net.blocks:
        defines = block.head[:1] == ["define"]
        head = block.head[1:] if defines else block.head
        if head[:1] != ["node"]:
            continue
        if len(head) == 1:
            raise Fault(block.line, "this node has no name.")
        fields = {}
        for base in head[2:]:
            if base not in classes:
                raise Fault(block.line, f"{head[1]} inherits from {base}, which is not defined.")
            fields.update(classes[base].fields)
        node = replace(block, head=head, fields=fields | block.fields)
        if defines:
            classes[head[1]] = node
        else:
            nodes.append(node)
    return nodes


def _declare(assembly: Assembly, node: Block) -> bool:
    """False for a constant: it is a note on the page, or a parameter of an equation."""
    name, kind = node.head[1], "".join(node.words("kind")).upper() or "NATURE"
    if kind in ("CONSTANT", "ASSUME"):
        return False
    if kind not in _KINDS:
        raise Fault(node.line, f"{name} is of the kind {kind}, which cannot be read.")
    if any(delay.strip("0.") for delay in node.words("delays")):
        raise Fault(node.line, f"{name} has a time delay. Expand the network in Netica first.")
    states = [] if kind == "UTILITY" else _states(node)
    if not states and kind != "UTILITY" and _is_continuous(node):
        raise Fault(node.line, f"{name} is continuous. Give it ranges in Netica first.")
    assembly.declare(name, states, node.line, _KINDS[kind])
    return True


def _is_continuous(node: Block) -> bool:
    return node.words("discrete") == ["FALSE"]


def _states(node: Block) -> list[str]:
    if states := node.words("states") or node.words("statetitles"):
        return states
    if levels := node.words("levels"):
        return list(map(" to ".join, pairwise(levels))) if _is_continuous(node) else levels
    count = "".join(node.words("numstates"))
    if count and not (count.isdecimal() and len(count) < 9 and int(count) <= _MOST_UNNAMED):
        raise Fault(node.line, f"{node.head[1]}'s numstates must be from 1 to {_MOST_UNNAMED}.")
    return [f"state{place}" for place in range(int(count or 0))]


def _table(assembly: Assembly, node: Block, rows: int) -> None:
    name = node.head[1]
    states = assembly.states[name]
    given = node.fields.get("probs") or node.fields.get("functable")
    if given is None:
        if "equation" in node.fields:
            cause = f"{name} has an equation but no table. Use Equation to Table in Netica."
            raise Fault(node.line, cause)
        return
    entries = words(given.text)
    if blank := next((entry for entry in entries if entry[:1] in "@*"), None):
        raise Fault(given.line, f"{name}'s table is not filled in: it contains '{blank}'.")
    if states and "probs" not in node.fields:
        assembly.choose(name, _outcomes(node, entries, states, given.line), rows, given.line)
        return
    if not states:
        levels = {f"#{place}": level for place, level in enumerate(node.words("levels"))}
        entries = [levels.get(entry, entry) for entry in entries]
    values = numbers(entries, name, given.line)
    groups = _INNERMOST.findall(given.text) if len(values) < rows * len(states) else []
    if len(groups) == rows:
        # A row in parentheses of its own may leave out its last probability.
        values = []
        for group in groups:
            row = numbers(words(group), name, given.line)
            if len(row) == len(states) - 1:
                row.append(max(0.0, round(1 - sum(row), 15)))
            values += row
    assembly.tabulate(name, values, rows, given.line)


def _outcomes(node: Block, entries: list[str], states: tuple[str, ...], line: int) -> list[str]:
    """A function's values are states' names, their numbers such as `#2`, or real levels."""
    name = node.head[1]
    levels = numbers(node.words("levels"), name, line)
    named = {f"#{place}": state for place, state in enumerate(states)} | {s: s for s in states}
    for entry in dict.fromkeys(entries):
        if entry in named or not levels:
            continue
        [value] = numbers([entry], name, line)
        if _is_continuous(node) and levels == sorted(levels) and levels[0] <= value <= levels[-1]:
            named[entry] = states[min(bisect_right(levels, value), len(states)) - 1]
        elif not _is_continuous(node) and value in levels[: len(states)]:
            named[entry] = states[levels.index(value)]
    return [named.get(entry, entry) for entry in entries]
