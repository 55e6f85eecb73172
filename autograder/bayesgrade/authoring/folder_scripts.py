"""Calls one function of a Python file in the assignment's folder."""

from collections.abc import Callable, Sequence

from bayesgrade.authoring.code.own_code import errors_in_script, run_script
from bayesgrade.authoring.code.stubs import Script
from bayesgrade.authoring.source import Source
from bayeskit.text.names import nearest


def call_script[T](
    source: Source,
    file: str,
    function: str,
    arguments: Sequence[object],
    read: Callable[[object], T],
    question: str = "",
) -> T:
    """`read` checks the result. What it raises is reported at the function's line."""
    script = Script(str(source.path(file)), source.text(file, question))
    if function not in (defined := script.functions()):
        cause = f"{file} has no function {function}.{nearest(function, defined)}"
        raise source.error(question, cause, "function" if question else file)
    call = getattr(run_script(script, "_computed", {}), function)
    with errors_in_script(script.path, defined[function].lineno):
        return read(call(*arguments))
