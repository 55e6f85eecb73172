"""Runs a suite's tests on one submission, and turns each outcome into marks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from bayesgrade.errors import MarkerFault
from bayesgrade.result import Check
from bayesgrade.sandbox import clock
from bayesgrade.sandbox.remote import RemoteRunner
from bayesgrade.sandbox.runner import Accident
from bayesgrade.unittest_records import Key, Test, TestedWork
from bayesgrade.unittests.launching import SuiteProcess, suite_process
from bayesgrade.values import Json

_CALLS_A_TEST = 3
"""A whole test may take as long as this many calls, and `_SLACK` seconds more."""
_SLACK = 2.0
_IMPORTING = 20.0
"""More seconds for what comes before a test, since its module may import a large library."""


@dataclass(frozen=True)
class Outcome:
    passed: bool = False
    score: float | None = None
    value: float | str | None = None
    printed: str = ""
    failure: str = ""
    cause: str = ""


@dataclass
class SuiteRun:
    """Tests that students see differently never share a suite process, a worker or a folder."""

    key: Key
    work: TestedWork
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    _hung: bool = False

    def run(self, visible: bool) -> None:
        groups: dict[tuple[str, bool, bool], list[int]] = {}
        for number, test in enumerate(self.key.tests):
            if (test.visibility == "visible") == visible:
                kind = test.visibility, bool(test.hide_errors), bool(test.column)
                groups.setdefault(kind, []).append(number)
        # Those that keep the most from students come last.
        for alike in sorted(groups):
            while pending := [number for number in groups[alike] if number not in self.outcomes]:
                self._run_together(pending)

    def check(self, number: int) -> Check:
        test, outcome = self.key.tests[number], self.outcomes[number]
        earned = test.weight * outcome.passed if outcome.score is None else outcome.score
        score = min(max(earned, 0), test.weight)
        failure = test.hide_errors or f"Test Failed: {outcome.failure}"
        parts = [outcome.printed.rstrip("\n"), "" if outcome.passed else failure]
        return Check(
            test.name,
            score * self.key.scale,
            test.weight * self.key.scale,
            outcome.passed and score == test.weight,
            test.visibility,
            _encodable("\n\n".join(filter(None, parts))),
            test.number,
            test.tags,
            _encodable(outcome.cause),
        )

    def _run_together(self, pending: Sequence[int]) -> None:
        """Run tests until they are done, or one of the two processes is lost."""
        host = self.work.runner
        if not isinstance(host, RemoteRunner):
            raise MarkerFault("a unittest suite needs a sandbox")
        if clock.now() >= host.deadline:
            self._fail(pending, "it was not run, because the time for this question was used up")
            return
        job = self._job(pending)
        with host.another() as runner, suite_process(host.starter, self.key.files, job) as process:
            running, cause = self._follow(process, runner)
        left = [number for number in pending if number not in self.outcomes]
        if running is not None:
            self._fail([running], cause)
        elif len(left) == len(pending):
            # It was lost in an import or a setUpClass, which would go the same way again.
            first = self.key.tests[left[0]].id.rpartition(".")[0]
            alike = [n for n in left if self.key.tests[n].id.rpartition(".")[0] == first]
            self._fail(alike, f"while it was being set up, {cause}")

    def _follow(self, process: SuiteProcess, runner: RemoteRunner) -> tuple[int | None, str]:
        """The test that was running at the end, if any, and why it did not finish."""
        running, seconds = None, self.work.suite.rules.seconds
        if self._hung:
            # Many tests that hang must leave time for those that do not.
            waiting = len(self.key.tests) - len(self.outcomes)
            seconds = min(seconds, max(0.0, runner.deadline - clock.now()) / (waiting + 1) / 2)
        whole = _CALLS_A_TEST * seconds + _SLACK

        def allow(limit: float) -> None:
            process.allow(min(limit, runner.deadline - clock.now()))

        allow(whole + _IMPORTING)
        while True:
            match process.receive():
                case ["relay", message]:
                    reply = runner.converse(message, seconds)
                    if isinstance(reply, Accident):
                        self._hung |= reply.kind == "timeout"
                        return running, _told(reply)
                    process.send(reply)
                case ["begin", running]:
                    allow(whole)
                case ["end", number, outcome, failure, cause]:
                    self.outcomes[number] = Outcome(**outcome, failure=failure, cause=cause)
                    running = None
                    allow(whole + _IMPORTING)
                case _ if process.late:
                    self._hung = True
                    return running, "it ran out of time. Does every loop and iterator end?"
                case _:
                    return running, "it stopped before it had a result"

    def _fail(self, numbers: Sequence[int], cause: str) -> None:
        self.outcomes.update(dict.fromkeys(numbers, Outcome(failure=cause, cause=cause)))

    def _job(self, pending: Sequence[int]) -> Json:
        key, suite, submission = self.key, self.work.suite, self.work.submission
        assert suite.key
        first = key.tests[pending[0]]
        return {
            "module": suite.wanted.module,
            "top": key.top,
            "seed": _seed(suite.key.seed, first),
            "tests": [(at, key.tests[at].module, key.tests[at].id) for at in pending],
            "no_code": "" if submission.code else submission.no_code or "No Python was handed in.",
            "handed_in": self._handed_in(),
            "imports": key.imports,
            "names": key.names,
            "classes": key.classes,
            "operators": key.operators,
        }

    def _handed_in(self) -> list[str]:
        """The paths of the files, also as they would be without a folder around them."""
        submission, paths = self.work.submission, list(self.work.submission.files)
        found = list(submission.texts)
        if code := submission.code:
            folder = "".join(code.modules[code.main].path.rpartition("/")[:2])
            paths += [path.removeprefix(folder) for path in paths]
            found.append(f"{self.work.suite.wanted.module}.py")
        return paths + [name for name in found if name not in submission.misnamed]


def _seed(secret: int, first: Test) -> str:
    """Hashed, so that a visible test's draws say nothing of a hidden one's."""
    return sha256(f"{secret} {first.visibility} {first.id}".encode()).hexdigest()


def _told(accident: Accident) -> str:
    text = accident.text if accident.kind == "absent" else f"your code {accident.text}"
    return f"{text} ({accident.cell}, line {accident.line})" if accident.line else text


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
