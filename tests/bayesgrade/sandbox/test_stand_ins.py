import os
from pathlib import Path

import pytest

from bayesgrade.errors import MarkerFault
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.values import Table, encode
from bayesref import variable_elimination

SOLUTION = Path(variable_elimination.__file__).read_text()
JOINT = Table(("A", "B"), (2, 2), (1.0, 2.0, 3.0, 4.0))
SUMMED = Table(("B",), (2,), (4.0, 6.0))
WRONG = "def sumout(f, name, verbose=False): return f\n"


def _inference(runner, stand_ins):
    return runner.call("inference", encode([JOINT]), stand_ins)


@pytest.mark.parametrize(
    "work",
    [
        WRONG + "def inference(f): return sumout(f, 'A')",
        WRONG + "def inference(f): return sumout(verbose=True, name='A', f=f)",
        WRONG + "alias = sumout\ndef inference(f): return alias(f, 'A')",
        WRONG + "OPS = {'sum': sumout}\ndef inference(f): return OPS['sum'](f, 'A')",
        "def sumout(f, name:\ndef inference(f): return sumout(f, 'A')",
        "def inference(f): return sumout(f, 'A')",
        {
            "ve.py": "from ops import *",
            "ops.py": WRONG + "def inference(f): return sumout(f, 'A')",
        },
    ],
)
def test_a_stand_in_answers_for_one_call(run, work):
    runner = run(work, solution=SOLUTION)
    outcome = _inference(runner, {"sumout": False})
    assert (outcome.value, outcome.printed) == (SUMMED, "")
    assert _inference(runner, {}).value != SUMMED


def test_a_stand_in_prints_its_block_in_its_place(run):
    source = WRONG + "def inference(f): print('before'); sumout(f, 'A'); print('after')"
    lines = _inference(run(source, solution=SOLUTION), {"sumout": True}).printed.splitlines()
    assert lines[:2] + lines[-3:] == [
        *("before", "Sumout A from:"),
        *("1  0  4.000000", "--------------", "after"),
    ]


def test_a_stand_in_cures_a_hang(run):
    source = "def sumout(f, name):\n    while True: pass\ndef inference(f): return sumout(f, 'A')"
    runner = run(source, solution=SOLUTION, seconds=0.2)
    assert _inference(runner, {}).accident.line == 2
    assert _inference(runner, {"sumout": False}).value == SUMMED


def test_the_solutions_error_is_raised_at_the_students_line(run):
    source = "def inference(f):\n    f.values *= 0\n    return normalize(f)"
    accident = _inference(run(source, solution=SOLUTION), {"normalize": False}).accident
    assert (accident.exceptions[0], accident.cell, accident.line) == ("ValueError", "ve.py", 3)


def test_the_function_being_marked_has_no_stand_in(run):
    runner = run(WRONG, solution=SOLUTION)
    assert runner.call("sumout", encode([JOINT, "A"]), {"sumout": False}).value == JOINT


def test_a_worker_cannot_ask_for_more_than_it_was_offered(run):
    source = """
        import gc
        def inference(f):
            worker = next(o for o in gc.get_objects() if type(o).__name__ == "_Worker")
            return worker._relay("inference", [[], [], [], {"dict": []}])
    """
    accident = _inference(run(source, solution=SOLUTION), {"sumout": False}).accident
    assert "marker's own channel" in accident.text


def test_the_solutions_source_never_enters_the_students_worker(run):
    source = """
        import ctypes, re
        def inference(f):
            sumout(f, "A")
            found = set()
            for line in open("/proc/self/maps").readlines():
                span, rights, *rest = line.split()
                if rights.startswith("rw") and rest[-1] in ("0", "[heap]"):
                    start, end = (int(part, 16) for part in span.split("-"))
                    memory = (ctypes.c_char * (end - start)).from_address(start)
                    found.update(re.findall(rb"canary-of-([a-z]+)!", memory))
            return {name.decode() for name in found}
        # canary-of-student!
    """
    runner = run(source, solution=SOLUTION + "# canary-of-solution!")
    assert _inference(runner, {"sumout": False}).value == {"student"}


@pytest.mark.parametrize("solution", ["", "import nothing_at_all", "def other(): pass"])
def test_a_missing_or_broken_solution_is_our_fault(run, solution):
    with pytest.raises(MarkerFault):
        _inference(run("def inference(f): sumout(f, 'A')", solution=solution), {"sumout": False})


COUNTING = """import os
calls = []
def count():
    calls.append(0)
    return len(calls), os.getpid(), os.getppid()
"""


def _counted(visit, sandbox, solution=COUNTING):
    with visit("def f(): count(); return count()", sandbox, solution) as runner:
        return runner.call("f", [], {"count": False}).value


def test_one_worker_stands_in_for_a_class_and_remembers_nobody(visit, forked):
    first = _counted(visit, forked)
    assert first[0] == 2 and _counted(visit, forked) == first


def test_another_solution_gets_another_worker(visit, forked):
    _, before, _ = _counted(visit, forked)
    count, after, _ = _counted(visit, forked, COUNTING.replace("[]", "[0]"))
    assert count == 3 and after != before and not os.path.exists(f"/proc/{before}")


@pytest.mark.parametrize("victim", ["worker", "server"])
def test_a_stand_in_that_died_between_submissions_costs_nobody(visit, victim):
    with Sandbox() as sandbox:
        _, worker, server = _counted(visit, sandbox)
        os.kill(worker if victim == "worker" else server, 9)
        if victim == "server":
            os.waitid(os.P_PID, server, os.WEXITED | os.WNOWAIT)
        count, replacement, _ = _counted(visit, sandbox)
    assert count == 2 and replacement != worker


def test_arguments_that_end_the_stand_in_do_not_reach_the_next_student(visit, forked):
    solution = "import os\ndef check(n):\n    return n or os._exit(1)"
    outcomes = []
    for given in (0, 7):
        with visit("def f(n): return check(n)", forked, solution) as runner:
            outcomes.append(runner.call("f", [given], {"check": False}))
    assert outcomes[0].accident and outcomes[1].value == 7


def test_the_stand_in_frees_what_it_kept_for_an_earlier_student(visit, forked):
    solution = f"{COUNTING}import numpy\nkept = numpy.empty(120 * 2**20, 'b')"
    assert len({_counted(visit, forked, solution) for _ in range(6)}) == 1


@pytest.mark.parametrize("accident", ["raise MemoryError", "os._exit(1)"])
def test_what_an_earlier_student_left_in_a_library_costs_nobody(visit, forked, accident):
    solution = f"import os\ndef g():\n    if hasattr(os, 'used'): {accident}\n    os.used = 1"
    for _ in range(2):
        with visit("def f(): return g()", forked, solution) as runner:
            assert not runner.call("f", [], {"g": False}).accident


def test_a_stand_in_whose_server_died_is_replaced_for_a_student_of_the_other(visit):
    with Sandbox() as sandbox:
        _, _, server = _counted(visit, sandbox)
        os.kill(server, 9)
        os.waitid(os.P_PID, server, os.WEXITED | os.WNOWAIT)
        with visit("def f(): return count()  # pandas", sandbox, COUNTING) as runner:
            assert runner.call("f", [], {"count": False}).value[0] == 1
