"""Runs a submission's modules one statement at a time, passing over those that fail."""

import ast
import builtins
import linecache
import os
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple, NoReturn
lazy import asyncio

from bayesgrade.intake.submission import Cell, Code, Module
from bayesgrade.sandbox.accidents import accident, skipped
from bayesgrade.sandbox.runner import Notice
from bayesgrade.sandbox.worker.compiled import Compiled, Statement, compile_cell
from bayesgrade.sandbox.worker.restrictions import refuse_import
from bayesgrade.sandbox.worker.statements import Broken

_OURS = ("bayesgrade", "bayeskit", "bayesref", "check", "numpy", "pandas")
"""A file of the student's with such a name is never imported."""


class Step(NamedTuple):
    """A top-level statement."""

    cell: str
    place: int
    line: int
    imports: bool


@dataclass(frozen=True)
class BrokenFunction:
    """Takes the name of a function that has a syntax error."""

    notice: Notice

    def __call__(self, *arguments: object, **named: object) -> NoReturn:
        raise SyntaxError(str(self.notice))


def keeping_depth(function: Callable[..., object], *arguments: object) -> object:
    """Call student code, which may raise the recursion limit but not leave it lower."""
    depth = sys.getrecursionlimit()
    try:
        return function(*arguments)
    finally:
        if sys.getrecursionlimit() < depth:
            sys.setrecursionlimit(depth)


class Loader:
    """The finder and loader of one submission's modules. A process holds one at a time."""

    def __init__(
        self,
        code: Code,
        folder: str,
        forbidden: Sequence[str] = (),
        *,
        absent: Sequence[str] = (),
        skip: Collection[tuple[str, int]] = (),
        definitions_only: bool = False,
        announce: Callable[[Step | None], None] = lambda step: None,
        passing: tuple[type[BaseException], ...] = (),
    ) -> None:
        """`folder` holds the submission's files. `skip` lists steps by cell and place, `announce`
        hears which step is running, and the exceptions in `passing` are not the student's.
        The libraries in `absent` seem not to be installed."""
        self.notices: list[Notice] = []
        self.namespaces: list[dict[str, Any]] = []
        self._absent = absent
        self._code, self._folder, self._forbidden = code, folder, forbidden
        self._skip, self._definitions_only = skip, definitions_only
        self._announce, self._passing = announce, passing
        self._modules = {
            name: module
            for name, module in code.modules.items()
            if name == code.main or name.partition(".")[0] not in (*_OURS, *forbidden)
        }
        self._packages = {
            name[:at] for name in self._modules for at, mark in enumerate(name) if mark == "."
        }
        self._labels: dict[str, str] = {}
        self._displaced: dict[str, ModuleType | None] = {}
        self._running: Step | None = None

    def load(self) -> ModuleType:
        """Run the main module. The others run when they are imported."""
        for finder in list(sys.meta_path):
            if isinstance(finder, Loader):
                finder.unload()
        for name in (*self._modules, *self._packages, "check"):
            if name not in sys.builtin_module_names and name != "__main__":
                self._displaced[name] = sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)
        sys.modules["check"] = _idle_check()
        # Jupyter does the same, and work that began as a notebook relies on it.
        vars(builtins).setdefault("display", _display)
        main = module_from_spec(ModuleSpec(self._code.main, self))  # type: ignore[arg-type]
        if self._code.main == "__main__":
            main.__name__ = "submission"
        sys.modules[main.__name__] = main
        if _is_notebook(self._modules[self._code.main]):
            main.__name__ = "__main__"
        self._run(self._modules[self._code.main], vars(main))
        return main

    def unload(self) -> None:
        sys.meta_path.remove(self)
        for name, module in self._displaced.items():
            sys.modules.pop(name, None)
            if module:
                sys.modules[name] = module

    def cell_of(self, frame: FrameType) -> str:
        return self._labels.get(frame.f_code.co_filename, "")

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        # As in Python itself, a folder with no __init__.py does not hide a library of its name.
        bare = name in self._packages and name not in sys.stdlib_module_names
        if name in self._modules or bare:
            return ModuleSpec(name, self, is_package=self._is_package(name))  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self._modules:
            self._run(self._modules[module.__name__], vars(module))

    def _is_package(self, name: str) -> bool:
        return name in self._packages or self._modules[name].path.endswith("__init__.py")

    def _run(self, module: Module, namespace: dict[str, Any]) -> None:
        self.namespaces.append(namespace)
        namespace["__file__"] = os.path.join(self._folder, module.path)
        if self._forbidden or self._absent:
            namespace["__builtins__"] = {**vars(builtins), "__import__": self._import}
        found = []
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if _is_notebook(module) else 0
        for cell in module.cells:
            compiled = self._compiled(module, cell, flags)
            flags = compiled.flags
            found += [(cell.label, statement) for statement in compiled.statements]
            for broken in compiled.broken:
                self._note_broken(broken, cell.label, namespace)
        waiting = [(label, statement) for label, statement in found if not statement.supplies]
        outer = self._running
        # A statement that needs a name from further down gets another turn, while that helps.
        while waiting:
            failures = [(job, self._execute(*job, namespace)) for job in waiting]
            early = [(job, notice) for job, notice in failures if notice]
            if len(early) == len(waiting):
                self.notices += [notice for _, notice in early]
                break
            waiting = [job for job, _ in early]
        for label, statement in found:
            if statement.supplies and statement.supplies not in namespace:
                self._execute(label, statement, namespace)
        self._running = outer
        self._announce(outer)

    def _compiled(self, module: Module, cell: Cell, flags: int) -> Compiled:
        """Under its real file name, if it has one, for a debugger's sake."""
        filename = cell.label if _is_notebook(module) else os.path.join(self._folder, module.path)
        self._labels[filename] = cell.label
        linecache.cache[filename] = (len(cell.text), None, cell.text.splitlines(True), filename)
        return compile_cell(cell.text, filename, flags)

    def _note_broken(self, broken: Broken, cell: str, namespace: dict[str, Any]) -> None:
        what = f"`{broken.name}`" if broken.name else "This statement"
        notice = Notice(f"{what} has a syntax error: {broken.cause}.", cell, broken.line)
        self.notices.append(notice)
        if broken.name:
            namespace.setdefault(broken.name, BrokenFunction(notice))

    def _execute(self, cell: str, statement: Statement, namespace: dict[str, Any]) -> Notice | None:
        """Run a statement. Give its notice back only if it failed for want of a name."""
        if (cell, statement.place) in self._skip:
            return None
        if self._definitions_only and self._acts(statement, namespace):
            return None
        if isinstance(statement.code, Broken):
            self._note_broken(statement.code, cell, namespace)
            return None
        if not statement.inert:
            self._running = Step(cell, statement.place, statement.line, statement.imports)
            self._announce(self._running)
        try:
            keeping_depth(_run_statement, statement.code, namespace)
        except self._passing:
            raise
        except BaseException as error:
            cause = accident(error, self.cell_of).text
            notice = Notice(skipped(cause), cell, statement.line)
            if isinstance(error, NameError):
                return notice
            if notice not in self.notices[-1:]:
                self.notices.append(notice)
        return None

    def _import(self, name: str, *arguments: Any, **named: Any) -> ModuleType:
        for banned in self._forbidden:
            if f"{name}.".startswith(f"{banned}."):
                refuse_import(banned)
        if (library := name.partition(".")[0]) in self._absent:
            raise ModuleNotFoundError(f"No module named {library!r}", name=library)
        return builtins.__import__(name, *arguments, **named)

    def _acts(self, statement: Statement, namespace: dict[str, Any]) -> bool:
        """Whether a statement does more than define something, such as `LOG = getLogger()`."""
        return statement.acts or any(
            isinstance(function, FunctionType) and function.__code__.co_filename in self._labels
            for function in map(namespace.get, statement.calls)
        )


