"""assignment.toml: its typed schema, and errors that name the line."""

import re
import tomllib
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from bayesgrade.authoring.course_rules import RulesEntry
from bayesgrade.authoring.kinds import Entry, ShowEntry, find_kind, kind_names
from bayesgrade.authoring.parameters import NAME, Parameter, ParameterError, options
from bayesgrade.authoring.source import Near, Source
from bayesgrade.errors import UserError
from bayesgrade.wording import listed
from bayeskit.text.names import nearest

FILE = "assignment.toml"
FORMAT = 1
_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}")
_PASTED = (
    ("\xa0", "Retype its no-break spaces as plain ones"),
    ("“”", 'Put text between straight quotes (")'),
    ("`", "Leave out Markdown's fences"),
)
_RESERVED = ("marks", "diagram")
"""As placeholders, these have a meaning of their own."""


class Code(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """What students program."""

    module: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
    factors: Literal["bayeskit", "pandas"] = "bayeskit"
    any_language: bool = False
    packages: list[Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9][a-z0-9+.-]+$")]] = []
    libraries: list[Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]] = []
    forbidden: list[str] = []
    seconds: Annotated[float, msgspec.Meta(gt=0, le=300)] = 10
    skip: list[str] = []


class Include(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """Questions from a shipped assignment, or from a folder."""

    from_: str = msgspec.field(name="from")
    questions: Annotated[list[str], msgspec.Meta(min_length=1)] | None = None
    prefix: Annotated[str, msgspec.Meta(pattern=r"^([A-Za-z0-9][A-Za-z0-9_.-]*)?$")] = ""
    marks: Annotated[float, msgspec.Meta(ge=0, le=1e6)] | None = None
    """Their new total."""


class RegradeEntry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """For a question that turns out to be flawed. Students see it only with their marks."""

    accept: list[str | bool | int | float | dict[str, Any]] = []
    """Other answers, as a student would write them, or tables of settings to replace."""
    everyone: bool = False
    """Whether everyone gets the question's full marks."""


class Assignment(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    format: Literal[1]
    title: Annotated[str, msgspec.Meta(min_length=1)]
    questions: dict[str, dict[str, Any]] = {}
    credit: str = ""
    decimals: Annotated[int, msgspec.Meta(ge=1, le=6)] = 3
    files: list[str] = []
    parameters: dict[str, Parameter] = {}
    include: list[Include] = []
    code: Code | None = None
    show: ShowEntry | None = None
    rules: RulesEntry | None = None
    regrade: dict[str, RegradeEntry] = {}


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
        typed = text.split("\n")[int(line) - 1]
        advice = "".join(f". {what}" for signs, what in _PASTED if set(signs) & set(typed))
        raise UserError(f"{folder / FILE}:{line}: {cause} in: {typed[:80]}{advice}") from None
    source = Source(folder, text, 0)
    if isinstance(table.get("format"), int) and table["format"] > FORMAT:
        raise source.error("", f"format {table['format']} needs a newer bayesgrade", "format")
    if isinstance(table.get("regrade"), dict):
        table["regrade"] = dict(_regrades(table["regrade"], source))
    _check_tables(table, source)
    return _convert(table, Assignment, partial(source.error, "")), text


def _check_tables(table: dict[str, Any], source: Source) -> None:
    """Check entries one at a time, since msgspec does not say which entry of a table is wrong."""
    parameters, questions, includes = map(table.get, ("parameters", "questions", "include"))
    for name, entry in parameters.items() if isinstance(parameters, dict) else ():
        error = partial(source.parameter_error, name)
        if not re.fullmatch(NAME, name) or name.casefold() in _RESERVED:
            words = listed(_RESERVED, "or")
            raise error(
                f"a name may hold only letters, digits and underscores, and cannot be {words}"
            )
        if not isinstance(entry, dict):
            raise error("write it as { usual = 0.3, range = [0.1, 0.5] }")
        try:
            options(_convert(entry, Parameter, error))
        except ParameterError as cause:
            raise error(str(cause)) from None
    for id, entry in questions.items() if isinstance(questions, dict) else ():
        if not isinstance(entry, dict):
            raise source.error(id, f"it must be a table of settings, as under [questions.{id}]")
        for name in entry.keys() & RegradeEntry.__struct_fields__:
            raise source.error(id, f"move {name} to a table of its own, [regrade.{id}]", name)
    if isinstance(includes, dict | str):
        raise source.error("", 'write [[include]], and under it from = "NAME"', "include")
    for at, entry in enumerate(includes if isinstance(includes, list) else ()):
        _convert(entry, Include, partial(source.error_from, include_line(source.toml, at)))


def _regrades(table: dict[str, Any], source: Source) -> Iterator[tuple[str, Any]]:
    """Each entry by its id. TOML reads `[regrade.a.query]` as a table inside another."""
    for id, entry in table.items():
        if not isinstance(entry, dict):
            example = "write it as [regrade.ID], with accept or everyone below it"
            raise regrade_error(source, id, example)
        inner = {f"{id}.{name}": each for name, each in entry.items() if isinstance(each, dict)}
        inner.pop(f"{id}.accept", None)
        yield from _regrades(inner, source)
        if own := {name: each for name, each in entry.items() if f"{id}.{name}" not in inner}:
            _convert(own, RegradeEntry, partial(regrade_error, source, id))
            yield id, own


def regrade_error(source: Source, id: str, cause: str, near: Near = "") -> UserError:
    lines = list(enumerate(source.toml.split("\n")))
    patterns = (
        rf"""\s*\[?\s*regrade\s*\.\s*["']?{re.escape(id)}(?![\w-])""",
        r"\s*\[?\s*regrade\b",
    )
    starts = [number for each in patterns for number, line in lines if re.match(each, line)]
    return source.error_from(starts[0] if starts else None, f"regrade {id}: {cause}", near)


def include_line(toml: str, at: int) -> int | None:
    lines = enumerate(toml.split("\n"))
    starts = [number for number, line in lines if re.match(r"\s*\[\[\s*include\b", line)]
    return starts[at] if at < len(starts) else None


def read_entry(id: str, table: dict[str, Any], source: Source) -> Entry:
    if not _ID.fullmatch(id):
        raise source.error(
            id, "an id may have up to 40 letters, digits, dots, hyphens and underscores"
        )
    kind, known = table.get("kind"), kind_names()
    if kind is None and (typos := get_close_matches("kind", table, 1, 0.7)):
        raise source.error(id, f"there is no setting {typos[0]}. Did you mean kind?", typos[0])
    if kind not in known:
        cause = (
            f"there is no kind {kind}.{nearest(str(kind), known)}" if kind else "it needs a kind."
        )
        raise source.error(id, f"{cause} The kinds are {', '.join(known)}.", "kind" if kind else "")
    return _convert(table, find_kind(str(kind)).Spec, partial(source.error, id))


def _convert[T](
    table: dict[str, Any], kind: type[T], error_at: Callable[[str, Near], UserError]
) -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause, _, at = str(error).partition(" - at `$")
        path = re.findall(r"\.(\w+)", at)
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause):
            near = nearest(unknown[1], _settings(msgspec.inspect.type_info(kind), path))
            raise error_at(
                f"there is no setting {unknown[1]}.{near}", [*path, unknown[1]]
            ) from None
        cause = re.sub(r"Object missing required field `(.*)`", r"\1 is missing", cause)
        cause = cause.replace("`object`", "a table").replace(" | null", "").replace("`", "")
        if wrong := re.fullmatch(r"Invalid enum value '(.*)'", cause):
            valid = _choices(msgspec.inspect.type_info(kind), path)
            cause = f"it cannot be {wrong[1]}.{nearest(wrong[1], valid)} Use {', '.join(valid)}."
        about = f"{'.'.join(path)}: " if path else ""
        raise error_at(about + cause, path) from None


def _settings(info: object, path: list[str]) -> list[str]:
    """The names of the fields of the table at `path`."""
    return [field.encode_name for each in _at(info, path) for field in getattr(each, "fields", ())]


def _choices(info: object, path: list[str]) -> list[str]:
    return [str(value) for each in _at(info, path) for value in getattr(each, "values", ())]


def _at(info: object, path: list[str]) -> list[object]:
    """The types that the setting at `path` may have, looking through unions and containers."""
    inner = [getattr(info, part, None) for part in ("item_type", "value_type", "type")]
    found = [t for each in [*getattr(info, "types", ()), *inner] if each for t in _at(each, path)]
    if not path:
        return [info, *found]
    fields = [field for field in getattr(info, "fields", ()) if field.encode_name == path[0]]
    return found + [t for field in fields for t in _at(field.type, path[1:])]
