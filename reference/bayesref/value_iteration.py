"""Value iteration and policy iteration (Russell and Norvig, 3rd edition, sections 17.2, 17.3)."""

import numpy as np

from bayeskit import MDP
from bayeskit.mdp import State

MOVES = {"W": (-1, 0), "E": (1, 0), "S": (0, -1), "N": (0, 1)}
BROKEN = "BROKEN"

TIE = 1e-9
"""Actions whose expected utilities are this close are equally good."""


def rover_mdp(terrain: list[str], success: float, rewards: dict[str, float]) -> MDP:
    """The rover's world, from rows of F (flat), R (rocky) and C (crater), the top row first.

    >>> rover_mdp(["RF"], 0.75, {"F": 0, "R": 2}).transitions[0, 0]
    {'E': {(1, 0): 0.75, 'BROKEN': 0.25}, 'R': {(0, 0): 1.0}}
    """
    cells = {(x, y): kind for y, row in enumerate(reversed(terrain)) for x, kind in enumerate(row)}
    mdp = MDP({BROKEN: 0.0}, {BROKEN: {}})
    for (x, y), kind in cells.items():
        actions: dict[str, dict[State, float]] = {}
        for move, (east, north) in MOVES.items():
            there = (x + east, y + north)
            if there in cells and kind == "F":
                actions[move] = {there: 1.0}
            elif there in cells and kind == "R":
                actions[move] = {there: success, BROKEN: 1 - success}
        actions["R"] = {(x, y): 1.0}
        mdp.rewards[x, y] = rewards[kind]
        mdp.transitions[x, y] = actions
    return mdp


def bellman_update(mdp: MDP, utilities: dict[State, float], gamma: float) -> dict[State, float]:
    """One batch sweep: U'(s) = R(s) + gamma max_a sum_s' P(s' | s, a) U(s').

    >>> mdp = MDP({"in": 1, "out": 4}, {"in": {"go": {"in": 0.5, "out": 0.5}}, "out": {}})
    >>> bellman_update(mdp, {"in": 2, "out": 6}, 0.5)
    {'in': 3.0, 'out': 4.0}
    """
    return {
        state: reward + gamma * max(action_values(mdp, state, utilities).values(), default=0.0)
        for state, reward in mdp.rewards.items()
    }


def value_iteration(mdp: MDP, gamma: float, epsilon: float) -> dict[State, float]:
    """Sweep from zero until the change is small, and return U from before that sweep (Figure 17.4).

    >>> value_iteration(MDP({"s": 1}, {"s": {"stay": {"s": 1.0}}}), 0.5, 0.2)
    {'s': 1.75}
    """
    utilities = dict.fromkeys(mdp.rewards, 0.0)
    if gamma == 0:
        return bellman_update(mdp, utilities, gamma)
    threshold = epsilon * (1 - gamma) / gamma if gamma < 1 else epsilon
    while True:
        updated = bellman_update(mdp, utilities, gamma)
        if all(abs(updated[state] - utilities[state]) < threshold for state in utilities):
            return utilities
        utilities = updated


def best_policy(mdp: MDP, utilities: dict[State, float]) -> dict[State, str]:
    """An action of greatest expected utility in each state that has any.

    >>> actions = {"stay": {"in": 1.0}, "go": {"out": 1.0}}
    >>> best_policy(MDP({"in": 1, "out": 4}, {"in": actions, "out": {}}), {"in": 3, "out": 4})
    {'in': 'go'}
    """
    return {
        state: best_actions(mdp, state, utilities)[0]
        for state, actions in mdp.transitions.items()
        if actions
    }


def policy_iteration(mdp: MDP, gamma: float) -> dict[State, str]:
    """Evaluate a policy and improve it until it no longer changes (Figure 17.7). Needs gamma < 1.

    >>> actions = {"go": {"out": 1.0}, "stay": {"in": 1.0}}
    >>> policy_iteration(MDP({"in": 1, "out": 4}, {"in": actions, "out": {}}), 0.9)
    {'in': 'stay'}
    """
    policy = {state: next(iter(actions)) for state, actions in mdp.transitions.items() if actions}
    while True:
        utilities = policy_evaluation(mdp, policy, gamma)
        best = {state: best_actions(mdp, state, utilities) for state in policy}
        # An action that ties is kept, or the loop could swap equally good policies forever.
        better = {state: best[state][0] for state in policy if policy[state] not in best[state]}
        if not better:
            return policy
        policy |= better


def policy_evaluation(mdp: MDP, policy: dict[State, str], gamma: float) -> dict[State, float]:
    """The exact utilities of following `policy`: the solution of U = R + gamma P U."""
    index = {state: place for place, state in enumerate(mdp.rewards)}
    moves = np.zeros((len(index), len(index)))
    for state, action in policy.items():
        for there, probability in mdp.transitions[state][action].items():
            moves[index[state], index[there]] = probability
    solution = np.linalg.solve(np.eye(len(index)) - gamma * moves, list(mdp.rewards.values()))
    return {state: float(solution[place]) for state, place in index.items()}


def best_actions(mdp: MDP, state: State, utilities: dict[State, float]) -> list[str]:
    """Every action that ties for the greatest expected utility."""
    values = action_values(mdp, state, utilities)
    return [action for action, value in values.items() if value >= max(values.values()) - TIE]


def action_values(mdp: MDP, state: State, utilities: dict[State, float]) -> dict[str, float]:
    """For each action, the expected utility of the state that it leads to."""
    return {
        action: sum(probability * utilities[there] for there, probability in outcomes.items())
        for action, outcomes in mdp.transitions[state].items()
    }
