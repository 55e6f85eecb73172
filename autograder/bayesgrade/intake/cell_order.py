"""The order in which to run a notebook's cells.

Top to bottom is what "Run all" does, and sorting by execution count is no substitute: running the
import cell again puts it last. So a cell is only held back, for one of two reasons. It uses a name
that only a later cell binds; or a later cell defines the same function, but was run before it.
"""

import builtins
import heapq
import symtable
import warnings
from collections.abc import Sequence
from itertools import pairwise

from bayesgrade.intake.definitions import find_definitions

_LONGEST_ANALYSED = 100_000


def run_order(texts: Sequence[str], counts: Sequence[int | None]) -> list[int]:
    names = [_names(text) for text in texts]
    first: dict[str, int] = {}
    for index, (bound, _) in enumerate(names):
        for name in bound:
            first.setdefault(name, index)

    waits: list[set[int]] = [set() for _ in texts]
    latest: dict[str, int] = {}
    for index, (bound, used) in enumerate(names):
        for name in used:
            binder = latest.get(name, latest.get("*", first.get(name, first.get("*"))))
            if binder is not None and binder != index:
                waits[index].add(binder)
        latest.update(dict.fromkeys(bound, index))
    for cells in _rival_cells(texts, counts):
        for earlier, later in pairwise(cells):
            waits[later].add(earlier)
    return _earliest_first(waits)


def _names(text: str) -> tuple[set[str], set[str]]:
    """The names that a cell binds, and those that it needs as soon as it runs."""
    definitions = find_definitions(text)
    bound = {each.name for each in definitions if each.kind not in ("method", "stub")}
    stubs = {each.name for each in definitions if each.kind == "stub"}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            symbols = symtable.symtable(text[:_LONGEST_ANALYSED], "cell", "exec").get_symbols()
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return bound, set()
    symbols = [each for each in symbols if not each.is_comp_iter()]
    bound |= {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()} - stubs
    used = {s.get_name() for s in symbols if s.is_referenced()}
    return bound, used - bound - vars(builtins).keys()


def _rival_cells(texts: Sequence[str], counts: Sequence[int | None]) -> list[list[int]]:
    """For each function, the cells that define it, the one to keep coming last."""
    definers: dict[str, dict[int, None]] = {}
    for index, text in enumerate(texts):
        for definition in find_definitions(text):
            if definition.kind in ("def", "class"):
                definers.setdefault(definition.name, {})[index] = None
    run = [count for count in counts if count]
    # A count that occurs twice shows that the kernel was restarted, and then counts say nothing.
    one_kernel = len(run) == len(set(run))
    return [
        sorted(cells, key=lambda index: counts[index] or 0)
        if one_kernel and all(counts[index] for index in cells)
        else list(cells)
        for cells in definers.values()
    ]


def _earliest_first(waits: list[set[int]]) -> list[int]:
    """A topological order that keeps to the page where it can, and where cells wait in a ring."""
    followers: list[list[int]] = [[] for _ in waits]
    for index, awaited in enumerate(waits):
        for other in awaited:
            followers[other].append(index)
    queue = [(bool(awaited), index) for index, awaited in enumerate(waits)]
    heapq.heapify(queue)
    order: dict[int, None] = {}
    while queue:
        _, index = heapq.heappop(queue)
        if index not in order:
            order[index] = None
            for follower in followers[index]:
                waits[follower].discard(index)
                if not waits[follower]:
                    heapq.heappush(queue, (False, follower))
    return list(order)
