"""What staff decided about a flawed question. It is stored in the key, so the kit never has it."""

from dataclasses import dataclass, replace

from bayesgrade import records
from bayesgrade.suite import Question
from bayesgrade.values import Json

_ENTRY = "[regrade]"
"""Its name among the fields of the key. No field can have this name."""


@dataclass(frozen=True)
class Accepted:
    """The question as it is marked for another answer."""

    public: Json
    key: Json
    same_as: str = ""
    """For a kind that cannot make a key from an answer: the answer, which earns full marks."""


@dataclass(frozen=True)
class Regrade:
    everyone: bool = False
    accepted: tuple[Accepted, ...] = ()


def with_regrade(question: Question, regrade: Regrade) -> Question:
    return replace(question, key=question.key | {_ENTRY: records.dump(regrade)})


def regrade_of(question: Question) -> Regrade | None:
    stored = question.key.get(_ENTRY) if question.key else None
    return None if stored is None else records.load(Regrade, stored)


def own_key(question: Question) -> Json:
    """The key without any regrade."""
    key = question.key
    return {name: each for name, each in key.items() if name != _ENTRY} if key else key
