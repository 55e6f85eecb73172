"""Comparing two tables of one variable by what they mean."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import product
from math import isnan

from bayesgrade.precision import Precision
from bayeskit.netfile import Variable
from bayeskit.network import Node

States = Mapping[str, tuple[str, ...]]
Row = tuple[float, ...]


@dataclass(frozen=True)
class RowCheck:
    """A row of the expected table. `given` is the student's: a wrong one, if any is."""

    setting: tuple[str, ...]
    expected: Row
    given: Row | None
    right: bool


@dataclass(frozen=True)
class TableCheck:
    expected: Node
    rows: tuple[RowCheck, ...]
    share: float


def check_table(
    expected: Node,
    given: Variable,
    states: States,
    precision: Precision,
    impossible: Collection[int] = (),
) -> TableCheck:
    """Compare `given` with `expected` at every setting of the parents of either.

    `states` covers the parents of both. The `impossible` rows of `expected` are not marked, and
    nor are NaN rows of `given`, which are settings that the student's network rules out. If
    `given` has an error, a NaN row is one that could not be read, and it earns nothing.
    """
    assert given.parents is not None and given.table is not None
    shared = [name for name in expected.parents if name in given.parents]
    width = len(expected.states) or 1
    groups: dict[tuple[str, ...], dict[tuple[Row, Row], None]] = {}
    for at, setting in enumerate(product(*(states[name] for name in given.parents))):
        row = given.table[at * width : (at + 1) * width]
        if given.error or not isnan(row[0]):
            slack = tuple(given.slack.get(at * width + state, 0.0) for state in range(width))
            key = tuple(setting[given.parents.index(name)] for name in shared)
            groups.setdefault(key, {})[row, slack] = None
    checks = []
    for at, setting in enumerate(product(*(states[name] for name in expected.parents))):
        if at not in impossible:
            exact = tuple(expected.table[at * width : (at + 1) * width])
            key = tuple(setting[expected.parents.index(name)] for name in shared)
            checks.append(_check_row(setting, exact, groups.get(key, {}), precision))
    rows = [row for group in groups.values() for row, _ in group if not isnan(row[0])]
    # One row beside others that could not be read is no sign of guessing.
    is_alone = given.error and sum(not isnan(value) for value in given.table) == width
    constant = len(set(rows)) == 1 and not is_alone
    return TableCheck(expected, tuple(checks), _share(checks, constant))


def _check_row(
    setting: tuple[str, ...], exact: Row, rows: Collection[tuple[Row, Row]], precision: Precision
) -> RowCheck:
    for row, slack in rows:
        for value, loose, wanted in zip(row, slack, exact, strict=True):
            close = abs(value - wanted) <= precision.margin(wanted) + loose
            if not close or (value == 0) != (wanted == 0):
                return RowCheck(setting, exact, row, False)
    return RowCheck(setting, exact, next((row for row, _ in rows), None), bool(rows))


def _share(checks: list[RowCheck], constant: bool) -> float:
    """Equal rows count as one, or "always true" would earn 15/16 of an OR of four causes."""
    if all(check.right for check in checks):
        return 1.0
    if constant:
        return 0.0
    alike: dict[Row, list[bool]] = {}
    for check in checks:
        alike.setdefault(check.expected, []).append(check.right)
    return sum(sum(rights) / len(rights) for rights in alike.values()) / len(alike)
