from contextlib import ExitStack
from textwrap import dedent

import pytest

from bayesgrade.intake.submission import Cell, Code, Module, Submission, Wanted
from bayesgrade.sandbox.budget import Budget
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Rules


def _submit(work):
    """A script, a list of notebook cells, or files by name with the main one first."""
    if isinstance(work, Submission):
        return work
    if isinstance(work, list):
        cells = [Cell(f"ve.ipynb, cell {n}", dedent(text)) for n, text in enumerate(work, 1)]
        return Submission(code=Code("ve", {"ve": Module("ve.ipynb", tuple(cells))}))
    texts = {"ve.py": work} if isinstance(work, str) else work
    texts = {path: dedent(text).removeprefix("\n") for path, text in texts.items()}
    files = {path: text.encode() for path, text in texts.items()}
    if "run.sh" in files:
        return Submission(files, program="run.sh")
    modules = {
        path[:-3].removesuffix("/__init__").replace("/", "."): Module(path, (Cell(path, text),))
        for path, text in texts.items()
        if path.endswith(".py")
    }
    return Submission(files, Code(next(iter(modules)), modules))


@pytest.fixture(scope="session")
def submit():
    return _submit


@pytest.fixture(scope="session")
def forked():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def visit(forked):
    """`with visit(work) as runner` has a worker for just that block."""

    def visit(work, sandbox=forked, solution="", budget=None, **rules):
        return sandbox.runner(
            _submit(work), Wanted(program=True), Rules(**rules), budget or Budget(), solution
        )

    return visit


@pytest.fixture
def run(visit):
    """`run(work)` is an open runner, which is closed when the test ends."""
    with ExitStack() as stack:
        yield lambda *arguments, **named: stack.enter_context(visit(*arguments, **named))
