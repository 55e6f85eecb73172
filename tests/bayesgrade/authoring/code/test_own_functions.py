"""An assignment made of the instructor's own functions: the example in docs/guides/own-code.md."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.cli import main
from bayesgrade.errors import UserError

PAGE = (Path(__file__).parents[4] / "docs/guides/own-code.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r'^```\w+ title="beliefs/(\w+\.(?:py|toml))"\n(.*?)```', PAGE, re.M | re.S))
SOLUTION = FILES["solution.py"]


def write(folder, old="", new=""):
    assert any(old in text for text in FILES.values())
    for name, text in (FILES | {"handout.md": "Update beliefs.\n"}).items():
        (folder / name).write_text(text.replace(old, new))
    return folder


def scores(result):
    return {each.id: each.verdict.score for each in result.questions}


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return write(tmp_path_factory.mktemp("beliefs"))


@pytest.fixture(scope="module")
def output(assignment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    assert main(["build", str(assignment), "-o", str(folder)]) == 0
    return folder


def test_the_kit_has_the_stub_and_no_solution_or_hidden_case(assignment, output):
    kit = zipfile.ZipFile(output / "student.zip")
    assert kit.read("beliefs.py").decode() in PAGE
    assert 'check(\\"update\\")' in kit.read("beliefs.ipynb").decode()
    everything = b"".join(map(kit.read, kit.namelist()))
    assert not any(text in everything for text in (b"weight / total", b"_products", b"0.0625,"))
    assert "0.0625," in zipfile.ZipFile(output / "autograder.zip").read("suite.json").decode()
    assert sorted(path.name for path in assignment.iterdir()) == sorted([*FILES, "handout.md"])


def test_the_self_test_fails_the_stub_and_passes_the_solution(output, tmp_path):
    zipfile.ZipFile(output / "student.zip").extractall(tmp_path)
    command = [sys.executable, "check.py"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 1
    (tmp_path / "beliefs.py").write_text(SOLUTION)
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_a_wrong_helper_costs_once(grade, assignment):
    wrong = SOLUTION.replace("weight / total", "weight")
    assert scores(grade(assignment, {"beliefs.py": wrong})) == {"normalize": 0, "update": 6}


def test_work_in_the_notebook_beats_an_untouched_stub_with_given_code(grade, tmp_path):
    from bayesgrade.authoring.code.stubs import Script
    from bayesgrade.authoring.packaging.notebook import starter_notebook

    stub = compile_assignment(write(tmp_path), 1).source.topic.stub.text
    one = stub.replace(
        "posterior = ...", "posterior = normalize(list(map(mul, prior, likelihood)))"
    )
    notebook = starter_notebook("", "beliefs", Script("", f"from operator import mul\n{one}"), ())
    assert grade(tmp_path, {"beliefs.py": stub, "beliefs.ipynb": notebook}).score == 6


def test_arrays_and_factors_reach_the_function_as_such(grade, tmp_path):
    (tmp_path / "solution.py").write_text("def dot(a, f):\n    return a.dot(f.values)\n")
    (tmp_path / "assignment.toml").write_text("""format = 1
title = "Dot"
code.module = "dot"
[questions.dot]
kind = "function"
marks = 1
public = ['np.ones(2), Factor(["A"], [1, 2])']
hidden = ['np.ones(2), Factor(["A"], [3, 2])', 'np.arange(2), Factor(["A"], [1, 2])']
""")
    assert grade(tmp_path, {"dot.py": "def dot(a, f): return (a.T * f.values).sum()"}).score == 1
    editing = "def dot(a, f):\n    a[:] = a * f.values\n    return a.sum()"
    assert grade(tmp_path, {"dot.py": editing}).score == 0.8


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sum(weights)", "sum(weight)", r"solution.py:6: in normalize\(\[1, 3\]\), \w+Error"),
        ("sum(weights)", "sum(weights", "solution.py:6: "),
        (
            "total = sum(weights)",
            "total = weights.pop()",
            "solution.py:4: .*arguments",
        ),
        ('"""Beliefs', 'import nowhere\n"""Beliefs', "solution.py:1: ModuleNotFoundError"),
        ("random.random()", "random.randum()", "cases.py:5: "),
        ("return prior, likelihood", "return prior", "cases.py:.*tuple"),
        ('{"update"', '{"updat"', r"cases.py:10: .* update\?"),
        ("questions.normalize", "questions.normalise", r"toml:7: .* normalize\?"),
        ('uses = ["normalize"]', 'uses = ["norm"]', r"toml:16: .* normalize\?"),
        ("hidden = [", "# [", "toml:.*hidden = "),
        ("public = [", "# [", "toml:.*public = "),
        ("hidden = [", "hidden = [[[1, 3]]] # ", "toml:.*hidden.*public"),
        ("hidden = [", "hidden = [[[1, 9]]] # ", "toml:.*constant"),
        ("hidden = [", "hidden = ['rain'] # ", "toml:11: .*hidden case 1: NameError"),
        ('"beliefs"', '"random"', "toml:.*random"),
    ],
)
def test_a_fault_in_the_assignment_names_its_place(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        compile_assignment(write(tmp_path, old, new), 1)


def test_a_copy_of_the_solution_is_not_taken_for_a_stub(tmp_path):
    (write(tmp_path) / "beliefs.py").write_text(f"# Last term's\n{SOLUTION}")
    with pytest.raises(UserError, match=r"beliefs\.py:1: .*solution\.py"):
        compile_assignment(tmp_path, 1)


def test_the_cases_cannot_be_put_into_the_kit(tmp_path, capsys):
    write(tmp_path, "format = 1", 'format = 1\nfiles = ["./cases.py"]')
    assert main(["build", str(tmp_path), "-o", str(tmp_path / "out")]) == 2
    assert "cases.py holds answers" in capsys.readouterr().err
