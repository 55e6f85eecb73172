"""How factors, networks and grids show themselves in a notebook."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import islice, product
from math import prod

lazy from bayeskit.factor import Factor
lazy from bayeskit.mdp import MDP, State
lazy from bayeskit.network import Network, Node

MOST_ROWS = 64
_WIDEST_GRID = 40


def factor_html(factor: Factor) -> str:
    """The rows in the order of a trace."""
    values = factor.values
    settings = product(*(reversed(range(size)) for size in reversed(values.shape)))
    rows = ([*map(str, at[::-1]), f"{values[at[::-1]]:.6g}"] for at in settings)
    return _table([*factor.variables, "Prob"], rows, values.size)


def network_html(network: Network) -> str:
    """Each variable's table, with a row for each setting of its parents."""
    tables = [_node_html(network, node) for node in islice(network.nodes.values(), MOST_ROWS)]
    style = "display: flex; flex-wrap: wrap; gap: 1em 2em; align-items: flex-start"
    return f'<div style="{style}">{"".join(tables)}</div>{_more(len(network.nodes), "variables")}'


def mdp_html(mdp: MDP) -> str:
    """Each state's reward and actions."""
    cells = {
        state: (f"{reward:g}", " ".join(map(str, mdp.transitions.get(state, ()))) or "terminal")
        for state, reward in mdp.rewards.items()
    }
    return states_html(cells, ("Reward", "Actions"))


def states_html(cells: Mapping[State, tuple[str, str]], labels: tuple[str, str]) -> str:
    """Two lines about each state: on a grid for states `(x, y)`, and in a list for the others."""
    placed = {
        state: lines
        for state, lines in cells.items()
        if isinstance(state, tuple) and [type(part) for part in state] == [int, int]
    }
    grid = ""
    if placed:
        xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*placed, strict=True))
        if max(xs.stop - xs.start, ys.stop - ys.start) > _WIDEST_GRID:
            placed = {}
        else:
            rows = [[f"y={y}", *("\n".join(placed.get((x, y), ())) for x in xs)] for y in ys[::-1]]
            grid = _table(["", *(f"x={x}" for x in xs)], rows, len(ys), " and ".join(labels))
    others = ([str(state), *lines] for state, lines in cells.items() if state not in placed)
    count = len(cells) - len(placed)
    return grid + (_table(["State", *labels], others, count) if count else "")


def _node_html(network: Network, node: Node) -> str:
    known = ", ".join(node.parents)
    if node.kind == "decision":
        title = f"Decision {node.name}{f', knowing {known}' * bool(known)}"
        return _table(["Options"], ([state] for state in node.states), len(node.states), title)
    columns = node.states or ("Utility",)
    states = [network.nodes[parent].states for parent in node.parents]
    rows = (
        [*setting, *(f"{p:.6g}" for p in node.table[at * len(columns) : (at + 1) * len(columns)])]
        for at, setting in enumerate(product(*states))
    )
    title = f"P({node.name}{f' | {known}' * bool(known)})" if node.states else node.name
    header = [f"{node.name}={state}" for state in node.states] or columns
    return _table([*node.parents, *header], rows, prod(map(len, states)), title)


def _table(header: list[str], rows: Iterable[list[str]], count: int, title: str = "") -> str:
    def line(tag: str, cells: list[str]) -> str:
        texts = (escape(str(cell)).replace("\n", "<br>") for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

    caption = f"<caption>{escape(title)}</caption>" * bool(title)
    body = "".join(line("td", row) for row in islice(rows, MOST_ROWS))
    table = f"<table>{caption}<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    # These classes stop a notebook from reading dollar signs in a name as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{_more(count, "rows")}</div>'


def _more(count: int, things: str) -> str:
    return f"<p>and {count - MOST_ROWS:,} more {things}</p>" if count > MOST_ROWS else ""
