"""An answer is read rightly, or a person is asked. Nothing in it is dropped in silence."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.questions.answers import UNREADABLE, read_answers
from bayesgrade.questions.answers.amounts import Target
from bayesgrade.questions.answers.grids import read_grid
from bayesgrade.questions.answers.numbers import read_value
from bayesgrade.questions.kind import load
from support.quizzes import HOLMES, ORDER, game_show, quiz, steroid

QUESTIONS = {
    "chance": lambda: quiz("number", steroid(), ask="P(Steroids | Positive)"),
    "clean": lambda: quiz("number", steroid(), ask="P(not Steroids | Positive)"),
    "worth": lambda: quiz("number", game_show(), ask="VOI(Category)", decimals=2, unit="dollars"),
    "thousands": lambda: quiz("number", value=4.17, decimals=2, unit="thousand dollars"),
    "loss": lambda: quiz("number", value=-6.25, decimals=2),
    "list": lambda: quiz("number", value={"Low": 0.125, "Medium": 0.25, "High": 0.625}),
    "option": lambda: quiz("choice", options=["bus", "night bus", "tram"], answer="bus"),
    "query": lambda: quiz("query", steroid(), ask="P(Steroids | Positive)"),
    "set": lambda: quiz("variables", HOLMES, ask="parents(A)"),
    "claim": lambda: quiz("independence", HOLMES, claim="B indep G given A"),
    "graphs": lambda: quiz("statements", HOLMES, not_in="net.txt", not_in_order=ORDER, either=True),
}
RIGHT = {
    "chance": [
        "P(Steroids) = 0.01 and P(Steroids | Positive) = 0.075",
        "P(Steroids | Positive) = 0.075 and P(Steroids) = 0.01",
        "P(~S | +) = 0.925; P(S | +) = 0.075",
        "0.8(0.01) / (0.8(0.01) + 0.1(0.99))",
        r"\frac{0.008}{0.008 + 0.099}",
        "α<8, 99>",
        "8 in 107",
        "8/107 = 0.07",
    ],
    "clean": ["P(user) = 0.075, P(not user) = 0.925"],
    "worth": ["EV now = 20.85\nVOI = 9.75\nEV later = 30.60", "975 cents", "I'd pay up to $9.75"],
    "thousands": ["$4,170", "4.17 thousand", "$4.17k", "4170 dollars", "4.17 = $4,170"],
    "loss": ["she loses $6.25", "minus 6.25", "($6.25)", "6.25 (loss)"],
    "list": [
        "High, Low, Medium = 5/8, ⅛, ¼",
        "H: 0.625, L: 0.125, M: 0.25",
        "¼ medium, ⅛ low, 5/8 high",
    ],
    "option": ["I would take the bus, not the tram", "The bus is better than the night bus"],
    "query": ["We need P(S | positive test) = P(+ | S) P(S) / P(+)"],
    "set": ["The parents of A are B and E, because either can set it off"],
    "claim": ["The chain B -> A -> G is blocked at A, so they are independent"],
    "graphs": ["B ⊥ E, but not in the rebuilt graph", "Old network:\nG ⊥ W | A"],
}
UNSETTLED = {
    "chance": ["0.07", "0.075 or 0.08", "over 0.075", "P(~S | +) = 0.075", "0.075\nNo, 0.8"],
    "worth": ["9.75, 30.60", "9.75. That is wrong", "# about 9.75"],
    "thousands": ["$4.17", "4170", "4.17 hours"],
    "loss": ["6.25. That is what she expects to lose", "6.25 thousand"],
    "list": ["From high to low: 0.125, 0.25, 0.625", "x: 0.125, y: 0.25, z: 0.625"],
    "option": ["the bus at night", "anything but the bus", "bus, or else the tram"],
    "query": ["1 - P(Steroids | Positive)", "P(Steroids) given Positive"],
    "set": ["not: B, E"],
    "claim": ["Yes, they are dependent"],
    "graphs": ["B ⊥ E in the original given W"],
}
WRONG = {
    "chance": [
        "P(Steroids) = 0.075 and P(Steroids | Positive) = 0.010",
        "0.8 (the prior is 0.075)",
    ],
    "worth": ["a loss of $9.75", "VOI = 30.60\nEV = 9.75", "9.75 cents"],
    "thousands": ["4.17 hundred dollars"],
    "option": ["the tram rather than the bus"],
    "graphs": ["My rebuilt graph shows B ⊥ E", "B ⊥ E\nThe new graph shows this and them"],
}


def rows(table):
    return [(name, text) for name, texts in table.items() for text in texts]


@pytest.mark.parametrize(("name", "text"), rows(RIGHT))
def test_a_right_answer_earns_its_marks_with_no_warning(name, text):
    marked = QUESTIONS[name]()(text)
    assert (marked.score, marked.practice.status) == (6, "read"), marked.said


@pytest.mark.parametrize(("name", "text"), rows(UNSETTLED))
def test_a_doubtful_answer_earns_nothing_yet_and_is_kept_for_a_person(name, text):
    marked = QUESTIONS[name]()(text)
    assert (marked.score, marked.practice.status) == (0, "unread"), marked.said
    assert text in "\n".join(marked.practice.unsettled[0].lines)


@pytest.mark.parametrize(("name", "text"), rows(WRONG))
def test_a_wrong_answer_earns_nothing_for_holding_the_right_one(name, text):
    assert QUESTIONS[name]()(text).score == 0


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_blank_answer_needs_no_person(name):
    practice = QUESTIONS[name]()("\n\nStudent ID: 55501234").practice
    assert (practice.status, practice.unsettled) == ("unread", ())


def test_a_reason_in_prose_goes_to_a_person_and_a_missing_one_does_not():
    prose, bare = map(QUESTIONS["claim"](), ("Yes: Gibbon hears only the alarm", "Yes"))
    assert (prose.score, bool(prose.practice.unsettled)) == (2, True)
    assert (bare.score, bool(bare.practice.unsettled)) == (2, False)


def test_a_number_keeps_the_answer_to_a_query_question_out_of_the_kit(tmp_path):
    (tmp_path / "net.txt").write_text(steroid())
    ask = 'marks = 1\nnetwork = "net.txt"\nask = "P(Steroids | Positive)"\n'
    tables = "".join(f'[questions.{kind}]\nkind = "{kind}"\n{ask}' for kind in ("number", "query"))
    (tmp_path / "assignment.toml").write_text(f'format = 1\ntitle = "Quiz"\n{tables}')
    number = compile_assignment(tmp_path, seed=1).suite.questions[0]
    assert load(number).public.target == Target(probability=True, measure="P")


@pytest.mark.parametrize("value", [0.15, 0.07, 1250.5])
def test_the_model_answer_draws_no_warning(value):
    question = quiz("number", value=value, unit="thousand dollars")
    marked = question(question.part.answer)
    assert (marked.score, marked.practice.status) == (6, "read")


def test_with_up_down_and_left_r_is_right_and_s_is_stay():
    assert read_grid("1 D  2 L\n3 R  4 S", 2, 2)[0].actions == ("S", "W", "E", "R")


@pytest.mark.parametrize("before", [True, False])
def test_prose_is_kept_whole_and_spoils_no_other_answer(before):
    prose = "The # of arcs is low:\na) it is smaller\n# of rows: 4\nPart 2\nA network helps"
    parts = [f"why: {prose}", "# Its size (2 marks)\n# Give one number.\na: 3"]
    found = read_answers("\n\n".join(parts if before else parts[::-1]), ["a", "why"], prose=["why"])
    assert (found["why"].text, found["a"].text) == (prose, "3")


VALUES = st.integers(101, 899).map(lambda count: count / 1000)
ANSWERS = ["{}", "P(Rain | Wind) = {}", "The answer is {}", "The chance of rain is about {}"]
ADDITIONS = [
    *("P(Wind) = {}", "P(not Rain | Wind) = {}", "the prior was {}", "Student ID: 5550123"),
    *("Time spent: {} hours", "0.5 * 0.3 = {}", "so about {}", "(compare {})", "since P(Fog) = {}"),
]
RAIN = Target(True, "P", {"Rain": (1,)}, True, states={"Rain": ("0", "1")})


@settings(max_examples=400, derandomize=True)
@given(
    VALUES,
    VALUES,
    st.sampled_from(ANSWERS),
    st.sampled_from(ADDITIONS),
    st.sampled_from([", ", "; ", ". ", " and ", "\n", "\n\n"]),
    st.sampled_from([RAIN, Target(True, "P"), Target(True)]),
)
def test_an_addition_never_changes_the_answer_in_silence(value, other, form, more, gap, target):
    try:
        found = read_value(form.format(value) + gap + more.format(other), target).value
    except UNREADABLE:
        found = None
    assert found in (value, None)
