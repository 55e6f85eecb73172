"""Writes a build, and never over a file that an earlier build did not write."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from bayesgrade.authoring.file_sets import Files
from bayesgrade.errors import UserError
from bayesgrade.storage import write_atomically

MANIFEST = ".bayesgrade-build.json"
FORMAT = 1


def write_build(
    files: Mapping[str, bytes | Path],
    folder: Path,
    first: Files | None = None,
    before_writing: Callable[[], object] = lambda: None,
) -> None:
    """A path stands for that file's content.

    The files in `first` are written before any other, over whatever is there. `before_writing` is
    called once it is known that the build can go ahead.
    """
    before, first = _read_manifest(folder / MANIFEST), first or {}
    after = {name: [sha256(_read(each)).hexdigest()] for name, each in {**files, **first}.items()}
    either = {name: before.get(name, []) + after.get(name, []) for name in before | after}
    found = {name: _digest(folder / name) for name in either}
    for name in files:
        if found[name] and found[name] not in either[name]:
            raise UserError(
                f"{folder / name}: the build would overwrite this file, which it did not write "
                "or which has changed since. Move it, or choose another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)
    before_writing()
    for name, kept in first.items():
        if found[name] != after[name][0]:
            write_atomically(folder / name, kept)
    # Listing both versions first lets an interrupted build be run again.
    _write_manifest(folder / MANIFEST, either)
    for name, content in files.items():
        if found[name] != after[name][0]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / name, _read(content))
    for name in before.keys() - after.keys():
        if found[name] in before[name] and (folder / name).resolve().is_relative_to(
            folder.resolve()
        ):
            (folder / name).unlink()
            with suppress(OSError):
                for emptied in Path(name).parents[:-1]:
                    (folder / emptied).rmdir()
    _write_manifest(folder / MANIFEST, after)


def built_files(folder: Path) -> set[str]:
    """Those that the last build in this folder wrote."""
    return set(_read_manifest(folder / MANIFEST))


def _read(content: bytes | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def _digest(path: Path) -> str:
    if path.is_file():
        return sha256(path.read_bytes()).hexdigest()
    return "not a file" if path.exists() else ""


def _read_manifest(path: Path) -> dict[str, list[str]]:
    try:
        return {name: list(known) for name, known in json.loads(path.read_bytes())["files"].items()}
    except FileNotFoundError:
        return {}
    except ValueError, KeyError, TypeError, AttributeError:
        raise UserError(
            f"{path}: the list of built files is damaged; choose another folder"
        ) from None


def _write_manifest(path: Path, files: dict[str, list[str]]) -> None:
    write_atomically(path, json.dumps({"format": FORMAT, "files": files}, sort_keys=True).encode())
