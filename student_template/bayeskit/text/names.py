"""Matching the names of variables and states as people type them."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice
lazy from difflib import get_close_matches

MOST_SUGGESTIONS = 2_000

QUOTED = r'(?<!\\)"(?:[^"\\]|\\.)*"'
"""A name that holds spaces or symbols is written as a JSON string."""

TRUTHS = dict.fromkeys(("1", "1.0", "1,0", "t", "true", "y", "yes"), True) | dict.fromkeys(
    ("0", "0.0", "0,0", "f", "false", "n", "no"), False
)


def unquote(text: str) -> str:
    """The name that `text` spells, without quotes or Markdown's emphasis."""
    text = text.strip()
    if re.fullmatch(QUOTED, text):
        try:
            return str(json.loads(text, strict=False))
        except ValueError:
            return text[1:-1]
    return text.strip("*`'“”‘’").strip()


def find_name(typed: str, valid: Collection[str]) -> str | None:
    """The valid name that is meant. Case and spacing matter only where they tell two apart.

    >>> find_name("bad weather", ["BadWeather"]), find_name("Rr", ["RR", "Rr", "rr"])
    ('BadWeather', 'Rr')
    """
    if typed in valid:
        return typed
    for fold in (str.casefold, squeezed):
        wanted = fold(typed)
        if found := [name for name in valid if fold(name) == wanted]:
            return found[0] if len(found) == 1 else None
    return None


class Names(dict[str, None]):
    """A set of names in which `find` costs the same however many there are."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__(dict.fromkeys(names))
        self._alike: dict[str, list[str]] = {}
        for name in self:
            self._alike.setdefault(squeezed(name), []).append(name)

    def find(self, typed: str) -> str | None:
        return typed if typed in self else find_name(typed, self._alike.get(squeezed(typed), ()))


def truth(word: str) -> bool | None:
    """What `1`, `T`, `no` and the like stand for."""
    return TRUTHS.get(word.casefold())


def true_state(states: Sequence[str]) -> int | None:
    """The index of the state that means true, if the states are true and false by any names."""
    truths = [truth(state) for state in states[:3]]
    return truths.index(True) if truths in ([True, False], [False, True]) else None


def find_state(typed: str, states: Sequence[str]) -> int | None:
    """The index of the state that is meant.

    >>> find_state("T", ("0", "1")), find_state("0", ("yes", "no")), find_state("1", ("Low", "Hi"))
    (1, 1, None)
    """
    if (name := find_name(typed, states)) is not None:
        return states.index(name)
    true, meant = true_state(states), truth(typed)
    if true is None or meant is None:
        return None
    return true if meant else 1 - true


def nearest(name: str, valid: Iterable[str]) -> str:
    """A suggestion to append to a message, or "" if nothing is close."""
    by_fold = {each.casefold(): each for each in islice(valid, MOST_SUGGESTIONS)}
    close = get_close_matches(name.casefold()[:100], by_fold, n=1, cutoff=0.5)
    return f" Did you mean {by_fold[close[0]]}?" if close else ""


def squeezed(name: str) -> str:
    """A name without case, spaces and underscores."""
    return "".join(name.casefold().replace("_", " ").split())
