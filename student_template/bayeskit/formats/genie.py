"""GeNIe's XDSL."""

import re
from collections.abc import Iterator
from itertools import accumulate
from operator import mul

from bayeskit.formats.assembly import ROUNDED, Assembly, numbers
from bayeskit.formats.elements import Element, parse_xml
from bayeskit.netfile.blocks import Fault
from bayeskit.netfile.variables import Kind
from bayeskit.network import Network

_KINDS: dict[str, Kind] = {
    "cpt": "chance",
    "deterministic": "chance",
    "noisymax": "chance",
    "decision": "decision",
    "utility": "utility",
}


def read(text: str, titles: dict[str, str]) -> Network:
    root = parse_xml(text)
    if root.tag != "smile":
        raise Fault(root.line, f"XDSL starts with <smile>, not <{root.tag}>.")
    for dynamic in root.all("dynamic"):
        raise Fault(dynamic.line, "this is a dynamic network. Unroll it in GeNIe first.")
    nodes, assembly = root.one("nodes"), Assembly()
    for node in nodes.children:
        if node.tag in _KINDS:
            states = [_id(state) for state in node.all("state")]
            assembly.declare(_id(node), states, node.line, _KINDS[node.tag])
        elif node.tag != "mau":
            raise Fault(
                node.line, f"{_id(node)} is a node of the type <{node.tag}>, which is not read."
            )
    weights, genie = _weights(nodes), root.one("extensions").one("genie")
    titles.update(_titles(genie))
    for node in nodes.all(*_KINDS):
        name, parents = _id(node), node.one("parents").text.split()
        if len(parents) > 1 and node.tag == "cpt" and _lists_parents_backwards(genie):
            parents.reverse()
        rows = assembly.connect(name, parents, node.line)
        if node.tag == "cpt":
            line = node.one("probabilities").line
            assembly.tabulate(name, _numbers(node, "probabilities"), rows, line)
        elif node.tag == "deterministic":
            outcomes = node.one("resultingstates")
            assembly.choose(name, outcomes.text.split(), rows, outcomes.line)
        elif node.tag == "noisymax":
            assembly.tabulate(name, _noisy_max(assembly, node, parents), rows, node.line)
        elif node.tag == "utility":
            values = [weights.get(name, 1) * value for value in _numbers(node, "utilities")]
            assembly.tabulate(name, values, rows, node.one("utilities").line)
    return assembly.network()


def _titles(model: Element) -> Iterator[tuple[str, str]]:
    waiting = [model]
    while waiting:
        waiting += (inside := waiting.pop()).all("submodel")
        yield from ((_id(node), node.one("name").text) for node in inside.all("node"))


def _lists_parents_backwards(genie: Element) -> bool:
    """pyAgrum, at least from 1.17 to 3.3, lets the first parent change fastest, unlike GeNIe."""
    app = re.match(r"aGrUM (\d{1,3})\.(\d{1,3})", genie.attributes.get("app", ""))
    if app and (int(app[1]), int(app[2])) > (3, 3):
        raise Fault(
            genie.line,
            "pyAgrum wrote this file, and some of its versions put the rows of an .xdsl table in "
            "the wrong order. Save the network from pyAgrum as a .bif file.",
        )
    return bool(app)


def _id(element: Element) -> str:
    return element.attributes.get("id", "")


def _numbers(node: Element, tag: str) -> list[float]:
    return numbers(node.one(tag).text.split(), _id(node), node.one(tag).line)


def _weights(nodes: Element) -> dict[str, float]:
    """What each utility counts for in the weighted sums above it. Parents come first in a file."""
    weights: dict[str, float] = {}
    earlier = {_id(node) for node in nodes.all("utility", "mau")}
    for node in reversed(nodes.all("mau")):
        name, parents = _id(node), node.one("parents").text.split()
        shares = _numbers(node, "weights")
        earlier.discard(name)
        if len(shares) != len(parents) or not earlier.issuperset(parents):
            raise Fault(node.line, f"{name} combines utilities other than by a weighted sum.")
        for parent, share in zip(parents, shares, strict=True):
            weights[parent] = weights.get(parent, 0) + share * weights.get(name, 1)
    return weights


def _noisy_max(assembly: Assembly, node: Element, parents: list[str]) -> list[float]:
    """Each cause, and the leak, draws a state of its own, and the earliest state drawn wins.

    A parent's rows are in the order of its `strengths`, not of its states.
    """
    name = _id(node)
    width, sizes = len(assembly.states[name]), [len(assembly.states[each]) for each in parents]
    parameters, strengths = _numbers(node, "parameters"), _numbers(node, "strengths")
    assembly.check_count(name, len(parameters), (sum(sizes) + 1) * width, node.line)
    draws = [parameters[at : at + width] for at in range(0, len(parameters), width)]
    if min(parameters) < 0 or not all(abs(sum(draw) - 1) < ROUNDED for draw in draws):
        raise Fault(node.line, f"{name}'s noisy-MAX parameters are not distributions.")
    # The chance of drawing each state or a later one multiplies across causes.
    tails = [list(accumulate(draw[::-1]))[::-1] for draw in draws]
    rows, start = [tails[-1]], 0
    for parent, size in zip(parents, sizes, strict=True):
        order = strengths[start : start + size]
        if sorted(order) != list(range(size)):
            raise Fault(node.line, f"{name}'s strengths do not rank the states of {parent}.")
        by_state = [tails[start + rank] for rank in sorted(range(size), key=order.__getitem__)]
        rows = [list(map(mul, row, tail, strict=False)) for row in rows for tail in by_state]
        start += size
    return [tail - later for row in rows for tail, later in zip(row, [*row[1:], 0], strict=True)]
