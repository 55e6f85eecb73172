"""A topic made of the instructor's solution.py, and cases.py if there is one."""

import ast
import sys
from collections.abc import Mapping
from copy import replace
from keyword import iskeyword
from types import ModuleType
from typing import Any

from bayesgrade.authoring.code.blanking import Definition, defined_by, make_stub
from bayesgrade.authoring.code.own_code import checked_group, checked_variation, run_script
from bayesgrade.authoring.code.stubs import Script, check_signatures
from bayesgrade.authoring.code.topic import SOLUTION, Topic
from bayesgrade.authoring.kinds import traits_of
from bayesgrade.authoring.kinds._suite_files import all_test_files, mentioned_names
from bayesgrade.authoring.schema import Code
from bayesgrade.authoring.source import Source
from bayeskit.text.names import nearest
from bayesref.cases import Group, Task
from bayesref.mistakes import Variation

CASES = "cases.py"
_TAKEN = {"bayesgrade", "bayeskit", "bayesref", "cases", "check", "numpy", "pandas", "solution"}


def own_topic(code: Code, source: Source, questions: Mapping[str, Mapping[str, Any]]) -> Topic:
    name = code.module
    if name in _TAKEN or name in sys.stdlib_module_names or iskeyword(name):
        cause = f"Python or the kit already uses the name {name}. Call the module something else"
        raise source.error("", cause, "module")
    solution = replace(_script(source, SOLUTION), seconds=code.seconds)
    functions = [id for id, table in questions.items() if traits_of(table).id_is_function]
    tests = all_test_files(source, questions, name)
    asked = {*functions, *mentioned_names(source, tests)}
    body = solution.tree().body
    defined = [each for node in body for each in defined_by(node)]
    for id in functions:
        if id not in defined:
            raise source.error(id, f"{SOLUTION} has no such function.{nearest(id, defined)}")
    if (source.folder / f"{name}.py").exists():
        stub = _script(source, f"{name}.py")
        _check_own_stub(stub, solution, [asked, *({id} for id in functions)])
    else:
        stub = make_stub(solution, asked)
    # A suite's solution may be a script that waits for input, and need not run here.
    model = run_script(solution, name, {}) if functions else ModuleType(name)
    tasks, variations = _cases(source, model, functions, code.seconds)
    written = [node.name for node in body if isinstance(node, Definition) and node.name in asked]
    return Topic(
        stub,
        solution,
        vars(model),
        tasks,
        variations,
        own=True,
        asked=tuple(dict.fromkeys(written)),
        secret=(CASES, *tests),
        frames=code.factors == "pandas",
    )


def _cases(
    source: Source, model: ModuleType, functions: list[str], seconds: float
) -> tuple[dict[str, Task], tuple[Variation, ...]]:
    tasks = dict.fromkeys(functions, Task(()))
    if not functions or not (source.folder / CASES).exists():
        return tasks, ()
    script = replace(_script(source, CASES), seconds=seconds)
    found = vars(run_script(script, "cases", {model.__name__: model, "solution": model}))
    line, given = script.line_of("TASKS"), found.get("TASKS")
    if not isinstance(given, dict) or not all(map(_is_task, given.values())):
        raise script.error(line, 'it needs TASKS = {"function": Task((Group(...), ...))}')
    for name, task in given.items():
        if name not in vars(model):
            near = nearest(str(name), functions)
            raise script.error(line, f"{SOLUTION} has no function {name}.{near}")
        if len({group.title for group in task.groups}) < len(task.groups):
            raise script.error(line, f"two groups of {name} have the same title")
        if name in tasks:
            groups = tuple(checked_group(group, script) for group in task.groups)
            tasks[name] = Task(groups, tuple(task.uses))
    variations = found.get("VARIATIONS", ())
    if not isinstance(variations, list | tuple) or {*map(type, variations)} - {Variation}:
        raise script.error(script.line_of("VARIATIONS"), "VARIATIONS is a tuple of Variation")
    return tasks, tuple(checked_variation(each, script) for each in variations)


def _is_task(task: object) -> bool:
    groups = task.groups if isinstance(task, Task) else None
    return isinstance(groups, list | tuple) and all(isinstance(each, Group) for each in groups)


def _check_own_stub(stub: Script, solution: Script, questions: list[set[str]]) -> None:
    """A folder made for another autograder often keeps its solution under the module's name."""
    check_signatures(stub, solution)
    given, body = {*map(ast.dump, stub.tree().body)}, solution.tree().body
    answers = [{ast.dump(n) for n in body if names & {*defined_by(n)}} for names in questions]
    if stub.text == solution.text or any(each and each <= given for each in answers):
        cause = f"this would be handed out as the stub, but it holds the code of {SOLUTION}"
        raise stub.error(1, f"{cause}. Delete it, and the build will write a stub")


def _script(source: Source, name: str) -> Script:
    return Script(str(source.folder / name), source.text(name))
