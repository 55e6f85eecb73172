"""Markov decision processes: a rover's world, and how to act in it.

Fill in each function, and run `python check.py` to test it. You may add functions of your own.

An MDP has `rewards[state]`, and `transitions[state][action][next_state]`, a probability. Both list
every state. A terminal state has no actions: `transitions[state]` is `{}`. Rewards may be negative.

Only `rover_mdp` is about the rover. The other functions are tested on MDPs with other states and
actions. Do not change the arguments, and do not round: numbers are compared to 3 decimal
places.
"""

from bayeskit import MDP
from bayeskit.mdp import State


def rover_mdp(terrain: list[str], success: float, rewards: dict[str, float]) -> MDP:
    """The MDP of a rover on a rectangle of cells: F is flat, R is rocky and C is a crater.

    `terrain` has a string for each row, the top row first. The states are "BROKEN" and the cells
    (x, y), where (0, 0) is the bottom left. A cell's reward is `rewards[letter]`. "BROKEN" is
    terminal, and its reward is 0; it is a state even if nothing leads to it.

    The actions are "W" (to x - 1), "E" (x + 1), "S" (y - 1), "N" (y + 1) and "R" (remain).
    - A move that would leave the grid is not available: leave it out.
    - "R" is available in every cell and always succeeds, even on rocks.
    - Only the cell that the rover leaves matters. From flat ground a move always succeeds. From
      rocks it succeeds with probability `success`, and otherwise leads to "BROKEN". In a crater
      there is no move, only "R".

    `success` is from 0 to 1. An outcome of probability 0 may be listed or left out.

    >>> mdp = rover_mdp(["RF"], 0.75, {"F": 0, "R": 2, "C": 9})
    >>> mdp.rewards[0, 0], mdp.transitions[0, 0]
    (2, {'E': {(1, 0): 0.75, 'BROKEN': 0.25}, 'R': {(0, 0): 1.0}})
    """
    raise NotImplementedError


def bellman_update(mdp: MDP, utilities: dict[State, float], gamma: float) -> dict[State, float]:
    """One batch sweep: return a new dict that has, for every state s,

        U'(s) = R(s) + gamma * max over a of (sum over s' of P(s' | s, a) * U(s'))

    where U is `utilities` for the whole sweep. In a terminal state, U'(s) = R(s).
    `gamma` is from 0 to 1, both included.

    >>> mdp = MDP({"in": 1, "out": 4}, {"in": {"go": {"in": 0.5, "out": 0.5}}, "out": {}})
    >>> bellman_update(mdp, {"in": 2, "out": 6}, 0.5)
    {'in': 3.0, 'out': 4.0}
    """
    raise NotImplementedError


def value_iteration(mdp: MDP, gamma: float, epsilon: float) -> dict[State, float]:
    """The utility of every state, by batch sweeps that start from 0 everywhere.

    Stop after the first sweep in which every state's utility, terminal or not, changes (up or down)
    by less than epsilon * (1 - gamma) / gamma. Return U, the utilities from before that sweep, as
    the textbook does. U', from after that sweep, is also accepted. The tests use a large `epsilon`,
    so stopping at any other sweep gives a wrong answer.

    `gamma` is above 0 and below 1 in every test, because the stopping rule does not work at 0 or 1.

    >>> value_iteration(MDP({"s": 1}, {"s": {"stay": {"s": 1.0}}}), 0.5, 0.2)
    {'s': 1.75}
    """
    raise NotImplementedError


def best_policy(mdp: MDP, utilities: dict[State, float]) -> dict[State, str]:
    """For each state that is not terminal, an action with the greatest expected utility:

        sum over s' of P(s' | s, a) * U(s')

    where U is `utilities`. Leave terminal states out. If actions tie, any of them is right.

    >>> actions = {"stay": {"in": 1.0}, "go": {"out": 1.0}}
    >>> best_policy(MDP({"in": 1, "out": 4}, {"in": actions, "out": {}}), {"in": 3, "out": 4})
    {'in': 'go'}
    """
    raise NotImplementedError


def policy_iteration(mdp: MDP, gamma: float) -> dict[State, str]:
    """An extra question: an optimal policy, in the form that `best_policy` gives.

    Start from any policy. Calculate its utilities, and switch to a better action in each state that
    has one. Repeat until no state has a better action. `gamma` is above 0 and below 1. If actions
    tie, any of them is right. Every other action is worse by at least 0.05.

    >>> actions = {"go": {"out": 1.0}, "stay": {"in": 1.0}}
    >>> policy_iteration(MDP({"in": 1, "out": 4}, {"in": actions, "out": {}}), 0.9)
    {'in': 'stay'}
    """
    raise NotImplementedError
