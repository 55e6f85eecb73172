"""Makes steps from a trace's headings and tables, and lists the lines that it is not sure of.

Nothing here knows the network, so what is not read for certain can be shown at once.
"""

import re
from collections import Counter
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass, field
from itertools import product

from bayesgrade.traces.freehand import doubts
from bayesgrade.traces.freehand.blocks import Block, read_blocks, shows_inputs, with_result
from bayesgrade.traces.freehand.captions import Caption, Name, in_order, stated_orders
from bayesgrade.traces.freehand.columns import (
    adds_up,
    agree,
    constant_columns,
    folded,
    is_conditional,
    is_whole,
    with_complement,
    without_columns,
)
from bayesgrade.traces.freehand.layouts import UNNAMED, Shown, read_items
from bayesgrade.traces.printouts import Operation, Printout, Reference, Step, Unread, numbered_lines
from bayesgrade.traces.tables import Line, PrintedTable

_MOST_INPUTS = 100


def read_freehand(texts: list[str]) -> list[Printout]:
    """One reading, or two if there are vectors and nothing says whether true comes first."""
    blocks = read_blocks(read_items(numbered_lines(texts)))
    orders = [False]
    if any(shown.is_vector for block in blocks for shown in block.tables):
        stated = stated_orders(texts)
        orders = list(stated) if len(stated) == 1 else [False, True]
    readings = [_Reader(true_first).read(blocks, texts) for true_first in orders]
    if readings[0].last != readings[-1].last:
        return [replace(each, last=None) for each in readings]
    return readings


