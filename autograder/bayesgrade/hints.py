"""A known mistake as a suite stores it, since marking never imports the catalogue."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from bayesgrade.result import Note


class Hint(Struct, frozen=True):
    mistake: str
    """The mistake's id."""
    text: str

    def note(self) -> Note:
        return Note(self.text, "hint")


def with_hints(
    notes: Iterable[Note], hints: Sequence[Hint]
) -> tuple[tuple[Note, ...], tuple[str, ...]]:
    """The notes and the mistakes of a Practice or a Verdict."""
    return (*notes, *(hint.note() for hint in hints)), tuple(hint.mistake for hint in hints)
