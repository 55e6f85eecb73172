"""What the kit, the handout and the key say about a network question."""

from collections.abc import Callable, Collection, Sequence
from itertools import product

from bayesgrade.authoring.parts import Format
from bayesgrade.precision import Precision
from bayesgrade.questions.network import Public
from bayesgrade.result import Grid, Note
from bayesgrade.wording import counted, listed
from bayeskit.netfile.writer import write_heading, write_names, write_node
from bayeskit.network import Network, Node
from bayeskit.text.names import true_state

_INSTRUCTIONS = """\
# Replace each ? with the variable's parents (or none), and with its table. For example:
#
#   X
#   parents: Y
#   conditional probability distribution:
#   X Y Prob
#   1 0 0.125
#   1 1 2/7
#
# 1 is true and 0 is false. One state may be left out, and takes the probability that remains.
# Give each number exactly, or to at least {figures}.
"""

NETWORK = """\
X
parents: Y, Z
conditional probability distribution:
X Y Z Prob
1 0 0 0.125
1 0 1 2/7
1 1 0 0.55
1 1 1 1
"""

NAMED_STATES = """\
W
states: Low, Medium, High
parents: Y
conditional probability distribution:
Y Low Medium High
0 0.5 0.25   0.25
1 0.1 0.3    0.6
"""

UTILITY = """\
U
kind: utility
parents: Y
utilities:
Y Utility
0 -15
1 40
"""


def formats(public: Public) -> tuple[Format, ...]:
    text = (
        "The kit has a template for each network that you hand in, with a block for each"
        " variable. Replace each `?` with the variable's parents (or `none`), or with its table."
        " Rows and columns may come in any order. You may leave out one state: it gets the"
        " remaining probability. A table's marks are shared among its rows. Below, 1 is true and"
        " 0 is false. The second row says that P(X=1 | Y=0, Z=1) is 2/7:"
    )
    found, variables = [Format("Networks", text, NETWORK)], public.variables.values()
    if any(each.kind == "chance" and len(each.states) > 2 for each in variables):
        text = "A table may also have a column for each state:"
        found.append(Format("Networks", text, NAMED_STATES))
    if any(each.kind == "utility" for each in variables):
        text = "A decision has no table. A utility has one number in each row:"
        found.append(Format("Networks", text, UTILITY))
    return tuple(found)


def scheme(public: Public) -> tuple[str | float, ...]:
    """Shorter than the rubric, which names every variable twice."""
    alike: dict[tuple[float, float], list[str]] = {}
    for name, asked in public.variables.items():
        alike.setdefault((round(asked.parents, 9), round(asked.table, 9)), []).append(name)
    arcs = "for the dependences" if public.joint else "for the parents"
    pieces: list[str | float] = []
    for (parents, table), names in alike.items():
        whose = f"each of {listed(names)}" if len(names) > 1 else names[0]
        if len(alike) == 1:
            whose = "each variable"
        if parents:
            pieces += [parents, f"{arcs} and" if table else f"{arcs} of {whose}."]
        if table:
            pieces += [table, f"for the table of {whose}."]
    return tuple(pieces)


def template(model: Network, public: Public, given_parents: Collection[str]) -> str:
    asked, given = public.variables, {node.name for node in public.given}
    states = {name: each.states for name, each in asked.items()}
    blocks = [_INSTRUCTIONS.format(figures=Precision(public.figures, significant=True))]
    for name in asked:
        node = model.nodes[name]
        if name in given:
            blocks.append(
                f"# Given; changes here are not read.\n{write_node(node, states, 'half')}"
            )
            continue
        parents = write_names(node.parents) or "none" if name in given_parents else "?"
        table = {"chance": ["conditional probability distribution:", "?"], "decision": []}
        lines = [f"parents: {parents}", *table.get(node.kind, ["utilities:", "?"])]
        blocks.append("\n".join([*write_heading(node), *lines, ""]))
    return "\n".join(blocks)


def form(public: Public, order: Sequence[str]) -> str:
    precision = Precision(public.figures, significant=True)
    form = f"Fill in the parents and tables in {public.file}, exactly or to {precision}."
    if order:
        form += f" Add the variables in the order {', '.join(order)}, each with the fewest"
        form += " parents that work."
    if public.joint:
        form += " Any network that gives these variables the right joint distribution is right"
        form += ", and you may add variables of your own"
        form += " and rename these." if public.free_names else "."
    return form


def rubric(public: Public) -> tuple[tuple[float, str], ...]:
    rubric = []
    arcs = "What each depends on" if public.joint else "The right parents"
    for part, what in (("parents", arcs), ("table", "The table, in shares for its rows")):
        alike: dict[float, list[str]] = {}
        for name, each in public.variables.items():
            if marks := getattr(each, part):
                alike.setdefault(marks, []).append(name)
        for marks, names in alike.items():
            split = f" ({round(marks, 2):g} each)" if len(names) > 1 else ""
            rubric.append((round(marks * len(names), 6), f"{what}: {', '.join(names)}{split}"))
    return tuple(rubric)


def worked(model: Network, name: str) -> Note:
    node = model.nodes[name]
    text = f"{name} has {counted(len(node.parents), 'parent')}: {', '.join(node.parents)}."
    text = text if node.parents else f"{name} has no parents."
    if node.kind == "decision":
        return Note(text)
    return Note(text, exhibits=(table_grid(model, node, "{:.6g}".format),))


def table_grid(network: Network, node: Node, write: Callable[[float], str]) -> Grid:
    """A row for each setting of the parents. Of true and false, only true is shown."""
    width, true = len(node.states) or 1, true_state(node.states)
    shown = range(width) if true is None else [true]
    header = [f"P({node.name}={node.states[at]})" if node.states else node.name for at in shown]
    settings = product(*(network.nodes[parent].states for parent in node.parents))
    rows = tuple(
        (*setting, *(write(node.table[row * width + at]) for at in shown))
        for row, setting in enumerate(settings)
    )
    return Grid((*node.parents, *header), rows)
