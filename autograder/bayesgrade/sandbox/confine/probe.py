"""Finds out what a confinement really does here, by trying it in a child."""

import json
import os
import stat
import sys
from collections.abc import Callable, Collection, Sequence
from importlib.machinery import PathFinder
from itertools import islice

import bayesgrade
import bayeskit
from bayesgrade.sandbox import scratch
from bayesgrade.sandbox.confine.confinement import Confiner, Plan, plans

_SAMPLE = 16
_UNUSABLE, _OPEN = "!", "?"


def begin(
    confiner: Confiner, root: str, marker: int, without: Collection[str]
) -> Callable[[], tuple[Plan, str]]:
    """Start choosing in a child, while the caller imports NumPy. Call the result for the choice."""
    options = [*plans(without), Plan(confined=False)]
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        try:
            plan, gap = _choose(confiner, root, marker, without)
            os.write(writing, json.dumps([options.index(plan), gap]).encode())
        except BaseException:
            sys.excepthook(*sys.exc_info())
        finally:
            os._exit(0)
    os.close(writing)

    def chosen() -> tuple[Plan, str]:
        with open(reading, "rb") as pipe:
            at, gap = json.load(pipe)
        os.waitpid(pid, 0)
        return options[at], gap

    return chosen


def _choose(
    confiner: Confiner, root: str, marker: int, without: Collection[str]
) -> tuple[Plan, str]:
    """The strongest plan under which Python works, and why it is not sealed, or ""."""
    files = [file for secret in confiner.secrets for file in _sample(secret)]
    specs = [PathFinder.find_spec(name) for name in ("numpy", "pandas", "colorsys")]
    needed = [spec.origin for spec in specs if spec and spec.origin]
    needed += [bayeskit.__file__, sys.executable]
    usable: list[tuple[Plan, str]] = []
    obstacle = ""
    for plan in plans(without):
        finding = _try(plan, confiner, root, marker, files, needed)
        if not finding:
            return plan, ""
        if finding[0] == _OPEN:
            usable.append((plan, finding[1:]))
        elif plan.uids and not obstacle:
            obstacle = f"; an unprivileged user cannot be used ({finding[1:]})"
    plan, reason = usable[0] if usable else (Plan(confined=False), "no confinement works here")
    return plan, reason + obstacle


def _sample(secret: str) -> list[str]:
    if not os.path.isdir(secret):
        return [secret] if os.path.isfile(secret) else []
    # An interpreter or library that is kept inside a secret folder stays readable.
    ours = (sys.prefix, sys.base_prefix, *sys.path, *bayeskit.__path__, *bayesgrade.__path__)
    found = [e.path for e in islice(scratch.entries(secret), 8 * _SAMPLE) if not e.is_symlink()]
    files = [path for path in found if os.path.isfile(path)]
    inside = tuple(os.path.realpath(path) for path in ours if path.startswith(secret + os.sep))
    return [path for path in files if not path.startswith(inside)][:_SAMPLE]


def _try(
    plan: Plan, confiner: Confiner, root: str, marker: int, files: list[str], needed: list[str]
) -> str:
    folder = scratch.fill(root, {})
    try:
        confinement = confiner.prepare(plan, folder, (), program=False)
    except OSError as error:
        scratch.remove(folder)
        return f"{_UNUSABLE}{error}"
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        finding = f"{_UNUSABLE}the probe failed"
        try:
            os.setsid()
            confinement.enter()
            _work(folder, needed)
            gap = _gap(plan, confiner.secrets, files, marker)
            finding = gap and _OPEN + gap
        except (OSError, ImportError) as error:
            finding = f"{_UNUSABLE}{error}"
        finally:
            os.write(writing, os.fsencode(finding) + b"\n")
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        said = pipe.read().decode(errors="replace")
    os.waitpid(pid, 0)
    confinement.release()
    scratch.remove(folder)
    return said[:-1] if said else f"{_UNUSABLE}the probe was killed"


def _work(folder: str, needed: list[str]) -> None:
    """Do what any student's code needs to, and raise if it cannot be done."""
    for path in needed:
        os.close(os.open(path, os.O_RDONLY))
    os.close(os.open(os.path.join(folder, "probe"), os.O_WRONLY | os.O_CREAT))
    __import__("colorsys")


def _gap(plan: Plan, secrets: Sequence[str], files: list[str], marker: int) -> str:
    for path in files:
        for flags, verb in ((os.O_RDONLY, "read"), (os.O_WRONLY, "write")):
            if _opens(path, flags):
                return f"student code could {verb} {path}"
    if not plan.landlock:
        # A file's own mode is not enough: it may be replaced, or not be there yet.
        for secret in secrets:
            if _within_reach(secret):
                return f"student code could reach {secret}"
        if not plan.uids:
            return "this machine offers neither Landlock nor a separate user for student code"
    if not plan.seccomp:
        return "this machine has no seccomp, so student code could use the network"
    if _opens(f"/proc/{marker}/mem", os.O_RDONLY):
        return "student code could read the marker's memory"
    try:
        os.kill(marker, 0)
    except PermissionError:
        return ""
    return "student code could signal the marker"


def _within_reach(secret: str) -> bool:
    try:
        os.stat(secret)
    except OSError as error:
        return not isinstance(error, PermissionError)
    if os.path.isdir(secret) and os.access(secret, os.X_OK):
        return True
    parent = os.path.dirname(secret)
    return os.access(parent, os.W_OK) and not os.stat(parent).st_mode & stat.S_ISVTX


def _opens(path: str, flags: int) -> bool:
    try:
        os.close(os.open(path, flags | os.O_NONBLOCK))
    except OSError:
        return False
    return True
