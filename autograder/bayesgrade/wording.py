"""Counts and lists in English sentences."""

from collections.abc import Iterable


def counted(count: float, noun: str) -> str:
    """
    >>> counted(1, "mark"), counted(2.5, "mark"), counted(1200, "file")
    ('1 mark', '2.5 marks', '1,200 files')
    """
    return f"{count:,.10g} {noun if count == 1 else noun + 's'}"


def listed(words: Iterable[str], joiner: str = "and") -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"], "or")
    ('a', 'a, b or c')
    """
    *first, last = [*words] or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last
