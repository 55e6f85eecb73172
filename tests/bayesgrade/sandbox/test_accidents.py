import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bayesgrade.errors import MarkerFault
from bayesgrade.sandbox import clock, limits
from bayesgrade.sandbox.budget import Budget
from bayesgrade.sandbox.confine import watchdog
from bayesgrade.sandbox.runner import expect
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.values import Table, encode

TABLE = Table(("A",), (2,), (0.25, 0.75))
SOURCE = """\
import builtins, ctypes, mmap, os, signal, sys, threading, time, warnings, numpy as np
def bad():
    {}
def good(n):
    print("fine")
    warnings.warn("harmless")
    return good(n - 1) if n else float(np.float64(1) / 0 > 0)
"""
HANGS = [
    "while True: pass",
    "sum(range(10**15))",
    "time.sleep(60)",
    "while True: print('x' * 1000)",
]
ACCIDENTS = [
    ("sys.exit()", "stopped", "called exit()", 3),
    ("os._exit(0)", "stopped", "ended the program, with exit status 0", 0),
    ("ctypes.string_at(0)", "stopped", "segmentation fault", 3),
    ("bad()", "raised", "kept calling itself", 3),
    ("input()", "stopped", "asked for input", 3),
    ("np.zeros(3).reshape(2, 2)", "raised", "raised ValueError: cannot reshape", 3),
    ("raise KeyboardInterrupt", "raised", "raised KeyboardInterrupt", 3),
    ("raise ValueError('\\ud800' * 10**6)", "raised", "raised ValueError: ???", 3),
    ("np.ones(10**10)", "stopped", "ran out of memory", 3),
    ("bad.kept = []\n    while True: bad.kept.append(bytes(2**20))", "stopped", "of memory", 4),
    ("x = []; x.append(x); return x", "stopped", "returned a list that contains itself", 0),
    ("return np.zeros(10**7)", "stopped", "returned an array of 10,000,000 numbers", 0),
    ("f = open('big', 'wb', 0); f.seek(2**30); f.write(b'x')", "stopped", "more than 64 MB", 3),
]


def _survives(runner):
    outcome = runner.call("good", [200])
    assert (outcome.accident, outcome.value, outcome.printed) == (None, 1.0, "fine\n" * 201)


@pytest.mark.parametrize(("body", "kind", "said", "line"), ACCIDENTS)
def test_an_accident_costs_only_its_function(run, body, kind, said, line):
    runner = run(SOURCE.format(body))
    accident = runner.call("bad", []).accident
    assert (accident.kind, accident.line, accident.cell) == (kind, line, "ve.py" if line else "")
    assert said in accident.text
    _survives(runner)


@pytest.mark.parametrize("body", HANGS)
def test_a_hang_is_stopped_at_the_students_line(run, body):
    runner = run({"é (1).py": SOURCE.format(body)}, seconds=0.15)
    accident = runner.call("bad", []).accident
    assert (accident.kind, accident.cell, accident.line) == ("timeout", "é (1).py", 3)
    _survives(runner)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("[os.fork() or time.sleep(20) or os._exit(0) for _ in range(60)]", "48 processes"),
        ("[open(f'f{n}', 'wb').truncate(60 * 2**20) for n in range(5)]", "256 MB of files"),
        (
            "x = [open(f'f{n}', 'wb') for n in range(5)]\n"
            "    [(os.unlink(f.name), f.truncate(60 * 2**20)) for f in x]",
            "256 MB of files",
        ),
        ("os.mkdir('shut', 0o300)", "cannot be measured"),
        ("[(os.mkdir('d' * 200), os.chdir('d' * 200)) for _ in range(30)]", "cannot be measured"),
        ("os.fork(); x = b'1' * (300 * 2**20)", "of memory"),
    ],
)
def test_the_watchdog_stops_what_no_kernel_limit_does(run, body, said):
    runner = run(SOURCE.format(f"{body}; time.sleep(20)"))
    assert said in runner.call("bad", []).accident.text
    _survives(runner)