@dataclass
class _Reader:
    true_first: bool
    steps: list[Step] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    meanings: dict[str, tuple[Reference, ...]] = field(default_factory=dict)
    """What each name stands for: one factor, or the inputs of a product that was not shown."""
    settings: dict[str, int] = field(default_factory=dict)
    observed: frozenset[str] = frozenset()
    """The variables that some step has said that it restricts."""
    section: Caption | None = None
    """The last heading that named an operation."""
    loose: list[Shown] = field(default_factory=list)
    """The tables since the last step that are in no step."""
    tables: list[PrintedTable] = field(default_factory=list)
    contents: set[object] = field(default_factory=set)
    mentions: Counter[str] = field(default_factory=Counter)

    def read(self, blocks: Sequence[Block], texts: list[str]) -> Printout:
        for block in blocks:
            self.take(block)
        last = self.conclude(texts)
        unread = self.unread + doubts.left_over(blocks, self.steps, self.tables, self.mentions)
        return Printout(texts, tuple(self.steps), (), tuple(sorted(set(unread))), last)

    def take(self, block: Block) -> None:
        heading = block.heading
        if heading:
            self.settings |= dict(heading.settings)
            self.mentions.update(name for name, _ in heading.settings)
            for name in (*heading.inputs, *filter(None, [heading.result])):
                self.mentions.update(folded(name.scope))
            for name, meant in heading.aliases:
                self.meanings[name.key] = self.lookup(meant)
                self.observed |= folded(meant.fixed)
        if heading and heading.operations and block.tables and block.awaits_result:
            self.unread.append(doubts.no_result(heading.line.number))
        elif heading and block.tables and (heading.operations or self.is_formula(heading, block)):
            self.take_steps(heading, block)
        else:
            if heading and not block.tables:
                self.define(heading, block)
            for at, shown in enumerate(block.tables):
                label = heading.result if heading and not at else None
                self.declare(shown._replace(name=label or shown.name), heading)
        for name in block.names:
            if name.key and name.scope is not None and not name.is_probability:
                self.meanings.setdefault(name.key, (Reference(name.text, name.scope),))
        if heading and heading.operations:
            self.section = heading

    def is_formula(self, heading: Caption, block: Block) -> bool:
        """Whether a heading with no word for its operation still says how its table is made."""
        if len(heading.inputs) != 1:
            return heading.result is not None and len(heading.inputs) > 1
        source, table = heading.inputs[0], block.tables[0].table
        if source.fixed or not source.is_probability:
            return True
        columns = (heading.result or source).free if UNNAMED in table.columns else table.columns
        return columns is not None and folded(columns) < folded(source.scope) and bool(columns)

    def lookup(self, name: Name) -> tuple[Reference, ...]:
        meaning = self.meanings.get(name.key) if name.key else None
        if meaning is None:
            return (Reference(name.text, name.scope),)
        if len(meaning) == 1 and meaning[0].variables is None:
            return (meaning[0]._replace(variables=name.scope),)
        return meaning

    def references(self, heading: Caption) -> tuple[Reference, ...]:
        self.observed |= folded(x for name in heading.inputs for x in name.fixed)
        found = tuple(each for name in heading.inputs for each in self.lookup(name))
        for name in heading.inputs:
            # `P(A | b)` is `P(A | B)` restricted.
            self.observed |= folded(name.scope) - folded(name.free)
        if "restrict" in heading.operations and (found or not heading.is_title):
            self.observed |= {name for name, _ in heading.settings}
        return found[:_MOST_INPUTS]

    def define(self, heading: Caption, block: Block) -> None:
        """A name for a step with no table. Whatever uses it is checked against its inputs."""
        result = heading.result or next(iter(block.names), None)
        inputs = self.references(heading) if result or "restrict" in heading.operations else ()
        if not heading.operations and not heading.result:
            for name in heading.inputs:
                self.observed |= folded(name.fixed)
                self.meanings.setdefault(name.key, (Reference(name.text, name.scope),))
        if not result or not result.key or not inputs:
            return
        if "sumout" in heading.operations:
            self.meanings[result.key] = (Reference(result.text, result.free, heading.line.number),)
            return
        if len(inputs) == 1 and result.scope is not None:
            self.observed |= folded(inputs[0].variables) - folded(result.scope)
        self.meanings[result.key] = inputs

    def declare(self, shown: Shown, heading: Caption | None) -> None:
        """A table in no step: a starting table, a copy of an earlier one, or the answer."""
        source = heading.inputs[0] if heading and len(heading.inputs) == 1 else None
        table = self.with_columns(shown, source.scope if source else None)
        name = shown.name
        if table is None:
            self.loose.append(shown)
        elif self.is_new(table):
            self.loose.append(shown._replace(table=table))
        elif name and name.key in self.meanings:
            return
        for each in filter(None, (name, source)):
            scope = (source or each).scope
            self.observed |= folded(each.fixed if table and is_whole(table) else ())
            is_usable = table and table.columns and is_whole(table) and not shown.is_vector
            if table and is_usable and folded(table.columns) >= folded(scope):
                self.meanings[each.key] = (Reference(each.text, table.columns, 0, table, True),)
                continue
            self.meanings.setdefault(each.key, (Reference(each.text, scope),))

    def is_new(self, table: PrintedTable) -> bool:
        content = folded(table.columns), tuple(sorted(x.value for x in table.numbers))
        self.tables.append(table)
        self.mentions.update(folded(table.columns))
        is_new = content not in self.contents
        self.contents.add(content)
        return is_new

    def with_columns(self, shown: Shown, likely: Sequence[str] | None) -> PrintedTable | None:
        """The table with a name for each column, or None if nothing says what they are."""
        table = shown.table
        if UNNAMED not in table.columns:
            return table
        named = shown.name.free if shown.name else None
        for columns in filter(None, (named, likely if named is None else None)):
            if not shown.is_vector:
                if len(columns) == len(table.columns):
                    return table._replace(columns=tuple(columns))
            elif len(columns) == 1 or len(table.rows) == 2 ** len(columns):
                size = len(table.rows) if len(columns) == 1 else 2
                rows = list(product(range(size), repeat=len(columns)))
                if self.true_first and size == 2:
                    rows.reverse()
                return table._replace(columns=tuple(columns), rows=tuple(rows))
        return None

    def take_steps(self, heading: Caption, block: Block) -> None:
        shown, operations = block.tables, heading.operations
        if spoilt := [each.table for each in shown if each.table.fault]:
            self.unread.append(doubts.spoilt(spoilt[0]))
            return
        if "normalize" in operations and any(each.table.columns for each in shown):
            # A lone number here is the total.
            shown = [each for each in shown if each.table.columns]
        if operations == ("multiply",) and len(heading.inputs) == 1:
            heading = heading._replace(is_prose=True)
        heading = with_result(heading, shown[-1], self.meanings)
        named = self.references(heading)
        label = shown[-1].name
        is_labelled = label and label.key and len(shown) > 1
        is_fuller = label and heading.result and label.key == heading.result.key and label.scope
        if heading.result and not (is_labelled or is_fuller):
            shown = [*shown[:-1], shown[-1]._replace(name=heading.result)]
        if heading.is_nested:
            self.unread.append(doubts.nested(heading.line.number))
            self.loose = shown[-1:]
            return
        if shows_inputs(heading, shown, block.marker):
            inputs = tuple(each.table for each in shown[:-1])
            for table in inputs:
                self.is_new(table)
            copied = {folded(table.columns) for table in inputs}
            rest = tuple(
                x for x in named if x.variables is None or folded(x.variables) not in copied
            )
            self.add(
                heading, shown[-1], inputs, rest if rest and len(named) > len(inputs) else None
            )
            return
        if not operations:
            heading = heading._replace(operations=self.likely_operations(named, shown[0].table))
        self.take_results(heading, shown, named)

    def take_results(
        self, heading: Caption, shown: Sequence[Shown], named: tuple[Reference, ...]
    ) -> None:
        """Each table under a heading is the result of a step. Only the first has named inputs."""
        operations = heading.operations
        if len(shown) > 1:
            heading = heading._replace(is_prose=True)
        if operations == ("restrict",) and len(shown) + len(named) > 2:
            named = ()
        for at, each in enumerate(shown):
            is_probability = each.name and each.name.is_probability
            is_start = is_conditional(each.table) or UNNAMED in each.table.columns
            if (at and is_probability and not {"restrict", "normalize"} & {*operations}) or (
                heading.is_title and is_start and not self.steps and not named
            ):
                self.declare(each, None)
            elif "normalize" in operations and at + 1 < len(shown):
                before = heading._replace(operations=("multiply", "sumout"))
                self.add(before, each, (), () if at else named)
            else:
                is_smaller = folded(each.table.columns) < folded(shown[at - 1].table.columns)
                is_other = each.after_words or (is_smaller and "restrict" not in operations)
                if at and is_other and not {"sumout", "normalize"} & {*operations}:
                    self.unread.append(doubts.no_heading(each.table.line))
                self.add(heading, each, (), () if at else named)

    def add(
        self,
        heading: Caption,
        shown: Shown,
        inputs: tuple[PrintedTable, ...],
        named: tuple[Reference, ...] | None,
    ) -> None:
        name, line = shown.name, heading.line
        table = self.with_columns(shown, self.likely_columns(heading, inputs, named or ()))
        if name and name.scope:
            self.mentions.update(folded(name.scope))
        if table is None:
            self.unread.append(doubts.no_header(shown.table.line))
            return
        operations = in_order(heading.operations)
        if "sumout" in operations and not table.columns and adds_up(table, margin=1e-9):
            # A variable with no observed descendant sums to 1, and may be dropped.
            self.meanings[name.key if name else ""] = ()
            return
        is_distribution = bool(name and name.is_probability) and "restrict" not in operations
        if named is not None and (is_distribution or "normalize" in operations):
            table = with_complement(table, name)
        elif named is not None:
            # A column that only repeats the evidence is a label.
            constant = constant_columns(table).items()
            labels = {x for x, state in constant if self.settings.get(x.lower()) == state}
            table = without_columns(table, labels)
        step = Step(
            len(self.steps) + 1,
            *line,
            operations,
            inputs,
            table,
            named,
            heading.is_prose,
            self.observed,
        )
        self.unread += doubts.in_step(step, name, self.settings)
        self.unread += doubts.in_no_step(self.loose, self.steps)
        self.loose = []
        self.steps.append(step)
        self.is_new(table)
        if name and name.key:
            self.meanings[name.key] = (Reference(name.text, table.columns, 0, table),)

    def likely_operations(
        self, named: Sequence[Reference], result: PrintedTable
    ) -> tuple[Operation, ...]:
        """For a heading such as `f2 -> f5(A)`."""
        if len(named) > 1:
            return ("multiply", "sumout")
        scope = named[0].variables if named else None
        if scope is None or UNNAMED in result.columns:
            return self.section.operations if self.section and not self.observed else ("restrict",)
        dropped = folded(scope) - folded(result.columns)
        if not dropped and adds_up(result):
            return ("normalize",)
        return ("restrict",) if dropped <= self.observed | self.settings.keys() else ("sumout",)

    def likely_columns(
        self, heading: Caption, inputs: Sequence[PrintedTable], named: Sequence[Reference]
    ) -> list[str] | None:
        """The variables of a result with no header, where they can be in only one order."""
        scopes = [table.columns for table in inputs] + [each.variables for each in named]
        if not scopes and self.steps and heading.operations in (("normalize",), ("sumout",)):
            scopes = [self.steps[-1].result.columns]
        gone = self.observed
        if "sumout" in heading.operations:
            words = re.sub(r"\w\([^()]*\)(?<![a-z]\))", "", heading.line.text)
            gone |= folded(re.findall(r"[^\W_]+", words))
        left = {name for scope in scopes for name in scope or () if name.lower() not in gone}
        return list(left) if len(left) == 1 else None

    def conclude(self, texts: list[str]) -> PrintedTable | None:
        """The table that the trace ends with. Dividing by the total may come with no heading."""
        before = self.steps[-1].result if self.steps else None
        ending = []
        for shown in self.loose:
            table = self.with_columns(shown, before.columns if before else None)
            ending.append(shown._replace(table=with_complement(table or shown.table, shown.name)))
        last = ending[-1].table if ending else before
        if before is None or last is None or last is before:
            return last
        if folded(last.columns) == folded(before.columns) and adds_up(last):
            if not adds_up(before):
                heading = Caption(Line(last.line, texts[last.line - 1].strip()), ("normalize",))
                self.loose = ending[:-1]
                self.add(heading, Shown(last), (), ())
                return last
            if agree(last, before):
                self.unread += doubts.in_no_step(ending[:-1], self.steps)
            else:
                self.unread.append(doubts.two_answers(before.line, last.line))
                return None
            return before
        self.unread += doubts.in_no_step(ending, self.steps)
        return last if last.columns and adds_up(last) and not adds_up(before) else before
