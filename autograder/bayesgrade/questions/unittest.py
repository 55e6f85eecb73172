"""An instructor's gradescope-utils suite. Each test has its own marks and its own visibility."""

import re
from dataclasses import dataclass

from bayesgrade.intake.submission import Code
from bayesgrade.questions.kind import key_of
from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice, Ranking, Verdict
from bayesgrade.suite import Question
from bayesgrade.unittest_records import Key
lazy from bayesgrade.unittests.scoring import SuiteRun

__all__ = ["Key", "Public", "judge", "practise"]

_UNWRITTEN = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError")


@dataclass(frozen=True)
class Public:
    """Empty: even a test's name can give an answer away."""


def practise(question: Question, public: Public, work: Work) -> Practice:
    """The kit has no tests. The marker runs the visible ones now, before any hidden case."""
    if not work.submission.code:
        return Practice("unread", (Note(work.submission.no_code, "marks"),))
    if question.key is None:
        return _without_tests(work, work.submission.code)
    tests = _after_visible_tests(question, key_of(question, Key), work)
    checks = [tests.check(at) for at in tests.outcomes if not tests.key.tests[at].column]
    if not checks:
        return Practice("read", (Note("The results of its tests are not shown yet.", "marks"),))
    passed = sum(check.passed for check in checks)
    note = Note(f"{passed} of {len(checks)} visible tests pass.", "marks")
    return Practice("passed" if passed == len(checks) else "failed", (note,))


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    tests = _after_visible_tests(question, key, work)
    tests.work = work
    tests.run(visible=False)
    checks = tuple(tests.check(at) for at, test in enumerate(key.tests) if not test.column)
    rankings = tuple(
        Ranking(test.column, value, test.order)
        for at, test in enumerate(key.tests)
        if test.column and (value := tests.outcomes[at].value) is not None
    )
    whole = all(check.score == check.marks for check in checks)
    score = question.marks if whole else min(question.marks, sum(check.score for check in checks))
    return Verdict(score, checks=checks, rankings=rankings)


def _without_tests(work: Work, code: Code) -> Practice:
    """What can be checked without running the tests."""
    cells = code.modules[code.main].cells if code.modules else ()
    faults = [str(each) for each in getattr(work.runner, "notices", ()) if "syntax" in each.text]
    for cell in cells:
        if found := _UNWRITTEN.search(cell.text):
            line = cell.text.count("\n", 0, found.start()) + 1
            faults.append(f"{cell.label}, line {line}: this is not written yet.")
    said = *faults[:1], "Its tests run when you hand in your work."
    return Practice("failed" if faults else "read", tuple(Note(text, "marks") for text in said))


def _after_visible_tests(question: Question, key: Key, work: Work) -> SuiteRun:
    def begin() -> SuiteRun:
        tests = SuiteRun(key, work)
        tests.run(visible=True)
        return tests

    return work.once(("tests", question.id), begin)
