"""Reading the lines of one table as entries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import prod

from bayeskit.netfile.blocks import Line
from bayeskit.netfile.informal import phrases
from bayeskit.netfile.informal.binding import Binder, Event, alternatives
from bayeskit.netfile.informal.cases import MOST_ROWS, Cases
from bayeskit.netfile.informal.cells import Cell, read_cells, split_remark, trimmed
from bayeskit.netfile.informal.entries import Entries, Entry
from bayeskit.netfile.informal.headers import (
    Header,
    combined,
    is_header,
    is_section,
    may_be_header,
    read_header,
    with_parents,
)
from bayeskit.netfile.informal.labels import Label, read_labels
from bayeskit.netfile.informal.remarks import is_prose
from bayeskit.netfile.informal.split import Split
from bayeskit.netfile.informal.words import Words
from bayeskit.netfile.rows import Family
from bayeskit.network import BOOLEAN
from bayeskit.text.names import true_state
from bayeskit.text.numbers import Number

_MOST_CUTS = 40
_SENTENCE = re.compile(r"\b(?:it is|probability|chance|iff|exactly|unless)\b|.\belse\b", re.I)
_UNKNOWN_LABEL = re.compile(r"\((?!given|from|see|prior|story|stated)[^\W\d]+(?: \w+)?\)$", re.I)


class RowReader:
    def __init__(self, family: Family, words: Words) -> None:
        self.family, self.binder = family, Binder(family)
        self.words = words.within({family.name: family.states, **family.parents})
        self.found = Entries()
        self.header: Header | None = None
        self.unused: list[Line] = []
        """The lines of the header, until a row uses it."""
        self.section: Event = {}
        self.above: Event = {}
        self.has_rows = self.is_grouped = False
        self.relies_on_header = False
        self.cases: Cases | None = None

    def read(self, body: Sequence[Line]) -> Entries:
        family = self.family
        if not family.utility and prod(map(len, family.parents.values())) <= MOST_ROWS:
            mentions_both = any("both" in line.text.lower() for line in body)
            self.cases = Cases(family, self.words, mentions_both)
        all_bulleted = all(line.bulleted for line in body[1:])
        prose: list[Line] = []
        for line, below in zip(body, [*body[1:], Line(0, "")], strict=True):
            if self._heading(line, below.text):
                continue
            if (named := with_parents(line.text, family, self.words)) and self._heading(
                line._replace(text=named), below.text
            ):
                self.found.placeholders.append(line)
                continue
            self.relies_on_header = False
            if self.header and self.header.is_numbered:
                line = line._replace(text=re.sub(r"^[|\s]*\d+[|\s]+", "", line.text))
            # A star or a dash in the first column was taken for a bullet.
            starred = line.bulleted and not all_bulleted and self._row(f"* {line.text}", line)
            if entries := starred or self._any_line(line):
                self.found.entries += entries
                if self.relies_on_header:
                    self.found.unread += [
                        it
                        for it in prose
                        if may_be_header(it.text, self.header, self.family, self.words)
                    ]
                    prose, self.unused = [], []
                self.has_rows = True
            elif self._is_working(line):
                self.found.working.append(line)
            elif not re.match(r"\W*(?:total|sum)\b[\W\d]*$", line.text, re.IGNORECASE):
                self.found.remarks.append(line)
                prose.append(line)
        self.found.remarks += self.unused
        return self.found

    def _heading(self, line: Line, below: str) -> bool:
        """Take the line as a header or as the label of a section, if it is one."""
        labels, whole = read_labels(line.text, self.words)
        if not whole:
            return False
        if is_section(line.text, labels, self.family):
            section = self.binder.bound(labels, (), own_last=True)
            if section and self.family.name not in section:
                self.section, self.above = self.section | section, {}
                return True
        if not is_header(line.text, labels, below, self.has_rows):
            return False
        # With a column of numbers named, a letter such as F is an initial and not a state.
        named = read_labels(line.text, self.words, names_first=True).found
        has_value = any(each.kind in ("call", "value") for each in labels[1:])
        header = read_header(named if has_value else labels, self.family)
        if header and self.header and self.unused:
            header = combined(self.header, header, self.family)
        elif header and self.header and self.section:
            header = replace(header, own=header.own or self.header.own)
        if header:
            is_numbered = bool(re.match(r"(?i)\W*(?:row|case)\b", line.text))
            self.header, self.above = replace(header, is_numbered=is_numbered), {}
            self.unused.append(line)
        return header is not None

    def _is_working(self, line: Line) -> bool:
        labels = read_labels(line.text, self.words).found
        if not labels or labels[0].kind != "call":
            return False
        names = {each.variable for each in (*labels[0].asked, *labels[0].given)}
        is_joint = len({each.variable for each in labels[0].asked} - {None}) > 1
        return is_joint or not names <= {None, self.family.name, *self.family.parents}

    def _any_line(self, line: Line) -> list[Entry] | None:
        # After "false with probability 0.2", a number with no state is not the chance of true.
        is_turned = self.cases and self.cases.state != true_state(self.family.states)
        is_turned = is_turned and true_state(self.family.states) is not None
        if is_turned and not line.text.startswith("P("):
            return self._cases(line)
        is_sentence = _SENTENCE.search(line.text)
        first, second = (self._cases, self._line) if is_sentence else (self._line, self._cases)
        return first(line) or second(line) or self._bad_row(line)

    def _cases(self, line: Line) -> list[Entry] | None:
        names_state = self.header and (self.header.own or any(self.header.columns))
        if not self.cases or self.section or names_state:
            return None
        entries = self.cases.entries(line)
        self.relies_on_header |= bool(entries)
        return entries

    def _line(self, line: Line) -> list[Entry] | None:
        text = phrases.spelled_out(phrases.states_first(line.text, self.family), self.family)
        if entries := self._sentence(text, line, goes_on=False):
            return entries
        parts, entries, above = phrases.pieces(text), [], self.above
        self.is_grouped = bool(re.match(r"\w+(?: ?= ?\w+)?: [^\W\d]\w* ?(?:->|→|:)", text))
        for at, part in enumerate(parts if len(parts) > 1 else ()):
            if not (more := self._sentence(part, line, goes_on=at > 0)):
                self.above = above
                return None
            entries += more
        return entries

    def _sentence(self, text: str, line: Line, goes_on: bool) -> list[Entry] | None:
        before, remark = split_remark(text)
        labels = read_labels(remark, self.words)
        if labels.whole and any(each.kind in ("state", "name", "else") for each in labels.found):
            # In `0.95 (no rain)` the brackets hold a label, unless the row has all of its own.
            if entries := self._row(f"{remark} : {before}", line, goes_on):
                return entries
            if not re.match(r"(?i)\W*p", before) and not self.family.parents:
                return None
        if entries := self._row(text, line, goes_on):
            return entries
        turned = phrases.condition_first(phrases.spelled_out(text, self.family))
        return (
            self._row(phrases.spelled_out(turned, self.family), line, goes_on) if turned else None
        )

    def _row(self, text: str, line: Line, goes_on: bool = False) -> list[Entry] | None:
        """Read it with as many labels as leave the right number of cells."""
        text, is_uniform = phrases.UNIFORM.subn(" ", text)
        if is_uniform:
            text = re.sub(r"^\s*\((.*)\)$", r"\1", text)
        each = 0
        if true_state(self.family.states) is None or not self.family.parents:
            text, each = phrases.EACH.subn("", text.strip(" ,").rstrip("."))
        if is_uniform and not re.search(r"[\d¼-¾]\W*$", text) and self.family.states:
            text = f"{text} 1/{len(self.family.states)}"
        labels, whole = read_labels(text, self.words)
        for cut in self._cuts(text, labels):
            rest = text[labels[cut - 1].end :] if cut else text
            row = Split(line.number, text, labels[:cut], trimmed(rest), bool(each or is_uniform))
            # `1 0` under two columns of states is a row without its number.
            lacks_number = whole and self.header and len(labels) == len(self.header.labels)
            if lacks_number and cut < len(labels) and labels[-1].is_digit:
                continue
            if entries := self._entries(row, goes_on):
                return entries
        return None

    def _cuts(self, text: str, labels: Sequence[Label]) -> Iterator[int]:
        """How many of the labels may come before the cells, the most first."""
        stated = (
            at
            for at, it in enumerate(labels, 1)
            if re.match(r"\s*[=≈]", text[it.end :]) and it.kind == "call"
        )
        most = next(stated, len(labels))
        width = (
            len(self.header.labels)
            if self.header and self.header.labels
            else len(self.family.parents)
        )
        for cut in range(most, max(most - _MOST_CUTS, 0), -1):
            last = labels[cut - 1]
            # In `1 - 0.3` and `1 * 0.3` the sign is a label only if the row needs one more.
            is_sign = last.kind in ("dash", "any") and cut > 1 and labels[cut - 2].is_digit
            is_sign = (is_sign and not text[last.end - 1].isalpha()) or (
                is_sign and last.kind == "dash"
            )
            if is_sign and (cut != width or re.search("[:=→>]", text[: last.end])):
                continue
            if not re.match(r"[/*%^]|\.\d", text[last.end :]):
                yield cut
        yield 0

    def _bad_row(self, line: Line) -> list[Entry] | None:
        """The entry of a row whose labels can be read, though its number cannot."""
        labels = read_labels(line.text, self.words).found
        width = len(self.header.labels) if self.header else 0
        calls = [at + 1 for at, each in enumerate(labels) if each.kind == "call"]
        cut = calls[0] if calls else width or len(self.family.parents)
        row = Split(line.number, line.text, labels[:cut], "", False)
        is_stated = bool(calls) and line.text[labels[cut - 1].end :].lstrip()[:1] in ("=", "≈")
        is_row = len(labels) >= cut and not any(each.is_bare for each in row.labels)
        if not (is_stated if calls else is_row and not is_prose(line.text, len(labels))):
            return None
        events = self._events(row, self.header if not calls else None, goes_on=False)
        if not cut or not events or not self.family.parents.keys() <= events[0].keys():
            return None
        self.found.unread.append(line)
        self.relies_on_header = not calls
        given = {name: events[0][name] for name in self.family.parents}
        return [Entry(line.number, given, 0, None)]

    def _entries(self, row: Split, goes_on: bool) -> list[Entry] | None:
        own, states = self.family.name, self.family.states
        header = None if row.is_statement else self.header
        columns = header.columns if header else ()
        events = self._events(row, header, goes_on)
        if not events:
            return None
        cells = self._cells(row, header, events[0])
        if not cells:
            return None
        entries: list[Entry] = []
        for event in events:
            added = self._added(row, header, event, len(cells))
            if added is None:
                return None
            kept = [cell for at, cell in enumerate(cells) if columns[at : at + 1] != (None,)]
            for extra, cell in zip(added, kept, strict=False):
                whole = event | extra
                allowed = whole.pop(own, None)
                if allowed is None and header and header.own:
                    allowed = header.own.allowed(states)
                numbers = self._numbers(row, allowed, cell)
                if numbers is None or (self.family.parents and not whole and row.role == "row"):
                    return None
                entries += [Entry(row.line, whole, *each, row.role) for each in numbers]
        self.above = {name: each for name, each in events[0].items() if name not in self.section}
        self.relies_on_header |= not row.is_statement
        return entries

    def _events(self, row: Split, header: Header | None, goes_on: bool) -> list[Event] | None:
        """What the labels of a row say: one event, or one for each side of an `or`."""
        own = self.family.name
        labels = row.flattened(own, is_wide=bool(header and len(header.columns) > 1))
        groups = None if labels is None else alternatives(labels, own, row.text)
        if groups is None:
            return None
        across = {
            each.variable for column in (header.columns if header else ()) for each in column or ()
        }
        listed = (header and (header.labels or header.order)) or self.family.parents
        order = [name for name in listed if name not in self.section and name not in across]
        if header and header.labels:
            order = list(header.labels)
        events = []
        for group in groups:
            if row.role == "otherwise" and sum(not each.variable for each in group) != len(order):
                group = [each for each in group if each.kind != "else"]
            continued = None if row.is_statement else self.binder.continued(group, self.above)
            own_last = bool(re.search(r"[:→>]\s*[^\W\d]", row.text))
            event = self.binder.bound(group, order, own_last)
            is_short = header and header.labels and len(group) < len(order)
            follows = own in self.above and (goes_on or list(event or ()) == [own])
            is_named = self.is_grouped or all(each.variable for each in group)
            is_nested = goes_on and row.role == "row" and is_named
            if continued and (is_short or follows or is_nested):
                event = continued
            elif goes_on and event is not None and own in event and not row.has_bar:
                event = event if row.role == "otherwise" else self.above | event
            if event is None:
                return None
            events.append(self.section | event)
        return events

    def _cells(self, row: Split, header: Header | None, event: Event) -> list[Cell] | None:
        own, states = self.family.name, self.family.states
        if not row.rest:
            # A row such as `if Rain: Wet=1` ends with the state that is certain.
            last = row.labels[-1] if row.labels else None
            is_certain = last and last.variable == own and last.spans and len(event) > 1
            is_certain = is_certain or (last and last.variable == own and row.role == "otherwise")
            return [Number(Fraction(1), 0.0)] if is_certain else None
        if header and header.columns:
            counts = [len(header.columns)]
            counts += [counts[0] - 1] if header.columns[-1] is None else []
        else:
            counts = [1, len(row.listed) or (len(states) if own not in event else 1)]
        # In `0.95 (dry)` the word may be a state.
        if not row.labels and not header and _UNKNOWN_LABEL.search(row.rest):
            return None
        cells = read_cells(row.rest, counts, states)
        if not cells and header and header.has_notes:
            cut = re.match(rf"(?:[^|\t]+?(?:\s*[|\t]\s*|\s\s+)){{{counts[0]}}}", row.rest)
            if cut and (cells := read_cells(trimmed(cut[0]), counts, states)):
                self.found.remarks.append(Line(row.line, row.rest[cut.end() :]))
        return cells

    def _added(
        self, row: Split, header: Header | None, event: Event, count: int
    ) -> list[Event] | None:
        """What each cell of the row adds to its labels."""
        own, states = self.family.name, self.family.states
        if header and header.columns:
            columns = [column for column in header.columns if column is not None]
            return self.binder.columns(columns, event, header.across) if columns else None
        if count == 1:
            return None if row.listed else [{}]
        if row.listed:
            return [{own: each.allowed(states)} for each in row.listed]
        if header and header.own:
            return None
        # Textbooks put true first between angle brackets. Programs put it last.
        if states == BOOLEAN and not row.rest.endswith(">"):
            return None
        return [{own: frozenset([at])} for at in ((1, 0) if states == BOOLEAN else range(count))]

    def _numbers(
        self, row: Split, allowed: frozenset[int] | None, cell: Cell
    ) -> list[tuple[int, Number]] | None:
        """The states that a cell gives a number to."""
        count = len(self.family.states)
        if isinstance(cell, int):
            certain = [(at, Number(Fraction(at == cell), 0.0)) for at in range(count)]
            return certain if allowed is None else None
        if allowed is None and (self.family.utility or not row.each):
            true = 0 if self.family.utility else true_state(self.family.states)
            return None if true is None else [(true, cell)]
        allowed = frozenset(range(count)) if allowed is None else allowed
        is_shared = row.each or (len(allowed) == count and cell.exact * count == 1)
        if not allowed or (len(allowed) > 1 and not is_shared and cell.exact):
            return None
        return [(at, cell) for at in sorted(allowed)]
