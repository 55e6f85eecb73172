"""What every reader does once it has names and numbers: check them, and build the network."""

from collections.abc import Iterable, Sequence
from itertools import islice, product
from math import isfinite

from bayeskit.netfile.blocks import Fault
from bayeskit.netfile.reader import MOST_ENTRIES
from bayeskit.netfile.tables import distribution
from bayeskit.netfile.variables import Kind
from bayeskit.network import Network, Node, find_cycle
from bayeskit.text.names import nearest
from bayeskit.text.numbers import read_number

EXACT, ROUNDED = 1e-14, 1e-5
"""A row whose sum is within EXACT of 1 is kept as it is. One within ROUNDED is scaled to 1."""


class Assembly:
    """Declare every variable; then give each its parents, and then its table."""

    def __init__(self) -> None:
        self.states: dict[str, tuple[str, ...]] = {}
        self.kinds: dict[str, Kind] = {}
        self._lines: dict[str, int] = {}
        self._parents: dict[str, tuple[str, ...]] = {}
        self._tables: dict[str, tuple[float, ...]] = {}
        self._room = MOST_ENTRIES

    def declare(self, name: str, states: Sequence[str], line: int, kind: Kind = "chance") -> None:
        if not name:
            raise Fault(line, "this variable has no name.")
        if name in self.states:
            raise Fault(line, f"{name} is defined twice, here and on line {self._lines[name]}.")
        states = () if kind == "utility" else tuple(states)
        if not states and kind != "utility":
            raise Fault(line, f"{name} has no states.")
        if "" in states:
            raise Fault(line, f"a state of {name} has no name.")
        if len(set(states)) < len(states):
            raise Fault(line, f"{name} lists a state twice.")
        if "\ufffd" in name + "".join(states):
            raise Fault(line, f"{name} has a damaged letter. Type the name again.")
        for each in (name, *states):
            if len(each) > 1 and all("\xa1" <= letter <= "\xff" for letter in each):
                cause = "is what a name in another alphabet becomes in a file that is not UTF-8"
                raise Fault(line, f"'{each[:40]}' {cause}. Save the file as UTF-8.")
        self.states[name], self.kinds[name], self._lines[name] = states, kind, line

    def connect(self, name: str, parents: Sequence[str], line: int) -> int:
        """Record the arcs into `name`. Returns the number of rows in its table."""
        states, rows = self.states, 1
        if name not in states:
            cause = f"there is a table for '{name}', but no such variable."
            raise Fault(line, cause + nearest(name, states))
        # A decision has no table, so listing the same arcs again is harmless.
        if name in self._parents and (name in self._tables or self._parents[name] != (*parents,)):
            raise Fault(line, f"{name} is defined twice.")
        for parent in parents:
            if parent not in states:
                cause = f"{name} has the parent '{parent}', but there is no such variable."
                raise Fault(line, cause + nearest(parent, states))
            if not states[parent]:
                raise Fault(line, f"{parent} is a utility, so it cannot be {name}'s parent.")
            if rows <= MOST_ENTRIES:
                rows *= len(states[parent])
        if len(parents) > 1 and len(set(parents)) < len(parents):
            raise Fault(line, f"{name} is given a parent twice.")
        if self.kinds[name] != "decision":
            self._room -= rows * (len(states[name]) or 1)
        if self._room < 0:
            raise Fault(line, f"{name}'s table gives the network over {MOST_ENTRIES:,} numbers.")
        self._parents[name] = tuple(parents)
        return rows

    def tabulate(
        self, name: str, values: Sequence[float], rows: int, line: int, weights: bool = False
    ) -> None:
        """Rows that were rounded are scaled to add up to 1, and so is any row of `weights`."""
        width = len(self.states[name])
        self.check_count(name, len(values), rows * (width or 1), line)
        if not width:
            if not all(map(isfinite, values)):
                raise Fault(line, f"{name}'s utilities must be finite numbers.")
            self._tables[name] = tuple(values)
            return
        totals = list(map(sum, zip(*[iter(values)] * width, strict=False)))
        off = {total for total in set(totals) if not abs(total - 1) < EXACT}
        if min(values) < 0:
            place = values.index(min(values))
            raise self._bad_row(name, place // width, f"include {min(values):g}.", line)
        if off:
            values = list(values)
            for row in [row for row, total in enumerate(totals) if total in off]:
                cells, total = slice(row * width, (row + 1) * width), totals[row]
                if not abs(total - 1) < ROUNDED and (wrong := _wrong(values[cells], weights)):
                    raise self._bad_row(name, row, wrong, line)
                values[cells] = [value / total for value in values[cells]]
        self._tables[name] = tuple(values)

    def choose(self, name: str, outcomes: Sequence[str], rows: int, line: int) -> None:
        """The table of a variable that is certain to be in one state for each row."""
        states = self.states[name]
        self.check_count(name, len(outcomes), rows, line)
        index = {state: place for place, state in enumerate(states)}
        values = [0.0] * (rows * len(states))
        for row, outcome in enumerate(outcomes):
            if outcome not in index:
                raise Fault(line, f"'{outcome}' is not a state of {name}.")
            values[row * len(states) + index[outcome]] = 1.0
        self.tabulate(name, values, rows, line)

    def check_count(self, name: str, found: int, wanted: int, line: int) -> None:
        if found != wanted:
            raise Fault(line, f"{name}'s table has {found} entries, and should have {wanted}.")

    def describe_row(self, name: str, row: int) -> str:
        """Such as ` for A=yes, B=no`; empty if there are no parents."""
        parents = self._parents[name]
        setting = next(islice(product(*(self.states[parent] for parent in parents)), row, None))
        pairs = ", ".join(map("=".join, zip(parents, setting, strict=True)))
        return f" for {pairs}" if pairs else ""

    def network(self) -> Network:
        if not self.states:
            raise Fault(1, "there is no variable in this file.")
        nodes: dict[str, Node] = {}
        ordered = True
        for name, states in self.states.items():
            kind, parents = self.kinds[name], self._parents.get(name, ())
            if kind != "decision" and name not in self._tables:
                raise Fault(self._lines[name], f"{name} has no table.")
            for parent in parents:
                if parent not in nodes:
                    ordered = False
            nodes[name] = Node(name, states, parents, self._tables.get(name, ()), kind)
        if not ordered and (cycle := find_cycle(self._parents)):
            raise Fault(self._lines[cycle[0]], f"the arcs form a cycle: {' -> '.join(cycle)}.")
        return Network(nodes)

    def _bad_row(self, name: str, row: int, wrong: str, line: int) -> Fault:
        return Fault(line, f"{name}'s probabilities{self.describe_row(name, row)} {wrong}")


def numbers(words: Iterable[str], name: str, line: int) -> list[float]:
    values = []
    try:
        for word in words:
            values.append(float(word))
    except ValueError:
        raise Fault(line, f"'{word[:40]}' in {name}'s table is not a number.") from None
    return values


def child_fastest(values: Sequence[float], rows: int) -> list[float]:
    """Our layout of a table that gives every row of one state before the next state."""
    return [value for row in range(rows) for value in values[row::rows]]


def _wrong(row: Sequence[float], weights: bool) -> str:
    if not isfinite(sum(row)):
        return "are not all finite numbers."
    if weights:
        return "" if any(row) else "are all zero."
    return distribution([read_number(repr(value)) for value in row])[1]
