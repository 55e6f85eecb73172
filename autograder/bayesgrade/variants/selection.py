"""Which variant marks a submission, and what to say when the work was done on another."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bayesgrade.intake.reading import read_files, read_submission
from bayesgrade.intake.submission import Submission
from bayesgrade.marking import mark
from bayesgrade.result import Note, Result
from bayesgrade.sandbox.runner import Runner
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Suite, Variants
lazy from bayesgrade.variants.patches import number_of, variant_suite
lazy from bayeskit.text.notation import number_pattern, plain_numbers
lazy from bayeskit.text.numbers import NumberError, read_number

STAMP = "# Variant {}. Keep this line: it says which numbers you were given.\n"
_STAMP = re.compile(r"^[# \t]*variant (\d{1,4}-[0-9a-f]{4})\b", re.I | re.M)
_MOST_READ = 200_000
"""The characters of each file that are searched for numbers."""
_OWN_HANDOUT = (
    "Run `python check.py --email ADDRESS` with the address of your Gradescope account, and "
    "compare your work with the handout that it writes."
)
_TERMS_HANDOUT = "Download this term's kit again, and compare your work with its handout."
_APPEAL = "If you were given the wrong numbers, tell the course staff."


@dataclass(frozen=True)
class Selection:
    """A submission, with the suite to mark it by. Its notices reveal no answer."""

    suite: Suite
    submission: Submission
    staff: tuple[str, ...] = ()
    foreign: bool = False
    """Whether the answers are another variant's, which only the keys can tell."""
    stamps: frozenset[str] = frozenset()
    """Those of all the build's variants."""

    @property
    def of_another_build(self) -> bool:
        """Whether the work names a variant that this suite does not have at all."""
        return not self.stamps.issuperset(_stamps(self.submission).values())

    def explained(self, result: Result) -> Result:
        """The result, with what may be said only to staff or along with the marks."""
        note = Note(f"Your answers match the numbers of another variant. {_APPEAL}")
        questions = list(result.questions)
        for at, each in enumerate(questions if self.foreign else ()):
            if (verdict := each.verdict) and verdict.score < each.marks and verdict.notes:
                questions[at] = replace(
                    each, verdict=replace(verdict, notes=(*verdict.notes, note))
                )
                break
        return replace(result, questions=tuple(questions), staff=(*self.staff, *result.staff))


def select_variant(
    suite: Suite,
    upload: Path | dict[str, bytes],
    host: Sandbox | Runner,
    emails: Sequence[str] = (),
    variant: int | None = None,
) -> Selection:
    """Read the work of the students with these addresses, or work that is known to be on `variant`.

    A group may use any member's variant. With no address, the work itself has to say.
    """
    variants = suite.variants
    read = (
        partial(read_files, upload)
        if isinstance(upload, dict)
        else partial(read_submission, upload)
    )
    if not variants and variant is None:
        return _without_variants(suite, read(suite.wanted))
    allowed = sorted({number_of(suite, each) for each in emails}) if variant is None else [variant]
    first = variant_suite(suite, allowed[0] if allowed else 1)
    assert variants
    work = read(first.wanted)
    if len(variants.each) == 1:
        number, notices = 1, []
    elif len(allowed) == 1:
        number, notices = allowed[0], [f"Marked with the numbers of variant {allowed[0]}."]
    elif allowed:
        number = max(allowed, key=lambda each: _score(variant_suite(suite, each), work, host))
        notices = [
            f"Your group's members have different variants ({', '.join(map(str, allowed))}). "
            "Use the numbers of any one of them throughout; the one that earns most counts."
        ]
    else:
        number = _declared(variants, work)
        notices = [
            f"No email address came with this work, so it was marked as variant {number}, "
            "which it may not be. Staff can name the student or the variant."
        ]
    own = variant_suite(suite, number)
    if own.wanted != first.wanted:
        work = read(own.wanted)
    mine = allowed or [number]
    doubt = misfit(variants, mine, work)
    work = replace(work, notices=(*notices, *doubt, *work.notices))
    other = _better(_answers_found(variants, work), mine, len(variants.usual.answers))
    staff = [f"Marked as variant {variants.each[number - 1].stamp}."]
    if other is not None:
        staff.append(f"The answers fit {_named(other)}.")
    if len(variants.each) > 1 and (doubt or other is not None):
        staff.append("To mark it as another: bayesgrade grade autograder.zip WORK --variant N")
    stamps = frozenset(each.stamp for each in variants.each)
    return Selection(own, work, tuple(staff), other is not None and not doubt, stamps)


