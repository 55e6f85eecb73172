"""What the arcs alone decide."""

from collections.abc import Collection, Iterable, Sequence

from bayeskit.network import Network
from bayesref.engine.lookup import variables


def ancestors(network: Network, names: Iterable[str], cut: Iterable[str] = ()) -> list[str]:
    """`names` and whatever has a path to them outside `cut`. Arcs into a decision cause nothing."""
    found = list(dict.fromkeys(names))
    seen, nodes = {*found, *cut}, network.nodes
    for name in found:
        node = nodes[name]
        if node.kind != "decision":
            for parent in node.parents:
                if parent not in seen:
                    seen.add(parent)
                    found.append(parent)
    return found


def requisite(network: Network, query: Sequence[str], observed: Collection[str]) -> list[str]:
    """The variables whose tables affect `query`, nearest first."""
    nodes, ancestral = network.nodes, [*query, *observed]
    children: dict[str, list[str]] = {name: [] for name in ancestral}
    for name in ancestral:
        node = nodes[name]
        if node.kind == "decision":
            return ancestors(network, [*query, *observed])
        for parent in node.parents:
            if parent in children:
                children[parent].append(name)
            else:
                children[parent] = [name]
                ancestral.append(parent)
    found = list(query)
    seen = set(found)
    for name in found:
        if name not in observed:
            for child in children[name]:
                if child not in seen:
                    seen.add(child)
                    found.append(child)
        for parent in nodes[name].parents:
            if parent not in seen and parent not in observed:
                seen.add(parent)
                found.append(parent)
    return found


def descendants(network: Network, names: Iterable[str]) -> set[str]:
    """`names` and the chance variables that they affect."""
    children, waiting, found = _arcs(network)[1], list(names), set()
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += children[name]
    return found


def _arcs(network: Network) -> tuple[dict[str, tuple[str, ...]], dict[str, list[str]]]:
    """Parents and children, by the arcs into chance variables alone."""
    parents = {
        v: node.parents if node.kind == "chance" else () for v, node in network.nodes.items()
    }
    children: dict[str, list[str]] = {name: [] for name in parents}
    for name, its_parents in parents.items():
        for parent in its_parents:
            children[parent].append(name)
    return parents, children


def _connected(network: Network, sources: Iterable[str], given: Collection[str]) -> set[str]:
    """The variables with an open path to one of `sources` (Shachter's Bayes-ball)."""
    parents, children = _arcs(network)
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
    return _connected(network, xs, set(given)).isdisjoint(ys)
