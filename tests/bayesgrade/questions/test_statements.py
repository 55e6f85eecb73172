import pytest

from bayesgrade.questions.answers import UNREADABLE
from bayesgrade.questions.answers.claims import Claim, read_claim
from support.quizzes import HOLMES, ORDER, block, quiz


def lost(**settings):
    return quiz("statements", HOLMES, not_in="net.txt", not_in_order=ORDER, count=2, **settings)


def gained():
    return quiz("statements", HOLMES, order=ORDER, not_in="net.txt", count=2)


@pytest.mark.parametrize(
    "text",
    [
        "W ⊥ G | A, B",
        "g⊥w|b,a",
        "(W ⫫ G | {A, B})",
        "W _|_ G | A B",
        "W _||_ G | A, B",
        r"$W \perp\!\!\!\perp G \mid A, B$",
        "W indep G given A and B",
        "W is conditionally independent of G, given A and B.",
        "W and G are independent given A, B",
        "W and G are independent of each other given A, B",
        "Given A and B, W is independent of G",
        "I(W, G | A, B)",
        "P(W | G, A, B) = P(W | A, B)",
        "P(W|A,B) P(G|A,B) = P(W,G|A,B)",
    ],
)
def test_spellings_of_a_statement_agree(text):
    assert read_claim(text, ORDER).meaning() == Claim(("G",), ("W",), ("A", "B")).meaning()


@pytest.mark.parametrize(
    "text",
    [
        "W is not independent of G",
        "W and G are dependent",
        r"W \not\perp G",
        "P(W | G) ≠ P(W)",
        "P(W | G) = P(W | A)",
        "W ⊥ W",
        "W ⊥ G | G",
        "B ⊥ E, W ⊥ G | A",
        "B indep E, W indep G given A",
        "W ⊥",
    ],
)
def test_what_is_no_statement_of_independence_is_refused(text):
    with pytest.raises(UNREADABLE):
        read_claim(text, ORDER)


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("B ⊥ E; W ⊥ G | A", 6),
        ("W ⊥ G | A, B, E\nG ⊥ W, B | A\nB ⊥ E", 6),
        ("1. B and E are independent.\n2. W and G are independent given A.", 6),
        ("B ⊥ E (original only)\nW ⊥ G | A in the original but not in the rebuilt one", 6),
        ("In the first network, B indep E.\nThe original asserts that W indep G given A.", 6),
        ("B ⊥ E; W ⊥ G in the original given B", 3),
        ("B ⊥ E; W ⊥ G | A is not true in the original", 3),
        ("B ⊥ E", 3),
        ("B ⊥ E; E ⊥ B", 3),
        ("B ⊥ E; B ⊥ W | A", 3),
        ("B ⊥ E; W ⊥ G | A; A ⊥ B", 3),
        ("B ⊥ E; W ⊥ G | A; A ⊥ B; A ⊥ E", 0),
        ("B ⊥ E; W ⊥ Gibbon | A", 3),
        ("none", 0),
    ],
)
def test_any_independences_that_only_the_original_holmes_asserts_pass(answer, score):
    assert lost()(answer).score == score


def test_none_is_right_where_the_graph_asserts_nothing_extra():
    assert gained().part.answer == "none"
    answers = ("None.", "there are none", "B ⊥ E", "none; B ⊥ W | A", "")
    assert [gained()(each).score for each in answers] == [6, 6, 0, 0, 0]


def test_the_kit_cannot_tell_that_none_is_right():
    assert gained().part.question.public == lost().part.question.public
    assert gained().template.template == lost().template.template


def test_either_direction_may_be_allowed():
    either = quiz("statements", HOLMES, order=ORDER, not_in="net.txt", count=2, either=True)
    assert either("Original: B ⊥ E\nOriginal: W ⊥ G | A\nRe-ordered: none").score == 6


def test_feedback_says_why_a_statement_fails():
    assert "both" in lost()("B ⊥ W | A").said
    assert "neither" in lost()("B ⊥ W").said


def test_an_observed_collider_or_its_descendant_is_named():
    question = quiz("statements", HOLMES)
    assert question("B ⊥ E | A").mistakes == question("B ⊥ E | W").mistakes == ("collider-rule",)
    assert question("B ⊥ W").mistakes == ()
    assert question(question.part.attempts[0].answer).mistakes == ("collider-rule",)


def test_a_statement_follows_from_the_students_own_nearly_right_graph():
    question = quiz("statements", HOLMES, built={})
    no_arc = HOLMES[: HOLMES.index("G\n")] + block("G", rows="0.04")
    assert question("G ⊥ W", own=no_arc).score == 6
    assert question("G ⊥ W", own=block("A, B, E, G, W", rows="0.5")).score == 0
