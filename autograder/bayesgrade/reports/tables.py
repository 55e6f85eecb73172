"""Tables as plain text."""

from collections.abc import Iterable, Sequence
from typing import Literal

lazy from tabulate import simple_separated_format, tabulate


def text_table(
    rows: Iterable[Sequence[str]], align: Literal["left", "right"] = "left", gap: int = 2
) -> list[str]:
    """The lines of a table. Each cell is shown as it is, even if it looks like a number.

    >>> text_table([("State", "Prob"), ("007", "0.50"), ("1e3", "1")])
    ['State  Prob', '007    0.50', '1e3    1']
    """
    table = tabulate(
        rows,
        tablefmt=simple_separated_format(" " * gap),
        stralign=align,
        disable_numparse=True,
        preserve_whitespace=True,
    )
    return table.split("\n") if table else []
