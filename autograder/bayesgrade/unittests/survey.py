"""At build time: lists a suite's tests, with the model solution as the student's module."""

import sys
import unittest
from contextlib import suppress
from types import ModuleType

from bayesgrade.time_limit import LOADING_SECONDS, TooSlow, still_running, time_limit
from bayesgrade.unittests.loading import SOLUTION, Finder, find_tests, place_of
from bayesgrade.unittests.remote.proxies import is_special
from bayesgrade.values import Json

_DECORATIONS = ("weight", "number", "tags", "visibility", "hide_errors")
_LEADERBOARD = ("leaderboard_column", "leaderboard_sort_order")


def survey(job: Json) -> tuple[Json, ...]:
    model = ModuleType(job["module"])

    def load() -> ModuleType:
        sys.modules[model.__name__] = model
        exec(compile(job["solution"], SOLUTION, "exec", dont_inherit=True), vars(model))
        return model

    sys.meta_path.insert(0, Finder(model.__name__, load))
    try:
        with time_limit(LOADING_SECONDS):
            tests = [
                _describe(module, name, test)
                for module in job["modules"]
                for name, test in find_tests(module).items()
                if _counts(test)
            ]
            if model.__name__ not in sys.modules:
                with suppress(Exception, SystemExit):  # A script may ask for input as it loads.
                    load()
    except TooSlow as error:
        return "error", *place_of(error), still_running(LOADING_SECONDS)
    except (Exception, SystemExit) as error:
        return "error", *place_of(error), f"{type(error).__name__}: {error}"
    classes = [
        each
        for each in vars(model).values()
        if isinstance(each, type) and each.__module__ == model.__name__
    ]
    operators = {name for each in classes for base in each.__mro__[:-1] for name in vars(base)}
    names = [each.__name__ for each in classes]
    return "found", tests, names, sorted(filter(is_special, operators))


def _counts(test: unittest.TestCase) -> bool:
    """JSONTestRunner gives no entry to a test that is skipped or expected to fail."""
    return not any(
        getattr(holder, flag, False)
        for holder in (test, getattr(test, test._testMethodName))
        for flag in ("__unittest_skip__", "__unittest_expecting_failure__")
    )


def _describe(module: str, name: str, test: unittest.TestCase) -> dict[str, Json]:
    method = getattr(test, test._testMethodName)
    found = {each: getattr(method, f"__{each}__", None) for each in (*_DECORATIONS, *_LEADERBOARD)}
    # gradescope-utils passes over this decorator on a class, and shows what was meant to be hidden.
    found["visibility"] = found["visibility"] or getattr(test, "__visibility__", None)
    found["tags"] = [str(tag) for tag in found["tags"] or ()]
    plain = {
        key: each if isinstance(each, str | int | float | list | None) else repr(each)
        for key, each in found.items()
    }
    title = test.shortDescription() or f"{test._testMethodName} ({type(test).__name__})"
    return plain | {"module": module, "id": name, "name": title, "method": test._testMethodName}
