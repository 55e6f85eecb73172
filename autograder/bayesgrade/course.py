"""Course rules on lateness and file names. They use the time of submission, not the time now."""

from collections.abc import Sequence
from copy import replace
from datetime import datetime, timedelta
from math import ceil

from msgspec import Struct

from bayesgrade.intake.submission import Submission, Wanted
from bayesgrade.result import Deduction, Result
from bayesgrade.suite import Course, Suite
from bayesgrade.wording import counted, listed


class Timing(Struct, frozen=True):
    submitted: datetime | None = None
    """Without a zone, it is taken to be in the due date's."""
    due: datetime | None = None
    """The platform's date for this student, which overrides the assignment's own."""
    late: bool = False
    """The platform's flag. If there are no times to compare, it counts as one day."""
    overdue: timedelta = timedelta()
    """How late the platform says that it is, if it gives that in place of a time."""
    extra_days: float = 0
    students: tuple[str, ...] = ()
    """Email addresses or ids, by which the assignment may list an extension."""


def with_deductions(result: Result, suite: Suite, submission: Submission, timing: Timing) -> Result:
    course = suite.key.course if suite.key else Course()
    deductions: list[Deduction] = []
    left = result.raw
    if course.misnamed and (faults := _naming_faults(course, suite.wanted, submission)):
        reason = f"{'; '.join(faults)}. That costs {counted(course.misnamed, 'mark')}."
        deductions.append(Deduction(reason, min(course.misnamed, left)))
        left -= deductions[0].marks
    if (days := days_late(course, timing)) and (course.no_late_work or course.late_per_day):
        share = 1.0 if course.no_late_work else min(course.late_at_most, days * course.late_per_day)
        cost = (
            "Late work is not accepted"
            if course.no_late_work
            else f"That costs {_percent(share)} of the score"
        )
        reason = f"This work is {counted(days, 'day')} late. {cost}."
        deductions.append(Deduction(reason, round(left * share, 4)))
    return replace(result, deductions=tuple(deductions))


def days_late(course: Course, timing: Timing) -> int:
    """After the grace period, part of a day counts as a whole day."""
    extensions = [course.extensions.get(name.strip().casefold(), 0) for name in timing.students]
    extra = timedelta(days=max([timing.extra_days, *extensions]))
    due = timing.due or (datetime.fromisoformat(course.due) if course.due else None)
    over = timing.overdue
    if timing.submitted and due:
        submitted = timing.submitted.replace(tzinfo=timing.submitted.tzinfo or due.tzinfo)
        over = submitted - due.replace(tzinfo=due.tzinfo or submitted.tzinfo)
    elif not over:
        return int(timing.late and not extra)
    over -= extra + timedelta(minutes=course.grace_minutes)
    return max(0, ceil(over / timedelta(days=1)))


def describe(course: Course) -> list[str]:
    """The rules that are switched on, for the handout."""
    said = []
    minutes = counted(course.grace_minutes, "minute")
    grace = f", after a grace period of {minutes}" if course.grace_minutes else ""
    if course.due:
        said.append(
            f"The work is due on {datetime.fromisoformat(course.due):%Y-%m-%d at %H:%M %Z}."
        )
    if course.no_late_work:
        said.append(f"Late work is not accepted{grace}.")
    elif course.late_per_day:
        most = f", up to {_percent(course.late_at_most)}" if course.late_at_most < 1 else ""
        cost = f"{_percent(course.late_per_day)} of its score for each day or part of a day"
        said.append(f"Late work loses {cost}{most}{grace}.")
    if course.quota:
        said.append(f"You have {quota_text(course)}. After that, you keep your last result.")
    if course.misnamed:
        also = f" Hand in {listed(course.required)} as well." if course.required else ""
        said.append(f"A missing or misnamed file costs {counted(course.misnamed, 'mark')}.{also}")
    return said


def quota_text(course: Course) -> str:
    window = f" in any {course.quota_hours:g} hours" if course.quota_hours else ""
    return f"{counted(course.quota, 'marked submission')}{window}"


def _percent(share: float) -> str:
    return f"{share * 100:.4g}%"


def _naming_faults(course: Course, wanted: Wanted, submission: Submission) -> Sequence[str]:
    # A text with no template, such as a trace by hand, is an alternative to the code.
    optional = {name for name, template in wanted.texts.items() if not template}
    if optional & submission.texts.keys():
        optional.add(f"{wanted.module}.py")
    present = {path.rpartition("/")[2] for path in submission.files}
    return [
        f"{found} should be called {name}" if found else f"{name} is missing"
        for name, found in submission.misnamed.items()
        if found or name not in optional
    ] + [f"{name} is missing" for name in course.required if name not in present]
