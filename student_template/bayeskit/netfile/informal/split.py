"""One way to split a line into its labels and its cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bayeskit.netfile.informal.labels import Label

type Role = Literal["row", "statement", "case", "otherwise"]
"""What a line is. It decides what happens where two lines cover the same row."""


@dataclass(frozen=True)
class Split:
    line: int
    text: str
    labels: Sequence[Label]
    rest: str
    each: bool
    """Whether the line gives its number to each of several states."""

    @property
    def call(self) -> Label | None:
        return next((each for each in self.labels if each.kind == "call"), None)

    @property
    def has_bar(self) -> bool:
        return bool(self.call and self.call.given)

    @property
    def is_statement(self) -> bool:
        """Whether it has the form `P(...) = number`, and so needs no header."""
        if not (call := self.call) or any(
            not each.variable for each in self.labels if each is not call
        ):
            return False
        return self.text[call.end :].lstrip()[:1] in ("=", "≈", ":", "i")

    @property
    def listed(self) -> Sequence[Label]:
        """The states of `P(Low, Medium, High) = ...`."""
        return self.call.asked if self.call and len(self.call.asked) > 1 else ()

    @property
    def role(self) -> Role:
        given = self.call.given if self.call else ()
        if any(each.kind == "else" for each in (*self.labels, *given)):
            return "otherwise"
        if re.match(r"(?:if|when)\b", self.text, re.IGNORECASE):
            return "case"
        return "statement" if self.is_statement else "row"

    def flattened(self, own: str, is_wide: bool) -> list[Label] | None:
        """The labels, with those inside `P(...)` among them."""
        outer = [each for each in self.labels if each.kind not in ("call", "value")]
        if any(each.kind in ("total", "note") for each in outer):
            return None
        # In `1 - P(A)` the 1 is not a state.
        if self.call and any(each.kind == "dash" for each in outer):
            return None
        if sum(each.kind == "call" for each in self.labels) > 1:
            return None
        return [*self._inner(own, outer, is_wide)] if self._is_about(own) else None

    def _is_about(self, own: str) -> bool:
        asked = self.call.asked if self.call else ()
        return all(
            each.variable in (None, own) and each.kind in ("name", "state") for each in asked
        )

    def _inner(self, own: str, outer: list[Label], is_wide: bool) -> Iterator[Label]:
        # Alone, the variable's name only says whose number follows.
        has_state = any(each.spans and not each.variable for each in outer)
        yield from (
            each
            for each in outer
            if not (each.is_bare and each.variable == own) or (is_wide and not has_state)
        )
        if not (call := self.call):
            return
        # In `P(A | B): T 0.6`, B says only what the T is about.
        is_general = is_wide or any(not each.variable and each.kind != "any" for each in outer)
        named = {each.variable for each in outer}
        yield from (
            each
            for each in call.given
            if not (each.is_bare and (is_general or each.variable in named))
        )
        if len(call.asked) == 1 and not call.asked[0].is_bare:
            yield replace(call.asked[0], variable=own)
