"""Shuts a forked worker in, with whatever this Linux machine offers."""

import _socket
import os
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder

from bayesgrade.sandbox import limits, places, scratch
from bayesgrade.sandbox.confine import kernel, landlock, seccomp, users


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
    pairs = dict.fromkeys([(uids, abi), (None, abi), (uids, 0), (None, 0)])
    return [Plan(ids, version, filtered) for filtered in filters for ids, version in pairs]


class Confiner:
    """What the server works out once, so that confining each worker is quick."""

    def __init__(self, root: str, secrets: Sequence[str]) -> None:
        self._root = root
        self.secrets = sorted({*map(os.path.realpath, secrets), *_locations(["bayesref"])})
        self._rulesets: dict[tuple[int, tuple[str, ...], bool], landlock.Ruleset] = {}

    def prepare(
        self, plan: Plan, folder: str, forbidden: Sequence[str], program: bool
    ) -> Confinement:
        """For the worker that will have this folder. Release it when that worker has ended."""
        calls = seccomp.general(shared_uid=not plan.uids, chmod=program) if plan.seccomp else b""
        confinement = Confinement(plan, calls)
        try:
            if plan.landlock:
                # Rulesets intersect: the shared one has the holes, and this one the single folder.
                confinement.shared = self._shared(plan.landlock, tuple(forbidden), program)
                confinement.own = landlock.Ruleset(plan.landlock)
                confinement.own.allow(
                    _around(self._root, program), landlock.EVERYTHING, [self._root]
                )
                confinement.own.allow([folder], landlock.EVERYTHING)
            if plan.uids:
                confinement.uid, confinement.claim = users.claim(plan.uids)
                for path in (folder, *(entry.path for entry in scratch.entries(folder))):
                    os.chown(path, confinement.uid, confinement.uid)
        except OSError:
            confinement.release()
            raise
        return confinement

    def _shared(self, abi: int, forbidden: tuple[str, ...], program: bool) -> landlock.Ruleset:
        if (key := (abi, forbidden, program)) not in self._rulesets:
            # Other sandboxes keep their folders beside ours.
            holes = {*self.secrets, *_locations(forbidden), os.path.dirname(self._root)}
            ruleset = landlock.Ruleset(abi)
            ruleset.allow(_readable(program), landlock.READ, holes)
            ruleset.allow([*places.SINKS, self._root], landlock.EVERYTHING)
            self._rulesets[key] = ruleset
        return self._rulesets[key]


@dataclass
class Confinement:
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


def _readable(program: bool) -> tuple[str, ...]:
    return places.readable() + places.tools() if program else places.readable()


@cache
def _around(root: str, program: bool) -> list[str]:
    """A few folders that hold all that is allowed, and not the root."""
    return sorted({_outermost(path, root) for path in (*_readable(program), *places.SINKS)})


def _outermost(path: str, root: str) -> str:
    """The widest folder that holds the path and not the root, which stands for many rules."""
    while not root.startswith(os.path.join(parent := os.path.dirname(path), "")):
        path = parent
    return path


def _locations(modules: Sequence[str]) -> set[str]:
    """Where these libraries are installed. Those that Python or we depend on stay readable."""
    found: set[str] = set()
    for name in set(modules) - sys.stdlib_module_names - {"numpy", "bayeskit", "bayesgrade"}:
        for place in sys.path if "." not in name else ():
            if spec := PathFinder.find_spec(name, [place]):
                found.update(spec.submodule_search_locations or [spec.origin or ""])
    return {os.path.realpath(path) for path in found if path}
