"""Starts a fresh Python that can import bayesgrade, and that inherits nothing else from us."""

import _socket
import os
import subprocess
import sys
from importlib.util import find_spec
from typing import Any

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


Server = tuple[_socket.socket, "subprocess.Popen[bytes]"]
spare_servers: list[Server] = []
"""Started ahead, for the next sandbox. One that is never used ends when this process does."""


def launch_server() -> Server:
    """A fork server, and the socket on which it awaits its settings."""
    ours, theirs = _socket.socketpair()
    try:
        return ours, launch("bayesgrade.sandbox.processes.server", stdin=theirs.fileno(), cwd="/")
    finally:
        theirs.close()


def launch(module: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run the `main` of one of our modules, in a session of its own."""
    homes = [_home(name) for name in ("bayesgrade", "bayeskit", "numpy")]
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    try:
        return subprocess.Popen(
            [sys.executable, "-c", _START.format(module), *homes],
            env={"PATH": os.defpath, **environment, **_FIXED},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
            **options,
        )
    except OSError as error:
        raise MarkerFault(f"could not start {sys.executable}: {error}") from error


def _home(package: str) -> str:
    spec = find_spec(package)
    if not (spec and spec.origin):
        raise MarkerFault(f"{package} is not installed for {sys.executable}")
    return os.path.dirname(os.path.dirname(os.path.abspath(spec.origin)))
