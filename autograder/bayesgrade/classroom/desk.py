"""One process's part of a run: read a hand-in, mark it unless that is saved, write its feedback."""

import errno
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from bayesgrade import shipped
from bayesgrade.classroom import rows
from bayesgrade.classroom.attempts import Chosen, choose
from bayesgrade.classroom.copies import copied_share
from bayesgrade.classroom.download import Download
from bayesgrade.classroom.feedback import feedback_files
from bayesgrade.classroom.matching import Student
from bayesgrade.classroom.rows import Row
from bayesgrade.classroom.sheet import Entries, with_entries
from bayesgrade.classroom.store import Saved, Store
from bayesgrade.course import Timing, days_late, with_deductions
from bayesgrade.errors import MarkerFault, UserError
from bayesgrade.intake import names
from bayesgrade.intake.limits import MB, Unreadable
from bayesgrade.marking import mark
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.sitting import Sitting, sit
from bayesgrade.suite import Course, Suite, write_suite

Job = tuple[tuple[Student, Entries], ...]
"""Those who share one hand-in."""

_ROOM = 10 * MB
_UNCONFINED = """student code cannot be confined on this machine: {}.
It could read the answers and other students' work, and change your files, so none was run. Either
  - run grade-class on Linux, or under WSL 2 on Windows;
  - use the Dockerfile that `bayesgrade build` writes, which begins with its commands; or
  - give --unconfined, if you trust every submission as you would your own code."""


@dataclass(frozen=True)
class Setting:
    suite: Suite
    download: Download
    store: Store
    secrets: tuple[Path, ...]
    unconfined: bool
    edition: bytes
    """Stands for all that a mark depends on besides the work."""


def edition(suite: Suite, unconfined: bool) -> bytes:
    """Our source counts, and not just our version number, so that a mended marker marks again."""
    assert suite.key
    # The course's rules are applied afresh in every run.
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
def desk(setting: Setting) -> Iterator[Callable[[Job], list[Row]]]:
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
        _require_room()
        said = error if isinstance(error, MarkerFault) else repr(error)
        return rows.unmarked(who, entries, "fault", f"The autograder failed: {said}")


def _row(setting: Setting, sandbox: Sandbox, job: Job, who: Student, entries: Entries) -> Row:
    suite, emails = setting.suite, [member.person.email for member, _ in job]
    assert who.work and suite.key
    if not who.work.attempts:
        raise Unreadable(f"{who.work.label} is listed in the download, but is not in it.")
    varies = suite.variants and len(suite.variants.each) > 1
    if varies and not (entries.variant or all("@" in email for email in emails)):
        why = "The variant goes by email address, and one is not known. Give a --roster with them."
        return rows.unmarked(who, entries, "no variant", why)
    chosen = choose(setting.download, who.work.attempts, entries.attempt, suite.wanted)
    sitting = sit(
        suite, dict(chosen.files), sandbox, emails if varies else (), entries.variant or None
    )
    digest = _digest(setting.edition, chosen.files, [entries.variant, *emails] if varies else [])
    if sitting.of_another_build and not entries.variant and entries.score is None:
        why = "The work is from another build. Give the autograder.zip built with its kit."
        return rows.unmarked(who, entries, "no variant", why)
    found = setting.store.load(digest)
    saved = found or _marked(setting, sandbox, sitting, digest)

    timing = _timing(job, chosen)
    result = replace(saved.result, notices=(*chosen.notices, *saved.result.notices))
    result = with_entries(result, entries)
    if entries.score is None:
        result = with_deductions(result, sitting.suite, sitting.submission, timing)
    setting.store.write_student(who.label, feedback_files(result, entries, sitting.submission))
    status, score = rows.standing(result, entries)
    concerns = () if entries.score is not None else _concerns(who, chosen, sitting, saved, timing)
    return Row(
        who.label,
        status if status == "fault" else who.doubt or status,
        score,
        rows.question_marks(result),
        round(result.raw - result.score, 4),
        timing.submitted.isoformat(" ") if timing.submitted else "",
        bool(days_late(suite.key.course, timing)),
        (*rows.doubt(who), *concerns),
        tuple(rows.findings(saved.result, suite)),
        saved.copied,
        digest,
        fresh=not found,
        work=who.work.label,
    )


def _marked(setting: Setting, sandbox: Sandbox, sitting: Sitting, digest: str) -> Saved:
    suite, work = sitting.suite, sitting.submission
    assert suite.key
    runs = work.code or work.program
    if runs and not setting.unconfined and not (protections := sandbox.protections()).sealed:
        raise UserError(_UNCONFINED.format(protections.reason))
    result = sitting.explained(mark(suite, work, sandbox))
    if runs:
        _require_room()
    saved = Saved(result, copied_share(work.code, suite.key.solution))
    if not _failed(saved):
        setting.store.save(digest, saved)
    return saved


def _failed(saved: Saved) -> bool:
    return any(each.verdict and each.verdict.status == "fault" for each in saved.result.questions)


def _require_room() -> None:
    """Right code that writes a file would fail on a full disk, and that mark must not be kept."""
    if shutil.disk_usage(folder := tempfile.gettempdir()).free < _ROOM:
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
    who: Student, chosen: Chosen, sitting: Sitting, saved: Saved, timing: Timing
) -> Iterator[str]:
    suite, work, result = sitting.suite, sitting.submission, saved.result
    assert who.work and suite.key
    course = suite.key.course
    if _failed(saved):
        said = " ".join(line.strip().split("\n")[-1] for line in result.staff if "fault" in line)
        yield f"The autograder failed, and will try again in the next run. {said}"
    if links := [name for name, stored in chosen.attempt.files.items() if stored.special]:
        yield f"Not opened, as a link or a special file: {names.listed(map(names.shown, links))}."
    if work.refused:
        yield work.refused
    elif result.marks("marked") and not result.raw:
        causes = [work.no_code] if suite.wanted.module else list(work.missing.values())
        yield f"Nothing earned a mark. {' '.join(causes[:1])}".strip()
    elif suite.wanted.module and work.no_code and not work.texts:
        yield work.no_code
    if (work.code or work.program) and result.seconds > suite.rules.seconds:
        yield "The code was slow or never ended, so it may have met the time limit."
    yield from chosen.notices[1:]
    if len(sitting.staff) > 1 or any("written for variant" in each for each in work.notices):
        yield "The work may have been done on another variant's numbers."
    if (course.no_late_work or course.late_per_day) and days_late(course, timing):
        if not (timing.overdue or (timing.submitted and course.due)):
            yield "The LMS flags this as late without saying by how much, so one day was counted."
        elif len(who.work.attempts) > 1:
            yield "The attempt that was marked is late. The sheet's `attempt` can choose another."


def _digest(edition: bytes, files: Mapping[str, bytes], variant: object) -> str:
    listing = [(name, sha256(content).hexdigest()) for name, content in sorted(files.items())]
    return sha256(edition + json.dumps([listing, variant]).encode()).hexdigest()[:32]
