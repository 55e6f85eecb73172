"""The output folder. Every file is written whole or not at all, so a run may stop anywhere."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

lazy from filelock import FileLock, Timeout

from bayesgrade import records
from bayesgrade.errors import UserError
from bayesgrade.result import Result
from bayesgrade.storage import write_atomically

FORMAT = 1
GRADES, GRADEBOOK, SHEET, PAGE = "grades.csv", "gradebook.csv", "sheet.csv", "class.html"
STUDENTS = "students"
_LOCK_SECONDS = 3.0

Marks = dict[str, dict[str, float | None]]
"""For each student, the mark of each question, and the score under ""."""


@dataclass(frozen=True)
class Saved:
    """What marking found, before the sheet and the course's rules are applied."""

    result: Result
    copied: float


@dataclass(frozen=True)
class Store:
    folder: Path

    @property
    def private(self) -> Path:
        return self.folder / ".bayesgrade"

    @contextmanager
    def opened(self, assignment: str) -> Iterator[None]:
        """Lock the folder for one run."""
        ours = (GRADES, GRADEBOOK, PAGE, STUDENTS)
        if not self.private.is_dir() and (
            found := [name for name in ours if (self.folder / name).exists()]
        ):
            raise UserError(
                f"{self.folder / found[0]}: grade-class did not write this, and would replace it. "
                "Choose another folder."
            )
        # Without Landlock, this mode is what keeps student code out.
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        (self.private / "results").mkdir(0o700, parents=True, exist_ok=True)
        with self._locked():
            if (before := self._last_run().get("assignment", assignment)) != assignment:
                raise UserError(
                    f"{self.folder}: this folder has the marks of {before}. "
                    f"Choose another folder for {assignment}."
                )
            for draft in self.folder.rglob(".*.part"):
                draft.unlink()
            yield

    def load(self, digest: str) -> Saved | None:
        """None if it is not there, is in another format, or was damaged by a power cut."""
        with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
            data = json.loads(self._result(digest).read_bytes())
            if data["format"] == FORMAT:
                return Saved(records.load_tagged(Result, data["result"]), data["copied"])
        return None

    def save(self, digest: str, saved: Saved) -> None:
        result = records.dump_tagged(saved.result)
        stored = json.dumps({"format": FORMAT, "result": result, "copied": saved.copied})
        write_atomically(self._result(digest), stored.encode())

    def keep_results(self, digests: Collection[str]) -> None:
        for path in (self.private / "results").iterdir():
            if path.stem not in digests:
                path.unlink()

    def write(self, name: str, content: bytes | Iterable[bytes]) -> None:
        write_atomically(self.folder / name, content)

    def keep_changes(self, content: bytes) -> str:
        """Write the next numbered list of changes, and give its name. None is ever replaced."""
        numbers = (path.stem.removeprefix("changes-") for path in self.folder.glob("changes-*.csv"))
        last = max((int(each) for each in numbers if each.isdecimal()), default=0)
        path = self.folder / f"changes-{last}.csv"
        # After a run that was killed, the next one finds the same changes.
        if not (path.is_file() and path.read_bytes() == content):
            path = self.folder / f"changes-{last + 1}.csv"
            write_atomically(path, content)
        return path.name

    def write_student(self, label: str, files: Mapping[str, bytes]) -> None:
        folder = self.folder / STUDENTS / folder_name(label)
        before = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            if name not in before or (folder / name).read_bytes() != content:
                write_atomically(folder / name, content)

    def keep_students(self, labels: Collection[str]) -> None:
        """Feedback that no longer has a row must not be sent out with the rest."""
        kept = set(map(folder_name, labels))
        for folder in (self.folder / STUDENTS).glob("*/"):
            if folder.name not in kept and folder.is_dir():
                for name in ("feedback.html", "results.json"):
                    (folder / name).unlink(missing_ok=True)
                with suppress(OSError):
                    folder.rmdir()

    def last_marks(self) -> Marks | None:
        marks: Marks | None = self._last_run().get("marks")
        return marks

    def finish(self, assignment: str, marks: Marks) -> None:
        stored = json.dumps({"format": FORMAT, "assignment": assignment, "marks": marks})
        write_atomically(self.private / "last-run.json", stored.encode())

    def _last_run(self) -> dict[str, Any]:
        with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
            data: dict[str, Any] = json.loads((self.private / "last-run.json").read_bytes())
            if data["format"] == FORMAT:
                return data
        return {}

    def _result(self, digest: str) -> Path:
        return self.private / "results" / f"{digest}.json"

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            # The processes of a run that was just killed take a moment to end.
            lock = FileLock(self.private / "lock").acquire(_LOCK_SECONDS)
        except Timeout:
            raise UserError(
                f"{self.folder}: another grade-class is writing here. Wait for it to finish."
            ) from None
        with lock:
            yield


def folder_name(label: str) -> str:
    """A name that is valid on any system, and is unique even if case is ignored."""
    plain = re.sub(r"[^\w@.() -]", "_", label)[:50].strip(". ")
    if plain == label == label.lower() and label:
        return label
    return f"{plain}~{sha256(label.encode(errors='replace')).hexdigest()[:6]}"
