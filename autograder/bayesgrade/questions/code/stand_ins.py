"""Replaces a student's wrong functions with stand-ins, so that a mistake loses marks only once.

A stand-in is the model solution's version of the function.
"""

from collections.abc import Callable, Sequence
from functools import cache

from bayesgrade.questions.code.comparing import raised_passes
from bayesgrade.questions.code.trials import Trial
from bayesgrade.questions.kind import functions_used, is_function
from bayesgrade.questions.work import Work
from bayesgrade.result import Note
from bayesgrade.traces.reader import has_block
from bayesgrade.wording import listed


def public_trials(work: Work, function: str) -> list[Trial]:
    """How the function did on its public cases. Its question fills this list."""
    return work.once(("public trials", function), list)


def fix_first(work: Work, uses: Sequence[str]) -> list[Note]:
    """For practice cases, where no model solution is available."""
    wrong = [
        name
        for name in uses
        if any(not trial.passed or trial.edited is not None for trial in public_trials(work, name))
    ]
    if not wrong:
        return []
    return [Note(f"Fix {listed(wrong)} first. That may be the only reason why this fails.", "hint")]


def _stand_ins(work: Work, uses: Sequence[str]) -> dict[str, bool]:
    """The operations that lost marks, each with whether its stand-in prints a block of the trace.

    An operation that carries no marks has no stand-in, or leaving it unwritten would be free.
    """
    functions = [question for question in work.suite.questions if is_function(question)]
    lost = {
        question.id
        for question in functions
        if question.id in work.verdicts and work.verdicts[question.id].score < question.marks
    }
    if not work.submission.code or lost.isdisjoint(uses):
        return {}
    trials = {name: public_trials(work, name) for name in uses}
    prints = {name: any(has_block(t.outcome.printed, name) for t in trials[name]) for name in uses}
    callers = (question.id for question in functions if functions_used(question))
    printed = [t.outcome.printed for caller in callers for t in public_trials(work, caller)]
    return {
        name: prints[name]
        # It may print only when its caller says so. A step that is printed twice costs nothing.
        or any(has_block(each, name) for each in printed)
        # An operation that never finishes is taken to print as the student's others do.
        or (any(prints.values()) and _never_finishes(trials[name]))
        for name in uses
        if name in lost
    }


def _never_finishes(trials: Sequence[Trial]) -> bool:
    """Cases on which it may raise do not count, since it has nothing to do on them."""
    working = (t for t in trials if not raised_passes(t.case.expected_value, ("Exception",)))
    return all(trial.outcome.accident for trial in working)


def better_run[T](
    work: Work,
    uses: Sequence[str],
    run: Callable[[dict[str, bool]], T],
    share: Callable[[T], float],
    failed: bool,
) -> tuple[T, list[Note]]:
    """The student's code as it is or, if that is no better, with stand-ins and a note saying so.

    Code that has `failed` its public cases is tried with them first, which mostly saves a run.
    """
    helped = _stand_ins(work, uses)
    own = cache(lambda: run({}))
    if helped and (failed or share(own()) < 1):
        again = run(helped)
        if share(again) == 1 or share(again) >= share(own()):
            return again, [_replacement_note(list(helped))]
    return own(), []


def _replacement_note(names: Sequence[str]) -> Note:
    text = f"Marked with a correct {listed(names)} in place of yours."
    return Note(f"{text} You do not lose marks twice for one mistake.", "marks")
