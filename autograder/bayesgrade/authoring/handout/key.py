"""The key, for staff: worked answers, traces, diagrams, rubrics and the model code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, zip_longest
from textwrap import dedent

from bayesgrade import records
from bayesgrade.authoring.code.stubs import without
from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.handout import networks
from bayesgrade.authoring.handout.markdown import MOST_ROWS_ABREAST
from bayesgrade.authoring.handout.pages import Page
from bayesgrade.authoring.kinds import Part
from bayesgrade.questions.network import Key
from bayesgrade.reports.outline import marks
from bayesgrade.result import Excerpt, Grid, Note
from bayeskit.network import Network

MOST_DRAWN = 60
"""A diagram of more variables than this cannot be read on a page."""
STEP_WIDTH, STEP_HEIGHT = 120, 70
"""The characters and lines of the largest step that is set in a box."""


def key_page(compiled: Compiled) -> Page:
    title, pictures = f"Key: {compiled.suite.title}", Files()
    total = marks(sum(part.question.marks for part in compiled.parts))
    blocks = [_tag("h1", title), _tag("p", f"For staff only. The marks add up to {total}.")]
    built = {
        part.question.id: Network(records.load(Key, part.question.key).nodes)
        for part in compiled.parts
        if part.question.kind == "network"
    }
    shapes = [_shape(network) for network in built.values()]
    for name, network in compiled.source.networks.items():
        asked_about = any(compiled.source.readers[name])
        if asked_about and _shape(network) not in shapes and len(network.nodes) <= MOST_DRAWN:
            shapes.append(_shape(network))
            blocks += [_tag("h2", f"The network in {name}"), _diagram(network, pictures)]
    for part in compiled.parts:
        if part.worked or part.answer is not None or part.question.kind == "written":
            blocks.append(_heading(part))
            if part.question.id in built:
                blocks.append(_diagram(built[part.question.id], pictures))
            blocks += _worked(part)
    if topic := compiled.source.topic:
        unasked = topic.tasks.keys() - compiled.suite.wanted.functions
        # A function that is not asked for may still be called by one that is.
        unused = [name for name in unasked if topic.solution.text.count(f"{name}(") == 1]
        blocks.append(_tag("h2", f"The model code: {compiled.source.module}.py"))
        blocks.append(_tag("pre", without(topic.solution, unused)))
    return Page(title, "\n".join(filter(None, blocks)) + "\n", pictures)


def _shape(network: Network) -> dict[str, set[str]]:
    return {name: set(node.parents) for name, node in network.nodes.items()}


def _diagram(network: Network, pictures: Files) -> str:
    """Nothing, if it has been shown already."""
    if len(network.nodes) > MOST_DRAWN or networks.diagram(network) in pictures.values():
        return ""
    name = f"key-{len(pictures) + 1}.svg"
    pictures[name] = networks.diagram(network)
    return f'<p><img src="{name}" alt="{escape(networks.described(network.nodes.values()))}"/></p>'


def _heading(part: Part) -> str:
    question = part.question
    title = question.title if question.title != question.id else ""
    unit = "mark" if question.marks == 1 else "marks"
    rest = f"{title[:1].upper()}{title[1:]} ({marks(question.marks)}\u00a0{unit})"
    return f"<h2>{_tag('code', question.id)}\u2002{escape(rest.strip())}</h2>"


def _worked(part: Part) -> Iterator[str]:
    kind, said = part.question.kind, " ".join(note.text for note in part.worked).casefold()
    # The sentences first and then the tables, so that small tables can share a line.
    exhibits = [exhibit for note in part.worked for exhibit in note.exhibits]
    # A network's diagram and tables already say who the parents are.
    yield from _paragraphs([n for n in part.worked if kind != "network" or not n.exhibits])
    for small, alike in groupby(exhibits, _is_small):
        figures = "".join(map(_figure, alike))
        yield f'<div class="abreast">{figures}</div>' if small else figures
    if kind == "written":
        rubric = tuple((marks(share), what) for share, what in part.rubric)
        yield _table(Grid(("Marks", "For"), rubric))
    elif part.answer is not None and part.answer.casefold() not in said:
        line = f"{part.question.id}: {part.answer}"
        if "\n" in line:
            yield _tag("p", "In answers.txt:") + _tag("pre", line)
        else:
            yield f"<p>In answers.txt: {_tag('code', line)}</p>"


def _paragraphs(notes: Sequence[Note]) -> Iterator[str]:
    joint = " " if all(note.exhibits for note in notes) else "\n\n"
    for paragraph in re.split(r"\n\s*\n", joint.join(note.text for note in notes)):
        if paragraph.strip():
            yield _tag("p", paragraph)


def _is_small(exhibit: Grid | Excerpt) -> bool:
    return isinstance(exhibit, Grid) and len(exhibit.rows) < MOST_ROWS_ABREAST


def _figure(exhibit: Grid | Excerpt) -> str:
    title = f"<p>{_tag('em', f'{exhibit.title}:')}</p>" if exhibit.title else ""
    if isinstance(exhibit, Grid):
        return f"<div>{title}{_table(exhibit)}</div>"
    return title + _trace("\n".join(exhibit.lines))


def _table(grid: Grid) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(_tag(tag, cell) for cell in cells)}</tr>"

    body = "".join(row("td", cells) for cells in grid.rows)
    return f"<table><thead>{row('th', grid.header)}</thead><tbody>{body}</tbody></table>"


def _trace(printed: str) -> str:
    """Each step in a box, with its tables side by side. Any other text is left as it is."""
    *blocks, rest = re.split(r"^-{4,}$\n?", printed, flags=re.M)
    if rest.strip():
        return _tag("pre", printed)
    steps = [_step(number, block.splitlines()) for number, block in enumerate(blocks, 1)]
    boxes = []
    for fits, alike in groupby(steps, _fits):
        listings = "".join(_tag("pre", "\n".join(lines)) for lines in alike)
        boxes.append(f'<div class="abreast steps">{listings}</div>' if fits else listings)
    return "".join(boxes)


def _fits(lines: Sequence[str]) -> bool:
    return len(lines) <= STEP_HEIGHT and max(map(len, lines)) <= STEP_WIDTH


def _step(number: int, lines: Sequence[str]) -> list[str]:
    heading, *rest = lines
    columns: list[list[str]] = []
    sign = "×"
    for line in rest:
        if line == "Result:":
            sign = "→"
        elif line.startswith(" "):
            # Only a header is indented. The rows start with labels, which are left out.
            columns += [[sign]] * bool(columns) + [[line]]
        else:
            columns[-1].append(" " * len(label := line.split()[0]) + line[len(label) :])
    columns = [dedent("\n".join(column)).split("\n") for column in columns]
    widths = [max(map(len, column)) for column in columns]
    rows = zip_longest(*columns, fillvalue="")
    body = ("  ".join(map(str.ljust, cells, widths, strict=False)).rstrip() for cells in rows)
    return [f"{number}. {heading}", *body]


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"
