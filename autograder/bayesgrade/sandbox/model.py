"""The model solution, which stands in for a student's wrong functions from a worker of its own."""

from contextlib import suppress

from bayesgrade.errors import MarkerFault
from bayesgrade.intake.submission import Cell, Code, Module, Submission
from bayesgrade.sandbox import limits
from bayesgrade.sandbox.budget import Budget
from bayesgrade.sandbox.processes.process import Starter
from bayesgrade.sandbox.progress import History, Progress
from bayesgrade.sandbox.remote import RemoteRunner, Skipped
from bayesgrade.suite import Rules
from bayesgrade.values import Json


class Model(RemoteRunner):
    """Its source never meets a student's. One worker serves a whole class."""

    _role = "model"
    _inherited = False
    """Whether its worker has served an earlier submission."""

    def __init__(self, starter: Starter, solution: str, rules: Rules) -> None:
        module = Module("solution.py", (Cell("solution.py", solution),))
        submission = Submission(code=Code("solution", {"solution": module}))
        rules = Rules(max(rules.seconds, Rules().seconds), rules.frames)
        super().__init__(starter, submission, rules, Budget(10**9), History())

    def afresh(self) -> Model:
        """Run the solution's top level again, so that its globals hold nothing of another's."""
        self._inherited = bool(self._link)
        if self._link:
            self._link.send("unload")
            self._send_work(self._link)
            with suppress(Skipped, MarkerFault):
                match self._await(limits.IMPORT_SECONDS, float("inf"), {}):
                    case ["loaded", [], *_]:
                        return self
        self._replace()
        return self

    def answer(self, name: str, arguments: Json) -> Json:
        """The arguments are the student's, and may be too much for it."""
        if not self._link:
            self._replace()
        assert self._link
        self._link.send("answer", 0, name, arguments)
        value = ["RuntimeError", f"{name} could not be worked out for these arguments"]
        match self._await(self._rules.seconds, float("inf"), {}):
            case ["done", _, ["KeyError", None], *_]:
                raise MarkerFault(f"the model solution has no function named {name}")
            case ["done", _, value, *_] if value[0] != "MemoryError":
                return value
        self.close()
        # What an earlier submission left in a library may be to blame.
        return self.answer(name, arguments) if self._inherited else value

    def _replace(self) -> None:
        self.close()
        self._progress, self._inherited = Progress(), False
        if (notices := self._load()) or not self._link:
            said = notices[0] if notices else self._progress.hopeless
            raise MarkerFault(f"the model solution does not load: {said}")

    def close(self) -> None:
        # If the server has stopped, it took the worker with it.
        with suppress(MarkerFault):
            self._retire()
