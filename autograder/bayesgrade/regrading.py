"""Applies `[regrade]` to a result: other answers that are accepted, and marks for everyone.

The work is first marked as the questions were set, so the public checks stay as they were.
"""

from collections.abc import Iterator
from copy import replace

from bayesgrade.marking import read_as
from bayesgrade.questions.kind import functions_used
from bayesgrade.questions.regrades import Regrade, regrade_of
from bayesgrade.result import Note, QuestionResult, Result, Verdict
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Question
from bayesgrade.variants.selection import Selection
lazy from bayesgrade.questions.answers import FILE as ANSWERS

_EVERYONE = Note("The course staff gave everyone full marks for this question.", "marks")
_ACCEPTED = Note(
    "The course staff accept more than one answer to this question. "
    "Yours was marked against the one that gives you the most marks.",
    "marks",
)


def regraded(result: Result, selection: Selection, sandbox: Sandbox) -> Result:
    pairs = zip(selection.suite.questions, result.questions, strict=True)
    questions = (_regraded(question, marked, selection, sandbox) for question, marked in pairs)
    return replace(result, questions=tuple(questions))


def _regraded(
    question: Question, marked: QuestionResult, selection: Selection, sandbox: Sandbox
) -> QuestionResult:
    regrade, before = regrade_of(question), marked.verdict
    if regrade is None or before is None:
        return marked
    verdict = before
    if regrade.everyone:
        verdict = Verdict(
            question.marks, (_EVERYONE,), rankings=before.rankings, concerns=before.concerns
        )
    elif before.status == "marked" and before.score < question.marks:
        for other in _other_verdicts(question, regrade, selection, sandbox):
            if other.status == "fault":
                return replace(marked, verdict=other)
            if other.score > verdict.score:
                verdict = replace(other, notes=(_ACCEPTED, *other.notes))
    return replace(marked, verdict=verdict, before_regrade=before)


def _other_verdicts(
    question: Question, regrade: Regrade, selection: Selection, sandbox: Sandbox
) -> Iterator[Verdict]:
    suite, handed_in = selection.suite, selection.submission.texts.get(ANSWERS)
    for each in regrade.accepted:
        if each.same_as:
            wanted = read_as(suite, question, f"{question.id}: {each.same_as}")[1]
            if handed_in and read_as(suite, question, handed_in.text)[1] == wanted:
                yield Verdict(question.marks)
            continue
        other = replace(question, public=each.public, key=each.key)
        questions = tuple(other if one is question else one for one in suite.questions)
        changed = replace(selection, suite=replace(suite, questions=questions))
        result = changed.marked(sandbox, [*functions_used(question), question.id])
        yield from (
            one.verdict for one in result.questions if one.id == question.id and one.verdict
        )
