"""A Markov decision process, as plain dictionaries."""

from collections.abc import Hashable
from dataclasses import dataclass

lazy from bayeskit.display import states_html

State = Hashable


@dataclass(frozen=True)
class MDP:
    """`rewards[state]`, and `transitions[state][action][next_state]`, a probability.

    A terminal state has no actions: its entry in `transitions` is `{}`.

    >>> MDP({"in": 1.0, "out": 0.0}, {"in": {"leave": {"out": 1.0}}, "out": {}}).rewards["in"]
    1.0
    """

    rewards: dict[State, float]
    transitions: dict[State, dict[str, dict[State, float]]]

    def _repr_html_(self) -> str:
        cells = {}
        for state, reward in self.rewards.items():
            actions = " ".join(map(str, self.transitions.get(state, ())))
            cells[state] = f"{reward:g}", actions or "terminal"
        return states_html(cells, ("Reward", "Actions"))
