from functools import cache

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.handout import handout
from bayesgrade.authoring.packaging.kit import kit_files, solution_files
from bayesgrade.intake.reading import read_files
from bayesgrade.marking import mark


@pytest.fixture(scope="session")
def compiled():
    return cache(lambda name: compile_assignment(shipped.ASSIGNMENTS / name, seed=20270104))


@pytest.fixture(scope="session")
def kit(compiled):
    """All of a kit but handout.pdf, which is set from handout.html."""
    return cache(lambda name: kit_files(compiled(name), handout(compiled(name)).files()))


@pytest.fixture(scope="session")
def hand_in(compiled, sandbox):
    def hand_in(name, files, only=()):
        suite = compiled(name).suite
        files = {path: t.encode() if isinstance(t, str) else t for path, t in files.items()}
        return mark(suite, read_files(files, suite.wanted), sandbox, only)

    return hand_in


@pytest.fixture(scope="session")
def answered(compiled, hand_in):
    """One question's result, for the model solution with its answer or some files replaced."""

    def answered(name, id, answer=None, files=None):
        work = solution_files(compiled(name)) | (files or {})
        work = {path: text for path, text in work.items() if not path.endswith(".py")}
        if answer is not None:
            work["answers.txt"] = f"{id}: {answer}\n"
        [question] = hand_in(name, work, [id]).questions
        return question

    return answered


@pytest.fixture(scope="session")
def edited(compiled):
    """A file of the model solution, with one passage replaced."""

    def edited(name, file, old, new):
        text = compiled(name).sheets[file].solution
        assert text.count(old) == 1, f"{file} has {old!r} {text.count(old)} times"
        return {file: text.replace(old, new)}

    return edited
