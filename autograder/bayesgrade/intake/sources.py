"""The scripts and notebooks of an upload, and what each defines."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from bayesgrade.intake import limits, names
from bayesgrade.intake.decoding import decode_source
from bayesgrade.intake.definitions import KINDS, Definition, find_definitions
from bayesgrade.intake.limits import MB, Refused, Unreadable
from bayesgrade.intake.submission import Cell, Wanted
lazy from bayesgrade.intake.notebooks import glance, read_notebook

_PYTHON = r"\.(py|ipynb)( ?\(\d+\))?(\.txt|\.json)?$"


class Source:
    """A script or a notebook."""

    def __init__(
        self, path: str, cells: tuple[Cell, ...], notebook: bool = False, written_by: str = ""
    ) -> None:
        self.path, self.cells, self.notebook = path, cells, notebook
        self.written_by = written_by
        """The notebook whose `%%writefile` cells these are."""
        self.definitions = [(cell, each) for cell in cells for each in find_definitions(cell.text)]
        self.kinds: dict[str, set[str]] = {kind: set() for kind in KINDS}
        """The names bound in each way."""
        self.bindings: dict[str, list[Definition]] = {}
        """By name, in order."""
        for _, found in self.definitions:
            self.kinds[found.kind].add(found.name)
            self.bindings.setdefault(found.name, []).append(found)

    @property
    def title(self) -> str:
        return f"{self.path} (written by {self.written_by})" if self.written_by else self.path

    def holds(self, functions: Iterable[str]) -> bool:
        return any(f in self.kinds["def"] or f in self.kinds["assigned"] for f in functions)

    def same_as(self, other: Source) -> bool:
        """Whether the two are copies, or a notebook and its export."""
        if self.notebook == other.notebook:
            return self is other or self._code == other._code
        return self._bodies == other._bodies

    @cached_property
    def _code(self) -> str:
        return _tidy("\n".join(cell.text for cell in self.cells))

    @cached_property
    def _bodies(self) -> dict[str, str]:
        return {
            found.name: _tidy(cell.text[found.start : found.end])
            for cell, found in self.definitions
            if found.kind in ("def", "class")
        }


def _tidy(code: str) -> str:
    return "\n".join(filter(None, map(str.rstrip, code.split("\n"))))


class Survey(NamedTuple):
    sources: list[Source]
    closed: list[Source]
    """Notebooks that were only glanced at, which cannot be run."""
    written: dict[str, bytes]
    """The files that notebooks write."""
    unread: dict[str, str]


def survey(files: Mapping[str, bytes], wanted: Wanted) -> Survey:
    found = Survey([], [], {}, {})
    room = limits.MAX_CODE_BYTES

    def likelihood(path: str) -> tuple[int, bool]:
        return names.depth(path), names.stem_of(path) != wanted.module

    for path in sorted(_python_paths(files, wanted), key=likelihood):
        with _reading(path, found):
            code, prose = _code_of(path, files[path])
            notebook = prose is not None
            if len(code) > min(room, limits.MAX_SOURCE_BYTES):
                raise Unreadable(
                    f"was not read: the limit is {limits.MAX_SOURCE_BYTES // 1000} kB of Python "
                    f"in a file, and {limits.MAX_CODE_BYTES // MB} MB in all"
                )
            room -= len(code)
            source = Source(path, (Cell(path, code),), notebook)
            (found.closed if notebook else found.sources).append(source)
            found.unread.update(_code_in_prose(source, prose or {}, wanted))
    for glanced in _worth_opening(found, wanted):
        found.closed.remove(glanced)
        with _reading(glanced.path, found):
            _open(glanced.path, decode_source(files[glanced.path]), found)
    return found


@contextmanager
def _reading(path: str, found: Survey) -> Iterator[None]:
    try:
        yield
    except Unreadable as why:
        found.unread[path] = f"{path} {why}."


def _code_in_prose(
    notebook: Source, prose: Mapping[int, str], wanted: Wanted
) -> Iterator[tuple[str, str]]:
    """Each cell that is not a code cell, and has a function that no code cell has."""
    for number, text in prose.items():
        defined = re.findall(r"(?m)^def (\w+)", text)
        if lost := [f for f in wanted.functions if f in defined and not notebook.holds([f])]:
            label = f"{notebook.path}, cell {number}"
            yield (
                label,
                f"{label} defines {names.listed(lost)}, but it is a Markdown or raw cell, so it "
                "does not run. Change it to a code cell.",
            )


def _code_of(path: str, data: bytes) -> tuple[str, dict[int, str] | None]:
    """A file's code and, if it is a notebook, its other cells. Its suffix may have been changed."""
    # Whatever is cut off here is over a limit anyway.
    text = decode_source(data[: limits.MAX_NOTEBOOK_BYTES + 1])
    if text.lstrip()[:1] == "{" and ('"cell_type"' in text or ".ipynb" in path):
        return glance(text, len(data))
    return text, None


def _python_paths(files: Mapping[str, bytes], wanted: Wanted) -> Iterable[str]:
    for path, data in files.items():
        suffix = names.suffix_of(path)
        if suffix in (".py", ".ipynb"):
            yield path
        elif names.name_of(path) in (*wanted.texts, *wanted.given):
            continue
        elif ".py" in path.lower() or ".ipynb" in path.lower():
            if re.search(_PYTHON, path.lower()):
                yield path
        elif suffix in ("", ".txt") and any(
            f"\ndef {function}{bracket}".encode() in b"\n" + data[:MB]
            for function in wanted.functions
            for bracket in "(["
        ):
            yield path


def _worth_opening(found: Survey, wanted: Wanted) -> list[Source]:
    """The notebooks that may be marked, that one of those runs, or that write files."""
    if not found.closed:
        return []
    finished = [
        names.depth(script.path)
        for script in found.sources
        if names.name_of(script.path) == f"{wanted.module}.py"
        and script.kinds["def"].issuperset(wanted.functions)
    ]
    deepest = min(finished, default=limits.MAX_DEPTH + 1)
    worked = {
        notebook
        for notebook in found.closed
        if notebook.holds(wanted.functions) and names.depth(notebook.path) < deepest
    }
    run = {
        names.stem_of(path)
        for notebook in worked
        for path in re.findall(r"%run +(?:-\w +)*['\"]?(?:\./)?([\w/]+)", notebook.cells[0].text)
    }
    return [
        notebook
        for notebook in found.closed
        if notebook in worked
        or names.stem_of(notebook.path) in run
        or any(magic in notebook.cells[0].text for magic in ("%%writefile", "%%file"))
    ]


def _open(path: str, text: str, found: Survey) -> None:
    notebook = read_notebook(path, text)
    found.sources.append(Source(path, notebook.cells, notebook=True))
    for target, cells in notebook.written.items():
        try:
            parts = names.safe_parts(target)
        except Refused:
            # Such as Colab's `/content/ve.py`, which is beside the notebook there.
            parts = [names.name_of(target.replace("\\", "/"))]
        if not 0 < len("".join(parts)) <= 60 or any(names.passed_over(p, ()) for p in parts):
            continue
        place = names.folder_of(path) + names.portable("/".join(parts))
        found.written[place] = "".join(c.text.strip("\n") + "\n" for c in cells).encode()
        if place.endswith(".py"):
            found.sources.append(Source(place, cells, written_by=path))
