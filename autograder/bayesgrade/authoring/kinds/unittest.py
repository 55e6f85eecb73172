"""`kind = "unittest"`: an existing gradescope-utils suite, run on the `[code]` module."""

import ast
import json
from binascii import b2a_base64
from contextlib import closing
from functools import lru_cache
from math import isfinite
from pathlib import PurePosixPath
from typing import Annotated, get_args

import msgspec

from bayesgrade import records
from bayesgrade.authoring.code.blanking import defined_by
from bayesgrade.authoring.kinds import Entry, EntryTraits, Part, Settings, Sheet
from bayesgrade.authoring.kinds._suite_files import read_test_files, runner_visibility
from bayesgrade.authoring.parts import HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.errors import UserError
from bayesgrade.questions.unittest import Public
from bayesgrade.result import Visibility
from bayesgrade.sandbox.processes.spawning import Spawner
from bayesgrade.suite import Question
from bayesgrade.unittest_records import Key, Test
from bayesgrade.unittests.launching import suite_process
from bayesgrade.values import Json
from bayeskit.text.names import nearest

_WHEN: dict[Visibility, str] = {
    "visible": "you see when you hand in",
    "after_due_date": "you see after the due date",
    "after_published": "you see once marks are published",
    "hidden": "are not shown",
}


class Spec(Entry, tag="unittest", kw_only=True):
    tests: str = "tests"
    marks: Annotated[float, msgspec.Meta(gt=0, le=1e6)] | None = None
    visibility: Visibility | None = None
    data: list[str] = msgspec.field(default_factory=list)
    hand_in: list[str] = msgspec.field(default_factory=list)


def _test_files(table: Settings) -> list[str]:
    place = table.get("tests", "tests")
    return [place] if isinstance(place, str) else []


TRAITS = EntryTraits(needs_code=True, test_files=_test_files)


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    solution = source.needs_topic(id).solution
    if spec.show:
        raise source.error(id, "each test has its own visibility; set visibility, not show", "show")
    files = read_test_files(source, id, [spec.tests, *spec.data], source.module)
    top, modules = _modules(spec.tests, source, files)
    packed = {name: b2a_base64(content, newline=False).decode() for name, content in files.items()}
    job = {"module": source.module, "top": top, "seed": "", "modules": modules}
    match _survey(json.dumps([packed, job | {"solution": solution.text}])):
        case ["found", described, classes, operators]:
            default = _default_visibility(id, spec, source)
            tests = tuple(_test(each, default, modules, source) for each in described)
        case ["error", path, line, cause] if path:
            raise UserError(f"{source.folder / path}:{line}: {cause}")
        case other:
            cause = other[-1] if other else "it crashed, or did not finish"
            raise source.error(id, f"the tests could not be imported: {cause}", "tests")
    if not tests:
        cause = f"{spec.tests} has no tests. They are unittest.TestCase methods in test*.py files"
        raise source.error(id, cause, "tests")
    total = sum(test.weight for test in tests)
    if spec.marks and not total:
        raise source.error(id, "no test has a @weight, so nothing would earn the marks", "marks")
    scale, body = spec.marks / total if spec.marks else 1.0, solution.tree().body
    key = Key(
        packed,
        top,
        tests,
        scale,
        tuple(ast.unparse(each) for each in body if isinstance(each, ast.Import | ast.ImportFrom)),
        tuple(name for node in body for name in defined_by(node)),
        tuple(classes),
        tuple(operators),
    )
    weights = {when: sum(t.weight for t in tests if t.visibility == when) for when in _WHEN}
    marks, also = (
        round(spec.marks or total, 4),
        "".join(f" Also hand in {name}." for name in spec.hand_in),
    )
    part = Part(
        Question(id, "unittest", spec.title, marks, records.dump(Public()), records.dump(key)),
        form=f"Complete {source.module}.py. Its tests run when you hand it in.{also}",
        handout=HandoutText(
            self_test="Tests that run when you hand in your work are not in the kit."
        ),
        sheets={name: Sheet("", source.text(name, id)) for name in spec.hand_in},
        rubric=tuple(
            (weight * scale, f"Tests whose results {_WHEN[when]}")
            for when, weight in weights.items()
            if weight
        ),
    )
    return [part]


@lru_cache(maxsize=16)
def _survey(request: str) -> Json:
    """Remembered, since every variant of an assignment has the same tests."""
    with closing(Spawner()) as starter, suite_process(starter, *json.loads(request)) as process:
        return process.receive()


def _modules(place: str, source: Source, files: dict[str, bytes]) -> tuple[str, dict[str, str]]:
    """The folder to import from, and each test module's path, as unittest's discovery has them."""
    path = (source.folder / place).resolve()
    given = PurePosixPath(path.relative_to(source.folder.resolve()).as_posix())
    if path.is_file():
        return str(given.parent), {given.stem: str(given)}
    modules = {}
    for file in map(PurePosixPath, files):
        if file.is_relative_to(given) and file.match("test*.py"):
            inner = file.relative_to(given)
            if all(str(given / up / "__init__.py") in files for up in list(inner.parents)[:-1]):
                modules[".".join(inner.with_suffix("").parts)] = str(file)
    return str(given), modules


def _default_visibility(id: str, spec: Spec, source: Source) -> Json:
    default = spec.visibility or runner_visibility(source) or "visible"
    if default not in get_args(Visibility):
        raise source.error(
            id, "run_tests.py computes its default visibility, so set visibility here"
        )
    return default


def _test(found: Json, default: Visibility, modules: dict[str, str], source: Source) -> Test:
    def error(cause: str) -> UserError:
        path, name = source.folder / modules[found["module"]], found["method"]
        line = path.read_bytes().partition(f"def {name}(".encode())[0].count(b"\n") + 1
        return UserError(f"{path}:{line}: {name}: {cause}")

    weight, visibility = found["weight"] or 0, found["visibility"] or default
    if not isinstance(weight, int | float) or not isfinite(weight) or weight < 0:
        raise error(f"a weight must be a number that is 0 or more, not {weight!r}")
    if visibility not in get_args(Visibility):
        raise error(f"there is no visibility {visibility}.{nearest(str(visibility), _WHEN)}")
    column = str(found["leaderboard_column"] or "")
    return Test(
        found["module"],
        found["id"],
        found["name"],
        0 if column else weight,
        visibility,
        found["number"] or "",
        tuple(found["tags"]),
        str(found["hide_errors"] or ""),
        column,
        "asc" if found["leaderboard_sort_order"] == "asc" else "desc",
    )
