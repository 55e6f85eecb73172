"""The files that student code may use. Landlock enforces this, and the self-test checks it."""

import os
import sys
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache

import bayesgrade
import bayeskit

_ESSENTIAL = ("bin", "sbin", "lib", "lib32", "lib64")
_PARTS = (*_ESSENTIAL, "include", "libexec", "share")
"""The folders of an installation. Others beside them, such as /usr/src, may hold a course."""
_TOOL_PARTS = (*_PARTS, "conf", "pkg")
_MACHINE = (
    *("/nix/store", "/proc", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
    *("/dev/random", "/dev/urandom", "/dev/zero"),
)
_OTHER_SYSTEMS = ("/System", "/Library", os.environ.get("SYSTEMROOT", ""))
_SETTINGS = (
    *("alternatives", "fonts", "ghc", "group", "java", "ld.so", "locale", "localtime"),
    *("matplotlibrc", "mime.types", "mono", "nsswitch.conf", "octave", "os-release", "passwd"),
    *("perl", "python", "R", "timezone"),
)
"""How the names in /etc that runtimes read begin. The rest of /etc may hold passwords."""

SINKS = ("/dev/null", "/dev/full")
"""Besides its own folder, these are all that it may write to."""


@cache
def readable() -> tuple[str, ...]:
    """Real paths of the system's programs and libraries, Python's, and ours."""
    paths = [*_MACHINE, *_OTHER_SYSTEMS, *sys.path, sys.executable]
    paths += os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    paths += _parts(["/"], _ESSENTIAL)
    paths += _parts(["/usr", "/usr/local", sys.prefix, sys.base_prefix], (*_PARTS, "pyvenv.cfg"))
    paths += [*bayesgrade.__path__, *bayeskit.__path__, "/etc/ssl/openssl.cnf"]
    with suppress(OSError):
        paths += [f"/etc/{name}" for name in os.listdir("/etc") if name.startswith(_SETTINGS)]
    return _real(paths)


@cache
def tools() -> tuple[str, ...]:
    """What `run.sh` may read besides: compilers and runtimes under /opt or /usr that PATH finds."""
    folders = _real(os.get_exec_path())
    found = set(folders)
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            links = _real(entry.path for entry in entries if entry.is_symlink())
            found.update(map(os.path.dirname, links))
    homes = [
        os.path.dirname(folder)
        for folder in found
        if folder.startswith(("/opt/", "/usr/")) and os.path.basename(folder) == "bin"
    ]
    return _real(_parts(homes, _TOOL_PARTS))


def _parts(homes: Iterable[str], parts: Collection[str]) -> list[str]:
    return [os.path.join(home, part) for home in homes for part in parts]


def _real(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({os.path.realpath(path) for path in paths if os.path.exists(path)}))
