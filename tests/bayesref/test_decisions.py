import json
from random import Random

import pytest

from bayeskit import Network, Node
from bayesref.cases.decisions import TASKS
from bayesref.decisions import best_decision, decision_node, expected_utility, value_of_information
from bayesref.engine import decisions as engine
from bayesref.mistakes import decisions as wrong


def network(*nodes):
    return Network({node.name: node for node in nodes})


QUIZ = network(
    Node("Category", ("Science", "History", "Entertainment"), (), [0.35, 0.33, 0.32]),
    Node(
        "Correct",
        ("yes", "no"),
        ("Category",),
        [p for right in (74 / 93, 31 / 88, 55 / 84) for p in (right, 1 - right)],
    ),
    Node("Bet", ("bet", "decline"), (), [], "decision"),
    Node("Winnings", (), ("Bet", "Correct"), [100, -100, 0, 0], "utility"),
)
GUESS = network(
    Node("Coin", ("heads", "tails"), (), [0.5, 0.5]),
    Node("Guess", ("heads", "tails"), (), [], "decision"),
    Node("Prize", (), ("Coin", "Guess"), [1, 0, 0, 1], "utility"),
)


def drawn(function):
    random = Random(7)
    return [group.draw(random, n) for group in TASKS[function].groups for n in range(group.count)]


def test_knowing_the_category_changes_the_bet_and_is_worth_9_75():
    assert best_decision(QUIZ, {}) == "bet"
    assert best_decision(QUIZ, {"Category": "History"}) == "decline"
    assert value_of_information(QUIZ, ["Category"], {}) == pytest.approx(9.75, abs=1e-9)
    assert wrong.no_baseline(QUIZ, ["Category"], {}) == pytest.approx(30.603687)


def test_the_bet_agrees_with_the_independent_answers(shared):
    known = json.loads((shared / "problems/expected.json").read_text())["game_show"]["e"]
    assert expected_utility(QUIZ, "bet", {}) == pytest.approx(known["ev_without"], abs=1e-9)
    for category, worth in known["ev_of_bet"].items():
        assert expected_utility(QUIZ, "bet", {"Category": category}) == pytest.approx(
            worth, abs=1e-9
        )


def test_a_guess_at_a_hidden_coin_is_worth_a_half_unless_the_decision_is_mistreated():
    assert expected_utility(GUESS, "heads", {}) == 0.5
    assert wrong.over_actions(sum, GUESS, "heads", {}) == wrong.clairvoyant(GUESS, "heads", {}) == 1


def test_impossible_evidence_is_refused():
    loaded = Network(GUESS.nodes | {"Coin": Node("Coin", ("heads", "tails"), (), [1, 0])})
    with pytest.raises(ValueError, match="evidence"):
        expected_utility(loaded, "heads", {"Coin": "tails"})


def test_expected_utilities_agree_with_the_engine():
    for model, action, evidence in drawn("expected_utility"):
        theirs = engine.expected_utility(model, evidence | {decision_node(model).name: action})
        assert expected_utility(model, action, evidence) == pytest.approx(theirs, abs=1e-9)


def test_values_of_information_agree_with_the_engine():
    for case in drawn("value_of_information"):
        assert value_of_information(*case) == pytest.approx(
            engine.value_of_information(*case), abs=1e-9
        )
