"""A compiled assignment: versioned JSON that holds every case and expected value."""

import json
from copy import replace

from msgspec import Struct

from bayesgrade import records
from bayesgrade.errors import UserError
from bayesgrade.intake.submission import Wanted
from bayesgrade.result import Show
from bayesgrade.values import Json

FORMAT = 1


class Question(Struct, frozen=True, weakref=True):
    """`public` and `key` are the dumped `Public` and `Key` records of the module named `kind`."""

    id: str
    kind: str
    title: str
    marks: float
    public: Json
    key: Json
    show: Show = Show()
    regrade: Json = None
    """A dumped `questions.regrades.Regrade`, if the question has one."""


class Rules(Struct, frozen=True):
    """How student code is run."""

    seconds: float = 10.0
    """The time limit of one call."""
    frames: bool = False
    """Whether factors are passed as DataFrames."""
    forbidden: tuple[str, ...] = ()
    parameters: dict[str, tuple[str, ...]] = {}
    """The parameter names of each function that `run.sh` may answer in place of Python."""
    libraries: tuple[str, ...] = ()
    """The import names of the libraries that the assignment adds to the usual ones."""
    absent: tuple[str, ...] = ()
    """Libraries to treat as not installed. The self-test lists those that marking will lack."""


class Course(Struct, frozen=True):
    """The course's rules, all off by default. Shares are from 0 to 1."""

    due: str = ""
    no_late_work: bool = False
    late_per_day: float = 0.0
    late_at_most: float = 1.0
    grace_minutes: float = 0.0
    extensions: dict[str, float] = {}
    """Days, by email address or id. They name students, which is why the kit has no rules."""
    quota: int = 0
    quota_hours: float = 0.0
    misnamed: float = 0.0
    required: tuple[str, ...] = ()


class Key(Struct, frozen=True):
    """The secret settings of a suite, besides each question's own key."""

    seed: int
    solution: str = ""
    """The model solution's source, whose functions replace a student's wrong ones."""
    course: Course = Course()
    usual: bool = False
    """Whether the assignment has parameters, and this suite has their usual values."""


class Variant(Struct, frozen=True):
    stamp: str
    """Its name in the files that students fill in."""
    values: tuple[float, ...]
    """The value of each parameter. Its handout states them."""
    answers: tuple[tuple[float, float], ...] = ()
    """Each numerical answer and its margin."""
    public: str = ""
    key: str = ""
    """This and `public` are patches to the suite, which is that of the first variant."""


class Variants(Struct, frozen=True):
    term: int
    """The seed that they were drawn from. It is no secret."""
    usual: Variant
    """The version with the usual values. No student gets it, but one may have used it."""
    each: tuple[Variant, ...]

    def public(self) -> Variants:
        usual, *each = (replace(one, answers=(), key="") for one in (self.usual, *self.each))
        return Variants(self.term, usual, tuple(each))


class Suite(Struct, frozen=True):
    name: str
    title: str
    wanted: Wanted
    rules: Rules
    questions: tuple[Question, ...]
    key: Key | None
    variants: Variants | None = None
    """If there are any, mark with the suite that `variants.selection.select_variant` gives."""

    def public(self) -> Suite:
        """The suite for the student's kit: this one without its keys."""
        questions = tuple(replace(question, key=None, regrade=None) for question in self.questions)
        variants = self.variants.public() if self.variants else None
        return replace(self, questions=questions, key=None, variants=variants)


def write_suite(suite: Suite) -> bytes:
    return json.dumps({"format": FORMAT, **records.dump(suite)}, separators=(",", ":")).encode()


def read_suite(stored: bytes, origin: str) -> Suite:
    try:
        data = json.loads(stored)
        version = data.pop("format")
        if version != FORMAT:
            raise UserError(f"{origin}: suite format {version} needs a newer bayesgrade")
        return records.load(Suite, data)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise UserError(f"{origin}: the suite is damaged ({error}). Build it again.") from error
