"""Whether a program finishes a graded query in time, and is a program for any network."""

from dataclasses import dataclass

from bayesgrade.questions.code.tracing import Run, explain_run, run_query
from bayesgrade.questions.code.trials import result_of
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Verdict
from bayesgrade.suite import Question
from bayesgrade.traces.checker import Problem


@dataclass(frozen=True)
class Graded:
    problem: Problem
    unseen: tuple[Problem, ...]
    """Queries on Boolean networks that no student has seen, so no answer can be stored."""


@dataclass(frozen=True)
class Public:
    practice: Problem


@dataclass(frozen=True)
class Key:
    graded: Graded


def practise(question: Question, public: Public, work: Work) -> Practice:
    if not has_program(work):
        return Practice("unchecked", (Note("These marks need a program, but none was found."),))
    run = practice_run(work, public.practice)
    if run.outcome.accident or not (run.answers or run.checked.valid_steps):
        return Practice("failed", tuple(explain_run(run, work)))
    return Practice("passed", (Note("Your program runs on a practice query."),))


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    if not has_program(work):
        return Verdict(0)
    run = graded_run(work, key.graded.problem)
    if run.outcome.accident:
        return Verdict(0, tuple(explain_run(run, work)))
    gave_something = run.checked.valid_steps or result_of(run.outcome) is not None
    if gave_something and is_general(work, key.graded.unseen, in_steps=False):
        return Verdict(question.marks)
    why = "These marks are for a program that takes any network and gives a result."
    return Verdict(0, (Note(f"{why} Yours gave no valid step or answer.", "marks"),))


def has_program(work: Work) -> bool:
    return bool(work.submission.code or work.submission.program)


def practice_run(work: Work, problem: Problem) -> Run:
    return work.once(("public run", repr(problem)), lambda: run_query(work, problem))


def graded_run(work: Work, problem: Problem) -> Run:
    return work.once(("hidden run", repr(problem)), lambda: run_query(work, problem))


def is_general(work: Work, unseen: tuple[Problem, ...], in_steps: bool) -> bool:
    """Whether it prints a valid step on some unseen network or, unless `in_steps`, answers one."""
    runs = (graded_run(work, problem) for problem in unseen)
    return any(run.checked.valid_steps or (run.answers and not in_steps) for run in runs)
