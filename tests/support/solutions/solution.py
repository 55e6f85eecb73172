"""A right solution, and the edits that make a wrong one of it."""

from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ASSIGNMENTS = {
    "variable_elimination": "factors",
    "independence": "independence",
    "value_iteration": "rover",
    "decisions": "decisions",
    "temporal": "willows",
    "learning": "learning",
    "sampling": "sampling",
}


@dataclass(frozen=True)
class Solution:
    """`mistakes` are the ids that would be true of it; `edits` are old and new texts in turn."""

    topic: str
    style: str
    mistakes: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()

    @property
    def name(self):
        return "-".join([self.topic, self.style, *self.mistakes])

    @property
    def assignment(self):
        return ASSIGNMENTS[self.topic]

    @property
    def files(self):
        source = (HERE / self.topic / f"{self.style}.py").read_text()
        for old, new in zip(self.edits[::2], self.edits[1::2], strict=True):
            assert source.count(old) == 1, f"{self.name} has {source.count(old)} of {old!r}"
            source = source.replace(old, new)
        return {f"{self.topic}.py": source}


def editor(topic):
    def wrong(mistakes, style, *edits):
        return Solution(topic, style, tuple(mistakes.split()), edits)

    return wrong


elimination, independence, mdp, decisions, temporal, learning, sampling = map(editor, ASSIGNMENTS)
RIGHT = [Solution(t, path.stem) for t in ASSIGNMENTS for path in sorted((HERE / t).glob("*.py"))]
