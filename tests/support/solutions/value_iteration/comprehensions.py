"""Q-values and comprehensions; the utilities from after the last sweep, and a linear solve."""

from collections import defaultdict

import numpy as np

from bayeskit import MDP


def rover_mdp(terrain, success, rewards):
    cells = {(x, y): c for y, row in enumerate(reversed(terrain)) for x, c in enumerate(row)}
    transitions = defaultdict(dict, BROKEN={})
    for (x, y), c in cells.items():
        targets = {"N": (x, y + 1), "S": (x, y - 1), "E": (x + 1, y), "W": (x - 1, y)}
        targets = {a: t for a, t in targets.items() if t in cells and c != "C"}
        for a, t in (targets | {"R": (x, y)}).items():
            p = success if c == "R" and a != "R" else 1
            transitions[x, y][a] = {t: p, "BROKEN": 1 - p}
    return MDP({s: rewards[c] for s, c in cells.items()} | {"BROKEN": 0}, transitions)


def q_values(mdp, s, U):
    return {
        a: np.dot(list(ps.values()), [U[t] for t in ps]) for a, ps in mdp.transitions[s].items()
    }


def bellman_update(mdp, utilities, gamma):
    return {
        s: r + gamma * max(q_values(mdp, s, utilities).values(), default=0)
        for s, r in mdp.rewards.items()
    }


def value_iteration(mdp, gamma, epsilon):
    threshold = epsilon * (1 - gamma) / gamma
    new = dict.fromkeys(mdp.rewards, 0.0)
    done = False
    while not done:
        old, new = new, bellman_update(mdp, new, gamma)
        done = all(abs(new[s] - old[s]) < threshold for s in new)
    return new


def best_policy(mdp, utilities):
    qs = {s: q_values(mdp, s, utilities) for s in mdp.transitions}
    return {s: max(q, key=q.get) for s, q in qs.items() if q}


def policy_iteration(mdp, gamma):
    states = list(mdp.rewards)
    policy = best_policy(mdp, mdp.rewards)
    seen = []
    while policy not in seen:
        seen.append(policy)
        matrix = np.eye(len(states))
        for s, a in policy.items():
            for t, p in mdp.transitions[s][a].items():
                matrix[states.index(s), states.index(t)] -= gamma * p
        solved = np.linalg.solve(matrix, list(mdp.rewards.values()))
        policy = best_policy(mdp, dict(zip(states, solved, strict=True)))
    return policy
