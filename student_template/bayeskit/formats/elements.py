"""XML as a tree that remembers its lines."""

import re
from dataclasses import dataclass, field
from xml.parsers import expat

from bayeskit.netfile.blocks import Fault

# The text is decoded already, and JavaBayes spells its declaration in a way that XML forbids.
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>", re.IGNORECASE)
_MOST_TAGS = 1_000_000


@dataclass(frozen=True)
class Element:
    """Tags and attributes' names are in lower case, without a namespace."""

    tag: str
    line: int
    attributes: dict[str, str]
    children: list[Element] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def all(self, *tags: str) -> list[Element]:
        return [child for child in self.children if child.tag in tags]

    def one(self, tag: str) -> Element:
        """The child with this tag, or an empty element if there is none."""
        found = self.all(tag)
        if len(found) > 1:
            raise Fault(found[1].line, f"there is a second <{tag}> here.")
        return found[0] if found else Element(tag, self.line, {})


def parse_xml(text: str) -> Element:
    """The root element. Entities are refused, so nothing is expanded or fetched."""
    if text.count("<") > _MOST_TAGS:
        raise Fault(1, f"the file has more than {_MOST_TAGS:,} tags.")
    parser = expat.ParserCreate()
    parser.buffer_text = parser.specified_attributes = True
    opened = [Element("", 1, {})]

    def start(tag: str, attributes: dict[str, str]) -> None:
        lowered = {name.lower(): value for name, value in attributes.items()}
        opened.append(Element(tag.rpartition(":")[2].lower(), parser.CurrentLineNumber, lowered))
        opened[-2].children.append(opened[-1])

    def refuse(name: str, *_: object) -> None:
        raise Fault(parser.CurrentLineNumber, f"the XML entity '{name}' is not allowed.")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: opened.pop()
    parser.CharacterDataHandler = lambda piece: opened[-1].pieces.append(piece)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(_DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text), True)
    except expat.ExpatError as error:
        cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}."
        raise Fault(error.lineno, cause) from None
    return opened[0].children[0]