def _is_notebook(module: Module) -> bool:
    return module.path.lower().endswith(".ipynb")


def _run_statement(code: CodeType, namespace: dict[str, Any]) -> None:
    earlier = namespace.get("__annotate__")
    # Only a notebook's statement that uses `await` gives anything back.
    if waiting := eval(code, namespace):
        asyncio.run(waiting)
    if (latest := namespace.get("__annotate__")) is not earlier:
        _keep_annotations(namespace, earlier, latest)


def _keep_annotations(namespace: dict[str, Any], earlier: Any, latest: Any) -> None:
    """Python gives each annotated statement a new `__annotate__`, as if it were a whole module."""
    reached = namespace.get("__conditional_annotations__")
    parts = [*getattr(earlier, "parts", ()), (latest, reached)]

    def annotate(format: int, /) -> dict[str, object]:
        if format != 1:  # Only annotationlib.Format.VALUE. It works out the others from that.
            raise NotImplementedError
        found: dict[str, object] = {}
        for part, namespace["__conditional_annotations__"] in parts:
            found |= part(format)
        return found

    vars(annotate)["parts"] = parts
    namespace["__annotate__"] = annotate


def _display(*shown: object, **options: object) -> None:
    print(*shown, sep="\n")


def _idle_check() -> ModuleType:
    """The kit's self-test, which a submission may call, and which has nothing to do here."""

    def idle(*arguments: object, **named: object) -> None:
        return None

    module = ModuleType("check")
    vars(module).update(check=idle, main=idle)
    return module
