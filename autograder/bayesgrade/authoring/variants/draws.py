"""Draws values from the secret seed, looking for sound variants that share no answer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from bayesgrade.authoring.compiling import Compiled, with_values
from bayesgrade.authoring.parameters import Value, Values, options
from bayesgrade.authoring.variants.overlap import Answers, Numbers
from bayesgrade.authoring.variants.soundness import Standard
from bayesgrade.errors import UserError
from bayesgrade.progress import with_progress

MOST_VARIANTS = 2000
MOST_REJECTED = 200
"""How many draws for one variant may be unsound."""
MOST_COMPARED = 60
"""How many draws are compared in search of one that shares no answer."""
FEW_COMPARED = 8
"""The same, once the ranges have proved too narrow for that."""
_PROBES = 3
"""A number that is the same in this many draws is taken not to vary."""


def draw(usual: Compiled, names: Sequence[str], label: str, count: int) -> Iterator[Compiled]:
    """Variants with other values of these parameters. `label` tells one draw from another.

    Asking for more never changes the earlier ones. When the ranges run out, variants repeat.
    """
    search, found = _Search(usual, names, label, count), list[Values]()
    while len(found) < count and (variant := search.next_variant(len(found) + 1)):
        found.append(variant.source.values)
        yield variant
    if not found:
        why = search.reasons.most_common(1)[0][0]
        cause = (
            f"no usable numbers could be drawn. Most draws were rejected because {why}\n"
            "Widen the ranges, or build with --usual."
        )
        raise usual.source.error("", cause, "[parameters")
    for at in range(len(found), count):
        yield with_values(usual, found[at % len(found)])


def check_marks(usual: Compiled, variant: Compiled) -> None:
    one, other = ([(q.id, q.kind, q.marks) for q in it.suite.questions] for it in (usual, variant))
    if one != other:
        cause = "parameters may not change how many marks a question has"
        raise usual.source.error("", cause, "[parameters")


@dataclass(frozen=True)
class _Candidate:
    compiled: Compiled
    numbers: Numbers


class _Search:
    def __init__(self, usual: Compiled, names: Sequence[str], label: str, count: int) -> None:
        self.usual, self.label, self.count = usual, label, count
        self.ranges = {name: options(usual.assignment.parameters[name]) for name in names}
        self.standard, self.answers = Standard(usual), Answers(usual, count)
        self.reasons: Counter[str] = Counter()
        self.uses: Counter[tuple[str, Value]] = Counter()
        self.spent: set[tuple[Value, ...]] = set()
        """The draws that are in use or unsound."""
        self.built = 0
        # What a full search could not avoid is not searched for again. This keeps the time linear.
        self.stay_usual = np.zeros_like(self.answers.varying)
        self.shared_marks = 0.0

    def next_variant(self, number: int) -> Compiled | None:
        best: _Candidate | None = None
        compared, give_up = 0, self.reasons.total() + MOST_REJECTED
        patience = FEW_COMPARED if self.shared_marks else MOST_COMPARED
        tried: set[tuple[Value, ...]] = set()
        attempts: Iterable[int] = range(5 * MOST_REJECTED)
        if self.count == 1:
            attempts = with_progress(iter(attempts), "Choosing numbers", "draws")
        for attempt in attempts:
            values = self._values(number, attempt, best)
            if (key := tuple(values.values())) in self.spent or key in tried:
                continue
            tried.add(key)
            outcome = self._tried(values, best)
            if isinstance(outcome, str):
                self.reasons[outcome] += 1
                self.spent.add(key)
            else:
                best, compared = outcome, compared + 1
            if best and (compared >= patience or self._is_good_enough(best)):
                break
            if self.reasons.total() >= give_up:
                break
        if best:
            self._keep(best)
        return best.compiled if best else None

    def _values(self, number: int, attempt: int, best: _Candidate | None) -> dict[str, Value]:
        values = dict(self.usual.source.usual)
        for name, span in self.ranges.items():
            # A generator for each parameter, so that adding one leaves the others as they were.
            random = self.usual.source.random(f"{self.label} {number} {attempt} {name}", True)
            if best and attempt % 2 and random.random() < 0.7:
                # With many answers, changing part of a good draw finds a better one sooner.
                values[name] = best.compiled.source.values[name]
            elif span.count == 1:
                values[name] = span.value(0)
            else:
                # The least used values may all be unsound, so some attempts take any value.
                values[name] = self._least_used(name, random, 1 if attempt % 4 == 2 else 30)
        return values

    def _least_used(self, name: str, random: Random, among: int) -> Value:
        span, found = self.ranges[name], list[Value]()
        while len(found) < among and (not found or self.uses[name, found[-1]]):
            if (value := span.draw(random)) != span.usual:
                found.append(value)
        return min(found, key=lambda value: self.uses[name, value])

    def _tried(self, values: Values, best: _Candidate | None) -> _Candidate | str:
        """The better of these values and `best`, or why they are unsound."""
        try:
            compiled = with_values(self.usual, values)
        except UserError as error:
            return f"it did not build: {error}"
        check_marks(self.usual, compiled)
        new = _Candidate(compiled, self.answers.of(compiled))
        self.answers.observe(new.numbers)
        self.built += 1
        varying = self.answers.varying
        if values == self.usual.source.usual or (
            varying.any() and (self.answers.as_usual(new.numbers) == varying).all()
        ):
            return "its answers were those of the usual version."
        if best and self._cost(best) <= self._cost(new):
            return best
        flaw = self.standard.flaw(compiled)
        return f"{flaw}." if flaw else new

    def _cost(self, candidate: _Candidate) -> tuple[int, float]:
        """The usual answers are public, so sharing one of those is worst."""
        as_usual = self.answers.as_usual(candidate.numbers) & ~self.stay_usual
        return int(as_usual.sum()), self.answers.most_shared(candidate.numbers)

    def _is_good_enough(self, candidate: _Candidate) -> bool:
        sure = self.built >= _PROBES or self.answers.varying.all()
        return bool(sure) and self._cost(candidate) <= (0, self.shared_marks)

    def _keep(self, chosen: _Candidate) -> None:
        values = chosen.compiled.source.values
        self.stay_usual |= self.answers.as_usual(chosen.numbers)
        self.shared_marks = max(self.shared_marks, self.answers.most_shared(chosen.numbers))
        self.answers.add(chosen.numbers)
        self.uses.update(values.items())
        self.spent.add(tuple(values.values()))
