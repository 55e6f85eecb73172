"""Which numbers in one variant's answers would also pass in another's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bayesgrade.authoring.compiling import Compiled

type Numbers = NDArray[np.float64]
"""Two rows, with a column for each number: its value and its margin."""
type Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Variety:
    """How different some variants are. Only the numbers that vary are counted."""

    in_every_number: int
    """How many of them differ from each other in every number."""
    in_some_number: int
    closest: tuple[tuple[int, int], ...]
    """A few of the pairs of variants that share the most marks, from 1."""
    as_usual: tuple[str, ...]
    """The questions in which a number of the usual version passes for some variant."""


class Answers:
    """The numbers of the usual version and of each variant so far.

    Verdicts and choices have too few values to differ between all variants, and are left out.
    """

    def __init__(self, usual: Compiled, count: int) -> None:
        parts = [part for part in usual.parts if part.question.marks]
        self._sizes = {part.question.id: len(part.numbers) for part in parts}
        self._ids = [id for id, size in self._sizes.items() for _ in range(size)]
        self._marks = np.array(
            [usual.source.parts[id].question.marks / self._sizes[id] for id in self._ids]
        )
        self._usual = self.of(usual)
        # A table's entry near 1 hardly moves. The small entries in its row decide the row's marks.
        in_table = np.array([bool(usual.source.parts[id].network) for id in self._ids], bool)
        self._counted = ~(in_table & (self._usual[0] > 0.99))
        self._variants = np.empty((count, 2, len(self._ids)))
        self._count = 0
        self.varying: Flags = np.zeros(len(self._ids), bool)
        """The numbers that some draw has changed, however little."""

    def of(self, compiled: Compiled) -> Numbers:
        columns = []
        for id, size in self._sizes.items():
            found = [(each.value, each.margin) for each in compiled.source.parts[id].numbers]
            columns += [*found, *[(np.nan, 0)] * size][:size]
        return np.array(columns, float).reshape(-1, 2).T

    def observe(self, numbers: Numbers) -> None:
        same = np.isclose(numbers[0], self._usual[0], rtol=1e-9, atol=1e-12)
        self.varying |= ~same & self._counted

    def add(self, numbers: Numbers) -> None:
        self.observe(numbers)
        self._variants[self._count] = numbers
        self._count += 1

    def as_usual(self, numbers: Numbers) -> Flags:
        """For each varying number, whether one answer could pass here and in the usual version."""
        return self._shared(numbers, self._usual)

    def most_shared(self, numbers: Numbers) -> float:
        """About how many marks the closest variant so far shares with these numbers."""
        shared = self._shared(numbers, self._variants[: self._count])
        return round(float((shared @ self._marks).max(initial=0)), 9)

    def variety(self) -> Variety:
        variants = self._variants[: self._count]
        apart: list[int] = []
        different, pairs = 0, []
        for at, numbers in enumerate(variants):
            shared = self._shared(numbers, variants[:at])
            if not shared[apart].any():
                apart.append(at)
            if not (shared == self.varying).all(axis=1).any():
                different += 1
            if shared.any():
                marks = shared @ self._marks
                pairs.append((float(marks.max()), int(marks.argmax()) + 1, at + 1))
        closest = tuple((one, other) for _, one, other in sorted(pairs, reverse=True)[:3])
        as_usual = self._shared(self._usual, variants).any(axis=0)
        ids = dict.fromkeys(id for id, flag in zip(self._ids, as_usual, strict=True) if flag)
        return Variety(min(len(apart), different), different, closest, tuple(ids))

    def _shared(self, one: Numbers, others: Numbers) -> Flags:
        close = abs(others[..., 0, :] - one[0]) <= others[..., 1, :] + one[1]
        return np.asarray(close & self.varying)
