"""The steps of a trace, and how they are read from the layout that `bayeskit.trace` prints."""

import re
from collections.abc import Iterable, Iterator
from copy import replace
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from bayesgrade.result import Excerpt
from bayesgrade.traces.tables import Line, PrintedTable, read_constant, read_table

Operation = Literal["restrict", "multiply", "sumout", "normalize"]

MAX_CHARACTERS = 4_000_000
TABLE_FORM = 'A table is a header such as "A B Prob", then rows such as "1 0 0.25".'
STEP_FORM = (
    'Give each step a heading such as "f2(A) = restrict f1 to B = 1", "f4(A) = multiply f2, f3", '
    '"f6(A) = sum out B from f5" or "f7(A) = normalize f6", and then its resulting table.'
)
_MAX_LINE = 1000
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}[mK]")

KEYWORDS: dict[Operation, str] = {
    "restrict": r"re?str?ict|condition(?:ed|ing)?\b(?! *:)|observ(?:e|ing)\b|slic(?:e|ing)",
    "multiply": r"mult(?:i|p|l|\b)|mutip|mutlip|mulitp|product|join(?:ed|ing)?\b",
    "sumout": (
        r"sum(?:s|m?ed|m?ing)?[ _-]?(?:out|over)|sum(?:m?ed|m?ing)? \w{1,60} out|summing"
        r"|marginali[sz]|eliminat(?:e|ing)"
    ),
    "normalize": r"(?:re-?)?normali?[sz]",
}
_HEADING = re.compile(
    "(?<![a-z])(?:" + "|".join(f"(?P<{name}>{words})" for name, words in KEYWORDS.items()) + ")"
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


class Printout(Struct, frozen=True):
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
    return tuple(sorted((name for name in KEYWORDS if name in found), key=found.index))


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
