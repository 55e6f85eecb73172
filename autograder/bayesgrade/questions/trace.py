"""The traces that `inference` prints on generated queries. A group gets its worst score."""

from collections.abc import Sequence

from msgspec import Struct

from bayesgrade.hints import Hint, with_hints
from bayesgrade.questions.code.stand_ins import better_run, fix_first
from bayesgrade.questions.code.tracing import (
    FUNCTION,
    Run,
    announce_queries,
    explain_run,
    hints_for,
    run_queries,
)
from bayesgrade.questions.code.trials import is_costly
from bayesgrade.questions.kind import Traits
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
from bayesgrade.traces.checker import Problem

Groups = tuple[tuple[Problem, ...], ...]


class Public(Struct, frozen=True):
    groups: Groups
    uses: tuple[str, ...]
    hints: tuple[Hint, ...]


class Key(Struct, frozen=True):
    groups: Groups


def _announce(public: Public, key: Key | None, work: Work) -> None:
    announce_queries(work, (key or public).groups)


TRAITS = Traits[Public, Key](uses=lambda public: public.uses, announce=_announce)


def practise(question: Question, public: Public, work: Work) -> Practice:
    runs = [run for group in _public_runs(public, work) for run in group]
    wrong = [run for run in runs if run.share < 1]
    if not wrong:
        return Practice("passed", (Note(f"All {len(runs)} practice traces are valid."),))
    advice = fix_first(work, public.uses) if work.submission.code else []
    hints = [] if advice else _hints(wrong, public, work.practices.get(FUNCTION))
    return Practice("failed", *with_hints([*advice, *explain_run(wrong[0], work)], hints))


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    def attempt(helped: dict[str, bool]) -> list[list[Run]]:
        if helped:
            return run_queries(work, key.groups, helped)
        seen = _public_runs(public, work)
        left = [() if is_costly(seen[at][-1].outcome) else g for at, g in enumerate(key.groups)]
        return [old + new for old, new in zip(seen, run_queries(work, left), strict=True)]

    failed = work.practices[question.id].needs_work
    groups, notes = better_run(work, public.uses, attempt, _share, failed)
    wrong = [run for group in groups for run in group if run.share < 1]
    if wrong and (notes or not failed):
        notes += explain_run(wrong[0], work)
    hints = _hints(wrong, public, work.verdicts.get(FUNCTION))
    return Verdict(question.marks * _share(groups), *with_hints(notes, hints))


def _hints(wrong: Sequence[Run], public: Public, values: Practice | Verdict | None) -> list[Hint]:
    """Prefer mistakes that the function's values also show, since they cause the wrong steps."""
    hints = hints_for((run.checked for run in wrong), public.hints)
    causes = [hint for hint in public.hints if values and hint.mistake in values.mistakes]
    return [hint for hint in hints if hint in causes or not causes]


def _public_runs(public: Public, work: Work) -> list[list[Run]]:
    return work.once("public traces", lambda: run_queries(work, public.groups))


def _share(groups: Sequence[Sequence[Run]]) -> float:
    return sum(min(run.share for run in group) for group in groups) / len(groups)
