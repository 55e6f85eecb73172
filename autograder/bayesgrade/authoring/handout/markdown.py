"""From Markdown with LaTeX maths to well-formed XHTML with MathML."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape, unescape
from pathlib import PurePosixPath
from urllib.parse import unquote

lazy from markdown_it import MarkdownIt
lazy from markdown_it.token import Token
lazy from math_core import LatexError, LatexToMathML
lazy from mdit_py_plugins.amsmath import amsmath_plugin
lazy from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.handout.pages import PICTURE_TYPES
from bayesgrade.authoring.handout.writing import Draft
from bayeskit.text.names import nearest

MOST_ROWS_ABREAST = 17
_TABLES = re.compile(r"(?:<table>(?:(?!</table>).)*</table>\n)+", re.S)
_MACROS = {
    "argmax": r"\operatorname*{argmax}",
    "argmin": r"\operatorname*{argmin}",
    "indep": r"\mathrel{⫫}",
}


def render(draft: Draft) -> tuple[str, Files]:
    """The XHTML, and the pictures that it names."""
    parser = _parser()
    tokens, pictures = parser.parse(draft.text), {}
    _converter().reset_global_state()
    for line, token in _located(tokens):
        if "math" in token.type:
            token.content = _mathml(token, draft, line)
            token.type = "html_inline"
        elif token.type == "image":
            name, picture = _picture(unquote(str(token.attrs["src"])), draft, line)
            pictures[name], token.attrs["src"] = picture, name
    return _TABLES.sub(_abreast, parser.renderer.render(tokens, parser.options, {})), pictures


@cache
def _parser() -> MarkdownIt:
    # These are pandoc's rules, under which "between $5 and $10" is money.
    return (
        MarkdownIt("commonmark", {"html": False})
        .enable(["table", "strikethrough"])
        .use(amsmath_plugin)
        .use(
            dollarmath_plugin,
            allow_labels=False,
            allow_space=False,
            allow_digits=False,
            double_inline=True,
        )
    )


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros=_MACROS, fancy_error=False)


def _located(tokens: list[Token]) -> Iterator[tuple[int, Token]]:
    for block in tokens:
        line = block.map[0] if block.map else 0
        yield line, block
        for token in block.children or ():
            yield line, token
            line += token.type.endswith("break") + token.content.count("\n")


def _mathml(token: Token, draft: Draft, line: int) -> str:
    # LaTeX would read the sign in "5%" as a comment, and drop the rest of the line.
    latex = re.sub(r"(?<!\\)%", r"\\%", token.content)
    try:
        mathml = _converter().convert_with_global_state(
            latex, displaystyle=token.type != "math_inline"
        )
    except LatexError as error:
        cause = re.sub(r"^\d+: ", "", str(error))
        quoted = " ".join(token.content.split())
        raise draft.error(line, f"cannot read the maths ${quoted}$: {cause}") from None
    # XML knows none of HTML's named characters.
    return re.sub(r"&\w+;", lambda entity: escape(unescape(entity[0])), mathml)


def _picture(link: str, draft: Draft, line: int) -> tuple[str, bytes]:
    if link in draft.diagrams:
        return link, draft.diagrams[link]
    folder = draft.path.parent.resolve()
    if re.match(r"\w\w+:|//", link):
        raise draft.error(
            line,
            "a handout must work offline, so save this picture beside handout.md",
        )
    if PurePosixPath(link).suffix.lower() not in PICTURE_TYPES:
        raise draft.error(line, f"{link} is not a picture. Use {', '.join(PICTURE_TYPES)}.")
    path = (folder / link).resolve()
    if not path.is_relative_to(folder):
        raise draft.error(line, f"{link} is outside the assignment's folder. Copy it in.")
    try:
        name = path.relative_to(folder).as_posix()
        return name, draft.borrowed.get(name, path).read_bytes()
    except OSError as error:
        near = nearest(path.name, [each.name for each in path.parent.glob("*")])
        raise draft.error(line, f"cannot read {link}: {error.strerror}.{near}") from None


def _abreast(found: re.Match[str]) -> str:
    """Short tables that follow one another go side by side."""
    tables = found[0].split("</table>")[:-1]
    short = all(each.count("<tr>") <= MOST_ROWS_ABREAST for each in tables)
    return f'<div class="abreast">{found[0]}</div>\n' if short and len(tables) > 1 else found[0]
