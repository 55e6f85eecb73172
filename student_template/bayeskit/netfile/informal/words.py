"""Which variable or state a word stands for, in full or shortened."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from bayeskit.text.names import Names, find_state, squeezed, true_state, truth

_LONGEST_PREFIX = 24
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


class Words:
    """The names of a network. A short form counts only if it fits one name."""

    def __init__(
        self,
        states: Mapping[str, Sequence[str]],
        aliases: Mapping[str, str] = frozendict(),
        outer: Words | None = None,
    ) -> None:
        """With `outer`, these are the variables of one table, and are tried first."""
        self.states, self.aliases, self.outer = states, aliases, outer
        self._names = Names(states)
        self._short: dict[str, set[str]] = {}
        self._owners: dict[str, set[str]] = {}
        self._starts: set[str] = set()
        self.has_truths = any(true_state(each) is not None for each in states.values())
        for name, own in states.items():
            for short in short_forms(name):
                self._short.setdefault(short, set()).add(name)
            for state in own if true_state(own) is None else ():
                self._owners.setdefault(squeezed(state), set()).add(name)
                self._starts.update(_prefixes(state))

    def within(self, states: Mapping[str, Sequence[str]]) -> Words:
        return Words(states, self.aliases, self)

    def variable(self, word: str) -> str | None:
        """The variable with this name, or with this short name that the file defines."""
        found = self._names.find(word) or self.aliases.get(word.casefold())
        return found or (self.outer.variable(word) if self.outer else None)

    def shortened(self, word: str) -> str | None:
        """The one variable that `Acc`, `BW` or `days` can stand for."""
        if fitting := self._short.get(squeezed(word)):
            return next(iter(fitting)) if len(fitting) == 1 else None
        return self.outer.shortened(word) if self.outer else None

    def named(self, word: str) -> str | None:
        return self.variable(word) or self.shortened(word)

    def owners(self, word: str) -> Collection[str]:
        """The variables that have this state, apart from those that are true or false."""
        return self._owners.get(squeezed(word), ())

    def is_state(self, word: str) -> bool:
        return bool(self.owners(word)) or (self.has_truths and truth(word) is not None)

    def starts_state(self, word: str) -> bool:
        return squeezed(word) in self._starts


def short_forms(name: str) -> set[str]:
    """How a name may be shortened, in lower case.

    >>> sorted(short_forms("AirBag"))
    ['a', 'ab', 'ai', 'air', 'airb', 'airba', 'airbag', 'airbags', 'bag']
    """
    parts = [part.casefold() for part in _PART.findall(name)]
    forms = {*_prefixes(name), f"{squeezed(name)}s"}
    if len(parts) > 1:
        forms.add("".join(part if part.isdigit() else part[0] for part in parts))
        # Without its first word, `NoRain` would mean the opposite.
        if parts[0] not in ("no", "not", "non"):
            forms.update(part for part in parts if len(part) > 2)
    return forms


def state_index(word: str, states: Sequence[str]) -> int | None:
    """The state that is meant, also by a start such as `Med` that fits only one."""
    found = find_state(word, states)
    if found is not None or true_state(states) is not None or not word.isalpha():
        return found
    fitting = [at for at, state in enumerate(states) if squeezed(state).startswith(word.casefold())]
    return fitting[0] if len(fitting) == 1 else None


def _prefixes(name: str) -> Iterable[str]:
    whole = squeezed(name)
    return (whole[:end] for end in range(1, min(len(whole), _LONGEST_PREFIX) + 1))
