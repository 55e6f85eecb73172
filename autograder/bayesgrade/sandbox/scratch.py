"""The folder in which a worker runs."""

import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from bayesgrade.errors import MarkerFault

FILES = "submission"
"""The subfolder that holds the submission's files. The rest is the worker's home."""
_SHARED = ("/tmp", "/var/tmp", "/var/crash", "/dev/shm", "/dev/mqueue", "/run/lock")


def make_root() -> str:
    """A folder for one sandbox's scratch folders, which a worker can pass through but not list."""
    import tempfile

    try:
        root = os.path.realpath(tempfile.mkdtemp(prefix="bayesgrade-"))
        os.chmod(root, 0o711)
    except OSError as error:
        raise MarkerFault(f"could not make a temporary folder: {error}") from error
    return root


def fill(root: str, files: Mapping[str, bytes]) -> str:
    """Make a scratch folder, whose name nobody can guess, with a copy of the files."""
    scratch = os.path.join(root, os.urandom(12).hex())
    try:
        os.mkdir(scratch, 0o700)
        os.mkdir(os.path.join(scratch, FILES))
        for name, content in files.items():
            parts = name.split("/")
            if {"", ".."}.isdisjoint(parts):
                _write(scratch, parts, content)
    except OSError as error:
        remove(scratch)
        raise MarkerFault(f"could not copy the submission to {root}: {error}") from error
    return scratch


def _write(scratch: str, parts: list[str], content: bytes) -> None:
    path = os.path.join(scratch, FILES, *parts)
    try:
        if len(parts) > 1:
            os.makedirs(os.path.dirname(path), exist_ok=True)
        # A zip does not always keep the bit that lets one script run another.
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o700)
        with open(descriptor, "wb") as file:
            file.write(content)
    except ValueError:
        pass
    except OSError as error:
        # A name that this file system cannot hold is no reason to stop marking.
        unnameable = (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.ENOENT)
        if error.errno not in (*unnameable, errno.EEXIST, errno.ENOTDIR, errno.EISDIR):
            raise


def entries(folder: str) -> Iterator[os.DirEntry[str]]:
    """Everything beneath a folder that can be seen, without following links."""
    folders = [folder]
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as listing:
            for entry in listing:
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)


def remove(top: str) -> None:
    """Delete a folder that no process uses, however deep it goes and whatever its modes are.

    shutil.rmtree gives up on both, so each subfolder is moved to the top before it is emptied.
    """
    with suppress(OSError):
        os.chmod(top, 0o700)
    folders = [top]
    while folders:
        folder = folders.pop()
        with suppress(OSError):
            for entry in list(os.scandir(folder)):
                if not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry.path)
                    continue
                os.chmod(entry.path, 0o700)
                path = entry.path
                if folder != top:
                    path = os.path.join(top, os.urandom(12).hex())
                    os.rename(entry.path, path)
                folders.append(path)
            if folder != top:
                os.rmdir(folder)
    with suppress(OSError):
        os.rmdir(top)


def strays(uid: int, scratch: str) -> list[os.DirEntry[str]]:
    """What a worker with its own user id has put in the folders that anyone may write to."""
    found = []
    folders = list({*_SHARED, os.path.dirname(os.path.dirname(scratch))})
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as listing:
            for entry in listing:
                with suppress(OSError):
                    status = entry.stat(follow_symlinks=False)
                    if status.st_uid == uid:
                        found.append(entry)
                    elif entry.is_dir(follow_symlinks=False) and status.st_mode & 0o002:
                        folders.append(entry.path)
    return found
