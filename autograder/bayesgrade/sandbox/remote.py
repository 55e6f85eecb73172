"""The Runner whose student code is in a worker. It replaces the worker after an accident."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from copy import replace
from typing import Protocol

from bayesgrade.errors import MarkerFault
from bayesgrade.intake.submission import Submission
from bayesgrade.sandbox import clock, limits
from bayesgrade.sandbox.accidents import ended
from bayesgrade.sandbox.arguments import as_json
from bayesgrade.sandbox.budget import Budget
from bayesgrade.sandbox.confine.watchdog import Stopwatch
from bayesgrade.sandbox.library_notices import missing_libraries, with_library_notices
from bayesgrade.sandbox.link import Link, Lost
from bayesgrade.sandbox.processes.process import Job, Role, Starter, libraries_for
from bayesgrade.sandbox.progress import History, Task
from bayesgrade.sandbox.replies import place, read_notices, read_outcome
from bayesgrade.sandbox.runner import Accident, Notice, Outcome
from bayesgrade.sandbox.wire import PROGRAM, STUDENT_SIDE
from bayesgrade.suite import Rules
from bayesgrade.values import Json, decode

_MOST_TIMEOUTS = 4
"""In a row, after which a function is called no more."""
_INHERITABLE = {"MemoryError", "OSError", "RecursionError"}
"""Exceptions that another function's leavings can cause."""
_OURS = {"bayeskit", "bayeskit.py", "bayesgrade"}
"""The kit's copies of these stay out of a worker's folder."""
_WAITED = "The code ran out of time while it was mostly waiting or stopped, and not computing."
_NO_COMMAND = "run.sh needs a command that this machine does not have."


class Skipped(Exception):
    """A top-level statement took its worker with it, and is now on the skip list."""


class StandIn(Protocol):
    def answer(self, name: str, arguments: Json) -> Json:
        """What `calls.answer` gives."""


