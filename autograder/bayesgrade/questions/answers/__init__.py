"""Reading one answer of answers.txt: it is read for certain, or it is kept for a person."""

from collections.abc import Callable
from typing import cast

from bayesgrade.questions.answers.file import FILE, Answer, read_answers
from bayesgrade.questions.answers.text import RETRACTION
from bayesgrade.questions.kind import is_marked_by_person
from bayesgrade.questions.work import Work
from bayesgrade.result import Excerpt, Note, Practice
from bayeskit.text.expression import ExpressionError, quote
from bayeskit.text.numbers import NumberError

__all__ = ["FILE", "Answer", "read_answers"]


class Unreadable(ValueError):
    """Why an answer cannot be marked. The message does not depend on the right answer."""


class Hedged(Unreadable):
    """Several answers were given where one was asked for."""


class PartlyRead(Unreadable):
    """Some of the answer needs a person. What is certain, `readable`, is still marked."""

    def __init__(self, message: str, readable: object) -> None:
        super().__init__(message)
        self.readable = readable


class Incomplete(PartlyRead):
    """All that was written was read, but a part is left out. A person has nothing to decide."""


UNREADABLE = (Unreadable, ExpressionError, NumberError)


def answer(work: Work, question_id: str) -> Answer:
    """What the student wrote for one question, or why there is nothing to mark."""
    handed_in = work.submission.texts.get(FILE)
    if handed_in is None:
        return Answer(problem=work.submission.missing.get(FILE, f"{FILE} was not handed in."))

    def read() -> dict[str, Answer]:
        questions = work.suite.questions
        prose = {question.id for question in questions if is_marked_by_person(question)}
        return read_answers(handed_in.text, [each.id for each in questions], handed_in.path, prose)

    return work.once(FILE, read)[question_id]


def markable[T](work: Work, question_id: str, read: Callable[[str], T]) -> T | None:
    """As much of the answer as `read` understands. `practise_reading` says what it does not."""
    return _reading(work, question_id, read)[0]


def practise_reading[T](
    work: Work, question_id: str, read: Callable[[str], T], write: Callable[[T], str]
) -> Practice:
    """Say how the answer was understood, so that a misreading shows before the deadline."""
    understood, error = _reading(work, question_id, read)
    if understood is not None and error is None:
        return Practice("read", (Note(f"Read as {write(understood)}.", "marks"),))
    given = answer(work, question_id)
    problem, parts = given.problem, given.doubtful
    if error:
        problem = f"{given.path}, line {given.line}: {error}"
        if not problem.endswith((".", "?")):
            problem += "."
        if understood:
            problem += f" So far it is read as {write(understood)}."
        if not isinstance(error, Incomplete):
            parts = ((given.line, given.text),)
    kept = tuple(Excerpt(tuple(text.split("\n")), line, title=given.path) for line, text in parts)
    return Practice("unread", (Note(problem, "marks"),), unsettled=kept)


def _reading[T](
    work: Work, question_id: str, read: Callable[[str], T]
) -> tuple[T | None, ValueError | None]:
    def attempt() -> tuple[T | None, ValueError | None]:
        given = answer(work, question_id)
        if given.problem:
            return None, None
        if taken_back := RETRACTION.search(given.text):
            advice = "takes back part of the answer. Delete what you do not want marked"
            return None, Unreadable(f"{quote(taken_back[0])} {advice}")
        try:
            return read(given.text), None
        except PartlyRead as error:
            return cast(T, error.readable), error
        except UNREADABLE as error:
            return None, error

    return work.once((FILE, question_id), attempt)
