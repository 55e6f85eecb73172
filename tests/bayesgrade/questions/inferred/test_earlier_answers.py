import pytest

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.intake.submission import Submission, Text
from bayesgrade.marking import mark
from support.quizzes import game_show

QUESTIONS = """
format = 1
title = "Show"
[questions.rates]
kind = "number"
marks = 3
network = "show.txt"
ask = ["P(Correct | Science)", "P(Correct | History)", "P(Correct | Entertainment)"]
[questions.total]
kind = "number"
marks = 4
network = "show.txt"
ask = "P(Correct)"
decimals = 4
[questions.history]
kind = "number"
marks = 4
network = "show.txt"
ask = "P(History | not Correct)"
"""
PRIORS = (0.35, 0.33, 0.32)
RATES = (74 / 93, 31 / 88, 55 / 84)


def scores(folder, rates, total, history, settings=""):
    (folder / "assignment.toml").write_text(QUESTIONS + settings)
    (folder / "show.txt").write_text(game_show())
    listed = ", ".join(f"{rate:.3f}" for rate in rates)
    text = Text("answers.txt", f"rates: {listed}\ntotal: {total:.4f}\nhistory: {history:.3f}")
    suite = compile_assignment(folder, seed=1).suite
    result = mark(suite, Submission(texts={"answers.txt": text}), None)
    return [question.verdict.score for question in result.questions]


def worked_out(rates):
    total = sum(prior * rate for prior, rate in zip(PRIORS, rates, strict=True))
    return rates, total, PRIORS[1] * (1 - rates[1]) / (1 - total)


@pytest.mark.parametrize("slip", [57 / 88, 31 / 84, 0.41, 0.35])
def test_a_slip_in_a_table_entry_costs_once(tmp_path, slip):
    assert scores(tmp_path, *worked_out((RATES[0], slip, RATES[2]))) == [2, 4, 4]


def test_one_known_mistake_in_every_entry_costs_only_there(tmp_path):
    assert scores(tmp_path, *worked_out([1 - rate for rate in RATES])) == [0, 4, 4]


def test_a_wrong_divisor_costs_once(tmp_path):
    assert scores(tmp_path, RATES, 0.58, 0.33 * (57 / 88) / 0.42) == [3, 0, 4]


def test_a_second_slip_costs_again(tmp_path):
    rates, total, history = worked_out((RATES[0], 57 / 88, RATES[2]))
    assert scores(tmp_path, rates, total + 0.002, history + 0.02) == [2, 0, 0]


@pytest.mark.parametrize("rates", [(0.9, 0.2, 0.6), (0.5, 0.5, 0.5), (RATES[0], 0, RATES[2])])
def test_made_up_entries_earn_nothing_later(tmp_path, rates):
    assert scores(tmp_path, *worked_out(rates))[1:] == [0, 0]


@pytest.mark.parametrize(("setting", "kept"), [("method = 0.5", 2), ('follow = ""', 0)])
def test_the_instructor_can_lower_what_is_kept(tmp_path, setting, kept):
    work = worked_out((RATES[0], 57 / 88, RATES[2]))
    assert scores(tmp_path, *work, settings=setting) == [2, 4, kept]
