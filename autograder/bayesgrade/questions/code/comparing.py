"""Compares a returned value with the expected one, by meaning."""

from collections.abc import Callable

from msgspec import Struct

from bayesgrade.precision import Precision
from bayesgrade.questions.code.display import brief, number, row_name, side_by_side, table_grid
from bayesgrade.result import Grid
from bayesgrade.values import Record, Table, Value


class Difference(Struct, frozen=True):
    """The first place at which two values differ."""

    place: str
    given: str
    expected: str
    exhibits: Callable[[], tuple[Grid, ...]] = tuple
    """Drawn only when asked for, since few of the differences that are found are shown."""

    def __str__(self) -> str:
        """Completes a sentence that begins with the call."""
        place = f" at {self.place}" if self.place else ""
        return f"is wrong{place}: you have {self.given}, expected {self.expected}."


class _Margin(Precision, frozen=True):
    within: float = 0.0

    def margin(self, exact: float) -> float:
        return self.within


def differ(
    expected: Value, given: Value, precision: Precision, place: str = ""
) -> Difference | None:
    """None if `given` passes. `expected` may hold the forms that `bayesref.cases` defines."""
    if isinstance(expected, Table):
        return _tables(expected, given, precision, place)
    if isinstance(expected, Record):
        return _records(expected, given, precision, place)
    if isinstance(expected, dict) and isinstance(given, dict):
        return _dicts(expected, given, precision, place)
    if isinstance(expected, frozenset):
        return _any_order(sorted(expected, key=repr), given, precision, place)
    if isinstance(expected, list | tuple) and isinstance(given, list | tuple):
        if len(expected) == len(given):
            pairs = enumerate(zip(expected, given, strict=True))
            found = (differ(*pair, precision, f"{place}[{at}]") for at, pair in pairs)
            return next(filter(None, found), None)
    elif isinstance(expected, float) and _is_number(given):
        assert isinstance(given, int | float)
        if precision.accepts(given, expected):
            return None
    elif expected == given:
        return None
    return Difference(place, brief(given), brief(expected))


def raised_passes(expected: Value, exceptions: tuple[str, ...]) -> bool:
    """Whether raising an exception with these class names is an accepted result."""
    if not isinstance(expected, Record):
        return False
    if expected.type == "OneOf":
        return any(raised_passes(each, exceptions) for each in _field(expected, "options"))
    # An unwritten stub raises too.
    unwritten = "NotImplementedError" in exceptions
    return (
        expected.type == "Raises" and expected.fields["exception"] in exceptions and not unwritten
    )


def example(expected: Value) -> Value:
    """One value that passes, free of the forms that allow several."""
    if isinstance(expected, dict):
        return {key: example(item) for key, item in expected.items()}
    if isinstance(expected, list | tuple):
        return type(expected)(map(example, expected))
    if not isinstance(expected, Record):
        return expected
    if expected.type == "OneOf":
        return example(_field(expected, "options")[0])
    if expected.type in ("AnyOrder", "Sparse", "Near", "Described"):
        return example(next(iter(expected.fields.values())))
    return Record(expected.type, {name: example(item) for name, item in expected.fields.items()})


def _is_number(value: Value) -> bool:
    return isinstance(value, float) or (type(value) is int and abs(value) < 2**1000)


def _field(record: Record, name: str) -> list[Value]:
    items = record.fields[name]
    assert isinstance(items, list | tuple)
    return list(items)


def _tables(expected: Table, given: Value, precision: Precision, place: str) -> Difference | None:
    if not isinstance(given, Table):
        return Difference(
            place, brief(given), _wanted(expected), lambda: (table_grid(expected, "expected"),)
        )
    if (given.variables, given.shape) != (expected.variables, expected.shape) and (
        misshapen := _shapes(expected, given, place)
    ):
        return misshapen
    cells = given.arranged(expected.variables).cells
    if cells == expected.cells:
        return None
    for row, yours, right in zip(expected.assignments(), cells, expected.cells, strict=True):
        if not precision.accepts(yours, right):
            where = f"{place} {row_name(expected.variables, row)}".strip()
            return Difference(
                where,
                number(yours),
                number(right),
                lambda: (side_by_side(expected, given, precision),),
            )
    return None


def _shapes(expected: Table, given: Table, place: str) -> Difference | None:
    def both() -> tuple[Grid, Grid]:
        return table_grid(given, "yours"), table_grid(expected, "expected")

    if set(expected.variables) != set(given.variables):
        return Difference(place, brief(given), _wanted(expected), both)
    for name, size in zip(expected.variables, expected.shape, strict=True):
        if (found := given.shape[given.variables.index(name)]) != size:
            return Difference(place, f"{found} values of {name}", str(size), both)
    return None


def _wanted(expected: Table) -> str:
    return brief(expected) if expected.variables else "a factor with no variables"


def _records(expected: Record, given: Value, precision: Precision, place: str) -> Difference | None:
    match expected.type, expected.fields:
        case "OneOf", _:
            found = [differ(each, given, precision, place) for each in _field(expected, "options")]
            return found[0] if all(found) else None
        case "AnyOrder", _:
            return _any_order(_field(expected, "items"), given, precision, place)
        case "Sparse", {"entries": dict(entries)} if isinstance(given, dict):
            zeros = dict.fromkeys([*entries, *given], 0.0)
            return _dicts(zeros | entries, zeros | given, precision, place)
        case "Near", {"value": value, "margin": float(margin) | int(margin)}:
            return differ(value, given, _Margin(0, within=margin), place)
        case "Described", {"value": value, "text": str(text)}:
            return differ(value, given, precision) and Difference(place, brief(given), text)
        case "Raises", {"exception": name}:
            return Difference(place, brief(given), f"it to raise {name}")
    if not isinstance(given, Record) or given.type != expected.type:
        return Difference(place, brief(given), brief(example(expected)))
    fields = (
        differ(item, given.fields.get(name), precision, f"{place}.{name}".lstrip("."))
        for name, item in expected.fields.items()
    )
    return next(filter(None, fields), None)


def _dicts(
    expected: dict[Value, Value], given: dict[Value, Value], precision: Precision, place: str
) -> Difference | None:
    for key, item in expected.items():
        if key not in given:
            return Difference(f"{place}[{key!r}]", "no such key", brief(example(item)))
        if found := differ(item, given[key], precision, f"{place}[{key!r}]"):
            return found
    for key in given:
        if key not in expected:
            return Difference(f"{place}[{brief(key)}]", brief(given[key]), "no such key")
    return None


def _any_order(
    items: list[Value], given: Value, precision: Precision, place: str
) -> Difference | None:
    if isinstance(given, list | tuple | frozenset) and len(given) == len(items):
        left = list(given)
        for item in items:
            matches = (at for at, each in enumerate(left) if not differ(item, each, precision))
            if (at := next(matches, None)) is None:
                break
            del left[at]
        else:
            return None
    return Difference(place, brief(given), f"{brief(example(items))}, in any order")
