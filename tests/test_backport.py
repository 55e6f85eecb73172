"""The fuzzer's copy of the source means what the source means."""

import ast

import pytest

from support.backport.rewriting import rewritten


@pytest.mark.parametrize(
    "expression",
    [
        "[*row for row in [[1, 2], [], [3]] if row != [3]]",
        "{*word for word in ('é', 'ab')}",
        "sum(*row for row in [[1, 2], [3]])",
        "{**each for each in [{1: 2}, {1: 3, 4: 5}]}",
        "'é', [\n  *[*b for b in a]\n  for a in [[[1], [2]], [[3]]]\n]",
    ],
)
def test_unpacking_in_a_comprehension_keeps_its_value_and_its_lines(expression):
    copy = rewritten(expression.encode())
    ast.parse(copy, feature_version=(3, 14))
    assert b"*" not in copy
    assert (eval(copy), copy.count(b"\n")) == (eval(expression), expression.count("\n"))


def test_a_lazy_import_becomes_a_call_and_comments_stay():
    copy = rewritten(b"lazy from math import (\n    pi as p,\n)  # lazy import\nfound = p")
    names = {"import_when_possible": exec}
    exec(copy, names)
    assert copy.splitlines()[2].endswith(b"# lazy import") and copy.count(b"lazy") == 1
    assert round(names["found"], 2) == 3.14
