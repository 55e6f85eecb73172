import json
import re

import pytest

from bayesgrade.errors import UserError
from support.quizzes import ARIA, quiz


def aria(ask="P(AS=1 | AH=1, M=1)"):
    return quiz("query", ARIA, ask=ask)


@pytest.mark.parametrize(
    "answer",
    ["P(AS=1 | AH=1, M=1)", "Pr(AS | M, AH)", "P(AS | AH ∧ M) = 0.086", "P(AS|AH,M)\n\nThanks!"],
)
def test_any_spelling_of_the_query_earns_the_marks(answer):
    assert aria()(answer).score == 6


@pytest.mark.parametrize(
    ("answer", "mistakes"),
    [
        ("P(AH | AS, M)", ("conditional-reversed",)),
        ("P(AH, M | AS)", ("conditional-reversed",)),
        ("P(AS | M)", ("earlier-evidence-forgotten",)),
        ("P(AS)", ("evidence-ignored",)),
        ("P(AS, AH, M)", ("unnormalised-value",)),
        ("P(¬AS | AH, M)", ()),
        ("P(AS | AH, ¬M)", ()),
        ("P(AS | AH, M, NA)", ()),
    ],
)
def test_another_query_earns_nothing_and_a_known_mistake_is_named(answer, mistakes):
    marked = aria()(answer)
    assert (marked.score, marked.mistakes) == (0, mistakes)


@pytest.mark.parametrize("joint", [" or ", "\n", "\n\n", " = 0.1 or ", ", "])
def test_two_queries_earn_nothing(joint):
    marked = aria()(f"P(AS | AH, M){joint}P(AH | AS, M)")
    assert (marked.score, marked.practice.status) == (0, "unread")


def test_an_unknown_variable_is_reported_with_its_line():
    marked = aria()("P(AHH)")
    assert marked.practice.status == "unread"
    assert re.search(r"answers\.txt, line 1\b.*AHH.*\bAH\b", marked.said)


def test_what_is_public_is_the_same_for_any_query():
    one, other = aria(), aria("P(NH | AB=0)")
    assert json.dumps(one.part.question.public) == json.dumps(other.part.question.public)
    assert one.template.template == other.template.template
    assert one("P(AS | AH, M)").practice == other("P(AS | AH, M)").practice


def test_only_a_note_on_the_expected_value_holds_the_query():
    notes = aria()("P(NA)").verdict.notes
    assert [note.reveals for note in notes if "AH" in note.text] == ["expected"]


def test_an_instructors_typo_names_its_line():
    with pytest.raises(UserError, match=r"assignment\.toml:6: .*ASS.*\bAS\b"):
        aria("P(ASS)")
