"""`[[include]]`: other assignments' questions, with their files, parameters and handouts."""

import re
from collections.abc import Callable, Collection, Iterator
from copy import replace
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from bayesgrade import shipped
from bayesgrade.authoring.kinds import traits_of
from bayesgrade.authoring.parameters import each_string, qualified
from bayesgrade.authoring.rescaling import rescaled
from bayesgrade.authoring.schema import FILE, Assignment, Include, include_line, read_assignment
from bayesgrade.authoring.source import HANDOUT, Borrowed, Origin, Source
from bayesgrade.errors import UserError
from bayeskit.text.names import nearest

MOST_INCLUDED = 100
_FENCE = r"^[ \t]*(?P<fence>`{3,}|~{3,})(?s:.*?)^[ \t]*(?P=fence)"


@dataclass(frozen=True)
class Gathered:
    """An assignment with all that it includes written in, and its parameters not yet filled in."""

    assignment: Assignment
    source: Source
    folders: list[Path] = field(default_factory=list)
    """Those included, at any depth."""


MarksOf = Callable[[Gathered], dict[str, dict[str, float]]]
"""For each entry, the marks of each question that it gives."""


def gather(
    folder: Path, seed: int, marks: MarksOf | None, within: tuple[Path, ...] = ()
) -> Gathered:
    """Without `marks`, this only finds the included `folders`. That is quick: it loads no kind."""
    assignment, text = read_assignment(folder)
    whole = Gathered(assignment, Source(folder, text, seed, assignment.decimals))
    within = (*within, folder.resolve())
    before: dict[str, dict[str, Any]] = {}
    after: dict[str, dict[str, Any]] = {}
    own_start = re.search(r"^\s*(\[\s*)?questions\s*(\.|]|=\s*\{)", text, re.M)
    own_line = text.count("\n", 0, own_start.end()) if own_start else 0
    for at, include in enumerate(assignment.include):
        start = include_line(text, at)
        error = partial(whole.source.error_from, start)
        other = gather(_locate(include.from_, within, folder, error), seed, marks, within)
        whole = replace(whole, folders=[*whole.folders, other.source.folder, *other.folders])
        if len(whole.folders) > MOST_INCLUDED:
            raise error(f"more than {MOST_INCLUDED} assignments are included", "from")
        if marks is None:
            continue
        other = _chosen(other, include, error)
        if include.marks is not None:
            other = _worth(other, include.marks, marks(other), error)
        tables, whole = _joined(whole, other, include, error)
        taken = {id.casefold() for id in (*before, *assignment.questions, *after)}
        for id in tables:
            if id.casefold() in taken:
                advice = 'Set a prefix, such as prefix = "x.", or choose other questions.'
                raise error(f"there is already a question {id}. {advice}", "from")
        (after if start and own_line < start else before).update(tables)
    questions = before | assignment.questions | after
    if marks and not questions:
        raise whole.source.error("", "there are no questions. Add a [questions.ID] table.")
    return replace(whole, assignment=msgspec.structs.replace(whole.assignment, questions=questions))


_Error = Callable[[str, str], UserError]


def _locate(name: str, within: tuple[Path, ...], home: Path, error: _Error) -> Path:
    found = [each for each in (home / name, shipped.ASSIGNMENTS / name) if (each / FILE).is_file()]
    if not found:
        beside = [f"../{each.parent.name}" for each in within[-1].parent.glob(f"*/{FILE}")]
        near = nearest(name, [*shipped.names(), *beside])
        raise error(
            f"{name} is not a shipped assignment, or a folder that holds one.{near}", "from"
        )
    folder = found[0].resolve()
    if folder in within:
        circle = " -> ".join(each.name for each in (*within[within.index(folder) :], folder))
        raise error(f"the includes form a cycle: {circle}", "from")
    return folder


def _chosen(other: Gathered, include: Include, error: _Error) -> Gathered:
    tables = other.assignment.questions
    for id in include.questions or ():
        if id not in tables:
            cause = f"{include.from_} has no question {id}.{nearest(id, tables)}"
            raise error(f"{cause} It has {', '.join(tables)}.", "questions")
    kept = {id: tables[id] for id in tables if id in (include.questions or tables)}
    coded = any(traits_of(table).needs_code for table in kept.values())
    code = other.assignment.code if coded else None
    story = _without(_story(other), {id: tables[id] for id in tables if id not in kept})
    regrade = {
        id: each for id, each in other.assignment.regrade.items() if _entry_of(id, tables) in kept
    }
    return replace(
        other,
        assignment=msgspec.structs.replace(
            other.assignment, questions=kept, code=code, regrade=regrade
        ),
        source=replace(other.source, appendix=story),
    )


def _worth(
    other: Gathered, total: float, marks: dict[str, dict[str, float]], error: _Error
) -> Gathered:
    if not any(each for parts in marks.values() for each in parts.values()):
        raise error("these questions carry no marks, so there is nothing to rescale", "marks")
    tables = rescaled(other.assignment.questions, marks, total)
    return replace(other, assignment=msgspec.structs.replace(other.assignment, questions=tables))


