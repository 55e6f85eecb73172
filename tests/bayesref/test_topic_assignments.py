"""The assignments independence, rover and decisions, built and marked as an instructor would."""

import pytest

from support.edits import replaced
from support.rover_worlds import SOLVED
from support.students import mistakes, scores, starting_with

MODULES = {"independence": "independence", "rover": "value_iteration", "decisions": "decisions"}
TOTALS = {"independence": 100, "rover": 20, "decisions": 100}

# Worked from the handout's numbers: P(rot) = 0.297, and the forecasts have 0.49, 0.2525, 0.2575.
VINEYARD = """
a: Now 54, Half 60.60, Later 62.83
b: 76.31, 57.67, 54
c: 3.02
d: 7.91
e: 6.50
"""


def solution(built, name):
    return (built(name) / "solution" / f"{MODULES[name]}.py").read_text()


@pytest.mark.parametrize("name", MODULES)
def test_the_solution_gets_every_mark_and_the_untouched_kit_none(name, built, grade):
    assert grade(name, built(name) / "solution").score == TOTALS[name]
    assert grade(name, built(name) / "student").score == 0


@pytest.mark.parametrize("constant", ["True", "False", "0"])
@pytest.mark.parametrize("name", MODULES)
def test_code_that_always_gives_one_answer_earns_nothing(name, constant, built, grade):
    file = f"{MODULES[name]}.py"
    stub = (built(name) / "student" / file).read_text()
    code = replaced(stub, "raise NotImplementedError", f"return {constant}")
    assert grade(name, {file: code}).score == 0


def test_the_further_questions_can_be_left_out(built, grade):
    for name, function in [("independence", "rebuild_network"), ("rover", "policy_iteration")]:
        code = replaced(solution(built, name), f"def {function}", "def unused")
        answers = "".join(f"{id}: {grid}\n" for id, grid in SOLVED.items())
        result = grade(name, {f"{MODULES[name]}.py": code, "answers.txt": answers})
        assert result.score == TOTALS[name]


def test_the_vineyard_answers_follow_from_the_handout(grade):
    assert grade("decisions", {"answers.txt": VINEYARD}).score == 28


def test_a_sweep_in_place_costs_only_bellman_update(built, grade):
    in_place = (
        "new = dict(utilities)\n"
        "for s, r in mdp.rewards.items():\n"
        "    new[s] = r + gamma * max(action_values(mdp, s, new).values(), default=0)\n"
        "return new"
    )
    code = starting_with("bellman_update", in_place, solution(built, "rover"))
    result = grade("rover", {"value_iteration.py": code})
    assert scores(result)["bellman_update"] < 3 and scores(result)["value_iteration"] == 3
    assert mistakes(result) == {"in-place-sweep"}


def test_exact_equality_costs_only_is_independent(built, grade):
    code = replaced(solution(built, "independence"), "rtol=TOLERANCE", "rtol=0")
    result = grade("independence", {"independence.py": code})
    assert scores(result)["is_independent"] < 35 and scores(result)["minimal_parents"] == 20
    assert mistakes(result) == {"wrong-tolerance"}
