"""A quick proof that evidence is possible, so that irrelevant parts can be left out."""

from collections.abc import Mapping
from itertools import islice, product

from bayeskit.network import Network

_MOST_ROWS = 256


def surely_possible(network: Network, names: list[str], observed: Mapping[str, int]) -> bool:
    """Whether states were found for the ancestors of `names` under which no table gives zero.

    The search never goes back on a choice, so False proves nothing.
    """
    nodes, chosen, waiting = network.nodes, dict(observed), list(names)
    for name in waiting:
        node = nodes[name]
        place, step, free, steps = chosen[name], len(node.states), [], []
        for parent in reversed(node.parents):
            following = step * len(nodes[parent].states)
            if parent in chosen:
                place += step * chosen[parent]
            else:
                free.append(parent)
                steps.append(range(0, following, step))
            step = following
        for offsets in islice(product(*steps), _MOST_ROWS):
            if node.table[place + sum(offsets)] > 0:
                break
        else:
            return False
        for parent, options, offset in zip(free, steps, offsets, strict=True):
            chosen[parent] = offset // options.step
        waiting += free
    return True
