"""Runs the instructor's own Python, so that whatever goes wrong in it names a file and a line."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from copy import replace
from dataclasses import dataclass
from functools import wraps
from random import Random
from traceback import walk_tb
from types import ModuleType
from typing import Any

import numpy as np

from bayesgrade.authoring.code.stubs import Script
from bayesgrade.errors import UserError
from bayesgrade.questions.code.display import ValueWriter
from bayesgrade.sandbox.worker.encoding import NotPlain, live, plain
from bayesgrade.time_limit import LOADING_SECONDS, TooSlow, is_limited, still_running, time_limit
from bayesgrade.values import decode
from bayesref.cases import Group
from bayesref.mistakes import Variation


@dataclass(frozen=True)
class Array:
    """An argument that reaches the student's function as a NumPy array, and not as a list."""

    values: object


def run_script(script: Script, name: str, imports: Mapping[str, ModuleType]) -> ModuleType:
    """Nothing is imported from the folder, so no __pycache__ is written, and nothing is kept."""
    module = ModuleType(name)
    module.__file__ = script.path
    modules = {name: module, **imports}
    displaced = {each: sys.modules[each] for each in modules if each in sys.modules}
    sys.modules.update(modules)
    try:
        with errors_in_script(script.path, 1), redirect_stdout(io.StringIO()):
            exec(compile(script.tree(), script.path, "exec", dont_inherit=True), vars(module))
    finally:
        for each in modules:
            sys.modules.pop(each, None)
        sys.modules.update(displaced)
    return module


@contextmanager
def errors_in_script(
    path: str, line: int, doing: Callable[[], str] = str, seconds: float = LOADING_SECONDS
) -> Iterator[None]:
    """An exception becomes a UserError at the file's innermost line in it, or else at `line`.

    So does running for longer than `seconds`.
    """
    terminal, sys.stdin = sys.stdin, io.StringIO()
    try:
        with time_limit(seconds):
            yield
    except UserError:
        raise
    except (Exception, SystemExit, TooSlow) as error:
        if isinstance(error, TooSlow):
            cause = still_running(seconds)
        elif isinstance(error, NotPlain):
            cause = f"it gives {error}"
        else:
            cause = f"{type(error).__name__}: {error}"
        raise UserError(f"{path}:{_line_of(error, path) or line}: {doing()}{cause}") from None
    finally:
        sys.stdin = terminal


def _line_of(error: BaseException, path: str) -> int | None:
    """The innermost line of that file in the error's traceback."""
    if isinstance(error, SyntaxError) and error.filename == path and error.lineno:
        return error.lineno
    lines = [at for frame, at in walk_tb(error.__traceback__) if frame.f_code.co_filename == path]
    return lines[-1] if lines else None


def checked_model(
    name: str, function: Callable[..., object], solution: Script, frames: bool
) -> Callable[..., object]:
    """The instructor's function, checked against the same rules as a student's."""
    line = solution.line_of(name)

    def model(*arguments: object) -> object:
        encoded = plain(arguments_of(list(arguments)))
        given = [live(each, frames) for each in encoded]
        before = repr(plain(given))

        def call() -> str:
            return ValueWriter().call(name, [decode(each) for each in encoded])

        with errors_in_script(solution.path, line, lambda: f"in {call()}, ", solution.seconds):
            result = function(*given)
            plain(result)
            if repr(plain(given)) != before:
                cause = "changes its arguments, which would cost a student marks. Work on a copy"
                raise solution.error(line, f"{call()} {cause}")
        return result

    return model


def checked_group(group: Group, script: Script) -> Group:
    line = script.line_of("TASKS")

    def draw(random: Random, n: int) -> tuple[object, ...]:
        with errors_in_script(
            script.path, line, lambda: f"while drawing cases with {group.title}, ", script.seconds
        ):
            drawn = group.draw(random, n)
            if not isinstance(drawn, tuple):
                raise TypeError("a case is a tuple of arguments; for one argument, return (x,)")
            plain(drawn)
        return tuple(arguments_of(drawn))

    def expect(*arguments: object) -> object:
        assert group.expect
        with errors_in_script(
            script.path,
            line,
            lambda: f"in `expect` of the cases with {group.title}, ",
            script.seconds,
        ):
            expected = group.expect(*arguments)
            plain(expected)
        return expected

    if group.count < 1 or group.weight <= 0:
        raise script.error(line, f"cases with {group.title} need a count and a weight above 0")
    return replace(group, draw=draw, expect=expect if group.expect else None)


def checked_variation(variation: Variation, script: Script) -> Variation:
    """A known mistake may raise, but it has to finish."""
    line = script.line_of("VARIATIONS")

    def limited[R](function: Callable[..., R]) -> Callable[..., R]:
        @wraps(function)
        def call(*arguments: object, **named: object) -> R:
            try:
                with time_limit(script.seconds):
                    return function(*arguments, **named)
            except TooSlow as error:
                if is_limited():
                    raise
                cause = f"in the mistake {variation.mistake.id}, {still_running(script.seconds)}"
                raise script.error(_line_of(error, script.path) or line, cause) from None

        return call

    return replace(
        variation,
        wrong=limited(variation.wrong),
        exposed_by=variation.exposed_by and limited(variation.exposed_by),
        likely=variation.likely and limited(variation.likely),
    )


def arguments_of(value: Any) -> Any:
    """With each NumPy array marked, since plain data would make a list of it."""
    if isinstance(value, np.ndarray):
        return Array(value)
    if type(value) is dict:
        return {key: arguments_of(item) for key, item in value.items()}
    return type(value)(map(arguments_of, value)) if type(value) in (list, tuple) else value
