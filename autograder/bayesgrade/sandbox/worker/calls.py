"""One call of a student's function, in the process that holds it."""

import builtins
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import reduce
from types import FrameType, LazyImportType
from typing import Any

from bayesgrade.sandbox.accidents import accident
from bayesgrade.sandbox.runner import Accident
from bayesgrade.sandbox.worker.encoding import NotPlain, is_frame, live, plain
from bayesgrade.sandbox.worker.loader import BrokenFunction, keeping_depth
from bayesgrade.values import Json
from bayeskit import trace

Relay = Callable[[str, Json], Json]
"""Has the model solution answer a function on encoded arguments; gives what `answer` gave."""


@dataclass(frozen=True)
class Student:
    """Loaded code."""

    namespace: dict[str, Any]
    modules: Sequence[dict[str, Any]]
    """The namespaces of all its modules."""
    cell_of: Callable[[FrameType], str]
    frames: bool
    passing: tuple[type[BaseException], ...] = ()
    """Exceptions that are meant for whoever runs us, such as an interrupt."""


@dataclass
class Returned:
    """An outcome while its values are still encoded."""

    value: Json = None
    accident: Accident | None = None
    changed: list[tuple[int, Json]] = field(default_factory=list)


def perform(student: Student, name: str, arguments: Json) -> Returned:
    try:
        function = _look_up(student.namespace, name, None)
    except student.passing:
        raise
    except BaseException as error:
        text = f"`{name}` could not be imported: it {accident(error, student.cell_of).text}"
        return Returned(accident=Accident("absent", text))
    if isinstance(function, BrokenFunction):
        at = function.notice
        return Returned(accident=Accident("absent", at.text, at.cell, at.line))
    if function is not None and not callable(function):
        kind = type(function).__name__
        text = f"`{name}` is a {kind}, not a function. Does a variable have the same name?"
        return Returned(accident=Accident("absent", text))
    if function is None:
        return Returned(accident=Accident("absent", f"Your code has no function named `{name}`."))
    given = [live(argument, student.frames) for argument in arguments]
    returned = Returned()
    try:
        returned.value = _encode_result(keeping_depth(function, *given))
    except _Unmarkable as error:
        returned.accident = Accident("stopped", f"returned {error}")
    except student.passing:
        raise
    except BaseException as error:
        returned.accident = accident(error, student.cell_of)
    for place, before in enumerate(arguments):
        after = _encode_argument(given[place]) if type(before) in (list, dict) else before
        # Equal values can be encoded differently, as a set's order is.
        if after != before and repr(after) != repr(plain(live(before, student.frames))):
            returned.changed.append((place, after))
    return returned


def _look_up(namespace: dict[str, Any], name: str, default: object) -> Any:
    """As the student's own code would, which carries out a lazy import of the name."""
    found = namespace.get(name, default)
    if isinstance(found, LazyImportType):
        found = namespace[name] = found.resolve()
    return found


class _Unmarkable(Exception):
    pass


def _encode_result(result: object) -> Json:
    try:
        return plain(result)
    except NotPlain as error:
        raise _Unmarkable(str(error)[:500]) from None
    except MemoryError:
        raise
    except Exception as error:
        kind = type(result).__name__
        raise _Unmarkable(f"a {kind} that could not be read ({type(error).__name__})") from None


def _encode_argument(argument: object) -> Json:
    try:
        return _encode_result(argument)
    except _Unmarkable as error:
        return str(error)


def answer(solution: Mapping[str, Any], name: str, arguments: Json, frames: bool) -> Json:
    """The model solution's side of a stand-in. Arguments that it has no use for are dropped."""
    if not (function := solution.get(name)):
        return ["KeyError", None]
    taken = len(inspect.signature(function).parameters)
    try:
        return [taken, plain(function(*(live(item, frames) for item in arguments[:taken])))]
    except Exception as error:
        kind = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
        return [kind.__name__, str(error)[:500]]


@contextmanager
def standing_in(student: Student, stand_ins: Mapping[str, bool], relay: Relay) -> Iterator[None]:
    """Put a stand-in wherever the student's modules refer to one of these functions."""
    namespace, missing = student.namespace, object()
    swaps = []
    for name, prints in stand_ins.items():
        with suppress(Exception):
            _look_up(namespace, name, None)
        original = namespace.get(name, missing)
        stand_in = _stand_in(name, original, prints, relay, student.frames)
        swaps.append((name, original, stand_in))
        namespace.setdefault(name, stand_in)
        _swap(student.modules, original, stand_in)
    try:
        yield
    finally:
        # The call may have taken a stand-in to new places, as a lazy import does.
        for name, original, stand_in in reversed(swaps):
            if original is missing:
                namespace.pop(name, None)
            else:
                _swap(student.modules, stand_in, original)


def _swap(modules: Sequence[dict[str, Any]], old: object, new: object) -> None:
    """In the modules' globals, and in the tables of functions among those."""
    for module in modules:
        for name, item in list(module.items()):
            if item is old:
                module[name] = new
            elif type(item) in (dict, frozendict) and name[0] != "_":
                changes = {key: new for key, each in item.items() if each is old}
                if changes:
                    module[name] |= changes


def _stand_in(
    name: str, original: Any, prints: bool, relay: Relay, frames: bool
) -> Callable[..., object]:
    def stand_in(*arguments: Any, **named: Any) -> object:
        given = [*arguments, *named.values()]
        if named:
            # The student's calls use the student's own names for the parameters.
            with suppress(TypeError, ValueError):
                bound = inspect.signature(original).bind(*arguments, **named)
                bound.apply_defaults()
                given = list(bound.args)
        if name == "multiply" and len(given) != 2 and _takes_as_operands(original, given):
            # A student's `multiply(*factors)` is the model's, two at a time.
            return reduce(lambda *pair: answered(list(pair)), given)
        return answered(given)

    def answered(given: list[Any]) -> object:
        taken, value = relay(name, [_encode_argument(item) for item in given])
        if isinstance(taken, str):
            raise getattr(builtins, taken)(value)
        result = live(value, frames or any(map(is_frame, given)))
        if prints and hasattr(trace, name):
            getattr(trace, name)(*(live(plain(item)) for item in given[:taken]), live(value))
        return result

    return stand_in


def _takes_as_operands(function: Any, given: list[Any]) -> bool:
    """Whether these are all factors, and the student's function could have been called so."""
    try:
        inspect.signature(function).bind(*given)
    except TypeError, ValueError:
        return False
    return bool(given) and all(is_frame(each) or hasattr(each, "variables") for each in given)
