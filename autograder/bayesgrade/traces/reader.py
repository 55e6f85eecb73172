"""Reads the steps of a printout, knowing nothing of the problem that they claim to solve."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import prod
from typing import Literal, NamedTuple

from bayesgrade.result import Excerpt, Note
from bayesgrade.traces.tables import Line, PrintedTable, read_constant, read_table
from bayesgrade.values import Table

# Lazy, because a trace that a program printed with `bayeskit.trace` does not need it.
lazy from bayesgrade.traces.freehand.steps import read_freehand

Operation = Literal["restrict", "multiply", "sumout", "normalize"]

MAX_CHARACTERS = 4_000_000
TABLE_FORM = 'A table is a header such as "A B Prob", then rows such as "1 0 0.25".'
STEP_FORM = (
    'Give each step a heading such as "f2(A) = restrict f1 to B = 1", "f4(A) = multiply f2, f3", '
    '"f6(A) = sum out B from f5" or "f7(A) = normalize f6", and then its resulting table.'
)
_MAX_LINE = 1000
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}[mK]")

_KEYWORDS: dict[Operation, str] = {
    "restrict": r"re?str?ict|condition(?:ed|ing)?\b(?! *:)|observ(?:e|ing)\b|slic(?:e|ing)",
    "multiply": r"mult(?:i|p|l|\b)|mutip|mutlip|mulitp|product|join(?:ed|ing)?\b",
    "sumout": (
        r"sum(?:s|m?ed|m?ing)?[ _-]?(?:out|over)|sum(?:m?ed|m?ing)? \w{1,60} out|summing"
        r"|marginali[sz]|eliminat(?:e|ing)"
    ),
    "normalize": r"(?:re-?)?normali?[sz]",
}
_HEADING = re.compile(
    "(?<![a-z])(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _KEYWORDS.items()) + ")"
)
RESULT = re.compile(
    r"[\W_]{0,9}(?:the )?(?:results?|resulting (?:factor|table)|output|gives)\b"
    r"([^:=]*)(?:[:=](.*))?|(?:=|=>|->|→)$",
    re.IGNORECASE,
)


class Reference(NamedTuple):
    """An input that a step names, and does not print."""

    text: str
    variables: tuple[str, ...] | None
    """None if only its name is known."""
    unshown_at: int = 0
    """The line of the step that made it, if that step has no table."""
    table: PrintedTable | None = None
    """Where the trace printed it earlier."""
    is_given: bool = False
    """Whether that table is in no step, as the network's tables are."""


class Step(NamedTuple):
    number: int
    line: int
    heading: str
    operations: tuple[Operation, ...]
    """Those that the heading names, in its order."""
    inputs: tuple[PrintedTable, ...]
    result: PrintedTable
    named: tuple[Reference, ...] | None = None
    """None if it prints all its inputs. Empty if it leaves them to the method."""
    in_prose: bool = False
    """Whether its heading may also name factors that are not inputs."""
    observed: frozenset[str] = frozenset()
    """The variables, in lower case, that the trace has said by now that it restricts."""

    def __str__(self) -> str:
        heading = self.heading if len(self.heading) <= 60 else f"{self.heading[:57]}..."
        return f'Step {self.number} ("{heading}", line {self.line})'


class Unread(NamedTuple):
    line: int
    why: str


@dataclass(frozen=True)
class Printout:
    lines: list[str]
    steps: tuple[Step, ...] = ()
    stated: tuple[Step, ...] = ()
    """The steps that have a `Result:`. Any other may really be a title above a list of factors."""
    unread: tuple[Unread, ...] = ()
    """Blocks that lack a table, and so are not steps."""
    last: PrintedTable | None = None

    def excerpt(self, line: int) -> Excerpt:
        first = max(1, line - 6)
        shown = tuple(text[:200] for text in self.lines[first - 1 : line + 3])
        return Excerpt(shown, first, line, "Your trace")


@dataclass
class _Block:
    heading: Line
    operations: tuple[Operation, ...]
    inputs: list[PrintedTable] = field(default_factory=list)
    results: list[PrintedTable] | None = None
    """None until a `Result:` line."""
    borrowed: bool = False
    """Whether the heading is that of the block before."""


def read_printout(printed: str) -> Printout:
    if len(printed) > MAX_CHARACTERS:
        why = f"The trace is over {MAX_CHARACTERS:,} characters long. Print only the steps."
        return Printout([], unread=(Unread(0, why),))
    texts = _COLOUR.sub("", printed).removeprefix("\ufeff").splitlines()
    blocks, last = _blocks(numbered_lines(texts))
    joined = _joined(blocks)
    unread = []
    for block in joined:
        line = block.heading.number
        if block.results is not None and not (block.borrowed or (block.inputs and block.results)):
            side = 'after "Result:"' if block.inputs else 'between its heading and "Result:"'
            why = f"The step on line {line} has no table that could be read {side}. {TABLE_FORM}"
            unread.append(Unread(line, why))
    stated = _steps(block for block in blocks if block.results)
    return Printout(texts, _steps(joined), stated, tuple(unread), last)


