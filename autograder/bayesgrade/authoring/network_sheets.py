"""What the kit, the handout and the key say of a network question."""

from collections.abc import Callable, Collection, Sequence
from itertools import product

from bayesgrade.precision import Precision
from bayesgrade.questions.network import Public
from bayesgrade.result import Grid, Note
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
            split = f" ({round(marks, 2):g} each)" * (len(names) > 1)
            rubric.append((round(marks * len(names), 6), f"{what}: {', '.join(names)}{split}"))
    return tuple(rubric)


def worked(model: Network, name: str) -> Note:
    node = model.nodes[name]
    text = f"{name} has the parent{'s' * (len(node.parents) > 1)} {', '.join(node.parents)}."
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
