"""`kind = "computed"`: numbers that a function of the instructor's works out at each build."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real
from typing import Annotated

import msgspec

from bayesgrade.authoring.code.own_code import errors_in_script, run_script
from bayesgrade.authoring.code.stubs import Script
from bayesgrade.authoring.kinds import Entry, Marks, Part, number
from bayesgrade.authoring.source import Source
from bayeskit.text.names import nearest


class Spec(Entry, tag="computed", kw_only=True):
    marks: Marks
    script: str
    function: str
    data: tuple[str, ...] = ()
    decimals: number.Digits | None = None
    figures: Annotated[int, msgspec.Meta(ge=1, le=12)] | None = None
    tolerance: Annotated[float, msgspec.Meta(ge=0)] = 0.0


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    script = Script(str(source.path(spec.script)), source.text(spec.script, id))
    if spec.function not in (defined := script.functions()):
        cause = f"{spec.script} has no function {spec.function}.{nearest(spec.function, defined)}"
        raise source.error(id, cause, "function")
    texts = [source.text(name, id) for name in spec.data]
    function = getattr(run_script(script, "_computed", {}), spec.function)
    with errors_in_script(script.path, defined[spec.function].lineno):
        result = function(*texts)
        if isinstance(result, Mapping) and result:
            value: float | dict[str, float | str] = {str(k): _number(v) for k, v in result.items()}
        else:
            value = _number(result)
    literal = number.Spec(
        title=spec.title,
        marks=spec.marks,
        value=value,
        decimals=spec.decimals,
        figures=spec.figures,
        tolerance=spec.tolerance,
    )
    return number.compile_question(id, literal, source)


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not isfinite(value):
        raise TypeError(f"return a finite number, or a dict of them by label, not {value!r:.60}")
    return float(value)
