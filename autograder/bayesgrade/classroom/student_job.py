"""One process's part of a run: read a hand-in, mark it unless that is saved, write its feedback."""

import errno
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import replace
from dataclasses import dataclass
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from bayesgrade import shipped
from bayesgrade.classroom import rows
from bayesgrade.classroom.copies import copied_share
from bayesgrade.classroom.feedback import feedback_files
from bayesgrade.classroom.lms.attempts import Chosen, choose
from bayesgrade.classroom.lms.download import Download
from bayesgrade.classroom.lms.matching import Student
from bayesgrade.classroom.overrides import Entries, lowered_regrades, with_entries
from bayesgrade.classroom.rows import Row
from bayesgrade.classroom.store import Saved, Store
from bayesgrade.course import Timing, days_late
from bayesgrade.errors import MarkerFault, UserError
from bayesgrade.grading import grade_submission
from bayesgrade.intake import names
from bayesgrade.intake.limits import MB, Unreadable
from bayesgrade.result import Result
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Course, Suite, write_suite
from bayesgrade.variants.selection import Selection

Job = tuple[tuple[Student, Entries], ...]
"""The students who share one submission."""

_MIN_FREE_SPACE = 10 * MB


class _OtherBuild(Exception):
    """The work names a variant that this suite does not have."""


@dataclass(frozen=True)
class Setting:
    suite: Suite
    download: Download
    store: Store
    secrets: tuple[Path, ...]
    unconfined: bool
    marker_version: bytes
    """A hash of everything that a mark depends on, except the work."""


def marker_version(suite: Suite, unconfined: bool) -> bytes:
    """It covers our source code, so work is marked again after a fix to the autograder.

    Templates do not count: only a Result is saved, and every run writes the pages again.
    """
    assert suite.key
    # The course's rules are applied again in every run.
    digest = sha256(write_suite(replace(suite, key=replace(suite.key, course=Course()))))
    digest.update(f"{sys.version} {unconfined}".encode())
    for package in ("bayesgrade", "bayeskit", "bayesref"):
        for path in sorted(shipped.package_folder(package).rglob("*.py")):
            digest.update(path.read_bytes())
    for library in ("numpy", "pandas"):
        if (spec := find_spec(library)) and spec.origin:
            releases = Path(spec.origin).parent.parent.glob(f"{library}-*-info")
            digest.update(str(sorted(path.name for path in releases)).encode())
    return digest.digest()


@contextmanager
def job_marker(setting: Setting) -> Iterator[Callable[[Job], list[Row]]]:
    with Sandbox(setting.secrets) as sandbox:
        yield lambda job: [_guarded(setting, sandbox, job, *member) for member in job]


def _guarded(setting: Setting, sandbox: Sandbox, job: Job, who: Student, entries: Entries) -> Row:
    try:
        return _row(setting, sandbox, job, who, entries)
    except Unreadable as why:
        return rows.unmarked(who, entries, "unreadable", str(why))
    except UserError, OSError:
        raise
    except Exception as error:
        _require_disk_space()
        said = error if isinstance(error, MarkerFault) else repr(error)
        return rows.unmarked(who, entries, "fault", f"The autograder failed: {said}")


