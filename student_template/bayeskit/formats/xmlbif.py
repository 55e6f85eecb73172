"""XMLBIF 0.3, with decisions and utilities, and JavaBayes' version 0.2."""

from html import escape

from bayeskit.formats.assembly import Assembly, child_fastest, numbers
from bayeskit.formats.elements import Element, parse_xml
from bayeskit.netfile.blocks import Fault
from bayeskit.netfile.variables import Kind
from bayeskit.network import Network

_KINDS: dict[str, Kind] = {
    "nature": "chance",
    "chance": "chance",
    "discrete": "chance",
    "decision": "decision",
    "utility": "utility",
}


def read(text: str, titles: dict[str, str]) -> Network:
    root = parse_xml(text)
    if root.tag not in ("bif", "network"):
        advice = " Give a GeNIe file the extension .xdsl." if root.tag == "smile" else ""
        raise Fault(root.line, f"XMLBIF starts with <BIF>, not <{root.tag}>.{advice}")
    network, assembly = root.one("network") if root.tag == "bif" else root, Assembly()
    for variable in network.all("variable"):
        name = variable.one("name").text
        kind = (variable.attributes.get("type") or variable.one("type").text or "nature").lower()
        if kind not in _KINDS:
            raise Fault(variable.line, f"{name} is of the type '{kind}', which cannot be read.")
        states = [state.text for state in variable.all("outcome", "value")]
        assembly.declare(name, states, variable.line, _KINDS[kind])
    for definition in network.all("definition", "probability"):
        _define(assembly, definition)
    return assembly.network()


def _define(assembly: Assembly, definition: Element) -> None:
    name, table = definition.one("for").text, definition.one("table")
    rows = assembly.connect(name, [each.text for each in definition.all("given")], definition.line)
    if assembly.kinds[name] == "decision":
        return
    for other in definition.all("entry", "default"):
        raise Fault(other.line, f"{name} has <{other.tag}> rows; only a whole <TABLE> is read.")
    values = numbers(table.text.split(), name, table.line)
    if definition.tag == "probability":
        values = child_fastest(values, rows)
    assembly.tabulate(name, values, rows, table.line)


def write(network: Network) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    lines.append("<NAME>network</NAME>")
    for node in network.nodes.values():
        lines.append(f'<VARIABLE TYPE="{"nature" if node.kind == "chance" else node.kind}">')
        lines.append(_tag("NAME", node.name))
        # Other tools expect a utility to have one outcome.
        lines += [_tag("OUTCOME", state) for state in node.states or ["0"]]
        lines.append("</VARIABLE>")
    for node in network.nodes.values():
        lines += ["<DEFINITION>", _tag("FOR", node.name)]
        lines += [_tag("GIVEN", parent) for parent in node.parents]
        if node.kind != "decision":
            lines.append(_tag("TABLE", " ".join(repr(float(value)) for value in node.table)))
        lines.append("</DEFINITION>")
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])


def _tag(tag: str, text: str) -> str:
    if text != text.strip() or not text.isprintable():
        raise ValueError(f"XMLBIF cannot hold the name {text!r}. Choose .txt.")
    return f"  <{tag}>{escape(text, quote=False)}</{tag}>"
