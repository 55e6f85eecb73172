"""Runs a submission's `run.sh`, inside a worker."""

import os
import select
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from shlex import quote

import numpy as np

import bayeskit
from bayesgrade.sandbox import limits, scratch
from bayesgrade.sandbox.accidents import OURS, ended, not_allowed
from bayesgrade.sandbox.runner import Accident

if sys.platform == "linux":
    from fcntl import ioctl

    from bayesgrade.sandbox.confine import seccomp

_RECEIVE, _RESPOND = 0xC0502100, 0xC0182101
"""The requests of seccomp_unotify(2)."""


class Program:
    def __init__(self, folder: str, path: str, forbidden: Sequence[str], guard_chmod: bool) -> None:
        self._folder, self._guard_chmod = folder, guard_chmod
        self._script = Path(folder, scratch.FILES, path)
        text = self._script.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        self._script.write_bytes(text)
        _offer_python(Path(folder, ".python"), forbidden)
        # Left alone, Java sizes its heap by the machine's memory, and so passes the limit.
        os.environ["JAVA_TOOL_OPTIONS"] = (
            f"-Xms16m -Xmx256m -XX:+UseSerialGC -XX:-UsePerfData -Djava.io.tmpdir={folder}"
        )
        self._command = [*_interpreter(text), f"./{self._script.name}"]

    def run(self, request: str) -> tuple[Accident | None, bytes]:
        with (
            tempfile.TemporaryFile(dir=self._folder) as given,
            tempfile.TemporaryFile(dir=self._folder) as printed,
            tempfile.TemporaryFile(dir=self._folder) as errors,
        ):
            given.write(request.encode())
            given.seek(0)

            def run() -> int:
                return subprocess.call(
                    self._command,
                    cwd=self._script.parent,
                    stdin=given,
                    stdout=printed,
                    stderr=errors,
                )

            try:
                code = _with_safe_chmod(run, self._folder) if self._guard_chmod else run()
            except OSError as error:
                text = f"could not start {self._command[0]}: {error.strerror}"
                return Accident("stopped", text), b""
            endless = printed.seek(0, os.SEEK_END) >= limits.FILE
            printed.seek(0)
            errors.seek(max(0, errors.seek(0, os.SEEK_END) - 1500))
            complaint = errors.read().decode(errors="replace")
            return _accident(code, complaint, endless), printed.read(limits.PRINTED)


def _accident(code: int, complaint: str, endless: bool) -> Accident | None:
    if endless:
        return Accident("stopped", f"printed more than {limits.FILE // limits.MB} MB")
    if not code:
        return None
    lines = [line for line in complaint.splitlines() if "JAVA_TOOL_OPTIONS" not in line]
    said = "\n".join(lines[-10:]).strip()
    # A shell reports a child's death by a signal as 128 plus the signal's number.
    text = ended(128 - code if 128 < code < 160 else code)
    return Accident("stopped", f"{text}, and said:\n{said}" if said else text)


def _interpreter(script: bytes) -> list[str]:
    """What the first line asks for, by name alone; bash if it asks for a shell or nothing."""
    first = script.partition(b"\n")[0].decode(errors="replace").replace("\0", "")
    words = first[2:].split() if first.startswith("#!") else []
    if words and Path(words[0]).name == "env":
        words = [word for word in words[1:] if word != "-S"]
    name = Path(words[0]).name if words else "sh"
    # On macOS, where these are written, `sh` is bash and the usual shell is zsh.
    if name == "sh" or (name == "zsh" and not shutil.which(name)):
        name = "bash" if shutil.which("bash") else "sh"
    return [name, *words[1:]]


def _offer_python(folder: Path, forbidden: Sequence[str]) -> None:
    """Put first on PATH a `python3` that has NumPy and our bayeskit."""
    library = folder / "library"
    library.mkdir(parents=True)
    shutil.copytree(bayeskit.__path__[0], library / "bayeskit")
    for name in {*OURS, *forbidden} - sys.stdlib_module_names:
        (library / f"{name}.py").write_text(f"raise ImportError({not_allowed(name)!r})\n")
    for name in ("python", "python3"):
        with open(os.open(folder / name, os.O_WRONLY | os.O_CREAT, 0o700), "w") as file:
            file.write(f'#!/bin/sh\nexec {quote(sys.executable)} "$@"\n')
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    os.environ["PYTHONPATH"] = f"{library}{os.pathsep}{Path(np.__path__[0]).parent}"


def _with_safe_chmod(run: Callable[[], int], folder: str) -> int:
    """Run a program that shares the marker's user id, and so must not change any file's mode.

    A linker has to make its output executable, though. So each chmod is held while we make every
    file in the scratch folder executable, and then reported as done. Its path is never read.
    """

    def install() -> int | None:
        with suppress(OSError):
            return seccomp.install(seccomp.chmods(notify=True), listen=True)
        seccomp.install(seccomp.chmods(notify=False))
        return None

    # A filter binds only the thread that installs it, and that thread's children.
    with ThreadPoolExecutor(1) as thread:
        listener = thread.submit(install).result()
        running = thread.submit(run)
        while listener is not None and not running.done():
            if select.select([listener], [], [], 0.005)[0]:
                with suppress(OSError):
                    held = ioctl(listener, _RECEIVE, bytes(80))
                    _make_executable(folder)
                    ioctl(listener, _RESPOND, held[:8] + struct.pack("qiI", 0, 0, 0))
    if listener is not None:
        os.close(listener)
    return running.result()


def _make_executable(folder: str) -> None:
    for entry in scratch.entries(folder):
        with suppress(OSError):
            if entry.is_file(follow_symlinks=False) and not entry.stat().st_mode & 0o100:
                opened = os.open(entry.path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
                # A folder on the way may have been swapped for a link since it was listed.
                if os.readlink(f"/proc/self/fd/{opened}").startswith(folder + os.sep):
                    os.fchmod(opened, 0o700)
                os.close(opened)
