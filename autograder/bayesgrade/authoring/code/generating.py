"""Draws a function's cases, and records what the model and each known mistake do on them."""

import io
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from copy import replace
from dataclasses import dataclass
from random import Random

from bayesgrade.errors import UserError
from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.code.comparing import differ, example
from bayesgrade.questions.code.trials import Case, Group, try_case
from bayesgrade.sandbox.runner import Accident, Outcome
from bayesgrade.sandbox.worker.encoding import live, plain
from bayesgrade.values import Json, Table, Value, decode
from bayesref import cases
from bayesref.mistakes import Mistake, Variation

MOST_EXTRA_CASES = 6
"""How many more draws each group gets, to catch a mistake that its own cases let through."""


@dataclass(frozen=True)
class Recipe:
    model: Callable[..., object]
    groups: Sequence[cases.Group]
    variations: Sequence[Variation]
    decimals: int


def hint(mistake: Mistake) -> Hint:
    return Hint(mistake.id, f"{mistake.finding} {mistake.hint}")


def generate(recipe: Recipe, random: Random, hidden: bool) -> tuple[Group, ...]:
    with redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        drawn = [_group(recipe, plan, random) for plan in recipe.groups]
        _catch_the_rest(recipe, drawn, random)
    return tuple(_shuffled(group, random) if hidden else group for group in drawn)


def fixed_cases(recipe: Recipe, plan: cases.Group, listed: Sequence[tuple[object, ...]]) -> Group:
    """A group like the plan's, with exactly these cases."""
    plan, everyone = replace(plan, draw=lambda _, n: listed[n]), range(len(recipe.variations))
    group = _empty(recipe, plan)
    with redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        made = [_case(recipe, plan, group, Random(0), n, everyone) for n in range(len(listed))]
    return replace(group, cases=tuple(made))


def weakness(group: Group) -> str:
    """What would pass the group without doing the work, or ""."""
    expected = [decode(case.expected) for case in group.cases]
    inputs = [[decode(plain(each)) for each in _fresh(case.arguments)] for case in group.cases]
    guesses = {
        "a constant": [[example(each)] * len(expected) for each in expected],
        "returning an argument": [list(column) for column in zip(*inputs, strict=False)],
        "zero": [[_zeroed(example(each)) for each in expected]],
    }
    for name, attempts in guesses.items():
        for attempt in attempts:
            pairs = zip(expected, attempt, strict=True)
            if not any(differ(right, guess, group.precision) for right, guess in pairs):
                return name
    return ""


def _empty(recipe: Recipe, plan: cases.Group) -> Group:
    precision = Precision(plan.figures or recipe.decimals, significant=plan.figures is not None)
    return Group(plan.title, plan.weight, precision, ())


def _group(recipe: Recipe, plan: cases.Group, random: Random) -> Group:
    group = _empty(recipe, plan)
    while len(group.cases) < plan.count + MOST_EXTRA_CASES:
        case = _case(recipe, plan, group, random, len(group.cases), range(len(recipe.variations)))
        group = replace(group, cases=(*group.cases, case))
        if len(group.cases) >= plan.count and not weakness(group):
            break
    return group


def _catch_the_rest(recipe: Recipe, groups: list[Group], random: Random) -> None:
    everyone = range(len(recipe.variations))
    caught = {int(number) for group in groups for case in group.cases for number in case.wrong}
    uncaught = [n for n in everyone if n not in caught and recipe.variations[n].changes_value]
    for extra in range(MOST_EXTRA_CASES):
        for at, plan in enumerate(recipe.groups):
            if not uncaught:
                return
            seed, n, group = random.random(), plan.count + extra, groups[at]
            if _case(recipe, plan, group, Random(seed), n, uncaught).wrong:
                case = _case(recipe, plan, group, Random(seed), n, everyone)
                groups[at] = replace(group, cases=(*group.cases, case))
                uncaught = [number for number in uncaught if str(number) not in case.wrong]


def _case(
    recipe: Recipe, plan: cases.Group, group: Group, random: Random, n: int, tried: Sequence[int]
) -> Case:
    arguments = plain(list(plan.draw(random, n)))
    case = Case(arguments, plain((plan.expect or recipe.model)(*_fresh(arguments))))
    for number in tried:
        variation = recipe.variations[number]
        if variation.exposed_by and variation.exposed_by(*_fresh(arguments)):
            case.exposes.append(number)
        if variation.likely:
            if (form := plain(variation.likely(*_fresh(arguments)))) is not None:
                case.likely[str(number)] = form
                if differ(case.expected_value, example(decode(form)), group.precision):
                    case.wrong[str(number)] = []
            continue
        try:
            results = [plain(variation.wrong(*_fresh(arguments)))]
            outcome = Outcome(decode(results[0]))
        except UserError:
            raise
        except Exception as error:
            names = tuple(kind.__name__ for kind in type(error).__mro__)
            results, outcome = [], Outcome(accident=Accident("raised", "", exceptions=names))
        if not try_case(group, case, outcome).passed:
            case.wrong[str(number)] = results
    return case


def _fresh(arguments: Json) -> list[object]:
    return [live(each, False) for each in arguments]


def _shuffled(group: Group, random: Random) -> Group:
    """Yes and no must not follow the pattern of the public cases."""
    if not all(isinstance(case.expected, bool) for case in group.cases):
        return group
    return replace(group, cases=tuple(random.sample(group.cases, len(group.cases))))


def _zeroed(value: Value) -> Value:
    if isinstance(value, Table):
        return replace(value, cells=(0.0,) * len(value.cells))
    if isinstance(value, dict):
        return {key: _zeroed(item) for key, item in value.items()}
    return [_zeroed(item) for item in value] if isinstance(value, list | tuple) else 0.0
