"""The process that holds student code. It gives back values and printed text, and judges nothing.

Requests come on standard input and replies leave on standard error, the pipes that every system
can hand to a child. Both are moved out of the student's way before any of their code runs.
"""

import _thread
import builtins
import faulthandler
import gc
import json
import os
import signal
import sys
import warnings
from binascii import b2a_base64
from contextlib import suppress
from dataclasses import astuple, replace
from importlib import import_module
from typing import Any, NoReturn

import numpy as np

from bayesgrade.intake.submission import Cell, Code, Module
from bayesgrade.sandbox import limits, scratch
from bayesgrade.sandbox.accidents import OUT_OF_MEMORY_STATUS, AskedForInput
from bayesgrade.sandbox.runner import Accident, Notice
from bayesgrade.sandbox.wire import PROGRAM, STUDENT_SIDE, pack
from bayesgrade.sandbox.worker.calls import Returned, Student, answer, perform, standing_in
from bayesgrade.sandbox.worker.loader import Loader, Step
from bayesgrade.sandbox.worker.printout import Printout
from bayesgrade.sandbox.worker.randomness import fix_entropy, reseed
from bayesgrade.sandbox.worker.restrictions import Restrictions
from bayesgrade.values import Json


def main() -> NoReturn:
    """The start of a spawned worker, whose working folder is its scratch folder."""
    serve(os.getcwd(), forked=False)


def serve(folder: str, *, forked: bool, guard_chmod: bool = False) -> NoReturn:
    _Worker(folder, forked, guard_chmod).serve()


