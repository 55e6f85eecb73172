"""Names a mistake from behaviour alone. A wrong hint is worse than none, so doubt means silence."""

from collections.abc import Sequence

from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.comparing import differ
from bayesgrade.questions.trials import Trial
from bayesgrade.values import Table, Value, decode

_SAME = Precision(4, significant=True)


def diagnose(trials: Sequence[Trial], variations: Sequence[Hint]) -> list[Hint]:
    """The mistakes that these results show, by the strongest kind of evidence that names any."""
    failed = [trial for trial in trials if not trial.passed]
    if not failed:
        return []
    matches = [_matching(trial) for trial in failed]
    for numbers in (
        _same_throughout(trials, failed, matches),
        _same_kind_of_input(trials, failed),
    ):
        named = {variations[number] for number in numbers}
        if len(named) == 1:
            return list(named)
    return _same_on_telling_cases(failed, matches, variations)


def _matching(trial: Trial) -> set[int]:
    """The variations that return the student's wrong value."""
    if trial.outcome.accident:
        return set()
    return {
        int(number)
        for number, value in trial.case.wrong.items()
        if value and not differ(decode(value[0]), trial.value, _SAME)
    }


def _same_throughout(
    trials: Sequence[Trial], failed: Sequence[Trial], matches: list[set[int]]
) -> list[int]:
    """Variations that fail where the student does and nowhere else, with the student's values."""
    return [
        number
        for number in set().union(*matches)
        if all((str(number) in trial.case.wrong) != trial.passed for trial in trials)
        and all(
            number in matched or not trial.case.wrong[str(number)]
            for trial, matched in zip(failed, matches, strict=True)
        )
    ]


def _same_kind_of_input(trials: Sequence[Trial], failed: Sequence[Trial]) -> list[int]:
    """Variations whose defining kind of input is just what the student fails on, or most of it."""
    if len(failed) < 2 or len(failed) == len(trials):
        return []
    common = set.intersection(*(set(trial.case.exposes) for trial in failed))
    sizes = {number: sum(number in trial.case.exposes for trial in trials) for number in common}
    narrowest = min(sizes.values(), default=0)
    return [n for n, size in sizes.items() if size == narrowest and 3 * len(failed) >= 2 * size]


def _same_on_telling_cases(
    failed: Sequence[Trial], matches: list[set[int]], variations: Sequence[Hint]
) -> list[Hint]:
    """Mistakes that alone give the student's very numbers twice, which is not done by chance."""
    told: list[Hint] = []
    for trial, matched in zip(failed, matches, strict=True):
        named = {variations[number] for number in matched}
        if len(named) == 1 and len(_numbers(trial.value)) > 1:
            told += named
    return [hint for hint in dict.fromkeys(told) if told.count(hint) >= max(2, len(failed) / 3)]


def _numbers(value: Value) -> set[float]:
    if isinstance(value, Table):
        return set(value.cells)
    if isinstance(value, dict | list | tuple):
        return set().union(*map(_numbers, value.values() if isinstance(value, dict) else value))
    return {value} if isinstance(value, float) else set()
