"""Loads the topic that `[code]` names: one that we ship, or the instructor's own."""

import re
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from bayesgrade import shipped
from bayesgrade.authoring.code.stubs import Script, check_signatures, for_frames
from bayesgrade.authoring.code.topic import SOLUTION, Topic
from bayesgrade.authoring.kinds._suite_files import all_test_files, mentioned_names
from bayesgrade.authoring.schema import Code
from bayesgrade.authoring.source import Source
from bayeskit.text.names import nearest
lazy from bayesgrade.authoring.own_topic import own_topic


def shipped_modules() -> dict[str, tuple[str, ...]]:
    """The functions of each of the course's modules."""
    cases = shipped.package_folder("bayesref") / "cases"
    return {
        path.stem: tuple(re.findall(r"^def (\w+)", path.read_text(encoding="utf-8"), re.M))
        for path in sorted(shipped.TEMPLATE.glob("*.py"))
        if path.stem != "__init__" and (cases / path.name).exists()
    }


def load_topic(code: Code, source: Source, questions: Mapping[str, Mapping[str, Any]]) -> Topic:
    if (source.folder / SOLUTION).exists():
        return own_topic(code, source, questions)
    name, known = code.module, shipped_modules()
    if name not in known:
        cause = f"there is no module {name}.{nearest(name, known)}"
        own = f"For a module of your own, put a {SOLUTION} in the assignment's folder."
        raise source.error("", f"{cause} The modules are {', '.join(known)}. {own}", "module")
    reference = shipped.package_folder("bayesref")
    stub, solution = _script(shipped.TEMPLATE / f"{name}.py"), _script(reference / f"{name}.py")
    if code.factors == "pandas":
        if not (reference / "frames" / f"{name}.py").exists():
            raise source.error("", f"{name} has no version for DataFrames", "factors")
        stub, solution = for_frames(stub), _script(reference / "frames" / f"{name}.py")
    if (source.folder / f"{name}.py").exists():
        stub = Script(str(source.folder / f"{name}.py"), source.text(f"{name}.py"))
    check_signatures(stub, solution)
    tests = all_test_files(source, questions, name)
    tested = mentioned_names(source, tests)
    return Topic(
        stub,
        solution,
        vars(import_module(f"bayesref.{name}")),
        import_module(f"bayesref.cases.{name}").TASKS,
        import_module(f"bayesref.mistakes.{name}").VARIATIONS,
        asked=tuple(each for each in stub.functions() if each in tested),
        secret=tuple(tests),
    )


def _script(path: Path) -> Script:
    return Script(str(path), path.read_text(encoding="utf-8"))