def _joined(
    whole: Gathered, other: Gathered, include: Include, error: _Error
) -> tuple[dict[str, dict[str, Any]], Gathered]:
    """The other's tables by their new ids, and the whole with all that those tables need."""
    mine, theirs, source = whole.assignment, other.assignment, whole.source
    home = Origin(other.source.folder, other.source.toml, "", theirs.decimals)
    names = {n: n if n[0] == "[" else f"[{home.folder.name}]{n}" for n in theirs.parameters}
    parameters = {
        names[name]: each.included_from(home.folder) for name, each in theirs.parameters.items()
    }
    if any(mine.parameters.get(name, each) != each for name, each in parameters.items()):
        raise error(f"two included folders are called {home.folder.name}. Rename one.", "from")
    if theirs.code and mine.code and theirs.code.module != mine.code.module:
        modules = f"{mine.code.module} and {theirs.code.module}"
        raise error(f"an assignment has one module to write, but this makes two: {modules}", "from")
    ids = {
        id: id if traits_of(table).id_is_function else include.prefix + id
        for id, table in theirs.questions.items()
    }
    tables = {
        ids[id]: each_string(_shown(table, theirs), lambda text: qualified(text, names))
        for id, table in theirs.questions.items()
    }
    regrade = {
        _renamed(id, ids): msgspec.structs.replace(
            each, accept=each_string(each.accept, lambda text: qualified(text, names))
        )
        for id, each in theirs.regrade.items()
    }
    origins = {ids[id]: other.source.origins.get(id, replace(home, id=id)) for id in ids}
    if theirs.code and not mine.code:
        origins["[code]"] = other.source.origins.get("[code]", home)
    borrowed = dict(source.borrowed)
    for name, file in _files(other, names):
        same_name = source.folder / name if (source.folder / name).exists() else None
        same_name = borrowed[name].path if name in borrowed else same_name
        if same_name and same_name.read_bytes() != file.path.read_bytes():
            raise error(
                f"{same_name} and {file.path} differ, but share a name. Rename one.", "from"
            )
        borrowed[name] = file
    story = _introduced(qualified(other.source.appendix, names), theirs.title, ids, include)
    credits = [mine.credit] if theirs.credit in mine.credit else [mine.credit, theirs.credit]
    return tables, Gathered(
        msgspec.structs.replace(
            mine,
            credit=" ".join(filter(None, credits)),
            files=list(dict.fromkeys([*mine.files, *theirs.files])),
            code=mine.code or theirs.code,
            parameters=mine.parameters | parameters,
            regrade=regrade | mine.regrade,
        ),
        replace(
            source,
            origins=source.origins | origins,
            borrowed=borrowed,
            appendix=f"{source.appendix}\n\n{story}",
        ),
        whole.folders,
    )


def _entry_of(id: str, entries: Collection[str]) -> str | None:
    """The table under `[questions]` that gives this question, such as `a` for `a.query`."""
    return id if id in entries else next((e for e in entries if id.startswith(f"{e}.")), None)


def _renamed(id: str, ids: dict[str, str]) -> str:
    entry = _entry_of(id, ids)
    return ids[entry] + id[len(entry) :] if entry else id


def _shown(table: dict[str, Any], assignment: Assignment) -> dict[str, Any]:
    """A question keeps the `[show]` of its own assignment."""
    usual = {
        name: when for name, when in msgspec.to_builtins(assignment.show or {}).items() if when
    }
    own = table.get("show", {})
    return table | {"show": usual | own} if usual and isinstance(own, dict) else table


def _files(other: Gathered, names: dict[str, str]) -> Iterator[tuple[str, Borrowed]]:
    """Those that its settings, its list of files or its handout name."""
    source, settings = other.source, [*other.assignment.files]
    accepted = [each.accept for each in other.assignment.regrade.values()]
    each_string([other.assignment.questions, accepted], settings.append)
    for name in source.files_named(" ".join([*settings, source.appendix])):
        yield name, source.borrowed.get(name) or Borrowed(source.folder / name, names)


def _story(other: Gathered) -> str:
    return other.source.as_written(HANDOUT) + other.source.appendix


def _without(story: str, dropped: dict[str, dict[str, Any]]) -> str:
    """Remove each list item that starts with a dropped question's id, as in `- **b.** ...`."""
    for id, table in dropped.items():
        name = re.escape(id)
        story = re.sub(
            rf"^[-*] +\*\*{name}[.:)]?\*\*.*(?:\n+[ \t]+\S.*)*\n?", "", story, flags=re.M
        )
        story = re.sub(rf"\{{\{{\s*marks\s+{name}(?:\.\S+)?\s*\}}\}}", "0", story)
        for setting, value in table.items():
            text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            pattern = rf"\{{\{{\s*setting\s+{name}\s+{re.escape(setting)}\s*\}}\}}"
            story = re.sub(pattern, text.replace("\\", r"\\"), story)
    return story


def _introduced(story: str, title: str, ids: dict[str, str], include: Include) -> str:
    """As a section of the including handout, which calls the questions by their new ids."""

    def renamed(found: re.Match[str]) -> str:
        return found["lead"] + _renamed(found["id"], ids)

    story = re.sub(
        r"(?P<lead>\{\{\s*(?:marks|setting|map|answer)\s+)(?P<id>[\w.-]+)", renamed, story
    )
    story = re.sub(r"(?P<lead>^[-*] +\*\*)(?P<id>[\w.-]+)", renamed, story, flags=re.M)
    heading = re.match(r"\s*# +(.*)\n", story)
    body = re.sub(
        rf"{_FENCE}|^(?=#{{1,5}} )",
        lambda found: found[0] or "#",
        story[heading.end() :] if heading else story,
        flags=re.M,
    )
    asked = ", ".join(f"`{id}`" for id in ids.values())
    which = f"This part's questions are {asked}.\n\n" if include.questions or include.prefix else ""
    return f"## {heading[1] if heading else title}\n\n{which}{body.strip()}\n"
