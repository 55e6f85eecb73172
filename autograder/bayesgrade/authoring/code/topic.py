"""A module that students write: its stub, model solution, cases and known mistakes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bayesgrade.authoring.code.stubs import Script
from bayesref.cases import Task
from bayesref.mistakes import Variation

SOLUTION = "solution.py"


@dataclass(frozen=True)
class Topic:
    stub: Script
    solution: Script
    """A valid submission."""
    model: Mapping[str, Callable[..., object]]
    """The functions that give the expected values. They take Factors, never DataFrames."""
    tasks: Mapping[str, Task]
    variations: tuple[Variation, ...]
    own: bool = False
    """Whether it is the instructor's."""
    asked: tuple[str, ...] = ()
    """Functions and classes that are tested, perhaps with no question of their own."""
    secret: tuple[str, ...] = ()
    """Files of the assignment's folder that hold cases or tests."""
    frames: bool = False
    """Whether `model` takes DataFrames after all, as an instructor's may."""
