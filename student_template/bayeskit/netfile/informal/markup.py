"""A file's lines without LaTeX, Markdown and look-alike characters."""

import re
import unicodedata
from collections.abc import Callable

from bayeskit.netfile.blocks import LONGEST_LINE, Line, read_lines, split_lines
from bayeskit.text.expression import plain
from bayeskit.text.names import QUOTED

_LATEX = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^\s*%.*|\\(?:documentclass|usepackage|label|[hv]space\*?)(?:\[.*?\])?\{[^{}]*\}", ""),
        (r"\\begin\{(?:tabular|array)\}\{(?:[^{}]|\{[^{}]*\})*\}", ""),
        (r"\\(?:begin|end)\{[\w*]+\}(?:\[[!\w]+\])?", ""),
        (r"\\c(?:line|midrule)(?:\(\w+\))?\{[^{}]*\}", ""),
        (r"\\(?:hline|(?:top|mid|bottom)rule|centering|noindent|item|(?:small|med|big)skip)\b", ""),
        (r"\\multi(?:row|column)\{\d+\}\{[^{}]*\}\{((?:[^{}]|\{[^{}]*\})*)\}", r"\1"),
        (r"\\(?:text\w*|math\w+|emph|underline)\s*\{([^{}]*)\}", r"\1"),
        (r"\\(?:(?:sub)*section|paragraph|caption)\*?\{([^{}]*)\}", r"\1"),
        (r"\\(?:to|(?:long)?rightarrow|Rightarrow)\b", " -> "),
        (r"\\(?:gets|(?:long)?leftarrow)\b", " <- "),
        (r"\\backslash\b|\\diagbox\{([^{}]*)\}\{([^{}]*)\}", r"\1 ⧵ \2"),
        (r"\\[dt]?frac(?=\s*\{)", "⌿"),
        (r"&\s*(?==)|(?<==)\s*&", " "),
        (r"(?<![\d,])\$(?=[\d.][^$]*\$)", " "),
    )
]
_IS_LATEX = re.compile(r"\\[a-zA-Z\\\[\]()]|\$[^$]+\$|^\s*%")
_ROW_END = re.compile(r"\\\\(?:\[\w+\])?")
_SYMBOLS = str.maketrans("│┃║∣｜′’＝：∼⟶➔➜⇒⟵⟨⟩〈〉✓✔✗✘─►▶◄◀▼", "|||||''=:~→→→→←<><>TTFF->><<v")
_OVERBAR = re.compile(r"(?<![\w\u0304\u0305])\w++[\u0304\u0305][\w\u0304\u0305]*")
_EMPHASIS = re.compile(r"(?<![\w)])(\*\*|__)(?=\S)(.{1,200}?)\1|`|</?(?:b|i|u|em|strong|br)>")
_NUMBERED = re.compile(r"^(?:node|variable) \d+ ?[:.)–—-] +(?=[^\W\d])", re.IGNORECASE)
_DESCRIBED = re.compile(r"^(\w+)(?: [-–—]|:) ([^\d()]+)$")
_FIELD_REMARK = re.compile(
    r"^((?:conditional )?(?:probability )?(?:distribution|table)|cp[td]) (\([^()]*\)):\s*$", re.I
)


def plain_lines(text: str, is_heading: Callable[[str], bool]) -> list[Line]:
    """The lines that say something. A line of LaTeX gives one for each of its rows, and
    a line that starts with `=` is joined to the one above.

    A Markdown heading is a comment, unless it `is_heading` of a variable.
    """
    raw = split_lines(text)
    cleaned = []
    for at, line in enumerate(raw):
        if len(line) <= LONGEST_LINE:
            heading = re.match(r"\s*(#+)\s*([^#]+)", line)
            stands_out = heading and (len(heading[1]) > 1 or not at or not raw[at - 1].strip())
            if heading and stands_out:
                title = _NUMBERED.sub("", _plain(heading[2]).strip())
                described = _DESCRIBED.sub(r"\1 (\2)", title) if len(heading[1]) > 1 else title
                line = next(filter(is_heading, (title, described)), line)
            parts = re.split(f"({QUOTED})", line)
            parts[::2] = map(_plain, parts[::2])
            line = _FIELD_REMARK.sub(r"\1: \2", _NUMBERED.sub("", "".join(parts)))
        cleaned.append(line)
    lines: list[Line] = []
    for found in read_lines("\n".join(cleaned)):
        for row in filter(None, map(str.strip, found.text.split("\x00"))):
            goes_on = lines and re.match(r"[=≈][^=>]", row) and "=" in lines[-1].text
            if goes_on and len(lines[-1].text) < LONGEST_LINE:
                lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {row}")
            else:
                lines.append(found._replace(text=row))
    return lines


def _plain(text: str) -> str:
    if _IS_LATEX.search(text):
        text = _ROW_END.sub("\x00", text)
        for pattern, replacement in _LATEX:
            text = pattern.sub(replacement, text)
        # `plain` would drop the braces that keep the two halves of a fraction apart.
        text = plain(text).replace("⌿", r"\frac").replace("⧵", "\\")
        text = " | ".join(text.split("&"))
    if not text.isascii():
        split = unicodedata.normalize("NFD", text.translate(_SYMBOLS))
        barred = _OVERBAR.sub(lambda word: "¬" + re.sub("[\u0304\u0305]", "", word[0]), split)
        text = unicodedata.normalize("NFC", barred)
    return text if text.lstrip().startswith("```") else _EMPHASIS.sub(r"\2", text)
