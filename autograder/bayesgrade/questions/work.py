"""What a question may look at while it is being marked."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, cast

from msgspec import Struct

from bayesgrade.intake.submission import Submission
from bayesgrade.result import Practice, Verdict
from bayesgrade.sandbox.runner import Runner
from bayesgrade.suite import Question, Suite


class OtherVersion(Struct, frozen=True):
    """The assignment with numbers that this student was not given."""

    name: str
    values: tuple[float, ...]
    questions: Callable[[], Sequence[Question]] | None
    """None for the usual version in a suite that release 0.1.0 built."""
    is_usual: bool
    named: bool
    """Whether the student's files say that they were written for it."""


class Draw(Struct, frozen=True):
    """The numbers that were drawn for a student, and others that they may have used instead."""

    values: tuple[float, ...]
    others: tuple[OtherVersion, ...]
    """The usual version, and then the variants that are most like the work."""
    names_own: bool
    """Whether some file says that it was written for the student's own numbers."""
    names_another: bool
    """Whether the files say that they were written for other numbers, of any build."""


class Work(Struct, frozen=True):
    """One submission. Every question is practised before any is judged, each time in order."""

    suite: Suite
    submission: Submission
    runner: Runner
    practices: dict[str, Practice] = {}
    verdicts: dict[str, Verdict] = {}
    memory: dict[Hashable, Any] = {}
    draw: Draw | None = None
    """None if no numbers were drawn. Only a `judge` gets it."""

    def once[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Share a reading or a run between questions."""
        if key not in self.memory:
            self.memory[key] = compute()
        return cast(T, self.memory[key])
