"""The trusted process in which an instructor's tests run. It talks to the marker in JSON lines."""

import io
import json
import os
import pkgutil
import random
import sys
import unittest
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from types import ModuleType
from typing import Any, NoReturn

import numpy as np
from gradescope_utils.autograder_utils.json_test_runner import JSONTestResult

from bayesgrade.sandbox import limits
from bayesgrade.sandbox.wire import pack
from bayesgrade.unittests import confined
from bayesgrade.unittests.guards import guard
from bayesgrade.unittests.loading import Finder, find_tests, place_of
from bayesgrade.unittests.remote.test_side import Connection
from bayesgrade.unittests.survey import survey
from bayesgrade.values import Json

_MEMORY = 1024 * limits.MB
_MOST_OUTPUT = 10_000
_NEEDED = {"__main__", "bayesgrade", "bayeskit", "gradescope_utils", "numpy", "unittest"}


class Marker:
    """The pipes to the marker, which are moved out of the tests' way."""

    def __init__(self) -> None:
        self._in, self._out = open(os.dup(0), "rb"), open(os.dup(2), "wb")  # noqa: SIM115
        self.waiting = False
        """Still true after an exchange if a test's own alarm broke into it."""
        self.muted: tuple[object, ...] = ()
        """The streams that the student's printing is kept from."""

    def send(self, *message: Json) -> None:
        self._out.write(pack(*message))
        self._out.flush()

    def ready(self) -> None:
        """Until now, a traceback of ours would have reached the marker."""
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 2)
        self.send("ready")

    def receive(self) -> Json:
        return json.loads(self._in.readline() or os._exit(0))

    def exchange(self, message: str) -> str:
        if self.waiting:
            raise RuntimeError("an earlier call of the student's code was interrupted")
        self.waiting = True
        self.send("relay", message)
        reply, *printed = self.receive()
        self.waiting = False
        for text, stream in zip(printed, (sys.stdout, sys.stderr), strict=True):
            if text and stream not in self.muted:
                stream.write(text)
        return str(reply)


class Results(JSONTestResult):  # type: ignore[misc]
    """Reports each test once, as it ends. A test that was skipped or cut short has failed."""

    def __init__(self, marker: Marker, connection: Connection, refusals: list[str]) -> None:
        super().__init__(io.StringIO(), True, 1, [], [], "Test Failed: ")
        self.buffer = True
        self.keys: dict[int, int] = {}
        self.trouble = ("", "")
        """The latest failure: for the student, and with its place in the tests for staff."""
        self._marker, self._connection, self._refusals = marker, connection, refusals
        self._passed = False

    def startTest(self, test: unittest.TestCase) -> None:
        self._marker.send("begin", self.keys[id(test)])
        super().startTest(test)
        self.trouble, self._passed = ("", ""), False
        self._refusals.clear()
        self._marker.muted = (sys.stdout, sys.stderr) if self.getHideErrors(test) else ()
        # A test that two classes inherit keeps its last score on the one function.
        for name in ("__score__", "__leaderboard_value__"):
            vars(getattr(type(test), test._testMethodName)).pop(name, None)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self._passed = True

    def addFailure(self, test: unittest.TestCase, problem: Any) -> None:
        if isinstance(test, unittest.TestCase) and self.trouble[0]:
            return
        self.note(problem[1])

    addError = addFailure

    def addSubTest(self, test: unittest.TestCase, subtest: object, problem: Any) -> None:
        if problem:
            self.addFailure(test, problem)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.trouble = (f"it was skipped: {reason}",) * 2

    def note(self, error: BaseException) -> None:
        try:
            text = str(error)[:_MOST_OUTPUT]
        except Exception:
            text = ""
        _, place = self._connection.places.get(id(error), (None, ""))
        if place or not isinstance(error, AssertionError):
            text = f"{type(error).__name__}: {text}".removesuffix(": ")
        if place:
            text += f" ({place})"
        refused = [each for each in self._refusals[:1] if each not in text]
        self.trouble = text or "AssertionError", " ".join([_place(error) + text, *refused])

    def stopTest(self, test: unittest.TestCase) -> None:
        value = self.getLeaderboardData(test)[2]
        outcome = {
            "passed": self._passed,
            "score": None if self.getScore(test) is None else _number(self.getScore(test)) or 0,
            "value": value[:200] if isinstance(value, str) else _number(value),
            "printed": (self.getOutput() or "")[:_MOST_OUTPUT],
        }
        super().stopTest(test)
        self._marker.send("end", self.keys.pop(id(test)), outcome, *self.trouble)
        if self._marker.waiting:
            os._exit(0)


