"""Scales the marks of some questions to a new total."""

from typing import Any

from bayesgrade.authoring.kinds import traits_of


def rescaled(
    tables: dict[str, dict[str, Any]], marks: dict[str, dict[str, float]], total: float
) -> dict[str, dict[str, Any]]:
    """`marks` has the questions of each table. Each gets whole hundredths, and they add up."""
    old = {id: each for parts in marks.values() for id, each in parts.items()}
    exact = {id: round(100 * total * each / sum(old.values()), 6) for id, each in old.items()}
    spare = round(100 * total) - sum(map(int, exact.values()))
    raised = sorted(exact, key=lambda id: -(exact[id] % 1))[:spare]
    new = {id: (int(each) + (id in raised)) / 100 for id, each in exact.items()}
    scaled = {}
    for entry, table in tables.items():
        before = sum(marks[entry].values())
        ratio = sum(new[id] for id in marks[entry]) / before if before else 0
        traits = traits_of(table)
        scaled[entry] = table | {
            key: _times(table[key], ratio) for key in traits.mark_settings if key in table
        }
        if "marks" not in table:
            scaled[entry]["marks"] = round(before * ratio, 12)
        elif traits.rescaled_marks:
            shares = {id: new[id] for id in marks[entry]}
            scaled[entry]["marks"] = traits.rescaled_marks(table, shares)
    return scaled


def _times(value: Any, ratio: float) -> Any:
    if isinstance(value, dict):
        return {key: _times(each, ratio) for key, each in value.items()}
    if isinstance(value, list):
        return [_times(each, ratio) for each in value]
    return value if isinstance(value, str) else round(value * ratio, 12)