@pytest.mark.parametrize(
    "damage",
    [
        "sys.stdout.close()",
        "os.close(1)",
        "sys.stdout = None",
        "sys.stderr.close()",
        "builtins.print = lambda *words: None",
        "sys.setrecursionlimit(25)",
        "np.seterr(all='raise')",
        "warnings.simplefilter('error')",
        "os.chdir('/')",
        "os.fork()",
        "warnings.warn = lambda text: os._exit(1)",
        "threading.Thread(target=lambda: [print(0) for _ in range(10**8)]).start()",
    ],
)
def test_one_functions_damage_does_not_reach_another(run, damage):
    runner = run(SOURCE.format(damage))
    assert runner.call("bad", []).accident is None
    _survives(runner)


def test_a_right_answer_survives_more_printing_than_is_kept(run):
    outcome = run("def f():\n    print('x' * 2**23)\n    return 1").call("f", [])
    assert (outcome.value, len(outcome.printed)) == (1, limits.PRINTED)


def test_a_leftover_child_is_killed(run):
    source = "import subprocess\ndef f(): return subprocess.Popen(['sleep', '20']).pid"
    assert not Path(f"/proc/{run(source).call('f', []).value}").exists()


def test_unconfined_code_cannot_leave_a_child_or_stop_the_marking(visit):
    source = """
        import os, subprocess, time
        def escape(): return subprocess.Popen(["sleep", "20"], start_new_session=True).pid
        def kill_server(): os.kill(os.getppid(), 9); time.sleep(20)
        def f(): return 1
    """
    with Sandbox(confine=False) as sandbox, visit(source, sandbox) as runner:
        assert not sandbox.protections().sealed
        assert not Path(f"/proc/{runner.call('escape', []).value}").exists()
        assert runner.call("kill_server", []).accident.kind == "stopped"
        assert runner.call("f", []).value == 1


def test_a_function_that_hung_is_given_less_time_and_then_none(run):
    runner = run("import time\ndef f(n): time.sleep(n); return n", seconds=0.3)
    assert "after 0.3 seconds" in runner.call("f", [9]).accident.text
    assert runner.call("f", [0]).value == 0
    texts = [runner.call("f", [9]).accident.text for _ in range(5)]
    assert not any("after 0.3 seconds" in text for text in texts)
    assert ["was not run" in text for text in texts] == [False] * 4 + [True]


def test_a_question_that_uses_up_its_share_leaves_the_next_its_own(run):
    budget = Budget()
    runner = run("import time\ndef f(n): time.sleep(n); return n", budget=budget)
    budget.deadline = clock.now() + 0.5
    assert "its time was used up" in runner.call("f", [9]).accident.text
    assert "was not run" in runner.call("f", [0]).accident.text
    budget.share(1)
    assert runner.call("f", [0]).value == 0


@pytest.mark.parametrize(("count", "first", "later"), [(12, 260, 20), (32, 247.5, 7.5)])
def test_questions_that_all_hang_each_get_time_within_the_total(monkeypatch, count, first, later):
    now = [0.0]
    monkeypatch.setattr(clock, "now", lambda: now[0])
    budget, shares = Budget(480), []
    for to_come in range(count, 0, -1):
        budget.share(to_come)
        shares.append(budget.deadline - now[0])
        now[0] = budget.deadline
    assert shares == [first] + [later] * (count - 1)


@pytest.mark.parametrize(("ran", "waited", "charged"), [(1, 9, 10), (10, 9, 100), (0, 0, 100)])
def test_waiting_for_a_busy_processor_is_not_charged(monkeypatch, ran, waited, charged):
    now = [0]
    monkeypatch.setattr(clock, "now", lambda: now[0])
    watch = watchdog.Stopwatch(1)
    tenths = lambda: now[0] * 10**8  # noqa: E731
    monkeypatch.setattr(watch, "_schedules", lambda: [("1", (tenths() * ran, tenths() * waited))])
    for now[0] in range(1, 102):
        watch.read()
    assert watch.seconds == pytest.approx(charged)


