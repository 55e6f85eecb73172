"""A suite process, as the marker holds it: a new process in a new folder, with the tests' files."""

import json
import os
from binascii import a2b_base64
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import inf

from bayesgrade.sandbox import clock
from bayesgrade.sandbox.confine.watchdog import Stopwatch
from bayesgrade.sandbox.link import Link, Lost
from bayesgrade.sandbox.processes.process import Job, Starter, libraries_for
from bayesgrade.sandbox.wire import SUITE_PROCESS
from bayesgrade.suite import Rules
from bayesgrade.values import Json

_START_SECONDS = 120.0
_NEEDED = (SUITE_PROCESS, "bayesgrade.unittests.suite_process", "numpy.random")


class SuiteProcess:
    def __init__(self, link: Link) -> None:
        self.late = False
        """Whether it took too long."""
        self._link = link
        self.allow(_START_SECONDS)

    def allow(self, seconds: float) -> None:
        """Give up on it after this long, unless it is allowed more."""
        self._deadline = clock.now() + seconds

    def send(self, message: list[Json]) -> None:
        self._link.send(*message)

    def receive(self) -> Json:
        """None once it has ended, or is late."""
        try:
            return json.loads(
                self._link.line(Stopwatch(self._link.process.pid), inf, self._deadline)
            )
        except Lost as lost:
            self.late = lost.ending == "overdue"
            return None


@contextmanager
def suite_process(starter: Starter, files: Mapping[str, str], job: Json) -> Iterator[SuiteProcess]:
    """`files` are in base 64, by their paths from the suite process's working folder."""
    contents = {name: a2b_base64(content) for name, content in files.items()}
    sources = [each.decode("latin-1") for name, each in contents.items() if name.endswith(".py")]
    testing = ["numpy.testing"] if any(".testing" in text for text in sources) else []
    libraries = (*_NEEDED, *testing, *libraries_for(sources, Rules()))
    link = Link(starter.start(Job(contents, libraries, (), "tests")))
    path = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    link.send(dict(os.environ), [*map(os.path.abspath, path)], job)
    link.await_ready()
    try:
        yield SuiteProcess(link)
    finally:
        link.process.end()
