"""Fills in each `{{ ... }}` of handout.md from the data that is used for marking."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.handout import networks
from bayesgrade.authoring.handout.networks import PlaceholderError, exactly
from bayesgrade.authoring.handout.writing import Draft, fenced, literal, table
from bayesgrade.errors import UserError
from bayesgrade.questions.kind import is_marked_by_person
from bayesgrade.reports.outline import marks
from bayeskit.network import Network
from bayeskit.text.names import QUOTED, nearest, unquote
lazy from bayesgrade.authoring.kinds.grid import TERRAINS, rows_of

FILE = "handout.md"
REVEAL = "reveal"
OPEN_SETTINGS = (
    "terrain",
    "rewards",
    "success",
    "gamma",
    "epsilon",
    "order",
    "decimals",
    "figures",
)
"""The settings that state a question. Any other setting may hold its answer."""

_PLACEHOLDER = r"(?P<escape>\\)?\{\{(?P<words>[^{}\n]*)(?P<closed>\}\})?"
_PIECE = re.compile(
    r"(?P<code>^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)"
    r"|(?<![`\\])(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\n))+?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<comment><!--(?s:.*?)(?:-->|\Z))"
    r"|(?P<maths>(?<![\\\d])(?:\$\$(?:[^$\n]|\n(?!\n))+\$\$"
    r"|\$(?!\s)(?:[^$\n]|\n(?!\n))+(?<![\s\\])\$(?!\d)))"
    rf"|{_PLACEHOLDER}",
    re.M,
)
_WORD = re.compile(rf"\s*({QUOTED}|\S*)\s*(.*)")


@dataclass(frozen=True)
class _Request:
    """What follows a placeholder's name."""

    compiled: Compiled
    subject: str
    rest: str
    reveal: bool
    percent: bool
    diagrams: Files = field(default_factory=dict)

    def network(self) -> tuple[Network, networks.Secrets]:
        source, name = self.compiled.source, self.subject
        if name not in source.networks and not source.path(name).is_file():
            near = nearest(name, [path.name for path in source.folder.iterdir()])
            raise PlaceholderError(f"there is no file {name}.{near}" if name else "name a file.")
        network = source.networks.get(name) or source.network(name)
        return network, networks.secrets(self.compiled, name)

    def guard(self, what: str, question: str | None) -> None:
        if question is not None and not self.reveal:
            raise PlaceholderError(
                f"this would show students {what}, which question {question} gives marks for. "
                f"To show it anyway, end the placeholder with the word {REVEAL}."
            )

    def number(self, value: float) -> str:
        written = exactly(value)
        if not self.percent or "/" in written:
            return written
        return f"{Decimal(written).scaleb(2):f}%"


