"""What a path says about a file."""

import re
from collections.abc import Collection, Iterable

from bayesgrade import wording
from bayesgrade.intake.limits import MAX_DEPTH, MAX_PATH_BYTES, Refused

ARCHIVE_SUFFIXES = (".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
"""Archives that are not opened."""
_KIT = {"bayeskit", "bayeskit.py", "_selftest", "check.py", "test_work.py"}
_GENERATED = {
    *("__macosx", "__pycache__", "site-packages", "node_modules", "pyvenv.cfg"),
    *("thumbs.db", "desktop.ini"),
}
_ENVIRONMENT = {"bin", "etc", "include", "lib", "lib64", "man", "scripts", "share"}
_COPY = r"(?i)^copy of |(?: ?\(\d+\)|[ _-]+copy|[ -]\d+)+$"
_LISTED = 6


def passed_over(name: str, beside: Collection[str]) -> bool:
    """Whether a file or folder is not part of the work, given the names in its folder."""
    lower = name.lower()
    if lower in _KIT or lower in _GENERATED or lower.startswith((".", "~$")):
        return True
    if "conda-meta" in beside:
        return not lower.endswith((".py", ".ipynb", ".txt", ".pdf"))
    # Not the whole folder: `python -m venv .` puts an environment around the work itself.
    return "pyvenv.cfg" in beside and lower in _ENVIRONMENT


def safe_parts(name: str) -> list[str]:
    """The folders and file name in a path from outside, which must stay within the upload."""
    parts = name.replace("\\", "/").split("/")
    if ".." in parts or name.startswith(("/", "\\")) or name[1:3] in (":/", ":\\"):
        raise Refused(
            f"it contains the path {shown(name)}, which leads out of its own folder. "
            "Put your files in one folder and zip that"
        )
    return [part for part in parts if part not in ("", ".")]


def portable(path: str) -> str:
    """The path as any system can write it: on Windows `C:a` and `.. ` would leave the folder."""
    plain = "".join(c if c.isprintable() and c not in ':*?"<>|\\' else "_" for c in path)
    return "/".join(part.rstrip(". ") or "_" for part in plain.split("/"))


def check_extent(path: str) -> None:
    if len(path.encode(errors="replace")) > MAX_PATH_BYTES:
        raise Refused(f"the path {shown(path)} is too long")
    if depth(path) > MAX_DEPTH:
        raise Refused(f"its folders are nested more than {MAX_DEPTH} deep, at {shown(path)}")


def depth(path: str) -> int:
    return path.count("/")


def folder_of(path: str) -> str:
    """With its final slash; empty at the top."""
    return path[: path.rfind("/") + 1]


def folders_above(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def suffix_of(path: str) -> str:
    _, dot, suffix = name_of(path).rpartition(".")
    return dot + suffix.lower() if dot else ""


def stem_of(path: str) -> str:
    return name_of(path).partition(".")[0]


def original_stem(path: str) -> str:
    """The stem without what a browser, a file manager or an LMS adds to a second copy."""
    stem = stem_of(path)
    return stem if stem.isidentifier() else re.sub(_COPY, "", stem)


def shown(path: str) -> str:
    text = "".join(c if c.isprintable() else "?" for c in path[:120])
    return f"{text}..." if len(path) > 120 else text


def listed(names: Iterable[str], last: str = "and") -> str:
    """`a, b and c`, cut short if there are many."""
    items = list(names)
    if len(items) > _LISTED:
        items[_LISTED - 1 :] = [f"{len(items) - _LISTED + 1} more"]
    return wording.listed(items, last)