def test_each_call_gets_fresh_arguments_and_changes_are_reported(run):
    runner = run("def f(names, factor, kept):\n    factor.values *= 2\n    return factor")
    for _ in range(2):
        outcome = runner.call("f", encode([["A"], TABLE, {10, 9, float("inf")}]))
        assert outcome.changed == {1: Table(("A",), (2,), (0.5, 1.5))}


@pytest.mark.parametrize("order", [range(12), [0, 1, 5, 6, 7, 2]])
def test_sending_calls_ahead_changes_no_outcome(run, order):
    source = """
        import os
        def f(n):
            print(n)
            while n == 9: pass
            return os._exit(1) if n == 7 else 1 / (n - 3)
    """
    one_by_one, ahead = run(source, seconds=0.2), run(source, seconds=0.2)
    expect(ahead, "f", [[n] for n in range(12)])
    assert [ahead.call("f", [n]) for n in order] == [one_by_one.call("f", [n]) for n in order]


def test_a_message_does_not_name_the_scratch_folder(run):
    accident = run("def f(): open(__file__ + '.csv')").call("f", []).accident
    assert accident.text.endswith("No such file or directory: 've.py.csv'")


def test_large_values_cross_both_ways(run):
    table = Table(("A",), (200_000,), (0.5,) * 200_000)
    assert run("def f(x): return x").call("f", encode([table])).value == table


def test_chance_and_set_order_repeat(run):
    source = """
        import random, numpy as np
        def f(): return [random.random(), np.random.rand(), list(set("abcdefgh"))]
    """
    first = run(source)
    with Sandbox(method="spawn") as spawned, run(source, spawned) as second:
        assert first.call("f", []) == first.call("f", []) == second.call("f", [])


def test_factors_can_be_dataframes(run):
    runner = run("def f(frame): return frame.assign(Prob=frame.Prob * 4)", frames=True)
    outcome = runner.call("f", encode([TABLE]))
    assert (outcome.value, outcome.changed) == (Table(("A",), (2,), (1.0, 3.0)), {})


def test_a_spawned_worker_survives_accidents_too(visit):
    source = """
        import ctypes
        input()
        def hang():
            while True: pass
        def crash():
            ctypes.string_at(0)
        def half(x): return 0
        def f(x): print(x); return half(x)
    """
    solution = "def half(x): return x / 2"
    with (
        Sandbox(method="spawn") as sandbox,
        visit(source, sandbox, solution, seconds=0.3) as runner,
    ):
        assert not sandbox.protections().sealed
        assert [notice.line for notice in runner.notices] == [2]
        crash, hang = (runner.call(name, []).accident for name in ("crash", "hang"))
        assert (crash.kind, crash.line, hang.kind, hang.line) == ("stopped", 6, "timeout", 4)
        outcome = runner.call("f", [3], {"half": False})
        assert (outcome.value, outcome.printed) == (1.5, "3\n")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_python_that_cannot_start_is_our_fault(run, monkeypatch, method):
    monkeypatch.setenv("PYTHONHOME", "/nowhere")
    with Sandbox(method=method) as sandbox, pytest.raises(MarkerFault, match="encodings"):
        run("def f(): pass", sandbox)


def test_the_marker_needs_no_numpy_and_leaves_nothing_behind(tmp_path):
    marker = """if True:
        import sys
        from bayesgrade.intake.submission import *
        from bayesgrade.sandbox.budget import Budget
        from bayesgrade.sandbox.sandbox import Sandbox
        from bayesgrade.suite import Rules
        text = "import os\\ndef f(): os.makedirs('a/b/c'); return os.getpid()"
        work = Submission(code=Code("ve", {"ve": Module("ve.py", (Cell("ve.py", text),))}))
        runner = Sandbox().runner(work, Wanted(), Rules(), Budget()).__enter__()
        print(runner.call("f", []).value, "numpy" in sys.modules, flush=True)
        import os; os._exit(0)
    """
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    pid, numpy = subprocess.check_output([sys.executable, "-c", marker], env=environment).split()
    assert numpy == b"False"
    for _ in range(600):
        if not os.listdir(tmp_path):
            break
        time.sleep(0.05)
    assert not os.listdir(tmp_path) and not Path(f"/proc/{int(pid)}").exists()
