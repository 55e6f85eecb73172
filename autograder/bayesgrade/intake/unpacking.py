"""From a file, a folder or a zip to the bytes of the files that may be work."""

import io
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from bayesgrade.errors import UserError
from bayesgrade.intake import limits, names
from bayesgrade.intake.limits import MB, Refused, Unreadable
lazy from bayesgrade.intake import archives

# A file that became a link or a pipe after it was listed is neither followed nor waited for.
_SAFE_OPEN = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
_SPECIAL = "is a link or a special file, so it was not opened. Hand in the file itself"
_ADVICE = "Hand in only your own work"


class Upload:
    """The files read so far, and what is left of the limits. A zip `a.zip` becomes a folder."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.unread: dict[str, str] = {}
        """By path, a sentence on why it is not among `files`."""
        self._broken_zips: list[str] = []
        self._bytes = self._entries = self._index_bytes = 0

    def _count(self, path: str, size: int = 0) -> None:
        names.check_extent(path)
        self._entries += 1
        self._bytes += size
        if self._entries > limits.MAX_FILES:
            raise Refused(f"it contains more than {limits.MAX_FILES:,} files. {_ADVICE}")
        if self._bytes > limits.MAX_BYTES:
            raise Refused(
                f"it contains more than {limits.MAX_BYTES // MB} MB, "
                f"reached at {names.shown(path)}. {_ADVICE}"
            )

    def _count_index(self, size: int) -> None:
        self._index_bytes += size
        if self._index_bytes > limits.MAX_INDEX_BYTES:
            raise Refused(f"it is a zip that lists far too many files. {_ADVICE}")

    def _skip(self, path: str, why: object) -> None:
        self.unread[path] = f"{names.shown(path)} {why}."

    @contextmanager
    def _opening(self, path: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._skip(path, f"could not be opened: {error.strerror}")

    def _add_folder(self, folder: str, prefix: str) -> None:
        with self._opening(prefix or folder), os.scandir(folder) as scan:
            entries = {entry.name: entry for entry in islice(scan, limits.MAX_LISTING + 1)}
            if len(entries) > limits.MAX_LISTING:
                raise Refused(f"it contains more than {limits.MAX_LISTING:,} files. {_ADVICE}")
            for name in sorted(entries):
                if names.passed_over(name, entries):
                    continue
                entry, path = entries[name], prefix + name
                if entry.is_dir(follow_symlinks=False):
                    self._count(path)
                    self._add_folder(entry.path, path + "/")
                else:
                    self._add_file(entry.path, path)

    def _add_file(self, location: str, path: str, alone: bool = False) -> None:
        with self._opening(path):
            status = os.lstat(location)
            if not stat.S_ISREG(status.st_mode):
                self._count(path)
                self._skip(path, _SPECIAL)
                return
            zipped = names.suffix_of(path) == ".zip"
            if not (zipped and alone):
                self._count(path, 0 if zipped else status.st_size)
            with open(location, "rb", opener=lambda p, f: os.open(p, f | _SAFE_OPEN)) as stream:
                if zipped:
                    self._add_zip(stream, path, "" if alone else path + "/", 1)
                else:
                    self._add_bytes(path, stream.read(status.st_size), 0)

    def _add_bytes(self, path: str, data: bytes, zips: int) -> None:
        if names.suffix_of(path) == ".zip":
            self._add_zip(io.BytesIO(data), path, path + "/", zips + 1)
        elif path.lower().endswith(names.ARCHIVE_SUFFIXES):
            self._skip(path, "is a kind of archive that is not opened. Hand in a .zip")
        else:
            self.files[path] = data

    def _add_zip(self, stream: IO[bytes], path: str, prefix: str, zips: int) -> None:
        if zips > limits.MAX_ZIPS:
            raise Refused(
                f"its zips are nested more than {limits.MAX_ZIPS} deep, at {names.shown(path)}"
            )
        try:
            archive = archives.open_zip(stream, self._count_index)
            members = {}
            for name, member in _worth_reading((m.filename, m) for m in archive.infolist()):
                self._count(prefix + name, member.file_size)
                if archives.is_special(member):
                    self._skip(prefix + name, _SPECIAL)
                else:
                    members[prefix + name] = member
            # Only now that every size is counted, and all or nothing.
            contents = {name: archives.inflate(archive, m) for name, m in members.items()}
        except Unreadable as why:
            self._skip(path, why)
            self._broken_zips.append(path)
            return
        for name, data in contents.items():
            self._add_bytes(name, data, zips)

    def _finish(self) -> Upload:
        if self._broken_zips and not self.files:
            raise Refused(self.unread[self._broken_zips[0]].removesuffix("."))
        # The files are written out again for the student's code, so each must be writable.
        files: dict[str, bytes] = {}
        portable = {path: names.portable(path) for path in sorted(self.files)}
        folders = {folder for path in portable.values() for folder in names.folders_above(path)}
        for path, usable in portable.items():
            sizes = [len(part.encode()) for part in usable.split("/")]
            if usable in folders or usable in files or max(sizes) > 255:
                self._skip(path, "has a name that cannot be used. Rename it")
            else:
                files[usable] = self.files[path]
        self.files = files
        return self


def unpack_path(path: Path) -> Upload:
    """Raises Refused. `path` itself may be a link, as whoever runs the marker chose it."""
    if not os.path.exists(path):
        raise UserError(f"{path}: there is no such file or folder")
    upload = Upload()
    if path.is_dir():
        upload._add_folder(str(path), "")
    elif not names.passed_over(path.name, ()):
        upload._add_file(os.path.realpath(path), path.name, alone=True)
    return upload._finish()


def unpack_files(files: Mapping[str, bytes]) -> Upload:
    """Raises Refused."""
    upload = Upload()
    for path, data in _worth_reading(files.items()):
        upload._count(path, 0 if names.suffix_of(path) == ".zip" else len(data))
        upload._add_bytes(path, data, 0)
    return upload._finish()


def _worth_reading[T](entries: Iterable[tuple[str, T]]) -> Iterator[tuple[str, T]]:
    """The files of a flat listing, by clean path, without those that a walk would skip."""
    files: dict[str, T] = {}
    markers: dict[str, set[str]] = {}
    for name, entry in entries:
        parts = names.safe_parts(name)
        for marker in ("pyvenv.cfg", "conda-meta"):
            if marker in parts:
                markers.setdefault("/".join(parts[: parts.index(marker)]), set()).add(marker)
        if parts and not name.endswith(("/", "\\")):
            files["/".join(parts)] = entry
    for path, entry in files.items():
        parts = path.split("/", limits.MAX_DEPTH + 1)
        if not any(
            names.passed_over(part, markers.get("/".join(parts[:i]), ()))
            for i, part in enumerate(parts)
        ):
            yield path, entry
