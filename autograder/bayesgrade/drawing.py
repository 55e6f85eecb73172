"""Pictures of networks, laid out by Graphviz."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape

lazy from pygraphviz import AGraph  # type: ignore[import-untyped,unused-ignore]

from bayeskit.network import Network, Node
lazy from bayesref.engine import Evidence, settled_marginals
lazy from bayesref.engine.lookup import state_indices

FORMATS = ("svg", "png", "pdf")

_BAR = 70
_FILLS = {"chance": "#fdf6e3", "decision": "#dcebfa", "utility": "#e3f2dc"}
_SHAPES = {"chance": "ellipse", "decision": "box", "utility": "diamond"}
_OBSERVED = "#d9d9d9"
_LARGEST_PNG = 60
"""In inches each way, at 144 dots an inch. A larger drawing is scaled down."""


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the warnings that pygraphviz's Fontconfig prints about settings it does not know."""
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as before:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(before.fileno(), 2)


@dataclass(frozen=True)
class Picture:
    """A graph in the DOT language. It shows itself in a notebook."""

    dot: str

    def render(self, kind: str) -> bytes:
        """The contents of a file in one of `FORMATS`."""
        graph = AGraph(string=self.dot)
        if kind == "png":
            graph.graph_attr.update(dpi=144, size=_LARGEST_PNG)
        with _quietly():
            return bytes(graph.draw(format=kind, prog="dot"))

    def svg(self) -> str:
        """An `<svg>` element, ready to go into a page."""
        text = self.render("svg").decode()
        return text[text.index("<svg") :]

    _repr_svg_ = svg


def network_svg(network: Network) -> str:
    """The names and the arcs alone, which give away no answer, as an `<svg>` element."""
    return draw(network, bars=False).svg()


def draw(network: Network, evidence: Evidence | None = None, bars: bool = True) -> Picture:
    """Observed nodes are grey. A variable that depends on an open decision has no bars."""
    observed = state_indices(network, evidence)
    beliefs = _beliefs(network, observed) if bars else {}
    number = {name: place for place, name in enumerate(network.nodes)}
    lines = [
        'digraph network { graph [pad=0.15, nodesep=0.35, ranksep=0.45]; edge [color="#444444"];',
        'node [fontname="Helvetica", fontsize=12, style=filled, color="#444444"];',
    ]
    for name, node in network.nodes.items():
        fill = _OBSERVED if name in observed else _FILLS[node.kind]
        if bars and node.kind != "utility":
            style = "filled,rounded" if node.kind == "chance" else "filled"
            label = _panel(node, beliefs.get(name), name in observed)
            look = f'shape=box, style="{style}", margin=0.06, label=<{label}>'
        else:
            title = f"{name} = {node.states[observed[name]]}" if name in observed else name
            look = f"shape={_SHAPES[node.kind]}, label=<{_text(title)}>"
        lines.append(f'n{number[name]} [{look}, fillcolor="{fill}"];')
        arc = "dashed" if node.kind == "decision" else "solid"
        lines += [f"n{number[each]} -> n{number[name]} [style={arc}];" for each in node.parents]
    return Picture("\n".join([*lines, "}"]))


def _beliefs(network: Network, observed: dict[str, int]) -> dict[str, list[float]]:
    beliefs = {v: each.values.tolist() for v, each in settled_marginals(network, observed).items()}
    for name, state in observed.items():
        beliefs[name] = [float(at == state) for at in range(len(network.nodes[name].states))]
    return beliefs


def _panel(node: Node, belief: list[float] | None, observed: bool) -> str:
    rows = [f'<tr><td colspan="3"><b>{_text(node.name)}</b></td></tr>']
    for place, state in enumerate(node.states):
        name = f'<font point-size="10">{_text(state)}</font>'
        if belief is None:
            rows.append(f'<tr><td colspan="3">{name}</td></tr>')
            continue
        share = f'<font point-size="10">{_percent(belief[place])}</font>'
        bar = _bar(belief[place], "#333333" if observed else "#2f6fb0")
        cells = f'<td align="left">{name}</td><td align="right">{share}</td><td>{bar}</td>'
        rows.append(f"<tr>{cells}</tr>")
    return f'<table border="0" cellspacing="0" cellpadding="2">{"".join(rows)}</table>'


def _bar(probability: float, colour: str) -> str:
    filled = round(_BAR * probability)
    cells = "".join(
        f'<td width="{width}" height="9" fixedsize="true" bgcolor="{shade}"></td>'
        for width, shade in ((filled, colour), (_BAR - filled, "white"))
        if width
    )
    return f'<table border="0" cellspacing="0" cellpadding="0"><tr>{cells}</tr></table>'


def _percent(probability: float) -> str:
    """Only what is impossible shows as 0%, and only what is certain as 100%."""
    if probability == 0 or probability > 1 - 1e-12:
        return f"{probability:.0%}"
    if not 0.0005 <= probability < 0.9995:
        return "&lt;0.1%" if probability < 0.5 else "&gt;99.9%"
    return f"{probability:.1%}"


def _text(name: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in name[:200])
    return escape(shown).replace("\\", "\\\\").replace("]", "&#93;")
