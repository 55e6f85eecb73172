"""The fork server: imports NumPy once, forks confined workers, watches them and ends them.

It is a fresh process that never holds an answer or a submission, so its children inherit neither.
"""

import _socket
import gc
import json
import os
import select
import struct
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from time import monotonic
from types import ModuleType
from typing import NoReturn

from bayesgrade.sandbox import places, scratch
from bayesgrade.sandbox.confine import kernel, probe, watchdog
from bayesgrade.sandbox.confine.confinement import Confinement, Confiner, Plan
from bayesgrade.sandbox.confine.users import become
from bayesgrade.sandbox.wire import SUITE_PROCESS, pack
from bayesgrade.values import Json

_KILL = 9


@dataclass
class _Child:
    folder: str
    given: int | None
    """The size of the submission's files, or None for a worker that is not watched."""
    confinement: Confinement
    born: float
    breach: str = ""

    @property
    def stray_uid(self) -> int | None:
        """Its user id, if nothing keeps it from writing outside its folder."""
        return None if self.confinement.plan.landlock else self.confinement.uid or None


def main() -> NoReturn:
    """Standard input is a socket to the marker. The first message is the settings."""
    gc.disable()
    os.closerange(3, 1024)
    os.chdir("/")
    _use_real_paths()
    kernel.prctl(kernel.CHILD_SUBREAPER, 1)
    control = _socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with open(control.fileno(), "rb", closefd=False) as stream:
        root, secrets, confine, without = json.loads(stream.readline())
    server = None
    try:
        confiner = Confiner(root, secrets)
        places.readable()  # Once here, and not in every worker.
        chosen = probe.begin(confiner, root, os.getppid(), without) if confine else None
        worker = import_module("bayesgrade.sandbox.worker.main")
        plan, gap = chosen() if chosen else (Plan(confined=False), "confinement was switched off")
        control.sendall(pack(plan.names(), gap))
        server = _Server(control, confiner, plan, worker)
        server.serve()
    except ConnectionError:
        pass
    finally:
        while server and server.children:
            server.end(next(iter(server.children)))
        scratch.remove(root)
    os._exit(0)


def _use_real_paths() -> None:
    """Python may have been reached by a link in a folder that a worker's user cannot enter."""
    packages = [vars(module).get("__path__") for module in sys.modules.values()]
    for paths in (sys.path, *packages):
        if isinstance(paths, list):
            paths[:] = map(os.path.realpath, paths)
    sys.base_prefix, sys.executable = map(os.path.realpath, (sys.base_prefix, sys.executable))
    # Run by its real path, a virtual environment's Python no longer finds its libraries.
    os.environ["PYTHONPATH"] = os.pathsep.join(
        each for each in sys.path if each.endswith("-packages")
    )


class _Server:
    def __init__(
        self, control: _socket.socket, confiner: Confiner, plan: Plan, worker: ModuleType
    ) -> None:
        self.children: dict[int, _Child] = {}
        self._control, self._confiner, self._plan = control, confiner, plan
        self._worker = worker

    def serve(self) -> None:
        watched = monotonic()
        while True:
            wait = max(0.0, watched + watchdog.TICK - monotonic()) if self.children else None
            if select.select([self._control], [], [], wait)[0]:
                data, extras, _, _ = self._control.recvmsg(2**16, _socket.CMSG_SPACE(8))
                match json.loads(data or b"[]"):
                    case ["start", *details]:
                        pipes = struct.unpack("2i", extras[0][2])
                        self._control.sendall(pack(*self._start(pipes, *details)))
                    case ["end", pid]:
                        self._control.sendall(pack(*self.end(pid)))
                    case _:
                        return
            if monotonic() >= watched + watchdog.TICK:
                self._watch()
                watched = monotonic()

    def _start(
        self,
        pipes: tuple[int, ...],
        folder: str,
        given: int | None,
        libraries: list[str],
        forbidden: list[str],
        role: str,
    ) -> Json:
        confinement = None
        try:
            # A worker with its own user id may be unable to read our modules.
            for library in libraries:
                with suppress(ImportError):
                    import_module(library)
            plan = Plan(confined=False) if role == "tests" else self._plan
            confinement = self._confiner.prepare(plan, folder, forbidden, role == "program")
            gc.freeze()
            if not (pid := os.fork()):
                self._become(role, confinement, folder, pipes)
            self.children[pid] = _Child(folder, given, confinement, monotonic())
            return [pid, ""]
        except OSError as error:
            if confinement:
                confinement.release()
            return [0, str(error)]
        finally:
            for pipe in pipes:
                os.close(pipe)

    def _become(
        self, role: str, confinement: Confinement, folder: str, pipes: tuple[int, ...]
    ) -> NoReturn:
        try:
            os.setsid()
            os.dup2(pipes[0], 0)
            os.dup2(pipes[1], 2)
            self._control.close()
            confinement.enter()
            os.closerange(3, 1024)
            gc.enable()
            if role == "tests":
                os.chdir(folder)
                import_module(SUITE_PROCESS).main()
            shared_uid = confinement.plan.seccomp and not confinement.plan.uids
            self._worker.serve(folder, forked=True, guard_chmod=shared_uid)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(1)

    def _watch(self) -> None:
        for pid, child in self.children.items():
            if child.breach or child.given is None or monotonic() < child.born + watchdog.TICK:
                continue
            child.breach = watchdog.breach(pid, child.folder, child.given, child.stray_uid)
            # A dead worker's children would hold its pipe open, and keep the marker waiting.
            if child.breach or os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                self._kill(pid)

    def end(self, pid: int) -> tuple[int, str]:
        """Give the worker's exit code, and the limit that it broke, once nothing of it is left."""
        child = self.children.pop(pid)
        self._kill(pid)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-pid, 0)
        if not self._plan.seccomp:
            self._end_orphans()
        scratch.remove(child.folder)
        if uid := child.stray_uid:
            _remove_strays(uid, child.folder)
        child.confinement.release()
        return code, child.breach

    def _kill(self, pid: int) -> None:
        # The worker is not reaped yet, so its id cannot have passed to another process.
        os.kill(pid, _KILL)
        with suppress(ProcessLookupError):
            os.killpg(pid, _KILL)

    def _end_orphans(self) -> None:
        """Without seccomp a child can leave its group. It is ours once its parents are dead."""
        while orphans := [
            pid
            for pid in watchdog.processes()
            if pid not in self.children and watchdog.field(pid, "status", b"PPid:") == os.getpid()
        ]:
            for pid in orphans:
                os.kill(pid, _KILL)
                os.waitpid(pid, 0)


def _remove_strays(uid: int, folder: str) -> None:
    if not (found := scratch.strays(uid, folder)):
        return
    # As that user, so that no link can turn the deletion on anyone else's files.
    if not (pid := os.fork()):
        try:
            become(uid)
            for entry in found:
                with suppress(OSError):
                    if entry.is_dir(follow_symlinks=False):
                        scratch.remove(entry.path)
                    else:
                        os.unlink(entry.path)
        finally:
            os._exit(0)
    os.waitpid(pid, 0)
