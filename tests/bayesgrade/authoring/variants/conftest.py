import csv

import pytest

from bayesgrade.authoring.handout.pages import Page
from bayesgrade.cli import main


@pytest.fixture
def run_build(monkeypatch, capsys):
    """Runs `build` without its PDFs, checks the exit status, and gives what was printed."""
    monkeypatch.setattr(Page, "pdf", lambda page: b"")

    def run_build(assignment, output, *options, status=0):
        capsys.readouterr()
        found = main(["build", str(assignment), "-o", str(output), *options])
        printed = "".join(capsys.readouterr())
        assert found == status, printed
        return printed

    return run_build


@pytest.fixture
def new(tmp_path):
    """`new("hw", "steroid")` is a copy of a shipped assignment, with a seed that tests repeat."""

    def new(name, model=None):
        assert main(["new", str(tmp_path / name), *(["--from", model] if model else [])]) == 0
        (tmp_path / name / "secret-seed.txt").write_text(f"{int(name, 36) + 2**90}\n")
        return tmp_path / name

    return new


@pytest.fixture
def edit():
    def edit(path, old, new):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    return edit


@pytest.fixture
def numbers():
    """The rows of a build's variants.csv."""

    def numbers(output):
        path = output / "variants.csv"
        return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []

    return numbers
