"""An endless loop in the instructor's own code stops the command, which names the line."""

import pytest

from bayesgrade.cli import main

TOML = """format = 1
title = "Loops"
[code]
module = "loops"
seconds = 0.3
[questions.half]
kind = "function"
marks = 1
public = [[2], [8]]
hidden = [[4], [6]]
[questions.steps]
kind = "function"
marks = 1
public = [[2], [8]]
hidden = [[4], [16]]
"""
SOLUTION = """def half(n):
    return n // 2
def steps(n):
    count = 0
    while n > 1: n, count = half(n), count + 1
    return count
"""
ENDLESS = SOLUTION.replace("count = 0", "while True: pass")
CASES = """from bayesref.mistakes import Mistake, Variation
TASKS = {{}}
def wrong(n):
    {}
VARIATIONS = (Variation(Mistake("same", "It is the same.", "Halve it."), "half", wrong),)
"""


@pytest.mark.parametrize(
    ("command", "solution", "wrong", "places"),
    [
        ("build", ENDLESS, "return n", ["solution.py:4:"]),
        ("audit", ENDLESS, "return n", ["solution.py:4:"]),
        ("build", SOLUTION, "while True: pass", ["cases.py:4:"]),
        ("audit", SOLUTION, "return n", ["solution.py:5:"]),
    ],
)
def test_the_line_is_named(tmp_path, capsys, command, solution, wrong, places):
    files = {"assignment.toml": TOML, "solution.py": solution, "cases.py": CASES.format(wrong)}
    for name, text in (files | {"handout.md": "Halve."}).items():
        (tmp_path / name).write_text(text)
    output = ["-o", str(tmp_path / "out")] if command == "build" else []
    assert main([command, str(tmp_path), *output]) == 2
    said = capsys.readouterr().err
    assert "seconds" in said and any(each in said for each in places), said
