"""The secret seed from which an assignment's hidden cases are drawn."""

from pathlib import Path

from bayesgrade.errors import UserError

SEED = "secret-seed.txt"
UNBUILT_SEED = 1
"""For marking with a folder that has no secret seed, so that two runs agree."""


def read_seed(folder: Path) -> int | None:
    try:
        return int((folder / SEED).read_text(encoding="utf-8-sig"))
    except FileNotFoundError, NotADirectoryError:
        return None
    except ValueError:
        raise UserError(f"{folder / SEED}:1: the seed must be a whole number") from None
