"""A short name for how a function fails, by which a class's unknown mistakes are grouped."""

from collections.abc import Sequence
from zlib import crc32

from bayesgrade.questions.code.trials import Trial
from bayesgrade.values import Record, Table, Value


def fingerprint(trials: Sequence[Trial]) -> str:
    """Empty if every trial passed."""
    failures = [(at, _failure(trial)) for at, trial in enumerate(trials) if not trial.passed]
    return f"{crc32(ascii(failures).encode()):08x}" if failures else ""


def _failure(trial: Trial) -> str:
    accident = trial.outcome.accident
    return f"{accident.kind} {accident.exceptions[:1]}" if accident else _gist(trial.value)


def _gist(value: Value) -> str:
    """Without the orders and the last digits in which two such functions may differ."""
    if isinstance(value, Table):
        return f"{sorted(value.variables)} {sorted(map(_gist, value.cells))}"
    if isinstance(value, Record):
        return _gist(value.fields)
    if isinstance(value, dict):
        return str(sorted(f"{key}: {_gist(item)}" for key, item in value.items()))
    if isinstance(value, list | tuple | set | frozenset):
        return str(sorted(map(_gist, value)))
    return f"{value:.4g}" if isinstance(value, float) else str(value)[:200]
