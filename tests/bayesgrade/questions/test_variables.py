import re

import pytest

from bayesgrade.errors import UserError
from support.quizzes import HOLMES, ORDER, block, quiz


def parents(name):
    return quiz("variables", HOLMES, order=ORDER, ask=f"parents({name})")


@pytest.mark.parametrize(
    ("name", "answer"), [("W", "none"), ("G", "W"), ("A", "G, W"), ("B", "A"), ("E", "A, B")]
)
def test_holmes_is_rebuilt_with_the_fewest_parents(name, answer):
    assert parents(name).part.answer == answer
    assert parents(name)(answer).score == 6


@pytest.mark.parametrize("answer", ["{b, a}", "A and B", "A B", "Pa(E) = {A, B}.", "\n- A\n- B"])
def test_spellings_of_a_set_agree(answer):
    assert parents("E")(answer).score == 6


@pytest.mark.parametrize("answer", ["None", "{}", "∅", "the empty set", "-"])
def test_spellings_of_the_empty_set_agree(answer):
    assert (parents("W")(answer).score, parents("G")(answer).score) == (6, 0)


@pytest.mark.parametrize(
    ("answer", "score"), [("B", 3), ("A, B, G", 3), ("A, W", 0), ("A, B, G, W", 0), ("A or B", 0)]
)
def test_a_wrong_member_cancels_a_right_one(answer, score):
    assert parents("E")(answer).score == score


def test_flipping_the_old_arcs_is_named():
    assert parents("E")("A").mistakes == parents("G")("none").mistakes == ("reorder-by-flipping",)
    assert parents("E")("B").mistakes == ()


def test_any_smallest_parent_set_passes():
    network = block("A", rows="0.3") + block("B", "A", "A") + block("C", "A", "0.1 + 0.5 * A")
    question = quiz("variables", network, order=["A", "B", "C"], ask="parents(C)")
    assert [question(each).score for each in ("A", "B", "A, B")] == [6, 6, 0]


@pytest.mark.parametrize(
    ("ask", "answer"),
    [
        ("children(A)", "G, W"),
        ("ancestors(W)", "A, B, E"),
        ("blanket(B)", "A, E"),
        ("separated(B | A)", "G, W"),
        ("separated(B)", "E"),
    ],
)
def test_sets_are_computed_from_the_graph(ask, answer):
    assert quiz("variables", HOLMES, ask=ask).part.answer == answer


def test_options_of_the_instructors_own_may_hold_spaces():
    question = quiz("variables", options=["wear and tear", "bad luck", "age"], answer=["age"])
    assert question("Age").score == 6
    assert "bad luck, wear and tear" in question("wear and tear, bad luck").said
    mistyped = question("aeg")
    assert mistyped.practice.status == "unread"
    assert re.search(r"aeg.*\bage\b", mistyped.said)


def test_an_unknown_ask_is_refused():
    with pytest.raises(UserError, match=r"toml:6: .*cousins.*parents\(X\)"):
        quiz("variables", HOLMES, ask="cousins(A)")
