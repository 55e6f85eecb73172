"""The files that student code may use. Landlock enforces this, and the self-test checks it."""

import os
import sys
from contextlib import suppress
from functools import cache

import bayesgrade
import bayeskit

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store", "/proc")
_MACHINE = ("/sys/devices/system/cpu", "/sys/fs/cgroup", "/dev/random", "/dev/urandom")
_OTHER_SYSTEMS = ("/System", "/Library", os.environ.get("SYSTEMROOT", ""))
_SETTINGS = (
    *("alternatives", "fonts", "ghc", "group", "java", "ld.so", "locale", "localtime"),
    *("matplotlibrc", "mime.types", "mono", "nsswitch.conf", "octave", "os-release", "passwd"),
    *("perl", "python", "R", "timezone"),
)
"""How the names in /etc that runtimes read begin. The rest of /etc may hold passwords."""

SINKS = ("/dev/null", "/dev/zero", "/dev/full")
"""Besides its own folder, these are all that it may write to."""


@cache
def readable() -> tuple[str, ...]:
    """Real paths of the system's programs and libraries, Python's, and ours."""
    parts = ("bin", "include", "lib", "lib64", "share", "pyvenv.cfg")
    paths = [*_SYSTEM, *_MACHINE, *_OTHER_SYSTEMS, *sys.path, sys.executable]
    paths += [os.path.join(top, part) for top in (sys.prefix, sys.base_prefix) for part in parts]
    paths += [*bayesgrade.__path__, *bayeskit.__path__, "/etc/ssl/openssl.cnf"]
    with suppress(OSError):
        paths += [f"/etc/{name}" for name in os.listdir("/etc") if name.startswith(_SETTINGS)]
    return tuple(sorted({os.path.realpath(path) for path in paths if os.path.exists(path)}))