def misfit(variants: Variants, allowed: Sequence[int], work: Submission) -> list[str]:
    """Why the work seems to be on none of these variants. It uses only what handouts state."""
    yours = " or ".join(variants.each[number - 1].stamp for number in allowed)
    advice = f"{_OWN_HANDOUT if len(variants.each) > 1 else _TERMS_HANDOUT} {_APPEAL}"
    for path, stamp in _stamps(work).items():
        if stamp not in yours.split(" or "):
            return [
                f"{path} says that it was written for variant {stamp}, but yours is {yours}, "
                f"and it is marked with your numbers. {advice} If you did use your own numbers, "
                "just delete that line."
            ]
    other = _better(_values_found(variants, work), allowed, len(variants.usual.values))
    if other is None:
        return []
    return [
        f"The numbers in your files look like those of {_named(other)}, but your variant is "
        f"{yours}, and the work is marked with your numbers. {advice}"
    ]


def _without_variants(suite: Suite, work: Submission) -> Selection:
    notices = [
        f"{path} was written for variant {stamp}, but it is being marked with the assignment's "
        "usual numbers. Staff should mark it with the autograder.zip that was built with its kit."
        for path, stamp in _stamps(work).items()
    ]
    return Selection(suite, replace(work, notices=(*notices[:1], *work.notices)))


def _score(suite: Suite, work: Submission, host: Sandbox | Runner) -> float:
    """Of the written answers alone, since a program does as well on one variant as on another."""
    return mark(suite, replace(work, code=None, program=None), host).score


def _declared(variants: Variants, work: Submission) -> int:
    stamps = _stamps(work).values()
    values, answers = _values_found(variants, work), _answers_found(variants, work)
    return max(
        range(1, len(variants.each) + 1),
        key=lambda number: (
            variants.each[number - 1].stamp in stamps,
            values[number] + answers[number],
        ),
    )


def _stamps(work: Submission) -> dict[str, str]:
    found = {text.path: _STAMP.search(text.text, 0, _MOST_READ) for text in work.texts.values()}
    return {path: match[1].lower() for path, match in found.items() if match}


def _named(number: int) -> str:
    return f"variant {number}" if number else "the assignment's usual version"


def _better(found: Sequence[int], allowed: Sequence[int], most: int) -> int | None:
    """A variant that has nearly all of its numbers in the work, and more than a slip would give."""
    best, own = max(range(len(found)), key=found.__getitem__), max(found[n] for n in allowed)
    return best if found[best] >= 0.9 * most and found[best] - own >= max(2, most / 4) else None


def _values_found(variants: Variants, work: Submission) -> list[int]:
    """For the usual version and then each variant, how many of its parameters the work holds."""
    typed = {round(value, 9) for value, _ in _numbers(work)}
    return [
        sum(round(abs(value), 9) in typed for value in each.values)
        for each in (variants.usual, *variants.each)
    ]


def _answers_found(variants: Variants, work: Submission) -> list[int]:
    typed = sorted(value for value, places in _numbers(work) if places)

    def found(value: float, margin: float) -> bool:
        at = bisect_left(typed, abs(value) - margin)
        return at < len(typed) and typed[at] <= abs(value) + margin

    return [sum(found(*it) for it in each.answers) for each in (variants.usual, *variants.each)]


def _numbers(work: Submission) -> list[tuple[float, bool]]:
    """Each number outside comments, without its sign, and whether it is more than a whole one."""
    texts = (re.sub(r"#.*", "", text.text[:_MOST_READ]) for text in work.texts.values())
    numbers = []
    pattern = rf"(?<![\w.,]){number_pattern('[.,]')}"
    found = (number for text in texts for number in re.findall(pattern, plain_numbers(text)))
    for typed in {number.lstrip("$£€").rstrip(".,") for number in found}:
        with suppress(NumberError):
            numbers.append((read_number(typed, probability=True).value, not typed.isdigit()))
    return numbers
