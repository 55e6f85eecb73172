"""From the blocks of a network file to its variables, each with its own error."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import prod
from typing import Any, Literal

from bayeskit.netfile.blocks import Block, Fault, Line, split_names
from bayeskit.netfile.rows import Family, header_variables
from bayeskit.netfile.tables import Table, implied_states, read_table
from bayeskit.network import BOOLEAN, Node
from bayeskit.text.names import Names, nearest, unquote
lazy from bayeskit.netfile.rules import read_rule, rule_length

LINE_COST = 5
"""Reading a line of a table takes about as long as working out so many entries."""
MOST_PARENTS = 100
MOST_STATES = 1_000
MOST_SUGGESTIONS = 20

Kind = Literal["chance", "decision", "utility"]
_KINDS: dict[str, Kind] = {"chance": "chance", "decision": "decision", "utility": "utility"}
_NO_PARENTS = re.compile(r"[(\[{]? ?(none|no parents?|nil|null|n/a|-+|–|—|∅|) ?[)\]}]?\.?", re.I)
_SAME_AS = re.compile(r"same as\s+(.+)", re.IGNORECASE)


class NetworkError(ValueError):
    """Reads `origin:line: cause`."""

    def __init__(self, origin: str, line: int, cause: str) -> None:
        super().__init__(origin, line, cause)
        self.origin, self.line, self.cause = origin, line, cause

    def __str__(self) -> str:
        return f"{self.origin}:{self.line}: {self.cause}"


@dataclass(frozen=True)
class Variable:
    """As much of a variable as could be read. A table that is not a distribution is still kept."""

    name: str
    line: int
    kind: Kind = "chance"
    states: tuple[str, ...] = ()
    parents: tuple[str, ...] | None = None
    table: tuple[float, ...] | None = None
    """A row that could not be read is NaN, and then there is an error."""
    slack: dict[int, float] = field(default_factory=dict)
    """By place in `table`, the rounding of a value worked out from the rest of its row."""
    error: NetworkError | None = None
    blank: bool = False
    """Whether the error is just that something is not filled in yet."""
    further: tuple[NetworkError, ...] = ()
    """The errors after the first."""

    @property
    def errors(self) -> list[NetworkError]:
        return [self.error, *self.further] if self.error else []

    @property
    def node(self) -> Node | None:
        if self.error or self.parents is None or self.table is None:
            return None
        return Node(self.name, self.states, self.parents, self.table, self.kind)


class VariableReader:
    """Reads every variable's parents and states, and only then the tables that refer to them."""

    def __init__(
        self,
        origin: str,
        expected: Mapping[str, tuple[str, ...]],
        room: int,
        read_table: Callable[[Family, Sequence[Line], int], Table] = read_table,
    ) -> None:
        self.origin, self.expected, self.room = origin, expected, room
        self.read_table = read_table
        self.spellings = self.names = Names(expected)
        self.unknown = 0
        self.ignored: list[Fault] = []
        self.states: dict[str, tuple[str, ...]] = dict(expected)
        self.variables: dict[str, Variable] = {}
        self.blocks: dict[str, Block] = {}
        self.spelled: dict[str, list[str]] = {}
        """Each variable's parents, by the names that its table uses."""
        self.sources: dict[str, str] = {}
        """The variable whose table is used by each that says `same as`."""
        self.tables: dict[object, Table] = {}

    def read(self, blocks: list[Block]) -> dict[str, Variable]:
        for block in blocks:
            self._declare(block)
        self.names = Names(self.states)
        for stage in (self._read_parents_and_states, self._copy_table, self._tabulate):
            for name, block in self.blocks.items():
                try:
                    if not self.variables[name].error:
                        stage(name, block)
                except Fault as fault:
                    self._fail(name, fault)
        return self.variables

    def _update(self, name: str, **changes: Any) -> None:
        self.variables[name] = replace(self.variables[name], **changes)

    def _fail(self, name: str, fault: Fault, blank: bool = False) -> None:
        self._update(name, error=NetworkError(self.origin, fault.line, fault.cause), blank=blank)

    def _visible(self, block: Block) -> Names:
        return Names(block.binding) if block.binding else self.names

    def _find(self, typed: str, block: Block, line: int, role: str) -> tuple[str, str]:
        """A variable's name as the block spells it, and as the network does."""
        valid = self._visible(block)
        found = valid.find(typed)
        name = None if found is None else self.names.find(block.binding.get(found, found))
        if found is None or name is None:
            cause = f"{block.variable} {role} '{typed}', but there is no such variable."
            self.unknown += 1
            suggest = found is None and self.unknown <= MOST_SUGGESTIONS
            raise Fault(line, cause + nearest(typed, valid if suggest else ()))
        return found, name

    def _declare(self, block: Block) -> None:
        name = self.spellings.find(block.variable) or block.variable
        if name not in self.blocks or _is_untouched(self.blocks[name]):
            self.blocks[name] = block
            self.variables[name] = Variable(name, block.line)
            self.states.setdefault(name, ())
        elif not _is_untouched(block) and _wording(block) != _wording(self.blocks[name]):
            first = self.blocks[name].line
            self._fail(
                name, Fault(block.line, f"{name} is defined twice, here and on line {first}.")
            )

    def _read_parents_and_states(self, name: str, block: Block) -> None:
        self._spend(name, LINE_COST * len(block.body))
        kind = _kind(block)
        self.states[name] = () if kind == "utility" else _listed_states(block) or self.states[name]
        self._update(name, kind=kind, states=self.states[name])
        if block.faults:
            raise block.faults[0]
        parents = self._parents(name, block, kind)
        if parents is None:
            self._fail(name, Fault(block.line, f"{name} is not filled in yet."), blank=True)
            return
        self.spelled[name] = list(parents)
        if not self.states[name] and kind != "utility" and not _same_as(block):
            family = Family(block.name, (), dict.fromkeys(parents, ()))
            self.states[name] = implied_states(family, [] if _is_rule(block) else _body(block))
        if len(self.states[name]) > MOST_STATES:
            self.states[name] = ()
            self._update(name, states=())
            raise Fault(block.line, f"{name} has more than {MOST_STATES:,} states.")
        self._update(name, parents=tuple(parents.values()), states=self.states[name])

    def _parents(self, name: str, block: Block, kind: Kind) -> dict[str, str] | None:
        """The network's name for each parent, by the name that the block's table uses."""
        valid = self._visible(block)
        line = block.fields.get("parents", Line(block.line, ""))
        if line.text in ("", "?"):
            if not _body(block):
                return {} if kind == "decision" and not line.text else None
            has_header = not (_is_rule(block) or _same_as(block))
            own = block.name if block.binding else name
            typed = header_variables(own, _body(block)[0], valid) if has_header else []
        elif _NO_PARENTS.fullmatch(line.text):
            return {}
        else:
            typed = split_names(line.text)
            if len(typed) == 1 and valid.find(typed[0]) is None:
                words = typed[0].split()
                typed = words if any(map(valid.find, words)) else typed
        if len(typed) > MOST_PARENTS:
            raise Fault(line.number, f"{name} has more than {MOST_PARENTS} parents.")
        parents: dict[str, str] = {}
        for each in typed:
            spelled, parent = self._find(each, block, line.number, "has the parent")
            if parent == name or parent in parents.values():
                how = "its own parent" if parent == name else f"given the parent {parent} twice"
                raise Fault(line.number, f"{name} is {how}.")
            parents[spelled] = parent
        return parents

    def _copy_table(self, name: str, block: Block) -> None:
        if not (typed := _same_as(block)):
            return
        line = block.body[0].number
        _, source = self._find(typed, block, line, "has the same table as")
        other = self.blocks.get(source)
        if not other or source not in self.spelled or _same_as(other) or not _body(other):
            raise Fault(line, f"{source} has no table of its own for {name} to use.")
        if len(self.spelled[source]) != len(self.spelled[name]):
            raise Fault(line, f"{name} needs as many parents as {source}, to use its table.")
        self.sources[name] = source
        self.states[name] = self.states[name] or self.states[source]
        self._update(name, states=self.states[name], kind=self.variables[source].kind)
        self.ignored += [
            Fault(each.number, f"{name} uses {source}'s table, so it cannot have rows.")
            for each in block.body[1:]
        ]

    def _tabulate(self, name: str, block: Block) -> None:
        if self.variables[name].kind == "decision":
            if _body(block):
                raise Fault(block.body[0].number, f"{name} is a decision, so it has no table.")
            self._update(name, table=())
        elif not _body(block):
            self._fail(name, Fault(block.line, f"{name}'s table is not filled in yet."), blank=True)
        else:
            source = self.sources.get(name, name)
            table = self._table(name, self._family(name, source), self.blocks[source])
            further = tuple(NetworkError(self.origin, it.line, it.cause) for it in table.further)
            self._update(name, table=table.values or None, slack=table.slack, further=further)
            if table.fault:
                raise table.fault

    def _family(self, name: str, source: str) -> Family:
        variable = self.variables[name]
        parents = {}
        for spelled, parent in zip(self.spelled[source], variable.parents or (), strict=True):
            if parent in self.variables and self.variables[parent].kind == "utility":
                raise Fault(variable.line, f"{parent} is a utility, so it cannot be a parent.")
            parents[spelled] = self.states[parent] or BOOLEAN
        own = self.blocks[source].name
        return Family(own, variable.states, parents, variable.kind == "utility")

    def _table(self, name: str, family: Family, block: Block) -> Table:
        rows = prod(map(len, family.parents.values()))
        self._spend(name, rows * max(len(family.states), 1))
        # The copies of a fragment, or of a table, are read once.
        key = (block.line, block.name, family.states, *family.parents.items())
        if key not in self.tables:
            body = _body(block)
            if _is_rule(block):
                self._spend(name, rows * rule_length(body))
                table = read_rule(family, body)
            else:
                table = self.read_table(family, body, block.line)
            self.ignored += table.ignored
            self.tables[key] = table
        return self.tables[key]

    def _spend(self, name: str, entries: int) -> None:
        if entries > self.room:
            line = self.variables[name].line
            raise Fault(line, f"{name}'s table would make the network too large to read.")
        self.room -= entries


def _body(block: Block) -> list[Line]:
    return [line for line in block.body if line.text != "?"]


def _wording(block: Block) -> tuple[object, ...]:
    return [line.text.split() for line in (*block.fields.values(), *block.body)], block.binding


def _is_rule(block: Block) -> bool:
    return "rule" in block.fields


def _same_as(block: Block) -> str:
    found = _SAME_AS.fullmatch(block.body[0].text) if block.body else None
    return unquote(found[1]) if found else ""


def _is_untouched(block: Block) -> bool:
    """Whether a block is still as a template gives it, or is just a name."""
    parents = block.fields.get("parents")
    return not _body(block) and (parents.text == "?" if parents else "kind" not in block.fields)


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
