"""The files of a download, zipped or not. Only their list is held; bytes are read when wanted."""

import os
import stat
import unicodedata
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bayesgrade.errors import UserError
from bayesgrade.intake import archives, limits, names
from bayesgrade.intake.decoding import decode_text
from bayesgrade.intake.limits import Unreadable

MOST_BYTES = 5 * limits.MAX_BYTES
"""Of one student. It is above a submission's own limit, since a zip may hold an environment."""
_UTF8_NAME = 0x800


@dataclass(frozen=True, slots=True)
class Stored:
    """Where a file is: a path beneath the folder, or a position in the zip's index."""

    place: str | int
    size: int = 0
    special: bool = False


Tree = dict[str, "Tree | Stored"]


@dataclass(frozen=True)
class Download:
    path: Path

    def tree(self, without: Collection[Path] = ()) -> Tree:
        """Everything but clutter. A folder that holds only clutter is there, and empty."""
        if self.path.is_dir():
            return _walk(self.path.resolve(), "", {str(path.resolve()) for path in without})
        tree: Tree = {}
        for at, member in enumerate(self._archive().infolist()):
            name = _zipped_name(member).replace("\\", "/")
            *folders, last = name.split("/")
            stored = Stored(at, member.file_size, archives.is_special(member))
            _insert(tree, [part for part in folders if part not in ("", ".")], last, stored)
        return tree

    def read(self, files: Mapping[str, Stored]) -> dict[str, bytes]:
        """Raises Unreadable, with a whole sentence. Links and devices are left out."""
        if sum(each.size for each in files.values()) > MOST_BYTES:
            raise Unreadable(f"The files add up to more than {MOST_BYTES // limits.MB} MB.")
        contents = {}
        for name, stored in files.items():
            try:
                if not stored.special:
                    contents[name] = self._bytes(stored)
            except Unreadable as why:
                raise Unreadable(f"In the download, {names.shown(name)} {why}.") from None
            except OSError as error:
                raise Unreadable(f"{names.shown(name)}: {error.strerror}.") from None
        return contents

    def _bytes(self, stored: Stored) -> bytes:
        if isinstance(stored.place, str):
            return (self.path / stored.place).read_bytes()
        archive = self._archive()
        return archives.inflate(archive, archive.infolist()[stored.place])

    def _archive(self) -> zipfile.ZipFile:
        status = self.path.stat()
        return _opened(self.path, os.getpid(), status.st_mtime_ns)


def flattened(name: str, item: Tree | Stored) -> dict[str, Stored]:
    """A file under its name, or a folder's files by their paths within it."""
    return {name: item} if isinstance(item, Stored) else dict(_beneath(item, ""))


def _beneath(tree: Tree, prefix: str) -> Iterator[tuple[str, Stored]]:
    for name, item in sorted(tree.items()):
        if isinstance(item, Stored):
            yield prefix + name, item
        else:
            yield from _beneath(item, f"{prefix}{name}/")


@cache
def _opened(path: Path, process: int, version: int) -> zipfile.ZipFile:
    """One for each process, since forked ones would share a position in the file."""
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise UserError(
            f"{path}: this is not a folder or a complete zip. Download it again"
        ) from None


def _zipped_name(member: zipfile.ZipInfo) -> str:
    """Many zips hold UTF-8 names without saying so, and zipfile then reads them as CP437."""
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _insert(tree: Tree, folders: list[str], last: str, stored: Stored) -> None:
    deep = "/".join([*folders[2 * limits.MAX_DEPTH :], last])
    for folder in folders[: 2 * limits.MAX_DEPTH]:
        if folder != ".." and _is_clutter(folder):
            return
        name = _composed(folder)
        while isinstance(inner := tree.setdefault(name, {}), Stored):
            name += " (copy)"
        tree = inner
    if last and not _is_clutter(last):
        tree[_free(_composed(deep), tree)] = stored


def _walk(top: Path, prefix: str, without: Collection[str]) -> Tree:
    tree: Tree = {}
    try:
        entries = sorted(os.scandir(top / prefix), key=lambda entry: entry.name)
    except OSError:
        if not prefix:
            raise
        # Reading it will fail in turn, and that is reported against the student alone.
        return {"its folder": Stored(prefix)}
    for entry in entries:
        if _is_clutter(entry.name) or entry.path in without:
            continue
        name, path = _free(_composed(entry.name), tree), prefix + entry.name
        status = entry.stat(follow_symlinks=False)
        if stat.S_ISDIR(status.st_mode) and names.depth(path) < 2 * limits.MAX_DEPTH:
            tree[name] = _walk(top, path + "/", without)
        else:
            tree[name] = Stored(path, status.st_size, not stat.S_ISREG(status.st_mode))
    return tree


def _is_clutter(name: str) -> bool:
    # Intake needs this one to recognise the rest of an environment.
    return name != "pyvenv.cfg" and names.passed_over(name, ())


def _composed(name: str) -> str:
    """macOS stores an accent apart from its letter, and an old unzip leaves legacy bytes."""
    if name.isascii():
        return name
    return unicodedata.normalize("NFC", decode_text(name.encode(errors="surrogateescape")))


def _free(name: str, tree: Tree) -> str:
    """A zip may hold one name twice."""
    stem, suffix = os.path.splitext(name)
    copies = (f"{stem} ({number}){suffix}" for number in range(2, len(tree) + 3))
    return name if name not in tree else next(each for each in copies if each not in tree)