def _row(setting: Setting, sandbox: Sandbox, job: Job, who: Student, entries: Entries) -> Row:
    suite, emails = setting.suite, [member.person.email for member, _ in job]
    assert who.work and suite.key
    if not who.work.attempts:
        raise Unreadable(f"{who.work.label} is listed in the download, but is not in it.")
    varies = suite.variants and len(suite.variants.each) > 1
    if varies and not (entries.variant or all("@" in email for email in emails)):
        why = "The variant depends on the email address, which is missing. Give a --roster with it."
        return rows.unmarked(who, entries, "no variant", why)
    chosen = choose(setting.download, who.work.attempts, entries.attempt, suite.wanted)
    digest = _digest(
        setting.marker_version, chosen.files, [entries.variant, *emails] if varies else []
    )
    saved = found = setting.store.load(digest)
    timing = _timing(job, chosen)

    def review(selection: Selection, marked: Callable[[], Result]) -> Result:
        nonlocal saved
        if selection.of_another_build and not entries.variant and entries.score is None:
            raise _OtherBuild
        saved = found or _save(setting, selection, marked(), digest)
        notices = (*chosen.notices, *saved.result.notices)
        return with_entries(replace(saved.result, notices=notices), entries)

    try:
        selection, result = grade_submission(
            suite,
            dict(chosen.files),
            sandbox,
            emails=emails if varies else (),
            variant=entries.variant or None,
            timing=timing if entries.score is None else None,
            unconfined=setting.unconfined,
            review=review,
        )
    except _OtherBuild:
        why = "The work is from another build. Give the autograder.zip built with its kit."
        if suite.variants:
            why += " To mark it with this build's numbers instead, fill in `variant` in the sheet."
        return rows.unmarked(who, entries, "no variant", why)
    assert saved
    setting.store.write_student(who.label, feedback_files(result, entries, selection.submission))
    status, score = rows.standing(result, entries)
    concerns = (
        ()
        if entries.score is not None
        else (
            *_concerns(who, chosen, selection, saved, timing),
            *lowered_regrades(saved.result, entries),
        )
    )
    return Row(
        who.label,
        status if status == "fault" else who.doubt or status,
        score,
        rows.question_marks(result),
        round(result.raw - result.score, 4),
        timing.submitted.isoformat(" ") if timing.submitted else "",
        bool(days_late(suite.key.course, timing)),
        (*rows.doubt(who), *(rows.unsettled(result) if status == "pending" else ()), *concerns),
        tuple(rows.findings(saved.result, suite)),
        saved.copied,
        digest,
        fresh=not found,
        work=who.work.label,
    )


def _save(setting: Setting, selection: Selection, result: Result, digest: str) -> Saved:
    suite, work = selection.suite, selection.submission
    assert suite.key
    if work.code or work.program:
        _require_disk_space()
    saved = Saved(result, copied_share(work.code, suite.key.solution))
    if not (_failed(saved) or result.doubts):
        setting.store.save(digest, saved)
    return saved


def _failed(saved: Saved) -> bool:
    return any(each.verdict and each.verdict.status == "fault" for each in saved.result.questions)


def _require_disk_space() -> None:
    """Right code that writes a file would fail on a full disk, and that mark must not be kept."""
    if shutil.disk_usage(folder := tempfile.gettempdir()).free < _MIN_FREE_SPACE:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), folder)


def _timing(job: Job, chosen: Chosen) -> Timing:
    """A group has the longest extension of its members."""
    people = [member.person for member, _ in job]
    return Timing(
        chosen.attempt.submitted,
        late=chosen.attempt.late or any(each.late for each in people),
        overdue=max(each.overdue for each in people),
        extra_days=max(entries.extra_days for _, entries in job),
        students=tuple(
            id for each in people for id in (each.email, each.number, each.username) if id
        )
        + tuple(member.label for member, _ in job),
    )


def _concerns(
    who: Student, chosen: Chosen, selection: Selection, saved: Saved, timing: Timing
) -> Iterator[str]:
    suite, work, result = selection.suite, selection.submission, saved.result
    assert who.work and suite.key
    course = suite.key.course
    if _failed(saved):
        said = " ".join(line.strip().split("\n")[-1] for line in result.staff if "fault" in line)
        yield f"The autograder failed, and will try again in the next run. {said}"
    for doubt in result.doubts:
        yield f"{doubt} The next run will mark this work again."
    if links := [name for name, stored in chosen.attempt.files.items() if stored.special]:
        yield f"Links and special files were not opened: {names.listed(map(names.shown, links))}."
    if work.refused:
        yield work.refused
    elif result.marks("marked") and not (result.raw or result.unsettled):
        causes = [work.no_code] if suite.wanted.module else list(work.missing.values())
        yield f"Nothing earned a mark. {' '.join(causes[:1])}".strip()
    elif suite.wanted.module and work.no_code and not work.texts:
        yield work.no_code
    if (work.code or work.program) and result.seconds > suite.rules.seconds:
        yield "The code was slow or never ended, so it may have reached the time limit."
    yield from chosen.notices[1:]
    yield from selection.concerns
    yield from result.concerns
    if (course.no_late_work or course.late_per_day) and days_late(course, timing):
        if not (timing.overdue or (timing.submitted and course.due)):
            yield "The LMS flags this as late without saying by how much, so one day was counted."
        elif len(who.work.attempts) > 1:
            yield "The marked attempt is late. To choose another, fill in `attempt` in the sheet."


def _digest(marker_version: bytes, files: Mapping[str, bytes], variant: object) -> str:
    listing = [(name, sha256(content).hexdigest()) for name, content in sorted(files.items())]
    return sha256(marker_version + json.dumps([listing, variant]).encode()).hexdigest()[:32]
