"""Warns about each library that the code imports and that marking does not provide."""

from collections.abc import Sequence
from importlib.util import find_spec

from bayesgrade.intake.libraries import other_libraries
from bayesgrade.intake.submission import Code
from bayesgrade.sandbox import limits
from bayesgrade.sandbox.accidents import OURS, not_allowed
from bayesgrade.sandbox.runner import Notice
from bayesgrade.suite import Rules
from bayesgrade.wording import listed


def usable_libraries(rules: Rules) -> list[str]:
    """The ones to tell students about."""
    names = ("bayeskit", "numpy", "pandas", *rules.libraries)
    return [name for name in names if name not in rules.forbidden]


def with_library_notices(notices: Sequence[Notice], code: Code, rules: Rules) -> tuple[Notice, ...]:
    """In the order of the source. A warning replaces the notice that its line was skipped."""
    allowed = listed([*usable_libraries(rules), "Python's standard library"])
    warnings = {}
    for library, cell, line in other_libraries(code, rules.libraries)[: limits.NOTICES]:
        text = (
            f"{library[:60]} is not one of this assignment's libraries, or a file that you handed "
            f"in, so code that needs it can fail in marking. You can import {allowed}."
        )
        if library in (*OURS, *rules.forbidden):
            text = f"This import fails, because {not_allowed(library)}."
        warnings[library] = Notice(text, cell, line)
    lines = {(each.cell, each.line) for each in warnings.values()}
    kept = [each for each in notices if (each.cell, each.line) not in lines]
    cells = [cell.label for module in code.modules.values() for cell in module.cells]
    order = {label: at for at, label in enumerate(cells)}
    return tuple(
        sorted(
            [*warnings.values(), *kept],
            key=lambda each: (order.get(each.cell, len(cells)), each.line),
        )
    )


def missing_libraries(code: Code, rules: Rules) -> list[str]:
    """For staff: the libraries that the code imports and that this machine does not have."""
    names = [each.library for each in other_libraries(code, (*OURS, *rules.forbidden))][
        : limits.NOTICES
    ]
    if missing := [name[:60] for name in names if not find_spec(name)]:
        return [f"The code imports {listed(missing)}, which this machine does not have."]
    return []
