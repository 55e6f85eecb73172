"""What a problem asks of a trace, worked out from the tables' variables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from bayesgrade.values import Table

Stage = Literal["evidence", "eliminations", "product", "final"]


class Due(NamedTuple):
    """One step that is still to be taken."""

    stage: Stage
    what: str


@dataclass(frozen=True, eq=False)
class Plan:
    """A set of starting tables is a bit mask over `tables`."""

    tables: tuple[Table, ...]
    query: frozenset[str]
    evidence: dict[str, int]
    sizes: dict[str, int]
    ranks: dict[str, int]
    """Each hidden variable's place in the order of elimination."""
    needed: int
    """The tables that the answer depends on. The others may be pruned, or dropped as constants."""
    mentions: dict[str, int]
    """The needed tables that mention each variable."""

    def next_hidden(self, variables: Iterable[str]) -> str | None:
        hidden = [name for name in variables if name in self.ranks]
        return min(hidden, key=self.ranks.__getitem__, default=None)

    def due(self, factors: Iterable[Sequence[str]]) -> list[Due]:
        """The steps between factors over these variables and their final product."""
        due: list[Due] = []
        scopes = []
        for variables in factors:
            for name in variables:
                if name in self.evidence:
                    factor, value = describe_factor(variables), self.evidence[name]
                    what = f"restricting {factor} to {name} = {value}"
                    due.append(Due("evidence", what))
            scopes.append(set(variables) - self.evidence.keys())
        for name in self.ranks:
            if bucket := [scope for scope in scopes if name in scope]:
                what = f"multiplying the factors that contain {name}"
                due += [Due("eliminations", what)] * (len(bucket) - 1)
                due.append(Due("eliminations", f"summing out {name}"))
                scopes = [scope for scope in scopes if name not in scope]
                scopes.append(set().union(*bucket) - {name})
        return due + [Due("product", "multiplying the factors that remain")] * (len(scopes) - 1)

    @cached_property
    def counts(self) -> tuple[Counter[Stage], Counter[Stage]]:
        """How many steps each stage of a whole trace has, without pruning and with it."""
        kept = [each for at, each in enumerate(self.tables) if self.needed >> at & 1]
        full, pruned = (self.due(each.variables for each in some) for some in (self.tables, kept))
        return Counter(step.stage for step in full), Counter(step.stage for step in pruned)

    @cached_property
    def names(self) -> dict[str, str]:
        """The variable that each accepted spelling stands for."""
        return {name.lower(): name for name in self.sizes} | {name: name for name in self.sizes}

    @cached_property
    def arranged(self) -> list[Table]:
        """The tables, with their variables in alphabetical order."""
        return [table.arranged(sorted(table.variables)) for table in self.tables]


def make_plan(
    tables: tuple[Table, ...], query: Sequence[str], order: Sequence[str], evidence: dict[str, int]
) -> Plan:
    sizes = {
        name: size for each in tables for name, size in zip(each.variables, each.shape, strict=True)
    }
    hidden = [name for name in dict.fromkeys([*order, *sizes]) if name not in (*query, *evidence)]
    needed = _connected(_without_barren(dict(enumerate(tables)), set(hidden)), query, evidence)
    mentions = dict.fromkeys(sizes, 0)
    for at in needed:
        for name in tables[at].variables:
            mentions[name] |= 1 << at
    ranks = {name: at for at, name in enumerate(hidden)}
    mask = sum(1 << at for at in needed)
    return Plan(tables, frozenset(query), evidence, sizes, ranks, mask, mentions)


def describe_factor(variables: Iterable[str]) -> str:
    names = ", ".join(variables)
    return f"the factor over {names}" if names else "the constant factor"


def _without_barren(tables: dict[int, Table], hidden: set[str]) -> dict[int, Table]:
    while True:
        uses = Counter(name for table in tables.values() for name in table.variables)
        leaves = {name for name in hidden if uses[name] == 1}
        kept = {
            at: table
            for at, table in tables.items()
            if not any(_is_child(table, name) for name in leaves.intersection(table.variables))
        }
        if len(kept) == len(tables):
            return kept
        tables = kept


def _is_child(table: Table, name: str) -> bool:
    """Whether the table is a distribution over this variable, whatever the others are."""
    rows = table.arranged([*(other for other in table.variables if other != name), name])
    size = rows.shape[-1]
    return all(
        abs(sum(rows.cells[at : at + size]) - 1) < 1e-6 for at in range(0, len(rows.cells), size)
    )


def _connected(
    tables: dict[int, Table], query: Sequence[str], evidence: dict[str, int]
) -> set[int]:
    reached, found = set(query), set[int]()
    while more := [
        at for at in tables.keys() - found if reached.intersection(tables[at].variables)
    ]:
        found.update(more)
        reached.update(name for at in more for name in tables[at].variables if name not in evidence)
    return found
