"""What each `import` in the student's code would reach."""

import sys
from collections.abc import Iterable, Sequence

from bayesgrade.intake import names
from bayesgrade.intake.definitions import Definition
from bayesgrade.intake.sources import Source
from bayesgrade.intake.submission import Cell, Code, Module, Wanted

_MOST_BINDINGS = 50
_LIBRARIES = {"bayeskit", "numpy", "pandas", "__main__", *sys.stdlib_module_names}


class Imports:
    """Finds the student's modules as Python would, and then as the student evidently meant."""

    def __init__(self, sources: Sequence[Source], functions: Sequence[str]) -> None:
        self.functions = functions
        self.by_path: dict[str, Source] = {}
        """By the path without its suffix that an import would look for."""
        for source in sorted(sources, key=self._precedence):
            folder, stem = names.folder_of(source.path), names.original_stem(source.path)
            if stem == "__init__":
                self.by_path.setdefault(folder.rstrip("/"), source)
            else:
                self.by_path.setdefault(folder + stem, source)
        self.anywhere: dict[str, Source] = {}
        """By each tail of those paths, which stands in for a change to `sys.path`."""
        for path in sorted(self.by_path, key=names.depth):
            parts = path.split("/")
            for start in range(len(parts)):
                tail = parts[start:]
                if tail[0] not in _LIBRARIES and all(map(str.isidentifier, tail)):
                    self.anywhere.setdefault(".".join(tail), self.by_path[path])
        self._origins: dict[tuple[int, str], Source | None] = {}

    def _precedence(self, source: Source) -> tuple[bool, ...]:
        untouched = bool(source.kinds["stub"]) and not source.holds(self.functions)
        renamed = names.name_of(source.path) != names.original_stem(source.path) + ".py"
        return source.notebook, untouched, renamed, bool(source.written_by)

    def find(self, module: str, importer: Source) -> Source | None:
        name = module.lstrip(".")
        folder = names.folder_of(importer.path)
        for _ in range(min(len(module) - len(name) - 1, names.depth(folder))):
            folder = names.folder_of(folder[:-1])
        path = (folder + name.replace(".", "/")).rstrip("/")
        return self.by_path.get(path) or self.anywhere.get(name)

    def origin(self, source: Source, name: str, hops: int = 20) -> Source | None:
        """The file in which the work that `source` knows as `name` is written."""
        key = id(source), name
        if key not in self._origins and hops:
            self._origins[key] = None  # Modules may import each other.
            # An explicit binding is taken over a star import, wherever each stands.
            for found in (*_last(source, "*"), *_last(source, name)):
                if found.kind in ("def", "assigned", "class"):
                    self._origins[key] = source
                elif found.kind == "imported":
                    other = self.find(found.module, source)
                    original = name if found.name == "*" else found.original
                    if other and (origin := self.origin(other, original, hops - 1)):
                        self._origins[key] = origin
        return self._origins.get(key)


def _last(source: Source, name: str) -> list[Definition]:
    return source.bindings.get(name, [])[-_MOST_BINDINGS:]


def assemble(main: Source, borrowed: dict[str, Source], imports: Imports, wanted: Wanted) -> Code:
    """`borrowed`: the file from which to take each function that `main` lacks."""
    home = names.folder_of(main.path)
    beside = {
        path[len(home) :].replace("/", "."): source
        for path, source in imports.by_path.items()
        if path.startswith(home) and all(map(str.isidentifier, path[len(home) :].split("/")))
    }
    sources = imports.anywhere | beside

    def name_for(source: Source) -> str:
        name = names.original_stem(source.path)
        if not name.isidentifier() or name in _LIBRARIES or name == "__init__":
            name = wanted.module
        if any(found.module.startswith(".") for _, found in source.definitions):
            name = _in_package(source, name, imports, sources)
        while sources.setdefault(name, source) is not source:
            name += "_"
        return name

    main_name = name_for(main)
    taken = tuple(
        Cell(f"{function}, from {other.path}", f"from {name_for(other)} import {function}\n")
        for function, other in borrowed.items()
    )
    distinct = {id(source): source for source in sources.values()}
    runnable = {key: _runnable(source, imports) for key, source in distinct.items()}
    modules = {name: runnable[id(source)] for name, source in sources.items()}
    modules[main_name] = Module(main.path, modules[main_name].cells + taken)
    return Code(main_name, modules)


def _in_package(source: Source, name: str, imports: Imports, sources: dict[str, Source]) -> str:
    """A dotted name under which a module's relative imports work, whatever its folder is called."""
    for path, other in imports.by_path.items():
        sources.setdefault(_dotted(path.split("/")), other)
    folders = source.path.split("/")[:-1]
    return _dotted(folders if names.stem_of(source.path) == "__init__" else [*folders, name])


def _dotted(parts: Iterable[str]) -> str:
    plain = ("".join(c if c.isalnum() else "_" for c in part) for part in parts if part)
    return ".".join(["submission", *(p if p.isidentifier() else "_" + p for p in plain)])


def _runnable(source: Source, imports: Imports) -> Module:
    """With each stub that would replace real work renamed, so that no line moves."""
    stubs: dict[str, list[int]] = {}
    worked: set[str] = set()
    for cell, found in source.definitions:
        if found.kind != "stub":
            worked.add(found.name)
        elif (
            found.name in imports.functions
            and not worked.isdisjoint((found.name, "*"))
            and imports.origin(source, found.name)
        ):
            stubs.setdefault(cell.label, []).append(cell.text.index("def", found.start) + 4)
    cells = []
    for cell in source.cells:
        cuts = stubs.get(cell.label, [])
        pieces = (cell.text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))
        cells.append(Cell(cell.label, "_stub_".join(pieces)))
    return Module(source.path, tuple(cells))
