"""The numbers in a compiled assignment's answers, to compare one draw with another."""

from itertools import combinations

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.parts import AnswerNumber
from bayeskit.network import Network

Numbers = dict[str, tuple[AnswerNumber, ...]]


def numbers_of(compiled: Compiled) -> Numbers:
    """The numbers that earn each question's marks."""
    parts = compiled.source.parts
    return {id: part.numbers if part.question.marks else () for id, part in parts.items()}


def coincidences(compiled: Compiled, numbers: Numbers) -> set[str]:
    """Each coincidence that makes a question easier or hides a mistake, in words."""
    found = {
        f"in {file}, {what}"
        for file, each in compiled.source.networks.items()
        for what in _trivial_entries(each)
    }
    answers = {
        id if len(each) == 1 else f"value {at} of {id}": number
        for id, each in numbers.items()
        if not compiled.source.parts[id].network
        for at, number in enumerate(each, 1)
    }
    for (one, first), (other, second) in combinations(answers.items(), 2):
        if not first.differs(second):
            found.add(f"{one} and {other} have the same answer")
    for name, number in answers.items():
        found |= {
            f"{v} would pass for {name}" for v in (0, 1) if not number.differs(AnswerNumber(v, 0))
        }
    return found


def _trivial_entries(model: Network) -> set[str]:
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
