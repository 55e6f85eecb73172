"""The cases that assignment.toml lists for one of the instructor's own functions."""

from collections.abc import Sequence
from copy import replace
from typing import Any

import numpy as np

from bayesgrade.authoring.code.generating import Recipe, fixed_cases
from bayesgrade.authoring.code.own_code import arguments_of
from bayesgrade.authoring.source import Source
from bayesgrade.questions.code.trials import Group
from bayesgrade.sandbox.worker.encoding import plain
from bayeskit import MDP, Factor
from bayesref import cases

TITLE = "chosen inputs"
Listed = list[Any] | str
"""A list of arguments, or the Python that would stand between a call's brackets."""


def read_listed(
    listed: Sequence[Listed], setting: str, id: str, source: Source
) -> list[tuple[object, ...]]:
    names = {"Factor": Factor, "MDP": MDP, "np": np, **source.needs_topic(id).model}
    read = []
    for number, case in enumerate(listed, 1):
        try:
            text = f"[{case}\n]" if isinstance(case, str) else ""
            arguments = arguments_of(tuple(eval(text, names) if text else case))
            plain(arguments)
        except Exception as error:
            cause = f"{setting} case {number}: {type(error).__name__}: {error}."
            form = 'A case is a list of arguments, such as ["rain", 2], or Python in a string.'
            raise source.error(id, f"{cause} {form}", setting) from None
        read.append(arguments)
    return read


def with_listed(
    groups: tuple[Group, ...],
    listed: Sequence[tuple[object, ...]],
    recipe: Recipe,
    apart: bool,
    figures: int | None,
) -> tuple[Group, ...]:
    """The listed cases make a group `apart`, or else join the first of the generated ones."""
    if not listed:
        return groups
    if apart:
        plan = cases.Group(TITLE, lambda _, n: listed[n], figures=figures)
        return (fixed_cases(recipe, plan, listed), *groups)
    first, added = groups[0], fixed_cases(recipe, recipe.groups[0], listed).cases
    return (replace(first, cases=(*added, *first.cases)), *groups[1:])
