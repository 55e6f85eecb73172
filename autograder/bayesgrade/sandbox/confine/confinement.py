"""Shuts a forked worker in, with whatever this Linux machine offers."""

import _socket
import os
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.machinery import PathFinder

import bayesgrade
import bayeskit
from bayesgrade.sandbox import limits, scratch
from bayesgrade.sandbox.confine import kernel, landlock, seccomp, users

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store", "/proc")
_MACHINE = ("/sys/devices/system/cpu", "/sys/fs/cgroup", "/dev/random", "/dev/urandom")
_SETTINGS = (
    *("alternatives", "fonts", "ghc", "group", "java", "ld.so", "locale", "localtime"),
    *("matplotlibrc", "mime.types", "mono", "nsswitch.conf", "octave", "os-release", "passwd"),
    *("perl", "python", "R", "timezone"),
)
"""How the names in /etc that runtimes read begin. The rest of /etc may hold passwords."""
_SINKS = ("/dev/null", "/dev/zero", "/dev/full")


@dataclass(frozen=True)
class Plan:
    uids: range | None = None
    """Where each worker's own user id comes from, if it gets one."""
    landlock: int = 0
    """The version to use, or 0."""
    seccomp: bool = False
    confined: bool = True

    def names(self) -> list[str]:
        used = {
            "unprivileged user": bool(self.uids),
            "no capabilities": self.confined,
            "Landlock": bool(self.landlock),
            "seccomp": self.seccomp,
        }
        return [name for name, on in used.items() if on]


def plans(without: Collection[str]) -> list[Plan]:
    """What might work here, strongest first."""
    abi = 0 if "landlock" in without else landlock.version()
    abi = min(abi, landlock.SCOPES_SIGNALS - 1) if "scopes" in without else abi
    uids = users.unused_ids() if os.geteuid() == 0 and "uid" not in without else None
    filters = (True, False) if seccomp.SUPPORTED and "seccomp" not in without else (False,)
    walls = dict.fromkeys([(uids, abi), (None, abi), (uids, 0), (None, 0)])
    return [Plan(ids, version, filtered) for filtered in filters for ids, version in walls]


class Walls:
    """What the server works out once, so that confining each worker is quick."""

    def __init__(self, root: str, secrets: Sequence[str]) -> None:
        self._root = root
        self.secrets = sorted({*map(os.path.realpath, secrets), *_locations(["bayesref"])})
        self._readable = _readable()
        self._around = sorted({_outermost(path, root) for path in (*self._readable, *_SINKS)})
        self._rulesets: dict[tuple[int, tuple[str, ...]], landlock.Ruleset] = {}

    def prepare(self, plan: Plan, folder: str, forbidden: Sequence[str], program: bool) -> Wall:
        """For the worker that will have this folder. Release it when that worker has ended."""
        calls = seccomp.general(shared_uid=not plan.uids, chmod=program) if plan.seccomp else b""
        wall = Wall(plan, calls)
        try:
            if plan.landlock:
                # Rulesets intersect: the shared one has the holes, and this one the single folder.
                wall.shared = self._shared(plan.landlock, tuple(forbidden))
                wall.own = landlock.Ruleset(plan.landlock)
                wall.own.allow(self._around, landlock.EVERYTHING, [self._root])
                wall.own.allow([folder], landlock.EVERYTHING)
            if plan.uids:
                wall.uid, wall.claim = users.claim(plan.uids)
                for path in (folder, *(entry.path for entry in scratch.entries(folder))):
                    os.chown(path, wall.uid, wall.uid)
        except OSError:
            wall.release()
            raise
        return wall

    def _shared(self, abi: int, forbidden: tuple[str, ...]) -> landlock.Ruleset:
        if (abi, forbidden) not in self._rulesets:
            # Other sandboxes keep their folders beside ours.
            holes = {*self.secrets, *_locations(forbidden), os.path.dirname(self._root)}
            ruleset = landlock.Ruleset(abi)
            ruleset.allow(self._readable, landlock.READ, holes)
            ruleset.allow([*_SINKS, self._root], landlock.EVERYTHING)
            self._rulesets[abi, forbidden] = ruleset
        return self._rulesets[abi, forbidden]


@dataclass
class Wall:
    plan: Plan
    calls: bytes
    shared: landlock.Ruleset | None = None
    own: landlock.Ruleset | None = None
    uid: int = 0
    claim: _socket.socket | None = None

    def release(self) -> None:
        if self.own:
            self.own.close()
        if self.claim:
            self.claim.close()

    def enter(self) -> None:
        """Confine this process for good. It leads its own session, and has one thread."""
        plan, parent = self.plan, os.getppid()
        with suppress(OSError):
            descriptor = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
            os.write(descriptor, b"1000")
        if self.uid:
            users.become(self.uid)
            limits.lower("NPROC", limits.THREADS)
            kernel.prctl(kernel.DUMPABLE, 1)
        if plan.confined:
            kernel.prctl(kernel.NO_NEW_PRIVILEGES, 1)
            kernel.drop_capabilities()
        kernel.prctl(kernel.CHILD_SUBREAPER, 1)
        kernel.prctl(kernel.PARENT_DEATH_SIGNAL, 9)
        if os.getppid() != parent:
            os._exit(1)
        if self.shared and self.own:
            self.shared.enforce()
            self.own.enforce()
        if self.calls:
            seccomp.install(self.calls)
            if not plan.uids and plan.landlock < landlock.SCOPES_SIGNALS:
                seccomp.install(seccomp.signals(os.getpid()))


def _outermost(path: str, root: str) -> str:
    """The widest folder that holds the path and not the root, which stands for many rules."""
    while not root.startswith(os.path.join(parent := os.path.dirname(path), "")):
        path = parent
    return path


def _readable() -> list[str]:
    """Real paths of the system's programs and libraries, Python's, and ours."""
    parts = ("bin", "include", "lib", "lib64", "share", "pyvenv.cfg")
    paths = [*_SYSTEM, *_MACHINE, *sys.path, sys.executable]
    paths += [os.path.join(top, part) for top in (sys.prefix, sys.base_prefix) for part in parts]
    paths += [*bayesgrade.__path__, *bayeskit.__path__, "/etc/ssl/openssl.cnf"]
    with suppress(OSError):
        paths += [f"/etc/{name}" for name in os.listdir("/etc") if name.startswith(_SETTINGS)]
    return sorted({os.path.realpath(path) for path in paths if os.path.exists(path)})


def _locations(modules: Sequence[str]) -> set[str]:
    """Where these libraries are installed. Those that Python or we depend on stay readable."""
    found: set[str] = set()
    for name in set(modules) - sys.stdlib_module_names - {"numpy", "bayeskit", "bayesgrade"}:
        for place in sys.path if "." not in name else ():
            if spec := PathFinder.find_spec(name, [place]):
                found.update(spec.submodule_search_locations or [spec.origin or ""])
    return {os.path.realpath(path) for path in found if path}
