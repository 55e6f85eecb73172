"""A part that a person marks. It is pending, whatever was or was not handed in."""

from dataclasses import dataclass

from bayesgrade.questions.answers import FILE, answer
from bayesgrade.questions.kind import Traits
from bayesgrade.questions.work import Work
from bayesgrade.result import Excerpt, Note, Practice, Verdict
from bayesgrade.suite import Question


@dataclass(frozen=True)
class Public:
    attached: bool = False
    """Whether the answer belongs in a write-up, and so has no line in answers.txt."""


@dataclass(frozen=True)
class Key:
    """The model answer is in the printed key alone, where no report can reach it."""


TRAITS = Traits[Public, Key](marked_by_person=True)


def practise(question: Question, public: Public, work: Work) -> Practice:
    given, attachments = answer(work, question.id), work.submission.attachments
    if given.text:
        return Practice("read", (Note("A person will mark this answer.", "marks"),))
    if attachments:
        text = f"A person will look for this answer in {', '.join(attachments)}."
    elif public.attached:
        text = "A person marks this from your write-up, but none was found. Remember to hand it in."
    else:
        text = f"A person marks this, from {FILE} or an attached write-up. {given.problem}"
    return Practice("unchecked", (Note(text, "marks"),))


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    given = answer(work, question.id)
    lines = tuple(given.text.split("\n"))
    shown = (Excerpt(lines, given.line, title=given.path),) if given.text else ()
    return Verdict(0, (Note("Waiting for a person to mark it.", "marks", shown),), status="pending")
