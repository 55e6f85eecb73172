"""A quick proof that evidence is possible, so that irrelevant parts can be left out."""

from collections.abc import Mapping
from itertools import islice, product
from random import Random

from bayeskit.network import Network, Node

_MOST_ROWS = 256
_MOST_RETREATS = 24


def surely_possible(network: Network, names: list[str], observed: Mapping[str, int]) -> bool:
    """Whether states were found for the ancestors of `names` under which no table gives zero.

    Where a table leaves only zeros, one of its variables is chosen afresh, and that variable's
    other tables are checked again. The search soon gives up, so False proves nothing.
    """
    nodes, chosen, waiting = network.nodes, dict(observed), list(names)
    random, retreats = None, 0
    for at, name in enumerate(waiting):
        node = nodes[name]
        while (newly := _choose(nodes, node, chosen)) is None:
            doubted = [v for v in (name, *node.parents) if v in chosen and v not in observed]
            retreats += 1
            if not doubted or retreats > _MOST_RETREATS:
                return False
            random = random or Random(0)
            dropped = random.choice(doubted)
            del chosen[dropped]
            checked = dict.fromkeys(waiting[:at])
            waiting += [v for v in checked if dropped in nodes[v].parents and v != name]
        waiting += newly
    return True


def _choose(nodes: Mapping[str, Node], node: Node, chosen: dict[str, int]) -> list[str] | None:
    """Give states to the rest of a table's variables, and return them. None if all give zero."""
    place, step, free, steps = 0, 1, [], []
    for name in (node.name, *node.parents[::-1]):
        following = step * len(nodes[name].states)
        if name in chosen:
            place += step * chosen[name]
        else:
            free.append(name)
            steps.append(range(0, following, step))
        step = following
    if node.table[place] > 0:
        for name in free:
            chosen[name] = 0
        return free
    for offsets in islice(product(*steps), _MOST_ROWS):
        if node.table[place + sum(offsets)] > 0:
            for name, options, offset in zip(free, steps, offsets, strict=True):
                chosen[name] = offset // options.step
            return free
    return None
