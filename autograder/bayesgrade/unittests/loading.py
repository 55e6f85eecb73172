"""Imports an instructor's tests, and finds places in their files."""

import os
import sys
import unittest
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec
from traceback import walk_tb
from types import ModuleType
from typing import Any

SOLUTION = "solution.py"


class Finder:
    """Answers the tests' `import` of the student's module."""

    def __init__(self, name: str, make: Callable[[], ModuleType]) -> None:
        self._name, self._make = name, make

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == self._name else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._make()

    def exec_module(self, module: ModuleType) -> None:
        pass


def find_tests(module: str) -> dict[str, unittest.TestCase]:
    def flat(suite: Any) -> Iterator[unittest.TestCase]:
        for each in suite:
            yield from flat(each) if isinstance(each, unittest.TestSuite) else [each]

    found: dict[str, unittest.TestCase] = {}
    for test in flat(unittest.TestLoader().loadTestsFromModule(import_module(module))):
        name = test.id()
        while name in found:  # `load_tests` may add one method many times, with other data.
            name += "+"
        found[name] = test
    return found


def place_of(error: BaseException) -> tuple[str, int]:
    """The innermost line of the instructor's files, by its path from the assignment's folder."""
    place, root = ("", 0), os.path.join(sys.path[1], "")
    for frame, line in walk_tb(error.__traceback__):
        if (path := frame.f_code.co_filename).startswith(root) or path == SOLUTION:
            place = path.removeprefix(root), line
    return place
