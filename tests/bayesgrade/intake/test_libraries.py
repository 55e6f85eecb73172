import pytest

from bayesgrade.intake.libraries import other_libraries
from bayesgrade.intake.reading import read_files
from bayesgrade.intake.submission import Wanted


def found(text, added=(), **others):
    files = {f"{name}.py": source.encode() for name, source in others.items()}
    files["ve.py"] = f"def f(): return 1\n{text}".encode()
    code = read_files(files, Wanted("ve", ("f",))).code
    return [tuple(each) for each in other_libraries(code, added)]


@pytest.mark.parametrize(
    "text",
    [
        "import scipy",
        "import os, scipy.stats as stats",
        "lazy from scipy.stats import (norm,\n    beta)",
        "x = 1; import scipy",
        "def g(): import scipy",
        "try: from scipy import *\nexcept ImportError: pass",
    ],
)
def test_every_form_of_import_is_found(text):
    assert found(text) == [("scipy", "ve.py", 2)]


def test_what_marking_has_and_what_is_only_text_are_passed_over():
    text = (
        "import numpy, pandas, itertools, bayeskit, check, aid, sympy\nfrom . import aid\n"
        "'import scipy'  # import scipy\nimportant = 1\nfrom os import (\n    path)"
    )
    assert found(text, ["sympy"], aid="") == []


def test_only_modules_that_the_code_can_reach_are_read():
    others = {"aid": "from deeper import x", "deeper": "\nimport scipy", "plot": "import seaborn"}
    assert found("def g(): import aid", **others) == [("scipy", "deeper.py", 2)]
