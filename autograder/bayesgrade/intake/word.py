"""The text of a Word document, with its lists, tables, powers and equations as plain text."""

import io
import re
import warnings
import zipfile
from html import unescape

from docx2python import docx2python

from bayesgrade.intake import archives, limits
from bayesgrade.intake.limits import MB, Unreadable
from bayesgrade.intake.submission import PICTURE

_DAMAGED = "is not a whole Word document. Open it, save it and hand it in again"
_MOST_XML = 8 * MB
"""About 200 pages."""

_EQUATION_PARTS = {
    "num": ("(", ")/"),
    "den": ("(", ")"),
    "sup": ("^(", ")"),
    "sub": ("_", ""),
    "bar": ("¬", ""),
    "acc": ("¬", ""),
    "rad": ("√(", ")"),
    "nary": ("∑", ""),
    "mr": ("", "\n"),
}
"""What to write before and after each part. The library would join a fraction into one number."""
_BRACKETED = re.compile(r"<m:d>(<m:dPr>(?:(?!<m:d>).)*?</m:dPr>)?((?:(?!<m:d>).)*?)</m:d>", re.S)
_DEEPEST_BRACKETS = 8


def word_text(data: bytes) -> str:
    """A line for each paragraph and for each row of a table, whose cells have tabs between them."""
    parts = io.BytesIO(_text_parts(data))
    try:
        with warnings.catch_warnings(action="ignore"), docx2python(parts, html=True) as document:
            rows = [row for table in document.body for row in table]
    except Exception:  # The library raises whatever a damaged file happens to cause.
        raise Unreadable(_DAMAGED) from None
    lines: list[str] = []
    for row in rows:
        cells = [[_plain(paragraph) for paragraph in cell] for cell in row]
        lines += cells[0] if len(cells) == 1 else ["\t".join(map(" ".join, cells))]
    return "\n".join(lines) + "\n"


def _text_parts(data: bytes) -> bytes:
    """The document again without its pictures, once we know that the rest is of a safe size."""
    copy = io.BytesIO()
    try:
        archive = archives.open_zip(io.BytesIO(data), lambda size: None)
        parts = [each for each in archive.infolist() if each.filename.endswith((".xml", ".rels"))]
        fits = len(parts) <= limits.MAX_FILES and sum(p.file_size for p in parts) <= _MOST_XML
        contents = {each.filename: archives.inflate(archive, each) for each in parts if fits}
    except Unreadable:
        raise Unreadable(_DAMAGED) from None
    if not fits:
        raise Unreadable("is too long to read. Hand in only your answers")
    with zipfile.ZipFile(copy, "w") as small:
        for name, content in contents.items():
            if b"<!DOCTYPE" in content:
                raise Unreadable(_DAMAGED)
            small.writestr(name, _with_typed_equations(content) if b"<m:" in content else content)
    return copy.getvalue()


def _with_typed_equations(content: bytes) -> bytes:
    xml = content.decode(errors="replace")
    for tag, (before, after) in _EQUATION_PARTS.items():
        xml = xml.replace(f"<m:{tag}>", f"<m:{tag}>{_run(before)}")
        xml = xml.replace(f"</m:{tag}>", f"{_run(after)}</m:{tag}>")
    for _ in range(_DEEPEST_BRACKETS):
        xml = _BRACKETED.sub(_with_brackets, xml)
    return xml.encode()


def _with_brackets(found: re.Match[str]) -> str:
    given = dict(re.findall(r'<m:(beg|sep|end)Chr m:val="([^"]*)"', found[1] or ""))
    marks = {"beg": "(", "sep": "|", "end": ")"} | given
    inside = found[2].replace("</m:e><m:e>", f"{_run(marks['sep'])}</m:e><m:e>")
    return _run(marks["beg"]) + inside + _run(marks["end"])


def _run(text: str) -> str:
    return f"<m:r><m:t>{text}</m:t></m:r>"


def _plain(paragraph: str) -> str:
    """The library gives HTML, with equations between <latex> tags."""
    text = re.sub(r"<s>.*?</s>", "", paragraph)
    text = text.replace("<sup>", "^(").replace("</sup>", ")")
    text = re.sub(r"</?(?:latex|sub|[biu]|h\d|(?:span|a)(?: [^<>]*)?)>", "", text)
    text = re.sub(r"----(?:media/|Image alt text)[^\n]*?(?:----|<)", PICTURE, text)
    text = re.sub(r"\(([\d.]+)\)/\(([\d.]+)\)", r"\1/\2", text)
    text = re.sub(r"\^\((st|nd|rd|th)\)", r"\1", text)
    return unescape(re.sub(r"^\t*--\t", "- ", text))
