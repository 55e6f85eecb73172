"""What a question kind provides, and how other code asks about a question.

A kind is a module of this package that fits `Kind`. It is found by the name in `Question.kind`.
It may also define `TRAITS`, a `Traits`. A suite does not store traits, so old suites have them too.

Other code never compares `Question.kind` with a name, and never looks inside the JSON of
`Question.public` or `Question.key`. It calls one of these with the question:

    is_marked_by_person(question)   whether its mark is pending until a person gives it
    is_function(question)           whether it marks one function, whose name is the question's id
    functions_used(question)        the student's other functions that its result depends on
    model_network(question)         the network that students have to build, or None
    automatic_marks(questions)      the total marks of the questions that no person marks
    load(question)                  its kind with its decoded `public` and `key`, for marking

A kind's own modules get their typed records from `public_of` and `key_of`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Protocol, cast
from weakref import finalize

from bayesgrade import records
from bayesgrade.questions.work import Work
from bayesgrade.result import Practice, Verdict
from bayesgrade.suite import Question
lazy from bayeskit.network import Network

# A dataclass evaluates its annotations, but not an alias, so this keeps the import lazy.
type NetworkOf[K] = Callable[[K], Network]


class Kind[P, K](Protocol):
    """The module of a kind. `Public` and `Key` are frozen dataclasses."""

    @property
    def Public(self) -> type[P]:
        """What students may know. It goes into the kit."""

    @property
    def Key(self) -> type[K]:
        """What only the grader knows."""

    def practise(self, question: Question, public: P, work: Work, /) -> Practice:
        """Check the work without the key, so that the result can be shown at once."""

    def judge(self, question: Question, public: P, key: K, work: Work, /) -> Verdict:
        """Give the mark."""


@dataclass(frozen=True, kw_only=True)
class Traits[P, K]:
    """How a kind differs from a plain question that is marked automatically."""

    marked_by_person: bool = False
    is_function: bool = False
    """Whether it marks one of the student's functions. The question's id is the function's name."""
    uses: Callable[[P], tuple[str, ...]] | None = None
    """The student's other functions that the result depends on."""
    announce: Callable[[P, K | None, Work], None] | None = None
    """Queues the calls to student code that `practise` (with no key) or `judge` will make."""
    model_network: NetworkOf[K] | None = None
    """The network that students have to build."""
    key_for: Callable[[P, Any], K] | None = None
    """For `accept`: the key whose right answer is this one, as the kind's reader gave it.

    Without it, an answer is accepted only if it is read as exactly the same."""


class Loaded[P, K]:
    """A question's kind and records. Each record is decoded when it is first used."""

    def __init__(self, kind: Kind[P, K], traits: Traits[P, K], question: Question) -> None:
        self.kind, self.traits = kind, traits
        # A reference to the question itself would keep it in `_LOADED` for ever.
        self._public, self._key = question.public, question.key

    @cached_property
    def public(self) -> P:
        return records.load(self.kind.Public, self._public)

    @cached_property
    def key(self) -> K | None:
        """None in the kit."""
        return None if self._key is None else records.load(self.kind.Key, self._key)

    def decode(self) -> tuple[P, K | None]:
        """Decode both records now."""
        return self.public, self.key


_LOADED: dict[int, Loaded[object, object]] = {}
"""By the `id` of each question that still exists. A question holds JSON, so it has no hash."""


def load(question: Question) -> Loaded[object, object]:
    """The same object on every call, so that a whole class decodes each question once."""
    if id(question) not in _LOADED:
        _LOADED[id(question)] = Loaded(*_find_kind(question.kind), question)
        finalize(question, _LOADED.pop, id(question))
    return _LOADED[id(question)]


def public_of[P](question: Question, record: type[P]) -> P:
    """The decoded `public` of a question whose kind the caller knows."""
    return _checked(load(question).public, record)


def key_of[K](question: Question, record: type[K]) -> K:
    """The decoded `key` of a question whose kind the caller knows. The kit has no keys."""
    return _checked(load(question).key, record)


def is_marked_by_person(question: Question) -> bool:
    return load(question).traits.marked_by_person


def is_function(question: Question) -> bool:
    return load(question).traits.is_function


def functions_used(question: Question) -> tuple[str, ...]:
    loaded = load(question)
    return loaded.traits.uses(loaded.public) if loaded.traits.uses else ()


def model_network(question: Question) -> Network | None:
    """Also None in the kit, which has no keys."""
    loaded = load(question)
    if loaded.traits.model_network is None or loaded.key is None:
        return None
    return loaded.traits.model_network(loaded.key)


def automatic_marks(questions: Iterable[Question]) -> float:
    return sum(question.marks for question in questions if not is_marked_by_person(question))


@cache
def _find_kind(name: str) -> tuple[Kind[object, object], Traits[object, object]]:
    module = import_module(f"bayesgrade.questions.{name}")
    return cast(Kind[object, object], module), getattr(module, "TRAITS", Traits())


def _checked[T](found: object, record: type[T]) -> T:
    if not isinstance(found, record):
        raise TypeError(f"expected {record!r}, but the question holds {type(found)!r}")
    return found
