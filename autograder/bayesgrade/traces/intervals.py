"""Whether printed numbers lie within the bounds that earlier numbers allow.

Cells are listed with the variables in alphabetical order, the last changing fastest.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from math import inf, isfinite, nan, prod
from operator import itemgetter, mul
from typing import NamedTuple

from bayesgrade.traces.plan import Plan
from bayesgrade.traces.tables import PrintedNumber, PrintedTable
from bayesgrade.values import Table

_NOISE = 1e-6
"""Relative error that any number may have: enough for single-precision arithmetic."""

_NO_ROW = PrintedNumber(0.0, 0.0, "no row")

_Cells = tuple[float, ...]


class InvalidTable(Exception):
    """A printed table does not fit this problem. The arguments are the reason and the line."""


class Claim(NamedTuple):
    """A printed table, in the problem's names."""

    variables: tuple[str, ...]
    values: list[float]
    margins: list[float]
    printed: PrintedTable
    rows: tuple[int, ...]
    """Which printed row each cell is, or -1."""

    def source(self, cell: int) -> tuple[int, str]:
        """A cell's line, and its text."""
        row = self.rows[cell]
        if row < 0:
            return self.printed.line, _NO_ROW.text
        return self.printed.row_lines[row], self.printed.numbers[row].text[:40]


class Bounds(NamedTuple):
    """`exact` is for work that keeps every digit. `low` and `high` also allow for work that goes
    on from the rounded numbers that it printed."""

    variables: tuple[str, ...]
    exact: Sequence[float]
    low: Sequence[float]
    high: Sequence[float]


def known(table: Table) -> Bounds:
    table = table.arranged(sorted(table.variables))
    return Bounds(table.variables, table.cells, table.cells, table.cells)


def read_claim(table: PrintedTable, plan: Plan, widest: float) -> Claim:
    """No margin is wider than `widest`."""
    if table.fault:
        raise InvalidTable(table.fault, table.line)
    try:
        variables, rows = _layout(plan, table.columns, table.rows)
    except ValueError as error:
        raise InvalidTable(str(error), table.line) from None
    numbers, values, margins = table.numbers, [], []
    for row in rows:
        value, margin, _ = numbers[row] if row >= 0 else _NO_ROW
        values.append(value if 0 <= value < inf else nan)
        margins.append((margin if margin < widest else widest) * (1 + _NOISE) + value * _NOISE)
    return Claim(variables, values, margins, table, rows)


@lru_cache(maxsize=512)
def _layout(
    plan: Plan, printed: tuple[str, ...], rows: tuple[tuple[int, ...], ...]
) -> tuple[tuple[str, ...], tuple[int, ...]]:
    columns = []
    for column in printed:
        name = plan.names.get(column) or plan.names.get(column.lower())
        if name is None or name in columns:
            problem = "is there twice" if name else "is not a variable of this network"
            raise ValueError(f"The column {column[:40]} {problem}.")
        columns.append(name)
    sizes = [plan.sizes[name] for name in columns]
    axes = []
    for axis, states in enumerate(map(set, zip(*rows, strict=True))):
        if max(states) >= sizes[axis]:
            raise ValueError(f"{columns[axis]} has no value {max(states)}.")
        # A column that was filtered to the evidence and left in changes no later step.
        if states != {plan.evidence.get(columns[axis])}:
            axes.append(axis)
    axes.sort(key=columns.__getitem__)
    size = prod(sizes[axis] for axis in axes)
    if size > 8 * max(len(rows), 1):
        raise ValueError(f"The table has {len(rows)} of the {size} rows that it needs.")
    places = {tuple(row[axis] for axis in axes): at for at, row in enumerate(rows)}
    cells = product(*(range(sizes[axis]) for axis in axes))
    return tuple(columns[axis] for axis in axes), tuple(places.get(cell, -1) for cell in cells)


def misses(claim: Claim, bounds: Bounds) -> list[int]:
    """The cells out of bounds. A zero has to be the exact value rounded. NaN is never in bounds."""
    cells = zip(claim.values, claim.margins, bounds.exact, bounds.low, bounds.high, strict=True)
    return [
        at
        for at, (value, margin, exact, low, high) in enumerate(cells)
        if not (low if value else exact) - margin <= value <= high + margin
    ]


def widened(bounds: Bounds, claim: Claim) -> Bounds:
    """The bounds to carry forward once a claim has been found right."""
    low, high = (
        map(min, bounds.low, claim.values, strict=True),
        map(max, bounds.high, claim.values, strict=True),
    )
    return Bounds(bounds.variables, bounds.exact, list(low), list(high))


