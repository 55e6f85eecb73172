"""The same thirty tests for bayesgrade, gradescope-utils and otter-grader.

Run alone, it checks that they all agree on who earns full marks.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from copy import replace
from pathlib import Path

import numpy as np

from bayesgrade import shipped
from bayesgrade.classroom.pool import cores
from bayesgrade.lookup import load_suite, locate
from bayesgrade.suite import write_suite
from bayesgrade.values import Table, decode
from benchmarks.timing import BAYESGRADE, ENVIRONMENT, seconds

NAME = "variable_elimination.py"
GROUPS = 3
"""Of each of the five functions, with one public and one hidden case each."""
MODEL = (shipped.package_folder("bayesref") / NAME).read_text()
MISTAKES = (
    ("values.sum(axis)", "values.sum(0)"),
    ("take(value, axis)", "take(0, axis)"),
    ("factor.values / total", "factor.values / factor.values.max()"),
    ("padded.transpose([names.index(name) for name in variables])", "padded"),
    ("posterior = normalize(joint)", "posterior = joint"),
    (" * aligned(factor2", " + aligned(factor2"),
)

_SAME = """
def same(found, expected):
    import numpy as np

    assert sorted(found.variables) == sorted(expected.variables)
    order = [found.variables.index(name) for name in expected.variables]
    np.testing.assert_allclose(found.values.transpose(order), expected.values, 1e-4, 1e-9)
"""
_UNITTEST = """import unittest
from gradescope_utils.autograder_utils.decorators import weight
from bayeskit import Factor
from variable_elimination import *
{same}
class Tests(unittest.TestCase):
{tests}
"""
_RUN_TESTS = """import sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, sys.argv[1])
with open(sys.argv[2], "w") as file:
    JSONTestRunner(stream=file).run(unittest.defaultTestLoader.loadTestsFromName("checks"))
"""
_SUITE = """format = 1
title = "Thirty tests"
code.module = "variable_elimination"
questions.suite.kind = "unittest"
"""
# The peers' processes get the single thread that ours have, which starts NumPy sooner.
_ENVIRONMENT = ENVIRONMENT | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(shipped.TEMPLATE)}


def write_class(folder, size, hanging=0.0):
    """Distinct submissions, of which two in five are wrong."""
    for number in range(size):
        source = MODEL.replace("rest", f"kept{number}").replace(f"kept{number}rict", "restrict")
        if number % 5 in (1, 3):
            source = _edited(source, *MISTAKES[number // 2 % len(MISTAKES)])
        if hanging and number % round(1 / hanging) == 0:
            source = _edited(source, "    total = ", "    while True:\n        pass\n    total = ")
        (folder / f"s{number:04}").mkdir(parents=True)
        (folder / f"s{number:04}" / NAME).write_text(source)
    return folder


def _edited(source, old, new):
    assert source.count(old) == 1, old
    return source.replace(old, new)


def write_tests(folder):
    """Returns our autograder.zip, and the calls that it makes with what each should return."""
    suite, questions, calls = load_suite(locate("factors")), [], {}
    for question in (each for each in suite.questions if each.kind == "function"):
        pairs = zip(question.public["groups"], question.key["groups"], strict=True)
        usable = [[_one_case(group) for group in pair] for pair in pairs]
        public, key = zip(*[pair for pair in usable if all(pair)][:GROUPS], strict=True)
        sides = {"public": question.public | {"groups": public}, "key": {"groups": key}}
        questions.append(replace(question, **sides))
        calls[question.id] = [_check(question.id, each["cases"][0]) for each in public + key]
    with zipfile.ZipFile(folder / "thirty.zip", "w") as archive:
        archive.writestr("suite.json", write_suite(replace(suite, questions=tuple(questions))))
    return folder / "thirty.zip", calls


def _one_case(group):
    cases = [case for case in group["cases"] if isinstance(decode(case["expected"]), Table)]
    return cases and group | {"cases": cases[-1:]}


def _check(function, case):
    arguments = ", ".join(_spelt(decode(each)) for each in case["arguments"])
    return f"same({function}({arguments}), {_spelt(decode(case['expected']))})"


def _spelt(value):
    if isinstance(value, Table):
        return f"Factor({list(value.variables)}, {np.reshape(value.cells, value.shape).tolist()})"
    return f"[{', '.join(map(_spelt, value))}]" if isinstance(value, list) else repr(value)


def gradescope_utils(folder, calls):
    """A function that marks one submission, and says whether it passed every test."""
    checks = [check for each in calls.values() for check in each]
    tests = (
        f"    @weight(1)\n    def test_{n}(self):\n        {c}\n" for n, c in enumerate(checks)
    )
    (folder / "checks.py").write_text(_UNITTEST.format(same=_SAME, tests="".join(tests)))
    (folder / "run_tests.py").write_text(_RUN_TESTS)

    def passes(submission):
        results = folder / f"{submission.name}.json"
        # A copy, so that no run finds the bytecode of an earlier one.
        work = shutil.copytree(submission, tempfile.mkdtemp(dir=folder), dirs_exist_ok=True)
        _run([sys.executable, folder / "run_tests.py", work, results])
        return json.loads(results.read_text())["score"] == len(checks)

    return passes


def as_assignment(folder):
    """The loop's own test file as a `unittest` question, with every other test hidden."""
    (folder / "suite/tests").mkdir(parents=True)
    tests = (folder / "checks.py").read_text().replace("import weight", "import visibility, weight")
    tests = re.sub(r"(?=    def test_\d*[13579]\()", '    @visibility("hidden")\n', tests)
    (folder / "suite/tests/test_checks.py").write_text(tests)
    (folder / "suite/handout.md").write_text("Write the five functions.\n")
    (folder / "suite/assignment.toml").write_text(_SUITE)
    seconds([BAYESGRADE, "build", folder / "suite", "-o", folder / "built"])
    return folder / "built/autograder.zip"


