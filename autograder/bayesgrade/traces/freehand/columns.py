"""What a printed table's own rows and columns say about it."""

import re
from collections.abc import Iterable
from math import prod

from bayesgrade.traces.freehand.captions import Name
from bayesgrade.traces.tables import PrintedNumber, PrintedTable

_ASKED = re.compile(r"\(\s*\+?(\w+)\s*(?:=\s*(?:1|T|[Tt]rue)\s*)?[|)]")


def folded(names: Iterable[str] | None) -> frozenset[str]:
    return frozenset(name.lower() for name in names or ())


def is_whole(table: PrintedTable) -> bool:
    sizes = (max(2, max(states) + 1) for states in zip(*table.rows, strict=True))
    return len(table.rows) == prod(sizes) and not table.fault


def adds_up(table: PrintedTable, margin: float = 0.011) -> bool:
    return abs(sum(number.value for number in table.numbers) - 1) < margin


def is_conditional(table: PrintedTable) -> bool:
    """Whether a table could be one of the network's: a distribution over one of its columns."""
    for axis in range(len(table.columns)):
        totals: dict[tuple[int, ...], float] = {}
        for row, number in zip(table.rows, table.numbers, strict=True):
            others = (*row[:axis], *row[axis + 1 :])
            totals[others] = totals.get(others, 0) + number.value
        if all(abs(total - 1) < 0.011 for total in totals.values()):
            return True
    return False


def agree(one: PrintedTable, other: PrintedTable) -> bool:
    """Whether two tables are the same, as far as the one with fewer digits goes."""
    mine, theirs = (
        {
            frozenset(zip(map(str.lower, table.columns), row, strict=True)): number
            for row, number in zip(table.rows, table.numbers, strict=True)
        }
        for table in (one, other)
    )
    return mine.keys() == theirs.keys() and all(
        abs(x.value - theirs[row].value) <= x.margin + theirs[row].margin + 1e-9
        for row, x in mine.items()
    )


def constant_columns(table: PrintedTable) -> dict[str, int]:
    """The columns that have one state throughout, and that state."""
    columns = zip(table.columns, zip(*table.rows, strict=True), strict=False)
    return {name: states[0] for name, states in columns if len(set(states)) == 1}


def without_columns(table: PrintedTable, names: set[str]) -> PrintedTable:
    kept = [at for at, name in enumerate(table.columns) if name not in names]
    return table._replace(
        columns=tuple(table.columns[at] for at in kept),
        rows=tuple(tuple(row[at] for at in kept) for row in table.rows),
    )


def with_complement(table: PrintedTable, name: Name | None) -> PrintedTable:
    """`P(A=1 | b) = 0.3` gives the whole distribution of a variable with two states."""
    if len(table.rows) != 1 or table.fault:
        return table
    asked = _ASKED.search(name.text) if name and name.is_probability else None
    if asked and not table.columns:
        table = table._replace(columns=(asked[1],), rows=((1,),))
    if len(table.columns) != 1 or table.rows[0][0] > 1:
        return table
    value, margin, text = number = table.numbers[0]
    other = PrintedNumber(1 - value, margin, f"1 - {text}")
    rows = (*table.rows, (1 - table.rows[0][0],))
    return table._replace(rows=rows, numbers=(number, other), row_lines=table.row_lines * 2)
