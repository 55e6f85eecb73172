"""Cases whose answer is True or False, and the names of generated variables."""

from collections.abc import Callable, Sequence
from random import Random

from bayesref.cases import Group

Scene = Callable[[Random, bool], tuple[object, ...]]
"""Draws a case with the given answer."""

NAMES = ("J", "K", "L", "P", "Q", "S", "T", "U", "V", "X", "X1", "X2", "Y", "Z")
COIN_FLIPS = 4


def yes_or_no(title: str, script: Sequence[tuple[Scene, bool]], weight: float = 1) -> Group:
    """A group with each case of the script, and then more of them with random answers.

    For any seed, the script covers both answers and each likely mistake. The build shuffles
    the cases, and the number of True answers is random, so order and counting do not help a guess.
    """

    def draw(random: Random, n: int) -> tuple[object, ...]:
        scene, answer = script[n] if n < len(script) else (random.choice(script)[0], coin(random))
        return scene(random, answer)

    return Group(title, draw, count=len(script) + COIN_FLIPS, weight=weight)


def coin(random: Random) -> bool:
    return random.random() < 0.5


def shuffled(random: Random, names: Sequence[str]) -> list[str]:
    return random.sample(names, len(names))


def aliases(random: Random, roles: Sequence[str]) -> dict[str, str]:
    """A name for each role, so that no name says what part its variable plays."""
    return dict(zip(roles, random.sample(NAMES, len(roles)), strict=True))


def distribution(random: Random, size: int, parts: int = 20) -> list[float]:
    """So many probabilities, each a whole number of `parts` and none of them zero."""
    cuts = [0, *sorted(random.sample(range(1, parts), size - 1)), parts]
    return [(cuts[at + 1] - cuts[at]) / parts for at in range(size)]
