"""Reading a whole network file, strictly or leniently."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bayeskit.netfile.blocks import (
    OPENING,
    Block,
    Fault,
    Line,
    is_field,
    read_blocks,
    read_lines,
    split_lines,
    split_names,
)
from bayeskit.netfile.variables import NetworkError, Variable, VariableReader
from bayeskit.network import Network, find_cycle
lazy from bayeskit.netfile.fragments import expand
lazy from bayeskit.netfile.informal.reading import read_fragments, read_informally

FORMAT = 1
MOST_ENTRIES = 5_000_000

_VERSION = re.compile(r"format\s*[:=]\s*(\d{1,9})", re.IGNORECASE)
_FRAGMENT = re.compile(rf"^[ \t]*{OPENING.pattern}", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Reading:
    variables: dict[str, Variable]
    faults: tuple[NetworkError, ...] = ()
    """Errors that do not belong to one variable, such as a cycle."""
    ignored: tuple[NetworkError, ...] = ()
    """Remarks and working, which are not part of the network."""

    @property
    def errors(self) -> list[NetworkError]:
        own = [error for variable in self.variables.values() for error in variable.errors]
        distinct = {str(error): error for error in (*own, *self.faults)}
        return sorted(distinct.values(), key=lambda error: error.line)

    @property
    def network(self) -> Network | None:
        """The whole network, unless there are errors."""
        nodes = {name: node for name, each in self.variables.items() if (node := each.node)}
        return None if self.errors else Network(nodes)


def read_network(text: str, origin: str = "network") -> Network:
    """Read a whole network, or raise a `NetworkError` for the first thing that is wrong.

    >>> read_network("Rain\\nparents: none\\nRain Prob\\n1 5%").nodes["Rain"].table
    (0.95, 0.05)
    """
    reader = VariableReader(origin, {}, MOST_ENTRIES)
    try:
        blocks, ignored, faults = _documented_blocks(text, {}, MOST_ENTRIES)
    except Fault as fault:
        raise NetworkError(origin, fault.line, fault.cause) from None
    variables = reader.read(blocks)
    reading = _reading(origin, variables, faults, ignored + reader.ignored)
    network = reading.network
    if network is None or reading.ignored:
        _check_bare_names(text, blocks, origin)
        # A fault in a fragment is often why something else cannot be found.
        first = min([*reading.errors, *reading.ignored], key=lambda error: error.line)
        raise next(iter(reading.faults), first)
    return network


def read_leniently(
    text: str,
    origin: str = "network",
    expected: Mapping[str, tuple[str, ...]] | None = None,
    most_entries: int = MOST_ENTRIES,
    own_names: bool = False,
) -> Reading:
    """Read a network as a student may write it. It never raises, and a bad row costs that row.

    `expected` holds the states of the variables that the file should have. They take those
    spellings, have those states unless they list their own, and may be parents even if absent.
    With `own_names`, a variable with a short name is not taken for one of those.
    """
    expected = expected or {}
    try:
        if not _FRAGMENT.search(text):
            _check_format(text)
            return _reading(
                origin, *read_informally(text, origin, expected, most_entries, own_names)
            )
        blocks, ignored, faults = _documented_blocks(text, expected, most_entries)
    except Fault as fault:
        return Reading({}, (NetworkError(origin, fault.line, fault.cause),))
    reader = VariableReader(origin, expected, most_entries)
    variables, doubts, remarks = read_fragments(text, blocks, ignored, reader)
    return _reading(origin, variables, faults + doubts, remarks)


def _reading(
    origin: str, variables: dict[str, Variable], faults: list[Fault], ignored: list[Fault]
) -> Reading:
    if not variables and not faults:
        cause = "there is no variable here. Each is a name, a 'parents:' line and a table."
        faults.append(Fault(1, cause))
    if cycle := find_cycle({name: each.parents or () for name, each in variables.items()}):
        cause = f"the arcs form a cycle: {' -> '.join(cycle)}."
        faults.append(Fault(variables[cycle[0]].line, cause))
    errors, passed = (
        tuple(NetworkError(origin, fault.line, fault.cause) for fault in each)
        for each in (faults, ignored)
    )
    return Reading(variables, errors, passed)


def _documented_blocks(
    text: str, expected: Mapping[str, tuple[str, ...]], most_entries: int
) -> tuple[list[Block], list[Fault], list[Fault]]:
    """The blocks with fragments written out, the lines outside them, and the fragments' faults."""
    items, faults = read_blocks(text, expected), []
    if any(isinstance(item, Line) and OPENING.match(item.text) for item in items):
        expansion = expand(items, expected, most_entries // 50)
        items, faults = expansion.items, expansion.faults
    blocks, ignored = [], []
    for item in items:
        if isinstance(item, Block):
            blocks.append(item)
        elif _VERSION.fullmatch(item.text):
            _check_format(item.text, item.number)
        elif is_field(item):
            ignored.append(Fault(item.number, "a variable's name is missing above this line."))
        elif blocks:
            ignored.append(Fault(item.number, "this line is not part of any variable."))
    return blocks, ignored, faults


def _check_bare_names(text: str, blocks: list[Block], origin: str) -> None:
    """A name with no field below it starts no block, so it would seem to be missing."""
    listed = (block.fields["parents"].text for block in blocks if "parents" in block.fields)
    parents = {name.casefold() for names in listed for name in split_names(names)}
    missing = parents - {"none", *(block.name.casefold() for block in blocks)}
    for line in read_lines(text):
        if (name := line.text.rstrip(":")).casefold() in missing:
            cause = f"{name} has no 'parents:' line. Write 'parents: none' and its table below it."
            raise NetworkError(origin, line.number, cause)


def _check_format(text: str, first: int = 1) -> None:
    for number, line in enumerate(split_lines(text), first):
        if (version := _VERSION.fullmatch(line.strip())) and int(version[1]) != FORMAT:
            raise Fault(number, f"this is format {version[1]}; only {FORMAT} can be read.")
