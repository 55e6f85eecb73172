"""From a notebook cell in IPython's dialect to plain Python, line for line."""

import re
import textwrap

from bayesgrade.intake.definitions import masked, open_brackets

_RUNS_ITS_BODY = {"time", "capture", "prun"}
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)")
_TIMED = re.compile(r"((?:[\w, ]+=\s*)?)%time\s+(.+)")
_RUN = re.compile(r"%run\s+(?:-\w\s+)*[\"']?(?:\./)?([\w/]+)(?:\.py|\.ipynb)?[\"']?(?:\s|$)")
_NOT_PYTHON = re.compile(
    r"[!%?]|[\w, .]+=\s*[!%]|[\w.*]+\?\??$"
    r"|(?:pip|conda|cd|ls|cat|mkdir|matplotlib|load_ext|autoreload)\s+(?!(?:if|in|is|and|or|not)\b)[\w~/]"
    r"|(?:ls|pwd)$"
)
_SELF_TEST = re.compile(
    r"(?:lazy\s+)?(?:from\s+(?:check|_selftest)\b|import\s+check$)|(?:\w+ *= *)?(?:check\.)?check\("
)


def cell_magic(source: str) -> tuple[str, list[str], str]:
    """A cell's `%%` magic, its arguments, and the cell with that line blank."""
    match = _CELL_MAGIC.match(source)
    if not match:
        return "", [], source
    return match[1], match[2].split(), "\n" * match[0].count("\n") + source[match.end() :]


def plain_python(source: str, own_check: bool = False) -> str:
    """`own_check`: the student has a `check` of their own, so a call of it is not the self-test."""
    magic, _, body = cell_magic(source)
    if magic in _RUNS_ITS_BODY:
        magic, _, body = cell_magic(body)
    if magic and magic not in _RUNS_ITS_BODY:
        return ""
    if body.lstrip("\n")[:1] in (" ", "\t"):
        body = textwrap.dedent(body)
    lines, offset, brackets = [], 0, 0
    continued = dropping = False
    # The mask hides the line breaks within strings, so a string's lines are one line here.
    for code in masked(body).split("\n"):
        line = body[offset : offset + len(code)]
        offset += len(code) + 1
        bare = code.strip()
        if continued:
            line = "\n" * line.count("\n") if dropping else line
        else:
            indent = line[: len(line) - len(line.lstrip())]
            brackets, dropping = 0, False
            if timed := _TIMED.match(line.lstrip()):
                line = indent + timed[1] + line.lstrip()[timed.start(2) :]
            elif run := _RUN.match(line.lstrip()):
                module = run[1].replace("/", ".")
                line = indent + ("pass" if module == "check" else f"from {module} import *")
            elif (shell := _NOT_PYTHON.match(bare)) or (not own_check and _SELF_TEST.match(bare)):
                line = (indent + "pass" if indent else "") + "\n" * line.count("\n")
                dropping = True
                if shell:
                    bare = "\\" if bare.endswith("\\") else ""
        brackets += open_brackets(bare)
        continued = brackets > 0 or bare.endswith("\\")
        lines.append(line)
    return "\n".join(lines)
