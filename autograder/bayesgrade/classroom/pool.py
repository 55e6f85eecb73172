"""Runs jobs in several processes. If one process dies, only its current job is lost.

The standard library's pools lose every job when a process is killed, and outlive their parent.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any

from bayesgrade.errors import MarkerFault, UserError

type Start[J, R] = Callable[[], AbstractContextManager[Callable[[J], R]]]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def share[J, R](start: Start[J, R], jobs: Iterable[J], count: int) -> Generator[tuple[J, R | None]]:
    """Each job with its result as it finishes, or with None if its process died.

    Every process enters `start()` once, and gives its jobs to the function that this yields.
    """
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    processes = []
    busy: dict[Any, J] = {}
    idle: list[Any] = []
    free = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" and count == cores() else []
    core_of: dict[Any, int | None] = {}

    def finished() -> Iterator[tuple[J, R | None]]:
        link: Any
        for link in wait(list(busy)):
            job = busy.pop(link)
            try:
                reply = link.recv()
            except EOFError, ConnectionError:
                if (core := core_of.pop(link)) is not None:
                    free.append(core)
                yield job, None
                continue
            if isinstance(reply, Exception):
                raise reply
            idle.append(link)
            yield job, reply

    try:
        for job in jobs:
            if len(busy) == count:
                yield from finished()
            if not idle:
                ours, theirs = context.Pipe()
                core_of[ours] = core = free.pop() if free else None
                processes.append(context.Process(target=_serve, args=(start, theirs, core)))
                processes[-1].start()
                theirs.close()
                idle.append(ours)
            busy[link := idle.pop()] = job
            with suppress(ConnectionError):
                link.send(job)
        while busy:
            yield from finished()
        for link in idle:
            with suppress(ConnectionError):
                link.send(None)
        for process in processes:
            process.join()
    finally:
        for process in processes:
            process.kill()
            process.join()


def _serve[J, R](start: Start[J, R], link: Connection, core: int | None) -> None:
    _pin_to_core(core)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        try:
            with start() as do:
                while (job := link.recv()) is not None:
                    link.send(do(job))
        except (UserError, MarkerFault, OSError) as error:
            link.send(error)


def _pin_to_core(core: int | None) -> None:
    """Keep this process, its sandbox server and its workers on one core.

    Only one of them runs at a time, so this saves waiting for another core to wake up. Batch
    scheduling stops one of them from interrupting another each time a message arrives.
    """
    if sys.platform == "linux" and core is not None:
        with suppress(OSError):
            os.sched_setaffinity(0, [core])
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
