"""A table from lines in any layout. A row that cannot be read costs only that row."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import nan, prod

from bayeskit.netfile.blocks import Fault, Line
from bayeskit.netfile.informal.cells import cell_number, trimmed
from bayeskit.netfile.informal.entries import Entries, Entry
from bayeskit.netfile.informal.labels import read_labels
from bayeskit.netfile.informal.phrases import as_rule
from bayeskit.netfile.informal.rows import RowReader
from bayeskit.netfile.informal.words import Words
from bayeskit.netfile.rows import MOST_FAULTS, Family, is_caption
from bayeskit.netfile.rules import read_rule, rule_length
from bayeskit.netfile.tables import (
    Table,
    describe_setting,
    distribution,
    for_setting,
    read_table,
    rounding,
    row_fault,
    settings,
)
from bayeskit.text.names import true_state
from bayeskit.text.numbers import NumberError

MOST_WORK = 200_000
"""How many cells the rows that stand for several, or a rule, may fill in one table."""

type Setting = tuple[int, ...]

_PASSED_OVER = re.compile(r"[\d%]\s+\([^\W\d]|\d ?/ ?\d+\s*[=≈]")
"""The documented format does not look at a remark, or at a fraction before its rounded value."""


def read_any_table(family: Family, body: Sequence[Line], line: int, words: Words) -> Table:
    """The table by the documented format if that accounts for all of it, or else by its labels."""
    plain = None
    with suppress(Fault):
        plain = read_table(family, body, line)
    has_caption = len(body) > 1 and is_caption(family, body[0], body[1])
    if plain and (plain.ignored or has_caption or any(_PASSED_OVER.search(it.text) for it in body)):
        plain = None
    if plain and not plain.fault:
        return plain
    table = _Filling(family, words, RowReader(family, words).read(body), line).table()
    if not table.fault:
        return table
    with suppress(Fault):
        rule = as_rule(body, family, words.within(family.parents | {family.name: family.states}))
        if rule and prod(map(len, family.parents.values())) * rule_length(rule) <= MOST_WORK:
            return read_rule(family, rule)
    return plain or table


def example(family: Family, setting: Sequence[int] | None = None) -> str:
    """A line that can be read in any table."""
    setting = [0] * len(family.parents) if setting is None else setting
    given = f" | {describe_setting(family, setting)}" if setting else ""
    if family.utility:
        return f"U({family.name}{given}) = 25"
    return f"P({family.name}={family.states[true_state(family.states) or 0]}{given}) = 0.25"


class _Filling:
    def __init__(self, family: Family, words: Words, found: Entries, line: int) -> None:
        self.family, self.found, self.line = family, found, line
        self.words = words.within({family.name: family.states, **family.parents})
        self.cells: dict[Setting, dict[int, Entry]] = {}
        self.spoiled: set[Setting] = set()
        self.faults: list[Fault] = []
        self.working = [line.number for line in found.working]

    def table(self) -> Table:
        entries = self.found.entries
        if sum(self._size(entry) - 1 for entry in entries) > MOST_WORK:
            raise Fault(self.line, f"{self.family.name}'s table has too many overlapping rows.")
        self._place_all(entries)
        table = self._assembled()
        rows = {entry.line: entry for entry in entries if entry.number is None}
        if self.found.placeholders and not self._is_symmetric():
            self.found.unread += self.found.placeholders
        unread = self.found.unread
        if table.unread:
            # Any line with a digit may be one of the rows that are missing.
            unread = unread + [each for each in self.found.remarks if re.search(r"\d", each.text)]
        lines = dict.fromkeys(unread or (self.found.remarks if not entries else ()))
        faults = [self._unread(line, rows.get(line.number)) for line in list(lines)[:MOST_FAULTS]]
        if missing := self._missing(table, explained=bool(faults or self.faults)):
            faults.append(missing)
        if any(line.number not in rows for line in self.found.unread):
            # It may be a header, and then no row is certain.
            table = Table(())
        faults = sorted([*faults, *self.faults], key=lambda fault: fault.line)
        remarks = [
            Fault(line.number, self._unread(line, None).cause, line.text)
            for line in self.found.remarks
            if line not in lines
        ]
        remarks += [Fault(number, "this is working.", is_working=True) for number in self.working]
        first = faults[0] if faults else None
        return replace(table, fault=first, further=tuple(faults[1:]), ignored=tuple(remarks))

    def _is_symmetric(self) -> bool:
        """Whether the order of the parents' columns makes no difference."""
        if len(set(self.family.parents.values())) > 1:
            # Then the states say which column is which, unless two parents share one.
            states = [state for each in self.family.parents.values() for state in each]
            return len(set(states)) == len(states)
        rows: dict[Setting, object] = {}
        for setting, cells in self.cells.items():
            row = {state: each.number and each.number.exact for state, each in cells.items()}
            if rows.setdefault(tuple(sorted(setting)), row) != row:
                return False
        return True

    def _size(self, entry: Entry) -> int:
        return prod(map(len, self._axes(entry)))

    def _axes(self, entry: Entry) -> list[Sequence[int]]:
        return [
            sorted(entry.given[name]) if name in entry.given else range(len(states))
            for name, states in self.family.parents.items()
        ]

    def _settings(self, entry: Entry) -> Iterator[Setting]:
        return product(*self._axes(entry))

    def _place_all(self, entries: Sequence[Entry]) -> None:
        """The narrowest entries go first, so that they are exceptions to the wider ones."""
        stated = [entry for entry in entries if entry.role != "otherwise"]
        full: set[Setting] = set()
        for entry in sorted(stated, key=self._size):
            is_partial = len(entry.given) < len(self.family.parents)
            is_covered = not entry.given or full.issuperset(self._settings(entry))
            if entry.role == "statement" and is_partial and is_covered:
                # Beside a whole table, `P(A) = 0.3` is a sum over its rows.
                self.working.append(entry.line)
                continue
            if not is_partial:
                full.update(self._settings(entry))
            for setting in self._settings(entry):
                self._place(entry, setting, overrules=not is_partial or entry.role == "case")
        rest = [entry for entry in entries if entry.role == "otherwise"]
        for entry in sorted(rest, key=lambda entry: not entry.given):
            for setting in self._settings(entry):
                row = self.cells.get(setting, {})
                is_open = all(
                    each.role == "otherwise" and each.given == entry.given for each in row.values()
                )
                if is_open:
                    self._place(entry, setting, overrules=False)
        used = {name for row in self.cells.values() for it in row.values() for name in it.given}
        if self.cells and (absent := [name for name in self.family.parents if name not in used]):
            cause = f"{self.family.name}'s table does not give the state of its parent {absent[0]}."
            line = min(entry.line for entry in entries)
            self.faults.append(Fault(line, f"{cause} Write each row like {example(self.family)}"))
            self.spoiled.update(self.cells)

    def _place(self, entry: Entry, setting: Setting, overrules: bool) -> None:
        if entry.number is None:
            self.spoiled.add(setting)
        first = self.cells.setdefault(setting, {}).setdefault(entry.state, entry)
        if first.number is None or entry.number is None or first.number.exact == entry.number.exact:
            return
        pairs = zip(self._axes(first), self._axes(entry), strict=True)
        is_within = all(set(narrow) <= set(wide) for narrow, wide in pairs)
        if overrules and is_within and self._size(first) < self._size(entry):
            return
        if setting not in self.spoiled and len(self.faults) < MOST_FAULTS:
            lines = sorted((first.line, entry.line))
            what = f"{self.family.name}'s table has two different numbers"
            where = f"{for_setting(self.family, setting)}, here and on line {lines[0]}"
            advice = f"Give one, like {example(self.family, setting)}"
            self.faults.append(Fault(lines[1], f"{what}{where}. {advice}"))
        self.spoiled.add(setting)

    def _assembled(self) -> Table:
        width = len(self.family.states) or 1
        values: list[float] = []
        slack: dict[int, float] = {}
        unread = set()
        for index, setting in enumerate(settings(self.family)):
            cells = self.cells.get(setting, {})
            numbers = [cells[at].number if at in cells else None for at in range(width)]
            given = [number for number in numbers if number]
            is_whole = len(given) >= width - 1 or sum(each.exact for each in given) == 1
            if setting in self.spoiled or not given or not is_whole:
                unread.add(index)
                values += [nan] * width
            elif self.family.utility:
                values.append(given[0].value)
            else:
                row, wrong = distribution(numbers)
                if wrong and len(self.faults) < MOST_FAULTS:
                    line = min(each.line for each in cells.values())
                    self.faults.append(row_fault(self.family, setting, line, wrong))
                left = (len(values) + at for at in range(width) if at not in cells)
                slack |= dict.fromkeys(left, rounding(numbers))
                values += row
        if len(unread) * width == len(values):
            return Table((), unread=frozenset(unread))
        return Table(tuple(values), slack, unread=frozenset(unread))

    def _missing(self, table: Table, explained: bool) -> Fault | None:
        """The rows that are left out, unless the lines that could not be read may be those."""
        absent = [
            setting
            for index, setting in enumerate(settings(self.family))
            if index in table.unread and setting not in self.spoiled
        ]
        lines = {entry.line for entry in self.found.entries}
        loose = [each for each in self.found.remarks if re.search(r"\d", each.text) or not lines]
        if not absent or (explained and loose):
            return None
        family = self.family
        shown = "; ".join(describe_setting(family, setting) for setting in absent[:4])
        more = f"; and {len(absent) - 4} more" if len(absent) > 4 else ""
        what = "no row" if absent[0] not in self.cells else "too few numbers"
        cause = f"{family.name}'s table has {what}{f' for {shown}' if shown else ''}{more}."
        return Fault(self.line, f"{cause} Add lines like {example(family, absent[0])}")

    def _unread(self, line: Line, entry: Entry | None) -> Fault:
        family, setting = self.family, next(self._settings(entry)) if entry else None
        labels = read_labels(line.text, self.words).found
        rest = trimmed(line.text[labels[-1].end :] if labels else line.text)
        reason = ""
        if word := re.search(r"\b(?:\d+[a-z]{2,}|[^\W\d]\w+)", re.sub(r"(?i)\bpr\w*\(", "(", rest)):
            known = self.words.named(word[0]) or self.words.is_state(word[0])
            reason = "" if known else f" '{word[0][:40]}' is not a variable, a state or a number."
        if entry and rest and not reason:
            try:
                cell_number(rest, not family.utility)
            except NumberError as error:
                reason = f" {str(error).partition('. ')[0]}."
        if not entry and (named := {family.name: family.states, **family.parents}):
            listed = [
                f"{name} has {', '.join(states[:8])}" for name, states in named.items() if states
            ]
            reason += f" The states are: {'; '.join(listed[:5])}." if reason else ""
        return Fault(
            line.number,
            f"could not read '{line.text[:60].expandtabs(1)}' in {family.name}'s table.{reason} "
            f"Write a row like {example(family, setting)}",
        )
