"""The cells of a table's row, and the names of its column of numbers."""

import re
from functools import cache

# Lazy, because every trace is read with this module and most need only `str.split`.
lazy from bayeskit.text.names import QUOTED
lazy from bayeskit.text.probability import BRACKETS, PROBABILITY

VALUE_COLUMNS = (
    "prob",
    "prob.",
    "probability",
    "probs",
    "probabilities",
    "pr",
    "p",
    "value",
    "val",
)
"""What the column of numbers may be called, in lower case, the likeliest first."""
UTILITY_COLUMNS = ("u", "utility")

SPACE = r"\s"
COMMA = r",(?!\d)|(?<!\d),"
"""A comma that is not part of a number."""


def split_row(text: str, separator: str = SPACE) -> list[str]:
    r"""The cells between the matches of `separator`. Quotes and brackets keep a cell whole.

    >>> split_row('| "a|b" | P(A|B) | 0,5 |', r"[\s|]")
    ['"a|b"', 'P(A|B)', '0,5']
    """
    if separator == SPACE and not ('"' in text or "(" in text or "[" in text or "{" in text):
        return text.split()
    return cell_pattern(separator).findall(text)


@cache
def cell_pattern(separator: str) -> re.Pattern[str]:
    """Matches one cell. `separator` must not match within a word or a number."""
    whole = rf"(?i:{PROBABILITY})|[\w.]+|{QUOTED}|{BRACKETS}"
    return re.compile(rf"(?:{whole}|(?!{separator}).)+", re.DOTALL)
