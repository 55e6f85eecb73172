"""Keeps the tests, which are trusted, from running or reading student code by themselves."""

import os
import sys
from collections.abc import Collection, Iterable
from typing import Any

from gradescope_utils.autograder_utils import files

_STARTS = frozenset(
    ["subprocess.Popen", "pty.spawn"]
    + [f"os.{name}" for name in ("system", "exec", "posix_spawn", "spawn", "startfile", "fork")]
)
_IMPORT = "`from bayesgrade.unittests import confined`"


class OutOfReach(PermissionError):
    """An OSError, so that a library which merely probes the machine carries on."""


def guard(module: str, handed_in: Collection[str], refusals: list[str]) -> None:
    """For the rest of this process. `refusals` hears of each, in case a test swallows it."""
    base = files.SUBMISSION_BASE

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event in _STARTS:
            refusals.append(
                "A test may not start a process, since the student's code would run unconfined. "
                f'Use {_IMPORT} and confined.run(["python3", "{module}.py"], input="...").'
            )
        elif event in ("open", "os.listdir", "os.scandir", "os.chdir") and theirs(details[0]):
            refusals.append(
                "The student's files are out of a test's reach. Import the module, or use "
                f'{_IMPORT} and confined.read_text("{module}.py").'
            )
        else:
            return
        raise OutOfReach(refusals[-1])

    def theirs(path: object) -> bool:
        if not isinstance(path, str | bytes | os.PathLike):
            return False
        whole = os.path.abspath(os.fsdecode(path))
        sought = os.path.basename(whole) == f"{module}.py" and not os.path.exists(whole)
        return sought or f"{whole}/".startswith(f"{base}/")

    def check_submitted_files(paths: Iterable[str], base: str = base) -> list[str]:
        def inside(path: str) -> str:
            found = os.path.relpath(os.path.join(base, path), files.SUBMISSION_BASE)
            return found.replace(os.sep, "/")

        return [path for path in paths if inside(path) not in handed_in]

    files.check_submitted_files = check_submitted_files
    sys.addaudithook(audit)
