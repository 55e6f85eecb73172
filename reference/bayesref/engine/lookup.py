"""Check the names in a question against the network."""

from collections.abc import Mapping, Sequence
from numbers import Integral

from bayeskit.network import Network, Node
from bayeskit.text.names import nearest
from bayesref.engine.errors import QueryError

Evidence = Mapping[str, str | int]


def variable(network: Network, name: str) -> Node:
    """The chance or decision node called `name`."""
    node = network.nodes.get(name)
    if node is None:
        raise QueryError(f"the network has no variable {name}.{nearest(str(name), network.nodes)}")
    if node.kind == "utility":
        raise QueryError(f"{name} is a utility, which has no states")
    return node


def variables(network: Network, *groups: Sequence[str]) -> tuple[str, ...]:
    """The names in all the groups, none of which may come twice."""
    names: dict[str, None] = {}
    for group in groups:
        for name in [group] if isinstance(group, str) else group:
            variable(network, name)
            if name in names:
                raise QueryError(f"{name} is named twice")
            names[name] = None
    return tuple(names)


def state_indices(network: Network, evidence: Evidence | None) -> dict[str, int]:
    indices, nodes = {}, network.nodes
    for name, state in evidence.items() if evidence else ():
        try:
            indices[name] = nodes[name].states.index(state)
        except KeyError, ValueError:
            states = variable(network, name).states
            if not (isinstance(state, Integral) and 0 <= int(state) < len(states)):
                listed = ", ".join(states)
                raise QueryError(
                    f"{name} has no state {state!r}; its states are {listed}"
                ) from None
            indices[name] = int(state)
    return indices


def spell(network: Network, indices: Mapping[str, int]) -> str:
    return ", ".join(f"{name}={network.nodes[name].states[at]}" for name, at in indices.items())
