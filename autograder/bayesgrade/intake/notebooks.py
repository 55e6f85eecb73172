"""The code of a Jupyter or Colab notebook."""

import json
import warnings
from typing import Any, NamedTuple

lazy import nbformat

from bayesgrade.intake import limits
from bayesgrade.intake.limits import MB, Unreadable
from bayesgrade.intake.submission import Cell
lazy from bayesgrade.intake.cell_order import run_order
lazy from bayesgrade.intake.magics import cell_magic, plain_python

SKIPPED_TAGS = ("selftest", "skip-execution")
_DAMAGED = "is damaged: it is not a whole notebook. Open it, save it and hand it in again"


class Notebook(NamedTuple):
    cells: tuple[Cell, ...]
    """In the order to run them."""
    written: dict[str, tuple[Cell, ...]]
    """The cells that make up each file that `%%writefile` writes, by its path as typed."""


class Glance(NamedTuple):
    code: str
    """All of it in one string."""
    prose: dict[int, str]
    """The Markdown and raw cells, by their numbers."""


def glance(text: str, size: int) -> Glance:
    """Enough to tell whether the notebook is worth importing nbformat for."""
    if size > limits.MAX_NOTEBOOK_BYTES or (
        text.count("{") + text.count("[") > limits.MAX_NOTEBOOK_PARTS
    ):
        raise Unreadable(
            f"is too large (the limit is {limits.MAX_NOTEBOOK_BYTES // MB} MB). "
            "Clear its outputs and save it again"
        )
    cells: list[tuple[bool, str]] = []

    def keep_source(part: dict[str, Any]) -> None:
        if "cell_type" in part:
            source = "".join(part.get("source", part.get("input", "")))
            cells.append((part["cell_type"] == "code", source))

    try:
        json.loads(text, object_hook=keep_source)
    except ValueError, TypeError, RecursionError:
        raise Unreadable(_damage(text)) from None
    sources = [source for is_code, source in cells if is_code]
    if len(sources) > limits.MAX_CELLS:
        raise Unreadable(f"has more than {limits.MAX_CELLS:,} cells. Remove those you do not need")
    # Without a statement between them, an indented cell would pass for the last one's body.
    prose = {number: source for number, (is_code, source) in enumerate(cells, 1) if not is_code}
    return Glance("\n0\n".join(sources), prose)


def _damage(text: str) -> str:
    if (start := text.find("\n<<<<<<< ")) < 0:
        return _DAMAGED
    line = text.count("\n", 0, start) + 2
    return (
        f"has a git merge conflict on line {line}. Open it in a text editor, keep one of the two "
        "versions, and delete the lines that start with <<<<<<<, ======= and >>>>>>>"
    )


def _with_defaults(part: dict[str, Any]) -> dict[str, Any]:
    """Some tools leave out parts that nbformat needs, and that hold nothing of the work."""
    if "cell_type" in part or "cells" in part:
        part["metadata"] = part.get("metadata") or {}
    if part.get("cell_type") == "code":
        part["outputs"] = []
    return part


def read_notebook(path: str, text: str) -> Notebook:
    code_cells = _code_cells(text)
    own_check = any("def check(" in source for _, source, _ in code_cells)
    cells: list[Cell] = []
    counts: list[int | None] = []
    written: dict[str, tuple[Cell, ...]] = {}
    for number, source, count in code_cells:
        label = f"{path}, cell {number}"
        magic, arguments, body = cell_magic(source)
        if magic in ("writefile", "file"):
            target = " ".join(word for word in arguments if word[0] != "-").strip("\"'")
            before = written.get(target, ()) if {"-a", "--append"} & set(arguments) else ()
            written[target] = (*before, Cell(label, body))
        elif (python := plain_python(source, own_check)).strip():
            cells.append(Cell(label, python))
            counts.append(count)
    order = run_order([cell.text for cell in cells], counts)
    return Notebook(tuple(cells[index] for index in order), written)


def _code_cells(text: str) -> list[tuple[int, str, int | None]]:
    """Each one's place among all the cells, its source and its execution count."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # `nbformat.reads` would also validate: slow, and a breach of the schema harms no code.
            whole = json.dumps(json.loads(text, object_hook=_with_defaults))
            notebook = nbformat.convert(nbformat.reader.reads(whole), 4)
        found = []
        for number, cell in enumerate(notebook.cells, 1):
            tags = cell.get("metadata", {}).get("tags") or ()
            if cell.cell_type == "code" and not any(tag in tags for tag in SKIPPED_TAGS):
                count = cell.get("execution_count")
                source = cell.get("source", "").replace("\r\n", "\n")
                source = source.encode(errors="replace").decode()
                found.append((number, source, count if isinstance(count, int) else None))
    except Exception:  # Unvalidated, a wrong shape surfaces as any error at all.
        raise Unreadable(_DAMAGED) from None
    return found
