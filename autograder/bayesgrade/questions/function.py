"""A function, marked on groups of cases that each earn their share together or not at all."""

from collections.abc import Sequence

from msgspec import Struct

from bayesgrade.hints import Hint, with_hints
from bayesgrade.questions.code.diagnosis import diagnose
from bayesgrade.questions.code.fingerprint import fingerprint
from bayesgrade.questions.code.stand_ins import better_run, fix_first, public_trials
from bayesgrade.questions.code.trials import (
    Group,
    Trial,
    announce_groups,
    explain,
    is_costly,
    run_groups,
    smallest,
)
from bayesgrade.questions.kind import Traits
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question

EDITING_COSTS = 0.2
"""The share of a function's marks that it loses if it changes its arguments."""


class Public(Struct, frozen=True):
    function: str
    uses: tuple[str, ...]
    groups: tuple[Group, ...]
    variations: tuple[Hint, ...]
    """What to say for each number in the cases' `wrong` and `exposes`."""
    editing: Hint


class Key(Struct, frozen=True):
    groups: tuple[Group, ...]
    """Hidden cases, in groups with the same titles as the public ones."""


def _announce(public: Public, key: Key | None, work: Work) -> None:
    announce_groups(work, public.function, (key or public).groups)


TRAITS = Traits[Public, Key](is_function=True, uses=lambda public: public.uses, announce=_announce)


def practise(question: Question, public: Public, work: Work) -> Practice:
    advice = fix_first(work, public.uses) if work.submission.code else []
    trials = public_trials(work, public.function)
    trials += run_groups(work, public.function, public.groups, patient=not advice)
    if not question.marks and _unwritten(trials):
        return Practice("unchecked")
    notes = _failure(trials, public, work, hidden=False)
    if not notes:
        return Practice("passed", (Note(f"Practice cases passed: {len(trials)}."),))
    if advice and not _unwritten(trials):
        return Practice("failed", (*advice, *notes))
    said, mistakes = with_hints(notes, _hints(trials, public))
    return Practice("failed", (*said, *_failing_groups(trials, public)), mistakes)


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    practice, seen = work.practices[question.id], public_trials(work, public.function)
    if not question.marks or _unwritten(seen):
        return Verdict(0, mistakes=practice.mistakes)

    def attempt(helped: dict[str, bool]) -> list[Trial]:
        if helped:
            return run_groups(work, public.function, key.groups, helped)
        lost = {trial.group.title for trial in seen if is_costly(trial.outcome)}
        groups = [group for group in key.groups if group.title not in lost]
        return seen + run_groups(work, public.function, groups)

    trials, notes = better_run(
        work, public.uses, attempt, lambda trials: _share(trials, key), practice.needs_work
    )
    if notes or not practice.needs_work:
        notes += _failure(trials, public, work, hidden=True)
    share = _share(trials, key)
    notes += _failing_groups(trials, public)
    if share and _edits(trials):
        notes.append(Note(f"Changing an argument costs {EDITING_COSTS:.0%} of the marks.", "marks"))
    said, mistakes = with_hints(notes, _hints(trials, public))
    return Verdict(question.marks * share, said, mistakes, behaviour=fingerprint(trials))


def _share(trials: Sequence[Trial], key: Key) -> float:
    failing = _failing(trials)
    earned = sum(group.weight for group in key.groups if group.title not in failing)
    share = earned / sum(group.weight for group in key.groups)
    return share * (1 - EDITING_COSTS) if _edits(trials) else share


def _failing(trials: Sequence[Trial]) -> list[str]:
    return list(dict.fromkeys(trial.group.title for trial in trials if not trial.passed))


def _failing_groups(trials: Sequence[Trial], public: Public) -> list[Note]:
    failing = _failing(trials)
    if len(failing) in (0, len(public.groups)):
        return []
    return [Note(f"These groups of cases fail: {'; '.join(failing)}.", "marks")]


def _failure(trials: Sequence[Trial], public: Public, work: Work, hidden: bool) -> list[Note]:
    wrong = [trial for trial in trials if not trial.passed]
    wrong = wrong or [trial for trial in trials if trial.edited is not None]
    if not wrong:
        return []
    # The simplest group comes first. A later one may have a smaller but less useful case.
    first = [trial for trial in wrong if trial.group.title == wrong[0].group.title]
    return explain(smallest(first, lambda t: t.case.arguments), public.function, work, hidden)


def _hints(trials: Sequence[Trial], public: Public) -> list[Hint]:
    hints = diagnose(trials, public.variations)
    return [*hints, public.editing] if _edits(trials) else hints


def _edits(trials: Sequence[Trial]) -> bool:
    return any(trial.edited is not None for trial in trials)


def _absent(trial: Trial) -> bool:
    return trial.outcome.accident is not None and trial.outcome.accident.kind == "absent"


def _unwritten(trials: Sequence[Trial]) -> bool:
    return all(_absent(trial) for trial in trials)
