"""The cases and known mistakes of every topic after variable elimination, taken together."""

import ast
import doctest
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.code.generating import Recipe, generate, hint, weakness
from bayesgrade.authoring.code.stubs import Script, check_signatures
from bayesgrade.questions.code.diagnosis import diagnose
from bayesgrade.questions.code.trials import try_case
from bayesgrade.sandbox.runner import Accident, Outcome
from bayesgrade.sandbox.worker.encoding import live, plain
from bayesgrade.values import decode
from bayesref.cases._joints import gap
from bayesref.independence import is_independent

TOPICS = ["independence", "value_iteration", "decisions", "temporal", "learning", "sampling"]
SEEDS = [1, 2]


def tasks(topic):
    return import_module(f"bayesref.cases.{topic}").TASKS


def variations(topic, function):
    everything = import_module(f"bayesref.mistakes.{topic}").VARIATIONS
    return [each for each in everything if each.function == function]


def model(topic):
    return import_module(f"bayesref.{topic}")


FUNCTIONS = [(topic, function) for topic in TOPICS for function in tasks(topic)]


@cache
def groups(topic, function, seed):
    right, plans = getattr(model(topic), function), tasks(topic)[function].groups
    return generate(Recipe(right, plans, variations(topic, function), 3), Random(seed), hidden=True)


def trials(solution, drawn):
    def outcome(case):
        try:
            return Outcome(decode(plain(solution(*(live(each, False) for each in case.arguments)))))
        except (ArithmeticError, ValueError) as error:
            return Outcome(accident=Accident("raised", "", exceptions=(type(error).__name__,)))

    return [try_case(group, case, outcome(case)) for group in drawn for case in group.cases]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("topic, function", FUNCTIONS)
def test_the_model_passes_every_case_and_no_guess_passes_a_group(topic, function, seed):
    drawn = groups(topic, function, seed)
    assert all(trial.passed for trial in trials(getattr(model(topic), function), drawn))
    assert [weakness(group) for group in drawn] == [""] * len(drawn)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("topic, function", FUNCTIONS)
def test_each_mistake_is_caught_and_named_by_one_pass_of_cases(topic, function, seed):
    known, drawn = variations(topic, function), groups(topic, function, seed)
    hints = [hint(each.mistake) for each in known]
    named = [
        [found.mistake for found in diagnose(trials(each.wrong, drawn), hints)] for each in known
    ]
    assert named == [[each.mistake.id] for each in known]


@pytest.mark.parametrize("topic, function", FUNCTIONS)
def test_two_seeds_share_no_case(topic, function):
    first, second = (
        {str(case.arguments) for group in groups(topic, function, seed) for case in group.cases}
        for seed in SEEDS
    )
    assert first.isdisjoint(second)


@pytest.mark.parametrize("function", ["is_independent", "d_separated"])
def test_counting_the_answers_that_are_true_is_no_help(function):
    for group in tasks("independence")[function].groups:
        right = getattr(model("independence"), function)
        randoms = [Random(seed) for seed in range(6)]
        counts = {sum(right(*group.draw(each, n)) for n in range(group.count)) for each in randoms}
        assert len(counts) > 1 and counts.isdisjoint({0, group.count})


def test_no_claim_of_independence_is_a_close_call():
    random = Random(3)
    for group in tasks("independence")["is_independent"].groups:
        for n in range(30):
            case = group.draw(random, n)
            assert gap(*case) < 1e-12 if is_independent(*case) else gap(*case) > 0.01


@pytest.mark.parametrize("topic", TOPICS)
def test_the_examples_in_the_stub_and_the_solution_are_true(topic):
    stub = Script("stub", (shipped.TEMPLATE / f"{topic}.py").read_text())
    check_signatures(stub, Script("solution", Path(model(topic).__file__).read_text()))
    assert list(stub.functions()) == list(tasks(topic))
    nodes = [ast.parse(stub.text), *stub.functions().values()]
    examples = "\n\n".join(ast.get_docstring(node) for node in nodes)
    test = doctest.DocTestParser().get_doctest(examples, dict(vars(model(topic))), topic, None, 0)
    for result in (doctest.DocTestRunner().run(test), doctest.testmod(model(topic))):
        assert result.attempted and not result.failed


@pytest.mark.parametrize("topic", TOPICS)
def test_a_model_solution_imports_nothing_that_students_lack(topic):
    source = Path(model(topic).__file__).read_text()
    assert "bayesref" not in source and "bayesgrade" not in source
