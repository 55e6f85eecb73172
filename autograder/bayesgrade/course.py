"""Course rules on lateness and file names. They go by the submission's time, never the clock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil

from bayesgrade.intake.submission import Submission, Wanted
from bayesgrade.result import Deduction, Result
from bayesgrade.suite import Course, Suite


@dataclass(frozen=True)
class Timing:
    submitted: datetime | None = None
    """Without a zone, it is taken to be in the due date's."""
    due: datetime | None = None
    """The platform's date for this student, which beats the assignment's own."""
    late: bool = False
    """The platform's flag. Where there are no times to compare, it stands for one day."""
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
        reason = f"{'; '.join(faults)}. That costs {_marks(course.misnamed)}."
        deductions.append(Deduction(reason, min(course.misnamed, left)))
        left -= deductions[0].marks
    if (days := days_late(course, timing)) and (course.no_late_work or course.late_per_day):
        share = 1.0 if course.no_late_work else min(course.late_at_most, days * course.late_per_day)
        cost = (
            "Late work is not accepted"
            if course.no_late_work
            else f"That costs {_percent(share)} of the score"
        )
        reason = f"This work is {days} day{'s' * (days > 1)} late. {cost}."
        deductions.append(Deduction(reason, round(left * share, 4)))
    return replace(result, deductions=tuple(deductions))


def days_late(course: Course, timing: Timing) -> int:
    """Each day begun counts, once the grace has run out."""
    listed = [course.extensions.get(name.strip().casefold(), 0) for name in timing.students]
    extra = timedelta(days=max([timing.extra_days, *listed]))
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
    grace = f", after {course.grace_minutes:g} minutes' grace" if course.grace_minutes else ""
    if course.due:
        said.append(
            f"The work is due on {datetime.fromisoformat(course.due):%Y-%m-%d at %H:%M %Z}."
        )
    if course.no_late_work:
        said.append(f"Late work is not accepted{grace}.")
    elif course.late_per_day:
        most = f", up to {_percent(course.late_at_most)}" if course.late_at_most < 1 else ""
        cost = f"{_percent(course.late_per_day)} of its score for each day begun"
        said.append(f"Late work loses {cost}{most}{grace}.")
    if course.quota:
        said.append(f"You have {quota_text(course)}. After that, your last result stands.")
    if course.misnamed:
        also = f" Hand in {', '.join(course.required)} as well." if course.required else ""
        said.append(f"A missing or misnamed file costs {_marks(course.misnamed)}.{also}")
    return said


def quota_text(course: Course) -> str:
    window = f" in any {course.quota_hours:g} hours" if course.quota_hours else ""
    return f"{course.quota} marked submission{'s' * (course.quota > 1)}{window}"


def _marks(count: float) -> str:
    return f"{count:g} mark{'s' * (count != 1)}"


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