def either(one: Bounds, other: Bounds) -> Bounds:
    exact, low = (
        map(min, one.exact, other.exact, strict=True),
        map(min, one.low, other.low, strict=True),
    )
    return Bounds(
        one.variables, list(exact), list(low), list(map(max, one.high, other.high, strict=True))
    )


def as_printed(claim: Claim) -> Bounds:
    """The bounds to carry forward from an error."""
    cells = list(zip(claim.values, claim.margins, strict=True))
    low = [max(value - margin, 0.0) for value, margin in cells]
    return Bounds(claim.variables, claim.values, low, [value + margin for value, margin in cells])


def adds_up_to_one(claim: Claim) -> bool:
    total = sum(claim.values)
    return total > 0 and abs(total - 1) <= sum(claim.margins)


def rescaled(claim: Claim, bounds: Bounds) -> Bounds | None:
    """The bounds to carry forward, if the claim is what they hold times one positive number."""
    least, most = 0.0, inf
    cells = zip(claim.values, claim.margins, bounds.exact, bounds.low, bounds.high, strict=True)
    for value, margin, exact, low, high in cells:
        if not isfinite(value + low + high) or (high == 0 and value > margin):
            return None
        least = max(least, (value - margin) / high) if high else least
        floor = low if value else exact
        most = min(most, (value + margin) / floor) if floor else most
    if not 0 < least <= most:
        return None
    # One cell out is an error, and a table shrunk towards zero proves nothing.
    peak, margin = max(zip(claim.values, claim.margins, strict=True))
    deliberate = adds_up_to_one(claim) or abs(peak - 1) <= margin
    if not (deliberate or ((most > 1 or peak > 100 * margin) and len(misses(claim, bounds)) > 1)):
        return None
    printed = as_printed(claim)
    lows = map(max, printed.low, [least * low for low in bounds.low], strict=True)
    highs = map(
        min, printed.high, [most * high if high else 0.0 for high in bounds.high], strict=True
    )
    exacts = [least * exact for exact in bounds.exact]
    return widened(Bounds(bounds.variables, exacts, list(lows), list(highs)), claim)


def implied(
    variables: tuple[str, ...], inputs: Sequence[Bounds], summed: Sequence[str], plan: Plan
) -> Bounds:
    """What the inputs allow in each cell of a printed table over `variables`."""
    axes = (*variables, *summed)
    cells: _Cells = ()
    for each in inputs:
        picked = _picker(plan, each.variables, axes)((*each.exact, *each.low, *each.high))
        cells = tuple(map(mul, cells, picked, strict=True)) if cells else picked
    if summed:
        terms = prod(map(plan.sizes.__getitem__, summed))
        cells = tuple(map(sum, zip(*[iter(cells)] * terms, strict=True)))
    size = len(cells) // 3
    return Bounds(variables, cells[:size], cells[size : 2 * size], cells[2 * size :])


@lru_cache(maxsize=512)
def _picker(plan: Plan, own: tuple[str, ...], axes: tuple[str, ...]) -> Callable[[_Cells], _Cells]:
    """From an input's `exact`, `low` and `high`, joined, picks the cells of each row over `axes`.

    Its other variables are as observed.
    """
    strides, stride, start = {}, 1, 0
    for name in reversed(own):
        strides[name] = stride
        start += 0 if name in axes else plan.evidence.get(name, 0) * stride
        stride *= plan.sizes[name]
    places = [start + side * stride for side in range(3)]
    for name in axes:
        states = range(plan.sizes[name])
        places = [at + state * strides.get(name, 0) for at in places for state in states]
    return itemgetter(*places)


def name_row(variables: Sequence[str], cell: int, plan: Plan) -> str:
    """Such as " at A=1, B=0", or nothing for a constant."""
    states = []
    for name in reversed(variables):
        cell, state = divmod(cell, plan.sizes[name])
        states.append(f"{name}={state}")
    return f" at {', '.join(reversed(states))}" if states else ""


def rounding_advice(claim: Claim, cell: int, right: float) -> str:
    """A sentence to add when a wrong cell is the right number, rounded too far."""
    row = claim.rows[cell]
    number = claim.printed.numbers[row] if row >= 0 else _NO_ROW
    coarse = number.value > 0 and abs(number.value - right) <= number.margin < 0.5
    return " Keep more decimal places." if coarse else ""
