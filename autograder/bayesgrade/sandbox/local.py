"""Runs student code in this process, where a debugger can reach it.

Nothing is confined and nothing is timed, so this is for a student's own code on public cases, and
for code of ours.
"""

import builtins
import sys
import tempfile
from bdb import BdbQuit
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any, TextIO

from bayesgrade.errors import MarkerFault
from bayesgrade.intake.submission import Code
from bayesgrade.sandbox.accidents import AskedForInput
from bayesgrade.sandbox.library_notices import with_library_notices
from bayesgrade.sandbox.runner import Notice, Outcome
from bayesgrade.sandbox.worker.calls import Student, answer, perform, standing_in
from bayesgrade.sandbox.worker.loader import Loader
from bayesgrade.sandbox.worker.printout import Printout
from bayesgrade.sandbox.worker.randomness import reseed
from bayesgrade.sandbox.worker.restrictions import Restrictions
from bayesgrade.suite import Rules
from bayesgrade.values import Json, decode

_PASSING = (KeyboardInterrupt, BdbQuit)
_DEBUGGERS = ("bdb", "cmd", "pdb", "ipdb", "IPython.core.debugger")


class LocalRunner:
    """Calls the functions in `namespace`. With `echo`, what they print is shown as well as kept.

    `solution` is the model solution's namespace, which stand-ins need. With a `folder`, the code
    is a student's: it is refused what marking would refuse, and may write only there.
    """

    def __init__(
        self,
        namespace: dict[str, Any],
        rules: Rules,
        solution: Mapping[str, Any] | None = None,
        *,
        echo: bool = False,
        folder: Path | None = None,
    ) -> None:
        loader = namespace.get("__loader__")
        if isinstance(loader, Loader):
            modules, cell_of = loader.namespaces, loader.cell_of
        else:
            modules, cell_of = [namespace], self._cell_of
        self._student = Student(namespace, modules, cell_of, rules.frames, _PASSING)
        self._solution, self._echo = solution, echo
        self._restricted = partial(_restricted, folder, rules)

    def call(
        self, function: str, arguments: Json, stand_ins: Mapping[str, bool] | None = None
    ) -> Outcome:
        others = {name: prints for name, prints in (stand_ins or {}).items() if name != function}
        if missing := [name for name in others if name not in (self._solution or {})]:
            raise MarkerFault(f"there is no model solution to stand in for {missing[0]}")
        reseed()
        with (
            _console(self._echo),
            self._restricted(),
            standing_in(self._student, others, self._relay),
        ):
            returned = perform(self._student, function, arguments)
            printed = _CONSOLE.take(sys.stdout).decode(errors="replace")
        changed = {place: decode(after) for place, after in returned.changed}
        return Outcome(decode(returned.value), printed, returned.accident, changed)

    def _relay(self, name: str, arguments: Json) -> Json:
        before, sys.stdout = sys.stdout, Printout()
        try:
            return answer(self._solution or {}, name, arguments, self._student.frames)
        finally:
            sys.stdout = before

    def _cell_of(self, frame: FrameType) -> str:
        if frame.f_globals is not self._student.namespace:
            return ""
        script = frame.f_globals.get("__file__")
        return Path(script).name if script else f"the cell that defines {frame.f_code.co_name}"


def load_code(
    code: Code, rules: Rules, folder: Path | None = None, *, echo: bool = False
) -> tuple[dict[str, Any], tuple[Notice, ...]]:
    """Load as a worker does, and give the main module's namespace and what was passed over.

    `folder` is where the files are, so that an editor's breakpoints in them are found.
    """
    loader = Loader(
        code,
        str((folder or Path()).absolute()),
        rules.forbidden,
        absent=rules.absent,
        passing=_PASSING,
    )
    arguments, sys.argv = sys.argv, [code.modules[code.main].path]
    try:
        with _console(echo), _restricted(folder, rules):
            return vars(loader.load()), with_library_notices(loader.notices, code, rules)
    finally:
        sys.argv = arguments


@contextmanager
def _restricted(folder: Path | None, rules: Rules) -> Iterator[None]:
    if folder is None:
        yield
        return
    # In a worker too, temporary files go into the one folder that can be written.
    usual, tempfile.tempdir = tempfile.tempdir, str(folder)
    try:
        with Restrictions(str(folder), rules.forbidden).during_call():
            yield
    finally:
        tempfile.tempdir = usual


def _from_debugger() -> bool:
    """Whether the caller's caller is a debugger talking to its user."""
    return sys._getframe(2).f_globals.get("__name__") in _DEBUGGERS


class _Console(Printout):
    terminal: TextIO = sys.stdout
    echo = debugging = False

    def write(self, text: str) -> int:
        own = _from_debugger()
        # Once a debugger is open, so is the terminal: `print(x)` typed there has to be seen.
        self.debugging |= own
        if self.echo or self.debugging:
            self.terminal.write(text)
            self.terminal.flush()
        return len(text) if own else super().write(text)


_CONSOLE = _Console()


@contextmanager
def _console(echo: bool) -> Iterator[None]:
    def ask(prompt: object = "") -> str:
        if not _from_debugger():
            raise AskedForInput
        sys.stdout = terminal
        try:
            return real_input(prompt)
        finally:
            sys.stdout = _CONSOLE

    terminal, real_input = sys.stdout, builtins.input
    _CONSOLE.take()
    _CONSOLE.terminal, _CONSOLE.echo, _CONSOLE.debugging = terminal, echo, False
    sys.stdout, builtins.input = _CONSOLE, ask
    try:
        yield
    finally:
        sys.stdout, builtins.input = terminal, real_input
