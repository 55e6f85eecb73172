"""For an instructor's tests: run or read the student's files, inside the worker's confinement."""

import os
import shlex
import sys
from collections.abc import Sequence
from subprocess import CompletedProcess, TimeoutExpired
from typing import Any

from bayesgrade.unittests.remote.test_side import Connection
from bayeskit.text.decoding import decode_text

connections: list[Connection] = []
"""The suite process puts its own here."""


def run(
    command: str | Sequence[str], input: str = "", timeout: float | None = None
) -> CompletedProcess[str]:
    """Like `subprocess.run(command, input=..., capture_output=True, text=True)`.

    It runs in a copy of the submission, with no shell.
    """
    words = shlex.split(command) if isinstance(command, str) else [*map(os.fspath, command)]
    program = "python3" if words[0] == sys.executable else words[0]
    done = _ask("run", (program, *words[1:]), input.encode(), timeout)
    if done is None:
        raise TimeoutExpired(command, timeout or 0)
    status, printed, errors = done
    return CompletedProcess(command, int(status), _text(printed), _text(errors))


def read_text(path: str) -> str:
    """One of the student's files."""
    return decode_text(_ask("read", os.fspath(path)))


def _ask(action: str, *operands: object) -> Any:
    if not connections:
        raise RuntimeError("call this from a test or its setUp, while bayesgrade is marking")
    return connections[0].ask(action, *operands)


def _text(data: bytes) -> str:
    """What a program printed. It is told to use UTF-8."""
    return str(data, "utf-8-sig", "replace").replace("\r\n", "\n")
