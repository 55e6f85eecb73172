"""The files to mark, when a student has handed in more than once."""

from collections.abc import Sequence
from dataclasses import dataclass

from bayesgrade.classroom.lms.download import Download
from bayesgrade.classroom.lms.people import Attempt
from bayesgrade.intake import names
from bayesgrade.intake.reading import read_files
from bayesgrade.intake.submission import Submission, Wanted


@dataclass(frozen=True)
class Chosen:
    files: dict[str, bytes]
    attempt: Attempt
    """The attempt whose time counts as the time of submission."""
    notices: tuple[str, ...]


def choose(download: Download, attempts: Sequence[Attempt], number: int, wanted: Wanted) -> Chosen:
    """Attempt `number`, or the last. Missing files are taken from earlier attempts.

    Students often send the code, and the write-up a minute later.
    """
    *earlier, attempt = attempts[: number or None]
    files = download.read(attempt.files)
    notices = (
        [f"Marked attempt {len(earlier) + 1} of {len(attempts)}."] if len(attempts) > 1 else []
    )
    work = read_files(files, wanted) if earlier else Submission()
    for at, older in reversed(list(enumerate(earlier, 1))):
        if work.refused:
            break
        if taken := _lacking(work, read_files(download.read(older.files), wanted)):
            work = read_files(files := taken | files, wanted)
            notices.append(f"Took {names.listed(taken)} from attempt {at}.")
    return Chosen(files, attempt, tuple(notices))


def _lacking(work: Submission, older: Submission) -> dict[str, bytes]:
    paths = {text.path for name, text in older.texts.items() if name not in work.texts}
    paths.update(() if work.attachments else older.attachments)
    if not (work.code or work.program) and (older.code or older.program):
        texts = {text.path for text in older.texts.values()}
        paths.update(older.files.keys() - texts - {*older.attachments})
    return {path: older.files[path] for path in sorted(paths & (older.files.keys() - work.files))}
