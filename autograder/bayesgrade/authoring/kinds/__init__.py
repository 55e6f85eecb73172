"""How each `kind` of `[questions.<id>]` table in assignment.toml is compiled.

The module named after the kind defines a subclass of `Entry` called `Spec`, and

    def compile_question(id: str, spec: Spec, source: Source) -> list[Part]

Most give one Part. Its `Question.kind` names the module of `bayesgrade.questions` that marks it.
"""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from bayesgrade.result import Note, Visibility
from bayesgrade.suite import Question

Marks = Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class ShowEntry(msgspec.Struct, forbid_unknown_fields=True):
    """When students see each part of the graded feedback. The default is `after_published`."""

    marks: Visibility | None = None
    hint: Visibility | None = None
    input: Visibility | None = None
    expected: Visibility | None = None


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True, tag_field="kind"):
    """What every question may set. A subclass passes `tag="<kind>"` and `kw_only=True`."""

    title: str = ""
    show: ShowEntry | None = None


@dataclass(frozen=True)
class Sheet:
    """A text file that students hand in: as the kit gives it ("" if it does not), and solved."""

    template: str
    solution: str


@dataclass(frozen=True)
class Attempt:
    """A wrong piece of work, for the audit: a line of answers.txt, or the text of some files."""

    mistake: str
    answer: str | None = None
    sheets: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Part:
    """A question, with all that the kit, the solution, the handout and the key need of it."""

    question: Question
    """The build fills in `show`."""
    form: str = ""
    """How to answer, in a sentence, for the handout and the comment in answers.txt."""
    answer: str | None = None
    """The model's entry in answers.txt, if the question is answered there."""
    sheets: dict[str, Sheet] = field(default_factory=dict)
    model: str = ""
    """The assignment's network file, if handing it in would answer the question."""
    worked: tuple[Note, ...] = ()
    """The worked answer, for the key."""
    rubric: tuple[tuple[float, str], ...] = ()
    """What earns each share of the marks. The handout shows it, so it holds no answer."""
    attempts: tuple[Attempt, ...] = ()
    """What each applicable mistake would hand in."""
    catches: dict[str, bool] = field(default_factory=dict)
    """For each known mistake in a function's value, whether some case shows it."""