def numbered_lines(texts: list[str]) -> list[Line]:
    stripped = enumerate(map(str.strip, texts), 1)
    return [Line(*line) for line in stripped if 0 < len(line[1]) <= _MAX_LINE]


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
    found = ", ".join(f"{counts[name]} {name}" for name in _KEYWORDS)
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


def _blocks(lines: list[Line]) -> tuple[list[_Block], PrintedTable | None]:
    blocks: list[_Block] = []
    last, at = None, 0
    while at < len(lines):
        line = lines[at]
        table, at = read_table(lines, at) or (None, at + 1)
        if table is None and (marker := RESULT.match(line.text)):
            _begin_results(blocks)
            # In "Result 2:" the number is a label.
            stated = marker[1] if marker[2] is None else marker[2]
            table = read_constant(Line(line.number, stated or ""))
        elif table is None and (operations := named_operations(line.text)):
            blocks.append(_Block(line, operations))
        if table is None:
            continue
        block = blocks[-1] if blocks else None
        # A lone number outside a step, such as a timing, is a debug line and not the answer.
        if table.row_lines != (table.line,) or last is None or (block and block.results == []):
            last = table
        if block:
            (block.inputs if block.results is None else block.results).append(table)
    return blocks, last


def _begin_results(blocks: list[_Block]) -> None:
    if len(blocks) > 1 and not blocks[-1].inputs and blocks[-1].results is None:
        before = blocks[-2]
        if before.inputs and before.results is None:
            # What looked like a heading was a remark in the middle of the step before.
            blocks.pop()
    if not blocks:
        return
    block = blocks[-1]
    if block.results is None:
        block.results = []
    elif block.results:
        blocks.append(_Block(block.heading, block.operations, block.results[1:], [], True))
        del block.results[1:]


def _joined(blocks: list[_Block]) -> list[_Block]:
    """Joins each step that a line such as "multiplied by" or "Product:" has cut in two."""
    joined = blocks[:1]
    for block in blocks[1:]:
        before = joined[-1]
        same = before.operations[0] in block.operations and before.inputs and not before.results
        if same and before.results == [] and block.results is None:
            joined[-1] = replace(before, results=block.inputs)
        elif same and before.results is None and _is_part(before) and _is_part(block):
            joined[-1] = replace(before, inputs=before.inputs + block.inputs, results=block.results)
        else:
            joined.append(block)
    return joined


def _is_part(block: _Block) -> bool:
    if block.results is None:
        return 0 < len(block.inputs) < (3 if block.operations[0] == "multiply" else 2)
    return block.operations[0] == "multiply" and len(block.inputs) == 1


def _steps(blocks: Iterable[_Block]) -> tuple[Step, ...]:
    found = ((block, operands) for block in blocks for operands in _operands(block))
    return tuple(
        Step(number, *block.heading, block.operations, *operands)
        for number, (block, operands) in enumerate(found, 1)
    )


@lru_cache(maxsize=1024)
def named_operations(text: str) -> tuple[Operation, ...]:
    found = [match.lastgroup for match in _HEADING.finditer(text.lower())]
    return tuple(sorted((name for name in _KEYWORDS if name in found), key=found.index))


def _operands(block: _Block) -> Iterator[tuple[tuple[PrintedTable, ...], PrintedTable]]:
    """The inputs and the result of each step in a block. Further tables are debug output."""
    operation, inputs, results = block.operations[0], block.inputs, block.results
    if results is None:
        inputs, results = inputs[:-1], inputs[-1:]
    if not inputs or not results:
        return
    if operation == "restrict" and len(inputs) > 1:
        inputs = [table for table in inputs if table.columns] or inputs
        if len(inputs) <= len(results):
            yield from (((table,), result) for table, result in zip(inputs, results, strict=False))
            return
    if (block.results is not None and not block.borrowed) or has_step_columns(
        operation, inputs, results[0]
    ):
        yield tuple(inputs), results[0]


def has_step_columns(
    operation: Operation, inputs: list[PrintedTable], result: PrintedTable
) -> bool:
    """Whether tables have the columns of a step, and not of a banner with a list of factors."""
    before = {name.lower() for table in inputs for name in table.columns}
    after = {name.lower() for name in result.columns}
    if operation == "multiply":
        return len(inputs) > 1 and after == before
    return len(inputs) == 1 and (after == before if operation == "normalize" else after < before)
