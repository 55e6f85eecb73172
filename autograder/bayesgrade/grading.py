"""Grades one submission, from its files to its final result.

`grade`, `grade-class` and the Gradescope bundle all call `grade_submission`, so they agree.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from bayesgrade.course import Timing, with_deductions
from bayesgrade.regrading import regraded
from bayesgrade.result import Result
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Suite
from bayesgrade.variants.selection import Selection, select_variant

type Review = Callable[[Selection, Callable[[], Result]], Result]
"""Given the work and a function that marks it, gives the result before any deductions."""

_ON_TIME = Timing()


class Graded(NamedTuple):
    selection: Selection
    result: Result


def grade_submission(
    suite: Suite,
    upload: Path | dict[str, bytes],
    sandbox: Sandbox,
    *,
    emails: Sequence[str] = (),
    variant: int | None = None,
    timing: Timing | None = _ON_TIME,
    unconfined: bool = False,
    review: Review = lambda selection, marked: marked(),
) -> Graded:
    """Read the work, choose its variant, mark it, and apply the course's rules.

    With `timing=None`, no rule is applied. `review` lets a class run reuse a saved result and add
    the staff's marks. Unless `unconfined`, code runs only in a sealed sandbox.
    """
    sandbox.sealed_only = not unconfined
    selection = select_variant(suite, upload, sandbox, emails, variant)
    suite, work = selection.suite, selection.submission

    def marked() -> Result:
        return selection.explained(regraded(selection.marked(sandbox), selection, sandbox))

    result = review(selection, marked)
    if timing is not None:
        result = with_deductions(result, suite, work, timing)
    return Graded(selection, result)
