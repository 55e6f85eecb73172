"""A mark does not depend on what happens to the machine, or else staff are told."""

import os
import signal
import subprocess
import sys
import time

import pytest

MARKER = """
import sys
from bayesgrade.intake.reading import Wanted, read_files
from bayesgrade.sandbox.budget import Budget
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Rules
source = b"import time\\ndef f(): time.sleep(0.4); return 1"
work = read_files({"ve.py": source}, wanted := Wanted("ve", ("f",)))
with Sandbox() as sandbox, sandbox.runner(work, wanted, Rules(1.5), budget := Budget()) as runner:
    left = budget.left()
    print("calling", flush=True)
    print(runner.call("f", []).value, left - budget.left() < 2)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be suspended there")
def test_time_in_which_the_marker_is_suspended_is_not_counted():
    command = [sys.executable, "-c", MARKER]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as marker:
        assert marker.stdout.readline() == "calling\n"
        time.sleep(0.2)
        os.kill(marker.pid, signal.SIGSTOP)
        time.sleep(2.5)
        os.kill(marker.pid, signal.SIGCONT)
        assert marker.stdout.read().split() == ["1", "True"]


@pytest.mark.parametrize(
    ("work", "doubted"),
    [
        ("import os\ndef f(): os.kill(os.getpid(), 19)", True),
        ("def f(): import not_installed_here", True),
        ({"run.sh": "not-installed-here"}, True),
        ("def f():\n    while True: pass", False),
        ("def f(): import pgmpy", False),
        ({"run.sh": "exit 1"}, False),
    ],
)
def test_a_failure_that_may_be_the_machines_is_doubted(run, work, doubted):
    runner = run(work, seconds=0.4, forbidden=("pgmpy",), parameters={"f": ()})
    assert runner.call("f", []).accident
    assert bool(runner.doubts) == doubted
