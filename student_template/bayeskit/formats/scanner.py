"""The tokenizer of the three formats that are written with braces: BIF, Hugin and Netica."""

import re
from dataclasses import dataclass, field

from bayeskit.netfile.blocks import Fault

_OPEN_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*'
STRING = f'{_OPEN_STRING}"'
_WORD = re.compile(rf'{STRING}|[^\s,|()"]+', re.DOTALL)
_ESCAPE = re.compile(r"\\\n\s*(?:\\\|)?|\\(.)")
_DEEPEST = 50
_MOST_BLOCKS = 500_000


def run_without(delimiters: str) -> str:
    """A pattern for text in which `delimiters` appear only inside strings."""
    return rf'[^{delimiters}"]*(?:{STRING}[^{delimiters}"]*)*'


_CLAUSE = re.compile(rf"\s*({run_without('{};=')})(.?)", re.DOTALL)


def words(text: str) -> list[str]:
    """The names and numbers in `text`, without quotes. Commas, bars and parentheses separate."""
    if '"' not in text:
        return text.replace(",", " ").replace("|", " ").replace("(", " ").replace(")", " ").split()
    return [
        _ESCAPE.sub(lambda escape: escape[1] or "", word[1:-1]) if word[0] == '"' else word
        for word in _WORD.findall(text)
    ]


@dataclass(frozen=True)
class Field:
    """`name = text;`"""

    text: str
    line: int


@dataclass(frozen=True)
class Block:
    """`head { fields and blocks }`"""

    head: list[str]
    line: int
    fields: dict[str, Field] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)

    def words(self, name: str) -> list[str]:
        return words(self.fields[name].text) if name in self.fields else []


class Scanner:
    """A place in a text from which the comments have been removed."""

    def __init__(self, text: str, line_comment: str) -> None:
        comments = f"{line_comment}[^\n]*"
        if line_comment == "//":
            comments += r"|/\*.*?(?:\*/|\Z)"
        if line_comment in text or "/*" in text:
            text = re.sub(f'({_OPEN_STRING}"?)|{comments}', _blank, text, flags=re.DOTALL)
        self.text = text
        self.place = 0
        self.line = 1
        self._counted = 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past `pattern`, if it is next. `line` becomes that of its first group."""
        found = pattern.match(self.text, self.place)
        if found:
            start, self.place = found.start(1), found.end()
            self.line += self.text.count("\n", self._counted, start)
            self._counted = start
        return found

    def blocks(self) -> list[Block]:
        """The rest of the text, as nested blocks of fields."""
        if self.text.count("{") > _MOST_BLOCKS:
            raise Fault(1, f"the file has more than {_MOST_BLOCKS:,} blocks.")
        opened, name, line = [Block([], 1)], None, 1
        while clause := self.take(_CLAUSE):
            text, mark = clause.groups()
            if mark == '"':
                raise Fault(self.line + text.count("\n"), "this quotation mark is never closed.")
            if mark == "=" and name is None and len(text.split()) == 1:
                name, line = text.strip().lower(), self.line
                continue
            if mark == "{":
                if len(opened) > _DEEPEST:
                    raise Fault(self.line, f"blocks are nested more than {_DEEPEST} deep.")
                opened.append(Block(words(text) if name is None else [name], self.line))
                opened[-2].blocks.append(opened[-1])
            elif name is not None and mark == ";":
                if name in opened[-1].fields and name in ("states", "parents", "probs", "data"):
                    raise Fault(line, f"'{name}' is given twice in this block.")
                opened[-1].fields[name] = Field(text, line)
            elif name is not None:
                raise Fault(line, f"a semicolon is missing after the value of '{name}'.")
            elif text.strip() or mark == "=" or (mark == "}" and len(opened) == 1):
                raise Fault(self.line, f"{quote_start(text + mark)} was not expected here.")
            elif mark == "}":
                opened.pop()
            elif not mark:
                break
            name = None
        if len(opened) > 1:
            raise Fault(opened[-1].line, "this block's { is never closed.")
        return opened[0].blocks


def quote_start(text: str) -> str:
    """The start of some text, quoted for a message."""
    return repr(text.strip()[:40].partition("\n")[0])


def _blank(found: re.Match[str]) -> str:
    return found[1] or " " + "\n" * found[0].count("\n")
