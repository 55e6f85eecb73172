"""Where the nodes and arcs of a small graph go in a picture. The kit has no Graphviz to ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from unicodedata import east_asian_width

from bayesgrade.result import Graph

LETTER, PADDING, HEIGHT = 8, 20, 28
"""In pixels: the width of a letter, what a box adds to its name's width, and a box's height."""
GAP, STEP, MARGIN, TIP = 18, 72, 6, 8

type _Slot = int | tuple[int, int, int]
"""A node, or the place where the arc between two nodes crosses a layer."""


@dataclass(frozen=True)
class Box:
    name: str
    x: int
    y: int
    """Its centre."""
    width: int
    height: int = HEIGHT


@dataclass(frozen=True)
class Arrow:
    path: str
    tip: str
    """SVG path data for the line, and for its head."""


@dataclass(frozen=True)
class Picture:
    width: int
    height: int
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


def picture(graph: Graph) -> Picture:
    """Parents are above their children, except for an arc that closes a cycle."""
    depths = _depths(len(graph.nodes), graph.arcs)
    layers: list[list[_Slot]] = [[] for _ in range(max(depths, default=0) + 1)]
    for node, depth in enumerate(depths):
        layers[depth].append(node)
    routes: list[list[_Slot]] = []
    for source, target in graph.arcs:
        step = 1 if depths[source] < depths[target] else -1
        crossed = [
            (source, target, at) for at in range(depths[source] + step, depths[target], step)
        ]
        for slot in crossed:
            layers[slot[2]].append(slot)
        routes.append([source, *crossed, target])
    widths: dict[_Slot, int] = {at: _width(name) for at, name in enumerate(graph.nodes)}
    xs = _places(layers, routes, widths)
    ys = {slot: MARGIN + HEIGHT // 2 + STEP * at for at, row in enumerate(layers) for slot in row}
    return Picture(
        max((xs[slot] + widths.get(slot, 0) // 2 for slot in xs), default=0) + MARGIN,
        2 * MARGIN + HEIGHT + STEP * (len(layers) - 1),
        tuple(Box(name, xs[at], ys[at], widths[at]) for at, name in enumerate(graph.nodes)),
        tuple(
            _arrow([(xs[slot], ys[slot]) for slot in route], widths[route[-1]]) for route in routes
        ),
    )


def _width(name: str) -> int:
    return PADDING + sum(LETTER * (2 if east_asian_width(each) in "WF" else 1) for each in name)


def _depths(count: int, arcs: Sequence[tuple[int, int]]) -> list[int]:
    """Each node's layer. Two nodes with an arc between them never share one."""
    parents = [{source for source, target in arcs if target == node} for node in range(count)]
    children = [{target for source, target in arcs if source == node} for node in range(count)]
    depths: dict[int, int] = {}
    while len(depths) < count:
        waiting = (node for node in range(count) if node not in depths)
        node = min(waiting, key=lambda each: len(parents[each] - depths.keys()))
        placed = (parents[node] | children[node]) & depths.keys()
        depths[node] = max((depths[each] + 1 for each in placed), default=0)
    for node in range(count):
        if children[node] and not parents[node]:
            depths[node] = min(depths[child] for child in children[node]) - 1
    return [depths[node] for node in range(count)]


def _places(
    layers: list[list[_Slot]], routes: Sequence[Sequence[_Slot]], widths: dict[_Slot, int]
) -> dict[_Slot, int]:
    """The x of each slot: near the mean of those that it is joined to, without overlaps."""
    joined: dict[_Slot, list[_Slot]] = {slot: [] for row in layers for slot in row}
    for one, other in (pair for route in routes for pair in pairwise(route)):
        joined[one].append(other)
        joined[other].append(one)
    xs: dict[_Slot, float] = {}
    for row in [*layers, *reversed(layers)] * 4:
        wanted = {
            slot: fmean([xs[each] for each in joined[slot] if each in xs] or [xs.get(slot, 0)])
            for slot in row
        }
        row.sort(key=wanted.__getitem__)
        edge = -float("inf")
        for slot in row:
            half = widths.get(slot, 0) / 2
            xs[slot] = max(wanted[slot], edge + GAP + half)
            edge = xs[slot] + half
        shift = fmean([xs[slot] - wanted[slot] for slot in row] or [0])
        xs |= {slot: xs[slot] - shift for slot in row}
    left = min((x - widths.get(slot, 0) / 2 for slot, x in xs.items()), default=0)
    return {slot: round(x - left) + MARGIN for slot, x in xs.items()}


def _arrow(centres: Sequence[tuple[int, int]], width: int) -> Arrow:
    """A curve that passes straight down through each layer, so that it crosses no box."""
    (x, y), *crossed, (end_x, end_y) = centres
    down = 1 if end_y > y else -1
    half = down * HEIGHT // 2
    # Arcs from different sides end at different places, so that their heads stay apart.
    reach = width // 2 - TIP
    end_x += max(-reach, min(reach, (centres[-2][0] - end_x) // 5))
    if down < 0:
        x, end_x = x + TIP, end_x + TIP
    y, end_y = y + half, end_y - half
    path = f"M{x} {y}"
    for to_x, to_y in [*((at, level - half) for at, level in crossed), (end_x, end_y - down * TIP)]:
        middle = (y + to_y) // 2
        path += f"C{x} {middle} {to_x} {middle} {to_x} {to_y}"
        x, y = to_x, to_y
        if to_y != end_y - down * TIP:
            y += 2 * half
            path += f"V{y}"
    return Arrow(path, f"M{end_x} {end_y}l-4 {-down * TIP}h8z")
