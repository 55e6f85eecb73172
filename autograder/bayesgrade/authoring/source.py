"""An assignment folder, as the compiler of a question sees it."""

import re
from copy import replace
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import normpath
from random import Random
from urllib.parse import unquote

from bayesgrade.authoring.parameters import (
    ParameterError,
    Value,
    each_string,
    fill_network,
    fill_prose,
    qualified,
)
from bayesgrade.errors import UserError
from bayeskit.network import Network
from bayeskit.text.decoding import NotText, decode_text
from bayeskit.text.names import nearest
lazy from bayesgrade.authoring.code.topic import Topic
lazy from bayesgrade.authoring.parts import Part
lazy from bayeskit.formats import load_network, parse_network
lazy from bayeskit.netfile import NetworkError

HANDOUT = "handout.md"
_HEADING = re.compile(r"\s*\[+([^\[\],]+)\]+\s*(?:#.*)?$")
Near = str | list[str]
"""Some text on the line with the error, or the names that lead to a setting in nested tables."""


@dataclass(frozen=True)
class Origin:
    """Where an included question was written."""

    folder: Path
    toml: str
    id: str
    decimals: int


@dataclass(frozen=True)
class Borrowed:
    """A file of an included assignment."""

    path: Path
    names: dict[str, str]
    """What each of that assignment's parameters is called in this one."""


