"""Cutting a network file into a block of lines for each variable."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bayeskit.text.names import QUOTED, find_name, unquote
from bayeskit.text.numbers import is_number

LONGEST_LINE = 20_000
MOST_NAMES = 1_000

FIELDS = {
    "parent": "parents",
    "parents": "parents",
    "parent(s)": "parents",
    "states": "states",
    "values": "states",
    "kind": "kind",
    "rule": "rule",
    "conditional probability distribution": "table",
    "conditional probability table": "table",
    "probability distribution": "table",
    "distribution": "table",
    "cpt": "table",
    "cpd": "table",
    "table": "table",
    "probability": "table",
    "probabilities": "table",
    "utility": "utilities",
    "utilities": "utilities",
}
_FIELD = re.compile(r"[*_]*([a-z() ]{3,45}?)[*_]*\s*(?:[:=：](?:\*\*|__)?|$)(.*)", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*+•◦▪·–>]|\d{1,3}[.)])\s+(?=\S)")
_DECORATION = re.compile(r"[-=_*|:+~.,;\s─-╿–—]*|```\w*")
_UNCOMMENTED = re.compile(rf"(?:{QUOTED}|[^#]|(?<=[^\s,;|])#)*")
_GAP = re.compile(rf"({QUOTED})|\s{{2,}}")
_WIDE_GAP = re.compile("   +")
_HEADING = re.compile(
    rf"(?:(?:variable|node)\s*[:\s]\s*(?=[\w\"*`]))?((?:{QUOTED}|[^:(])+?)"
    r"(?:\s*[:(].*|\s[-–—]\s.*)?",
    re.IGNORECASE,
)
_NAMES = re.compile(rf"(?:{QUOTED}|[^,;|\t])+")
OPENING = re.compile(r"fragment\s+\w+\s*\(", re.IGNORECASE)
STATEMENT = re.compile(
    rf"(?:fragment\s+\w+\s*\(.*|end(?:\s+fragment)?|(?:{QUOTED}|[\w\s,])+=\s*\w+\s*\(.*\)"
    r"|repeat\s+\w+\s*\(.*)",
    re.IGNORECASE,
)
"""A line that opens, closes or uses a fragment."""


class Fault(Exception):
    """What is wrong at a line. The reader adds the file's name."""

    def __init__(self, line: int, cause: str, text: str = "", is_working: bool = False) -> None:
        """For a line that is passed over: its `text`, and whether it is known to be working."""
        super().__init__(cause)
        self.line, self.cause, self.text, self.is_working = line, cause, text, is_working


class Line(NamedTuple):
    number: int
    text: str
    bulleted: bool = False


@dataclass(frozen=True)
class Block:
    """A variable's name, its `field: value` lines, and the lines of its table or rule."""

    name: str
    line: int
    fields: dict[str, Line] = field(default_factory=dict)
    body: list[Line] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    binding: dict[str, str] = field(default_factory=dict)
    """Within a fragment, the network's name for each name that the block may use."""

    @property
    def variable(self) -> str:
        return self.binding.get(self.name, self.name)


def split_lines(text: str) -> list[str]:
    """The lines that an editor numbers, which `splitlines` would also break at a form feed."""
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))


def split_names(text: str) -> list[str]:
    """The names in a list such as `B, E`, `[B, E]` or `B and E`."""
    text = text.strip().rstrip(".")
    if text[:1] + text[-1:] in ("[]", "()", "{}"):
        text = text[1:-1]
    text = re.sub(rf"({QUOTED})|\s(?:and|&)\s", lambda found: found[1] or ",", text)
    return [unquote(name) for name in _NAMES.findall(text) if name.strip()]


def read_blocks(text: str, known: Collection[str] = ()) -> list[Block | Line]:
    """The blocks, and between them the lines that belong to none.

    A block starts at the line above its first field, or at a line that is just a `known` name.
    """
    lines, fields = with_fields(read_lines(text))
    fields.append(None)
    items: list[Block | Line] = []
    block = None
    has_fragments = any(OPENING.match(line.text) for line in lines)
    # Without these, only a field can end a table.
    only_rows = not has_fragments and not known
    for at, line in enumerate(lines):
        found, below = fields[at], fields[at + 1]
        if block and not found and not below and (only_rows or fields[at - 1] == ("rule", "")):
            block.body.append(line)
        elif has_fragments and not found and not below and STATEMENT.fullmatch(line.text):
            items.append(line)
            block = None
        elif block and not found and below and _is_remark(line, block, below[0], known):
            items.append(line)
        elif not found and (names := heading_names(line, bool(below), known)):
            # The variables of one heading share its lines.
            block = Block(names[0], line.number)
            items += [replace(block, name=name) for name in names]
        elif block and not (found and _starts_another(found[0], block)):
            add_line(block, line, found)
        else:
            items.append(line)
            block = None
    return items


