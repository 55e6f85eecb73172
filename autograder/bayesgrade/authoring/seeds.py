"""The secret seed, from which an assignment's hidden cases and fresh numbers are drawn."""

from pathlib import Path
from secrets import randbits

from bayesgrade import shipped
from bayesgrade.errors import UserError

SEED = "secret-seed.txt"
RECORD = "numbers-in-use.json"
"""Beside the seed: the numbers that students were given."""
UNBUILT_SEED = 1
"""For marking with a folder that has no secret seed, so that two runs agree."""
GUESSABLE = 2**48
"""A student could try every seed below this."""


def new_seed() -> int:
    return randbits(96)


def seed_file(seed: int) -> bytes:
    return f"{seed}\n".encode()


def is_shipped(folder: Path) -> bool:
    return folder.resolve().parent == shipped.ASSIGNMENTS.resolve()


def read_seed(folder: Path) -> int | None:
    """Everyone has the shipped folders, so a seed in one is no secret, and is not used."""
    if is_shipped(folder):
        return None
    try:
        return int((folder / SEED).read_text(encoding="utf-8-sig"))
    except FileNotFoundError, NotADirectoryError:
        return None
    except ValueError:
        raise UserError(f"{folder / SEED}:1: the seed must be a whole number") from None
