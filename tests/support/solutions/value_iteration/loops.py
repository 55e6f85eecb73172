"""Plain loops; the utilities from before the last sweep."""

from bayeskit import MDP

MOVES = {"W": (-1, 0), "E": (1, 0), "S": (0, -1), "N": (0, 1)}


def rover_mdp(terrain, success, rewards):
    height, width = len(terrain), len(terrain[0])
    R = {"BROKEN": 0}
    T = {"BROKEN": {}}
    for x in range(width):
        for y in range(height):
            letter = terrain[height - 1 - y][x]
            R[x, y] = rewards[letter]
            T[x, y] = {"R": {(x, y): 1.0}}
            if letter == "C":
                continue
            for action, (dx, dy) in MOVES.items():
                nx, ny = x + dx, y + dy
                if nx < 0 or nx >= width or ny < 0 or ny >= height:
                    continue
                if letter == "R":
                    T[x, y][action] = {(nx, ny): success, "BROKEN": 1 - success}
                else:
                    T[x, y][action] = {(nx, ny): 1.0}
    return MDP(R, T)


def bellman_update(mdp, utilities, gamma):
    new = {}
    for s in mdp.rewards:
        if not mdp.transitions[s]:
            new[s] = mdp.rewards[s]
            continue
        best = float("-inf")
        for outcomes in mdp.transitions[s].values():
            total = 0
            for s2, p in outcomes.items():
                total += p * utilities[s2]
            if total > best:
                best = total
        new[s] = mdp.rewards[s] + gamma * best
    return new


def value_iteration(mdp, gamma, epsilon):
    U = dict.fromkeys(mdp.rewards, 0)
    while True:
        U2 = bellman_update(mdp, U, gamma)
        delta = 0
        for s in U:
            delta = max(delta, abs(U2[s] - U[s]))
        if delta < epsilon * (1 - gamma) / gamma:
            return U
        U = U2


def best_policy(mdp, utilities):
    policy = {}
    for s, actions in mdp.transitions.items():
        top = None
        for a, outcomes in actions.items():
            score = sum(p * utilities[s2] for s2, p in outcomes.items())
            if top is None or score >= top:
                top = score
                policy[s] = a
    return policy


def policy_iteration(mdp, gamma):
    policy = {s: next(iter(actions)) for s, actions in mdp.transitions.items() if actions}
    while True:
        fixed = {s: {a: mdp.transitions[s][a]} for s, a in policy.items()}
        chain = MDP(mdp.rewards, {s: fixed.get(s, {}) for s in mdp.rewards})
        U = value_iteration(chain, gamma, 1e-8)
        changed = False
        for s, a in best_policy(mdp, U).items():
            now, then = mdp.transitions[s][policy[s]], mdp.transitions[s][a]
            if (
                sum(p * U[t] for t, p in then.items())
                > sum(p * U[t] for t, p in now.items()) + 1e-6
            ):
                policy[s] = a
                changed = True
        if not changed:
            return policy
