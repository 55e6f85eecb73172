import pytest

from bayesgrade.errors import UserError
from bayesgrade.suite import write_suite
from support.quizzes import quiz

MODEL = "Causal order needs fewer numbers."
RUBRIC = [[2, "States a preference"], [4, "Gives a reason"]]


@pytest.mark.parametrize("answer", ["The first.\nIt is smaller.", ""])
def test_a_written_part_is_pending_whether_or_not_it_is_answered(answer):
    marked = quiz("written", rubric=RUBRIC)(answer)
    assert (marked.verdict.status, marked.practice.needs_work) == ("pending", False)


def test_the_marker_is_shown_the_answer_or_where_to_look():
    question = quiz("written", rubric=RUBRIC)
    assert question("One.\nTwo.").verdict.notes[0].exhibits[0].lines == ("One.", "Two.")
    assert "writeup.pdf" in question("", attachments=("writeup.pdf",)).said


def test_the_model_answer_is_in_the_key_alone():
    question = quiz("written", rubric=RUBRIC, answer=MODEL)
    assert question.part.worked[0].text == MODEL
    assert MODEL not in write_suite(question.suite).decode() + repr(question.template)


def test_an_attached_answer_has_no_line_in_answers_txt():
    assert quiz("written", rubric=RUBRIC, attached=True).template is None


def test_a_rubric_must_add_up():
    with pytest.raises(UserError, match=r"toml:6: .*\b6\b.*\b5\b"):
        quiz("written", marks=5, rubric=RUBRIC)