def is_field(line: Line) -> bool:
    return _field(line) is not None


def _starts_another(key: str, block: Block) -> bool:
    """Whether a field belongs to a next variable, whose name was left out."""
    return key in block.fields and bool(block.body)


def _is_remark(line: Line, block: Block, below: str, known: Collection[str]) -> bool:
    """Whether the line above a field is a sentence within this block, not the next one's name."""
    is_sentence = re.match(r"[^\s,;:(\"]+ [^\s,;:(\"]+ \w", line.text) and not heading_names(
        line, False, known
    )
    return bool(is_sentence) and not block.body and not {below, "kind"} & set(block.fields)


def add_line(block: Block, line: Line, found: tuple[str, str] | None) -> None:
    if found is None:
        block.body.append(line)
        return
    key, value = found
    if key in block.fields and block.fields[key].text not in ("", "?", value):
        block.faults.append(Fault(line.number, f"{block.name} has two '{key}:' lines."))
    block.fields[key] = Line(line.number, value)
    if value and key in ("table", "utilities", "rule"):
        block.body.append(Line(line.number, value))


def _field(line: Line) -> tuple[str, str] | None:
    found = _FIELD.fullmatch(line.text)
    key = found and FIELDS.get(" ".join(found[1].lower().split()))
    if not found or not key:
        return None
    # A variable or a column may be called Utility or Table, so one word needs its colon.
    if " " not in found[1].strip() and not re.search("[:=：]", line.text):
        return None
    value = found[2].strip(" \t,;")
    return key, value.removeprefix("?").strip() or value


def heading_names(line: Line, above_field: bool, known: Collection[str]) -> list[str]:
    if not above_field:
        name = find_name(unquote(line.text.rstrip(":")), known) if known else None
        return [name] if name else []
    found = _HEADING.fullmatch(line.text)
    last = re.split(r"[\s,;|]+", line.text.strip("| "))
    is_row = (
        len(last) > 1 and is_number(last[-1]) and not (len(last) == 2 and last[0][1:].isalpha())
    )
    if not found or line.text == "?" or is_number(line.text) or (is_row and ":" not in line.text):
        return []
    names = split_names(found[1])
    if len(names) > MOST_NAMES:
        raise Fault(line.number, f"at most {MOST_NAMES} variables may share one block.")
    return names


def read_lines(text: str) -> Iterator[Line]:
    """The lines that say something, without comments, bullets and horizontal lines."""
    raw = split_lines(text)
    for at, typed in enumerate(raw):
        if len(typed) > LONGEST_LINE:
            raise Fault(at + 1, f"this line is longer than {LONGEST_LINE} characters.")
        line = typed.replace("\u00a0", " ").replace("\u200b", "").strip()
        if '"' in line or not line.isprintable():
            line = _GAP.sub(lambda gap: gap[1] or ("\t" if "\t" in gap[0] else "  "), line)
        else:
            # The same, where the only gaps are spaces outside quotes.
            line = _WIDE_GAP.sub("  ", line)
        if line.startswith("#") and _is_markdown_heading(raw, at):
            line = line.lstrip("#").strip()
        elif "#" in line:
            line = _UNCOMMENTED.match(line)[0].strip()  # type: ignore[index]
        if not _DECORATION.fullmatch(line):
            bullet = _BULLET.match(line)
            line = line[bullet.end() :] if bullet else line
            yield Line(at + 1, line.rstrip(",; \t").strip(), bool(bullet))


def _is_markdown_heading(raw: list[str], at: int) -> bool:
    """`## Rain` is a comment, except where the field below it has no other name to go with."""
    if not re.fullmatch(r"#+\s*[*`]*\w+[*`:]*(?:\s+\(.*\))?", raw[at].strip()):
        return False
    below = next((line.strip() for line in raw[at + 1 : at + 4] if line.strip()), "")
    above = raw[at - 1].strip() if at else ""
    found = _field(Line(0, _BULLET.sub("", below, count=1)))
    follows_name = re.fullmatch(rf"{QUOTED}|[^\W\d]\w*", above) or _field(Line(0, above))
    return found is not None and found[0] in ("parents", "states", "kind") and not follows_name


def with_fields(lines: Iterable[Line]) -> tuple[list[Line], list[tuple[str, str] | None]]:
    """The lines and their fields, with a bulleted list of parents or states on its field's line."""
    joined: list[Line] = []
    fields: list[tuple[str, str] | None] = []
    listing = False
    for line in lines:
        found = _field(line)
        if listing and line.bulleted and not found and len(joined[-1].text) < LONGEST_LINE:
            joined[-1] = Line(joined[-1].number, f"{joined[-1].text} {line.text},")
            fields[-1] = _field(joined[-1])
            continue
        listing = found in (("parents", ""), ("states", "")) and not line.bulleted
        joined.append(line)
        fields.append(found)
    return joined, fields
