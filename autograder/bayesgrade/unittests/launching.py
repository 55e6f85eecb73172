"""An examiner, as the marker holds it: a new process in a new folder, with the tests' files."""

import json
import os
import subprocess
import sys
from binascii import a2b_base64
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Timer

from bayesgrade.errors import MarkerFault
from bayesgrade.values import Json

_START_SECONDS = 120.0


class Examiner:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.late = False
        """Whether it was ended for taking too long."""
        self._process, self._timer = process, Timer(0, int)

    def allow(self, seconds: float) -> None:
        """End it after this long, unless it is allowed more."""
        self._timer.cancel()
        self._timer = Timer(seconds, self._expire)
        self._timer.daemon = True
        self._timer.start()

    def send(self, message: Json) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self) -> Json:
        """None once it has ended."""
        assert self._process.stdout
        line = self._process.stdout.readline()
        return json.loads(line) if line.endswith(b"\n") else None

    def end(self) -> None:
        self._timer.cancel()
        self._process.kill()
        with suppress(OSError), self._process:
            pass

    def _expire(self) -> None:
        self.late = True
        self._process.kill()


@contextmanager
def examining(files: Mapping[str, str], job: Json) -> Iterator[Examiner]:
    """`files` are in base 64, by their paths from the examiner's working folder."""
    specs = [find_spec(name) for name in ("bayesgrade", "bayeskit")]
    homes = [str(Path(spec.origin).parents[1]) for spec in specs if spec and spec.origin]
    settings = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = f"import sys; sys.path[:1] = []; sys.path += {homes!r}; "
    start += "from bayesgrade.unittests.examiner import main; main()"
    with TemporaryDirectory(prefix="bayesgrade-tests-") as folder, TemporaryFile() as errors:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(a2b_base64(content))
        process = subprocess.Popen(
            [sys.executable, "-c", start],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=folder,
            env=os.environ | settings,
        )
        examiner = Examiner(process)
        try:
            examiner.allow(_START_SECONDS)
            examiner.send(job)
            if examiner.receive() != ["ready"]:
                errors.seek(0)
                said = errors.read()[-2000:].decode(errors="replace")
                raise MarkerFault(f"the process for the tests did not start. {said}")
            yield examiner
        finally:
            examiner.end()
