"""A known mistake as a suite stores it, since marking never imports the catalogue."""

from dataclasses import dataclass

from bayesgrade.result import Note


@dataclass(frozen=True)
class Hint:
    mistake: str
    """The mistake's id."""
    text: str

    def note(self) -> Note:
        return Note(self.text, "hint")