class RemoteRunner:
    _role: Role = "student"

    def __init__(
        self,
        starter: Starter,
        submission: Submission,
        rules: Rules,
        budget: Budget,
        history: History,
        model: Callable[[], StandIn] | None = None,
    ) -> None:
        self.notices: tuple[Notice, ...] = ()
        """Top-level statements that were skipped, and syntax errors."""
        self.starter, self._submission, self._rules = starter, submission, rules
        self._budget, self._history, self._find_model = budget, history, model
        self._link: Link | None = None
        self._model: StandIn | None = None
        self._served: set[str] = set()
        self._running_at_load = self._running = ""
        self._number = 0
        self._ahead: deque[tuple[int, str, Json]] = deque()
        self._timeouts: dict[Task, int] = {}
        self._progress = history.progress
        modules = submission.code.modules.values() if submission.code else ()
        self._cells = {
            cell.label if module.path.lower().endswith(".ipynb") else module.path: cell.label
            for module in modules
            for cell in module.cells
        }
        self._labels = dict.fromkeys(self._cells.values())
        sources = [cell.text for module in modules for cell in module.cells]
        program = (PROGRAM,) if submission.program else ()
        self._libraries = program or libraries_for(sources, rules)

    def __enter__(self) -> RemoteRunner:
        if code := self._submission.code:
            try:
                self.notices = with_library_notices(self._load(), code, self._rules)
            except BaseException:
                self._retire()
                raise
        # What is learnt once arguments have been seen could carry them to another runner.
        self._progress = self._progress.copy()
        return self

    def __exit__(self, *problem: object) -> None:
        self._retire()

    def call(
        self, function: str, arguments: Json, stand_ins: Mapping[str, bool] | None = None
    ) -> Outcome:
        program = self._submission.program
        if program and function not in self._rules.parameters:
            text = f"{program} is not asked for `{function}`, which is tested only in Python."
            return Outcome(accident=Accident("absent", text))
        if not (program or self._submission.code):
            text = self._submission.no_code or "No code was handed in."
            return Outcome(accident=Accident("absent", text))
        others = {name: on for name, on in (stand_ins or {}).items() if name != function}
        others = {} if program else others
        task = (function, frozenset(others))
        if self._timeouts.get(task, 0) >= _MOST_TIMEOUTS:
            outcome = _not_run("earlier calls never finished")
        else:
            outcome = self._attempts(task, arguments, others)
        return replace(outcome, from_printout=True) if program else outcome

    def expect(self, function: str, calls: Iterable[Json]) -> None:
        """Queue these calls unless they are next. If others come, the worker is replaced."""
        self._make_way(function)
        queue = [(number, function, each) for number, each in enumerate(calls, self._number + 1)]
        sent = not queue or (self._ahead and self._ahead[0][1:] == queue[0][1:])
        if self._link and self._submission.code and not sent:
            self._ahead += queue
            self._number += len(queue)
            self._link.send("calls", queue)

    @property
    def doubts(self) -> list[str]:
        """Why a lost mark may be this machine's fault and not the student's."""
        code = self._submission.code
        return [*(missing_libraries(code, self._rules) if code else ()), *self._history.doubts]

    @property
    def deadline(self) -> float:
        return self._budget.deadline

    def another(self) -> RemoteRunner:
        """A runner to `converse` with, which shares no worker or folder with this one."""
        other = RemoteRunner(
            self.starter, self._submission, self._rules, self._budget, self._history
        )
        other._libraries += (STUDENT_SIDE,)
        return other

    def converse(self, message: str, seconds: float) -> list[str] | Accident:
        """Carry a message of an instructor's test to the worker. Give its reply, stdout and stderr.

        Its objects are gone after an accident, so this worker is never replaced.
        """
        if not self._link:
            return Accident(
                "absent", self._progress.hopeless or "Your code was not loaded in time."
            )
        self._link.send("converse", message)
        try:
            reply = self._await(seconds, self._budget.deadline, {})
        except Skipped:
            return Accident("stopped", "never finished importing one of its own modules")
        match reply:
            case Accident():
                return reply
            case ["said", str(text), str(printed), str(errors)]:
                return [text, printed, errors]
        return self._lose(Lost("garbled"), seconds)

    def _make_way(self, function: str) -> None:
        """A thread that one function left running must not disturb another."""
        if self._running != self._running_at_load and function not in self._served:
            self._retire()

    def _attempts(self, task: Task, arguments: Json, stand_ins: dict[str, bool]) -> Outcome:
        function, history = task[0], self._history
        seconds = self._rules.seconds
        if task in history.hung:
            seconds = min(seconds, max(seconds / 10, 3 * history.slowest.get(task, 0)))
        if stand_ins:
            self._start_model()
        if not self._ahead:
            self._make_way(function)
        elif stand_ins or self._ahead[0][1:] != (function, arguments):
            self._retire()
        while True:
            if not self._link and clock.now() < self._budget.deadline:
                self._load()
            if self._progress.hopeless:
                return Outcome(accident=Accident("absent", self._progress.hopeless))
            if not self._link or clock.now() >= self._budget.deadline:
                return _not_run("the time for this question was used up")
            shared, began = bool(self._served - {function}), clock.now()
            self._served.add(function)
            try:
                outcome = self._call(function, arguments, stand_ins, seconds)
            except Skipped:
                continue
            accident = outcome.accident
            if accident and accident.kind == "timeout":
                history.hung.add(task)
                self._timeouts[task] = self._timeouts.get(task, 0) + 1
                return outcome
            self._timeouts[task] = 0
            if not accident:
                history.slowest[task] = max(history.slowest.get(task, 0), clock.now() - began)
                return outcome
            inherited = shared and (not self._link or _INHERITABLE & set(accident.exceptions))
            if inherited or "MemoryError" in accident.exceptions:
                self._retire()
            if not inherited:
                return outcome

    def _call(
        self, function: str, arguments: Json, stand_ins: dict[str, bool], seconds: float
    ) -> Outcome:
        assert self._link
        number = (
            self._ahead.popleft()[0] if self._ahead else self._send(function, arguments, stand_ins)
        )
        reply = self._await(seconds, self._budget.deadline, stand_ins)
        if isinstance(reply, Accident):
            return Outcome(accident=reply)
        if not (outcome := read_outcome(reply, number, len(arguments), self._labels)):
            return Outcome(accident=self._lose(Lost("garbled"), seconds))
        if self._submission.program and outcome.accident and _lacks_command(outcome.accident):
            self._history.doubts[_NO_COMMAND] = None
        self._running = reply[-1]
        if self._running == "process" != self._running_at_load:
            self._retire()
        return outcome

    def _send(self, function: str, arguments: Json, stand_ins: dict[str, bool]) -> int:
        assert self._link
        self._number += 1
        if self._submission.program:
            names = self._rules.parameters[function]
            named = dict(zip(names, map(as_json, decode(arguments)), strict=False))  # type: ignore[call-overload]
            self._link.send("run", self._number, json.dumps(named) + "\n")
        else:
            self._link.send("call", self._number, function, arguments, stand_ins)
        return self._number

    def _await(
        self, seconds: float, deadline: float, stand_ins: Mapping[str, bool], loading: bool = False
    ) -> Json:
        """The worker's final message, or the Accident that ended it.

        Each top-level statement has a limit of its own, even in a module that a call imports.
        """
        assert self._link
        link, progress = self._link, self._progress
        key, line, limit, excusable = None, 0, seconds, seconds
        whole = watch = Stopwatch(link.process.pid)
        latest = clock.now() + seconds + 2 * limits.IMPORT_SECONDS
        try:
            while True:
                match message := link.receive(watch, limit, deadline):
                    case ["at", None]:
                        key, watch, limit = None, whole, seconds
                    case ["at", [str(cell), int(index), int(line), bool(imports)]]:
                        if key and key[0] in self._labels and len(progress.passed) < limits.ITEMS:
                            progress.passed.add(key)
                        key, watch = (cell[:1000], index), Stopwatch(link.process.pid)
                        limit = progress.limit(key, imports, self._rules.seconds)
                        deadline = min(deadline, latest)
                    case ["ask", str(name), list(arguments)] if name in stand_ins:
                        began = clock.now()
                        link.send(*self._start_model().answer(name, arguments))
                        taken = min(excusable, clock.now() - began)
                        watch.excuse(taken)
                        excusable -= taken
                    case _:
                        return message
        except Lost as lost:
            if lost.ending in ("slow", "overdue") and watch.computing < watch.seconds / 2:
                self._history.doubts[_WAITED] = None
            accident = self._lose(lost, limit)
            # That a question's share ran out says nothing about the statement that was running.
            to_blame = loading or lost.ending != "overdue"
            if (
                key
                and to_blame
                and progress.skip(key, accident, *place(key[0], line, self._labels))
            ):
                raise Skipped from None
            return accident

    def _load(self) -> tuple[Notice, ...]:
        """Start a worker, and keep trying without the statements that end it."""
        progress, allowed = self._progress, self._budget.left() / 4
        deadline = clock.now() + allowed
        while not progress.hopeless and clock.now() < deadline:
            cutoff = deadline if progress.definitions_only else deadline - allowed / 2
            self._start()
            try:
                reply = self._await(limits.IMPORT_SECONDS, cutoff, {}, loading=True)
            except Skipped:
                progress.definitions_only |= clock.now() >= cutoff
                continue
            match reply:
                case ["loaded", list(found), running]:
                    self._running_at_load = self._running = running
                    return progress.notices(read_notices(found, self._labels))
            accident = reply if isinstance(reply, Accident) else self._lose(Lost("garbled"), 0)
            if self._submission.program and accident.kind != "timeout":
                raise MarkerFault(f"the worker for a program {accident.text}")
            if progress.definitions_only:
                progress.hopeless = f"Your code could not be loaded: it {accident.text}."
            progress.definitions_only = True
        return progress.notices([])

    def _start(self) -> None:
        role = "program" if self._submission.program else self._role
        files = self._submission.files
        files = {path: files[path] for path in files if _OURS.isdisjoint(path.split("/"))}
        job = Job(files, self._libraries, self._rules.forbidden, role)
        link = Link(self.starter.start(job))
        self._send_work(link)
        link.await_ready()
        self._link, self._served = link, set()
        self._ahead.clear()

    def _send_work(self, link: Link) -> None:
        rules, progress = self._rules, self._progress
        if not (code := self._submission.code):
            link.send("program", {"path": self._submission.program, "forbidden": rules.forbidden})
            return
        modules = [
            [name, module.path, [[cell.label, cell.text] for cell in module.cells]]
            for name, module in code.modules.items()
        ]
        details = {
            "main": code.main,
            "modules": modules,
            "libraries": self._libraries,
            "forbidden": rules.forbidden,
            "absent": rules.absent,
            "frames": rules.frames,
            "seconds": rules.seconds,
            "skip": list(progress.skips),
            "definitions_only": progress.definitions_only,
        }
        link.send("load", details)

    def _lose(self, lost: Lost, seconds: float) -> Accident:
        assert self._link
        link, self._link = self._link, None
        return link.end_and_explain(lost.ending, seconds, self._cells)

    def _retire(self) -> None:
        link, self._link = self._link, None
        if link:
            link.process.end()

    def _start_model(self) -> StandIn:
        if not self._find_model:
            raise MarkerFault("a stand-in was asked for, and there is no model solution")
        self._model = self._model or self._find_model()
        return self._model


def _lacks_command(accident: Accident) -> bool:
    """A shell exits with 127 when it cannot find a command."""
    return accident.text.startswith((ended(127), "could not start"))


def _not_run(cause: str) -> Outcome:
    return Outcome(accident=Accident("timeout", f"was not run, because {cause}"))
