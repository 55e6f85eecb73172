"""The files of an instructor's gradescope-utils suite, read without running them."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from bayesgrade.authoring.kinds import Settings, traits_of
from bayesgrade.authoring.source import Source
from bayesgrade.errors import UserError
from bayeskit.text.names import nearest

MOST_BYTES = 50 * 2**20


def read_test_files(
    source: Source, id: str, places: Iterable[str], module: str
) -> dict[str, bytes]:
    """Every file in these files and folders, by its path from the assignment's folder."""
    root, files, size = source.folder.resolve(), {}, 0
    for place in places:
        top = (root / place).resolve()
        if not top.exists():
            near = nearest(place, [path.name for path in root.iterdir()])
            raise source.error(id, f"there is no file or folder {place}.{near}", place)
        if root not in top.parents:
            cause = f"{place} must be a file or a subfolder in the assignment's folder"
            raise source.error(id, cause, place)
        for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
            name = path.relative_to(root).as_posix()
            clutter = re.search(r"(^|/)(\.|__pycache__/)", name) or path.name == f"{module}.py"
            if path.is_file() and not clutter:
                if (size := size + path.stat().st_size) > MOST_BYTES:
                    raise source.error(
                        id, f"the tests are larger than {MOST_BYTES >> 20} MB", place
                    )
                files[name] = path.read_bytes()
    return files


def all_test_files(
    source: Source, questions: Mapping[str, Settings], module: str
) -> dict[str, bytes]:
    """The test files of every question. The tables have not been checked yet."""
    files: dict[str, bytes] = {}
    for id, table in questions.items():
        if places := traits_of(table).test_files:
            files |= read_test_files(source.of(id), id, places(table), module)
    return files


def mentioned_names(source: Source, files: Mapping[str, bytes]) -> set[str]:
    """Every name by which the tests could reach a part of the student's module."""
    names: set[str] = set()
    for name, content in files.items():
        for node in _nodes(source.folder / name, content) if name.endswith(".py") else ():
            match node:
                case ast.Name(id=word) | ast.Attribute(attr=word) | ast.alias(name=word):
                    names.add(word)
                case ast.Constant(value=str(text)) if re.fullmatch(r"[\w.]+", text):
                    names.update(text.split("."))
    return names


def runner_visibility(source: Source) -> object:
    """What the suite's own run_tests.py gives to JSONTestRunner as the default, or None."""
    path = source.folder / "run_tests.py"
    for node in _nodes(path, path.read_bytes()) if path.is_file() else ():
        if isinstance(node, ast.keyword) and node.arg == "visibility":
            return getattr(node.value, "value", ast.unparse(node.value))
    return None


def _nodes(path: Path, content: bytes) -> Iterator[ast.AST]:
    try:
        return ast.walk(ast.parse(content))
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", 1) or 1, getattr(error, "msg", error)
        raise UserError(f"{path}:{line}: {cause}") from None
