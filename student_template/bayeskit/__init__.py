"""The data types of the course. The algorithms on them are the homework."""

# Lazy, so that the text readers in this package do not cost a NumPy import.
lazy import bayeskit.trace as trace
lazy from bayeskit.factor import Factor
lazy from bayeskit.mdp import MDP
lazy from bayeskit.network import Network, Node

__all__ = ["MDP", "Factor", "Network", "Node", "trace"]


def __getattr__(name: str) -> object:
    raise AttributeError(f"bayeskit has no {name!r}; it offers {', '.join(__all__)}")
