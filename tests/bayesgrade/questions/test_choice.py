import pytest

from bayesgrade.errors import UserError
from support.quizzes import game_show, quiz

GATES = ["AND", "OR", "exclusive OR", "noisy-OR, with a leak"]


@pytest.mark.parametrize(
    "answer", ["no", "No.", "N", "false", "no, one case proves nothing", "No it is not", "**no**"]
)
def test_spellings_of_no_agree(answer):
    assert quiz("choice", answer=False)(answer).score == 6
    assert quiz("choice", answer=True)(answer).score == 0


@pytest.mark.parametrize(
    "answer", ["yes or no", "yes/no", "yes, no", "yes no", "yes\nno", "yes (or no)", "y/n", "maybe"]
)
def test_a_hedge_earns_nothing_either_way(answer):
    for right in (True, False):
        marked = quiz("choice", answer=right)(answer)
        assert (marked.score, marked.practice.status) == (0, "unread")


def test_an_explanation_may_hold_the_other_word():
    assert quiz("choice", answer=True)("Yes, because no path is open").score == 6


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("or", 6),
        ("b", 6),
        ("(b) OR", 6),
        ("OR, since any one cause is enough", 6),
        ("logical OR", 6),
        ("An inclusive OR gate, since one cause is enough", 6),
        ("option b", 6),
        ("noisy OR", 0),
        ("not OR", 0),
        ("logical AND", 0),
        ("logical OR, or logical AND", 0),
        ("OR or AND", 0),
        ("a or b", 0),
        ("exclusive or", 0),
        ("noisy-OR, with a leak", 0),
        ("OR, AND", 0),
        ("OR / exclusive OR", 0),
        ("b or c", 0),
        ("b, or perhaps c", 0),
    ],
)
def test_an_option_is_chosen_by_its_text_or_letter(answer, score):
    assert quiz("choice", options=GATES, answer="OR")(answer).score == score


def test_a_mistyped_option_is_shown_them_all_and_steered_to_none():
    marked = quiz("choice", options=GATES, answer="OR")("exlusive")
    assert marked.practice.status == "unread"
    assert all(option in marked.said for option in GATES)
    assert marked.said.count("exclusive OR") == 1


def test_practice_is_the_same_for_either_answer():
    yes, no = quiz("choice", answer=True), quiz("choice", answer=False)
    assert yes.part.question.public == no.part.question.public
    assert yes("yes").practice == no("yes").practice


def policy(**settings):
    asks = [f"best(Bet | {each})" for each in ("Science", "History", "Entertainment")]
    return quiz("choice", game_show(), ask=asks, **settings)


def test_best_decisions_earn_a_share_each():
    assert policy()(policy().part.answer).score == 6
    assert policy()("accept, decline, accept").score == 6
    assert policy()("History: Accept\nScience: Accept\nEntertainment -> accept").score == 4


@pytest.mark.parametrize(
    "answer",
    [
        "Decline if History, Accept if Science, Accept for Entertainment.",
        "Science or Entertainment: Accept; History: Decline",
        "History Science Entertainment\nDecline Accept Accept",
    ],
)
def test_decisions_may_be_labelled_afterwards_together_or_in_a_table(answer):
    assert policy()(answer).score == 6


def test_either_of_two_tied_decisions_passes():
    asks = ["best(Bet | Science)", "best(Bet | History)"]
    tied = quiz("choice", game_show(history="1/2"), ask=asks)
    assert tied("Accept, Accept").score == tied("Accept, Decline").score == 6


def test_a_decision_follows_from_the_students_own_network_but_not_from_a_tie():
    question = policy(built={}, model=game_show(betting=False), follow="own.txt")
    always = "accept, accept, accept"
    assert question(always, own=game_show(history="57/88", betting=False)).score == 6
    assert question(always, own=game_show(history="1/2", betting=False)).score == 4


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"options": GATES, "answer": "XOR"}, r"toml:7: .*XOR.*\bOR\b"),
        ({"options": ["a", "b"], "answer": ["a", "b"]}, "toml:3: .*every option"),
        ({"options": GATES}, "toml:3: .*answer.*network"),
    ],
)
def test_a_faulty_question_is_refused(settings, message):
    with pytest.raises(UserError, match=message):
        quiz("choice", **settings)
