"""Marks and hints for solutions that were not made from the model's.

They are our own code, so they run in this process, which spares each an import of pandas.
"""

from functools import cache
from importlib import import_module

import pytest

from bayesgrade.intake.reading import read_files
from bayesgrade.lookup import load_suite, locate
from bayesgrade.marking import mark
from bayesgrade.sandbox.local import LocalRunner, load_code
from support.solutions import first_set, second_set, strays, time_and_data
from support.solutions.solution import RIGHT
from support.students import mistakes

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@cache
def suite_of(assignment):
    return load_suite(locate(assignment))


def marked(solution, functions=None):
    suite = suite_of(solution.assignment)
    files = {name: text.encode() for name, text in solution.files.items()}
    submission = read_files(files, suite.wanted)
    model = vars(import_module(f"bayesref.{solution.topic}"))
    runner = LocalRunner(load_code(submission.code, suite.rules)[0], suite.rules, model)
    code = [q.id for q in suite.questions if q.kind in ("function", "trace")]
    return mark(suite, submission, runner, only=functions or code)


def first_loss(solution):
    """The result of the first function that loses marks. Those after it may only inherit that."""
    for question in suite_of(solution.assignment).questions:
        if question.kind == "function" and question.marks:
            ids = ["inference", "trace"] if question.id == "inference" else [question.id]
            result = marked(solution, ids)
            assert all(q.verdict.status != "fault" for q in result.questions)
            if any(q.verdict.score < q.marks for q in result.questions):
                return result
    pytest.fail("it keeps every mark")


def each_of(solutions):
    return pytest.mark.parametrize("solution", solutions, ids=lambda solution: solution.name)


@each_of(RIGHT)
def test_a_right_solution_in_any_style_has_full_marks_and_no_hint(solution):
    result = marked(solution)
    assert [q.id for q in result.questions if q.verdict.score < q.marks] == []
    assert [q.id for q in result.questions if q.practice.needs_work] == []
    assert not mistakes(result)


@each_of(first_set.WRONG + second_set.WRONG + time_and_data.WRONG)
def test_a_known_mistake_in_any_style_loses_marks_and_is_named(solution):
    assert mistakes(first_loss(solution)) == {solution.mistakes[0]}


@each_of(strays.UNCATALOGUED + strays.TWO_AT_ONCE + second_set.UNNAMED + time_and_data.UNCATALOGUED)
def test_other_bugs_lose_marks_and_get_no_untrue_hint(solution):
    assert mistakes(first_loss(solution)) <= set(solution.mistakes)