def otter(folder, calls, python):
    """The same, through `otter run`, which needs no Docker."""
    (folder / "otter/tests").mkdir(parents=True)
    for function, checks in calls.items():
        head = "from otter.test_files import test_case\nfrom bayeskit import Factor\n"
        tests = "".join(
            f"@test_case(points=1)\ndef test_{n}({function}):\n    {check}\n"
            for n, check in enumerate(checks)
        )
        text = f"{head}OK_FORMAT = False\nname = {function!r}\n{_SAME}\n{tests}"
        (folder / f"otter/tests/{function}.py").write_text(text)
    program = Path(python).with_name("otter")
    path = {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    _run([program, "generate", "-o", "autograder.zip"], folder / "otter", path)

    def passes(submission):
        output = tempfile.mkdtemp(dir=folder)
        command = [program, "run", "-a", "autograder.zip", "-o", output, submission / NAME]
        _run(command, folder / "otter", path)
        tests = json.loads(Path(output, "results.json").read_text())["tests"]
        return sum(each.get("score", 0) for each in tests) == sum(map(len, calls.values()))

    return passes


def _run(command, folder=None, more=None):
    environment = _ENVIRONMENT | (more or {})
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")


def loop(passes, submissions):
    """Who passes, by a loop on every core."""
    with ThreadPoolExecutor(cores()) as threads:
        verdicts = threads.map(passes, submissions)
        return {each.name: passed for each, passed in zip(submissions, verdicts, strict=True)}


def grades(output):
    with open(output / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def require_agreement(output, theirs):
    ours = grades(output)
    best = max(float(row["score"]) for row in ours.values())
    differing = [name for name in theirs if theirs[name] != (float(ours[name]["score"]) == best)]
    if differing or len(set(theirs.values())) < 2:
        raise RuntimeError(f"the tests are not equivalent: see {differing or theirs}")


def add_otter_option(parser):
    parser.add_argument(
        "--otter",
        metavar="PYTHON",
        type=os.path.abspath,
        default=os.environ.get("OTTER_PYTHON"),
        help="the interpreter of an environment that has otter-grader, NumPy and ipykernel",
    )


def main(argv=()):
    parser = argparse.ArgumentParser(description=__doc__)
    add_otter_option(parser)
    python = parser.parse_args(argv).otter
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        bundle, calls = write_tests(folder)
        submissions = sorted(write_class(folder / "class", 15).iterdir())
        seconds([BAYESGRADE, "grade-class", bundle, folder / "class", "-o", folder / "marks"])
        require_agreement(folder / "marks", loop(gradescope_utils(folder, calls), submissions))
        if python:
            require_agreement(folder / "marks", loop(otter(folder, calls, python), submissions[:4]))
    count, also = sum(map(len, calls.values())), " and otter-grader" if python else ""
    print(f"On {count} tests, bayesgrade agrees with gradescope-utils{also}.")


if __name__ == "__main__":
    main(sys.argv[1:])
