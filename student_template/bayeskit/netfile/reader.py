"""From the blocks of a network file to its variables, each with its own error."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import prod
from typing import Literal

from bayeskit.names import find_name, nearest
from bayeskit.netfile.blocks import Block, Fault, Line, is_field, read_blocks, split_names
from bayeskit.netfile.rows import Family, header_variables
from bayeskit.netfile.tables import Table, implied_states, read_table
from bayeskit.network import Network, Node, find_cycle

FORMAT = 1
LONGEST_FILE = 100_000_000
MOST_ENTRIES = 5_000_000

Kind = Literal["chance", "decision", "utility"]
_KINDS: dict[str, Kind] = {"chance": "chance", "decision": "decision", "utility": "utility"}
_NO_PARENTS = re.compile(r"[(\[{]?\s*(none|no parents?|nil|null|n/a|-+|–|—|∅|)\s*[)\]}]?\.?", re.I)


class NetworkError(ValueError):
    """Reads `origin:line: cause`."""

    def __init__(self, origin: str, line: int, cause: str) -> None:
        super().__init__(origin, line, cause)
        self.origin, self.line, self.cause = origin, line, cause

    def __str__(self) -> str:
        return f"{self.origin}:{self.line}: {self.cause}"


@dataclass(frozen=True)
class Variable:
    """As much of a variable as could be read. A table that is no distribution is still kept."""

    name: str
    line: int
    kind: Kind = "chance"
    states: tuple[str, ...] = ()
    parents: tuple[str, ...] | None = None
    table: tuple[float, ...] | None = None
    slack: dict[int, float] = field(default_factory=dict)
    """By place in `table`, the rounding of a value that was worked out from the rest of its row."""
    error: NetworkError | None = None
    blank: bool = False
    """Whether the error is just that something is not filled in yet."""

    @property
    def node(self) -> Node | None:
        if self.error or self.parents is None or self.table is None:
            return None
        return Node(self.name, self.states, self.parents, self.table, self.kind)


@dataclass(frozen=True)
class Reading:
    variables: dict[str, Variable]
    faults: tuple[NetworkError, ...] = ()
    """What is wrong with no variable in particular, such as a cycle."""
    ignored: tuple[NetworkError, ...] = ()
    """Lines that were passed over, which stop nothing from being read."""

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
        raise min([*reading.errors, *reading.ignored], key=lambda error: error.line)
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
    try:
        if len(text) > LONGEST_FILE:
            raise Fault(1, f"the file is longer than {LONGEST_FILE:,} characters.")
        items = read_blocks(text, expected)
        blocks, ignored = _blocks(items)
    except Fault as fault:
        return Reading({}, (NetworkError(origin, fault.line, fault.cause),))
    reader = _Reader(origin, expected, most_entries, ignored)
    variables = reader.read(blocks)
    faults = []
    if not variables:
        cause = "there is no variable here. Each is a name, a 'parents:' line and a table."
        faults.append(NetworkError(origin, 1, cause))
    if cycle := find_cycle({name: each.parents or () for name, each in variables.items()}):
        cause = f"the arcs form a cycle: {' -> '.join(cycle)}."
        faults.append(NetworkError(origin, variables[cycle[0]].line, cause))
    passed = tuple(NetworkError(origin, fault.line, fault.cause) for fault in reader.ignored)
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


class _Reader:
    """Reads every variable's parents and states, and only then the tables that refer to them."""

    def __init__(
        self, origin: str, expected: Mapping[str, tuple[str, ...]], room: int, ignored: list[Fault]
    ) -> None:
        self.origin, self.expected, self.room, self.ignored = origin, expected, room, ignored
        self.states: dict[str, tuple[str, ...]] = dict(expected)
        self.variables: dict[str, Variable] = {}
        self.blocks: dict[str, Block] = {}
        self.spelled: dict[str, list[str]] = {}

    def read(self, blocks: list[Block]) -> dict[str, Variable]:
        for block in blocks:
            self._declare(block)
        for stage in (self._outline, self._tabulate):
            for name, block in self.blocks.items():
                try:
                    if not self.variables[name].error:
                        stage(name, block)
                except Fault as fault:
                    self._fail(name, fault)
        return self.variables

    def _update(self, name: str, **changes: object) -> None:
        self.variables[name] = replace(self.variables[name], **changes)  # type: ignore[arg-type]

    def _fail(self, name: str, fault: Fault, blank: bool = False) -> None:
        self._update(name, error=NetworkError(self.origin, fault.line, fault.cause), blank=blank)

    def _declare(self, block: Block) -> None:
        name = find_name(block.variable, self.expected) or block.variable
        if name in self.blocks and _is_untouched(block):
            return
        if name in self.blocks and not _is_untouched(self.blocks[name]):
            first = self.blocks[name].line
            self._fail(name, Fault(block.line, f"{name} is here twice; see line {first} too."))
            return
        self.blocks[name] = block
        self.variables[name] = Variable(name, block.line)
        self.states.setdefault(name, ())

    def _outline(self, name: str, block: Block) -> None:
        kind = _kind(block)
        states = () if kind == "utility" else _listed_states(block) or self.states[name]
        self.states[name] = states
        self._update(name, kind=kind, states=states)
        if block.faults:
            raise block.faults[0]
        parents = self._parents(name, block, kind)
        if parents is None:
            self._fail(name, Fault(block.line, f"{name} is not filled in yet."), blank=True)
            return
        self.spelled[name] = list(parents)
        if not states and kind != "utility":
            family = Family(block.name, (), dict.fromkeys(parents, ()))
            self.states[name] = implied_states(family, [] if "rule" in block.fields else block.body)
        self._update(name, parents=tuple(parents.values()), states=self.states[name])

    def _parents(self, name: str, block: Block, kind: Kind) -> dict[str, str] | None:
        """The network's name for each parent, by the name that the block's table uses."""
        valid = block.binding or self.states
        line = block.fields.get("parents", Line(block.line, ""))
        if line.text in ("", "?"):
            if kind == "decision" and not line.text:
                return {}
            if not _written(block):
                return None
            typed = header_variables(block.name if block.binding else name, block.body, valid)
        elif _NO_PARENTS.fullmatch(line.text):
            return {}
        else:
            typed = split_names(line.text)
            if len(typed) == 1 and find_name(typed[0], valid) is None:
                words = typed[0].split()
                typed = words if any(find_name(word, valid) for word in words) else typed
        parents: dict[str, str] = {}
        for each in typed:
            found = find_name(each, valid)
            if found is None:
                cause = f"{name} has the parent '{each}', but there is no such variable."
                raise Fault(line.number, cause + nearest(each, valid))
            parent = block.binding.get(found, found)
            if parent == name or parent in parents.values():
                how = "its own parent" if parent == name else f"given the parent {parent} twice"
                raise Fault(line.number, f"{name} is {how}.")
            parents[found] = parent
        return parents

    def _tabulate(self, name: str, block: Block) -> None:
        variable = self.variables[name]
        if variable.kind == "decision":
            if _written(block):
                raise Fault(block.body[0].number, f"{name} is a decision, so it has no table.")
            self._update(name, table=())
            return
        if not _written(block):
            self._fail(name, Fault(block.line, f"{name}'s table is not filled in yet."), blank=True)
            return
        family = self._family(name, block)
        size = prod(map(len, family.parents.values())) * max(len(family.states), 1)
        if size > self.room:
            raise Fault(block.line, f"{name}'s table would make the network too large.")
        table = self._table(family, block)
        self.room -= size
        self._update(name, table=table.values, slack=table.slack)
        for line in table.ignored:
            self.ignored.append(Fault(line.number, f"this line is not a row of {name}'s table."))
        if table.fault:
            raise table.fault

    def _family(self, name: str, block: Block) -> Family:
        variable = self.variables[name]
        parents = {}
        for spelled, parent in zip(self.spelled[name], variable.parents or (), strict=True):
            if parent in self.variables and self.variables[parent].kind == "utility":
                raise Fault(block.line, f"{parent} is a utility, so it cannot be {name}'s parent.")
            parents[spelled] = self.states[parent] or ("0", "1")
        return Family(block.name, variable.states, parents, variable.kind == "utility")

    def _table(self, family: Family, block: Block) -> Table:
        return read_table(family, [line for line in block.body if line.text != "?"], block.line)


def _written(block: Block) -> bool:
    return any(line.text != "?" for line in block.body)


def _is_untouched(block: Block) -> bool:
    return (
        not _written(block)
        and block.fields.get("parents", Line(0, "?")).text == "?"
        and ("kind" not in block.fields)
    )


def _kind(block: Block) -> Kind:
    line = block.fields.get("kind")
    if line is None:
        return "utility" if "utilities" in block.fields else "chance"
    if line.text.lower() not in _KINDS:
        cause = f"a kind is chance, decision or utility, not '{line.text}'."
        raise Fault(line.number, cause + nearest(line.text, _KINDS))
    return _KINDS[line.text.lower()]


def _listed_states(block: Block) -> tuple[str, ...]:
    line = block.fields.get("states")
    if line is None or line.text in ("", "?"):
        return ()
    states = split_names(line.text)
    if len(states) == 1 and '"' not in line.text:
        states = re.split(r"[\s/]+", states[0])
    if len(set(states)) < len(states):
        raise Fault(line.number, f"{block.name} lists a state twice.")
    return tuple(states)
