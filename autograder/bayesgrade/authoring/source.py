"""An assignment folder, as the compiler of a question sees it."""

import re
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from bayesgrade.errors import UserError
from bayeskit.network import Network

if TYPE_CHECKING:
    from collections.abc import Iterable

    from bayesgrade.authoring.kinds import Part
    from bayesgrade.authoring.topics import Topic


@dataclass(frozen=True)
class Source:
    folder: Path
    toml: str
    """The text of assignment.toml."""
    seed: int
    """The secret seed of the hidden cases."""
    decimals: int = 3
    module: str = ""
    """The Python module that students write, if any."""
    parts: "dict[str, Part]" = field(default_factory=dict)
    """The questions compiled so far, by id."""
    topic: "Topic | None" = None
    skip: tuple[str, ...] = ()
    """The titles of groups of cases to leave out."""
    networks: dict[str, Network] = field(default_factory=dict)
    """The network files read so far."""
    readers: dict[str, list[str]] = field(default_factory=dict)
    """For each of them, the entries of assignment.toml that use it."""

    def needs_topic(self, question: str) -> "Topic":
        if self.topic is None:
            raise self.error(question, "it needs a [code] table that names a module")
        return self.topic

    def text(self, name: str, question: str = "") -> str:
        """A file in the assignment's folder."""
        try:
            return (self.folder / name).read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            near = nearest(name, [path.name for path in self.folder.iterdir()])
            raise self.error(question, f"there is no file {name}.{near}", name) from None
        except (OSError, UnicodeError) as error:
            raise UserError(f"{self.folder / name}: {error}") from error

    def network(self, name: str, question: str = "") -> Network:
        """A network file in any format."""
        from bayeskit.formats import load_network, parse_network
        from bayeskit.netfile import NetworkError

        path = self.folder / name
        self.readers.setdefault(name, []).append(question)
        try:
            if name not in self.networks:
                foreign = path.suffix != ".txt" and path.is_file()
                network = (
                    load_network(path)
                    if foreign
                    else parse_network(self.text(name, question), str(path))
                )
                self.networks[name] = network
        except NetworkError as error:
            raise UserError(str(error)) from error
        return self.networks[name]

    def random(self, label: str, hidden: bool) -> Random:
        """A generator of its own for each use. A public one owes nothing to the secret seed."""
        return Random(f"{self.seed if hidden else 'public'} {label}")

    def error(self, question: str, cause: str, near: str = "") -> UserError:
        """An error at the first line of the question's table that holds `near`."""
        lines = self.toml.splitlines()
        heading = re.compile(
            rf"\s*(\[\s*questions\s*\.\s*)?[\"']?{re.escape(question)}[\"']?\s*[]=]"
        )
        start = next((at for at, line in enumerate(lines) if question and heading.match(line)), 0)
        found = next((at for at in range(start, len(lines)) if near in lines[at]), start)
        about = f"question {question}: " if question else ""
        return UserError(f"{self.folder / 'assignment.toml'}:{found + 1}: {about}{cause}")


def nearest(name: str, valid: "Iterable[str]") -> str:
    """A suggestion to append to a message, or "" if nothing is close."""
    by_fold = {each.casefold(): each for each in valid}
    close = get_close_matches(name.casefold(), by_fold, n=1, cutoff=0.5)
    return f" Did you mean {by_fold[close[0]]}?" if close else ""
