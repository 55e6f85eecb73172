import pytest

from support.edits import replaced
from support.students import (
    FULL,
    MODEL,
    ROOT,
    mistakes,
    scores,
    starting_with,
)

NAME = "variable_elimination.py"
WRONG_SUMOUT = replaced(MODEL, "factor.values.sum(axis)", "factor.values.sum(0)")


def question(result, id):
    return next(each for each in result.questions if each.id == id)


def test_a_wrong_sumout_loses_only_its_own_marks(grade):
    result = grade("factors", {NAME: WRONG_SUMOUT})
    assert 0 < scores(result)["sumout"] < 15
    assert scores(result) | {"sumout": 15} == FULL
    assert mistakes(result) == {"sumout-by-row-position"}
    inference = question(result, "inference")
    assert any("sumout" in note.text for note in inference.verdict.notes)
    assert any("sumout" in n.text for n in inference.practice.notes if n.reveals == "hint")


def test_the_stand_in_prints_its_block_if_the_students_version_did(grade):
    source = (ROOT / "assignments/aria/samples/axes-by-position" / NAME).read_text()
    marks = scores(grade("factors", {NAME: source}))
    assert marks["multiply"] < 25
    assert (marks["inference"], marks["trace"]) == (20, 15)


@pytest.mark.parametrize("body", ["pass", "return normalize(factor_list[0])"])
def test_stand_ins_give_an_empty_inference_nothing(grade, body):
    stubs = "".join(f"def {name}(*_): raise NotImplementedError\n" for name in list(FULL)[:4])
    source = f"{stubs}def inference(factor_list, *_):\n    {body}\n"
    assert grade("factors", {NAME: source}).score == 0


def test_no_stand_in_answers_for_the_function_being_marked(grade):
    source = starting_with("sumout", "return globals()['sumout'].__wrapped__(factor, variable)")
    assert scores(grade("factors", {NAME: source}))["sumout"] == 0


def test_an_operation_without_marks_has_no_stand_in(grade):
    marks = scores(grade("aria", {NAME: starting_with("sumout", "raise NotImplementedError")}))
    assert marks["a.steps"] < 10
    assert marks["a.runs"] == 0


def test_changing_an_argument_is_reported_and_costs_once(grade):
    source = starting_with("normalize", "factor.values /= factor.values.sum()\nreturn factor")
    result = grade("factors", {NAME: source})
    assert scores(result) == FULL | {"normalize": 8}
    assert mistakes(result) == {"mutates-input"}
    assert question(result, "normalize").practice.mistakes == ("mutates-input",)
    assert any("argument 1" in note.text for note in question(result, "normalize").practice.notes)


def test_a_wrong_bellman_update_loses_only_its_own_marks(grade, built):
    files = {path.name: path.read_text() for path in (built("rover") / "solution").iterdir()}
    right = scores(grade("rover", files))
    files["value_iteration.py"] = starting_with(
        "bellman_update", "gamma /= 2", files["value_iteration.py"]
    )
    marks = scores(grade("rover", files))
    assert [id for id in marks if marks[id] != right[id]] == ["bellman_update"]


PRINTS_INSIDE = (
    replaced(MODEL, "trace.", "0 and trace.")
    + """
import bayeskit

def printing(operation):
    def printed(*given, verbose=True):
        result = operation(*given)
        if verbose and result is not given[0]:
            getattr(bayeskit.trace, operation.__name__)(*given, result)
        return result
    return printed

restrict, multiply, sumout, normalize = map(printing, (restrict, multiply, sumout, normalize))
"""
)


@pytest.mark.parametrize(
    "source",
    [
        replaced(PRINTS_INSIDE, "values.sum(axis)", "values.total(axis)"),
        replaced(
            PRINTS_INSIDE,
            *("values.sum(axis)", "values.sum(0)"),
            *("verbose=True", "verbose=operation is not sumout"),
            *("sumout(product, variable)", "sumout(product, variable, verbose=True)"),
        ),
    ],
    ids=["raises unless the variable is absent", "prints only when asked"],
)
def test_the_stand_in_prints_for_an_operation_that_was_not_seen_printing(grade, source):
    marks = scores(grade("factors", {NAME: source}))
    assert marks["sumout"] < 15 and marks | {"sumout": 15} == FULL


@pytest.mark.parametrize(("second", "excused"), [("*others", True), ("other", False)])
def test_the_stand_in_takes_as_many_factors_as_the_students_multiply(grade, second, excused):
    wrong = f"def multiply(f, {second}):\n    trace.multiply(f, f, f)\n    return f\n"
    source = replaced(MODEL, "reduce(traced_multiply, ", "multiply(*") + wrong
    marks = scores(grade("factors", {NAME: source}))
    assert marks["multiply"] == 0
    assert (marks["inference"] == 20, marks["trace"] == 15) == (excused, excused)
