"""Generated cases. `cases.<module>` goes with the model solution `bayesref.<module>`, and defines

    TASKS: dict[str, Task]    # by function name

A case is a tuple of arguments: Factors, MDPs, Networks and plain data. Its expected value is what
the model solution returns, unless the group says otherwise with a form of `bayesref.expected`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from bayesref.expected import AnyOrder, Described, Near, OneOf, Raises, Sparse

__all__ = ["AnyOrder", "Described", "Group", "Near", "OneOf", "Raises", "Sparse", "Task"]


@dataclass(frozen=True)
class Group:
    """Cases that earn their share of the marks together or not at all.

    A build refuses a group that a constant or an identity function would pass.
    """

    title: str
    """A noun phrase for feedback, such as "factors with no shared variable"."""
    draw: Callable[[Random, int], tuple[object, ...]]
    """The nth case, counting from 0. Case 0 is as small as it can be; any n must work."""
    count: int = 3
    weight: float = 1
    figures: int | None = None
    """Compare to so many significant figures, in place of the assignment's decimals."""
    expect: Callable[..., object] | None = None
    """Given the arguments, what passes, where the model solution's value is not the only answer."""


@dataclass(frozen=True)
class Task:
    groups: tuple[Group, ...]
    uses: tuple[str, ...] = ()
    """The student's other functions that this one may call, each listed before it."""