@dataclass(frozen=True)
class Source:
    folder: Path
    toml: str
    """The text of assignment.toml."""
    seed: int
    """The secret seed of the hidden cases."""
    decimals: int = 3
    module: str = ""
    """The Python module that students write, if any."""
    parts: dict[str, Part] = field(default_factory=dict)
    """The questions compiled so far, by id."""
    topic: Topic | None = None
    skip: tuple[str, ...] = ()
    """The titles of groups of cases to leave out."""
    networks: dict[str, Network] = field(default_factory=dict)
    """The network files read so far."""
    readers: dict[str, list[str]] = field(default_factory=dict)
    """For each of them, the entries of assignment.toml that use it."""
    values: dict[str, Value] = field(default_factory=dict)
    """The value of each parameter."""
    usual: dict[str, Value] = field(default_factory=dict)
    generated: dict[str, bytes] = field(default_factory=dict)
    """Each data file that a script made from a parameter."""
    origins: dict[str, Origin] = field(default_factory=dict)
    """By the id of each included entry, and under `[code]` if that table was included."""
    borrowed: dict[str, Borrowed] = field(default_factory=dict)
    appendix: str = ""
    """The included handouts, which follow this one."""

    def of(self, entry: str) -> Source:
        """The source of the assignment in which the entry was written."""
        if origin := self.origins.get(entry):
            return replace(self, folder=origin.folder, toml=origin.toml, decimals=origin.decimals)
        return self

    def path(self, name: str) -> Path:
        return self.borrowed[name].path if name in self.borrowed else self.folder / name

    def is_generated(self, name: str) -> bool:
        return normpath(name) in self.generated

    def content(self, name: str) -> bytes:
        if self.is_generated(name):
            return self.generated[normpath(name)]
        return self.path(name).read_bytes()

    def names_generated_file(self, settings: object) -> bool:
        texts: list[str] = []
        each_string(settings, texts.append)
        return any(map(self.is_generated, texts))

    def files_named(self, text: str) -> list[str]:
        """The files of the folder, or of an included one, whose names are in `text`."""
        own = [path for path in self.folder.rglob("[!.]*") if path.is_file()]
        names = [*(path.relative_to(self.folder).as_posix() for path in own), *self.borrowed]
        text = unquote(text)
        return [
            name
            for name in sorted(set(names) - {HANDOUT, "assignment.toml"})
            if name in text and re.search(rf"(?<![\w.-]){re.escape(name)}(?!\w)", text)
        ]

    def needs_topic(self, question: str) -> Topic:
        if self.topic is None:
            raise self.error(question, "it needs a [code] table that names a module")
        return self.topic

    def text(self, name: str, question: str = "") -> str:
        """A file in the assignment's folder. Parameters are filled in, in `.md` and `.txt`."""
        text = self.as_written(name, question)
        if name in self.borrowed:
            text = qualified(text, self.borrowed[name].names)
        if name.endswith(".md"):
            return fill_prose(text + self.appendix if name == HANDOUT else text, self.values)
        try:
            return fill_network(text, self.values, self.usual) if name.endswith(".txt") else text
        except ParameterError as error:
            raise UserError(f"{self.path(name)}:{error.line}: {self.explain(error)}") from None

    def explain(self, error: ParameterError) -> str:
        return f"{error}{nearest(error.name, self.values) if error.name else ''}"

    def as_written(self, name: str, question: str = "") -> str:
        try:
            return decode_text(self.content(name))
        except FileNotFoundError:
            near = nearest(name, [path.name for path in self.folder.iterdir()])
            raise self.error(question, f"there is no file {name}.{near}", name) from None
        except NotText as error:
            raise UserError(f"{self.path(name)}: this file {error}") from None
        except OSError as error:
            raise UserError(f"{self.path(name)}: {error}") from error

    def network(self, name: str, question: str = "") -> Network:
        """A network file in any format."""
        path = self.path(name)
        self.readers.setdefault(name, []).append(question)
        try:
            if name not in self.networks:
                foreign = path.suffix != ".txt" and path.is_file() and not self.is_generated(name)
                network = (
                    load_network(path)
                    if foreign
                    else parse_network(self.text(name, question), str(path))
                )
                self.networks[name] = network
        except NetworkError as error:
            raise UserError(str(error)) from error
        return self.networks[name]

    def random(self, label: str, hidden: bool) -> Random:
        """A separate generator for each use. A public one does not depend on the secret seed."""
        return Random(f"{self.seed if hidden else 'public'} {label}")

    def error(self, question: str, cause: str, near: Near = "") -> UserError:
        """An error at the first line of the question's table that holds `near`."""
        origin = self.origins.get(question)
        source, id = self.of(question), origin.id if origin else question
        start = source._start("questions", id) if id else None
        return source.error_from(start, f"question {id}: {cause}" if id else cause, near)

    def parameter_error(self, name: str, cause: str, near: Near = "") -> UserError:
        return self.error_from(self._start("parameters", name), f"parameter {name}: {cause}", near)

    def error_from(self, start: int | None, cause: str, near: Near) -> UserError:
        """At `near` in the table that begins at line `start`, counting from 0, or anywhere."""
        lines = [re.sub(r"(^|\s)#.*", "", line) for line in self.toml.split("\n")]
        span = range(start or 0, len(lines))
        if start is not None and not _HEADING.match(lines[start]):
            span = span[:1] if lines[start].rstrip().endswith("}") else span
        elif start is not None:
            inner = lines[start].strip().rstrip("]") + "."
            ends = (at for at in span[1:] if _HEADING.match(lines[at]) and inner not in lines[at])
            span = range(start, next(ends, len(lines)))
        found = span[0]
        for step in [near] if isinstance(near, str) else near:
            setting = re.compile(rf"(?:^|[\[{{,.])\s*{re.escape(step)}\s*[].=]")
            holding = [at for at in span if at >= found and step in lines[at]]
            found = next((at for at in holding if setting.search(lines[at])), [*holding, found][0])
        return UserError(f"{self.folder / 'assignment.toml'}:{found + 1}: {cause}")

    def _start(self, table: str, name: str) -> int | None:
        """The line of `[table.name]`, or else of `name =` under `[table]`."""
        key, section = rf"[\"']?{re.escape(name)}[\"']?\s*", ""
        for at, line in enumerate(self.toml.split("\n")):
            if re.match(rf"\s*\[?\s*{table}\s*\.\s*{key}[].=]", line):
                return at
            if heading := _HEADING.match(line):
                section = heading[1].strip()
            elif section == table and re.match(rf"\s*{key}[.=]", line):
                return at
        return None
