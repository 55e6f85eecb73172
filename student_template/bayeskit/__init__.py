"""The data types of the course. The algorithms on them are the homework."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bayeskit import trace
    from bayeskit.factor import Factor
    from bayeskit.mdp import MDP
    from bayeskit.network import Network, Node

__all__ = ["MDP", "Factor", "Network", "Node", "trace"]

_HOMES = {"Factor": "factor", "MDP": "mdp", "Network": "network", "Node": "network"}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the text readers in this package do not cost a NumPy import.
    if name not in _HOMES:
        raise AttributeError(f"bayeskit has no {name!r}; it offers {', '.join(__all__)}")
    return getattr(import_module(f"bayeskit.{_HOMES[name]}"), name)
