"""Why a new draw would make a worse assignment than the usual numbers do."""

from itertools import combinations

from bayesgrade.authoring.auditing import marked
from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.parts import AnswerNumber, Part
from bayesgrade.result import Result
from bayeskit.network import Network


class Standard:
    """A draw must do as well as the usual values, whose own flaws may be meant."""

    def __init__(self, usual: Compiled) -> None:
        self.usual = usual
        self.coincidences = _coincidences(usual)
        self.mistakes = _mistakes(usual.parts, usual)

    def flaw(self, draw: Compiled) -> str:
        """In words, or nothing if the draw is sound."""
        if accidents := _coincidences(draw) - self.coincidences:
            return min(accidents)
        changed = [part for part in draw.parts if part != self.usual.source.parts[part.question.id]]
        ids = [part.question.id for part in changed]
        mistakes = _mistakes(changed, draw)
        for id, mistake in sorted(mistakes.keys() | self.mistakes.keys()):
            # A mistake that gives exactly the right answer is not among a question's attempts.
            was, now = self.mistakes.get((id, mistake)), mistakes.get((id, mistake))
            if id in ids and not now and (was or (was is None and now is False)):
                return f"the known mistake {mistake} would not show in {id}"
        if ids and _loses(marked(draw, {}, {}, ids)):
            return "the model solution did not earn full marks"
        return ""


def _mistakes(parts: list[Part], compiled: Compiled) -> dict[tuple[str, str], bool]:
    """By question and known mistake, whether it loses marks."""
    found: dict[tuple[str, str], bool] = {}
    for part in parts:
        id = part.question.id
        if part.losing_mistakes is not None:
            found |= {(id, mistake): True for mistake in part.losing_mistakes}
            continue
        for attempt in part.attempts:
            answers = {} if attempt.answer is None else {id: attempt.answer}
            loses = _loses(marked(compiled, answers, attempt.sheets, [id]))
            found[id, attempt.mistake] = found.get((id, attempt.mistake), True) and loses
    return found


def _loses(result: Result) -> bool:
    verdicts = [(each.marks, each.verdict) for each in result.questions if each.verdict]
    return any(v.status != "pending" and v.score < marks - 1e-9 for marks, v in verdicts)


def _coincidences(compiled: Compiled) -> set[str]:
    """Each coincidence that makes a question easier or hides a mistake, in words."""
    found = {
        f"in {file}, {what}"
        for file, each in compiled.source.networks.items()
        for what in _trivial_entries(each)
    }
    answers = {
        id if len(part.numbers) == 1 else f"value {at} of {id}": number
        for id, part in compiled.source.parts.items()
        if part.question.marks and not part.numbers_are_cells
        for at, number in enumerate(part.numbers, 1)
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
