"""Finds an assignment by its shipped name, folder or built zip, and loads its suite."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
lazy import zipfile

lazy from platformdirs import user_cache_path

from bayesgrade import shipped
from bayesgrade.errors import UserError
from bayesgrade.storage import write_atomically
lazy from bayesgrade.authoring.compiling import compile_assignment
lazy from bayesgrade.authoring.including import gather
lazy from bayesgrade.authoring.seeds import UNBUILT_SEED, read_seed
lazy from bayesgrade.suite import Suite, read_suite, write_suite
lazy from bayeskit.text.names import nearest

# The sandbox's server needs `secrets` before it can start, so this module must import quickly.


def locate(assignment: str) -> Path:
    """An assignment's folder, or its autograder.zip."""
    path, names = Path(assignment), shipped.names
    if (path / "assignment.toml").is_file():
        return path
    if assignment in names():
        return shipped.ASSIGNMENTS / assignment
    for candidate in (path / "autograder.zip", path):
        if candidate.is_file():
            return candidate.parent if candidate.name == "assignment.toml" else candidate
    if path.is_dir():
        raise UserError(f"{path}: this folder has no assignment.toml")
    near = nearest(assignment, names())
    raise UserError(f"{assignment}: no such assignment, folder or zip.{near} See: bayesgrade list")


def locate_folder(assignment: str) -> Path:
    path = locate(assignment)
    if not path.is_dir():
        raise UserError(f"{path}: this needs the assignment's name or folder, not a built zip")
    return path


def secrets(location: Path) -> list[Path]:
    """The files and folders that student code must not read while this assignment is marked."""
    built = location.is_file() and (location.parent / "solution").is_dir()
    places = [location.parent if built else location, cache_folder(), *shipped.secret_folders()]
    return [place.resolve() for place in (*places, *included(location))]


def included(location: Path) -> list[Path]:
    """The folders that an assignment's folder takes questions from, at any depth."""
    path = location / "assignment.toml"
    if not path.is_file() or not re.search(rb"(?m)^[\s\[\"']*include\b", path.read_bytes()):
        return []
    return gather(location, UNBUILT_SEED, None).folders


def load_suite(location: Path) -> Suite:
    if location.is_file():
        return read_suite(_from_bundle(location), str(location))
    # One entry for each folder, which holds the fingerprint of all that it was compiled from.
    entry = cache_folder() / f"{location.resolve().name}-{zlib.crc32(bytes(location.resolve())):x}"
    fingerprint = _fingerprint(location)
    with suppress(OSError, UserError):
        stored = entry.read_bytes()
        if stored.startswith(fingerprint):
            return read_suite(stored[len(fingerprint) :], str(entry))
    stored = write_suite(compile_assignment(location, read_seed(location) or UNBUILT_SEED).suite)
    with suppress(OSError):
        write_atomically(entry, fingerprint + stored, 0o600)
    return read_suite(stored, str(location))


def cache_folder() -> Path:
    folder = user_cache_path("bayesgrade", appauthor=False)
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def _from_bundle(path: Path) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.read("suite.json")
    except zipfile.BadZipFile, KeyError, zlib.error:
        raise UserError(f"{path}: this is not an autograder.zip that bayesgrade built") from None


def _fingerprint(folder: Path) -> bytes:
    packages = [shipped.package_folder(name) for name in ("bayesgrade", "bayesref", "bayeskit")]
    roots = [folder.resolve(), *included(folder), shipped.ASSIGNMENTS, shipped.TEMPLATE, *packages]
    return (
        "".join(line for root in roots for line in _listing(str(root))).encode(errors="replace")
        + b"\0"
    )


def _listing(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "__pycache__":
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _listing(entry.path)
            elif entry.is_file():
                status = entry.stat()
                yield f"{entry.name} {status.st_size} {status.st_ctime_ns} {status.st_mtime_ns}\n"
