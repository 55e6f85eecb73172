from copy import replace

import numpy as np
import pytest

from bayeskit import Node
from bayesref import decisions as model_solution
from bayesref.engine import (
    NotYetKnown,
    QueryError,
    best_strategy,
    expected_utility,
    value_of_information,
)
from support.example_networks import boolean, gum, in_pyagrum, network, random_node


def decision(name, options, *parents):
    return Node(name, tuple(options), parents, (), "decision")


def utility(name, parents, *values):
    return Node(name, (), tuple(parents), values, "utility")


GAME_SHOW = network(
    Node("C", ("Science", "History", "Entertainment"), (), [0.35, 0.33, 0.32]),
    boolean("K", "C", 74 / 93, 31 / 88, 55 / 84),
    decision("D", ["pass", "bet"]),
    utility("U", "DK", 0, 0, -100, 100),
)


def random_diagram(seed, stages):
    """Each stage is two chance nodes, a decision that sees the second, and a utility."""
    rng, causes, nodes, earlier = np.random.default_rng(seed), [], [], []

    def some():
        return [causes[at] for at in rng.permutation(len(causes))[:2]]

    for stage in range(stages):
        for letter in "XY":
            causes.append(random_node(rng, f"{letter}{stage}", some(), rng.integers(2, 4)))
        choice = decision(f"D{stage}", "abc", f"Y{stage}", *earlier[-1:])
        parents = [*some(), choice]
        values = rng.integers(-50, 100, np.prod([len(each.states) for each in parents])).tolist()
        nodes.append(utility(f"U{stage}", [each.name for each in parents], *map(float, values)))
        causes.append(choice)
        earlier.append(choice.name)
    return network(*nodes, *causes[::-1])


def pyagrum_utility(model):
    solver = gum.ShaferShenoyLIMIDInference(in_pyagrum(model))
    solver.addNoForgettingAssumption(sorted(name for name in model.nodes if name[0] == "D"))
    solver.makeInference()
    return solver.MEU()["mean"]


def test_knowing_the_game_shows_category_is_worth_nine_seventy_five():
    assert expected_utility(GAME_SHOW) == pytest.approx(20.853687)
    assert value_of_information(GAME_SHOW, ["C"]) == pytest.approx(9.75)
    assert value_of_information(GAME_SHOW, ["C"], {"C": "History"}) == 0
    [rule] = best_strategy(GAME_SHOW, {"C": "History"}).policies["D"].rules
    assert rule.best == ("pass",)
    assert rule.utilities == pytest.approx({"pass": 0, "bet": -29.5454545})


@pytest.mark.parametrize("seed", range(18))
def test_sequential_decisions_agree_with_pyagrum(seed):
    model = random_diagram(seed, 1 + seed % 3)
    best = pyagrum_utility(model)
    assert expected_utility(model) == pytest.approx(best)
    told = replace(model.nodes["D0"], parents=("Y0", "X0"))
    gain = pyagrum_utility(network(*(model.nodes | {"D0": told}).values())) - best
    assert value_of_information(model, ["X0"]) == pytest.approx(gain, abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_a_single_decision_agrees_with_the_model_solution(seed):
    model, seen = random_diagram(seed, 1), {"Y0": "s1"}
    [_, rule, *_] = best_strategy(model).policies["D0"].rules
    assert rule.when == seen
    assert model_solution.best_decision(model, seen) in rule.best
    for option, value in rule.utilities.items():
        assert value == pytest.approx(model_solution.expected_utility(model, option, seen))
        assert value == pytest.approx(expected_utility(model, seen | {"D0": option}))
    assert value_of_information(model, ["X0"], seen) == pytest.approx(
        model_solution.value_of_information(model, ["X0"], seen), abs=1e-9
    )


def test_options_that_differ_only_by_rounding_tie():
    model = network(
        boolean("A", "", 0.1), decision("D", "xyz"), utility("U", "DA", -1, 9, 0, 0, -1e-6, 0)
    )
    assert best_strategy(model).policies["D"].rules[0].best == ("x", "y")


def test_a_policy_has_no_rule_for_what_cannot_happen():
    model = network(boolean("A", "", 1), decision("D", "xy", "A"), utility("U", "D", 1, 2))
    assert [rule.when for rule in best_strategy(model).policies["D"].rules] == [{"A": "1"}]


def test_an_effect_cannot_be_known_before_the_decision_that_causes_it():
    model = network(decision("D", "xy"), boolean("A", "D", 0.1, 0.9), utility("U", "A", 0, 1))
    with pytest.raises(NotYetKnown, match=r"^A\b.* D\b"):
        value_of_information(model, ["A"])
    with pytest.raises(QueryError, match=r"^A\b.* D\b"):
        best_strategy(model, {"A": 1})


def test_decisions_that_know_different_things_need_an_order():
    seen = [boolean("A", "", 0.5), boolean("B", "", 0.5), utility("U", "EA", 1, 0, 0, 1)]
    with pytest.raises(QueryError, match="D or E"):
        best_strategy(network(*seen, decision("D", "xy", "A"), decision("E", "xy", "B")))
    assert expected_utility(network(*seen, decision("D", "xy", "A"), decision("E", "xy"))) == 0.5
    remembering = network(*seen, decision("D", "xy", "A"), decision("E", "xy", "D"))
    assert expected_utility(remembering) == pytest.approx(1)
