"""The result of marking. Reports are made from these records alone."""

from typing import Literal

from msgspec import Struct

Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]
"""When a student sees something, earliest first. These are Gradescope's words."""

Reveals = Literal["marks", "hint", "input", "expected"]
"""The most that a note reveals. Whatever student code says on a hidden case is `input`."""


class Show(Struct, frozen=True):
    """When a student sees each part of a question's graded feedback."""

    marks: Visibility = "after_published"
    hint: Visibility = "after_published"
    input: Visibility = "after_published"
    expected: Visibility = "after_published"


class Grid(Struct, frozen=True):
    """A small table to look at. `marked` holds the (row, column) of each cell to point out."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    marked: tuple[tuple[int, int], ...] = ()
    title: str = ""


class Excerpt(Struct, frozen=True):
    """Lines of the student's own text, numbered from `first`, with an error on line `marked`."""

    lines: tuple[str, ...]
    first: int = 1
    marked: int | None = None
    title: str = ""


class Graph(Struct, frozen=True):
    """A network to draw. Each arc is the index of a parent and that of its child."""

    nodes: tuple[str, ...]
    arcs: tuple[tuple[int, int], ...]


class Note(Struct, frozen=True):
    """A sentence or two of feedback, in plain text, and what to look at beside it."""

    text: str
    reveals: Reveals = "expected"
    exhibits: tuple[Grid | Excerpt, ...] = ()
    graph: Graph | None = None
    """Only a page draws it, so `text` has to give its arcs too."""


class Practice(Struct, frozen=True):
    """What a student may see at once: public cases in full, and whether an answer could be read.

    `passed` and `failed` are about public cases, `read` and `unread` about a graded answer, and
    `unchecked` is for work that the self-test has nothing to say about.
    """

    status: Literal["passed", "failed", "read", "unread", "unchecked"]
    notes: tuple[Note, ...] = ()
    mistakes: tuple[str, ...] = ()
    unsettled: tuple[Excerpt, ...] = ()
    """Work that was written but could not be read for certain, kept for a person to look at."""
    at_most: float | None = None
    """What that work can earn, if it is less than the question's marks."""

    @property
    def needs_work(self) -> bool:
        return self.status in ("failed", "unread")


class Check(Struct, frozen=True):
    """One test of an instructor's own suite. It has its own entry in a report."""

    name: str
    score: float
    marks: float
    passed: bool
    visibility: Visibility
    output: str = ""
    number: str = ""
    tags: tuple[str, ...] = ()
    cause: str = ""
    """Only for staff: why it failed, and on which line of the tests."""


class Ranking(Struct, frozen=True):
    """A value for one column of Gradescope's leaderboard."""

    name: str
    value: float | str
    order: str


class Verdict(Struct, frozen=True):
    """A question's mark. It is `pending` if a person must give it, a `fault` if marking failed."""

    score: float
    notes: tuple[Note, ...] = ()
    mistakes: tuple[str, ...] = ()
    status: Literal["marked", "pending", "fault"] = "marked"
    behaviour: str = ""
    """The same for two functions that fail on the same cases in the same way."""
    checks: tuple[Check, ...] = ()
    """If there are any, the score is their sum, and each says when it is shown."""
    rankings: tuple[Ranking, ...] = ()
    concerns: tuple[str, ...] = ()
    """Only for staff: why a person should look at this work."""


class QuestionResult(Struct, frozen=True):
    id: str
    title: str
    marks: float
    show: Show
    practice: Practice
    verdict: Verdict | None
    """None in a self-test, which has no key."""
    before_regrade: Verdict | None = None
    """If the question has a regrade, the verdict without it, even where that is the same."""

    @property
    def unsettled(self) -> float:
        """The marks that wait for a person, because some of the work could not be read."""
        if not (self.practice.unsettled and self.verdict and self.verdict.status == "marked"):
            return 0.0
        most = self.marks if self.practice.at_most is None else self.practice.at_most
        return round(max(most - self.verdict.score, 0), 4)


class Deduction(Struct, frozen=True):
    reason: str
    """Safe to show at once, unlike `marks`, from which the raw score can be worked out."""
    marks: float


class Result(Struct, frozen=True):
    title: str
    questions: tuple[QuestionResult, ...]
    notices: tuple[str, ...] = ()
    """About the submission as a whole, and safe to show at once."""
    staff: tuple[str, ...] = ()
    """Only for staff."""
    seconds: float = 0.0
    deductions: tuple[Deduction, ...] = ()
    doubts: tuple[str, ...] = ()
    """For staff: why another machine, or another run, might give a higher mark."""

    @property
    def score(self) -> float:
        return max(0.0, round(self.raw - sum(each.marks for each in self.deductions), 4))

    @property
    def raw(self) -> float:
        return round(sum(each.verdict.score for each in self.questions if each.verdict), 4)

    @property
    def concerns(self) -> tuple[str, ...]:
        verdicts = (each.verdict for each in self.questions if each.verdict)
        return tuple(concern for verdict in verdicts for concern in verdict.concerns)

    @property
    def unsettled(self) -> float:
        return round(sum(each.unsettled for each in self.questions), 4)

    def marks(self, status: str) -> float:
        """The marks available in the questions whose verdict has this status."""
        chosen = [each for each in self.questions if each.verdict and each.verdict.status == status]
        return round(sum(each.marks for each in chosen), 4)
