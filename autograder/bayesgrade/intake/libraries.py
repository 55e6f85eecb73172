"""The libraries that marking provides, and those that a submission's code imports."""

import re
import sys
from collections.abc import Collection, Iterator
from typing import NamedTuple

from bayesgrade.intake.definitions import masked
from bayesgrade.intake.submission import Cell, Code

PROVIDED = frozendict(
    numpy="2.6",
    pandas="3.1",
    tabulate="0.10",
    pytest="9.2",
    nbformat="5.11",
    ftfy="6.3",
    msgspec="0.23",
    jinja2="3.1",
    docx2python="3.7",
)
"""What the kit's requirements.txt installs and marking has, with the oldest version of each."""
_ALWAYS = frozenset({*PROVIDED, *sys.stdlib_module_names, "__main__", "bayeskit", "check"})
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:lazy[ \t]++)?"
    r"(?:from[ \t]++([\w.]++)[ \t]++)?import\b(?:[ \t]*+\(([^()]*+)|([^;\n]*+))",
    re.M,
)


class Import(NamedTuple):
    library: str
    cell: str
    line: int


def other_libraries(code: Code, added: Collection[str] = ()) -> list[Import]:
    """The first import of each library that is neither provided, `added` nor the student's own.

    Only the main module and the modules that it may import are read.
    """
    own = {part for name in code.modules for part in name.split(".")}
    by_last_name: dict[str, list[str]] = {}
    for name in code.modules:
        by_last_name.setdefault(name.rpartition(".")[2], []).append(name)
    found: dict[str, Import] = {}
    waiting, seen = [code.main], {code.modules[code.main].path}
    while waiting:
        for cell in code.modules[waiting.pop()].cells:
            for line, module, names in _imports(cell):
                library = module.partition(".")[0]
                if library.isidentifier() and not any(library in s for s in (_ALWAYS, added, own)):
                    found.setdefault(library, Import(library, cell.label, line))
                for part in (*module.split("."), *names):
                    for name in by_last_name.pop(part, ()):
                        if (path := code.modules[name].path) not in seen:
                            seen.add(path)
                            waiting.append(name)
    return list(found.values())


def _imports(cell: Cell) -> Iterator[tuple[int, str, list[str]]]:
    """The line and the module of each import, and the names that it takes from that module."""
    line, counted = 1, 0
    for match in _IMPORT.finditer(masked(cell.text)):
        line += cell.text.count("\n", counted, match.start())
        counted = match.start()
        items = (match[2] or match[3] or "").split(",")
        names = [words[0] for item in items if (words := item.split())]
        if match[1]:
            yield line, match[1], names
        else:
            yield from ((line, name, []) for name in names)
