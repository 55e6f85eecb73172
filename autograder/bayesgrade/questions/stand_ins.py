"""One mistake costs once: which of a function's operations are wrong, and may be stood in for."""

from collections.abc import Sequence

from bayesgrade.questions.trials import Trial
from bayesgrade.questions.work import Work
from bayesgrade.result import Note
from bayesgrade.traces.reader import read_printout


def public_trials(work: Work, function: str) -> list[Trial]:
    """How the function did on its public cases. Its question fills this list."""
    return work.once(("public trials", function), list)


def mend_first(work: Work, uses: Sequence[str]) -> list[Note]:
    """For the public side, which has no model solution to stand in."""
    wrong = [
        name
        for name in uses
        if any(not trial.passed or trial.edited is not None for trial in public_trials(work, name))
    ]
    if not wrong:
        return []
    return [Note(f"Mend {listed(wrong)} first: this may fail for that reason alone.", "hint")]


def stand_ins(work: Work, uses: Sequence[str]) -> dict[str, bool]:
    """The operations that lost marks, each with whether its stand-in prints a block of the trace.

    An operation that carries no marks has no stand-in, or leaving it unwritten would be free.
    """
    lost = {
        question.public["function"]
        for question in work.suite.questions
        if question.kind == "function"
        and question.id in work.verdicts
        and work.verdicts[question.id].score < question.marks
    }
    if not work.submission.code or lost.isdisjoint(uses):
        return {}
    trials = {name: public_trials(work, name) for name in uses}
    prints = {name: _prints(name, trials[name]) for name in uses}
    # An operation that never finishes is taken to print as the student's others do.
    return {
        name: prints[name]
        or (any(prints.values()) and all(t.outcome.accident for t in trials[name]))
        for name in uses
        if name in lost
    }


def _prints(operation: str, trials: Sequence[Trial]) -> bool:
    printouts = (read_printout(trial.outcome.printed) for trial in trials if trial.outcome.printed)
    return any(operation in step.operations for each in printouts for step in each.steps)


def excused(names: Sequence[str]) -> Note:
    return Note(
        f"Marked with a correct {listed(names)} in place of yours, so that one mistake costs once.",
        "marks",
    )


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
