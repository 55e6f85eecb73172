"""Runs the student's `inference` on a query, and checks the trace that it prints."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.code.comparing import differ
from bayesgrade.questions.code.display import ValueWriter
from bayesgrade.questions.code.trials import accident_note, is_costly, result_of
from bayesgrade.questions.work import Work
from bayesgrade.result import Note
from bayesgrade.sandbox.runner import Outcome, expect
from bayesgrade.traces.checker import Checked, Problem, check_trace
from bayesgrade.values import Table, encode

FUNCTION = "inference"


class Run(Struct, frozen=True):
    problem: Problem
    outcome: Outcome
    checked: Checked

    @property
    def share(self) -> float:
        """A right return value earns nothing without at least one valid step."""
        return self.checked.share if self.checked.valid_steps else 0.0

    @property
    def answers(self) -> bool:
        precision = Precision(self.problem.decimals)
        return not differ(self.problem.answer, result_of(self.outcome), precision)


def run_query(work: Work, problem: Problem, stand_ins: Mapping[str, bool] | None = None) -> Run:
    outcome = work.runner.call(FUNCTION, problem.encoded, stand_ins)
    returned = outcome.value if isinstance(outcome.value, Table) else None
    return Run(problem, outcome, check_trace(outcome.printed, problem, returned=returned))


def announce_queries(work: Work, groups: Sequence[Sequence[Problem]]) -> None:
    expect(work.runner, FUNCTION, [problem.encoded for group in groups for problem in group])


def run_queries(
    work: Work, groups: Sequence[Sequence[Problem]], stand_ins: Mapping[str, bool] | None = None
) -> list[list[Run]]:
    """A timeout or crash ends its group."""
    if not stand_ins:
        announce_queries(work, groups)
    runs: list[list[Run]] = [[] for _ in groups]
    for problems, done in zip(groups, runs, strict=True):
        for problem in problems:
            done.append(run_query(work, problem, stand_ins))
            if is_costly(done[-1].outcome):
                break
    return runs


def explain_run(run: Run, work: Work) -> list[Note]:
    arguments = run.problem.arguments
    if run.outcome.accident:
        return [accident_note(run.outcome.accident, FUNCTION, encode(arguments), work)]
    call = ValueWriter().call(FUNCTION, arguments)
    if not run.outcome.printed.strip():
        return [Note(f"{call} prints nothing. Print each step with bayeskit.trace.", "input")]
    return [Note(f"In the trace of {call}:", "input"), *run.checked.notes]


def hints_for(checks: Iterable[Checked], hints: Sequence[Hint]) -> list[Hint]:
    shown = {mistake for checked in checks for mistake in checked.mistakes}
    if "evidence-partial" in shown:
        # Missing a query's only observation looks like ignoring the evidence.
        shown.discard("evidence-ignored")
    return [hint for hint in hints if hint.mistake in shown]
