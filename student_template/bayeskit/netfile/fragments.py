"""Pieces of network with inputs and outputs, and the lines that use them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from bayeskit.netfile.blocks import OPENING, STATEMENT, Block, Fault, Line, split_names
from bayeskit.text.names import Names, find_name, nearest

_SIGNATURE = re.compile(r"fragment\s+(\w+)\s*\(([^()]*)\)\s*(?:->|→)(.+?):?", re.IGNORECASE)
_USE = re.compile(r"(.+?)=\s*(\w+)\s*\((.*)\)")
_REPEAT = re.compile(r"repeat\s+(\w+)\s*\((.*)\)\s*for\s+(\d{1,9})\s+to\s+(\d{1,9})", re.IGNORECASE)


@dataclass(frozen=True)
class Fragment:
    name: str
    inputs: list[str]
    outputs: list[str]
    blocks: list[Block]


@dataclass
class Expansion:
    """A file's blocks with every fragment written out, and its lines that belong to no block."""

    most: int
    fragments: dict[str, Fragment] = field(default_factory=dict)
    items: list[Block | Line] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    variables: int = 0
    names: int = 0


def expand(items: list[Block | Line], known: Collection[str], most: int) -> Expansion:
    """Write out the fragments, which may make `most` variables between them."""
    expansion = Expansion(most)
    outside = []
    rest = iter(items)
    for item in rest:
        if isinstance(item, Line) and OPENING.match(item.text):
            try:
                fragment = _define(item, _until_end(item, rest), expansion)
                expansion.fragments[fragment.name] = fragment
            except Fault as fault:
                expansion.faults.append(fault)
        else:
            outside.append(item)
    expansion.items = _write_out(outside, known, expansion)
    return expansion


def _until_end(opening: Line, rest: Iterator[Block | Line]) -> list[Block | Line]:
    inside: list[Block | Line] = []
    for item in rest:
        if isinstance(item, Line) and item.text.lower().split()[0] == "end":
            return inside
        inside.append(item)
    raise Fault(opening.number, "this fragment has no 'end' line.")


def _define(line: Line, inside: list[Block | Line], expansion: Expansion) -> Fragment:
    opening = _SIGNATURE.fullmatch(line.text)
    if not opening or not split_names(opening[3]):
        raise Fault(line.number, "start a fragment like this: fragment Name(Input) -> Output")
    name, inputs = opening[1], split_names(opening[2])
    if name in expansion.fragments:
        raise Fault(line.number, f"there are two fragments called {name}.")
    blocks = []
    for item in _write_out(inside, inputs, expansion):
        if isinstance(item, Line):
            raise Fault(item.number, f"this line is not part of any variable of {name}.")
        blocks.append(item)
    own = [block.variable for block in blocks]
    if len({*inputs, *own}) < len(inputs) + len(own):
        raise Fault(line.number, f"{name}'s inputs and variables all need different names.")
    outputs = [_known(each, own, line, f"variable of {name}") for each in split_names(opening[3])]
    return Fragment(name, inputs, outputs, blocks)


def _write_out(
    items: list[Block | Line], known: Collection[str], expansion: Expansion
) -> list[Block | Line]:
    written: list[Block | Line] = []
    uses = []
    for item in items:
        if isinstance(item, Block) or not STATEMENT.fullmatch(item.text):
            written.append(item)
            continue
        try:
            arguments, blocks = _use(item, expansion)
            uses.append((item, arguments))
            written += blocks
        except Fault as fault:
            expansion.faults.append(fault)
    variables = Names([*known, *(item.variable for item in written if isinstance(item, Block))])
    for line, arguments in uses:
        try:
            for argument in arguments:
                _known(variables.find(argument) or argument, variables, line, "variable")
        except Fault as fault:
            expansion.faults.append(fault)
            break
    return written


def _use(line: Line, expansion: Expansion) -> tuple[list[str], list[Block]]:
    """The arguments of a line that uses a fragment, and the blocks that it stands for."""
    if repeat := _REPEAT.fullmatch(line.text):
        fragment, arguments = _called(repeat[1], repeat[2], line, expansion)
        steps = range(int(repeat[3]), int(repeat[4]) + 1)
        if not steps:
            raise Fault(line.number, "the last step comes before the first.")
        _count(fragment, len(steps), line, expansion)
        blocks, inputs = [], arguments
        for step in steps:
            names = {block.variable: f"{block.variable}_{step}" for block in fragment.blocks}
            blocks += _instance(fragment, inputs, names)
            carried = [names[output] for output in fragment.outputs][: len(inputs)]
            inputs = carried + inputs[len(carried) :]
        return arguments, blocks
    if use := _USE.fullmatch(line.text):
        fragment, arguments = _called(use[2], use[3], line, expansion)
        results = split_names(use[1])
        if len(results) != len(fragment.outputs):
            outputs = ", ".join(fragment.outputs)
            raise Fault(
                line.number, f"give one name for each output of {fragment.name}: {outputs}."
            )
        _count(fragment, 1, line, expansion)
        names = {block.variable: f"{results[0]}_{block.variable}" for block in fragment.blocks}
        names |= zip(fragment.outputs, results, strict=True)
        return arguments, _instance(fragment, arguments, names)
    if line.text.lower().startswith("repeat"):
        raise Fault(line.number, "repeat a fragment like this: repeat Name(Input) for 1 to 10")
    raise Fault(line.number, "there is no fragment for this line to end, or one is still open.")


def _called(name: str, given: str, line: Line, expansion: Expansion) -> tuple[Fragment, list[str]]:
    fragment = expansion.fragments[_known(name, expansion.fragments, line, "fragment")]
    arguments = split_names(given)
    if len(arguments) != len(fragment.inputs):
        inputs = ", ".join(fragment.inputs) or "none"
        raise Fault(line.number, f"give one variable for each input of {fragment.name}: {inputs}.")
    return fragment, arguments


def _count(fragment: Fragment, copies: int, line: Line, expansion: Expansion) -> None:
    size = len(fragment.blocks)
    expansion.variables += copies * size
    expansion.names += copies * sum(len(block.binding) or 1 for block in fragment.blocks)
    expansion.names += copies * len(fragment.inputs)
    if expansion.variables > expansion.most or expansion.names > 20 * expansion.most:
        raise Fault(line.number, f"fragments may make at most {expansion.most:,} variables.")


def _instance(fragment: Fragment, arguments: list[str], own: dict[str, str]) -> list[Block]:
    names = dict(zip(fragment.inputs, arguments, strict=True)) | own

    def rebound(block: Block) -> dict[str, str]:
        inner = block.binding.items()
        return {local: names.get(find_name(outer, names) or "", outer) for local, outer in inner}

    return [replace(block, binding=rebound(block) or names) for block in fragment.blocks]


def _known(name: str, valid: Collection[str], line: Line, what: str) -> str:
    found = find_name(name, valid)
    if found is None:
        raise Fault(line.number, f"there is no {what} called '{name}'.{nearest(name, valid)}")
    return found
