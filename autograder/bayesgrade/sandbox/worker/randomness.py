"""Makes the same code draw the same random numbers every time, so that it gets the same mark."""

import os
import sys
from _random import Random as _Stream
from functools import cache
from types import ModuleType

_ENTROPY = _Stream()


def reseed() -> None:
    """The global generators of `random` and NumPy."""
    for name in ("random", "numpy.random"):
        if seed := getattr(sys.modules.get(name), "seed", None):
            seed(0)


def fix_entropy(loading: bool) -> None:
    """Start again the stream that stands for the system's randomness. Only for a worker.

    It seeds each generator that is given no seed, such as `default_rng()` and `Random()`.
    """
    # A generator that is made while the code loads must not repeat one that is made in a call.
    _ENTROPY.seed(1 if loading else 2)
    os.urandom = _urandom
    if random := sys.modules.get("random"):
        _use_stream_in(random)


def _urandom(size: int, /) -> bytes:
    return _ENTROPY.getrandbits(8 * size).to_bytes(size)


@cache
def _use_stream_in(random: ModuleType) -> None:
    if not hasattr(random, "_urandom"):
        return  # The student's own random.py.
    usual = random.Random.seed

    def seed(self: object, a: object = None, version: int = 2) -> None:
        usual(self, _ENTROPY.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed
    # NumPy and `secrets` take their randomness from this name.
    vars(random).update(_urandom=_urandom, seed=random._inst.seed)
