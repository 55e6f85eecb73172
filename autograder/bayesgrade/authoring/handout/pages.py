"""A document as a self-contained web page, and as a PDF."""

import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from html import unescape
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

lazy import typst
lazy from typst import Fonts

from bayesgrade.authoring.file_sets import Files
from bayesgrade.errors import UserError
from bayesgrade.reports.templates import template
from bayesgrade.wording import listed

PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
_SOURCE = re.compile(r'(?<=<img src=")[^"]*')
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BEYOND_TYPSTS_FONTS = re.compile("[\u0530-\u1cff\u2600-\u27bf\u2c80-\ufaff\U0001f000-\U0003ffff]")


@dataclass(frozen=True)
class Page:
    title: str
    body: str
    """Well-formed XHTML, of the elements that page.typ knows."""
    pictures: Files

    def html(self) -> str:
        def embedded(found: re.Match[str]) -> str:
            name = unescape(found[0])
            kind = PICTURE_TYPES[PurePosixPath(name).suffix.lower()]
            return f"data:{kind};base64,{b64encode(self.pictures[name]).decode()}"

        body = _SOURCE.sub(embedded, _with_breaks(self.body))
        return template("authoring/handout/page.html").render(title=self.title, body=body)

    def pdf(self) -> bytes:
        """Typst reads the body as data, so it never reads any text as markup or code."""
        body = template("authoring/handout/body.xml").render(
            title=self.title, body=_with_breaks(self.body)
        )
        xml = _NOT_XML.sub("\ufffd", body)
        names = {name: f"{at}{Path(name).suffix.lower()}" for at, name in enumerate(self.pictures)}
        files = {
            "main.typ": _asset("page.typ").encode(),
            "maths.typ": _asset("maths.typ").encode(),
            "body.xml": _SOURCE.sub(lambda found: names[unescape(found[0])], xml).encode(),
            **{names[name]: picture for name, picture in self.pictures.items()},
        }
        fonts = _fonts(system=bool(_BEYOND_TYPSTS_FONTS.search(xml)))
        try:
            with TemporaryDirectory() as folder:
                for name, content in files.items():
                    Path(folder, name).write_bytes(content)
                return typst.compile(Path(folder, "main.typ"), font_paths=fonts, format="pdf")
        except typst.TypstError as error:
            about = f" Check {listed(names)}." if "image" in error.diagnostic else ""
            raise UserError(f"handout.md: cannot make the PDF: {error.message}.{about}") from None


def _with_breaks(body: str) -> str:
    """In a wide table, a heading such as P(Abundance=Medium) may wrap after its `=`."""
    return re.sub(r"<th>[^<=]*=", r"\g<0><wbr/>", body)


@cache
def _fonts(system: bool) -> Fonts:
    """Typst's own fonts give the same PDF on every machine, and need no search."""
    return Fonts(include_system_fonts=system)


@cache
def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
