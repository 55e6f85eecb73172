"""The scripts and notebooks of an upload, and what each defines."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bayesgrade.intake import limits, names
from bayesgrade.intake.decoding import decode_source
from bayesgrade.intake.definitions import Definition, find_definitions
from bayesgrade.intake.limits import MB, Refused, Unreadable
from bayesgrade.intake.submission import Cell, Wanted

_PYTHON = r"\.(py|ipynb)( ?\(\d+\))?(\.txt|\.json)?$"


class Source(NamedTuple):
    path: str
    cells: tuple[Cell, ...]
    definitions: tuple[tuple[Cell, Definition], ...]
    notebook: bool = False
    written_by: str = ""
    """The notebook whose `%%writefile` cells these are."""

    @property
    def title(self) -> str:
        return f"{self.path} (written by {self.written_by})" if self.written_by else self.path

    def named(self, *kinds: str) -> set[str]:
        return {found.name for _, found in self.definitions if found.kind in kinds}

    def holds(self, functions: Iterable[str]) -> bool:
        return not self.named("def", "assigned").isdisjoint(functions)


class Survey(NamedTuple):
    sources: list[Source]
    closed: list[Source]
    """Notebooks that were only glanced at, which cannot be run."""
    written: dict[str, bytes]
    """The files that notebooks write."""
    unread: dict[str, str]


def source_of(path: str, cells: tuple[Cell, ...], notebook: bool = False, by: str = "") -> Source:
    found = tuple((cell, each) for cell in cells for each in find_definitions(cell.text))
    return Source(path, cells, found, notebook, by)


def survey(files: Mapping[str, bytes], wanted: Wanted) -> Survey:
    """Raises Refused if there is too much code."""
    found = Survey([], [], {}, {})
    texts: dict[str, str] = {}
    size = 0
    for path in _python_paths(files, wanted):
        try:
            text = decode_source(files[path])
            notebook = text.lstrip()[:1] == "{" and ('"cell_type"' in text or ".ipynb" in path)
            if notebook:
                from bayesgrade.intake.notebooks import glance

                texts[path], text = text, glance(text)
        except Unreadable as why:
            found.unread[path] = f"{path} {why}."
            continue
        size += len(text)
        if size > limits.MAX_CODE_BYTES:
            raise Refused(
                f"it holds more than {limits.MAX_CODE_BYTES // MB} MB of Python, "
                f"reached at {path}. Hand in only your own work"
            )
        source = source_of(path, (Cell(path, text),), notebook)
        (found.closed if notebook else found.sources).append(source)
    for glanced in [each for each in found.closed if _worth_opening(each, found, wanted)]:
        try:
            _open(glanced.path, texts[glanced.path], found)
        except Unreadable as why:
            found.unread[glanced.path] = f"{glanced.path} {why}."
        found.closed.remove(glanced)
    return found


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
            f"\ndef {function}(".encode() in b"\n" + data[:MB] for function in wanted.functions
        ):
            yield path


def _worth_opening(notebook: Source, found: Survey, wanted: Wanted) -> bool:
    code = notebook.cells[0].text
    if "%%writefile" in code or "%%file" in code:
        return True
    if notebook.holds(wanted.functions):
        return not any(
            names.name_of(script.path) == f"{wanted.module}.py"
            and names.depth(script.path) <= names.depth(notebook.path)
            and script.named("def") >= set(wanted.functions)
            for script in found.sources
        )
    run = rf"%run.*{re.escape(names.name_of(notebook.path))}"
    return any(
        "%run" in other.cells[0].text and re.search(run, other.cells[0].text)
        for other in found.closed
        if other.holds(wanted.functions)
    )


def _open(path: str, text: str, found: Survey) -> None:
    from bayesgrade.intake.notebooks import read_notebook

    notebook = read_notebook(path, text)
    found.sources.append(source_of(path, notebook.cells, notebook=True))
    for target, cells in notebook.written.items():
        try:
            parts = names.safe_parts(target)
        except Refused:
            # Such as Colab's `/content/ve.py`, which is beside the notebook there.
            parts = [names.name_of(target.replace("\\", "/"))]
        if not parts or any(names.passed_over(p, ()) or not p or len(p) > 60 for p in parts):
            continue
        place = names.folder_of(path) + names.shown("/".join(parts))
        found.written[place] = "".join(c.text.strip("\n") + "\n" for c in cells).encode()
        if place.endswith(".py"):
            found.sources.append(source_of(place, cells, by=path))