class _Worker:
    _loader: Loader
    _student: Student

    def __init__(self, folder: str, forked: bool, guard_chmod: bool) -> None:
        self._folder, self._forked, self._guard_chmod = folder, forked, guard_chmod
        self._pid = os.getpid()
        self._requests, self._replies = open(os.dup(0), "rb"), os.dup(2)  # noqa: SIM115
        flags = os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
        self._output = os.open(os.path.join(folder, ".printed"), flags, 0o600)
        self._printout = Printout(self._unbuffered)
        self._wrappers: list[Any] = []
        self._program: Any = None
        self._student_side: Any = None
        self._function = ""
        self._seconds, self._seeded, self._home = 0.0, False, folder
        self._print, self._filters = builtins.print, list(warnings.filters)
        self._errors = np.geterr()
        os.umask(0o077)
        for name in ("HOME", "TMPDIR", "TEMP", "TMP"):
            os.environ[name] = folder
        limits.lower("DATA", limits.MEMORY)
        limits.lower("FSIZE", limits.FILE)
        limits.lower("NOFILE", limits.OPEN_FILES)
        limits.lower("CORE", 0)
        faulthandler.enable(self._replies, all_threads=False)
        if forked:
            faulthandler.register(signal.SIGUSR1, self._replies, all_threads=False)
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 2)
        self._silence = sys.stderr = Printout()
        builtins.input = _no_input

    def serve(self) -> NoReturn:
        self._send("ready")
        try:
            while True:
                kind, *details = self._receive()
                # A program can write to our pipe, and must not get Python run outside its guard.
                getattr(self, "_on_run" if self._program else f"_on_{kind}")(*details)
        except MemoryError:
            os._exit(OUT_OF_MEMORY_STATUS)

    def _on_load(self, job: dict[str, Json]) -> None:
        modules = {
            name: Module(path, tuple(Cell(*cell) for cell in cells))
            for name, path, cells in job["modules"]
        }
        code = Code(job["main"], modules)
        files = os.path.join(self._folder, scratch.FILES)
        path = modules[code.main].path
        self._home = os.path.dirname(os.path.join(files, path))
        if "/" in path:
            os.makedirs(self._home, exist_ok=True)
        sys.argv = [os.path.basename(path)]
        for library in job["libraries"]:
            with suppress(ImportError):
                __import__(library)
        if not Restrictions.current:
            self._student_side = sys.modules.get(STUDENT_SIDE)
            Restrictions(self._folder, job["forbidden"]).apply()
        self._seeded, self._seconds = "random" in job["libraries"], job["seconds"]
        skip = {(cell, index) for cell, index in job["skip"]}
        self._loader = loader = Loader(
            code,
            files,
            job["forbidden"],
            absent=job["absent"],
            skip=skip,
            definitions_only=job["definitions_only"],
            announce=self._announce,
            passing=(MemoryError,),  # Whatever filled the memory may still be held by a global.
        )
        self._reset("<load>")
        main = loader.load()
        if main.__name__ == "__main__":
            sys.modules["__main__"] = main
        self._student = Student(vars(main), loader.namespaces, loader.cell_of, job["frames"])
        # What the student's top level set up on purpose holds for every call.
        self._print = builtins.print
        self._errors, self._filters = np.geterr(), list(warnings.filters)
        self._wrappers = [sys.stdout]
        self._printout.take(sys.stdout)
        notices = [self._told(notice) for notice in loader.notices[: limits.NOTICES]]
        self._send("loaded", notices, _left_running())

    def _on_unload(self) -> None:
        """Free the model solution's globals. A few large arrays never set the collector off."""
        self._loader.unload()
        del self._loader, self._student
        gc.collect()

    def _on_program(self, job: dict[str, Json]) -> None:
        self._program = import_module(PROGRAM).Program(
            self._folder, job["path"], job["forbidden"], self._guard_chmod
        )
        self._send("loaded", [], "")

    def _on_run(self, number: int, request: str) -> None:
        accident, printed = self._program.run(request)
        self._reply(number, Returned(accident=accident), printed)

    def _on_calls(self, calls: list[tuple[int, str, Json]]) -> None:
        for call in calls:
            self._on_call(*call, {})

    def _on_call(self, number: int, name: str, arguments: Json, stand_ins: dict[str, bool]) -> None:
        self._reset(name)
        if not self._forked:
            faulthandler.dump_traceback_later(self._seconds, file=self._replies, exit=True)
        if stand_ins:
            with standing_in(self._student, stand_ins, self._relay):
                returned = perform(self._student, name, arguments)
        else:
            returned = perform(self._student, name, arguments)
        if not self._forked:
            faulthandler.cancel_dump_traceback_later()
        self._reply(number, returned, self._printout.take(sys.stdout, *self._wrappers))

    def _on_converse(self, message: str) -> NoReturn:
        """From here on, this worker serves an instructor's tests."""

        def exchange(text: str) -> str:
            streams = self._printout.take(sys.stdout, *self._wrappers), self._silence.take()
            self._send(
                "said", text, *(each[: limits.MB].decode(errors="replace") for each in streams)
            )
            return str(self._receive()[1])

        self._reset("<tests>")
        self._silence.take()
        host = self._student_side.Host(self._student, exchange)
        while True:
            message = exchange(host.answer(message))

    def _on_answer(self, number: int, name: str, arguments: Json) -> None:
        value = answer(self._student.namespace, name, arguments, self._student.frames)
        self._printout.take()
        self._reply(number, Returned(value), b"")

    def _reply(self, number: int, returned: Returned, printed: bytes) -> None:
        accident = returned.accident and self._told(returned.accident)
        text = _text(printed)
        self._send(
            "done", number, returned.value, text, accident, returned.changed, _left_running()
        )

    def _told(self, record: Accident | Notice) -> tuple[Json, ...]:
        """Without the scratch folder's name, which differs from one run to the next."""
        text = record.text.replace(os.path.join(self._folder, scratch.FILES, ""), "")
        return astuple(replace(record, text=text.replace(self._folder, "~")))

    def _reset(self, function: str) -> None:
        """Undo what an earlier call, and above all another function's, did to the process."""
        sys.stdout = sys.__stdout__ = self._printout  # type: ignore[misc]
        sys.stderr, builtins.print = self._silence, self._print
        os.dup2(self._output, 1)
        if (loading := function == "<load>") or self._seeded:
            fix_entropy(loading)
            reseed()
        if function == self._function:
            return
        self._function = function
        with suppress(OSError):
            os.chdir(self._home)
        if warnings.filters != self._filters:
            warnings.resetwarnings()
            warnings.filters.extend(self._filters)  # type: ignore[attr-defined]
        if np.geterr() != self._errors:
            np.seterr(**self._errors)

    def _unbuffered(self) -> bytes:
        if not os.lseek(self._output, 0, os.SEEK_END):
            return b""
        os.lseek(self._output, 0, os.SEEK_SET)
        data = os.read(self._output, limits.PRINTED)
        os.ftruncate(self._output, 0)
        return data

    def _announce(self, step: Step | None) -> None:
        self._send("at", step)

    def _relay(self, name: str, arguments: Json) -> Json:
        self._send("ask", name, arguments)
        return self._receive()

    def _receive(self) -> Json:
        if not (line := self._requests.readline()):
            os._exit(0)
        return json.loads(line)

    def _send(self, *message: Json) -> None:
        if os.getpid() != self._pid:
            os._exit(0)  # A child that the student forked has come back into our code.
        data = pack(*message)
        while data:
            data = data[os.write(self._replies, data) :]


def _text(data: bytes) -> str:
    return b2a_base64(data, newline=False).decode()


def _no_input(prompt: object = "") -> NoReturn:
    raise AskedForInput


def _left_running() -> str:
    if hasattr(os, "WNOHANG"):
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
            return "process"
    return "thread" if _thread._count() else ""
