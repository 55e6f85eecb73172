"""Which variant marks a submission, and what to say when the work was done on another."""

import re
from bisect import bisect_left
from collections.abc import Collection, Sequence
from contextlib import suppress
from copy import replace
from functools import cache, partial
from pathlib import Path

from msgspec import Struct

from bayesgrade.intake.reading import read_files, read_submission
from bayesgrade.intake.submission import Submission
from bayesgrade.marking import mark
from bayesgrade.questions.work import Draw, OtherVersion
from bayesgrade.result import Note, Result
from bayesgrade.sandbox.runner import Runner
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Suite, Variants
lazy from bayesgrade.variants.patches import number_of, suite_of, variant_suite
lazy from bayeskit.text.notation import number_pattern, plain_numbers
lazy from bayeskit.text.numbers import NumberError, read_number

STAMP = "# Variant {}. Keep this line: it says which numbers you were given.\n"
_STAMP = re.compile(r"^[# \t]*variant (\d{1,4}-[0-9a-f]{4})\b", re.I | re.M)
_MOST_READ = 200_000
"""The characters of each file that are searched for numbers."""
_MOST_COMPARED = 24
"""How many variants' tables are compared with the student's. The likeliest are chosen."""
_OWN_HANDOUT = (
    "Run `python check.py --email ADDRESS` with the address of your Gradescope account, and "
    "compare your work with the handout that it writes."
)
_TERMS_HANDOUT = "Download this term's kit again, and compare your work with its handout."
_APPEAL = "If you were given the wrong numbers, tell the course staff."
_ITS_BUNDLE = "with the autograder.zip that was built with its kit"
USUAL_NUMBERS = (
    "Marked with the assignment's usual numbers. If the build drew other numbers for students, "
    f"mark the work {_ITS_BUNDLE}."
)


class Selection(Struct, frozen=True):
    """A submission, with the suite to mark it by. Its notices do not depend on a key."""

    suite: Suite
    submission: Submission
    staff: tuple[str, ...] = ()
    concerns: tuple[str, ...] = ()
    """For staff: the signs that the work was done with other numbers."""
    foreign: bool = False
    """Whether the answers are another version's, which only the keys can tell."""
    stamps: frozenset[str] = frozenset()
    """Those of all the build's variants."""
    draw: Draw | None = None

    @property
    def of_another_build(self) -> bool:
        """Whether the work names a variant that this suite does not have at all."""
        return not self.stamps.issuperset(_stamps(self.submission).values())

    def marked(self, host: Sandbox | Runner, only: Collection[str] = ()) -> Result:
        return mark(self.suite, self.submission, host, only, self.draw)

    def explained(self, result: Result) -> Result:
        """The result, with what may be said only to staff or along with the marks."""
        note = Note(f"Your answers fit other numbers than those in your handout. {_APPEAL}")
        questions = list(result.questions)
        for at, each in enumerate(questions if self.foreign else ()):
            if (verdict := each.verdict) and verdict.score < each.marks and verdict.notes:
                questions[at] = replace(
                    each, verdict=replace(verdict, notes=(*verdict.notes, note))
                )
                break
        staff = [*self.staff, *self.concerns, *result.concerns]
        usual = self.suite.key and self.suite.key.usual and self.submission.texts
        if usual and not self.concerns and result.raw < result.marks("marked"):
            staff.append(USUAL_NUMBERS)
        return replace(result, questions=tuple(questions), staff=(*staff, *result.staff))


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
    work, several = read(first.wanted), len(variants.each) > 1
    if not several:
        number, notices = 1, []
    elif len(allowed) == 1:
        number, notices = allowed[0], [f"Marked with the numbers of variant {allowed[0]}."]
    elif allowed:
        number = max(allowed, key=lambda each: _score(suite, each, allowed, work, host))
        notices = [
            f"Your group's members have different variants ({', '.join(map(str, allowed))}). "
            "Use the numbers of any one of them throughout; the one that earns most counts."
        ]
    else:
        number = _likeliest(variants, work)[0]
        notices = [
            "No email address came with this work, so it was marked as the variant that it is "
            "most like, which may be the wrong one. Staff can name the student or the variant."
        ]
    own = variant_suite(suite, number)
    if own.wanted != first.wanted:
        work = read(own.wanted)
    mine = allowed or range(1, len(variants.each) + 1)
    doubt = misfit(variants, mine, work)
    work = replace(work, notices=(*notices, *doubt, *work.notices))
    other = _better(_answers_found(variants, work), mine, len(variants.usual.answers))
    concerns = _concerns(variants, mine, work, other)
    stamp = variants.each[number - 1].stamp
    staff = [f"Marked as variant {stamp}." if several else f"Marked with the numbers {stamp}."]
    if several and concerns:
        staff.append("To mark it as another: bayesgrade grade autograder.zip WORK --variant N")
    return Selection(
        own,
        work,
        tuple(staff),
        tuple(concerns),
        other is not None and not doubt,
        frozenset(each.stamp for each in variants.each),
        _draw(suite, number, mine, work),
    )


