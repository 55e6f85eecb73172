"""Check the names in a question against the network."""

from collections.abc import Mapping, Sequence
from numbers import Integral

from bayeskit.network import Network, Node
from bayesref.engine.errors import QueryError

Evidence = Mapping[str, str | int]


def variable(network: Network, name: str) -> Node:
    """The chance or decision node called `name`."""
    node = network.nodes.get(name)
    if node is None:
        from difflib import get_close_matches

        spellings = {known.lower(): known for known in network.nodes}
        close = get_close_matches(str(name).lower(), spellings, n=1)
        advice = f"; did you mean {spellings[close[0]]}?" if close else ""
        raise QueryError(f"the network has no variable {name}{advice}")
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
    indices = {}
    for name, state in (evidence or {}).items():
        states = variable(network, name).states
        if state in states:
            indices[name] = states.index(state)
        elif isinstance(state, Integral) and 0 <= int(state) < len(states):
            indices[name] = int(state)
        else:
            raise QueryError(f"{name} has no state {state!r}; its states are {', '.join(states)}")
    return indices


def spell(network: Network, indices: Mapping[str, int]) -> str:
    return ", ".join(f"{name}={network.nodes[name].states[at]}" for name, at in indices.items())
