"""How each `kind` of `[questions.<id>]` table in assignment.toml is compiled.

The module that is named after the kind fits `EntryKind`. It may also define `TRAITS`, an
`EntryTraits`. The rest of the build learns about a question from those and from its `Part`, and
never from the kind's name. Modules whose names start with `_` are shared code, not kinds.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules
from typing import Annotated, Any, Protocol, cast

import msgspec

from bayesgrade.authoring.parts import Attempt, Part, Sheet
from bayesgrade.authoring.source import Source
from bayesgrade.result import Visibility

__all__ = ["Attempt", "Entry", "EntryKind", "EntryTraits", "Marks", "Part", "Sheet"]

type Settings = Mapping[str, Any]
"""A question's table in assignment.toml, before it has been checked."""

Marks = Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class ShowEntry(msgspec.Struct, forbid_unknown_fields=True):
    """When students see each part of the graded feedback. The default is `after_published`."""

    marks: Visibility | None = None
    hint: Visibility | None = None
    input: Visibility | None = None
    expected: Visibility | None = None


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, tag_field="kind"):
    """What every question may set. A subclass passes `tag="<kind>"` and `kw_only=True`."""

    title: str = ""
    show: ShowEntry | None = None


class EntryKind[S: Entry](Protocol):
    """The module of a kind. The first line of its docstring describes it to editors."""

    @property
    def Spec(self) -> type[S]:
        """The schema of its table."""

    def compile_question(self, id: str, spec: S, source: Source, /) -> list[Part]:
        """Usually one part. Its `Question.kind` names the module of `questions` that marks it."""


@dataclass(frozen=True, kw_only=True)
class EntryTraits:
    """What the build has to know about a table before it compiles it."""

    needs_code: bool = False
    """Whether another assignment that includes it also gets the `[code]` table."""
    id_is_function: bool = False
    """Whether its id names a function of the `[code]` module. Such an id takes no prefix."""
    test_files: Callable[[Settings], list[str]] | None = None
    """The files and folders that hold the instructor's own tests."""
    model_file: Callable[[Settings], str] | None = None
    """For a table with no `network` setting: the network file that it is about."""
    data_are_files: bool = False
    """Whether its `data` setting names files."""
    mark_settings: tuple[str, ...] = ("marks",)
    """The settings whose numbers are marks. They are multiplied when an include rescales it."""
    rescaled_marks: Callable[[Settings, dict[str, float]], object] | None = None
    """For a table that gives several questions: its `marks`, given each one's new marks by id."""


def kind_names() -> list[str]:
    return [module.name for module in iter_modules(__path__) if not module.name.startswith("_")]


def find_kind(name: str) -> EntryKind[Entry]:
    return cast(EntryKind[Entry], import_module(f"{__name__}.{name}"))


def traits_of(table: Settings) -> EntryTraits:
    """The defaults if the table names no known kind. That is reported when it is compiled."""
    name = table.get("kind")
    module = find_kind(str(name)) if name in kind_names() else None
    return getattr(module, "TRAITS", EntryTraits())