def fill(compiled: Compiled) -> Draft:
    text, path = compiled.source.text(FILE), compiled.source.folder / FILE
    diagrams: Files = {}
    pieces, lines, line, done = [], [1], 1, 0
    if not re.search(r"^(?: {0,3}#[ \t]|=+[ \t]*$)", _PIECE.sub("", text), re.M):
        pieces, lines = [f"# {literal(compiled.suite.title)}\n\n"], [1, 1, 1]

    def add(written: str, filled: str) -> None:
        nonlocal line
        pieces.append(filled)
        breaks = written.count("\n")
        lines.extend(min(line + n + 1, line + breaks) for n in range(filled.count("\n")))
        line += breaks

    def value(found: re.Match[str], within: str) -> str:
        """`within` is "code" or "maths" there, and otherwise the text before it on its line."""
        try:
            return _value(found, within, compiled, diagrams)
        except PlaceholderError as error:
            at = line if found.string is text else line + found.string.count("\n", 0, found.start())
            raise UserError(f"{path}:{at}: {found[0].strip()}: {error}") from None

    for piece in _PIECE.finditer(text):
        add(text[done : piece.start()], text[done : piece.start()])
        before = text[text.rfind("\n", 0, piece.start()) + 1 : piece.start()]
        if piece["comment"]:
            if not piece[0].endswith("-->"):
                raise UserError(f"{path}:{line}: this comment needs --> at its end.")
            # Notes for staff are often kept there.
            filled = ""
        elif piece["code"] or piece["maths"]:
            kind = "code" if piece["code"] else "maths"
            filled = re.sub(_PLACEHOLDER, lambda found: value(found, kind), piece[0])  # noqa: B023
            if before.lstrip().startswith("|"):
                # A bare bar, as in P(A|B), would end the cell and lose the rest of the row.
                filled = re.sub(r"(?<!\\)\|", r"\\|", filled)
        else:
            filled = value(piece, "prose")
            if "\n" in filled:
                after = text[piece.end() :].partition("\n")[0]
                if before.strip() or after.strip():
                    raise UserError(f"{path}:{line}: {piece[0]}: put it on a line of its own.")
                filled = f"\n{filled}\n".replace("\n", f"\n{before}")
            elif before.lstrip().startswith("|"):
                filled = filled.replace("|", r"\|")
        add(piece[0], filled)
        done = piece.end()
    add(text[done:], text[done:])
    borrowed = {name: file.path for name, file in compiled.source.borrowed.items()}
    return Draft("".join(pieces), path, tuple(lines), diagrams, borrowed)


def _value(found: re.Match[str], within: str, compiled: Compiled, diagrams: Files) -> str:
    words = found["words"].strip()
    name, rest = _first_word(words)
    name = name.casefold()
    # Code has doubled braces of its own, and so has LaTeX, though with no space inside.
    foreign = within == "code" or (within == "maths" and not found["words"].startswith(" "))
    if foreign and not (name in _FILLERS and found["closed"]):
        return found[0]
    if found["escape"]:
        return found[0][1:]
    if not found["closed"]:
        raise PlaceholderError("it needs }} on the same line. For plain braces, write \\{{.")
    if name not in _FILLERS:
        near = nearest(
            words.partition(":")[0].partition(" ")[0], [*_FILLERS, *compiled.assignment.parameters]
        )
        raise PlaceholderError(
            f"there is no placeholder or parameter of that name.{near} "
            f"The placeholders are {', '.join(_FILLERS)}."
        )
    rest, reveal = re.subn(rf"\s+{REVEAL}$", "", rest)
    rest, percent = re.subn(r"\s*:\s*%$", "", rest)
    subject, rest = _first_word(rest)
    if percent and name not in ("entry", "setting"):
        raise PlaceholderError("only an entry or a setting can be a percentage.")
    if rest and name in ("diagram", "marks", "answer"):
        raise PlaceholderError(f"{name} takes one name, so remove {rest}.")
    markdown = name in ("table", "diagram") or (name == "map" and not rest)
    if within != "prose" and markdown:
        raise PlaceholderError(f"a {name} cannot go in {within}. For plain braces, write \\{{{{.")
    filled = _FILLERS[name](_Request(compiled, subject, rest, reveal > 0, percent > 0, diagrams))
    if within != "prose" or markdown:
        return filled
    return fenced(filled) if "\n" in filled else literal(filled)


def _first_word(text: str) -> tuple[str, str]:
    found = _WORD.fullmatch(text)
    assert found
    return unquote(found[1]), found[2]


def _table(request: _Request) -> str:
    network, secrets = request.network()
    named = re.findall(rf"{QUOTED}|[^\s,]+", request.rest)
    nodes = [networks.find_node(network, name) for name in named] or [
        node for node in network.nodes.values() if node.kind != "decision"
    ]
    tables = []
    for node in nodes:
        request.guard(f"the table of {node.name}", secrets.tables.get(node.name))
        grid = networks.node_grid(network, node)
        rows = [list(map(literal, row)) for row in grid.rows]
        tables.append(table(list(map(literal, grid.header)), rows))
    return "\n\n".join(tables)


