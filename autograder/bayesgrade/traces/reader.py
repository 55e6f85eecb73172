"""Chooses a reading of a trace, knowing nothing of the problem that it claims to solve."""

from collections import Counter
from copy import replace
from math import prod

from bayesgrade.result import Note
from bayesgrade.traces.printouts import KEYWORDS, STEP_FORM, Printout, Step, Unread, read_printout
from bayesgrade.values import Table

# Lazy, because a trace that a program printed with `bayeskit.trace` does not need it.
lazy from bayesgrade.traces.freehand.steps import read_freehand


def other_readings(printout: Printout) -> list[Printout]:
    """The trace as freehand work, if some of it is not in whole steps of the usual layout."""
    tables = (table for step in printout.stated for table in (*step.inputs, step.result))
    in_steps = 2 * len(printout.stated) + sum(len(table.rows) + 1 for table in tables)
    if in_steps >= sum(bool(text.strip("-= \t")) for text in printout.lines):
        return []
    return read_freehand(printout.lines)


def reads_more(one: Printout, other: Printout) -> bool:
    """Whether one reading has more of a trace in its steps. The numbers play no part in this."""

    def size(printout: Printout) -> tuple[int, int]:
        steps = [step for step in printout.steps if not _unreadable_step(step)]
        return len(steps), sum(len(x.rows) for step in steps for x in (*step.inputs, step.result))

    (steps, rows), (other_steps, other_rows) = size(one), size(other)
    names_inputs = any(step.named for step in one.steps)
    return rows > other_rows or (names_inputs and steps >= other_steps)


def fullest(printed: str) -> Printout:
    """The reading with the most steps, and the lines that no reading is sure of."""
    usual = read_printout(printed)
    return settled(usual, other_readings(usual))


def settled(usual: Printout, others: list[Printout]) -> Printout:
    for other in others[:1]:
        if reads_more(other, usual):
            return other
        if other.steps:
            own = usual.unread if reads_more(usual, other) else ()
            return replace(usual, unread=(*own, *other.unread))
    return usual


def unreadable(printed: str) -> str | None:
    """Why no step can be read, or None if one can. Says nothing of whether any is right."""
    note = explain_unreadable(fullest(printed))
    return note.text if note else None


def explain_unreadable(printout: Printout) -> Note | None:
    if not all(map(_unreadable_step, printout.steps)):
        return None
    if found := faults(printout):
        line, why = min(found)
        return Note(why, "expected", (printout.excerpt(line),) if line else ())
    if not any(map(str.strip, printout.lines)):
        return Note("The trace is empty.")
    return Note(
        f'No step was found. {STEP_FORM} Or write a heading such as "Multiplying:" or '
        '"Normalize:", its input tables, "Result:", and the resulting table.'
    )


def faults(printout: Printout) -> list[Unread]:
    return [*printout.unread, *filter(None, map(_unreadable_step, printout.steps))]


def _unreadable_step(step: Step) -> Unread | None:
    table = next((table for table in (*step.inputs, step.result) if table.fault), None)
    return Unread(table.line, f"{step} could not be read. {table.fault}") if table else None


def inventory(printed: str) -> str:
    """The steps that were read, for their writer to compare with those that were meant."""
    printout = fullest(printed)
    counts = Counter(step.operations[0] for step in printout.steps)
    found = ", ".join(f"{counts[name]} {name}" for name in KEYWORDS)
    unread = faults(printout)
    return f"Steps found: {found}.{f' {min(unread).why}' if unread else ''}"


def has_block(printed: str, operation: str) -> bool:
    steps = fullest(printed).steps if printed else ()
    return any(step.operations[0] == operation for step in steps)


def last_table(printed: str) -> Table | None:
    """The last table printed, or None if there is none or it is incomplete."""
    found = last_table_with_margins(printed)
    return found[0] if found else None


def last_table_with_margins(printed: str) -> tuple[Table, tuple[float, ...]] | None:
    """`last_table`, and for each cell half a unit of the last place that it was printed to."""
    table = fullest(printed).last
    if table is None or table.fault or not table.rows:
        return None
    shape = tuple(max(column) + 1 for column in zip(*table.rows, strict=True))
    if prod(shape) != len(table.rows) or len(set(table.columns)) != len(shape):
        return None
    values, margins, _ = zip(
        *(number for _, number in sorted(zip(table.rows, table.numbers, strict=True))), strict=True
    )
    return Table(table.columns, shape, values), margins
