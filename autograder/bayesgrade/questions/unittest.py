"""An instructor's gradescope-utils suite. Each test has its own marks and its own visibility."""

import re
from dataclasses import dataclass

from bayesgrade.intake.submission import Code
from bayesgrade.questions.kind import key_of
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Ranking, Verdict, Visibility
from bayesgrade.suite import Question
lazy from bayesgrade.unittests.scoring import Invigilator

_UNWRITTEN = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError")


@dataclass(frozen=True)
class Test:
    module: str
    id: str
    name: str
    weight: float
    visibility: Visibility
    number: str
    tags: tuple[str, ...]
    hide_errors: str
    column: str
    """Its column of the leaderboard. Such a test has no marks and no entry."""
    order: str


@dataclass(frozen=True)
class Public:
    """Empty: even a test's name can give an answer away."""


@dataclass(frozen=True)
class Key:
    files: dict[str, str]
    """In base 64, by their paths from the assignment's folder."""
    top: str
    """The folder from which the tests are imported."""
    tests: tuple[Test, ...]
    scale: float
    """Marks for each unit of weight."""
    imports: tuple[str, ...]
    """This and the rest describe the model solution: first, its import statements."""
    names: tuple[str, ...]
    classes: tuple[str, ...]
    operators: tuple[str, ...]


def practise(question: Question, public: Public, work: Work) -> Practice:
    """The kit has no tests. The marker runs the visible ones now, before any hidden case."""
    if not work.submission.code:
        return Practice("unread", (Note(work.submission.no_code, "marks"),))
    if question.key is None:
        return _without_tests(work, work.submission.code)
    invigilator = _after_visible_tests(question, key_of(question, Key), work)
    checks = [
        invigilator.check(at) for at in invigilator.outcomes if not invigilator.key.tests[at].column
    ]
    if not checks:
        return Practice("read", (Note("The results of its tests are not shown yet.", "marks"),))
    passed = sum(check.passed for check in checks)
    note = Note(f"{passed} of {len(checks)} visible tests pass.", "marks")
    return Practice("passed" if passed == len(checks) else "failed", (note,))


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    invigilator = _after_visible_tests(question, key, work)
    invigilator.work = work
    invigilator.run(visible=False)
    checks = tuple(invigilator.check(at) for at, test in enumerate(key.tests) if not test.column)
    rankings = tuple(
        Ranking(test.column, value, test.order)
        for at, test in enumerate(key.tests)
        if test.column and (value := invigilator.outcomes[at].value) is not None
    )
    whole = all(check.score == check.marks for check in checks)
    score = question.marks if whole else min(question.marks, sum(check.score for check in checks))
    return Verdict(score, checks=checks, rankings=rankings)


def _without_tests(work: Work, code: Code) -> Practice:
    """What can be told from the code alone."""
    cells = code.modules[code.main].cells if code.modules else ()
    faults = [str(each) for each in getattr(work.runner, "notices", ()) if "syntax" in each.text]
    for cell in cells:
        if found := _UNWRITTEN.search(cell.text):
            line = cell.text.count("\n", 0, found.start()) + 1
            faults.append(f"{cell.label}, line {line}: this is not written yet.")
    said = *faults[:1], "Its tests run when you hand in your work."
    return Practice("failed" if faults else "read", tuple(Note(text, "marks") for text in said))


def _after_visible_tests(question: Question, key: Key, work: Work) -> Invigilator:
    def begin() -> Invigilator:
        invigilator = Invigilator(key, work)
        invigilator.run(visible=True)
        return invigilator

    return work.once(("invigilator", question.id), begin)
