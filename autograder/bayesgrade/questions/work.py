"""What a question may look at while it is being marked."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, cast

from bayesgrade.intake.submission import Submission
from bayesgrade.result import Practice, Verdict
from bayesgrade.sandbox.runner import Runner
from bayesgrade.suite import Suite


@dataclass(frozen=True)
class Work:
    """One submission. Every question is practised before any is judged, each time in order."""

    suite: Suite
    submission: Submission
    runner: Runner
    practices: dict[str, Practice] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    memory: dict[Hashable, Any] = field(default_factory=dict)

    def once[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Share a reading or a run between questions."""
        if key not in self.memory:
            self.memory[key] = compute()
        return cast(T, self.memory[key])
