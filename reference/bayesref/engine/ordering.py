"""Elimination orders. A variable is one character here, and a scope is a string of them."""

from heapq import heapify, heappop, heappush
from math import prod
from random import Random

Graph = dict[str, set[str]]
Bucket = tuple[str, set[str], int]
"""A variable, its neighbours when it is eliminated, and the entries in a table over them all."""

HOPELESS = 2**50
"""Once a step has this many entries, how the order goes on makes no difference."""

# A search by fill takes about as long, for each variable, as NumPy takes for this many entries.
_SEARCH = 60_000
_EASY, _MOST_EASY = 600, 100
_MOST_SEARCHES = 12


def elimination_order(
    scopes: list[str], sizes: dict[str, int], kept: str, hurried: bool = False
) -> tuple[list[Bucket], int]:
    """An order for the variables that are not `kept`, and the entries that its steps visit.

    `sizes` is in alphabetical order, with `kept` first.
    The quickest heuristic comes first. Slower ones run only if they could save time overall.
    The order is incomplete if the count is `HOPELESS` or more.
    """
    if len(sizes) <= _MOST_EASY and (found := _last_first(scopes, sizes, kept)):
        return found
    order, work = _lightest_first(_graph(scopes, sizes), sizes, kept)
    for attempt in range(1 if hurried else _MOST_SEARCHES):
        if work < _SEARCH * len(sizes) * (attempt + 1) ** 2 or (attempt and work >= HOPELESS):
            break
        graph, limit = _graph(scopes, sizes), min(work, HOPELESS)
        order, work = _least_fill_first(graph, sizes, kept, limit, attempt) or (order, work)
    return order, work


def _last_first(
    scopes: list[str], sizes: dict[str, int], kept: str
) -> tuple[list[Bucket], int] | None:
    """The variables in reverse, if that turns out cheap.

    They are lettered outwards from the query, so on anything like a tree this works inwards.
    """
    spans, size = dict.fromkeys(sizes, ""), sizes.__getitem__
    for scope in scopes:
        if scope:
            spans[max(scope)] += scope
    order, work, limit = [], 0, _EASY * min(len(sizes), 40)
    for variable in reversed(sizes):
        if variable in kept:
            break
        around = set(spans[variable])
        weight = prod(map(size, around))
        work += weight
        if work > limit:
            return None
        around.remove(variable)
        order.append((variable, around, weight))
        if around:
            spans[max(around)] += "".join(around)
    return order, work


def _graph(scopes: list[str], sizes: dict[str, int]) -> Graph:
    """For each variable, those that share a scope with it, itself included."""
    graph: Graph = {variable: set() for variable in sizes}
    for scope in scopes:
        for variable in scope:
            graph[variable].update(scope)
    return graph


def _lightest_first(graph: Graph, sizes: dict[str, int], kept: str) -> tuple[list[Bucket], int]:
    size = sizes.__getitem__
    weights = {v: prod(map(size, clique)) for v, clique in graph.items() if v not in kept}
    heap = list(zip(weights.values(), weights, strict=True))
    heapify(heap)
    order, work = [], 0
    while weights and work < HOPELESS:
        weight, variable = heappop(heap)
        # A weight that has grown is put back only when its old place comes up.
        current = weights.get(variable)
        if current != weight:
            if current is not None:
                heappush(heap, (current, variable))
            continue
        del weights[variable]
        order.append((variable, graph[variable], weight))
        work += weight
        clique = graph[variable]
        clique.remove(variable)
        for other in clique:
            if other in weights:
                around = graph[other]
                around.remove(variable)
                weight = weights[other] // sizes[variable]
                if not clique <= around:
                    weight *= prod(map(size, clique - around))
                    around |= clique
                if weight < weights[other]:
                    heappush(heap, (weight, other))
                weights[other] = weight
    return order, work


def _least_fill_first(
    graph: Graph, sizes: dict[str, int], kept: str, limit: int, attempt: int
) -> tuple[list[Bucket], int] | None:
    """Weighted min-fill, with random noise after the first attempt. None if it reaches `limit`."""
    size, random = sizes.__getitem__, Random(attempt)
    shake = {v: 1 + random.random() * (attempt > 0) for v in sizes}

    def score(variable: str) -> tuple[float, int, str]:
        clique = graph[variable]
        if len(clique) > HOPELESS.bit_length():
            return float("inf"), HOPELESS, variable
        fill = sum([sizes[v] * sum(map(size, clique - graph[v])) for v in clique])
        return fill * shake[variable], prod(map(size, clique)), variable

    scores = {variable: score(variable) for variable in graph if variable not in kept}
    heap = sorted(scores.values())
    order, work = [], 0
    while scores:
        _, weight, variable = entry = heappop(heap)
        if scores.get(variable) != entry:
            continue
        del scores[variable]
        order.append((variable, graph[variable], weight))
        work += weight
        if work >= limit:
            return None
        clique = graph[variable]
        clique.remove(variable)
        changed = set(clique)
        for other in clique:
            graph[other].remove(variable)
            for joined in clique - graph[other]:
                changed |= graph[other] & graph[joined]
            graph[other] |= clique
        for other in changed:
            if other in scores and scores[other] != (entry := score(other)):
                scores[other] = entry
                heappush(heap, entry)
    return order, work
