"""Hugin's NET language."""

from bayeskit.formats.assembly import Assembly, numbers
from bayeskit.formats.scanner import Block, Scanner, quote_start
from bayeskit.netfile.blocks import Fault
from bayeskit.netfile.variables import Kind
from bayeskit.network import Network

_KINDS: dict[str, Kind] = {
    "node": "chance",
    "discrete node": "chance",
    "decision": "decision",
    "discrete decision": "decision",
    "utility": "utility",
}
_REFUSED = {
    "continuous": "is continuous, and only discrete variables can be read",
    "function": "is a function node, which cannot be read",
    "instance": "is an instance of another network, which cannot be read",
    "temporal": "belongs to a dynamic network, which cannot be read",
    "class": "is one of several classes, and only a single network can be read",
}


def read(text: str, titles: dict[str, str]) -> Network:
    blocks = Scanner(text, "%").blocks()
    if len(blocks) == 1 and _keyword(blocks[0]) == "class":
        blocks = blocks[0].blocks
    assembly = Assembly()
    for block in blocks:
        if _keyword(block) not in ("net", "potential"):
            _declare(assembly, block)
            titles[block.head[-1]] = " ".join(block.words("label"))
    for block in blocks:
        if _keyword(block) == "potential" and len(block.head) > 1:
            _potential(assembly, block)
    return assembly.network()


def _keyword(block: Block) -> str:
    return block.head[0].lower() if block.head else ""


def _declare(assembly: Assembly, block: Block) -> None:
    *keywords, name = block.head or [""]
    kind = _KINDS.get(" ".join(keywords).lower())
    if kind is None:
        for place, keyword in enumerate(keywords):
            if keyword in _REFUSED:
                name = block.head[place + 1].rstrip(":") if keyword == "instance" else name
                raise Fault(block.line, f"{name} {_REFUSED[keyword]}.")
        raise Fault(
            block.line, f"{quote_start(' '.join(block.head))} is not a node or a potential."
        )
    states, levels = block.words("states"), block.words("state_values")
    if not any(states) and len(levels) == len(states):
        states = levels
    assembly.declare(name, states, block.line, kind)


def _potential(assembly: Assembly, block: Block) -> None:
    _, name, *parents = block.head
    rows = assembly.connect(name, parents, block.line)
    if assembly.kinds[name] == "decision":
        return
    if "data" in block.fields:
        line = block.fields["data"].line
        assembly.tabulate(name, numbers(block.words("data"), name, line), rows, line, weights=True)
    elif "model_data" in block.fields:
        raise Fault(block.line, f"{name} has expressions but no table. Generate it in Hugin.")
