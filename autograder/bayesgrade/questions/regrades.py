"""What staff decided about a flawed question. It is as secret as the question's key."""

from copy import replace

from msgspec import Struct

from bayesgrade import records
from bayesgrade.suite import Question
from bayesgrade.values import Json


class Accepted(Struct, frozen=True):
    """The question as it is marked for another answer."""

    public: Json
    key: Json
    same_as: str = ""
    """For a kind that cannot make a key from an answer: the answer, which earns full marks."""


class Regrade(Struct, frozen=True):
    everyone: bool = False
    accepted: tuple[Accepted, ...] = ()


def with_regrade(question: Question, regrade: Regrade) -> Question:
    return replace(question, regrade=records.dump(regrade))


def regrade_of(question: Question) -> Regrade | None:
    return None if question.regrade is None else records.load(Regrade, question.regrade)
