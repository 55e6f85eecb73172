import json

import numpy as np
import pytest

from bayeskit import MDP
from bayesref import value_iteration as model_solution
from bayesref.engine import QueryError, sweeps, value_iteration


def rover(success):
    terrain = ["FRFR", "FCFF", "RFRR", "RFFC"]
    return model_solution.rover_mdp(terrain, success, {"F": 0, "R": 1, "C": 5})


def random_mdp(seed, size=30):
    rng = np.random.default_rng(seed)

    def outcomes():
        return dict(zip(rng.permutation(size)[:3].tolist(), rng.dirichlet([1] * 3), strict=True))

    counts = rng.choice(
        [0, 1, 3, 4, 9], size, p=[0.1 * (seed % 2), 0.1 * (1 - seed % 2), 0.5, 0.3, 0.1]
    )
    actions = [{f"a{at}": outcomes() for at in range(count)} for count in counts]
    return MDP(dict(enumerate(rng.normal(size=size).tolist())), dict(enumerate(actions)))


def test_the_rover_stops_after_270_sweeps_and_keeps_its_ties():
    solution = value_iteration(rover(0.2), 0.95, 1e-4)
    assert solution.sweeps == 270
    assert solution.utilities[1, 2] == pytest.approx(100 - 1.018e-4, abs=1e-7)
    assert set(solution.best_actions[1, 0]) == {"E", "N"}
    assert "BROKEN" not in solution.best_actions


@pytest.mark.parametrize("with_scipy", [False, True])
@pytest.mark.parametrize(("seed", "gamma"), list(enumerate([0, 0.1, 0.5, 0.8, 0.9, 0.95])))
def test_dropping_hopeless_actions_changes_nothing(monkeypatch, seed, gamma, with_scipy):
    if with_scipy:
        monkeypatch.setattr(sweeps, "_WORTH_SCIPY", 0)
    monkeypatch.setattr(sweeps, "_PRUNE_EVERY", 2)
    mdp = random_mdp(seed)
    solution, plain = (
        value_iteration(mdp, gamma, 1e-4),
        model_solution.value_iteration(mdp, gamma, 1e-4),
    )
    assert solution.utilities == pytest.approx(plain, abs=1e-12)
    assert solution.updated == pytest.approx(model_solution.bellman_update(mdp, plain, gamma))
    for state, best in solution.best_actions.items():
        assert list(best) == model_solution.best_actions(mdp, state, plain)


def test_the_rovers_independent_answers_are_reproduced(shared):
    expected = json.loads((shared / "problems" / "expected.json").read_text())["mars_rover"]
    for part in map(expected.get, "bcd"):
        solution = value_iteration(rover(part["Pr"]), part["gamma"], part["epsilon"])
        assert solution.sweeps == part["sweeps"]
        for ours, key in (solution.utilities, "returned_U"), (solution.updated, "U_prime"):
            named = {s if s == "BROKEN" else f"{s[0]},{s[1]}": u for s, u in ours.items()}
            assert named == pytest.approx(part[key], abs=1e-9)


def test_a_world_of_terminal_states_is_worth_its_rewards():
    assert value_iteration(MDP({"end": 2}, {"end": {}}), 1, 1e-6).utilities == {"end": 2}


def test_utilities_that_grow_for_ever_are_an_error(monkeypatch):
    monkeypatch.setattr(sweeps, "MAX_SWEEPS", 50)
    with pytest.raises(QueryError, match=" 50 "):
        value_iteration(MDP({"s": 1}, {"s": {"stay": {"s": 1}}}), 1, 1e-4)


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [({"s": 0.9}, r"probabilities.* 1\b"), ({}, r"probabilities.* 1\b"), ({"t": 1}, "'t'")],
)
def test_a_broken_mdp_is_explained(outcomes, message):
    with pytest.raises(QueryError, match=message):
        value_iteration(MDP({"s": 1}, {"s": {"go": outcomes}}), 0.9, 1e-4)
