"""What a solution.py gives away in its stub."""

from textwrap import dedent

import pytest

from bayesgrade.authoring.code.blanking import make_stub
from bayesgrade.authoring.code.stubs import Script
from bayesgrade.errors import UserError

BLANK = "    # YOUR CODE HERE\n    raise NotImplementedError\n"


def stub(text, asked=("f", "Box")):
    return make_stub(Script("solution.py", dedent(text).lstrip("\n")), asked).text


@pytest.mark.parametrize(
    ("body", "left"),
    [
        ("    # secret\n    return secret\n    # secret", BLANK),
        ('    """Doc."""\n    return secret', f'    """Doc."""\n{BLANK}'),
        (
            "    y = 1\n    ### BEGIN SOLUTION\n    return secret\n    ### END SOLUTION",
            f"    y = 1\n{BLANK}",
        ),
        (
            "    # BEGIN SOLUTION\n    y = secret\n    # END SOLUTION\n    return y",
            f"{BLANK}    return y\n",
        ),
        ("    y = secret # SOLUTION\n    return y", "    y = ...\n    return y\n"),
        (
            "    y = (secret +\n        secret)  # SOLUTION\n    return y",
            "    y = ...\n    return y\n",
        ),
        ("    if x:  # SOLUTION\n        secret()\n    return x", "    ...\n    return x\n"),
        ("    y = secret # SOLUTION NO PROMPT\n    return x", "    return x\n"),
        (
            "    # BEGIN SOLUTION NO PROMPT\n    return secret\n    # END SOLUTION\n"
            '    """ # BEGIN PROMPT\n    return ...\n    """ # END PROMPT',
            "    return ...\n",
        ),
        ("    y = secret  # solution\n    return secret", BLANK),
        ("    # BEGIN SOLUTION\n    # END SOLUTION\n    return secret", BLANK),
        ("    # SOLVE it\n    return secret", BLANK),
        ("    y = 1 # SEED\n    return secret", BLANK),
    ],
)
def test_markers_say_what_stays_and_without_them_no_body_does(body, left):
    assert stub(f"def f(x):\n{body}\n") == f"def f(x):\n{left}"


@pytest.mark.parametrize(
    "text",
    [
        "def f(x): return secret",
        "def f(x):  # secret\n    return 1",
        "def secret(): pass\ndef f(x):\n    return secret()",
        "TABLE = ['secret']\n# secret\ndef f(x):\n    return TABLE\nprint(f('secret'))",
        "# BEGIN SOLUTION\nimport secret\ndef f(x):\n    return secret\n# END SOLUTION",
        "def f(x):\n    return 1\n### BEGIN HIDDEN TESTS\nimport secret\n### END HIDDEN TESTS",
        "def f(x):\n    return 1\nif __name__ == '__main__':\n    secret()",
    ],
)
def test_nothing_that_was_not_asked_for_is_handed_out(text):
    assert stub(text) == f"def f(x):\n{BLANK}"


def test_what_is_given_or_needed_by_the_stub_is_kept():
    text = """
    Row = list[float]
    def total(row):  # GIVEN
        return sum(row)
    def f(x: Row):
        return total(x)
    """
    given = "def total(row):\n    return sum(row)\n"
    assert stub(text) == f"Row = list[float]\n\n\n{given}\n\ndef f(x: Row):\n{BLANK}"


def test_a_class_keeps_only_its_public_outline():
    text = """
    class Box:
        size: int
        LIMIT = secret
        def _secret(self): pass
        @property
        def area(self):
            return secret
        def show(self):  # GIVEN
            print(self.size)
    """
    made = stub(text)
    assert "secret" not in made
    assert all(part in made for part in ("size: int", "@property", "print(self.size)"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def f(x):\n    # BEGIN SOLUTION\n    return 1", ":2: BEGIN SOLUTION is not closed"),
        ("def f(x):\n    return 1\n    # END SOLUTION", ":3: END SOLUTION has no BEGIN"),
        ("# BEGIN SOLUTION\n# BEGIN SOLUTION\n# END SOLUTION", ":1: BEGIN SOLUTION is not closed"),
        ("def f(x):\n    y = 1 # SOLUTION\n    return 1 # SOLUTON", ":3: this is not a marker"),
        ("def f(x):\n    # SOLUTION\n    return 1", ":2: # SOLUTION goes at the end"),
        ("def f(x):\n    return 1 # SOLUTION NO PROMPT", ":1: without its solution"),
        ("import math; SECRET = 1", ":1: put each top-level statement"),
        ("def g(): pass\ndef f(x):\n    y = 1 # SOLUTION\n    return g()", ":1: the stub uses g"),
    ],
)
def test_a_doubtful_marker_is_an_error_at_its_line(text, message):
    with pytest.raises(UserError, match=f"solution.py{message}"):
        stub(text)


def test_a_stub_keeps_newer_syntax_and_the_aliases_that_it_needs():
    solution = """
        __lazy_modules__ = ["json"]
        import json
        lazy from math import prod
        T = secret
        type Row = list[float]
        type Table[K] = dict[K, Row]
        type Unused = secret
        def f[T: float = int](x: Table[T]) -> Later:
            return secret(t"{x}")
        class Box[K]:
            type Key = K
            def get(self) -> Key:
                return secret
    """
    made = stub(solution)
    assert "secret" not in made
    kept = [line for line in dedent(solution).split("\n") if "secret" not in line]
    assert set(kept) <= set(made.split("\n"))
    exec(made, {})


def test_a_marker_hides_the_value_of_an_alias():
    assert stub("type Row[T] = secret  # SOLUTION") == "type Row[T] = ...\n"