def _entry(request: _Request) -> str:
    network, secrets = request.network()
    node, value = networks.entry(network, request.rest)
    request.guard(f"part of the table of {node.name}", secrets.tables.get(node.name))
    return request.number(value)


def _diagram(request: _Request) -> str:
    network, secrets = request.network()
    for name, question in secrets.parents.items():
        request.guard(f"the parents of {name}", question)
    # Intake takes no file of this name for a student's write-up.
    file = f"handout-{len(request.diagrams) + 1}.svg"
    request.diagrams[file] = networks.diagram(network)
    return f"![{literal(networks.described(network.nodes.values()))}]({file})"


def _marks(request: _Request) -> str:
    """Of everything, of one question, or of all those whose id starts with this one and a dot."""
    parts, id = request.compiled.source.parts, request.subject
    chosen = (
        [id] if id in parts else [each for each in parts if not id or each.startswith(f"{id}.")]
    )
    if not chosen:
        known = [*request.compiled.assignment.questions, *parts]
        raise PlaceholderError(f"there is no question {id}.{nearest(id, known)}")
    return marks(sum(parts[each].question.marks for each in chosen))


def _setting(request: _Request) -> str:
    setting = _looked_up(request.compiled, request.subject, request.rest)
    if request.rest.partition(".")[0] not in OPEN_SETTINGS:
        request.guard(f"the setting {request.rest}, and so perhaps an answer", request.subject)
    if isinstance(setting, int | float) and not isinstance(setting, bool):
        return request.number(setting)
    if request.rest == "order" and isinstance(setting, list):
        return ", ".join(setting)
    if request.rest == "terrain" and isinstance(setting, str):
        setting = rows_of(setting)
    return setting if isinstance(setting, str) else json.dumps(setting, ensure_ascii=False)


def _looked_up(compiled: Compiled, id: str, setting: str) -> Any:
    value: Any = compiled.assignment.questions
    if setting == "decimals" and id in value and "figures" not in value[id]:
        return value[id].get(setting, compiled.source.of(id).decimals)
    where = "question"
    for key in (id, *setting.split(".")):
        if not isinstance(value, dict) or key not in value:
            near = nearest(key, value) if isinstance(value, dict) else ""
            raise PlaceholderError(
                f"there is no {where} {key}.{near}" if key else f"name a {where}."
            )
        value, where = value[key], "setting"
    return value


def _map(request: _Request) -> str:
    """A grid question's terrain as a table, or one number about its size."""
    rows = rows_of(_looked_up(request.compiled, request.subject, "terrain"))
    width, top = len(rows[0]), len(rows) - 1
    sizes = {"cells": width * len(rows), "states": width * len(rows) + 1, "top": top}
    if request.rest in sizes:
        return str(sizes[request.rest])
    if request.rest:
        raise PlaceholderError(f"after the question, write nothing or one of {', '.join(sizes)}.")
    lines = ["| |" + "".join(f" $x = {x}$ |" for x in range(width)), "|---" * (width + 1) + "|"]
    for at, row in enumerate(rows):
        lines.append(f"| $y = {top - at}$ |" + "".join(f" {TERRAINS[each]} |" for each in row))
    return "\n".join(lines)


def _answer(request: _Request) -> str:
    parts, id = request.compiled.source.parts, request.subject
    answers = {
        each: part.answer
        for each, part in parts.items()
        if part.answer is not None and not is_marked_by_person(part.question)
    }
    if id not in answers:
        raise PlaceholderError(
            f"no question {id} is marked from answers.txt.{nearest(id, answers)}"
        )
    request.guard("the answer", id)
    return answers[id].strip("\n")


_FILLERS: dict[str, Callable[[_Request], str]] = {
    "table": _table,
    "entry": _entry,
    "diagram": _diagram,
    "marks": _marks,
    "setting": _setting,
    "map": _map,
    "answer": _answer,
}
