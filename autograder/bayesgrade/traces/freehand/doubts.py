"""Finds the parts of a trace that were not read for certain, and says what to write instead."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bayesgrade.traces.freehand.blocks import DECIMAL, Block
from bayesgrade.traces.freehand.captions import Name, only_constants
from bayesgrade.traces.freehand.columns import (
    adds_up,
    constant_columns,
    folded,
    is_conditional,
    is_whole,
)
from bayesgrade.traces.freehand.layouts import UNNAMED, Shown
from bayesgrade.traces.freehand.rows import read_value
from bayesgrade.traces.printouts import STEP_FORM, TABLE_FORM, Step, Unread
from bayesgrade.traces.tables import PrintedTable


def nested(line: int) -> Unread:
    return Unread(line, f"Line {line} has several steps in one formula. {STEP_FORM}")


def no_heading(line: int) -> Unread:
    return Unread(line, f"Nothing says how the table on line {line} was made. {STEP_FORM}")


def no_header(line: int) -> Unread:
    return Unread(line, f"The table on line {line} does not name its variables. {TABLE_FORM}")


def no_result(line: int) -> Unread:
    why = f"The step on line {line} has no resulting table that could be read."
    return Unread(line, f"{why} {TABLE_FORM}")


def spoilt(table: PrintedTable) -> Unread:
    return Unread(table.line, f"The table on line {table.line} could not be read. {table.fault}")


def two_answers(first: int, line: int) -> Unread:
    return Unread(line, f"Lines {first} and {line} give different answers. Keep one of them.")


def in_no_step(tables: Iterable[Shown], steps: Sequence[Step]) -> Iterator[Unread]:
    """A starting table may be given anywhere. Any other needs a heading."""
    product = steps[-1].result.columns if steps and steps[-1].operations == ("multiply",) else ()
    for table, name, *_ in tables:
        is_part = not is_whole(table) or (name and folded(name.scope) > folded(table.columns))
        is_start = is_conditional(table) or (is_part and not steps)
        may_be_sum = folded(table.columns) < folded(product)
        if table.columns and (may_be_sum or not is_start) and not (name and name.is_probability):
            yield no_heading(table.line)


def in_step(step: Step, name: Name | None, settings: Mapping[str, int]) -> Iterator[Unread]:
    result = step.result
    stated = folded(name.free) if name and not name.is_probability else frozenset()
    if name and stated - step.observed - folded(result.columns):
        why = f"The table on line {result.line} does not have the variables of {name.text}."
        yield Unread(result.line, f"{why} {TABLE_FORM}")
    for each in step.named or ():
        if each.unshown_at:
            yield no_result(each.unshown_at)
    if step.named is None or step.operations == ("restrict",):
        return
    if partial := [x for x in constant_columns(result) if x.lower() not in step.observed]:
        why = (
            f"The table on line {result.line} has rows for only one value of {partial[0]}. "
            f"Write a row for every value. {TABLE_FORM}"
        )
        yield Unread(result.line, why)
    before = folded(name for each in step.named for name in each.variables or ())
    is_sure = step.named and not step.in_prose and not step.inputs
    extra = [x for x in result.columns if x.lower() not in before]
    if is_sure and extra and all(each.variables is not None for each in step.named):
        names = ", ".join(each.text for each in step.named)
        why = f"The step on line {step.line} gives a table with {extra[0]}, from only {names}."
        yield Unread(step.line, f"{why} Name all its inputs. {STEP_FORM}")
    lost = before - folded(result.columns) - step.observed - settings.keys()
    if is_sure and lost and "sumout" not in step.operations:
        why = f"The step on line {step.line} removes a variable, but does not say how."
        yield Unread(step.line, f"{why} {STEP_FORM}")
    if unsaid := (before - folded(result.columns) - step.observed) & settings.keys():
        why = (
            f"The step on line {step.line} removes {min(unsaid).upper()}, but no step restricts "
            'it. Add a step such as "f2(A) = restrict f1 to B = 1", with its table.'
        )
        if "sumout" not in step.operations or not any(
            name in step.heading.lower().partition("(")[0] for name in unsaid
        ):
            yield Unread(step.line, why)


def left_over(
    blocks: Sequence[Block],
    steps: Sequence[Step],
    tables: Sequence[PrintedTable],
    mentions: Counter[str],
) -> list[Unread]:
    """The numbers that are in no table, where they could be a step or a part of one."""
    if not steps:
        return []
    found = []
    values = {
        round(x.value, places) for each in tables for x in each.numbers for places in range(2, 7)
    }
    values |= {round(sum(x.value for x in each.numbers), 6) for each in tables}
    results = {step.result.line for step in steps}
    unfinished = not adds_up(steps[-1].result) or not steps[-1].result.columns
    for block in blocks:
        heading = block.heading
        lines = list(block.unused)
        if heading and not block.tables and DECIMAL.search(heading.line.text):
            lines.insert(0, heading.line)
        read = {number for each in block.tables for number in each.table.row_lines}
        lines = list({x.number: x for x in lines if x.number not in read}.values())
        lines = [line for line in lines if not only_constants(line.text)]
        numbers = [(line, DECIMAL.findall(line.text)) for line in lines]
        new = [line for line, texts in numbers if texts and _rounded(texts[-1]) not in values]
        is_step = bool(heading and heading.operations and not heading.is_title)
        if is_step and not block.tables:
            is_missed = block.marker is not None or sum(len(x) for _, x in numbers) > 1
            is_missed &= bool(new) or block.marker is not None or _only_restricts(block)
            doubted = (lines or [heading.line] if heading else []) if is_missed else []
        else:
            doubted = new if len(new) > 1 and new[0].number > steps[0].line else []
        if unfinished:
            doubted = doubted or [x for x in new if x.number > steps[-1].result.line]
        for each in block.tables:
            table = each.table
            if table.line in results and not is_whole(table) and table.rows:
                doubted = doubted or [x for x in lines if x.number > table.line][:1]
        found += [
            Unread(line.number, f"Line {line.number} could not be read. {TABLE_FORM}")
            for line in doubted
        ]
    for step in steps:
        columns = step.result.columns
        if len(steps) > 1 and any(mentions[x.lower()] < 2 or x == UNNAMED for x in columns):
            found.append(no_header(step.result.line))
    last = steps[-1]
    fixing = [step for step in steps if folded(last.result.columns) & step.observed]
    if (fixing or not last.result.columns) and len(steps) > 1 and last.operations != ("restrict",):
        line = (fixing or [last])[0].line
        why = f"From line {line}, the trace has only one value of the variable that is asked for."
        found.append(Unread(line, f"{why} Keep rows for each of its values. {TABLE_FORM}"))
    return found


def _only_restricts(block: Block) -> bool:
    """A restriction makes no new number, so its numbers are all in other tables."""
    return bool(block.heading and "restrict" in block.heading.operations)


def _rounded(text: str) -> float | None:
    number = read_value(text)
    return round(number.value, 6) if number else None
