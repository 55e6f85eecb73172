"""An accident in `sumout` costs the marks of `sumout`, and no others."""

import pytest

from bayesgrade.questions import function
from bayesgrade.reports import gradescope
from support.students import FULL, MODEL, SUMOUT_LINE, scores, staff_text, starting_with

NAME = "variable_elimination.py"

# The code, the name or value that the message gives, and whether it can name the student's line.
ACCIDENTS = {
    "an endless loop": ("while True: pass", "0.4", True),
    "an endless loop in C": ("sum(range(10**15))", "0.4", True),
    "runaway memory": ("hoard = [np.empty(10**7) for _ in range(400)]", "memory", True),
    "endless printing": ("while True: print('x' * 1000)", "0.4", True),
    "sys.exit": ("import sys; sys.exit(0)", "exit", True),
    "os._exit": ("import os; os._exit(0)", "exit", False),
    "a segfault": ("import ctypes; ctypes.string_at(0)", "crash", True),
    "recursion": ("return sumout(factor, variable)", "recursion", True),
    "input": ("input('Which? ')", "input", True),
    "a huge value": ("return np.zeros(10**7)", "10,000,000", False),
    "a cyclic value": ("loop = []; loop.append(loop); return loop", "list", False),
    "a large file": ("while True: open('big', 'ab').write(bytes(10**7))", "file", True),
}


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_accident_costs_only_its_function(grade, accident):
    code, message, has_line = ACCIDENTS[accident]
    seconds = 0.4 if "endless" in accident else 10
    result = grade("factors", {NAME: starting_with("sumout", code)}, seconds=seconds)
    text = staff_text(result)
    assert scores(result) == FULL | {"sumout": 0}, text
    said = result.questions[2].practice.notes[0].text
    assert "sumout(f(A, B), 'A')" in said
    assert message in said.lower()
    assert (f"{NAME}, line {SUMOUT_LINE}" in text) or not has_line
    assert "bayesgrade" not in said


@pytest.mark.parametrize(
    "code",
    [
        "import sys; sys.stdout.close()",
        "import os, time\nif not hasattr(os, 'left'):\n    os.left = os.fork() or time.sleep(60)",
    ],
    ids=["a closed stdout", "a leftover child"],
)
def test_untidy_but_right_work_loses_nothing(grade, code):
    assert scores(grade("factors", {NAME: starting_with("sumout", code)})) == FULL


def test_a_fault_of_ours_is_never_a_zero(grade, monkeypatch):
    judge = function.judge

    def broken(question, *rest):
        return 1 / 0 if question.id == "multiply" else judge(question, *rest)

    monkeypatch.setattr(function, "judge", broken)
    result = grade("factors", {NAME: MODEL})
    assert (result.score, result.marks("marked"), result.marks("fault")) == (75, 75, 25)
    assert "75/75" in staff_text(result)
    results = gradescope.results(result)
    assert "autograder" in results["output"]
    assert results["extra_data"]["fault"]
    assert not any(test["max_score"] for test in results["tests"] if test["tags"] == ["multiply"])
