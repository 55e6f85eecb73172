import json
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeskit import MDP
from bayesref.cases.value_iteration import world
from bayesref.mistakes.value_iteration import SWEEPS
from bayesref.value_iteration import (
    MOVES,
    bellman_update,
    best_actions,
    best_policy,
    policy_evaluation,
    policy_iteration,
    rover_mdp,
    value_iteration,
)
from support.rover_worlds import (
    CELLS,
    EPSILON,
    MISSIONS,
    REWARDS,
    TERRAIN,
    actions_of,
    utilities_of,
)


def solved(mission):
    success, gamma = MISSIONS[mission]
    mdp = rover_mdp(TERRAIN, success, REWARDS)
    return mdp, gamma, policy_evaluation(mdp, policy_iteration(mdp, gamma), gamma)


def four_by_three():
    cells = [(x, y) for x in range(1, 5) for y in range(1, 4) if (x, y) != (2, 2)]
    ends = {(4, 3): 1.0, (4, 2): -1.0}

    def outcomes(x, y, east, north):
        found = {}
        for dx, dy, chance in [(east, north, 0.8), (north, east, 0.1), (-north, -east, 0.1)]:
            there = (x + dx, y + dy) if (x + dx, y + dy) in cells else (x, y)
            found[there] = found.get(there, 0) + chance
        return found

    moves = {cell: {move: outcomes(*cell, *step) for move, step in MOVES.items()} for cell in cells}
    return MDP(dict.fromkeys(cells, -0.04) | ends, moves | {end: {} for end in ends})


def keyed(table):
    return {key if key == "BROKEN" else tuple(json.loads(f"[{key}]")): table[key] for key in table}


@pytest.mark.parametrize("mission", MISSIONS)
def test_the_rover_has_the_known_utilities_and_best_actions(mission):
    mdp, _, exact = solved(mission)
    assert exact == pytest.approx(utilities_of(mission) | {"BROKEN": 0}, abs=5e-5)
    assert {cell: best_actions(mdp, cell, exact) for cell in CELLS} == actions_of(mission)


@pytest.mark.parametrize("mission", MISSIONS)
def test_the_rover_agrees_with_the_independent_answers(mission, shared):
    known = json.loads((shared / "problems/expected.json").read_text())["mars_rover"][mission]
    mdp, gamma, exact = solved(mission)
    returned = value_iteration(mdp, gamma, EPSILON)
    last = bellman_update(mdp, returned, gamma)
    for name, ours in {"exact_utilities": exact, "returned_U": returned, "U_prime": last}.items():
        assert ours == pytest.approx(keyed(known[name]), abs=1e-9, rel=0)
    best = {cell: best_actions(mdp, cell, exact) for cell in CELLS}
    assert best == keyed(known["optimal_actions"])


def test_the_four_by_three_world_has_its_published_utilities_and_policy():
    mdp = four_by_three()
    utilities = value_iteration(mdp, 1, 1e-9)
    rows = [[round(utilities.get((x, y), 0), 3) for x in range(1, 5)] for y in (3, 2, 1)]
    assert rows == [[0.812, 0.868, 0.918, 1], [0.762, 0, 0.660, -1], [0.705, 0.655, 0.611, 0.388]]
    policy = best_policy(mdp, utilities)
    arrows = ["".join(policy.get((x, y), " ") for x in range(1, 5)) for y in (3, 2, 1)]
    assert arrows == ["EEE ", "N N ", "NWWW"]


def test_the_utilities_returned_are_those_from_before_the_last_sweep():
    # As aima-python prints it; one more sweep gives 0.296393.
    utilities = value_iteration(four_by_three(), 0.9, 0.001)
    assert utilities[1, 1] == pytest.approx(0.296288315455, abs=1e-9)


def test_with_no_future_the_utilities_are_the_rewards():
    assert value_iteration(four_by_three(), 0, 0.1) == four_by_three().rewards


@given(st.randoms(use_true_random=True), st.sampled_from([1, -1]), st.integers(0, 2))
def test_value_iteration_ends_near_the_utilities_of_the_optimal_policy(random, sign, terminals):
    mdp = world(random, 4, 2, 2, sign, terminals)
    exact = policy_evaluation(mdp, policy_iteration(mdp, 0.5), 0.5)
    assert bellman_update(mdp, exact, 0.5) == pytest.approx(exact)
    last = bellman_update(mdp, value_iteration(mdp, 0.5, 0.01), 0.5)
    assert last == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize("sign", [1, -1])
def test_no_wrong_sweep_keeps_value_iteration_going_for_ever(sign):
    mdp = world(Random(1), 3, 2, 2, sign)
    for mistake, sweep in SWEEPS:
        utilities = dict.fromkeys(mdp.rewards, 0.0)
        with suppress(OverflowError):
            for _ in range(10_001):
                before, utilities = utilities, sweep(mdp, utilities, 0.5)
                if utilities == before:
                    break
            assert utilities == pytest.approx(before), mistake.id
