"""A variable's table, written out in rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from bayeskit.netfile.blocks import Fault, Line
from bayeskit.netfile.rows import MOST_FAULTS, Family, Row, read_rows
from bayeskit.network import BOOLEAN
from bayeskit.text.names import find_state, nearest, true_state, truth
from bayeskit.text.numbers import Number

COARSEST = 0.01
"""`0.5` and `1` are not taken to be rounded any more coarsely than `0.50` and `1.00`."""
_CLOSE = 1e-5


@dataclass(frozen=True)
class Table:
    values: tuple[float, ...]
    slack: dict[int, float] = field(default_factory=dict)
    """By place, the rounding error of a value that was calculated from the rest of its row."""
    fault: Fault | None = None
    """The first thing that is wrong with a table that is kept, such as a row's total."""
    ignored: tuple[Fault, ...] = ()
    further: tuple[Fault, ...] = ()
    unread: frozenset[int] = frozenset()
    """The rows that could not be read, whose values are NaN."""


def implied_states(family: Family, body: Sequence[Line]) -> tuple[str, ...]:
    """The states of a variable that lists none: those in its table, or else false and true."""
    try:
        rows = [row for row in read_rows(family, body) if isinstance(row, Row)]
    except Fault:
        return BOOLEAN
    named = tuple(dict.fromkeys(row.state for row in rows if row.state is not None))
    counted = all(state.isdigit() for state in named) and not set(named) <= set(BOOLEAN)
    if len(named) > 1 and (counted or all(truth(state) is None for state in named)):
        return named
    return BOOLEAN


def read_table(family: Family, body: Sequence[Line], line: int) -> Table:
    cells: dict[tuple[int, ...], dict[int, Row]] = {}
    unread: list[Fault] = []
    # What each spelling stands for is looked up once.
    known_settings: dict[tuple[str, ...], tuple[int, ...]] = {}
    known_states: dict[str | None, int] = {}
    for row in read_rows(family, body):
        try:
            if isinstance(row, Fault):
                raise row
            if (setting := known_settings.get(row.setting)) is None:
                setting = known_settings[row.setting] = _setting(family, row)
            if (state := known_states.get(row.state)) is None:
                state = known_states[row.state] = _own_state(family, row)
        except Fault as why:
            unread.append(why)
            if len(unread) == MOST_FAULTS:
                break
            continue
        first = cells.setdefault(setting, {}).setdefault(state, row)
        if first is not row:
            what = _describe(family, setting, state)
            raise Fault(row.line, f"{what} is given twice, here and on line {first.line}.")
    # Prose may follow a table, so a line that is not a row matters only if a row is missing.
    try:
        return Table(*_assemble(family, cells, line), tuple(unread))
    except Fault as fault:
        raise next(iter(unread), fault) from None


def distribution(numbers: Sequence[Number | None]) -> tuple[list[float], str]:
    """A row with its missing entry worked out, and what is wrong with it, if anything."""
    given = [number for number in numbers if number is not None]
    values = [number.value for number in given]
    # Exact sums are slow, and a whole row this close to 1 passes however it was rounded.
    close = len(given) == len(numbers) and abs(sum(values) - 1) < _CLOSE / 2
    if close and 0 <= min(values) <= max(values) <= 1:
        return values, ""
    total = sum((number.exact for number in given), Fraction(0))
    rest = float(max(1 - total, Fraction(0)))
    row = [rest if number is None else number.value for number in numbers]
    if outside := [value for value in values if not 0 <= value <= 1]:
        percent = f" For a percentage, write {outside[0]:g}%." if 1 < outside[0] <= 100 else ""
        return row, f"include {outside[0]:g}, which is not between 0 and 1.{percent}"
    excess = float(total - 1) if len(given) < len(numbers) else abs(float(total - 1))
    if excess >= max(min(rounding(numbers) * 0.999, 2 * COARSEST), _CLOSE):
        return row, f"add up to {float(total):.6g}, not 1."
    return row, ""


def row_fault(family: Family, setting: Sequence[int], line: int, wrong: str) -> Fault:
    return Fault(line, f"{family.name}'s probabilities{for_setting(family, setting)} {wrong}")


def for_setting(family: Family, setting: Sequence[int]) -> str:
    """Such as ` for A=1, B=0`; empty if there are no parents."""
    return f" for {describe_setting(family, setting)}" if setting else ""


def describe_setting(family: Family, setting: Sequence[int]) -> str:
    pairs = zip(family.parents.items(), setting, strict=True)
    return ", ".join(f"{name}={states[index]}" for (name, states), index in pairs)


def settings(family: Family) -> Iterator[tuple[int, ...]]:
    return product(*(range(len(states)) for states in family.parents.values()))


def rounding(numbers: Sequence[Number | None]) -> float:
    """How far the total of these numbers may be from that of the numbers that they round."""
    return sum(min(each.resolution, COARSEST) for each in numbers if each and each.exact) / 2


def _assemble(
    family: Family, cells: dict[tuple[int, ...], dict[int, Row]], line: int
) -> tuple[tuple[float, ...], dict[int, float], Fault | None]:
    values: list[float] = []
    slack: dict[int, float] = {}
    fault = None
    for setting in settings(family):
        rows = cells.get(setting)
        if not rows:
            raise Fault(line, f"{family.name}'s table has no row{for_setting(family, setting)}.")
        if family.utility:
            values.append(rows[0].number.value)
            continue
        numbers = [rows[at].number if at in rows else None for at in range(len(family.states))]
        missing = [at for at, number in enumerate(numbers) if number is None]
        if len(missing) > 1 and sum(row.number.exact for row in rows.values()) != 1:
            what = _describe(family, setting, missing[0])
            raise Fault(line, f"{family.name}'s table has no row for {what}.")
        row, wrong = distribution(numbers)
        if wrong and not fault:
            fault = row_fault(family, setting, min(row.line for row in rows.values()), wrong)
        if missing:
            slack |= dict.fromkeys((len(values) + at for at in missing), rounding(numbers))
        values += row
    return tuple(values), slack, fault


def _setting(family: Family, row: Row) -> tuple[int, ...]:
    pairs = zip(row.setting, family.parents.items(), strict=True)
    return tuple(_state(typed, name, states, row.line) for typed, (name, states) in pairs)


def _own_state(family: Family, row: Row) -> int:
    if family.utility:
        return 0
    if row.state is not None:
        return _state(row.state, family.name, family.states, row.line)
    if len(family.states) > 2:
        raise Fault(
            row.line,
            f"{family.name} has {len(family.states)} states, so one number is not enough. "
            f"Add a column for {family.name}, or one for each state.",
        )
    return true_state(family.states) or 0


def _state(typed: str, name: str, states: tuple[str, ...], line: int) -> int:
    index = find_state(typed, states)
    if index is None:
        raise Fault(
            line,
            f"'{typed}' is not a state of {name}, which has {', '.join(states)}."
            f"{nearest(typed, states)}",
        )
    return index


def _describe(family: Family, setting: Sequence[int], state: int) -> str:
    own = [] if family.utility else [f"{family.name}={family.states[state]}"]
    return ", ".join(filter(None, [*own, describe_setting(family, setting)])) or family.name
