"""Starts a fresh Python that can import bayesgrade, and that inherits nothing else from us.

`grade` runs this before anything else, so it imports nothing slow, such as subprocess.
"""

import _socket
import os
import sys
from importlib.util import find_spec

from bayesgrade.errors import MarkerFault

_INHERITED = (
    *("PATH", "HOME", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUSERBASE"),
    *("APPDATA", "SYSTEMROOT", "USERPROFILE"),
)
_FIXED = {
    "LANG": "C.UTF-8",
    "MALLOC_ARENA_MAX": "1",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "USER": "student",
    "VECLIB_MAXIMUM_THREADS": "1",
}
# In the kit, our packages sit among the student's files, so their folder does not stay on the path.
_START = """
import sys
del sys.path[0]
sys.path += [folder for folder in sys.argv[3:] if folder not in sys.path]
sys.path[:0] = sys.argv[1:3]
import bayesgrade, bayeskit
del sys.path[:2]
__import__("{}", fromlist="main").main()
"""


class Server:
    """A fork server's process, in a group of its own. It awaits its settings on `control`."""

    def __init__(self) -> None:
        self.control, theirs = _socket.socketpair()
        self.errors, their_errors = os.pipe()
        self._ended = False
        streams = [
            (os.POSIX_SPAWN_DUP2, theirs.fileno(), 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, their_errors, 2),
        ]
        try:
            words = command("bayesgrade.sandbox.processes.server")
            self.pid = os.posix_spawn(
                words[0], words, environment(), file_actions=streams, setpgroup=0
            )
        except OSError as error:
            raise cannot_start(error) from error
        finally:
            theirs.close()
            os.close(their_errors)

    def ended(self, wait: bool = False) -> bool:
        self._ended = self._ended or bool(os.waitpid(self.pid, 0 if wait else os.WNOHANG)[0])
        return self._ended


spare_servers: list[Server] = []
"""Started ahead, for the next sandbox. One that is never used ends when this process does."""


def command(module: str) -> list[str]:
    """Runs the `main` of one of our modules."""
    homes = [_home(name) for name in ("bayesgrade", "bayeskit", "numpy")]
    return [sys.executable, "-c", _START.format(module), *homes]


def environment() -> dict[str, str]:
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return {"PATH": os.defpath, **inherited, **_FIXED}


def cannot_start(error: OSError) -> MarkerFault:
    return MarkerFault(f"could not start {sys.executable}: {error}")


def _home(package: str) -> str:
    spec = find_spec(package)
    if not (spec and spec.origin):
        raise MarkerFault(f"{package} is not installed for {sys.executable}")
    return os.path.dirname(os.path.dirname(os.path.abspath(spec.origin)))
