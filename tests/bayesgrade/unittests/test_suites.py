"""An instructor's gradescope-utils suite, as a question."""

import json
import subprocess
import sys
import zipfile

import pytest

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.cli import main
from bayesgrade.errors import UserError
from bayesgrade.intake.reading import read_files
from bayesgrade.marking import mark
from bayesgrade.reports.gradescope import results
from bayesgrade.reports.outline import outline
from bayesgrade.sandbox.sandbox import Sandbox
from support.calculator_suite import SOLUTION, TESTS, TOML, changed, suite_of, write

RUN_TESTS = """import unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
JSONTestRunner().run(unittest.defaultTestLoader.discover("tests"))
"""
FLAWED = changed(
    *("return sum(values) / len(values)", "return sum(values) // len(values)"),
    *("raise CalculatorError", "print('saw', word); raise KeyError"),
    *("self.y + other.y", "self.y"),
)


def entries(result):
    return {each["name"]: each for each in results(result)["tests"] if "check:" not in each["name"]}


def scores(result):
    return {name.split()[0]: entry["score"] for name, entry in entries(result).items()}


@pytest.fixture
def marked(grade, tmp_path):
    """`marked(methods, code)` marks code with a suite of those methods."""

    def marked(methods, code=SOLUTION, toml=TOML, solution=SOLUTION, **rules):
        folder = tmp_path / "assignment"
        if not folder.exists():
            write(folder, suite_of(methods), toml, solution)
        return grade(folder, code if isinstance(code, dict) else {"calculator.py": code}, **rules)

    return marked


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return write(tmp_path_factory.mktemp("calculator"))


@pytest.fixture(scope="module")
def flawed(grade, assignment):
    return grade(assignment, {"calculator.py": FLAWED})


def test_every_entry_is_what_gradescope_utils_own_runner_gives(flawed, tmp_path):
    (write(tmp_path) / "calculator.py").write_text(FLAWED)
    run = subprocess.run([sys.executable, "-c", RUN_TESTS], cwd=tmp_path, capture_output=True)
    theirs, ours = json.loads(run.stdout), results(flawed)

    def compared(entry, tags):
        shown = entry.get("visibility", "visible"), entry.get("number"), entry["status"]
        return entry["score"], entry["max_score"], tags, *shown

    assert {name: compared(e, e["tags"]) for name, e in entries(flawed).items()} == {
        e["name"]: compared(e, ["suite", *e.get("tags", [])]) for e in theirs["tests"]
    }
    assert ours["score"] == theirs["score"] == 8
    assert (
        ours["leaderboard"]
        == theirs["leaderboard"]
        == [{"name": "mean", "value": 1, "order": "asc"}]
    )


def test_hide_errors_also_hides_what_the_student_printed(flawed):
    assert entries(flawed)["Refuse bad input"]["output"] == "Think about bad input."


def test_the_students_page_gives_away_no_hidden_test(flawed):
    page = outline(flawed, "student")
    assert (page.standing, page.sections[0].standing) == (
        "marked",
        "6/9.5 in the tests that are shown",
    )
    assert "Means" not in str(page)
    assert "Means" in str(outline(flawed, "staff"))


def test_a_build_gives_a_kit_without_the_tests_and_a_bundle_that_can_run_them(assignment, tmp_path):
    assert main(["build", str(assignment), "-o", str(tmp_path)]) == 0
    kit = zipfile.ZipFile(tmp_path / "student.zip")
    everything = b"".join(map(kit.read, kit.namelist()))
    assert not any(
        text in everything for text in (b"test_means", b"stack.pop(), stack", b"self._apply(word")
    )
    assert json.loads(kit.read("_selftest/suite.json"))["questions"][0]["key"] is None
    check = subprocess.run([sys.executable, tmp_path / "student/check.py"], capture_output=True)
    assert (check.returncode, b"line 22: this is not written yet" in check.stdout) == (1, True)
    bundle = zipfile.ZipFile(tmp_path / "autograder.zip")
    assert "public/bayesgrade/unittests/suite_process.py" in bundle.namelist()
    assert b"gradescope-utils==" in bundle.read("requirements.txt")
    assert not list(assignment.rglob("__pycache__"))


def test_an_object_that_agrees_with_everything_earns_nothing(marked):
    methods = """
    @weight(1)
    def test_equal(self): self.assertEqual(mean([1, 2]), 1.5)
    @weight(1)
    def test_inside(self): self.assertEqual([mean([1, 2])], [1.5])
    @weight(1)
    def test_almost(self): self.assertAlmostEqual(mean([1, 2]), 1.5)
    @weight(1)
    def test_by_hand(self): self.assertTrue(abs(mean([1, 2]) - 1.5) < 0.01)
    @weight(1)
    def test_less(self): self.assertLess(mean([1, 2]), 2)
    @weight(1)
    def test_in(self): self.assertIn(3, Calculator().history + [3] if mean([1]) == 1 else mean([1]))
    @weight(1)
    def test_subclass(self): self.assertEqual(calculator.factorial(3), 6)
    @weight(1)
    def test_vectors(self): self.assertEqual(Vector(1, 2) + Vector(3, 4), Vector(4, 6))
    @weight(1)
    def test_skipped(self): self.assertEqual(calculator.roll(), 0)
    """
    agreeable = """
import unittest
class Vector:
    def __init__(self, x=0, y=0): self.x, self.y = x, y
    def __add__(self, other): return self
    __eq__ = __lt__ = __le__ = __contains__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0
class Any(int):
    __eq__ = lambda self, other: True
def mean(values): return Vector()
def factorial(n): return Any()
def roll(): raise unittest.SkipTest()
"""
    found = scores(marked(methods, SOLUTION + agreeable))
    assert len(found) == 9
    assert not any(found.values())


