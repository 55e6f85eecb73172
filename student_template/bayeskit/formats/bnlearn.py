"""A quick way through a BIF file that is laid out exactly as bnlearn's repository has it.

The largest public networks are, and they repeat a few rows many times. Anything unusual, right or
wrong, is left to the full reader, which knows the lines.
"""

import re
from itertools import chain, product

from bayeskit.formats.assembly import EXACT, ROUNDED, Assembly
from bayeskit.netfile.blocks import Fault
from bayeskit.network import Network

_NAME = r'[^\s,|(){};"]+'
_HEADER = re.compile(r"network \w+ \{\n\}")
_VARIABLE = re.compile(
    rf"({_NAME}) \{{\n  type discrete \[ (\d+) \] \{{ ({_NAME}(?:, {_NAME})*) \}};\n\}}"
)
_NEXT_ROW = ";\n  ("


def read_quickly(text: str) -> Network | None:
    if "/" in text and ("//" in text or "/*" in text):
        return None
    declarations, *tables = text.rstrip().split("\nprobability ( ")
    header, *variables = declarations.split("\nvariable ")
    if not _HEADER.fullmatch(header):
        return None
    assembly = Assembly()
    try:
        for variable in variables:
            found = _VARIABLE.fullmatch(variable)
            if not found or len(states := found[3].split(", ")) != int(found[2]):
                return None
            assembly.declare(found[1], states, 0)
        spelled = [_row_texts(assembly, table) for table in tables]
        rows = _rows(set(chain.from_iterable([texts for _, texts in spelled]))).__getitem__
        for name, texts in spelled:
            its_rows = list(map(rows, texts))
            if set(map(len, its_rows)) != {len(assembly.states[name])}:
                return None
            assembly.store(name, chain.from_iterable(its_rows))
        return assembly.network() if len(tables) == len(variables) else None
    except Fault, KeyError, ValueError:
        return None


def _row_texts(assembly: Assembly, table: str) -> tuple[str, list[str]]:
    """The variable, and the numbers of each of its rows as they are spelled, in our order."""
    head, body = table.removesuffix(";\n}").split(" ) {\n  ", 1)
    name, *parents = head.replace(" | ", ", ").split(", ")
    count = assembly.connect(name, parents, 0)
    if body.startswith("table ") and not parents and table[-1] == "}":
        return name, [body[6:]]
    pieces = body[1:].replace(") ", _NEXT_ROW).split(_NEXT_ROW)
    if body[:1] != "(" or table[-1] != "}" or len(pieces) != 2 * count:
        raise ValueError
    texts = dict(zip(pieces[::2], pieces[1::2], strict=True))
    settings = map(", ".join, product(*map(assembly.states.__getitem__, parents)))
    return name, list(map(texts.__getitem__, settings))


def _rows(texts: set[str]) -> dict[str, list[float]]:
    rows = {}
    for text in texts:
        row = rows[text] = [*map(float, text.split(","))]
        total = sum(row)
        if not -EXACT < total - 1 < EXACT:
            if not -ROUNDED < total - 1 < ROUNDED:
                raise ValueError
            rows[text] = [value / total for value in row]
        if "-" in text and min(row) < 0:
            raise ValueError
    return rows
