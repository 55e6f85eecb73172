"""What each variable of a student's network earns, and the known mistakes that explain a loss."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.network.reading import Asked, Variables
from bayesgrade.questions.network.tables import TableCheck, check_table
from bayeskit.netfile import Variable
from bayeskit.network import Node


@dataclass(frozen=True)
class VariableCheck:
    """How one variable compares with the model's."""

    parents: tuple[str, ...] | None
    """What the student's network makes it depend on; None if that could not be read."""
    parents_right: bool
    table: TableCheck | None
    derived: bool = False
    """Whether the table was worked out from the student's network, rather than read from it."""

    @property
    def share(self) -> float:
        return self.table.share if self.table else 0.0

    def marks(self, asked: Asked) -> float:
        return (asked.parents if self.parents_right else 0.0) + asked.table * self.share


@dataclass(frozen=True)
class MistakenNodes:
    """The nodes that a mistake changes. An empty table stands for any table."""

    mistake: str
    nodes: tuple[Node, ...]


def as_written(
    expected: Node,
    variables: Variables,
    asked: Mapping[str, Asked],
    precision: Precision,
    impossible: Collection[int] = (),
) -> VariableCheck:
    """Compare the parents and the table that the student wrote with those of `expected`."""
    own = variables[expected.name]
    if own.parents is None:
        return VariableCheck(None, False, None)
    states = {name: variables[name].states or ("0", "1") for name in own.parents}
    wanted = {name: asked[name].states for name in expected.parents}
    table = None
    if own.table and own.states == expected.states and states | wanted == wanted | states:
        table = check_table(expected, own, states | wanted, precision, impossible)
    return VariableCheck(own.parents, set(own.parents) == set(expected.parents), table)


def diagnose(
    findings: Mapping[str, VariableCheck],
    variables: Variables,
    asked: Mapping[str, Asked],
    precision: Precision,
    slips: Sequence[MistakenNodes],
    hints: Mapping[str, Hint],
) -> dict[Hint, list[str]]:
    """Each mistake that is the only explanation of some variables' lost marks, with their names."""
    lost = {
        name
        for name, finding in findings.items()
        if finding.marks(asked[name]) < asked[name].parents + asked[name].table
    }

    def explains(slip: MistakenNodes) -> bool:
        names = [node.name for node in slip.nodes]
        if lost.isdisjoint(names):
            return False
        if not slip.nodes[0].table and all(findings[name].parents_right for name in names):
            return False
        found = [
            (node, as_written(node, variables, asked, precision))
            for node in slip.nodes
            if node.table
        ]
        return all(
            set(node.parents) == set(variables[node.name].parents or ())
            and variables[node.name].parents is not None
            for node in slip.nodes
        ) and all(finding.share == 1 for _, finding in found)

    matches = [slip for slip in slips if explains(slip)]
    named: dict[Hint, list[str]] = {}
    for name in (name for name in asked if name in lost):
        about = [slip for slip in matches if any(node.name == name for node in slip.nodes)]
        # A reversed arc is also a missing one, so the slip that accounts for most comes first.
        most = max(map(_reach, about), default=0)
        mistakes = {slip.mistake for slip in about if _reach(slip) == most}
        if not mistakes and _is_unbalanced(variables[name]):
            mistakes = {"cpt-not-a-distribution"}
        if len(mistakes) == 1:
            named.setdefault(hints[mistakes.pop()], []).append(name)
    return named


def _reach(slip: MistakenNodes) -> int:
    return sum(2 if node.table else 1 for node in slip.nodes)


def _is_unbalanced(variable: Variable) -> bool:
    table = variable.table or ()
    return bool(variable.error and table) and all(0 <= value <= 1 for value in table)
