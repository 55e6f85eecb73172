"""Reading a whole file, and then checking each line that was left over."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from math import isnan

from bayeskit.netfile.blocks import Block, Fault, split_lines
from bayeskit.netfile.informal.filling import read_any_table
from bayeskit.netfile.informal.remarks import could_matter, is_prose, numbers_in
from bayeskit.netfile.informal.sections import Sections, read_sections
from bayeskit.netfile.informal.words import Words
from bayeskit.netfile.variables import NetworkError, Variable, VariableReader
from bayeskit.text.names import true_state

_RULE = re.compile(r"\b(?:OR|AND|(?i:iff?|when(?:ever)?|unless|deterministic|logical|same))\b")
_ADVICE = (
    "this line may change the network, and could not be read as part of it. Put a number in a row "
    "like P(A=1 | B=0) = 0.25, and an arc in a 'parents:' line. Start a remark with #."
)


def read_informally(
    text: str, origin: str, expected: Mapping[str, tuple[str, ...]], room: int, own_names: bool
) -> tuple[dict[str, Variable], list[Fault], list[Fault]]:
    """The variables, the faults that belong to none of them, and the remarks."""
    sections = read_sections(text, expected, own_names)
    reader = VariableReader(origin, expected, room, partial(read_any_table, words=sections.words))
    variables = reader.read(list(sections.blocks.values()))
    left = [Fault(line.number, _ADVICE, line.text) for line in sections.remarks] + reader.ignored
    return _checked(variables, left, sections, split_lines(text), origin)


def read_fragments(
    text: str, blocks: list[Block], left: list[Fault], reader: VariableReader
) -> tuple[dict[str, Variable], list[Fault], list[Fault]]:
    """As `read_informally`, for the blocks of a file that has fragments."""
    variables = reader.read(blocks)
    sections = Sections(Words({name: each.states for name, each in variables.items()}))
    return _checked(variables, left + reader.ignored, sections, split_lines(text), reader.origin)


def _checked(
    variables: dict[str, Variable],
    left: Sequence[Fault],
    sections: Sections,
    lines: Sequence[str],
    origin: str,
) -> tuple[dict[str, Variable], list[Fault], list[Fault]]:
    """A line that could matter makes the tables that it may be about uncertain."""
    parents = {name: each.parents or () for name, each in variables.items()}
    numbers = cache(lambda names: _numbers([variables[name] for name in names or variables]))
    doubts: dict[str, list[NetworkError]] = {}
    faults, remarks = [], []
    for fault in {(each.line, each.text): each for each in left}.values():
        text = fault.text or lines[fault.line - 1]
        named = _named(text, sections.words)
        homes = sections.homes.get(fault.line, [])
        present = tuple(name for name in named if name in variables)
        is_unfinished = len(present) < len(named) or any(
            variables[name].blank for name in (*present, *homes)
        )
        is_harmless = fault.is_working or not could_matter(
            text, named, parents, partial(numbers, present)
        )
        if is_harmless and not (is_unfinished and (numbers_in(text) or _RULE.search(text))):
            remarks.append(fault)
            continue
        is_row = fault.text and not is_prose(text, len(named))
        doubt = Fault(fault.line, fault.cause if is_row else _ADVICE)
        about = homes if not present or set(present) & set(homes) else present
        for name in about:
            doubts.setdefault(name, []).append(NetworkError(origin, doubt.line, doubt.cause))
        if not about:
            faults.append(doubt)
    # A line that belongs to no variable may be about any of them.
    everywhere = [NetworkError(origin, each.line, each.cause) for each in faults[:1]]
    for name, own in variables.items():
        if errors := doubts.get(name) or (everywhere if own.table else []):
            first, *further = [*([] if own.blank else own.errors), *errors]
            variables[name] = replace(
                own, table=None, error=first, further=tuple(further), blank=False
            )
    return variables, faults, remarks


def _named(text: str, words: Words) -> list[str]:
    # The word "a" is not the variable A.
    typed = [word for word in re.findall(r"\w+", text) if len(word) > 1 or word.isupper()]
    return [name for name in dict.fromkeys(map(words.variable, typed)) if name]


def _numbers(variables: Sequence[Variable]) -> list[float]:
    """Their tables' numbers, sorted. Of true and false, only the chance of true counts."""
    values: set[float] = set()
    for each in {id(each.table): each for each in variables}.values():
        true = true_state(each.states)
        values.update((each.table or ())[slice(None) if true is None else slice(true, None, 2)])
    return sorted(value for value in values if not isnan(value))