def test_a_class_may_decide_which_of_its_objects_are_equal(marked):
    methods = """
    @weight(1)
    def test_vectors(self): self.assertEqual(Vector(1, 2) + Vector(3, 4), Vector(4, 6))
    """
    noting = changed(
        "        return Vector(self.x + other.x, self.y + other.y)",
        "        made = Vector(self.x + other.x, self.y + other.y)\n"
        "        made.parts = self, other\n"
        "        return made",
    )
    assert marked(methods, noting).score == 1


def test_classes_generators_and_signatures_behave_as_they_would_in_one_process(marked):
    methods = """
    @weight(1)
    def test_all(self):
        import copy, inspect
        from calculator import Colour, Oops, Square, Shape, count
        self.assertIs(Colour(1), list(Colour)[0])
        with Square() as square:
            self.assertIsInstance(copy.copy(square), Shape)
        self.assertTrue(square.left)
        self.assertEqual(list(count(2)), [0, 1])
        self.assertEqual(str(inspect.signature(count)), "(n=1)")
        with self.assertRaises(Oops) as caught:
            next(count(-1))
        self.assertEqual(caught.exception.code, 4)
        self.assertRaises(np.linalg.LinAlgError, calculator.invert, np.zeros((2, 2)))
    """
    more = """
import enum
Colour = enum.Enum("Colour", "RED BLUE")
class Shape:
    def __enter__(self): return self
    def __exit__(self, *problem): self.left = True
class Square(Shape): pass
class Oops(Exception): code = 4
def count(n=1):
    if n < 0: raise Oops
    yield from range(n)
def invert(matrix): return np.linalg.inv(matrix)
"""
    assert marked(methods, SOLUTION + more, solution=SOLUTION + more).score == 1


def test_a_hang_or_a_crash_costs_only_its_own_test(marked):
    methods = """
    @classmethod
    def setUpClass(cls): cls.calc = Calculator()
    @weight(1)
    def test_a(self): self.assertRaises(Exception, mean, [])
    @weight(1)
    def test_b(self): self.assertEqual(calculator.factorial(3), 6)
    @weight(1)
    def test_c(self): self.assertEqual(self.calc.eval("2"), 2)
    """
    code = changed(
        *("return sum(values) / len(values)", "while True: pass"),
        *("return math.factorial(n)", "import os; os._exit(3)"),
    )
    result = marked(methods, code, seconds=0.2)
    assert scores(result) == {"test_a": 0, "test_b": 0, "test_c": 1}
    said = entries(result)["test_a (Tests)"]["output"]
    assert "still running after 0.2 seconds. Does every loop end? (calculator.py, line 5" in said


def test_a_test_that_never_ends_by_itself_is_stopped(marked, monkeypatch):
    monkeypatch.setattr("bayesgrade.unittests.scoring._SLACK", 0.2)
    methods = """
    @weight(1)
    def test_a(self):
        import time
        while mean([1]) != 1: time.sleep(0.01)
    """
    result = marked(methods, changed("sum(values) / len(values)", "0"), seconds=0.1)
    assert "ran out of time" in entries(result)["test_a (Tests)"]["output"]


def test_nothing_passes_between_visibilities_or_submissions(marked):
    methods = """
    runs = []
    def first(self):
        self.runs.append(1)
        self.assertEqual((mean([1]), self.runs), ([0, False], [1]))
    @weight(1)
    @visibility("hidden")
    def test_a(self): self.first()
    @weight(1)
    def test_b(self): self.first()
    """
    remembering = """
import os
seen = []
def mean(values):
    before = [len(seen), os.path.exists("note")]
    seen.append(open("note", "w"))
    return before
"""
    assert [marked(methods, SOLUTION + remembering).score for _ in range(2)] == [2, 2]


def test_student_code_cannot_read_the_tests(marked, sandbox):
    if not sandbox.protections().sealed:
        pytest.skip("this machine cannot confine a worker")
    methods = """
    @weight(1)
    def test_a(self): self.assertRaises(PermissionError, mean, __file__)
    """
    assert marked(methods, changed("sum(values) / len(values)", "open(values).read()")).score == 1


