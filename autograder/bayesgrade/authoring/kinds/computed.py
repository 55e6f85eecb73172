"""`kind = "computed"`: numbers that a function of the instructor's works out at each build."""

from collections.abc import Mapping
from math import isfinite
from numbers import Real
from typing import Annotated

import msgspec

from bayesgrade.authoring.folder_scripts import call_script
from bayesgrade.authoring.kinds import Entry, EntryTraits, Marks, Part, number
from bayesgrade.authoring.source import Source


class Spec(Entry, tag="computed", kw_only=True):
    marks: Marks
    script: str
    function: str
    data: tuple[str, ...] = ()
    decimals: number.Digits | None = None
    figures: Annotated[int, msgspec.Meta(ge=1, le=12)] | None = None
    tolerance: Annotated[float, msgspec.Meta(ge=0)] = 0.0


TRAITS = EntryTraits(data_are_files=True)


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    texts = [source.text(name, id) for name in spec.data]
    value = call_script(source, spec.script, spec.function, texts, _numbers, id)
    literal = number.Spec(
        title=spec.title,
        marks=spec.marks,
        value=value,
        decimals=spec.decimals,
        figures=spec.figures,
        tolerance=spec.tolerance,
    )
    return number.compile_question(id, literal, source)


def _numbers(result: object) -> float | dict[str, float | str]:
    if isinstance(result, Mapping) and result:
        return {str(label): _number(each) for label, each in result.items()}
    return _number(result)


def _number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not isfinite(value):
        raise TypeError(f"return a finite number, or a dict of them by label, not {value!r:.60}")
    return float(value)
