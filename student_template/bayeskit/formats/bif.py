"""BIF, both as bnlearn writes it, a line for each row, and as JavaBayes does, in one `table`."""

import re
from collections.abc import Iterable, Sequence
from itertools import product
lazy from urllib.parse import quote, unquote

from bayeskit.formats.assembly import Assembly, child_fastest, numbers
from bayeskit.formats.scanner import Scanner, quote_start, run_without, words
from bayeskit.netfile.blocks import Fault
from bayeskit.network import Network, Node

_TEXT = run_without("{}")
_BLOCK = re.compile(rf"[\s;]*(\w+)\b({_TEXT})\{{({_TEXT}(?:\{{{_TEXT}\}}{_TEXT})*)\}}", re.DOTALL)
_REST = re.compile(r"[\s;]*(.*)")
_STATEMENT = re.compile(rf"\s*({run_without(';')});?", re.DOTALL)
_TYPE = re.compile(rf"\btype\s+discrete\s*\[\s*(\d{{1,9}})\s*\]\s*\{{({_TEXT})\}}", re.I | re.S)
_ROW = re.compile(r"\((.*)\)(.*)", re.DOTALL)
_ITEM = re.compile(r"\s*+([(\[][^,()\[\]]*+,[^,()\[\]]*+[)\]]|[^,]++)")
"""One of some names with commas between them. A range, such as `(0, 18]`, holds its own comma."""

# Other tools read only plain names, so `write` puts the true ones in a property.
_PLAIN = re.compile(
    r"(?!(?:network|variable|probability|property|type|discrete|table|default)\Z)"
    r"(?:\d*[A-DF-Za-df-z_][\w.-]*|[Ee][\w.-]*|\d+)",
    re.ASCII,
)
_TRUE_NAMES = re.compile(r'property true_names = "([^"]*)"')


def read(text: str, titles: dict[str, str]) -> Network:
    scanner, assembly = Scanner(text, "//"), Assembly()
    tables, true_names = [], {}
    while block := scanner.take(_BLOCK):
        keyword, head, body = block.groups()
        keyword, names, line = keyword.lower(), words(head), scanner.line
        if keyword == "variable" and len(names) == 1:
            assembly.declare(names[0], _states(names[0], body, line), line)
            if "true_names" in body and (found := _TRUE_NAMES.search(body)):
                true_names[names[0]] = line, found[1]
        elif keyword == "probability" and names:
            tables.append((names[0], names[1:], body, line + head.count("\n")))
        elif keyword != "network":
            raise Fault(line, f"{quote_start(keyword + head)} is not a variable or a probability.")
    if (rest := scanner.take(_REST)) and rest[1]:
        cause = "does not start a whole block. Is a brace or a quotation mark missing?"
        raise Fault(scanner.line, f"{quote_start(rest[1])} {cause}")
    for name, parents, body, line in tables:
        rows = assembly.connect(name, parents, line)
        values = _read_table(assembly, name, parents, body, line, rows)
        assembly.tabulate(name, values, rows, line)
    network = assembly.network()
    return _restore_names(network, true_names) if true_names else network


def _states(name: str, body: str, line: int) -> list[str]:
    found = _TYPE.search(body)
    if not found:
        raise Fault(line, f"{name} needs a line such as 'type discrete [ 2 ] {{ yes, no }};'.")
    states = _names(found[2], int(found[1]))
    if len(states) != int(found[1]):
        raise Fault(line, f"{name} declares {found[1]} states, but lists {len(states)}.")
    return states


def _names(text: str, count: int) -> list[str]:
    """pgmpy writes names with spaces and brackets as they are, and JavaBayes writes no commas."""
    if '"' not in text and len(items := _ITEM.findall(text.rstrip())) == count:
        return [item.strip() for item in items]
    return words(text)


