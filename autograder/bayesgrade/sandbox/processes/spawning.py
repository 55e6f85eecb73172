"""Workers that are each a fresh Python, for systems on which forking is unsafe or impossible.

Windows cannot wait on a pipe with a time limit, so threads do the reading and writing.
"""

import os
import subprocess
import sys
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Thread
from time import monotonic

from bayesgrade.sandbox import scratch
from bayesgrade.sandbox.confine import watchdog
from bayesgrade.sandbox.processes.launching import cannot_start, command, environment
from bayesgrade.sandbox.processes.process import Job
from bayesgrade.sandbox.wire import SUITE_PROCESS

_LAST_OUTPUT_SECONDS = 1.0


class Spawner:
    def __init__(self) -> None:
        self._root = scratch.make_root()

    def start(self, job: Job) -> _Spawned:
        return _Spawned(scratch.fill(self._root, job.files), job)

    def protections(self) -> tuple[list[str], str]:
        return [], "student code can be confined only by the fork server, on Linux"

    def close(self) -> None:
        scratch.remove(self._root)


class _Spawned:
    def __init__(self, folder: str, job: Job) -> None:
        module = SUITE_PROCESS if job.role == "tests" else "bayesgrade.sandbox.worker.main"
        try:
            self._child = subprocess.Popen(
                command(module),
                env=environment(),
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                bufsize=0,
                start_new_session=True,
            )
        except OSError as error:
            raise cannot_start(error) from error
        self.pid = self._child.pid
        self._folder, self._given, self._trusted = folder, job.size(), job.trusted
        self._watched, self._breach, self._ended = monotonic(), "", False
        self._outgoing: Queue[bytes] = Queue()
        self._incoming: Queue[bytes] = Queue(16)
        Thread(target=self._write, daemon=True).start()
        Thread(target=self._read, daemon=True).start()

    def send(self, data: bytes) -> None:
        self._outgoing.put(data)

    def receive(self, seconds: float) -> bytes | None:
        if not self._trusted and monotonic() > self._watched + watchdog.TICK:
            self._breach = self._breach or watchdog.breach(self.pid, self._folder, self._given)
            self._watched = monotonic()
        if self._breach:
            return b""
        # Its last output may still be on its way after it ends, and a child may hold the pipe open.
        ended = self._child.poll() is not None
        try:
            return self._incoming.get(timeout=_LAST_OUTPUT_SECONDS if ended else seconds)
        except Empty:
            return b"" if ended else None

    def ask_where(self) -> None:
        """A spawned worker sets its own timer for that."""

    def end(self) -> tuple[int, str]:
        if sys.platform == "win32":
            tree = ["taskkill", "/F", "/T", "/PID", str(self.pid)]
            subprocess.run(tree, capture_output=True, check=False)
        else:
            with suppress(OSError):
                os.killpg(self.pid, 9)
        self._child.kill()
        code = self._child.wait()
        self._ended = True
        self._outgoing.put(b"")
        scratch.remove(self._folder)
        return code, self._breach

    def _write(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as pipe:
            while data := memoryview(self._outgoing.get()):
                while data:
                    data = data[pipe.write(data) :]

    def _read(self) -> None:
        assert self._child.stderr
        with self._child.stderr as pipe:
            data = b"-"
            while data and not self._ended:
                data = pipe.read(2**16)
                while not self._ended:
                    with suppress(Full):
                        self._incoming.put(data, timeout=watchdog.TICK)
                        break
