"""The HTML tables in which a notebook shows factors, networks and grids."""

from collections.abc import Hashable, Iterable, Mapping
from html import escape
from itertools import islice

MOST_ROWS = 64
_WIDEST_GRID = 40


def side_by_side(tables: Iterable[str], count: int) -> str:
    """The first of `count` tables, one for each variable."""
    style = "display: flex; flex-wrap: wrap; gap: 1em 2em; align-items: flex-start"
    shown = "".join(islice(tables, MOST_ROWS))
    return f'<div style="{style}">{shown}</div>{_more(count, "variables")}'


def states_html(cells: Mapping[Hashable, tuple[str, str]], labels: tuple[str, str]) -> str:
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
            grid = table_html(["", *(f"x={x}" for x in xs)], rows, len(ys), " and ".join(labels))
    others = ([str(state), *lines] for state, lines in cells.items() if state not in placed)
    count = len(cells) - len(placed)
    return grid + (table_html(["State", *labels], others, count) if count else "")


def table_html(header: list[str], rows: Iterable[list[str]], count: int, title: str = "") -> str:
    """The first of `count` rows. All text is escaped here."""

    def line(tag: str, cells: list[str]) -> str:
        texts = (escape(str(cell)).replace("\n", "<br>") for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{text}</{tag}>' for text in texts)}</tr>"

    caption = f"<caption>{escape(title)}</caption>" if title else ""
    body = "".join(line("td", row) for row in islice(rows, MOST_ROWS))
    table = f"<table>{caption}<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    # These classes stop a notebook from reading dollar signs in a name as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{table}{_more(count, "rows")}</div>'


def _more(count: int, things: str) -> str:
    return f"<p>and {count - MOST_ROWS:,} more {things}</p>" if count > MOST_ROWS else ""
