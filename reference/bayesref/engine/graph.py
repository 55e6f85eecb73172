"""What the arcs alone decide."""

from collections.abc import Collection, Iterable, Sequence

from bayeskit.network import Network
from bayesref.engine.lookup import variables


def ancestors(network: Network, names: Iterable[str]) -> list[str]:
    """`names` and whatever has a path to them. The arcs into a decision cause nothing."""
    found = list(dict.fromkeys(names))
    seen, nodes = set(found), network.nodes
    for name in found:
        node = nodes[name]
        if node.kind != "decision":
            for parent in node.parents:
                if parent not in seen:
                    seen.add(parent)
                    found.append(parent)
    return found


def connected(network: Network, sources: Iterable[str], given: Collection[str]) -> set[str]:
    """The variables with an open path to one of `sources` (Shachter's Bayes-ball)."""
    parents = {
        name: node.parents if node.kind == "chance" else () for name, node in network.nodes.items()
    }
    children: dict[str, list[str]] = {name: [] for name in parents}
    for name, its_parents in parents.items():
        for parent in its_parents:
            children[parent].append(name)
    seen: set[tuple[str, bool]] = set()
    waiting = [(name, True) for name in sources]
    while waiting:
        name, from_child = visit = waiting.pop()
        if visit in seen:
            continue
        seen.add(visit)
        if name not in given:
            waiting += [(child, False) for child in children[name]]
        if from_child != (name in given):
            waiting += [(parent, True) for parent in parents[name]]
    return {name for name, _ in seen if name not in given}


def d_separated(
    network: Network, xs: Sequence[str], ys: Sequence[str], given: Sequence[str] = ()
) -> bool:
    """Whether `given` blocks every path between `xs` and `ys`."""
    xs, ys, given = (variables(network, group) for group in (xs, ys, given))
    variables(network, xs, ys, given)
    return connected(network, xs, set(given)).isdisjoint(ys)
