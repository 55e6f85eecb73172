"""A variable's parents, from every place that gives them: a list, arrows, or its own table."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from bayeskit.netfile.blocks import Block, Fault, Line, split_names
from bayeskit.netfile.informal.remarks import numbers_in
from bayeskit.netfile.informal.sentences import conditions_in
from bayeskit.netfile.informal.statements import variables_in
from bayeskit.netfile.informal.words import Words


@dataclass
class Parents:
    arrows: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each variable, the line of the arrow from each parent."""
    known: dict[str, set[str]] = field(default_factory=dict)
    """Each variable's parents, as far as the lines above give them."""

    def note(self, name: str, parents: Sequence[str]) -> None:
        self.known.setdefault(name, set()).update(each for each in parents if each != name)

    def add_arrow(self, source: str, target: str, line: int) -> None:
        self.arrows.setdefault(target, {}).setdefault(source, line)
        self.note(target, [source])

    def add_list(self, block: Block, names: Sequence[str], line: int) -> None:
        before = _listed(block)
        if before is None:
            block.fields["parents"] = Line(line, written(names))
            self.note(block.name, names)
        elif set(split_names(before.text)) != set(split_names(written(names))):
            cause = f"{block.name} has other parents on line {before.number}."
            block.faults.append(Fault(line, f"{cause} Keep one 'parents:' line."))

    def settle(self, block: Block, words: Words) -> None:
        """Check the block's list against the arrows, or else give it one."""
        arrows = self.arrows.get(block.name, {})
        has_rows = "rule" not in block.fields and not any(
            line.text.startswith("same as") for line in block.body
        )
        if listed := _listed(block):
            names = set(split_names(listed.text))
            if extra := [name for name in arrows if name not in names]:
                cause = (
                    f"there is an arrow from {extra[0]} to {block.name}, but line {listed.number} "
                    "does not list that parent. Remove the arrow, or add the parent."
                )
                block.faults.append(Fault(arrows[extra[0]], cause))
        elif arrows:
            block.fields["parents"] = Line(min(arrows.values()), written(list(arrows)))
        elif has_rows:
            named = (name for line in block.body for name in _named(line.text, words))
            # If an arrow makes B a child of A, then `P(A | B)` is a result and not A's table.
            parents = [
                name
                for name in dict.fromkeys(named)
                if name != block.name and block.name not in self.arrows.get(name, ())
            ]
            if parents or any(numbers_in(line.text) or "=" in line.text for line in block.body):
                block.fields["parents"] = Line(block.line, written(parents))


def written(names: Sequence[str]) -> str:
    """A list of names as the documented format has it."""
    if len(names) == 1 and re.fullmatch(r"\w+(?: \w+)+", names[0]):
        # It may be several names that are separated by spaces.
        return names[0]
    return ", ".join(json.dumps(name, ensure_ascii=False) for name in names) or "none"


def _named(text: str, words: Words) -> list[str]:
    labelled = [] if text.lower().startswith("it ") else variables_in(text, words)
    return labelled + conditions_in(text, words)


def _listed(block: Block) -> Line | None:
    line = block.fields.get("parents")
    return line if line and line.text not in ("", "?") else None