def misfit(variants: Variants, allowed: Sequence[int], work: Submission) -> list[str]:
    """Why the work seems to be on none of these variants. It uses only what handouts state."""
    several = len(variants.each) > 1
    advice = f"{_OWN_HANDOUT if several else _TERMS_HANDOUT} {_APPEAL}"
    yours = "your numbers" if several else "this term's numbers"
    if several and len(allowed) < len(variants.each):
        yours += f" (variant {' or '.join(variants.each[n - 1].stamp for n in allowed)})"
    for path, stamp in _other_stamps(variants, allowed, work).items():
        found = f"was written for variant {stamp}" if several else f"is from another kit ({stamp})"
        return [
            f"{path} says that it {found}, but it is marked with {yours}. {advice} "
            "If you did use your own numbers, just delete that line."
        ]
    other = _values_of(variants, allowed, work)
    if other is None:
        return []
    return [
        f"The numbers in your files look like those of {_named(other)}, but the work is marked "
        f"with {yours}. {advice}"
    ]


def _concerns(
    variants: Variants, allowed: Sequence[int], work: Submission, answers_of: int | None
) -> list[str]:
    concerns = []
    if stamps := _other_stamps(variants, allowed, work):
        path, stamp = next(iter(stamps.items()))
        if any(stamp == each.stamp for each in variants.each):
            concerns.append(f"{path} was written for another variant, {stamp}.")
        else:
            concerns.append(_other_build(path, stamp))
    elif (other := _values_of(variants, allowed, work)) is not None:
        concerns.append(f"The work has the numbers of {_named(other)}.")
    if answers_of is not None:
        concerns.append(f"The answers fit {_named(answers_of)}.")
    return concerns


def _other_build(path: str, stamp: str) -> str:
    return (
        f"{path} is from another build. If the student was given that kit, mark the work "
        f"{_ITS_BUNDLE}: the files of that build's solution name {stamp} too."
    )


def _without_variants(suite: Suite, work: Submission) -> Selection:
    for path, stamp in _stamps(work).items():
        notice = (
            f"{path} was written for variant {stamp}, but it is being marked with the assignment's "
            f"usual numbers. Staff should mark it {_ITS_BUNDLE}."
        )
        work = replace(work, notices=(notice, *work.notices))
        return Selection(suite, work, concerns=(_other_build(path, stamp),))
    return Selection(suite, work)


def _score(
    suite: Suite, number: int, allowed: Sequence[int], work: Submission, host: Sandbox | Runner
) -> float:
    """Of the written answers alone, since a program does as well on one variant as on another."""
    written, draw = replace(work, code=None, program=None), _draw(suite, number, allowed, work)
    return mark(variant_suite(suite, number), written, host, draw=draw).score


def _draw(suite: Suite, number: int, allowed: Sequence[int], work: Submission) -> Draw:
    variants = suite.variants
    assert variants
    versions, named = (variants.usual, *variants.each), _other_stamps(variants, allowed, work)

    def other(at: int) -> OtherVersion:
        version = versions[at]
        questions = cache(lambda: suite_of(suite, version).questions)
        stored = questions if at or version.public or version.key else None
        return OtherVersion(
            _named(at), version.values, stored, at == 0, version.stamp in named.values()
        )

    likeliest = [each for each in _likeliest(variants, work) if each != number]
    others = tuple(map(other, [0, *likeliest[:_MOST_COMPARED]]))
    own = versions[number]
    return Draw(own.values, others, own.stamp in _stamps(work).values(), bool(named))


def _likeliest(variants: Variants, work: Submission) -> list[int]:
    """Each variant's number. First come those that the work names, or has the most numbers of."""
    stamps = _stamps(work).values()
    values, answers = _values_found(variants, work), _answers_found(variants, work)
    return sorted(
        range(1, len(variants.each) + 1),
        key=lambda n: (variants.each[n - 1].stamp not in stamps, -values[n] - answers[n]),
    )


def _other_stamps(variants: Variants, allowed: Sequence[int], work: Submission) -> dict[str, str]:
    own = {variants.each[number - 1].stamp for number in allowed}
    return {path: stamp for path, stamp in _stamps(work).items() if stamp not in own}


def _values_of(variants: Variants, allowed: Sequence[int], work: Submission) -> int | None:
    """Another version whose parameters the work holds."""
    other = _better(_values_found(variants, work), allowed, len(variants.usual.values))
    if other is None:
        return None
    # Parameters may share a value, and one number may be in the work for another reason.
    values = set((variants.usual, *variants.each)[other].values)
    return other if len(values) >= 2 else None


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
