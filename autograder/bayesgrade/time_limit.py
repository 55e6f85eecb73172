"""A time limit for the instructor's own code, which runs in our process and not in a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from ctypes import c_ulong, py_object, pythonapi
from threading import Event, Thread, get_ident

LOADING_SECONDS = 60.0
"""For running a file's top level, which may import large libraries, and for a key's script."""


_LIMITED = ContextVar("limited", default=False)


class TooSlow(KeyboardInterrupt):
    """Not an Exception, so that the code that it interrupts does not catch it by accident."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise TooSlow at whichever line is running when the time is up. This works on any system.

    Inside another limit it does nothing, since that one could interrupt it as it starts or ends.
    """
    if is_limited():
        yield
        return
    thread, finished = c_ulong(get_ident()), Event()

    def interrupt() -> None:
        wait = seconds
        # A bare `except:` may swallow it, so it is raised again.
        while not finished.wait(wait):
            pythonapi.PyThreadState_SetAsyncExc(thread, py_object(TooSlow))
            wait = 0.2

    watcher = Thread(target=interrupt, daemon=True)
    watcher.start()
    try:
        with _LIMITED.set(True):
            yield
    finally:
        finished.set()
        watcher.join()


def is_limited() -> bool:
    return _LIMITED.get()


def still_running(seconds: float) -> str:
    return f"this line was still running after {seconds:g} seconds. Does every loop end?"
