"""Where the marker gets its runners. Importing this is cheap, so the server can start first."""

import os
import sys
from collections.abc import Collection, Sequence
from copy import replace
from functools import partial
from typing import Literal, NamedTuple
lazy from pathlib import Path

from bayesgrade.errors import NotSealed
lazy from bayesgrade.intake.submission import Submission, Wanted
lazy from bayesgrade.sandbox.budget import Budget
lazy from bayesgrade.sandbox.model import Model
lazy from bayesgrade.sandbox.processes.process import Starter
lazy from bayesgrade.sandbox.processes.servers import ForkServers
lazy from bayesgrade.sandbox.processes.spawning import Spawner
lazy from bayesgrade.sandbox.progress import History
lazy from bayesgrade.sandbox.remote import RemoteRunner
lazy from bayesgrade.suite import Rules


class Protections(NamedTuple):
    active: tuple[str, ...]
    sealed: bool
    """A confined child found that it could reach neither the secrets nor the marker."""
    reason: str
    """Why it is not sealed; empty if it is."""


class Sandbox:
    """Serves any number of submissions, one after another, from one thread at a time.

    `secrets` are the files and folders that student code must not read or write. `without`
    switches protections off, to rehearse a machine that lacks them.
    """

    def __init__(
        self,
        secrets: Sequence[Path] = (),
        *,
        method: Literal["fork", "spawn"] | None = None,
        confine: bool = True,
        without: Collection[Literal["uid", "landlock", "scopes", "seccomp"]] = (),
    ) -> None:
        self.sealed_only = False
        """Whether to raise NotSealed in place of running code that is not kept from the secrets."""
        self._starter: Starter
        self._last: tuple[Submission, Budget, History] | None = None
        self._model: tuple[str, Rules, Model] | None = None
        if (method or ("fork" if sys.platform == "linux" else "spawn")) == "fork":
            self._starter = ForkServers([*map(os.path.abspath, secrets)], confine, [*without])
        else:
            self._starter = Spawner()

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *problem: object) -> None:
        self.close()

    def close(self) -> None:
        if self._model:
            self._model[2].close()
        self._starter.close()

    def protections(self) -> Protections:
        names, gap = self._starter.protections()
        return Protections(("separate process", "resource limits", *names), not gap, gap)

    def runner(
        self,
        submission: Submission,
        wanted: Wanted,
        rules: Rules,
        budget: Budget,
        solution: str = "",
    ) -> RemoteRunner:
        """A context manager with its own worker and folder. Entering it loads the code.

        Runners opened in turn on one submission and budget do not wait twice for the same hang.
        So open the public one first, and give each marking of a submission a new budget.
        """
        runs_code = submission.code or submission.program
        if runs_code and self.sealed_only and not (protections := self.protections()).sealed:
            raise NotSealed(protections.reason)
        if not (self._last and self._last[0] is submission and self._last[1] is budget):
            self._last = (submission, budget, History())
        if submission.program and not wanted.program:
            text = f"This assignment is answered in Python, so {submission.program} was not run."
            submission = replace(submission, program=None, no_code=text)
        model = partial(self._fresh_model, solution, rules) if solution else None
        return RemoteRunner(self._starter, submission, rules, budget, self._last[2], model)

    def _fresh_model(self, solution: str, rules: Rules) -> Model:
        if not (self._model and self._model[:2] == (solution, rules)):
            if self._model:
                self._model[2].close()
            self._model = solution, rules, Model(self._starter, solution, rules)
        return self._model[2].afresh()
