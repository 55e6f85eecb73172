"""Whether a claim of independence holds, with a reason that is checked."""

from functools import partial

from bayesgrade.questions.answers import markable, practise_reading
from bayesgrade.questions.answers.reasons import Argument, read_argument
from bayesgrade.questions.independence_records import Key, Public
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
lazy from bayesgrade.questions.inferred.reasons import find_flaw

__all__ = ["Key", "Public", "judge", "practise"]


def practise(question: Question, public: Public, work: Work) -> Practice:
    return practise_reading(
        work, question.id, partial(_read, public), lambda argument: argument.write(public.states)
    )


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    argument = markable(work, question.id, partial(_read, public))
    if argument is None:
        return Verdict(0)
    agrees = argument.holds == key.holds
    flaw = find_flaw(argument, public, key) if public.reason_marks else None
    if agrees and flaw is None:
        return Verdict(question.marks)
    lead = "Your verdict is right, but your reason is not." if agrees else "Your verdict is wrong."
    # The self-test's note already says that a reason is missing.
    reasoned = argument.stated or argument.blocking is not None
    notes = [Note(lead, "marks"), *(flaw.notes if flaw and reasoned else ())]
    mistakes = (flaw.mistake,) if flaw and flaw.mistake else ()
    notes += [key.hints[mistake].note() for mistake in mistakes]
    notes.append(Note(f"One full answer is: {key.model}.", "expected"))
    return Verdict(question.marks - public.reason_marks if agrees else 0, tuple(notes), mistakes)


def _read(public: Public, text: str) -> Argument:
    return read_argument(
        text, public.states, public.reason_marks > 0, public.claim, public.precision
    )