def main(job: Json) -> NoReturn:
    marker = Marker()
    limits.lower("DATA", _MEMORY)
    refusals: list[str] = []
    sys.path[:0] = [os.path.abspath(job["top"]), os.getcwd()]
    _make_way(job["module"], sys.path[:2])
    guard(job["module"], job.get("handed_in", ()), refusals)
    random.seed(job["seed"])
    np.random.seed(random.getrandbits(32))
    marker.ready()
    if "solution" in job:
        marker.send(*survey(job))
    else:
        _run_tests(job, marker, refusals)
    os._exit(0)


def _make_way(module: str, folders: list[str]) -> None:
    """What the fork server happens to have imported must not hide a module of the same name."""
    theirs = {module, *(found.name for found in pkgutil.iter_modules(folders))} - _NEEDED
    for name in [name for name in sys.modules if name.partition(".")[0] in theirs]:
        del sys.modules[name]


def _run_tests(job: Json, marker: Marker, refusals: list[str]) -> None:
    connection = Connection(marker.exchange, job["operators"])
    if not job["no_code"]:
        confined.connections.append(connection)
        _share_seeds(connection)
    sys.meta_path.insert(0, Finder(job["module"], lambda: _student_module(job, connection)))
    results = Results(marker, connection, refusals)
    for module, rows in groupby(job["tests"], lambda row: row[1]):
        keys = {name: key for key, _, name in rows}
        try:
            found = find_tests(module)
            chosen = [found[name] for name in keys]
        except (Exception, SystemExit) as error:
            results.note(error)
            for key in keys.values():
                marker.send("end", key, {}, *results.trouble)
            continue
        results.keys = dict(zip(map(id, chosen), keys.values(), strict=True))
        _Reporting(chosen, results, marker).run(results)
        results._previousTestClass = None  # Its fixtures have been torn down.


class _Reporting(unittest.TestSuite):
    """unittest passes over the tests whose setUpClass failed, and each needs its outcome."""

    def __init__(self, tests: list[unittest.TestCase], results: Results, marker: Marker) -> None:
        super().__init__(tests)
        self._results, self._marker = results, marker

    def __iter__(self) -> Iterator[Any]:
        for test in list(super().__iter__()):
            yield test
            if (key := self._results.keys.pop(id(test), None)) is not None:
                self._marker.send("end", key, {}, *self._results.trouble)


def _student_module(job: Json, connection: Connection) -> ModuleType:
    if job["no_code"]:
        raise ImportError(job["no_code"])
    # With `import *`, the student must not choose what `math` or `abs` means in a test.
    known: dict[str, Any] = {}
    for statement in job["imports"]:
        with suppress(ImportError):
            exec(statement, known)
    known = {name: each for name, each in known.items() if name not in job["names"]}
    module = connection.module(job["module"], tuple(job["classes"]), known)
    present = {*known, *dir(module)}
    public = [name for name in (*known, *job["names"]) if name in present and name[0] != "_"]
    vars(module)["__all__"] = public
    return module


def _share_seeds(connection: Connection) -> None:
    """A test that seeds a global generator means the student's code to draw from it."""

    def shared(library: ModuleType, name: str) -> None:
        original = library.seed

        def seed(*arguments: Any, **named: Any) -> None:
            original(*arguments, **named)
            connection.ask("seed", name, next(iter([*arguments, *named.values()]), None))

        vars(library)["seed"] = seed

    shared(random, "random")
    shared(np.random, "numpy")


def _place(error: BaseException) -> str:
    path, line = place_of(error)
    return f"{path}:{line}: " if path else ""


def _number(value: Any) -> float | None:
    with suppress(Exception):
        if np.isfinite(number := float(value)):
            return int(number) if isinstance(value, int) else number
    return None
