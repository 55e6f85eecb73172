"""Reading a whole network file, strictly or leniently."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from bayeskit.netfile.blocks import OPENING, Block, Fault, Line, is_field, read_blocks
from bayeskit.netfile.variables import NetworkError, Variable, VariableReader
from bayeskit.network import Network, find_cycle
lazy from bayeskit.netfile.fragments import expand

FORMAT = 1
MOST_ENTRIES = 5_000_000


@dataclass(frozen=True)
class Reading:
    variables: dict[str, Variable]
    faults: tuple[NetworkError, ...] = ()
    """Errors that do not belong to one variable, such as a cycle."""
    ignored: tuple[NetworkError, ...] = ()
    """Lines that were skipped. The rest of the file is still read."""

    @property
    def errors(self) -> list[NetworkError]:
        own = [variable.error for variable in self.variables.values() if variable.error]
        return sorted([*own, *self.faults], key=lambda error: error.line)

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
    reading = read_leniently(text, origin)
    network = reading.network
    if network is None or reading.ignored:
        # A fault in a fragment is often why something else cannot be found.
        first = min([*reading.errors, *reading.ignored], key=lambda error: error.line)
        raise next(iter(reading.faults), first)
    return network


def read_leniently(
    text: str,
    origin: str = "network",
    expected: Mapping[str, tuple[str, ...]] | None = None,
    most_entries: int = MOST_ENTRIES,
) -> Reading:
    """Read all that can be read. It never raises, and one bad table costs only that table.

    `expected` holds the states of the variables that the file should have. They take those
    spellings, have those states unless they list their own, and may be parents even if absent.
    """
    expected = expected or {}
    faults = []
    try:
        items = read_blocks(text, expected)
        if any(isinstance(item, Line) and OPENING.match(item.text) for item in items):
            expansion = expand(items, expected, most_entries // 50)
            items = expansion.items
            faults = [NetworkError(origin, fault.line, fault.cause) for fault in expansion.faults]
        blocks, ignored = _blocks(items)
    except Fault as fault:
        return Reading({}, (NetworkError(origin, fault.line, fault.cause),))
    reader = VariableReader(origin, expected, most_entries)
    variables = reader.read(blocks)
    if not variables and not faults:
        cause = "there is no variable here. Each is a name, a 'parents:' line and a table."
        faults.append(NetworkError(origin, 1, cause))
    if cycle := find_cycle({name: each.parents or () for name, each in variables.items()}):
        cause = f"the arcs form a cycle: {' -> '.join(cycle)}."
        faults.append(NetworkError(origin, variables[cycle[0]].line, cause))
    passed = tuple(
        NetworkError(origin, fault.line, fault.cause) for fault in ignored + reader.ignored
    )
    return Reading(variables, tuple(faults), passed)


def _blocks(items: list[Block | Line]) -> tuple[list[Block], list[Fault]]:
    blocks, ignored = [], []
    for item in items:
        if isinstance(item, Block):
            blocks.append(item)
        elif version := re.fullmatch(r"format\s*[:=]\s*(\d{1,9})", item.text, re.IGNORECASE):
            if int(version[1]) != FORMAT:
                raise Fault(item.number, f"this is format {version[1]}; only {FORMAT} can be read.")
        elif is_field(item):
            ignored.append(Fault(item.number, "a variable's name is missing above this line."))
        elif blocks:
            ignored.append(Fault(item.number, "this line is not part of any variable."))
    return blocks, ignored
