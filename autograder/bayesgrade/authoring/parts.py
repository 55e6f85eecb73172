"""A compiled question, with everything that the rest of a build needs to know about it."""

from dataclasses import dataclass, field
from pathlib import Path

from bayesgrade.result import Note
from bayesgrade.suite import Question
from bayeskit.text.expression import Query


@dataclass(frozen=True)
class Sheet:
    """A text file that students hand in: as the kit gives it ("" if it does not), and solved."""

    template: str
    solution: str
    holds: str = ""
    """What is in it, for the handout's list of what to hand in. It completes "FILE, with ..."."""
    replaces_code: bool = False
    """Whether students hand in either this file or code, if the assignment has code."""


@dataclass(frozen=True)
class Attempt:
    """A wrong piece of work, for the audit: a line of answers.txt, or the text of some files."""

    mistake: str
    answer: str | None = None
    sheets: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class AnswerNumber:
    """A number that earns marks. Two variants must not have the same ones."""

    value: float
    margin: float
    """How far from `value` an answer may be."""

    def differs(self, other: AnswerNumber) -> bool:
        """Whether no answer is right for both."""
        return abs(self.value - other.value) > self.margin + other.margin


@dataclass(frozen=True)
class Format:
    """A paragraph of the handout's "File formats". It is shown once, however many parts have it."""

    heading: str
    text: str
    """Markdown, so it must not hold text that the instructor wrote."""
    example: str = ""
    """Shown below the text, as a block of code."""


ANSWERS_HEADING = "Answers"
"""The heading of the formats that are about answers.txt."""

MORE_DIGITS = Format(
    ANSWERS_HEADING, "You may give more digits than a question asks for. Round only at the end."
)

PRACTICE_CASES = (
    "The self-test runs your code on practice cases. It is marked on hidden cases of the same"
    " kinds. Add `--debug` to use breakpoints."
)
"""The `self_test` of a question that runs student code."""


@dataclass(frozen=True)
class HandoutText:
    """What the handout says about a question, besides its marks."""

    form: str | None = None
    """How to answer. By default, the part's `form`."""
    scheme: tuple[str | float, ...] = ()
    """What earns the marks: plain text, and numbers of marks. By default, the part's `rubric`."""
    answer_type: str = ""
    """Such as "A number". It names the row of `answer_examples` in the table of answers."""
    answer_examples: tuple[str, ...] = ()
    formats: tuple[Format, ...] = ()
    self_test: str = ""
    """What the self-test does with this question, in Markdown."""


@dataclass(frozen=True)
class NetworkTask:
    """The network that a question asks students to build."""

    file: str
    """What they hand it in as."""
    given: tuple[str, ...]
    """The variables whose tables come with the template."""
    secret_parents: tuple[str, ...]
    """The variables whose parents the handout must not show."""
    secret_tables: tuple[str, ...]


@dataclass(frozen=True)
class Part:
    """Only `question` is required. The kit, the handout, the key and the audit use the rest."""

    question: Question
    """The build fills in `show`."""
    form: str = ""
    """How to answer, in a sentence, for the handout and the comment in answers.txt."""
    answer: str | None = None
    """The model's entry in answers.txt, if the question is answered there."""
    sheets: dict[str, Sheet] = field(default_factory=dict)
    model: Path | None = None
    """The assignment's network file, if handing it in would answer the question."""
    worked: tuple[Note, ...] = ()
    """The worked answer, for the key."""
    rubric: tuple[tuple[float, str], ...] = ()
    """What earns each share of the marks. The handout shows it, so it holds no answer."""
    handout: HandoutText = HandoutText()
    numbers: tuple[AnswerNumber, ...] = ()
    """The numbers in the right answer. Without them, variants are compared by marking them."""
    numbers_are_cells: bool = False
    """Whether they fill tables or a grid, where equal values, 0 and 1 are ordinary."""
    probabilities: tuple[tuple[Path, Query], ...] = ()
    """Those that it asks for, each with its network file. A later answer may follow from them."""
    calls: tuple[str, ...] = ()
    """The student's functions that it runs, besides a function that it marks."""
    network: NetworkTask | None = None
    attempts: tuple[Attempt, ...] = ()
    """What a student would hand in after making each known mistake."""
    losing_mistakes: tuple[str, ...] | None = None
    """The mistakes that lose marks, if that is known without marking `attempts`."""
    catches: dict[str, bool] = field(default_factory=dict)
    """For each known mistake in a function's value, whether some case shows it."""
