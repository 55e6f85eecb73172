import os
import sys

import pytest

from bayesgrade.errors import MarkerFault
from bayesgrade.sandbox.sandbox import Sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has fork servers")
WITHOUT = "import os, sys\ndef f(): return os.getppid(), 'pan' + 'das' in sys.modules\n"
WITH = f"{WITHOUT}import pandas"


@pytest.mark.parametrize("order", [(WITH, WITHOUT), (WITHOUT, WITH)])
def test_one_students_pandas_is_not_in_anothers_worker(visit, order):
    seen = []
    with Sandbox() as sandbox:
        for source in order * 2:
            with visit(source, sandbox) as runner:
                seen.append(runner.call("f", []).value)
    assert [found for _, found in seen] == [source == WITH for source in order * 2]
    assert seen[:2] == seen[2:]
    assert not any(os.path.exists(f"/proc/{server}") for server, _ in seen)


def test_a_stand_in_needs_no_second_server(visit):
    source = f"{WITH}\ndef g(): return os.getppid(), f()[0]"
    with Sandbox() as sandbox, visit(source, sandbox, solution=WITHOUT) as runner:
        own, models = runner.call("g", [], {"f": False}).value
    assert own == models


def test_a_server_keeps_no_descriptor_of_a_worker_that_has_ended(visit):
    held = set()
    for _ in range(3):
        with visit(WITHOUT) as runner:
            server, _ = runner.call("f", []).value
        held.add(len(os.listdir(f"/proc/{server}/fd")))
    assert len(held) == 1


@pytest.mark.parametrize("cause", ["pandas", "death"])
def test_a_later_server_that_is_not_sealed_runs_nothing(visit, cause):
    with Sandbox() as sandbox:
        if not sandbox.protections().sealed:
            pytest.skip("this machine cannot confine a worker")
        with visit(WITHOUT, sandbox) as runner:
            server, _ = runner.call("f", []).value
        sandbox._starter._settings = ([], True, ["seccomp"])
        if cause == "death":
            os.kill(server, 9)
            os.waitid(os.P_PID, server, os.WEXITED | os.WNOWAIT)
        for _ in range(2):
            with pytest.raises(MarkerFault, match="no longer confined"):
                visit(WITH if cause == "pandas" else WITHOUT, sandbox).__enter__()
