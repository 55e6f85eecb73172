"""Marks one submission: every public check first, then the keys, in a worker of their own."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import replace
from time import monotonic
from typing import cast, get_args
lazy from bdb import BdbQuit
lazy from traceback import format_exc

from bayesgrade.errors import MarkerFault
from bayesgrade.intake.submission import Submission, Text
from bayesgrade.questions.kind import load
from bayesgrade.questions.work import Draw, Work
from bayesgrade.result import (
    Excerpt,
    Note,
    Practice,
    QuestionResult,
    Result,
    Show,
    Verdict,
    Visibility,
)
from bayesgrade.sandbox.budget import Budget
from bayesgrade.sandbox.runner import Runner
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Question, Suite
lazy from bayesgrade.questions.answers import FILE as ANSWERS

_AUTOGRADER_FAILED = (
    Note("The autograder failed here. This is not your fault. Tell the course staff.", "marks"),
)
_PERSON_WILL_LOOK = Note("If you leave this as it is, a person will have to mark it.", "marks")


def mark(
    suite: Suite,
    submission: Submission,
    host: Sandbox | Runner,
    only: Collection[str] = (),
    draw: Draw | None = None,
) -> Result:
    """A suite without its key gives a self-test's result. `only` chooses some questions by id.

    A bare Runner serves both passes, so it is for code that we trust, or for public cases alone.
    The questions are marked as they were set: `grading.grade_submission` adds any regrade.
    """
    started, budget = monotonic(), Budget()
    questions = [each for each in suite.questions if not only or each.id in only]
    to_come = len(questions) * (2 if suite.key else 1)
    faults: dict[str, str] = {}

    def turns() -> Iterator[Question]:
        nonlocal to_come
        for question in questions:
            budget.share(to_come)
            to_come -= 1
            yield question

    # Done first, while the sandbox's server is still importing NumPy.
    for question in questions:
        with _noting_faults(question, faults):
            load(question).decode()
    with _runner(suite, submission, host, budget, "") as runner:
        work = Work(suite, submission, runner)
        _announce([each for each in questions if each.id not in faults], work, hidden=False)
        for question in turns():
            work.practices[question.id] = Practice("unchecked", _AUTOGRADER_FAILED)
            with _noting_faults(question, faults):
                work.practices[question.id] = _practise(question, work)
        notices = [*submission.notices, *map(str, getattr(runner, "notices", ()))]
    if suite.key:
        with _runner(suite, submission, host, budget, suite.key.solution) as runner:
            work = replace(work, runner=runner, draw=draw)
            if not faults and not any(each.needs_work for each in work.practices.values()):
                _announce(questions, work, hidden=True)
            for question in turns():
                verdict = Verdict(0, _AUTOGRADER_FAILED, status="fault")
                if question.id not in faults:
                    with _noting_faults(question, faults):
                        verdict = _judge(question, work)
                work.verdicts[question.id] = verdict
    elif faults:
        raise MarkerFault("\n".join(faults.values()))
    results = tuple(
        QuestionResult(
            q.id, q.title, q.marks, _show(q, work), work.practices[q.id], work.verdicts.get(q.id)
        )
        for q in questions
    )
    staff = (*_protections(submission, host), *faults.values()) if suite.key else ()
    result = Result(suite.title, results, tuple(notices), staff, monotonic() - started)
    if result.raw < result.marks("marked"):
        doubts = tuple(getattr(work.runner, "doubts", ()))
        return replace(result, staff=(*staff, *doubts), doubts=doubts)
    return result


def read_as(suite: Suite, question: Question, answers: str) -> tuple[Practice, object]:
    """How a question reads this text of answers.txt, and what it understood, if it says."""
    # A question that is answered there runs no code.
    work = Work(suite, Submission(texts={ANSWERS: Text(ANSWERS, answers)}), cast(Runner, None))
    practice = _practise(question, work)
    understood, _ = work.memory.get((ANSWERS, question.id), (None, ""))
    return practice, understood


def require_full_marks(result: Result) -> None:
    """For the model solution: anything less is an error in the assignment or the autograder."""
    for question in result.questions:
        verdict = question.verdict
        assert verdict is not None
        short = verdict.score < question.marks - 1e-9 or question.practice.needs_work
        failed = [check for check in verdict.checks if not check.passed]
        if (short or failed) and verdict.status != "pending":
            said = [note.text for note in (*question.practice.notes, *verdict.notes)]
            said += [f"\n  {check.name}: {check.cause or 'partial credit'}" for check in failed]
            raise MarkerFault(
                f"the model solution earns {verdict.score:g} of {question.marks:g} in "
                f"{question.id}. {' '.join([*result.notices, *said, *result.staff])}"
            )


def _show(question: Question, work: Work) -> Show:
    """The total reveals each test's marks, so it is shown when the last test is shown."""
    verdict = work.verdicts.get(question.id)
    if not (verdict and verdict.checks):
        return question.show
    times = [check.visibility for check in verdict.checks]
    return replace(question.show, marks=max(times, key=get_args(Visibility).index))


def _announce(questions: Sequence[Question], work: Work, hidden: bool) -> None:
    """Queue a pass's calls, so that the worker makes later ones while we check earlier ones."""
    for loaded in map(load, questions):
        if loaded.traits.announce:
            loaded.traits.announce(loaded.public, loaded.key if hidden else None, work)


def _practise(question: Question, work: Work) -> Practice:
    loaded = load(question)
    practice = loaded.kind.practise(question, loaded.public, work)
    file, submission = work.suite.wanted.places.get(question.id), work.submission
    if practice.status == "unread" and file in submission.unread:
        # The answer may be in a PDF or a picture.
        where = ", ".join(submission.attachments) or submission.missing[file]
        practice = replace(practice, unsettled=(Excerpt((where,), 0, title="Look in"),))
    if practice.unsettled:
        return replace(practice, notes=(*practice.notes, _PERSON_WILL_LOOK))
    return practice


def _judge(question: Question, work: Work) -> Verdict:
    loaded = load(question)
    verdict = loaded.kind.judge(question, loaded.public, loaded.key, work)
    if not -1e-9 <= verdict.score <= question.marks + 1e-9:
        raise MarkerFault(f"a score of {verdict.score} is out of range")
    return replace(verdict, score=min(question.marks, round(verdict.score, 4)))


@contextmanager
def _runner(
    suite: Suite, submission: Submission, host: Sandbox | Runner, budget: Budget, solution: str
) -> Iterator[Runner]:
    if isinstance(host, Sandbox):
        with host.runner(submission, suite.wanted, suite.rules, budget, solution) as runner:
            yield runner
    else:
        yield host


@contextmanager
def _noting_faults(question: Question, faults: dict[str, str]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, BdbQuit):
            raise KeyboardInterrupt from None
        faults[question.id] = f"The autograder failed in {question.id}:\n{format_exc()}"


def _protections(submission: Submission, host: Sandbox | Runner) -> Sequence[str]:
    if not isinstance(host, Sandbox) or not (submission.code or submission.program):
        return ()
    found = host.protections()
    lines = [f"Protections: {', '.join(found.active) or 'none'}."]
    if not found.sealed:
        lines.append(f"Student code could have read the answers: {found.reason}")
    return lines
