"""From an assignment folder to its suite."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec

from bayesgrade.authoring.code.libraries import Library, NotInstalled, added_libraries
from bayesgrade.authoring.course_rules import compile_rules
from bayesgrade.authoring.including import Gathered, gather
from bayesgrade.authoring.kinds import ShowEntry, find_kind
from bayesgrade.authoring.parameter_scripts import check_draw, with_generated_files
from bayesgrade.authoring.parameters import ParameterError, Values, fill_settings, options
from bayesgrade.authoring.parts import Part, Sheet
from bayesgrade.authoring.regrades import Regraded, compile_regrades, with_regrades
from bayesgrade.authoring.schema import Assignment, read_entry
from bayesgrade.authoring.source import HANDOUT, Source
from bayesgrade.authoring.topics import load_topic, shipped_modules
from bayesgrade.intake.names import name_of, suffix_of
from bayesgrade.intake.submission import Wanted
from bayesgrade.intake.texts import PICTURE_SUFFIXES
from bayesgrade.progress import with_progress
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.questions.kind import functions_used, is_function
from bayesgrade.result import Show, Visibility
from bayesgrade.suite import Key, Rules, Suite
from bayesgrade.wording import counted
from bayeskit.text.names import nearest


@dataclass(frozen=True)
class Compiled:
    assignment: Assignment
    source: Source
    suite: Suite
    sheets: dict[str, Sheet]
    """Every text file that students hand in, answers.txt included."""
    unfilled: Assignment
    """With its placeholders for parameters."""
    entries: dict[str, list[Part]]
    """The questions that each table under `[questions]` gives."""
    regrades: dict[str, Regraded] = field(default_factory=dict)
    """By question. The suite has them, but the parts do not."""

    @property
    def parts(self) -> list[Part]:
        return list(self.source.parts.values())


def compile_assignment(folder: Path, seed: int) -> Compiled:
    """With the parameters' usual values."""
    return _compile_usual(gather(folder, seed, _marks))


def with_values(usual: Compiled, values: Values, recorded: bool = False) -> Compiled:
    """With other values. A question that does not depend on them is not compiled again.

    No `check` script can reject `recorded` values, since students may have them.
    """
    source = replace(usual.source, values=dict(values), parts={}, networks={}, readers={})
    source = with_generated_files(usual.unfilled.parameters, source)
    if not recorded:
        check_draw(usual.unfilled.parameters, source, usual.source)
    return _compile(usual.unfilled, source, usual)


def _compile_usual(gathered: Gathered) -> Compiled:
    assignment = gathered.assignment
    usual = {name: options(each).usual for name, each in assignment.parameters.items()}
    source = replace(gathered.source, values=usual, usual=usual, parts={}, networks={}, readers={})
    coded = _with_code(source.of("[code]"), assignment)
    source = replace(coded, folder=source.folder, toml=source.toml, decimals=source.decimals)
    return _compile(assignment, with_generated_files(assignment.parameters, source), None)


def _marks(gathered: Gathered) -> dict[str, dict[str, float]]:
    return {
        id: {part.question.id: part.question.marks for part in parts}
        for id, parts in _compile_usual(gathered).entries.items()
    }


def _filled(assignment: Assignment, source: Source) -> Assignment:
    tables = {}
    for id, table in assignment.questions.items():
        try:
            tables[id] = fill_settings(table, source.values)
        except ParameterError as error:
            raise source.error(id, source.explain(error), error.name) from None
    return msgspec.structs.replace(assignment, questions=tables)


def _compile(unfilled: Assignment, source: Source, usual: Compiled | None) -> Compiled:
    assignment, folder, seed = _filled(unfilled, source), source.folder, source.seed
    reading = {id for ids in usual.source.readers.values() for id in ids} if usual else ()
    entries: dict[str, list[Part]] = {}
    tables: Iterable[tuple[str, dict[str, Any]]] = assignment.questions.items()
    # Variants have a bar of their own.
    for id, table in tables if usual else with_progress(tables, "Working out", "questions"):
        reads = id in reading or source.names_generated_file(table)
        if usual and not reads and table == usual.assignment.questions[id]:
            entries[id] = usual.entries[id]
        else:
            entries[id] = compile_entry(id, assignment, source)
        for part in entries[id]:
            if part.question.id.casefold() in map(str.casefold, source.parts):
                raise source.error(id, f"there are two questions called {part.question.id}")
            source.parts[part.question.id] = part
    _check_order(source)
    _check_sheets(source)
    parts = list(source.parts.values())
    sheets = _sheets(assignment.title, parts)
    suite = Suite(
        folder.resolve().name,
        assignment.title,
        _wanted(assignment, source, sheets, usual),
        _rules(assignment, source),
        tuple(part.question for part in parts),
        Key(
            seed,
            source.topic.solution.text if source.topic else "",
            compile_rules(assignment.rules, source),
            usual=bool(source.values) and usual is None,
        ),
    )
    regrades = compile_regrades(
        assignment, source, entries, suite, partial(_compile_table, assignment)
    )
    suite = with_regrades(suite, regrades)
    return Compiled(assignment, source, suite, sheets, unfilled, entries, regrades)


