"""Arguments as the ordinary JSON that a program in any language can read."""

from typing import Any

from bayesgrade.values import Json, Record, Table, Value


def as_json(value: Value) -> Json:
    """A factor's values are nested lists. A dict with other keys than names is a list of pairs."""
    if isinstance(value, Table):
        rows: list[Any] = list(value.cells)
        for size in reversed(value.shape):
            rows = [rows[at : at + size] for at in range(0, len(rows), size)]
        return {"variables": list(value.variables), "values": rows[0]}
    if isinstance(value, Record):
        return as_json(value.fields)
    if isinstance(value, dict):
        if all(isinstance(key, str) for key in value):
            return {key: as_json(item) for key, item in value.items()}
        return as_json(list(value.items()))
    if isinstance(value, frozenset):
        return as_json(sorted(value, key=repr))
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value