def _read_table(
    assembly: Assembly, name: str, parents: list[str], body: str, line: int, rows: int
) -> list[float]:
    width = len(assembly.states[name])
    indices = [{state: at for at, state in enumerate(assembly.states[each])} for each in parents]
    given: dict[int, list[float]] = {}
    default: list[float] | None = None
    scanner = Scanner(body, "//")
    scanner.line = line
    while (statement := scanner.take(_STATEMENT)) and statement[0]:
        text, here = statement[1], scanner.line
        keyword, *rest = words(text) or [""]
        if row := _ROW.match(text):
            place = _row_number(name, parents, indices, _names(row[1], len(parents)), here)
            if place in given:
                raise Fault(
                    here, f"{name}'s row{assembly.describe_row(name, place)} is given twice."
                )
            given[place] = _row(name, words(row[2]), width, here)
        elif keyword.lower() == "default":
            default = _row(name, rest, width, here)
        elif keyword.lower() == "table" and not given:
            values = child_fastest(numbers(rest, name, here), rows)
            assembly.check_count(name, len(values), rows * width, here)
            given = {place: values[place * width : (place + 1) * width] for place in range(rows)}
        elif text.strip() and keyword.lower() != "property":
            raise Fault(here, f"{quote_start(text)} was not expected in {name}'s table.")
    if default is None and len(given) < rows:
        missing = next(place for place in range(rows) if place not in given)
        raise Fault(line, f"{name}'s table has no row{assembly.describe_row(name, missing)}.")
    return [value for place in range(rows) for value in given.get(place, default or ())]


def _row_number(
    name: str, parents: list[str], indices: list[dict[str, int]], setting: list[str], line: int
) -> int:
    if len(setting) != len(parents):
        raise Fault(
            line, f"this row has {len(setting)} states, and {name} has {len(parents)} parents."
        )
    place = 0
    for parent, index, state in zip(parents, indices, setting, strict=True):
        if state not in index:
            raise Fault(line, f"'{state}' in {name}'s table is not a state of {parent}.")
        place = place * len(index) + index[state]
    return place


def _row(name: str, entries: list[str], width: int, line: int) -> list[float]:
    values = numbers(entries, name, line)
    if len(values) != width:
        raise Fault(line, f"this row has {len(values)} numbers, and {name} has {width} states.")
    return values


def _restore_names(network: Network, true_names: dict[str, tuple[int, str]]) -> Network:
    names = {name: [name, *node.states] for name, node in network.nodes.items()}
    taken = names.keys() - true_names.keys()
    for name, (line, text) in true_names.items():
        true = [unquote(word) for word in text.split()]
        if len(true) != len(names[name]) or len(set(true[1:])) < len(true[1:]) or true[0] in taken:
            raise Fault(line, f"{name}'s property true_names does not fit it. Delete the property.")
        names[name] = true
        taken.add(true[0])
    nodes = {}
    for plain, node in network.nodes.items():
        name, *states = names[plain]
        parents = tuple(names[parent][0] for parent in node.parents)
        nodes[name] = Node(name, tuple(states), parents, node.table)
    return Network(nodes)


def write(network: Network) -> str:
    for node in network.nodes.values():
        if node.kind != "chance":
            raise ValueError(f"BIF cannot hold the {node.kind} {node.name}. Choose .xml or .txt.")
    names = dict(zip(network.nodes, _plain_names(list(network.nodes), numerals=False), strict=True))
    states = {name: _plain_names(node.states) for name, node in network.nodes.items()}
    lines = ["network unknown {", "}"]
    for name, node in network.nodes.items():
        lines.append(f"variable {names[name]} {{")
        lines.append(f"  type discrete [ {len(node.states)} ] {{ {', '.join(states[name])} }};")
        if [names[name], *states[name]] != [name, *node.states]:
            true = " ".join(quote(word, safe="") for word in (name, *node.states))
            lines.append(f'  property true_names = "{true}";')
        lines.append("}")
    for name, node in network.nodes.items():
        parents = ", ".join(names[parent] for parent in node.parents)
        family = f"{names[name]} | {parents}" if parents else names[name]
        lines.append(f"probability ( {family} ) {{")
        width = len(node.states)
        for at, setting in enumerate(product(*(states[parent] for parent in node.parents))):
            label = f"({', '.join(setting)})" if setting else "table"
            lines.append(f"  {label} {_format_row(node.table[at * width : (at + 1) * width])};")
        lines.append("}")
    return "\n".join([*lines, ""])


def _format_row(row: Iterable[float]) -> str:
    return ", ".join(repr(float(value)) for value in row)


def _plain_names(names: Sequence[str], numerals: bool = True) -> list[str]:
    def is_plain(name: str) -> bool:
        return bool(_PLAIN.fullmatch(name)) and (numerals or not name[0].isdigit())

    taken, plain = set(names), []
    for name in names:
        if not is_plain(name):
            name = re.sub(r"\W", "_", name, flags=re.ASCII)
            while name in taken or not is_plain(name):
                name = f"_{name}"
            taken.add(name)
        plain.append(name)
    return plain
