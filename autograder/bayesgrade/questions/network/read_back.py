"""A student's network shown back as it was read. Nothing here depends on the key."""

from collections.abc import Mapping, Sequence
from itertools import islice, product
from math import isnan

from bayesgrade.questions.network.feedback import clipped
from bayesgrade.result import Graph, Grid, Note
from bayeskit.netfile import Variable
from bayeskit.network import BOOLEAN
from bayeskit.text.names import true_state

MOST_VARIABLES = 40
MOST_ARCS = 80
MOST_ROWS = 32
MOST_COLUMNS = 8
LONGEST_NAME = 24


def read_back(variables: Mapping[str, Variable], names: Sequence[str]) -> list[Note]:
    """The arcs into the variables `names`, and their tables."""
    read = [variables[name] for name in names if variables[name].parents is not None]
    shown = read[:MOST_VARIABLES]
    if not shown:
        return []
    arcs = [
        f"{clipped(', '.join(map(_short, each.parents)), 200)} -> {_short(each.name)}"
        for each in shown
        if each.parents
    ]
    text = f"The arcs, as they were read: {'; '.join(arcs) or 'none'}."
    if len(read) > len(shown):
        text += f" Only the first {len(shown)} of {len(read)} variables are shown."
    tables = tuple(_table(each, variables) for each in shown if each.table)
    return [Note(text, exhibits=tables, graph=_graph(shown))]


def _graph(variables: Sequence[Variable]) -> Graph | None:
    """None if there would be too much in the picture to follow."""
    arcs = [(parent, each.name) for each in variables for parent in each.parents or ()]
    names = [*(each.name for each in variables), *(parent for parent, _ in arcs)]
    places = {name: at for at, name in enumerate(dict.fromkeys(names))}
    if len(arcs) > MOST_ARCS:
        return None
    return Graph(tuple(map(_short, places)), tuple((places[a], places[b]) for a, b in arcs))


def _table(variable: Variable, variables: Mapping[str, Variable]) -> Grid:
    parents, table, name = variable.parents or (), variable.table or (), _short(variable.name)
    width, true = len(variable.states) or 1, true_state(variable.states)
    count = len(table) // width
    # The chance of true is enough to show, unless something is wrong with the table's numbers.
    is_plain = true is not None and not any(
        abs(sum(table[at : at + width]) - 1) > 0.02 for at in range(0, len(table), width)
    )
    columns = [true or 0] if is_plain else list(range(width))[:MOST_COLUMNS]
    headings = [_short(variable.states[at]) if variable.states else "Utility" for at in columns]
    title = f"P({name})" if variable.states else name
    if is_plain:
        title, headings = name, ["P(true)"]
    if len(parents) > MOST_COLUMNS:
        return Grid((), (), title=f"{name}: {count:,} rows, too wide to show")
    settings = product(*(variables[parent].states or BOOLEAN for parent in parents))
    rows, marked = [], []
    for row, setting in enumerate(islice(settings, MOST_ROWS)):
        values = [table[row * width + at] for at in columns]
        rows.append((*map(_short, setting), *("?" if isnan(x) else f"{x:.6g}" for x in values)))
        if isnan(values[0]):
            marked.append((row, len(parents)))
    if count > MOST_ROWS:
        title += f": the first {MOST_ROWS} of {count:,} rows"
    if width > MOST_COLUMNS:
        title += f": the first {MOST_COLUMNS} of {width:,} states"
    return Grid((*map(_short, parents), *headings), tuple(rows), tuple(marked), title)


def _short(name: str) -> str:
    return clipped(name, LONGEST_NAME)
