import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrade.questions.answers import read_answers
from support.messages import missing

IDS = ["a.query", "b.query", "b", "c", "2A", "2A.why", "farm"]


def texts(text, ids=IDS):
    return {id: found.text for id, found in read_answers(text, ids).items() if found.text}


@pytest.mark.parametrize(
    "line",
    [
        "2A: no",
        "2a:no",
        "  2A : no  # sure",
        "- 2A: no",
        "• 2A) no",
        "(2A) no",
        "2(a) no",
        "3. 2A: no",
        "2A = no",
        "2A. no",
        "2A - no",
        "2A\tno",
        "**2A:** no",
        "**2A**: no",
        "Q2A: no",
        "Question 2A (3 marks): no",
        "2A:\nno",
        "2A:\n# yes or no?\n\n  no\n\n-----\nPart 3\n",
    ],
)
def test_spellings_of_a_line_agree(line):
    assert texts(f"Assignment 3\nName: Sam\n\n{line}\r\nc: 1") == {"2A": "no", "c": "1"}


def test_the_longest_id_wins():
    found = texts("2A.why: so\nb.query: P(B)\nb: 1\nA Query: P(A)")
    assert found == {"2A.why": "so", "b.query": "P(B)", "b": "1", "a.query": "P(A)"}


def test_numbered_ids_are_not_taken_for_bullets_or_for_rows_of_numbers():
    found = texts("1.1: 0.5\n11: 7\n2. 0.25\n1:\n2 3 4\n", ["1", "2", "1.1", "11"])
    assert found == {"1.1": "0.5", "11": "7", "2": "0.25", "1": "2 3 4"}


def test_an_answer_runs_on_and_keeps_its_line_numbers():
    found = read_answers("# title\nfarm:\n\nAnn: 0.6\n# note\nK: 0.1\nb: 2", IDS)["farm"]
    assert (found.text, found.line) == ("Ann: 0.6\n\nK: 0.1", 4)


@pytest.mark.parametrize("label", ["  B: 0.3", "B = 1"])
def test_a_variable_named_like_a_question_stays_in_its_answer(label):
    assert texts(f"b: 2\nfarm: x\n{label}") == {"b": "2", "farm": f"x\n{label}"}


def test_a_repeat_that_agrees_or_is_blank_is_harmless():
    assert texts("b:\nb: Yes\nB: yes") == {"b": "Yes"}


def test_a_repeat_that_disagrees_is_reported():
    found = read_answers("b: yes\nc: 1\nb = no", IDS)["b"]
    assert found.text == ""
    assert not missing(found.problem, "b", 1, 3)


def test_a_mistyped_id_is_reported_and_spoils_no_other_answer():
    found = read_answers("a.query: P(A)\nb.qeury: P(B)\nc: 1\ne: 2", IDS)
    assert (found["a.query"].text, found["c"].text) == ("P(A)", "1")
    assert not missing(found["b.query"].problem, 2, "b.qeury", "b.query?")


def test_a_blank_answer_says_where_to_write():
    assert "line 2" in read_answers("# how\nb:\n", IDS)["b"].problem


def test_an_endless_answer_is_refused():
    assert "20,000" in read_answers("b: " + "1 " * 20_000, IDS)["b"].problem
    assert "10,000" in read_answers("b: 1" + "\n" * 20_000, IDS)["b"].problem


PIECES = [*IDS, *":=)(.-*# \t\n\r", "1", "Part 2", "Q"]


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_every_question_an_answer_or_a_reason(text):
    found = read_answers(text, IDS)
    assert list(found) == IDS
    assert all(bool(each.text) != bool(each.problem) for each in found.values())


@pytest.mark.parametrize("rest", ["", "\n\nc:"])
def test_a_row_about_a_variable_is_not_the_answer_to_a_question_of_its_name(rest):
    rows = "C=0, E=0: 0.4\nC=1, E=0: 0.6"
    assert texts(f"b:\n{rows}{rest}") == {"b": rows}


def test_a_question_left_blank_does_not_take_rows_from_another():
    rows = "C=0, E=0: 0.4\nC=1, E=0: 0.6"
    assert texts(f"b: {rows}\n\nc:") == {"b": rows}
