"""The kit as a student has it: unzipped somewhere, with NumPy and without bayesgrade."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import version

import nbformat
import pytest
from nbclient import NotebookClient

from bayesgrade import shipped
from bayesgrade.cli import main
from bayesgrade.selftest import SelfTest
from support.students import FULL, MODEL, scores, starting_with

NAME, NOTEBOOK = "variable_elimination.py", "variable_elimination.ipynb"


@pytest.fixture
def unzip(built, tmp_path):
    def unzip(name):
        zipfile.ZipFile(built(name) / "student.zip").extractall(tmp_path)
        return tmp_path

    return unzip


def run(kit, *arguments, typed=""):
    """Without `site`, the libraries are there but this checkout's editable install is not."""
    environment = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    command = [sys.executable, "-S", *arguments]
    return subprocess.run(
        command, cwd=kit, env=environment, input=typed, capture_output=True, text=True
    )


def test_the_untouched_kit_fails_and_the_solution_passes(unzip):
    kit = unzip("factors")
    assert run(kit, "-c", "import bayesref").returncode == 1
    assert run(kit, "check.py").returncode == 1
    (kit / NAME).write_text(MODEL)
    done = run(kit, "check.py")
    assert (done.returncode, done.stderr) == (0, "")
    assert "6 of 6 checks pass" in done.stdout


def test_one_question_is_checked_and_a_mistake_is_named(unzip):
    kit = unzip("factors")
    (kit / NAME).write_text(MODEL.replace("values.sum(axis)", "values.max(axis)"))
    assert run(kit, "check.py", "multiply").returncode == 0
    hint = SelfTest(kit)._run("sumout").questions[0].practice
    assert len(hint.mistakes) == 1
    shown = run(kit, "check.py", "sumout").stdout.split()
    assert any(
        " ".join(note.text.split()) in " ".join(shown)
        for note in hint.notes
        if note.reveals == "hint"
    )
    assert "sumout first" in run(kit, "check.py", "inference").stdout
    unknown = run(kit, "check.py", "multipy")
    assert (unknown.returncode, "Did you mean multiply?" in unknown.stderr) == (2, True)


def test_plain_pytest_runs_the_same_checks(unzip):
    kit = unzip("factors")
    (kit / NAME).write_text(starting_with("normalize", "assert factor.variables"))
    done = run(kit, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--disable-plugin-autoload")
    assert "1 failed, 5 passed" in done.stdout
    assert "normalize(f())" in done.stdout


def test_it_says_which_marks_it_cannot_check(unzip, built):
    kit = unzip("aria")
    for path in (built("aria") / "solution").iterdir():
        (kit / path.name).write_bytes(path.read_bytes())
    done = run(kit, "check.py")
    assert done.returncode == 0
    assert "44 marks" in done.stdout and "network, a.query, b.query" in done.stdout


def test_breakpoints_work_with_debug(unzip):
    kit = unzip("factors")
    (kit / NAME).write_text(starting_with("normalize", "breakpoint()"))
    done = run(kit, "check.py", "normalize", "--debug", typed="p factor.variables\nquit\n")
    assert "(Pdb) ('A',)" in done.stdout


def test_the_starter_notebook_shows_rich_checks_and_can_be_handed_in(unzip, grade):
    kit = unzip("factors")
    notebook = nbformat.read(kit / "variable_elimination.ipynb", 4)
    nbformat.validate(notebook)
    stub = next(cell for cell in notebook.cells if cell.source.startswith("def inference"))
    stub.source = MODEL
    NotebookClient(notebook, resources={"metadata": {"path": kit}}, timeout=120).execute()
    shown = [
        out.data["text/html"]
        for cell in notebook.cells
        for out in cell.get("outputs", [])
        if "data" in out
    ]
    assert "not written yet" in shown[0]
    assert "6 of 6 checks pass" in shown[-1]
    nbformat.write(notebook, kit / "variable_elimination.ipynb")
    assert scores(grade("factors", kit)) == FULL


OLDER = "import sys; sys.version_info = (3, 13, 5); sys.version = '3.13.5 (main)'\n"


def test_an_older_python_is_told_in_one_line_what_to_install(unzip):
    kit = unzip("factors")
    script = (kit / "check.py").read_text()
    cell = next(c.source for c in nbformat.read(kit / NOTEBOOK, 4).cells if c.cell_type == "code")
    for source, status in ((script, 2), (cell, 0)):
        ast.parse(source, feature_version=(3, 7))
        done = run(kit, "-c", OLDER + source)
        (line,) = (done.stdout + done.stderr).splitlines()
        assert done.returncode == status and "3.15" in line and "3.13.5" in line


def test_a_missing_library_is_named_with_the_command_that_installs_it(unzip):
    kit = unzip("factors")
    done = subprocess.run([sys.executable, "-I", "-S", kit / "check.py"], capture_output=True)
    assert done.returncode == 2
    assert b"numpy, pandas" in done.stderr and b"requirements.txt" in done.stderr


USES_SCIPY = starting_with("normalize", "import scipy")


@pytest.mark.parametrize("options", [[], ["--debug"]])
def test_a_library_that_marking_lacks_fails_here_too_and_is_named(unzip, options):
    kit = unzip("factors")
    (kit / NAME).write_text(USES_SCIPY)
    done = run(kit, "check.py", *options)
    line = USES_SCIPY.split("\n").index("    import scipy") + 1
    assert done.returncode == 1 and f"{NAME}, line {line}: scipy" in done.stdout


def test_a_library_that_is_imported_and_not_needed_is_only_a_warning(unzip):
    kit = unzip("factors")
    (kit / NAME).write_text(f"import scipy\n{MODEL}")
    done = run(kit, "check.py")
    assert done.returncode == 0 and f"{NAME}, line 1: scipy" in done.stdout


def test_a_notebook_is_warned_of_a_library_that_it_has_imported(unzip):
    namespace = {"In": ["", "import numpy", "x = 1\nimport scipy"]}
    exec(MODEL, namespace)
    shown = eval("check('restrict')", namespace | {"check": SelfTest(unzip("factors")).in_notebook})
    assert "In [2], line 2: scipy" in repr(shown) and "In [1]" not in repr(shown)


def with_libraries(folder, libraries):
    shutil.copytree(shipped.ASSIGNMENTS / "factors", folder)
    toml = folder / "assignment.toml"
    toml.write_text(toml.read_text().replace("[code]", f"[code]\nlibraries = {libraries}"))
    return main(["build", str(folder), "-o", str(folder.parent / "out")])


def test_an_assignment_can_add_a_library(tmp_path):
    assert with_libraries(tmp_path / "a", ["SciPy", "pyyaml"]) == 0
    kit = tmp_path / "out/student"
    (kit / NAME).write_text(f"import yaml\n{USES_SCIPY}")
    done = run(kit, "check.py")
    assert done.returncode == 0 and "scipy" not in done.stdout and "yaml" not in done.stdout
    pins = zipfile.ZipFile(tmp_path / "out/autograder.zip").read("requirements.txt").decode()
    assert f"scipy=={version('scipy')}" in pins.split()
    assert "scipy>=" in (kit / "requirements.txt").read_text()
    assert "<code>scipy</code>" in (kit / "handout.html").read_text()


def test_a_library_that_is_not_installed_stops_the_build(tmp_path, capsys):
    assert with_libraries(tmp_path / "a", ["no-such-library"]) == 2
    assert "pip install no-such-library" in capsys.readouterr().err
