"""Whether a student's tables come from their own handout, or from other numbers.

Only the rows that differ between versions are looked at. A wrong row that a usual slip explains is
no sign of other numbers. One wrong entry is not enough either, even if it is another variant's.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from math import floor, isclose

from bayesgrade.questions.network.marks import MistakenNodes
from bayesgrade.questions.network.tables import Row, RowCheck
from bayesgrade.questions.work import Draw, OtherVersion
from bayeskit.network import Node


@dataclass(frozen=True)
class WrittenRow:
    """A row of the student's network, checked against one version's model."""

    variable: str
    line: int
    """Where its block starts. Variables that share a block share their entries."""
    derived: bool
    check: RowCheck


type Rows = Mapping[object, WrittenRow]
"""By the row's place in the network, which is the same for each version."""


@dataclass(frozen=True)
class Origin:
    """Where the tables seem to come from."""

    version: str
    """The name of another version, or "" for numbers that this build does not know."""
    certain: bool = True
    """If not, one slip would give the same tables."""


def find_origin(
    own: Rows,
    model: Mapping[str, Node],
    mistakes: Sequence[MistakenNodes],
    draw: Draw,
    rows_for: Callable[[OtherVersion], Rows],
) -> Origin | None:
    """None if the tables are an attempt at the student's own numbers."""
    wrong = {at for at, row in own.items() if not row.check.right}
    odd = {at for at in wrong if not _is_slip(own[at], model, mistakes)}
    if not wrong:
        return None
    others = [(each, rows_for(each)) for each in draw.others]
    varying = {at for _, rows in others for at in _differing(own, rows)}

    def entries(places: Iterable[object]) -> int:
        return len({(own[at].line, own[at].check.given) for at in places})

    doubt = None
    for other, rows in others:
        differing = _differing(own, rows)
        copied = {at for at in differing & wrong if rows[at].check.right}
        altered = entries(at for at in varying if at not in rows or not rows[at].check.right)
        if copied and other.named and altered <= 1:
            return Origin(other.name)
        # Tables that are the published ones throughout give the published answers, slip or not.
        if other.is_usual and copied and copied == varying:
            return Origin(other.name)
        if not copied & odd:
            continue
        if altered <= 1 and max(entries(copied), entries(differing & odd)) >= 2:
            return Origin(other.name)
        if altered + 2 <= entries(varying & wrong):
            return Origin(other.name)
        if copied == varying:
            # Only one number varies, so a copy and a slip look the same. A student who starts from
            # their own kit has its stamp.
            if not draw.names_own:
                return Origin(other.name)
            doubt = Origin(other.name, certain=False)
    return Origin("") if _mostly_unknown(own, varying, odd, draw) else doubt


def with_usual_values(model: Mapping[str, Node], draw: Draw) -> dict[str, Node]:
    """The usual version's model, as far as the values show it. Release 0.1.0 stored no more."""
    changes: dict[float, set[float]] = {}
    for own, usual in zip(draw.values, draw.others[0].values, strict=True):
        changes.setdefault(round(own, 9), set()).add(usual)

    def usual_row(row: Row) -> Row:
        for at, entry in enumerate(row):
            if len(row) == 2 and len(found := changes.get(round(entry, 9), ())) == 1:
                return tuple(min(found) if place == at else 1 - min(found) for place in (0, 1))
        return row

    return {
        name: replace(node, table=tuple(entry for row in _rows(node) for entry in usual_row(row)))
        for name, node in model.items()
    }


def _mostly_unknown(own: Rows, varying: set[object], odd: set[object], draw: Draw) -> bool:
    """Whether more of the handout's numbers are replaced by unknown ones than are right.

    A row that has to be worked out can be wrong in many ways. It counts only if the files name
    another version too.
    """
    counted = {
        at for at in varying if draw.names_another or _is_stated(own[at].check.expected, draw)
    }
    wrong = {own[at].check.given: own[at].check for at in counted & odd if not own[at].derived}
    unknown = sum(map(_wrong_numbers, wrong.values()))
    right = {own[at].check.expected for at in counted if own[at].check.right}
    mostly = unknown > sum(max(len(row) - 1, 1) for row in right)
    return mostly and (unknown >= 2 or draw.names_another)


def _wrong_numbers(check: RowCheck) -> int:
    """A row adds up to 1, so one wrong number changes two entries."""
    pairs = zip(check.given or (), check.expected, strict=True)
    return max(sum(not isclose(a, b, rel_tol=0.005) for a, b in pairs) - 1, 1)


def _is_stated(row: Row, draw: Draw) -> bool:
    """Whether an entry is a parameter's value, perhaps as a percentage."""
    values = [abs(value) / scale for value in draw.values for scale in (1, 100)]
    return any(isclose(abs(entry), value) for entry in row for value in values)


def _differing(own: Rows, other: Rows) -> set[object]:
    both = own.keys() & other.keys()
    return {at for at in both if not _same(own[at].check.expected, other[at].check.expected)}


def _is_slip(row: WrittenRow, model: Mapping[str, Node], mistakes: Sequence[MistakenNodes]) -> bool:
    """Whether the row holds the student's own numbers: misplaced, reversed, scaled or rounded."""
    given, exact = row.check.given, row.check.expected
    assert given is not None
    mistaken = [
        node
        for each in mistakes
        for node in each.nodes
        # Rounding to one figure turns many draws into the usual numbers.
        if node.name == row.variable and each.mistake != "too-few-figures"
    ]
    own_rows = [exact, *_rows(model[row.variable])]
    return (
        any(_same(given, each) for node in (*model.values(), *mistaken) for each in _rows(node))
        or any(_same(sorted(given), sorted(each)) for each in own_rows)
        or any(
            entry and isclose(entry, wanted * scale)
            for entry, wanted in zip(given, exact, strict=True)
            for scale in (-1, 0.01, 0.1, 10, 100)
        )
        or _is_rounded(given, exact)
    )


def _is_rounded(given: Row, exact: Row) -> bool:
    """
    >>> _is_rounded((0.34, 0.66), (1 / 3, 2 / 3)), _is_rounded((0.2, 0.8), (0.17, 0.83))
    (True, False)
    """
    fraction = any(not isclose(entry, round(entry, 6)) for entry in exact)

    def fits(entry: float, wanted: float, places: int) -> bool:
        cut = floor(wanted * 10**places) / 10**places
        near = abs(entry - wanted) <= 0.500001 / 10**places
        return isclose(entry, round(entry, places)) and (near or (fraction and isclose(entry, cut)))

    # With two states, one entry is typed and the other follows from it.
    agree = any if len(exact) == 2 else all
    return any(
        agree(fits(entry, wanted, places) for entry, wanted in zip(given, exact, strict=True))
        for places in range(1 if fraction else 2, 5)
    )


def _rows(node: Node) -> Iterator[Row]:
    width = len(node.states) or 1
    return (tuple(node.table[at : at + width]) for at in range(0, len(node.table), width))


def _same(one: Sequence[float], other: Sequence[float]) -> bool:
    pairs = zip(one, other, strict=False)
    return len(one) == len(other) and all(isclose(a, b, rel_tol=1e-6) for a, b in pairs)