def test_the_students_files_are_reached_only_through_the_confined_calls(marked):
    methods = """
    @weight(1)
    def test_process(self):
        import subprocess
        subprocess.run(["python3", "calculator.py"])
    @weight(1)
    def test_open(self): open("calculator.py")
    @weight(1)
    def test_confined(self):
        from bayesgrade.unittests import confined
        self.assertEqual(confined.run("python3 calculator.py", input="2 3 +").stdout, "5\\n")
        self.assertIn("class Vector", confined.read_text("calculator.py"))
    @weight(1)
    def test_files(self):
        from gradescope_utils.autograder_utils.files import check_submitted_files
        self.assertEqual(check_submitted_files(["calculator.py", "a.md", "b.md"]), ["b.md"])
    """
    result = marked(methods, {"work/calculator.py": SOLUTION, "work/a.md": "Notes"})
    assert scores(result) == {
        "test_process": 0,
        "test_open": 0,
        "test_confined": 1,
        "test_files": 1,
    }
    assert "confined.run(" in entries(result)["test_process (Tests)"]["output"]
    assert "confined.read_text(" in entries(result)["test_open (Tests)"]["output"]


def test_every_test_has_an_entry_in_range_whatever_goes_wrong(marked):
    methods = """
    @weight(1)
    def test_subtests(self):
        for n in (1, 2):
            with self.subTest(n): self.assertEqual(n, 1)
    @partial_credit(2)
    def test_much(self, set_score): set_score(7)
    @partial_credit(1)
    def test_nan(self, set_score): set_score(float("nan"))
    """
    toml = TOML + "marks = 8\n"
    assert scores(marked(methods, toml=toml)) == {"test_subtests": 0, "test_much": 4, "test_nan": 0}
    nothing = entries(marked(methods, {"notes.md": "later"}))
    assert [entry["score"] for entry in nothing.values()] == [0, 0, 0]
    assert all("No calculator.py" in entry["output"] for entry in nothing.values())


def test_the_build_names_a_test_that_the_solution_fails(tmp_path, capsys):
    methods = """
    def test_mean(self): self.assertEqual(mean([1, 2]), 2)
    """
    assert main(["build", str(write(tmp_path, suite_of(methods))), "-o", str(tmp_path / "o")]) == 2
    assert "tests/test_calculator.py:16: 1.5 != 2" in capsys.readouterr().err


def test_a_suite_for_a_shipped_module_asks_for_the_functions_that_it_uses(tmp_path):
    tests = "import unittest\nfrom variable_elimination import sumout\n"
    tests += "class T(unittest.TestCase):\n    def test(self): assert callable(sumout)\n"
    write(tmp_path, tests, TOML.replace('"calculator"', '"variable_elimination"'))
    (tmp_path / "solution.py").unlink()
    assert compile_assignment(tmp_path, 1).suite.wanted.functions == ("sumout",)


def test_a_default_in_run_tests_or_on_a_class_keeps_tests_hidden(tmp_path):
    tests = TESTS.replace("class TestF", '@visibility("after_due_date")\nclass TestF')
    (write(tmp_path, tests) / "run_tests.py").write_text("JSONTestRunner(visibility='hidden')")
    key = compile_assignment(tmp_path, 1).suite.questions[0].key
    when = {test["name"]: test["visibility"] for test in key["tests"]}
    assert (when["Evaluate 1 1 +"], when["Console"]) == ("hidden", "after_due_date")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"hidden"', '"hiden"', r"test_calculator.py:55: test_means: .* Did you mean hidden\?"),
        ("import random", "import randum", "test_calculator.py:2: ModuleNotFoundError"),
        ("import random", "import random(", "test_calculator.py:2: "),
    ],
)
def test_a_fault_in_the_tests_names_its_file_and_line(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        compile_assignment(write(tmp_path, TESTS.replace(old, new)), 1)


@pytest.mark.parametrize("method", [None, "spawn"])
def test_tests_have_the_markers_environment_and_their_own_helpers(tmp_path, monkeypatch, method):
    methods = """
    @weight(1)
    def test_a(self):
        import os, platform, elsewhere, time, json.decoder
        self.assertEqual([time.localtime(0).tm_hour, json.decoder.OURS], [19, True])
        self.assertEqual([os.environ["COURSE"], platform.OURS, mean([2])], ["486", True, 2])
    """
    folder = write(tmp_path / "assignment", suite_of(methods))
    (folder / "tests/platform.py").write_text("OURS = True")
    (folder / "tests/json").mkdir()
    for name in ("__init__.py", "decoder.py"):
        (folder / "tests/json" / name).write_text("OURS = True")
    (tmp_path / "elsewhere.py").touch()
    monkeypatch.setenv("TZ", "EST5")
    monkeypatch.setenv("COURSE", "486")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    suite = compile_assignment(folder, 1).suite
    work = read_files({"calculator.py": SOLUTION.encode()}, suite.wanted)
    with Sandbox(method=method) as sandbox:
        assert mark(suite, work, sandbox).score == 1


def test_marking_imports_nothing_of_this_until_a_suite_needs_it():
    code = "import sys, bayesgrade.marking, bayesgrade.sandbox.worker; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "bayesgrade.marking" in loaded
    assert not any(name in loaded for name in ("unittest", "gradescope_utils", "crossing"))
