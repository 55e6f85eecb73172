"""What goes into the key, for staff: worked answers, traces, diagrams, rubrics and the model code.

key.html lays it out.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from textwrap import dedent

from bayesgrade.authoring.code.stubs import without
from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.handout import networks
from bayesgrade.authoring.handout.markdown import MOST_ROWS_ABREAST
from bayesgrade.authoring.handout.pages import Page
from bayesgrade.authoring.kinds import Part
from bayesgrade.questions.kind import is_marked_by_person, model_network
from bayesgrade.reports.outline import marks, worth
from bayesgrade.reports.tables import text_table
from bayesgrade.reports.templates import template
from bayesgrade.result import Excerpt, Grid, Note
from bayeskit.network import Network

MOST_DRAWN = 60
"""A diagram of more variables than this cannot be read on a page."""
STEP_WIDTH, STEP_HEIGHT = 120, 70
"""The characters and lines of the largest step that goes in a box."""


@dataclass(frozen=True)
class _Diagram:
    name: str
    description: str


@dataclass(frozen=True)
class _Answer:
    id: str
    heading: str
    diagram: _Diagram | None
    paragraphs: list[str]
    exhibits: list[tuple[bool, list[Grid | Excerpt]]]
    """In runs, each with whether its tables are small enough to go side by side."""
    rubric: Grid | None
    line: str
    """The entry in answers.txt, unless the paragraphs already give it."""


def key_page(compiled: Compiled) -> Page:
    title, pictures = f"Key: {compiled.suite.title}", Files()
    regrades = {id: each.said for id, each in compiled.regrades.items()}
    body = template("authoring/handout/key.html").render(
        title=title,
        total=marks(sum(part.question.marks for part in compiled.parts)),
        networks=[(name, _diagram(each, pictures)) for name, each in _given(compiled).items()],
        answers=[
            _answer(part, regrades.get(part.question.id, ()), pictures)
            for part in compiled.parts
            if part.worked
            or part.answer is not None
            or is_marked_by_person(part.question)
            or part.question.id in regrades
        ],
        module=compiled.source.module,
        code=_model_code(compiled),
        trace_steps=_trace_steps,
    )
    return Page(title, body, pictures)


def _given(compiled: Compiled) -> dict[str, Network]:
    """The networks that questions ask about, without those that students have to build."""
    built = (model_network(part.question) for part in compiled.parts)
    shapes = [_shape(network) for network in built if network is not None]
    given = {}
    for name, network in compiled.source.networks.items():
        asked_about = any(compiled.source.readers[name])
        if asked_about and _shape(network) not in shapes and len(network.nodes) <= MOST_DRAWN:
            shapes.append(_shape(network))
            given[name] = network
    return given


def _model_code(compiled: Compiled) -> str:
    if not (topic := compiled.source.topic):
        return ""
    unasked = topic.tasks.keys() - compiled.suite.wanted.functions
    # A function that is not asked for may still be called by one that is.
    unused = [name for name in unasked if topic.solution.text.count(f"{name}(") == 1]
    return without(topic.solution, unused)


def _shape(network: Network) -> dict[str, set[str]]:
    return {name: set(node.parents) for name, node in network.nodes.items()}


def _diagram(network: Network, pictures: Files) -> _Diagram | None:
    """Adds the diagram to `pictures`. None if it is too large or is there already."""
    if len(network.nodes) > MOST_DRAWN or networks.diagram(network) in pictures.values():
        return None
    name = f"key-{len(pictures) + 1}.svg"
    pictures[name] = networks.diagram(network)
    return _Diagram(name, networks.described(network.nodes.values()))


def _answer(part: Part, regrade: Sequence[str], pictures: Files) -> _Answer:
    question, network = part.question, model_network(part.question)
    title = question.title if question.title != question.id else ""
    amount = worth(question.marks).replace(" ", "\N{NO-BREAK SPACE}")
    exhibits = [exhibit for note in part.worked for exhibit in note.exhibits]
    rubric = Grid(("Marks", "For"), tuple((marks(share), what) for share, what in part.rubric))
    said = " ".join(note.text for note in part.worked).casefold()
    unsaid = part.answer is not None and part.answer.casefold() not in said
    return _Answer(
        question.id,
        f"{title[:1].upper()}{title[1:]} ({amount})".strip(),
        None if network is None else _diagram(network, pictures),
        # A network's diagram and tables already say who the parents are.
        [*regrade, *_paragraphs([n for n in part.worked if network is None or not n.exhibits])],
        [(small, list(alike)) for small, alike in groupby(exhibits, _is_small)],
        rubric if is_marked_by_person(question) else None,
        f"{question.id}: {part.answer}" if unsaid else "",
    )


def _paragraphs(notes: Sequence[Note]) -> list[str]:
    separator = " " if all(note.exhibits for note in notes) else "\n\n"
    text = separator.join(note.text for note in notes)
    return [paragraph for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def _is_small(exhibit: Grid | Excerpt) -> bool:
    return isinstance(exhibit, Grid) and len(exhibit.rows) < MOST_ROWS_ABREAST


def _trace_steps(excerpt: Excerpt) -> list[tuple[bool, list[str]]]:
    """Runs of steps, each with whether they fit in boxes. Text that is no trace stays as it is."""
    printed = "\n".join(excerpt.lines)
    *blocks, rest = re.split(r"^-{4,}$\n?", printed, flags=re.M)
    if rest.strip():
        return [(False, [printed])]
    steps = [_step(number, block.splitlines()) for number, block in enumerate(blocks, 1)]
    return [(fits, ["\n".join(step) for step in alike]) for fits, alike in groupby(steps, _fits)]


def _fits(lines: Sequence[str]) -> bool:
    return len(lines) <= STEP_HEIGHT and max(map(len, lines)) <= STEP_WIDTH


def _step(number: int, lines: Sequence[str]) -> list[str]:
    """One step, with its tables side by side."""
    heading, *rest = lines
    columns: list[list[str]] = []
    sign = "×"
    for line in rest:
        if line == "Result:":
            sign = "→"
        elif line.startswith(" "):
            # Only a header is indented. The rows start with labels, which are left out.
            if columns:
                columns.append([sign])
            columns.append([line])
        else:
            columns[-1].append(" " * len(label := line.split()[0]) + line[len(label) :])
    columns = [dedent("\n".join(column)).split("\n") for column in columns]
    return [f"{number}. {heading}", *text_table(zip_longest(*columns, fillvalue=""))]
