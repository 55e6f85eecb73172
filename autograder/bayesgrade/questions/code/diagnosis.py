"""Names a mistake from results alone. A wrong hint is worse than none, so it never guesses."""

from collections.abc import Sequence

from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.code.comparing import differ
from bayesgrade.questions.code.trials import Trial
from bayesgrade.values import Record, Table, Value, decode

_SAME = Precision(4, significant=True)
_NOISE = 1e-9


def diagnose(trials: Sequence[Trial], variations: Sequence[Hint]) -> list[Hint]:
    """The mistakes that these results show, by the strongest kind of evidence that names any."""
    failed = [trial for trial in trials if not trial.passed]
    if not failed:
        return []
    matches = [_matching(trial) for trial in failed]
    for numbers in (
        _same_throughout(trials, failed, matches),
        _likely_throughout(trials, failed),
        _same_kind_of_input(trials, failed),
    ):
        named = {variations[number] for number in numbers}
        if len(named) == 1:
            return list(named)
    return _same_on_some_cases(trials, failed, matches, variations)


def _matching(trial: Trial) -> set[int]:
    """The variations that return the student's wrong value."""
    if trial.outcome.accident:
        return set()
    given = _meaning(trial.value)
    known = trial.case.wrong_values.items()
    return {number for number, value in known if not differ(_meaning(value), given, _SAME)}


def _meaning(value: Value) -> Value:
    """Without what is a matter of style: listed zeros, the order of names, rounding error at 0."""
    if isinstance(value, Record):
        return Record(value.type, {name: _meaning(item) for name, item in value.fields.items()})
    if isinstance(value, dict):
        items = ((key, _meaning(item)) for key, item in value.items())
        return {key: item for key, item in items if item != 0}
    if isinstance(value, list | tuple | frozenset) and all(isinstance(v, str) for v in value):
        return sorted(value)
    return 0.0 if isinstance(value, float) and abs(value) < _NOISE else value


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


def _likely_throughout(trials: Sequence[Trial], failed: Sequence[Trial]) -> list[int]:
    """Variations with random results that could have given the student's on every case.

    A margin is easier to hit by accident than a value, so passed cases have to fit as well.
    """

    def fits(trial: Trial, number: str) -> bool:
        form = decode(trial.case.likely[number])
        return not trial.outcome.accident and not differ(form, trial.value, trial.group.precision)

    return [
        int(number)
        for number in {number for trial in failed for number in trial.case.likely}
        if all(fits(trial, number) for trial in trials if number in trial.case.likely)
    ]


def _same_kind_of_input(trials: Sequence[Trial], failed: Sequence[Trial]) -> list[int]:
    """Variations whose defining kind of input is just what the student fails on, or most of it.

    A group in which that kind never fails shows that the trouble is with something narrower.
    """
    if len(failed) < 2 or len(failed) == len(trials):
        return []
    common = set.intersection(*(set(trial.case.exposes) for trial in failed))
    kinds = {n: [trial for trial in trials if n in trial.case.exposes] for n in common}
    narrowest = min(map(len, kinds.values()), default=0)
    failing = {trial.group.title for trial in failed}
    return [
        number
        for number, kind in kinds.items()
        if len(kind) == narrowest
        and 3 * len(failed) >= 2 * narrowest
        and all(trial.group.title in failing for trial in kind)
    ]


def _same_on_some_cases(
    trials: Sequence[Trial],
    failed: Sequence[Trial],
    matches: list[set[int]],
    variations: Sequence[Hint],
) -> list[Hint]:
    """Mistakes that alone give exactly the student's numbers twice, which is unlikely by chance.

    They must also account for a third of the failures. A second bug adds failures, but does not
    fix a case that the first one breaks.
    """
    cleared = {int(n) for t in trials if t.passed for n, value in t.case.wrong.items() if value}
    told = [
        {variations[number] for number in matched}
        for trial, matched in zip(failed, matches, strict=True)
        if matched - cleared and len(_numbers(trial.value)) > 1
    ]
    return [
        hint
        for hint in dict.fromkeys(variations)
        if told.count({hint}) >= 2 and 3 * sum(hint in named for named in told) >= len(failed)
    ]


def _numbers(value: Value) -> set[float]:
    if isinstance(value, Table):
        return set(value.cells)
    if isinstance(value, dict | list | tuple):
        return set().union(*map(_numbers, value.values() if isinstance(value, dict) else value))
    return {value} if isinstance(value, float) else set()