def compile_entry(id: str, assignment: Assignment, source: Source) -> list[Part]:
    """The questions that one table under `[questions]` gives."""
    return _compile_table(assignment, id, assignment.questions[id], source)


def _compile_table(
    assignment: Assignment, id: str, table: dict[str, Any], source: Source
) -> list[Part]:
    source = source.of(id)
    entry = read_entry(id, table, source)
    show = Show(**_chosen(assignment.show) | _chosen(entry.show))
    parts = find_kind(table["kind"]).compile_question(id, entry, source)
    return [replace(part, question=replace(part.question, show=show)) for part in parts]


def _with_code(source: Source, assignment: Assignment) -> Source:
    code = assignment.code
    if code is None:
        return source
    topic = load_topic(code, source, assignment.questions)
    titles = {group.title for task in topic.tasks.values() for group in task.groups}
    for title in set(code.skip) - titles:
        raise source.error(
            "", f"no group of cases is called {title}.{nearest(title, titles)}", "skip"
        )
    if code.any_language and "inference" not in topic.tasks:
        raise source.error("", "only variable elimination can be run from run.sh", "any_language")
    return replace(source, module=code.module, topic=topic, skip=tuple(code.skip))


def _check_order(source: Source) -> None:
    """A question is marked after the functions that it uses, since they may be replaced."""
    ids = list(source.parts)
    for id, part in source.parts.items():
        for used in functions_used(part.question):
            if used in ids[ids.index(id) :]:
                raise source.error(used, f"move it above {id}, which uses it")


def _check_sheets(source: Source) -> None:
    solutions: dict[str, str] = {}
    for id, part in source.parts.items():
        for name, sheet in part.sheets.items():
            if solutions.setdefault(name, sheet.solution) != sheet.solution:
                raise source.error(
                    id, f"an earlier question needs different contents in {name}", name
                )


def _chosen(show: ShowEntry | None) -> dict[str, Visibility]:
    return {
        name: when for name, when in msgspec.structs.asdict(show or ShowEntry()).items() if when
    }


def _sheets(title: str, parts: list[Part]) -> dict[str, Sheet]:
    sheets = {name: sheet for part in parts for name, sheet in part.sheets.items()}
    blank, solved = [f"# {title}: write each answer after its colon."], []
    for part in parts:
        if part.answer is not None:
            question = part.question
            worth = counted(round(question.marks, 4), "mark")
            about = f"{question.title} ({worth})\n{part.form}".strip()
            blank += ["", *(f"# {line}" for line in about.splitlines()), f"{question.id}:"]
            solved.append(f"{question.id}: {part.answer}")
    if solved:
        sheets[ANSWERS] = Sheet("\n".join(blank) + "\n", "\n".join(solved) + "\n", "your answers")
    return sheets


def _wanted(
    assignment: Assignment, source: Source, sheets: dict[str, Sheet], usual: Compiled | None
) -> Wanted:
    parts = source.parts.values()
    functions = [part.question.id for part in parts if is_function(part.question)]
    functions += [name for part in parts for name in part.calls]
    if source.topic:
        functions += source.topic.asked
    return Wanted(
        source.module,
        tuple(dict.fromkeys(functions)),
        bool(assignment.code and assignment.code.any_language),
        {name: sheet.template for name, sheet in sheets.items()},
        {name: has for name, has in shipped_modules().items() if source.module not in ("", name)},
        tuple(dict.fromkeys(part.network.file for part in parts if part.network)),
        tuple(map(name_of, assignment.files)),
        usual.suite.wanted.pictures if usual else _pictures(source),
        source.topic.stub.text if source.topic and source.topic.own else "",
        {
            part.question.id: ANSWERS if part.answer is not None else next(iter(part.sheets))
            for part in parts
            if part.answer is not None or part.sheets
        },
    )


def _pictures(source: Source) -> tuple[int, ...]:
    story = source.as_written(HANDOUT) if source.path(HANDOUT).is_file() else ""
    named = source.files_named(story + source.appendix)
    pictures = (name for name in named if suffix_of(name) in PICTURE_SUFFIXES)
    return tuple(crc32(source.path(name).read_bytes()) for name in pictures)


def _rules(assignment: Assignment, source: Source) -> Rules:
    code = assignment.code
    if code is None or source.topic is None:
        return Rules()
    parameters = {
        name: tuple(argument.arg for argument in node.args.args)
        for name, node in source.topic.stub.functions().items()
        if code.any_language and name == "inference"
    }
    modules = tuple(module for each in libraries_of(assignment, source) for module in each.modules)
    for name in set(modules) & set(code.forbidden):
        raise source.error("", f"{name} is both needed and forbidden. Choose one", "forbidden")
    return Rules(code.seconds, code.factors == "pandas", tuple(code.forbidden), parameters, modules)


def libraries_of(assignment: Assignment, source: Source) -> tuple[Library, ...]:
    """Those that the assignment adds to the usual ones."""
    if assignment.code is None or source.topic is None:
        return ()
    try:
        return added_libraries(
            tuple(assignment.code.libraries), (source.topic.stub, source.topic.solution)
        )
    except NotInstalled as name:
        cause = f"the library {name} is not installed here. Run: pip install {name}"
        raise source.error("", cause, "libraries") from None
