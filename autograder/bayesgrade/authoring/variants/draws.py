"""Draws fresh values for the parameters, and draws again until they make a usable assignment."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from random import Random

from bayesgrade.authoring.auditing import marked
from bayesgrade.authoring.compiling import Compiled, with_values
from bayesgrade.authoring.parameters import Values, options, written
from bayesgrade.authoring.parts import Part
from bayesgrade.authoring.variants.answer_numbers import Numbers, coincidences, numbers_of
from bayesgrade.errors import UserError
from bayesgrade.result import Result

MOST_VARIANTS = 2000
MOST_REJECTED = 200
"""How many draws in a row may be rejected."""
MOST_CROSS_MARKED = 5
"""How many earlier draws with the same numbers as a new one are marked against it."""


@dataclass(frozen=True)
class Draw:
    compiled: Compiled
    numbers: Numbers

    @property
    def values(self) -> Values:
        return self.compiled.source.values


def draw(usual: Compiled, term: int, count: int) -> list[Draw]:
    """The usual version, then `count` others. Asking for more never changes the earlier ones."""
    ranges = {name: options(each) for name, each in usual.assignment.parameters.items()}
    room = prod(each.count for each in ranges.values())
    if count > room:
        cause = f"the parameters allow {room} versions, not {count}. Widen their ranges."
        raise usual.source.error("", cause, "[parameters")
    draws, seen = [_drawn(usual)], {tuple(usual.source.values.values())}
    standard = _Standard(coincidences(usual, draws[0].numbers), _mistakes(usual.parts, usual))
    reasons: Counter[str] = Counter()
    for number in range(1, count + 1):
        give_up = reasons.total() + MOST_REJECTED
        for attempt in range(50 * MOST_REJECTED):
            # A generator for each parameter, so that adding one leaves the others as they were.
            values = {
                name: each.draw(Random(f"{term} {number} {attempt} {name}"))
                for name, each in ranges.items()
            }
            if tuple(values.values()) in seen:
                continue
            seen.add(tuple(values.values()))
            outcome = _tried(values, draws, standard)
            if isinstance(outcome, Draw):
                draws.append(outcome)
                break
            reasons[outcome] += 1
            if reasons.total() == give_up:
                break
        if len(draws) <= number:
            why = reasons.most_common(1)[0][0] if reasons else "its values were the usual ones"
            raise usual.source.error(
                "",
                f"found only {number - 1} usable variants of {count}; widen the ranges, or ask for "
                f"fewer. Most draws were rejected because {why}",
                "[parameters",
            )
    return draws


def check_parameters(usual: Compiled, seen_by_students: Callable[[Compiled], object]) -> None:
    """A parameter must change both the marking and what students get, or it is an error."""
    base, shown = usual.source.values, seen_by_students(usual)
    for name, parameter in usual.assignment.parameters.items():
        span = options(parameter)
        tried = dict.fromkeys(span.value(at) for at in (0, span.count - 1, span.count // 2))
        for value in (each for each in tried if each != span.usual):
            try:
                moved = with_values(usual, {**base, name: value})
            except UserError:
                continue
            marks_move = (moved.assignment.questions, moved.source.networks) != (
                usual.assignment.questions,
                usual.source.networks,
            )
            text_moves, example = seen_by_students(moved) != shown, f"{{{{ {name} }}}}"
            if marks_move and not text_moves:
                cause = f"students are never told its value. Write {example} in handout.md."
                raise usual.source.parameter_error(name, cause)
            # An included assignment's parameter may serve only questions that were left out.
            if not marks_move and not name.startswith("["):
                cause = (
                    f"no network or setting uses it, so marking would still use "
                    f"{written(span.usual)}. Add # {example} to its line in the network."
                )
                raise usual.source.parameter_error(name, cause)
            break


@dataclass(frozen=True)
class _Standard:
    """A draw must do as well as the usual values, whose own flaws may be meant."""

    coincidences: set[str]
    mistakes: dict[tuple[str, str], bool]


def _drawn(compiled: Compiled) -> Draw:
    return Draw(compiled, numbers_of(compiled))


def _tried(values: Values, earlier: list[Draw], standard: _Standard) -> Draw | str:
    """The draw, or why it is rejected."""
    usual = earlier[0].compiled
    try:
        new = _drawn(with_values(usual, values))
    except UserError as error:
        return f"it did not build: {error}"
    compiled = new.compiled
    if _outline(compiled) != _outline(usual):
        raise usual.source.error(
            "", "parameters may not change how many marks a question has", "[parameters"
        )
    if accidents := coincidences(compiled, new.numbers) - standard.coincidences:
        return min(accidents)
    changed = [part for part in compiled.parts if part != usual.source.parts[part.question.id]]
    ids = [part.question.id for part in changed]
    if not changed or _is_duplicate(new, earlier, ids):
        return "its answers were those of another variant, or of the usual version"
    mistakes = _mistakes(changed, compiled)
    for id, mistake in sorted(mistakes.keys() | standard.mistakes.keys()):
        # A mistake that gives exactly the right answer is not among a question's attempts.
        was, now = standard.mistakes.get((id, mistake)), mistakes.get((id, mistake))
        if id in ids and not now and (was or (was is None and now is False)):
            return f"the known mistake {mistake} would not show in {id}"
    if _loses(marked(compiled, {}, {}, ids)):
        return "the model solution did not earn full marks"
    return new


def _outline(compiled: Compiled) -> list[tuple[str, str, float]]:
    return [(each.id, each.kind, each.marks) for each in compiled.suite.questions]


def _mistakes(parts: list[Part], compiled: Compiled) -> dict[tuple[str, str], bool]:
    """By question and known mistake, whether it loses marks."""
    found: dict[tuple[str, str], bool] = {}
    for part in parts:
        id = part.question.id
        if part.losing_mistakes is not None:
            found |= {(id, mistake): True for mistake in part.losing_mistakes}
            continue
        for attempt in part.attempts:
            answers = {} if attempt.answer is None else {id: attempt.answer}
            loses = _loses(marked(compiled, answers, attempt.sheets, [id]))
            found[id, attempt.mistake] = found.get((id, attempt.mistake), True) and loses
    return found


def _is_duplicate(new: Draw, earlier: list[Draw], ids: list[str]) -> bool:
    def numbers_differ(other: Draw) -> bool:
        return any(
            mine.differs(theirs)
            for id, each in new.numbers.items()
            for mine, theirs in zip(each, other.numbers[id], strict=False)
        )

    def distance(other: Draw) -> float:
        pairs = zip(new.values.values(), other.values.values(), strict=True)
        numbers = ((a, b) for a, b in pairs if not isinstance(a, str) and not isinstance(b, str))
        return sum(float(abs(a - b) / (abs(a) + abs(b))) for a, b in numbers if a != b)

    alike = sorted((each for each in earlier if not numbers_differ(each)), key=distance)
    if alike and all(new.numbers[id] for id in ids):
        return True
    return any(_other_answers(each) == _other_answers(new) for each in alike) or any(
        _passes_for(one.compiled, other.compiled)
        for each in alike[:MOST_CROSS_MARKED]
        for one, other in ((new, each), (each, new))
    )


def _other_answers(draw: Draw) -> list[str | None]:
    return [part.answer for id, part in draw.compiled.source.parts.items() if not draw.numbers[id]]


def _passes_for(one: Compiled, other: Compiled) -> bool:
    answers = {id: part.answer for id, part in one.source.parts.items() if part.answer is not None}
    sheets = {name: sheet.solution for name, sheet in one.sheets.items()}
    return not _loses(marked(other, answers, sheets, answers))


def _loses(result: Result) -> bool:
    verdicts = [(each.marks, each.verdict) for each in result.questions if each.verdict]
    return any(v.status != "pending" and v.score < marks - 1e-9 for marks, v in verdicts)
