"""The numbers in a compiled assignment's answers, to compare one draw with another."""

from dataclasses import dataclass
from itertools import combinations

from bayesgrade import records
from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.kinds import Part
from bayesgrade.precision import Precision
from bayesgrade.questions import network, number, steps
from bayeskit.network import Network


@dataclass(frozen=True)
class Figure:
    value: float
    margin: float
    """How far off an answer may be."""

    def differs(self, other: Figure) -> bool:
        """So that no one number is right for both."""
        return abs(self.value - other.value) > self.margin + other.margin


def figures(part: Part) -> list[Figure]:
    """The numbers that earn this question's marks, for the kinds whose answers are numbers."""
    question = part.question
    if not question.marks:
        return []
    if question.kind == "number":
        public = records.load(number.Public, question.public)
        expected = records.load(number.Key, question.key).expected
        return [Figure(each.value, public.margin(each.value)) for each in expected]
    if question.kind == "steps":
        problem = records.load(steps.Key, question.key).graded.problem
        precision = Precision(problem.decimals)
        return [Figure(cell, precision.margin(cell)) for cell in problem.answer.cells[1:]]
    if question.kind == "network":
        asked = records.load(network.Public, question.public)
        model = records.load(network.Key, {"nodes": question.key["nodes"]}).nodes
        precision = Precision(asked.figures, significant=True)
        return [
            Figure(cell, precision.margin(cell))
            for name, shares in asked.variables.items()
            if shares.table
            for cell in model[name].table
        ]
    return []


def coincidences(compiled: Compiled, numbers: dict[str, list[Figure]]) -> set[str]:
    """Each accident that makes a question easier or less telling, in words."""
    found = {
        f"in {file}, {what}"
        for file, each in compiled.source.networks.items()
        for what in _flat_spots(each)
    }
    answers = {
        id if len(each) == 1 else f"value {at} of {id}": figure
        for id, each in numbers.items()
        if compiled.source.parts[id].question.kind != "network"
        for at, figure in enumerate(each, 1)
    }
    for (one, first), (other, second) in combinations(answers.items(), 2):
        if not first.differs(second):
            found.add(f"{one} and {other} have the same answer")
    for name, figure in answers.items():
        found |= {f"{v} would pass for {name}" for v in (0, 1) if not figure.differs(Figure(v, 0))}
    return found


def _flat_spots(model: Network) -> set[str]:
    found = set()
    for name, node in model.nodes.items():
        table, stride = node.table, len(node.states) or 1
        if node.kind == "chance":
            impossible = [at for at, cell in enumerate(table) if cell < 1e-12]
            found |= {f"entry {at + 1} of {name}'s table is 0" for at in impossible}
        for parent in reversed(node.parents if node.kind != "decision" else ()):
            count = len(model.nodes[parent].states)
            firsts = (at - at // stride % count * stride for at in range(len(table)))
            if all(abs(cell - table[at]) < 1e-12 for cell, at in zip(table, firsts, strict=True)):
                found.add(f"{parent} makes no difference to {name}")
            stride *= count
    return found
