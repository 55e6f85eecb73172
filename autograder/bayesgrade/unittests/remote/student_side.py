"""The worker's end of the calls from an instructor's test. It holds the student's objects."""

import builtins
import copy
import inspect
import io
import os
import random
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

import bayeskit
from bayesgrade.sandbox.accidents import accident
from bayesgrade.sandbox.worker.calls import Student
from bayesgrade.unittests.remote.rpc import ByValue, Endpoint
from bayesgrade.unittests.remote.values import form_of
from bayesgrade.values import Json

_PLAIN: dict[str, Callable[..., object]] = {
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "dir": dir,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "call": lambda function, arguments, named: function(*arguments, **dict(named)),
    "special": lambda obj, name, *rest: getattr(type(obj), name)(obj, *rest),
    "seed": lambda library, seed: (np.random if library == "numpy" else random).seed(seed),
}


class Host(Endpoint):
    def __init__(self, student: Student, exchange: Callable[[str], str]) -> None:
        self._student, self._exchange, self._home = student, exchange, os.getcwd()
        self._held: list[object] = []
        self._handles: dict[int, int] = {}
        self._theirs: dict[int, Callable[..., object]] = {}
        self._their_handles: dict[int, int] = {}
        self._described: dict[int, Json] = {}
        self._classes: tuple[str, ...] = ()
        self._console: dict[str, Any] = {"input": input, "print": print, "stdin": sys.stdin}

    def exchange(self, message: str) -> str:
        return self._exchange(message)

    def perform(self, action: str, operands: tuple[Any, ...]) -> object:
        return (_PLAIN.get(action) or getattr(self, f"_{action}"))(*operands)

    def stays(self, obj: object) -> bool:
        """A student's own subclass of list, say, is a list unless the assignment asks for it."""
        kind = type(obj)
        return kind.__name__ in self._classes and kind.__module__ in self._modules()

    def refer(self, obj: object) -> Json:
        if id(obj) in self._their_handles:
            return ["yours", self._their_handles[id(obj)]]
        if isinstance(obj, type):
            return self._describe(obj)
        place = ""
        if isinstance(obj, BaseException) and (at := accident(obj, self._student.cell_of)).line:
            place = f"{at.cell}, line {at.line}"
        return ["instance", self._hold(obj), self._describe(type(obj)), place]

    def resolve(self, reference: Json) -> object:
        match reference:
            case ["yours", handle]:
                return self._held[handle]
            case ["error", name, text]:
                return getattr(builtins, name)(text)
        handle = reference[1]
        if handle not in self._theirs:

            def function(*arguments: object, **named: object) -> object:
                return self.ask("call", function, arguments, tuple(named.items()))

            self._theirs[handle], self._their_handles[id(function)] = function, handle
        return self._theirs[handle]

    def _hold(self, obj: object) -> int:
        if id(obj) not in self._handles:
            self._handles[id(obj)] = len(self._held)
            self._held.append(obj)
        return self._handles[id(obj)]

    def _describe(self, kind: type) -> Json:
        if id(kind) not in self._described:
            specials = [
                name
                for name in dir(kind)
                if name.startswith("__") and callable(_defined(kind, name))
            ]
            bases = [self._describe(base) for base in kind.__bases__ if base is not object]
            home = "" if kind.__module__ in self._modules() else kind.__module__
            doc = kind.__doc__ if not home and isinstance(kind.__doc__, str) else None
            handle = self._hold(kind)
            self._described[id(kind)] = ["class", handle, kind.__name__, home, doc, bases, specials]
        return self._described[id(kind)]

    def _modules(self) -> list[object]:
        return [namespace.get("__name__") for namespace in self._student.modules]

    def _module(self, classes: tuple[str, ...]) -> object:
        self._classes, namespace = classes, self._student.namespace
        return next(m for m in sys.modules.values() if getattr(m, "__dict__", None) is namespace)

    def _value(self, obj: Any) -> object:
        """The built-in value that an object stands for, if there is one."""
        if form_of(obj):
            return ByValue(obj)
        return float(obj) if hasattr(type(obj), "__float__") else NotImplemented

    def _equal(self, first: object, second: object) -> object:
        """The class's own verdict or, if it would say yes to anything, what there is to compare."""
        if not first == second:  # noqa: SIM201
            return False
        with suppress(Exception):
            if first is not second and first == _decoy(second):
                return _attributes(first), _attributes(second)
        return True

    def _parameters(self, function: Callable[..., object]) -> object:
        return [
            (name, int(each.kind), *([] if each.default is each.empty else [each.default]))
            for name, each in inspect.signature(function).parameters.items()
        ]

    def _redirect(self, patched: tuple[str, ...]) -> None:
        """Have the test's mocks answer for these parts of the console."""
        spaces = [vars(builtins), *(each.get("__builtins__") for each in self._student.modules)]
        for name in ("input", "print"):
            function = partial(self._to_test, name) if name in patched else self._console[name]
            for space in spaces:
                if isinstance(space, dict):
                    space[name] = function
        sys.stdin = _Keyboard(self._to_test) if "stdin" in patched else self._console["stdin"]

    def _to_test(self, name: str, /, *arguments: object, **named: object) -> Any:
        return self.ask("console", name, arguments, tuple(named.items()))

    def _read(self, path: str) -> bytes:
        with open(os.path.join(self._home, path), "rb") as file:
            return file.read()

    def _run(self, words: tuple[str, ...], given: bytes, seconds: float | None) -> object:
        program = sys.executable if words[0] in ("python", "python3") else words[0]
        libraries = [os.path.dirname(each.__path__[0]) for each in (bayeskit, np)]
        try:
            done = subprocess.run(
                [program, *words[1:]],
                input=given,
                capture_output=True,
                timeout=seconds,
                cwd=self._home,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(libraries), "PYTHONUTF8": "1"},
            )
        except subprocess.TimeoutExpired:
            return None
        return done.returncode, done.stdout, done.stderr


class _Keyboard(io.TextIOBase):
    def __init__(self, to_test: Callable[..., str]) -> None:
        self._to_test = to_test

    def read(self, size: int | None = -1, /) -> str:
        return self._to_test("read", size)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return self._to_test("readline", size)


def _defined(kind: type, name: str) -> object:
    """A method for the class's objects, and not one that its metaclass has for the class."""
    return next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)


def _attributes(obj: object) -> dict[str, object]:
    slots = [
        name
        for base in type(obj).__mro__
        for name, member in vars(base).items()
        if "__slots__" in vars(base) and type(member).__name__ == "member_descriptor"
    ]
    held = {name: getattr(obj, name) for name in slots if hasattr(obj, name)}
    return held | dict(getattr(obj, "__dict__", {}))


def _decoy(obj: object) -> object:
    """An object of the same class, with nothing in common with it."""
    if not _attributes(obj) or form_of(obj):
        return object()
    decoy = object.__new__(type(obj))
    for name in _attributes(obj):
        object.__setattr__(decoy, name, object())
    return decoy
