"""What the `unittest` kind passes to `unittests`, the package that runs an instructor's tests."""

from dataclasses import dataclass
from typing import Protocol

from bayesgrade.intake.submission import Submission
from bayesgrade.result import Visibility
from bayesgrade.sandbox.runner import Runner
from bayesgrade.suite import Suite


@dataclass(frozen=True)
class Test:
    module: str
    id: str
    name: str
    weight: float
    visibility: Visibility
    number: str
    tags: tuple[str, ...]
    hide_errors: str
    column: str
    """Its column of the leaderboard. Such a test has no marks and no entry."""
    order: str


@dataclass(frozen=True)
class Key:
    files: dict[str, str]
    """In base 64, by their paths from the assignment's folder."""
    top: str
    """The folder from which the tests are imported."""
    tests: tuple[Test, ...]
    scale: float
    """Marks for each unit of weight."""
    imports: tuple[str, ...]
    """This and the rest describe the model solution: first, its import statements."""
    names: tuple[str, ...]
    classes: tuple[str, ...]
    operators: tuple[str, ...]


class TestedWork(Protocol):
    """The parts of `questions.work.Work` that running the tests needs."""

    @property
    def suite(self) -> Suite: ...

    @property
    def submission(self) -> Submission: ...

    @property
    def runner(self) -> Runner: ...
