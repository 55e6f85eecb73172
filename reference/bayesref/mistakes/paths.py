"""Mistakes in d-separation, each a change to one rule about paths."""

from collections.abc import Callable, Iterator
from functools import partial

from bayesref.independence import d_separated
from bayesref.mistakes import Mistake, Variation

COLLIDER_RULE = Mistake(
    "collider-rule",
    "It looks like you use a wrong rule for a collider, "
    "a node where both arcs of the path point in.",
    "You know that an effect happened, or you see a sign of it. Then you learn about one cause. "
    "Does your belief in the other cause change?",
)
ONE_PATH_ONLY = Mistake(
    "one-path-only",
    "It looks like you stop after you find one blocked path.",
    "Have you listed every path between them?",
)
DIRECTED_PATHS_ONLY = Mistake(
    "directed-paths-only",
    "It looks like you follow arcs only in the direction that they point.",
    "Can an effect tell you something about its cause, and so about another effect?",
)
FIRST_OF_EACH_SET = Mistake(
    "first-of-each-set",
    "It looks like you check only one node of a set.",
    "For two sets to be separated, which pairs of nodes must be separated?",
)
ANSWER_INVERTED = Mistake(
    "connected-for-separated",
    "Every answer is the opposite of the right one.",
    "Does True mean that some path is open, or that no path is open?",
)

Names = list[str]
Graph = dict[str, Names]
Opens = Callable[[Graph, str, Names], bool]
"""Whether a collider lets a path through, given the observed nodes."""


def routes(parents: Graph, path: Names, ys: Names, order: str = "listed") -> Iterator[Names]:
    """Depth first, trying the neighbours as the graph lists them, "up" first or "down" first."""
    here = path[-1]
    if here in ys:
        yield path
        return
    up, down = parents[here], [node for node in parents if here in parents[node]]
    for node in {"listed": [*parents], "up": up + down, "down": down + up}[order]:
        if node not in path and node in up + down:
            yield from routes(parents, [*path, node], ys, order)


def seen_below(parents: Graph, node: str, given: Names, depth: int = 99) -> bool:
    children = [child for child in parents if node in parents[child] and depth]
    return node in given or any(seen_below(parents, child, given, depth - 1) for child in children)


def is_open(parents: Graph, path: Names, given: Names, opens: Opens = seen_below) -> bool:
    return all(
        opens(parents, node, given) if {before, after} <= {*parents[node]} else node not in given
        for before, node, after in zip(path, path[1:], path[2:], strict=False)
    )


def every_route(parents: Graph, xs: Names, ys: Names) -> list[Names]:
    return [path for x in xs for path in routes(parents, [x], ys)]


def with_rule(opens: Opens, parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    return not any(is_open(parents, path, given, opens) for path in every_route(parents, xs, ys))


def any_blocked(parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    found = every_route(parents, xs, ys)
    return not found or not all(is_open(parents, path, given) for path in found)


def shortest_only(parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    shortest = (min(routes(parents, [x], [y]), key=len, default=[]) for x in xs for y in ys)
    return not any(path and is_open(parents, path, given) for path in shortest)


def one_route(order: str, which: int, parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    """Judges each pair by the first or the last route that a search finds."""
    pairs = ([*routes(parents, [x], [y], order)] for x in xs for y in ys)
    return not any(found and is_open(parents, found[which], given) for found in pairs)


def some_open_some_blocked(parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    """Between one pair of nodes, so that which path is tried first decides the answer."""
    pairs = (routes(parents, [x], [y]) for x in xs for y in ys)
    return any(len({is_open(parents, path, given) for path in found}) == 2 for found in pairs)


def any_blocked_per_pair(parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    return all(any_blocked(parents, [x], [y], given) for x in xs for y in ys)


def downstream_only(parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    def follows_arcs(path: Names) -> bool:
        return all(path[at] in parents[path[at + 1]] for at in range(len(path) - 1))

    found = every_route(parents, xs, ys)
    return not any(follows_arcs(path) and is_open(parents, path, given) for path in found)


def first_pair(parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    return d_separated(parents, xs[:1], ys[:1], given)


def connected(parents: Graph, xs: Names, ys: Names, given: Names) -> bool:
    return not d_separated(parents, xs, ys, given)


COLLIDER_RULES: tuple[Opens, ...] = (
    lambda parents, node, given: node not in given,
    lambda parents, node, given: False,
    lambda parents, node, given: True,
    lambda parents, node, given: not seen_below(parents, node, given),
    lambda parents, node, given: node not in given and seen_below(parents, node, given),
    partial(seen_below, depth=0),
    partial(seen_below, depth=1),
)

VARIATIONS = (
    *(Variation(COLLIDER_RULE, "d_separated", partial(with_rule, rule)) for rule in COLLIDER_RULES),
    Variation(ONE_PATH_ONLY, "d_separated", any_blocked),
    Variation(ONE_PATH_ONLY, "d_separated", any_blocked_per_pair, some_open_some_blocked),
    Variation(ONE_PATH_ONLY, "d_separated", shortest_only),
    *(
        Variation(ONE_PATH_ONLY, "d_separated", partial(one_route, order, which))
        for order in ("listed", "up", "down")
        for which in (0, -1)
    ),
    Variation(DIRECTED_PATHS_ONLY, "d_separated", downstream_only),
    Variation(FIRST_OF_EACH_SET, "d_separated", first_pair),
    Variation(ANSWER_INVERTED, "d_separated", connected),
)
