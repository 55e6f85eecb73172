"""The handout and the key, from the same source as the marks.

handout.md is filled in and extended as Markdown, and becomes XHTML once. The web page wraps that,
and the PDF is set from it, so the three cannot disagree.
"""

from dataclasses import dataclass

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.handout.instructions import instructions
from bayesgrade.authoring.handout.key import key_page
from bayesgrade.authoring.handout.markdown import render
from bayesgrade.authoring.handout.pages import Page
from bayesgrade.authoring.handout.placeholders import fill


@dataclass(frozen=True)
class Handout:
    markdown: str
    page: Page

    def files(self) -> Files:
        """handout.md, the pictures that it links to, and handout.html. This makes no PDF."""
        texts = {"handout.md": self.markdown, "handout.html": self.page.html()}
        return {**self.page.pictures, **{name: text.encode() for name, text in texts.items()}}


def handout(compiled: Compiled) -> Handout:
    draft = fill(compiled)
    story, pictures = render(draft)
    # Rendered apart, so that nothing left open in the story can swallow the marking scheme.
    rest = instructions(compiled)
    body = story + render(rest)[0]
    return Handout(
        f"{draft.text.strip()}\n\n{rest.text}", Page(compiled.suite.title, body, pictures)
    )


def handout_files(made: Handout) -> Files:
    return {**made.files(), "handout.pdf": made.page.pdf()}


def key_files(compiled: Compiled) -> Files:
    page = key_page(compiled)
    return {"key.html": page.html().encode(), "key.pdf": page.pdf()}
