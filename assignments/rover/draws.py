"""Rejects a drawn world in which one of the three missions would not teach its lesson."""

from collections import Counter

from bayesref.value_iteration import (
    MOVES,
    best_actions,
    policy_evaluation,
    policy_iteration,
    rover_mdp,
)

MISSIONS = {
    "b": ("poor_wheels", "long_mission"),
    "c": ("good_wheels", "long_mission"),
    "d": ("good_wheels", "short_mission"),
}
APART = 0.005
"""How far each utility must be from the one that the usual values give."""


def reject(draw, usual):
    rows = draw["terrain"].split()
    columns = ["".join(column) for column in zip(*rows[::-1], strict=True)]
    if rows in (rows[::-1], columns[::-1]):
        return "the map is symmetric, so mixing up the coordinates would not show"
    ground = {(x, y): kind for y, row in enumerate(rows[::-1]) for x, kind in enumerate(row)}
    solved = {part: solve(draw, part, ground) for part in MISSIONS}
    b, c, d = (actions for _, actions in solved.values())

    def next_ground(cell, actions):
        steps = [MOVES.get(action, (0, 0)) for action in actions[cell]]
        return {ground[cell[0] + east, cell[1] + north] for east, north in steps}

    flats = [cell for cell in ground if ground[cell] == "F"]
    rocks = [cell for cell in ground if ground[cell] == "R"]
    if not any(next_ground(cell, b) == {"F"} and next_ground(cell, c) == {"R"} for cell in flats):
        return "in b the rover never drives around rocks that it crosses in c"
    if sum(b[cell] == {"R"} and "R" not in c[cell] for cell in rocks) < 2:
        return "better wheels get the rover off fewer than two rocks"
    if not any(d[cell] == {"R"} and "R" not in c[cell] for cell in rocks):
        return "on the short mission the rover never stays on a rock that it leaves in c"
    if sum(not c[cell] & d[cell] for cell in ground) < 3:
        return "the short mission changes the action in fewer than three cells"
    for part, (utilities, actions) in solved.items():
        old_utilities, old_actions = solve(usual, part, ground)
        if any(abs(utilities[cell] - old_utilities[cell]) < APART for cell in ground):
            return f"a utility in {part} is the same as with the usual values"
        commonest = max(Counter(each for cell in ground for each in actions[cell]).values())
        if sum(bool(actions[cell] & old_actions[cell]) for cell in ground) > commonest:
            return f"the actions for the usual values would earn marks in {part}"
    return None


def solve(values, part, cells):
    """The utility of each state, and the set of best actions in each cell."""
    success, gamma = (values[name] for name in MISSIONS[part])
    rewards = {"F": values["flat"], "R": values["rock"], "C": values["crater"]}
    mdp = rover_mdp(values["terrain"].split(), success, rewards)
    utilities = policy_evaluation(mdp, policy_iteration(mdp, gamma), gamma)
    return utilities, {cell: set(best_actions(mdp, cell, utilities)) for cell in cells}
