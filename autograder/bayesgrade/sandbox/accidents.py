"""Exceptions in a student's terms: what happened, and on which of their lines."""

import errno
import signal
from collections.abc import Callable
from types import FrameType

from bayesgrade.sandbox import limits
from bayesgrade.sandbox.runner import Accident

OURS = ("bayesgrade", "bayesref")
"""Student code may never import these, since they can do the homework."""

OUT_OF_MEMORY = f"ran out of memory (the limit is {limits.MEMORY // limits.MB} MB)"
OUT_OF_MEMORY_STATUS = 113
"""How a worker exits when it has too little memory left even to reply."""
TOO_MANY_THREADS = f"started more than {limits.THREADS} threads"
FILE_TOO_LARGE = f"wrote a file of more than {limits.FILE // limits.MB} MB"


class AskedForInput(EOFError):
    """Nobody is there to answer `input()`."""


class Forbidden(Exception):
    """Marking does not allow what the code tried to do. The message says what to do instead."""


def accident(error: BaseException, cell_of: Callable[[FrameType], str]) -> Accident:
    """`cell_of` names the cell that a frame runs in, or gives "" if it is not the student's."""
    cell, line, trace = "", 0, error.__traceback__
    while trace:
        if name := cell_of(trace.tb_frame):
            cell, line = name, trace.tb_lineno or 0
        trace = trace.tb_next
    names = tuple(kind.__name__ for kind in type(error).__mro__[:-1])
    if isinstance(error, SystemExit):
        return Accident("stopped", "called exit(), which ends the program", cell, line, names)
    if isinstance(error, AskedForInput):
        text = "asked for input, but nobody is there to type it during marking"
        return Accident("stopped", text, cell, line, names)
    if isinstance(error, MemoryError):
        return Accident("stopped", OUT_OF_MEMORY, cell, line, names)
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return Accident("stopped", FILE_TOO_LARGE, cell, line, names)
    if isinstance(error, RecursionError):
        text = "raised RecursionError: a function kept calling itself. Is its base case reached?"
        return Accident("raised", text, cell, line, names)
    if forbidden := _forbidden(error):
        return Accident("raised", f"was stopped: {str(forbidden)[:500]}", cell, line, names)
    return Accident("raised", f"raised {names[0]}{_message(error)}", cell, line, names)


def _forbidden(error: BaseException | None) -> Forbidden | None:
    """A library may have caught it, and raised an error of its own that says less."""
    for _ in range(3):
        if error is None or isinstance(error, Forbidden):
            return error
        error = error.__cause__ or error.__context__
    return None


def _message(error: BaseException) -> str:
    try:
        text = str(error).strip()
    except Exception:
        return ""
    text = text if len(text) <= 500 else text[:500] + "..."
    return ": " + text.encode(errors="replace").decode() if text else ""


def skipped(cause: str) -> str:
    """The notice for a top-level statement. `cause` is an accident's text."""
    return f"This statement was skipped. It {cause}{'' if cause[-1:] in '.?' else '.'}"


def ended(code: int) -> str:
    """An accident's text for an exit code, which is negative for death by a signal."""
    if code == OUT_OF_MEMORY_STATUS:
        return OUT_OF_MEMORY
    if code >= 0:
        return f"ended the program, with exit status {code}"
    name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
    if name == "SIGXFSZ":
        return FILE_TOO_LARGE
    return "crashed with a segmentation fault" if name == "SIGSEGV" else f"crashed ({name})"


def not_allowed(library: str) -> str:
    return f"this assignment does not allow {library}. Write that part yourself"
