"""Submissions made by changing a model solution, and what their results say."""

import ast
import json
from pathlib import Path

from bayesgrade.reports import gradescope, terminal
from bayesgrade.reports.outline import outline

ROOT = Path(__file__).parents[2]
MODEL = (ROOT / "reference/bayesref/variable_elimination.py").read_text()
NEWER_PYTHON = ROOT / "tests/support/solutions/python315"
KERNEL_ALONE = "type(next(f for f in sys.meta_path if hasattr(f, 'during_call'))).current = None"
"""Student code that switches off the polite refusals, so that only the kernel stands in its way."""
FULL = {"restrict": 15, "multiply": 25, "sumout": 15, "normalize": 10, "inference": 20, "trace": 15}


def starting_with(function, code, source=MODEL):
    """The source with some lines run first in one function."""
    node = next(n for n in ast.parse(source).body if getattr(n, "name", "") == function)
    lines = source.split("\n")
    at = node.body[0].end_lineno
    return "\n".join([*lines[:at], *(f"    {line}" for line in code.split("\n")), *lines[at:]])


def scores(result):
    return {each.id: round(each.verdict.score, 2) for each in result.questions}


def mistakes(result):
    return {mistake for each in result.questions for mistake in each.verdict.mistakes}


def staff_text(result):
    return " ".join(terminal.render(outline(result, "staff")).split())


def visible_text(result):
    """All of results.json that a student can see before marks are published."""
    results = gradescope.results(result)
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps([results["output"], results["extra_data"], tests], ensure_ascii=False)


SUMOUT_LINE = starting_with("sumout", "HERE").split("\n").index("    HERE") + 1
