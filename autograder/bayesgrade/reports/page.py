"""A report as HTML: a fragment for a notebook, or a page of its own."""

from bayesgrade.reports.outline import Outline, name, shown_rows
from bayesgrade.reports.picture import picture
from bayesgrade.reports.templates import template
from bayesgrade.reports.terminal import inert_lines


def page(outline: Outline) -> str:
    return _render("reports/page.html", outline)


def fragment(outline: Outline) -> str:
    return _render("reports/fragment.html", outline)


def load_templates() -> None:
    """Call this before forking, so that each process does not compile them again."""
    page(Outline("", "", (), (), ()))


def _render(path: str, outline: Outline) -> str:
    html = template(path).render(
        title=outline.title, outline=outline, name=name, shown_rows=shown_rows, picture=picture
    )
    return inert_lines(html)
