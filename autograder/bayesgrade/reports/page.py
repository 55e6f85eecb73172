"""A report as HTML: a fragment for a notebook, or a page of its own."""

from collections.abc import Iterable
from html import escape

from bayesgrade.reports.outline import Outline, Section, name, shown_rows
from bayesgrade.reports.terminal import inert
from bayesgrade.result import Excerpt, Grid, Note

# Colours are translucent and text inherits its own, so that a dark notebook theme works too.
STYLE = """
.bayesgrade { font: 15px/1.5 system-ui, sans-serif; max-width: 56em; text-align: left }
.bayesgrade h1 { font-size: 1.5em; margin: 0 0 .4em }
.bayesgrade h2 { font-size: 1em; margin: 0; display: flex; justify-content: space-between }
.bayesgrade h2 span { white-space: nowrap; margin-left: 1em }
.bayesgrade p { margin: .25em 0; overflow-wrap: anywhere; white-space: pre-line }
.bayesgrade .mend { background: #f0b4292e; padding: .6em .9em; border-radius: 4px; margin: .6em 0 }
.bayesgrade .aside { opacity: .75; font-size: .92em }
.bayesgrade .hint { font-weight: 600 }
.bayesgrade section { border-left: 4px solid #8888; background: #8881; padding: .45em .9em;
  margin: .5em 0 }
.bayesgrade .good { border-color: #2e9e5b }
.bayesgrade .partly { border-color: #e0a100 }
.bayesgrade .bad { border-color: #d64545 }
.bayesgrade .exhibits { display: flex; flex-wrap: wrap; gap: .4em 2em; align-items: flex-start }
.bayesgrade figure { margin: .5em 0; max-width: 100%; overflow-x: auto }
.bayesgrade figcaption { font-size: .88em; opacity: .75 }
.bayesgrade table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin: 0 }
.bayesgrade th, .bayesgrade td { padding: .1em .7em; text-align: right;
  border-bottom: 1px solid #8884 }
.bayesgrade pre { font: 13px/1.4 ui-monospace, monospace; margin: 0; background: none }
.bayesgrade mark, .bayesgrade .marked { background: #d645453d; color: inherit; font-weight: 700 }
"""


def page(outline: Outline) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark">'
        f"<title>{_text(outline.title)}</title></head>"
        f'<body style="margin: 2em auto; padding: 0 1em; max-width: 840px">{fragment(outline)}'
        "</body></html>\n"
    )


def fragment(outline: Outline) -> str:
    parts = [
        f"<style>{STYLE}</style>",
        # The two extra classes keep a notebook from typesetting a student's dollar signs.
        '<div class="bayesgrade tex2jax_ignore mathjax_ignore">',
        f"<h1>{_text(outline.headline)}</h1>",
        _paragraphs([outline.advice], "mend"),
        _paragraphs([" ".join(outline.notices)], "aside"),
        *map(_section, outline.sections),
        _paragraphs(outline.footnotes, "aside"),
        "</div>",
    ]
    return "\n".join(parts)


def notes_html(notes: Iterable[Note]) -> str:
    sentences: list[str] = []
    figures: list[str] = []
    for note in notes:
        sentences.append(_paragraphs([note.text], "hint" if note.reveals == "hint" else "note"))
        figures += map(_figure, note.exhibits)
    return "".join(sentences) + (f'<div class="exhibits">{"".join(figures)}</div>' * bool(figures))


def _section(section: Section) -> str:
    heading = f"<h2>{_text(name(section))} <span>{_text(section.standing)}</span></h2>"
    return f'<section class="{section.mood}">{heading}{notes_html(section.notes)}</section>'


def _figure(exhibit: Grid | Excerpt) -> str:
    body = _grid(exhibit) if isinstance(exhibit, Grid) else _excerpt(exhibit)
    return f"<figure><figcaption>{_text(exhibit.title) or '&nbsp;'}</figcaption>{body}</figure>"


def _grid(grid: Grid) -> str:
    marked = set(grid.marked)
    rows = ["".join(f"<th>{_text(cell)}</th>" for cell in grid.header)]
    for at in shown_rows(grid):
        cells = enumerate(("…",) if at is None else grid.rows[at])
        tags = (("<td class=marked>" if (at, i) in marked else "<td>", cell) for i, cell in cells)
        rows.append("".join(f"{tag}{_text(cell)}</td>" for tag, cell in tags))
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _excerpt(excerpt: Excerpt) -> str:
    lines = []
    for number, line in enumerate(excerpt.lines, excerpt.first):
        text = (f"{number:>4}  " if excerpt.first else "") + _text(line.expandtabs(4))
        lines.append(f"<mark>{text}</mark>" if number == excerpt.marked else text)
    return "<pre>" + "\n".join(lines) + "</pre>"


def _paragraphs(texts: Iterable[str], style: str) -> str:
    return "".join(f'<p class="{style}">{_text(text)}</p>' for text in texts if text)


def _text(text: str) -> str:
    return "\n".join(escape(inert(line)) for line in text.split("\n"))
