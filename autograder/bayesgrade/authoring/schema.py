"""assignment.toml: its typed schema, and errors that name the line."""

import re
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from bayesgrade.authoring import kinds
from bayesgrade.authoring.course_rules import RulesEntry
from bayesgrade.authoring.kinds import Entry, ShowEntry
from bayesgrade.authoring.source import Source, nearest
from bayesgrade.errors import UserError

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

T = TypeVar("T")
FILE = "assignment.toml"
FORMAT = 1
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}")


class Code(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """What students program."""

    module: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
    factors: Literal["bayeskit", "pandas"] = "bayeskit"
    any_language: bool = False
    packages: list[Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9][a-z0-9+.-]+$")]] = []
    forbidden: list[str] = []
    seconds: Annotated[float, msgspec.Meta(gt=0, le=300)] = 10
    skip: list[str] = []


class Assignment(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    format: Literal[1]
    title: str
    questions: Annotated[dict[str, dict[str, Any]], msgspec.Meta(min_length=1)]
    credit: str = ""
    decimals: Annotated[int, msgspec.Meta(ge=1, le=6)] = 3
    files: list[str] = []
    code: Code | None = None
    show: ShowEntry | None = None
    rules: RulesEntry | None = None


def kind_names() -> list[str]:
    return [module.name for module in iter_modules(kinds.__path__) if module.name[0] != "_"]


def kind_module(name: str) -> ModuleType:
    return import_module(f"{kinds.__name__}.{name}")


def read_assignment(folder: Path) -> tuple[Assignment, str]:
    """The assignment, and the text that it was read from."""
    text = Source(folder, "", 0).text(FILE)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line, cause = (
            (place[1], str(error)[: place.start()]) if place else (text.count("\n"), error)
        )
        raise UserError(f"{folder / FILE}:{line}: {cause}") from None
    source = Source(folder, text, 0)
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise source.error("", f"format {table['format']} needs a newer bayesgrade", "format")
    return _convert(table, Assignment, source, ""), text


def read_entry(id: str, table: dict[str, Any], source: Source) -> Entry:
    if not _ID.fullmatch(id):
        raise source.error(id, "an id is up to 40 letters, digits, dots, hyphens and underscores")
    kind, known = table.get("kind"), kind_names()
    if kind not in known:
        cause = (
            f"there is no kind {kind}.{nearest(str(kind), known)}" if kind else "it needs a kind."
        )
        raise source.error(id, f"{cause} The kinds are {', '.join(known)}.", "kind" if kind else "")
    entry: Entry = _convert(table, kind_module(kind).Spec, source, id)
    return entry


def _convert(table: dict[str, Any], kind: type[T], source: Source, id: str) -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause, _, at = str(error).partition(" - at `$")
        path = re.findall(r"\.(\w+)", at)
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause):
            near = nearest(unknown[1], _settings(msgspec.inspect.type_info(kind)))
            raise source.error(id, f"there is no setting {unknown[1]}.{near}", unknown[1]) from None
        cause = re.sub(r"Object missing required field `(.*)`", r"\1 is missing", cause)
        cause = cause.replace("`object`", "a table").replace(" | null", "").replace("`", "")
        about = f"{'.'.join(path)}: " if path else ""
        raise source.error(id, about + cause, path[-1] if path else "") from None


def _settings(info: object) -> list[str]:
    """The names of the fields of a type, at any depth."""
    names = []
    for field in getattr(info, "fields", ()):
        names += [field.encode_name, *_settings(field.type)]
    inner = [getattr(info, part, None) for part in ("item_type", "value_type", "type")]
    for each in [*getattr(info, "types", ()), *filter(None, inner)]:
        names += _settings(each)
    return names
