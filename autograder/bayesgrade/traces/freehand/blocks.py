"""Groups a trace's tables under the headings that they belong to."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

from bayesgrade.traces.freehand.captions import Caption, Name
from bayesgrade.traces.freehand.columns import folded
from bayesgrade.traces.freehand.layouts import UNNAMED, Shown
from bayesgrade.traces.printouts import has_step_columns
from bayesgrade.traces.tables import Line

DECIMAL = re.compile(r"(?<![\w.])(?:\d*\.\d+(?:e-?\d+)?%?|0,\d{2,}|\d+/\d+|\d+%)")
_CONSTANT = re.compile(r"^(?:constant|scalar|value|prob\w*)\W*$", re.IGNORECASE)


@dataclass
class Block:
    heading: Caption | None
    """None for the tables before the first heading."""
    tables: list[Shown] = field(default_factory=list)
    marker: int | None = None
    """How many of the tables come before `Result:`."""
    awaits_result: bool = False
    """Whether no table has been read after `Result:`."""
    unused: list[Line] = field(default_factory=list)
    """The lines that have numbers and are not part of a table."""
    names: list[Name] = field(default_factory=list)
    """The factors that are named with no table."""


def read_blocks(items: Iterable[Caption | Shown]) -> list[Block]:
    blocks = [Block(None)]
    label: Caption | None = None
    remark: Line | None = None
    for item in items:
        block = blocks[-1]
        if isinstance(item, Shown):
            # In `Z = 0.3` or `Time taken: 0.3`, the number is not a factor.
            if remark and remark.number == item.table.line and not item.table.columns:
                text = f"{remark.text} {item.table.numbers[0].text}"
                block.unused.append(Line(remark.number, text))
            else:
                name = label.result if label else item.name
                _add_table(blocks, item._replace(name=name, after_words=bool(remark)))
            label = remark = None
            continue
        if label and label.result and (item.result or item.operations or item.aliases):
            block.names.append(label.result)
            label = None
        remark = None
        if block.heading and _adds_to_heading(block, item):
            block.heading = block.heading._replace(
                inputs=block.heading.inputs or item.inputs,
                settings=block.heading.settings + item.settings,
                is_prose=True,
            )
        elif _continues(block, item):
            if item.is_marker and block.marker is None:
                block.marker = len(block.tables)
                block.awaits_result = not DECIMAL.search(item.line.text)
            if item.result:
                label = item
            elif not item.is_marker and not item.operations and re.search(r"\w", item.line.text):
                remark = None if _CONSTANT.search(item.line.text) else item.line
            if DECIMAL.search(item.line.text):
                block.unused.append(item.line)
        else:
            blocks.append(Block(item))
            label = None
        if "normalize" in item.operations and not (item.result and item.result.is_probability):
            remark = item.line
    return blocks


def _adds_to_heading(block: Block, caption: Caption) -> bool:
    """Whether a line such as `Inputs: f1, f2` or `Evidence: A = 1` is part of the one above."""
    heading = block.heading
    if not heading or not heading.operations or heading.result or block.tables or caption.result:
        return False
    if caption.is_title:
        return heading.operations == ("restrict",) and not caption.inputs
    return bool(caption.inputs) and not caption.operations


def _continues(block: Block, caption: Caption) -> bool:
    """Whether a line is part of the step before it, and not the heading of a new one."""
    if caption.inputs or caption.aliases:
        return False
    if not caption.operations:
        return True
    heading = block.heading
    if heading is None or caption.settings or block.marker not in (None, len(block.tables)):
        return False
    # Such as `Product:` or `normalizing constant is 0.3`, in the middle of a step.
    is_same = caption.operations == heading.operations
    return is_same and not block.tables and bool(heading.inputs) and not heading.result


def _add_table(blocks: list[Block], shown: Shown) -> None:
    if _is_finished(blocks[-1], shown):
        blocks.append(Block(None))
    blocks[-1].tables.append(shown)
    blocks[-1].awaits_result = False


def _is_finished(block: Block, shown: Shown) -> bool:
    """Whether a table comes after the end of a step, and so is not part of it."""
    heading, name = block.heading, shown.name
    if heading is None:
        return False
    if not heading.operations:
        is_another = heading.result and name and heading.result.key != name.key
        return bool(block.tables or (is_another and name and not name.is_probability))
    if heading.result and block.tables and block.marker is None:
        return True
    has_result = block.marker is not None and block.marker < len(block.tables)
    return has_result and "restrict" not in heading.operations


def with_result(heading: Caption, shown: Shown, known: Container[str]) -> Caption:
    """In `Sum out B: f3(A)`, only the table tells that the last name is the result's."""
    if heading.result or not heading.inputs or heading.inputs[-1].key in known:
        return heading
    *others, last = heading.inputs
    table, name = shown.table, shown.name
    if name and name.key and name.key == last.key:
        is_result = True
    elif last.scope is None or (last.fixed and not last.is_probability):
        is_result = False
    elif UNNAMED in table.columns:
        is_result = heading.ends_in_label and len(table.rows) == 2 ** len(last.free or ())
    else:
        is_smaller = heading.operations in (("sumout",), ("restrict",)) and not last.fixed
        is_result = (heading.ends_in_label or is_smaller) and (
            folded(last.free) == folded(table.columns)
        )
    return heading._replace(inputs=tuple(others), result=last) if is_result else heading


def shows_inputs(heading: Caption, shown: Sequence[Shown], marker: int | None) -> bool:
    """Whether the tables of a block are the inputs of one step, and then its result."""
    *inputs, result = (each.table for each in shown)
    if not inputs or not heading.operations or any(UNNAMED in each.columns for each in inputs):
        return False
    operation = heading.operations[0]
    may_have_two_results = len(heading.operations) > 1 or "liminat" in heading.line.text.lower()
    if (may_have_two_results or heading.is_title) and len(inputs) == 1:
        return False
    if operation == "multiply" and len(inputs) == 1 and len(heading.inputs) < 2:
        return False
    if operation == "restrict" and len(inputs) > 1:
        return False
    if marker == len(inputs):
        return True
    is_copied = len(heading.inputs) in (0, len(inputs)) and operation != "restrict"
    return is_copied and has_step_columns(operation, inputs, result)
