"""Where each parameter is used, and the check that students are told its value."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from copy import replace

import msgspec

from bayesgrade.authoring.compiling import Compiled, with_values
from bayesgrade.authoring.handout.placeholders import fill
from bayesgrade.authoring.parameters import (
    NAME,
    PLACEHOLDER,
    ParameterError,
    Value,
    each_string,
    fill_settings,
    options,
    written,
)
from bayesgrade.authoring.source import HANDOUT, Source
from bayesgrade.errors import UserError


def named_in(settings: object) -> set[str]:
    """The parameters that have a placeholder in a text, or anywhere in some settings."""
    texts: list[str] = []
    each_string(settings, texts.append)
    found = (each["names"] for text in texts for each in PLACEHOLDER.finditer(text))
    return {name for each in found for name in re.findall(rf"(?:\[[^\]\n]+\])?{NAME}", each)}


def named_in_network(source: Source, file: str) -> set[str]:
    if not file.endswith(".txt"):
        return set()
    lines = _unfilled(source, file).split("\n")
    return named_in([line for line in lines if line.partition("#")[0].strip()])


def check_parameters(
    usual: Compiled,
    names: Collection[str],
    seen_by_students: Callable[[Compiled], object],
    new: bool,
) -> None:
    """Students must be told each value that marking uses. In a `new` draw, it must use each."""
    source = usual.source
    used = named_in(usual.unfilled.questions).union(
        *(named_in_network(source, file) for file in source.networks)
    )
    told = named_in(re.sub(r"(?s)<!--.*?-->", "", _unfilled(source, HANDOUT)))
    # Compiling is slow, so it is kept for the parameters whose placeholders leave some doubt.
    told |= _shown_in_story(usual, [name for name in names if name not in told])
    doubtful = [name for name in names if name not in told or (new and name not in used)]
    shown = seen_by_students(usual) if doubtful else None
    for name in doubtful:
        if (moved := _moved(usual, name)) is None:
            continue
        marks_move, example = _marking(moved) != _marking(usual), f"{{{{ {name} }}}}"
        if marks_move and seen_by_students(moved) == shown:
            cause = f"students are never told its value. Write {example} in handout.md."
            raise source.parameter_error(name, cause)
        # An included assignment's parameter may serve only questions that were left out.
        if new and not marks_move and not name.startswith("["):
            cause = (
                f"no network or setting uses it, so marking would still use "
                f"{written(source.usual[name])}. Add # {example} to its line in the network."
            )
            raise source.parameter_error(name, cause)


def _shown_in_story(usual: Compiled, names: Collection[str]) -> set[str]:
    """Those that the handout shows through a table or a setting. No question is compiled."""
    story, shown = fill(usual).text if names else "", set()
    for name in names:
        for values in _other_values(usual, name):
            source = replace(usual.source, values=values, networks={}, readers={})
            with suppress(UserError, ParameterError):
                questions = fill_settings(usual.unfilled.questions, values)
                assignment = msgspec.structs.replace(usual.assignment, questions=questions)
                if fill(replace(usual, assignment=assignment, source=source)).text != story:
                    shown.add(name)
                break
    return shown


def _moved(usual: Compiled, name: str) -> Compiled | None:
    """With another value of this parameter alone, if one of a few builds."""
    for values in _other_values(usual, name):
        with suppress(UserError):
            return with_values(usual, values, recorded=True)
    return None


def _other_values(usual: Compiled, name: str) -> list[dict[str, Value]]:
    span = options(usual.assignment.parameters[name])
    tried = dict.fromkeys(span.value(at) for at in (0, span.count - 1, span.count // 2))
    return [usual.source.values | {name: value} for value in tried if value != span.usual]


def _marking(compiled: Compiled) -> object:
    answers = [part.answer for part in compiled.parts]
    return compiled.assignment.questions, compiled.source.networks, answers


def _unfilled(source: Source, file: str) -> str:
    """With its placeholders, under the names that the parameters have in this assignment."""
    return replace(source, values={}).text(file)
