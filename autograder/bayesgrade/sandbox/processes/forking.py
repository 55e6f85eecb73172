"""The marker's side of the fork server."""

import _socket
import json
import os
import select
import signal
import struct
from contextlib import suppress

from bayesgrade.errors import MarkerFault
from bayesgrade.sandbox import scratch
from bayesgrade.sandbox.processes.launching import Server, spare_servers
from bayesgrade.sandbox.wire import pack
lazy from bayesgrade.sandbox.processes.process import Job
lazy from bayesgrade.values import Json

# Dataclasses are slow to define, and the server should start before any is.

_PATIENCE = 120.0


class ForkServer:
    def __init__(self, secrets: list[str], confine: bool, without: list[str]) -> None:
        self._server = spare_servers.pop() if spare_servers else Server()
        self._control = self._server.control
        self._root = scratch.make_root()
        self._closed = False
        self._control.settimeout(_PATIENCE)
        self._protections: Json = None
        with suppress(ConnectionError):
            self._control.sendall(pack(self._root, secrets, confine, without))

    def protections(self) -> tuple[list[str], str]:
        if self._protections is None:
            self._protections = self._reply()
        names, gap = self._protections
        return names, gap

    def alive(self) -> bool:
        return not self._server.ended()

    def start(self, job: Job) -> _Forked:
        self.protections()  # They are its first reply.
        folder = scratch.fill(self._root, job.files)
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        given = None if job.trusted else job.size()
        message = pack("start", folder, given, job.libraries, job.forbidden, job.role)
        pipes = struct.pack("2i", their_requests, their_replies)
        try:
            with suppress(ConnectionError):
                self._control.sendmsg([message], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, pipes)])
            pid, problem = self._reply()
            if not pid:
                raise MarkerFault(f"could not start a worker: {problem}")
        except BaseException:
            os.close(requests)
            os.close(replies)
            raise
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return _Forked(self, pid, requests, replies)

    def end(self, pid: int) -> tuple[int, str]:
        if self._closed:
            return -signal.SIGKILL, ""
        with suppress(ConnectionError):
            self._control.sendall(pack("end", pid))
        try:
            code, breach = self._reply()
        except MarkerFault:
            if not self._protections[1]:
                raise
            return -signal.SIGKILL, ""
        return code, breach

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            idle = not os.listdir(self._root)
        except FileNotFoundError:
            idle = True  # The server has ended, and taken its folder with it.
        with suppress(OSError):
            self._control.shutdown(_socket.SHUT_RDWR)
        self._control.close()
        if idle and self.alive():
            # It has no worker to end, and may still be probing and importing NumPy for nothing.
            os.killpg(self._server.pid, signal.SIGKILL)
        self._server.ended(wait=True)
        os.close(self._server.errors)
        scratch.remove(self._root)

    def _reply(self) -> Json:
        data = b""
        with suppress(OSError):
            while part := self._control.recv(2**16):
                if (data := data + part).endswith(b"\n"):
                    return json.loads(data)
        if self.alive():
            os.kill(self._server.pid, signal.SIGKILL)
        self._server.ended(wait=True)
        said = ""
        if not self._closed and select.select([self._server.errors], [], [], 0)[0]:
            said = os.read(self._server.errors, 2**16).decode(errors="replace").strip()
        raise MarkerFault(f"the process that starts workers has stopped. {said[-2000:]}".strip())


class _Forked:
    def __init__(self, server: ForkServer, pid: int, requests: int, replies: int) -> None:
        self.pid, self._server = pid, server
        self._requests, self._replies = requests, replies
        self._unsent = memoryview(b"")
        os.set_blocking(requests, False)
        self._poll = select.poll()
        self._poll.register(replies, select.POLLIN)

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + data if self._unsent else data)
        self._flush()

    def receive(self, seconds: float) -> bytes | None:
        if self._unsent:
            self._poll.register(self._requests, select.POLLOUT)
            ready = dict(self._poll.poll(seconds * 1000))
            self._poll.unregister(self._requests)
            self._flush()
            if self._replies not in ready:
                return None
        elif not self._poll.poll(seconds * 1000):
            return None
        return os.read(self._replies, 2**16)

    def ask_where(self) -> None:
        with suppress(OSError):
            os.kill(self.pid, signal.SIGUSR1)

    def end(self) -> tuple[int, str]:
        try:
            return self._server.end(self.pid)
        finally:
            os.close(self._requests)
            os.close(self._replies)

    def _flush(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = memoryview(b"")
