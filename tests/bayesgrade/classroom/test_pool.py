import os
import signal
import sys
import time
from contextlib import nullcontext
from multiprocessing import active_children

import pytest

from bayesgrade.classroom import pool
from bayesgrade.errors import UserError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these need forked processes")


def _where(job):
    if job == "die":
        os._exit(1)
    time.sleep(0.002)  # Or one process could take every job before another has started.
    return frozenset(os.sched_getaffinity(0))


def _places(jobs, count):
    return [place for _, place in pool.share(lambda: nullcontext(_where), jobs, count)]


def _square(job):
    if job == "exit":
        os._exit(1)
    if job == "kill":
        os.kill(os.getpid(), signal.SIGKILL)
    if job == "refuse":
        raise UserError(job)
    return job * job


@pytest.mark.parametrize("count", [1, 3])
def test_a_process_that_dies_takes_only_its_own_job(count):
    jobs = ["exit", *range(10), "kill", "kill", *range(10, 20), "exit"]
    finished = list(pool.share(lambda: nullcontext(_square), jobs, count))
    expected = [(job, None if isinstance(job, str) else job * job) for job in jobs]
    assert sorted(finished, key=str) == sorted(expected, key=str)


def test_a_users_error_stops_the_run_and_leaves_no_process():
    before = set(active_children())
    with pytest.raises(UserError, match="refuse"):
        list(pool.share(lambda: nullcontext(_square), [1, "refuse", 2, 3], 2))
    assert set(active_children()) <= before


def test_each_process_keeps_to_a_core_of_its_own_even_after_some_have_died():
    mine, count = os.sched_getaffinity(0), pool.cores()
    places = _places(["die"] * count + list(range(200 * count)), count)
    assert places.count(None) == count
    assert set(places) - {None} == {frozenset([core]) for core in mine}
    assert os.sched_getaffinity(0) == mine


def test_with_another_number_of_processes_the_system_places_them():
    assert set(_places(range(8), pool.cores() + 1)) == {frozenset(os.sched_getaffinity(0))}
