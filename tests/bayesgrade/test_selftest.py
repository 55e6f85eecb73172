"""The kit as a student has it: unzipped somewhere, with NumPy and without bayesgrade."""

import os
import subprocess
import sys
import sysconfig
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from support.students import FULL, MODEL, scores, starting_with

NAME = "variable_elimination.py"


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
    assert "do something else than add them" in run(kit, "check.py", "sumout").stdout
    assert "Mend sumout first" in run(kit, "check.py", "inference").stdout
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
    assert "44 marks that these checks cannot foretell: network, a.query, b.query" in done.stdout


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
