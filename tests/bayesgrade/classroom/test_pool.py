import os
import sys
from contextlib import nullcontext

import pytest

from bayesgrade.classroom import pool

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux assigns cores")


def _where(job):
    if job == "die":
        os._exit(1)
    return frozenset(os.sched_getaffinity(0))


def _places(jobs, count):
    return [place for _, place in pool.share(lambda: nullcontext(_where), jobs, count)]


def test_each_process_keeps_to_a_core_of_its_own_even_after_some_have_died():
    mine, count = os.sched_getaffinity(0), pool.cores()
    places = _places(["die"] * count + list(range(200 * count)), count)
    assert places.count(None) == count
    assert set(places) - {None} == {frozenset([core]) for core in mine}
    assert os.sched_getaffinity(0) == mine


def test_with_another_number_of_processes_the_system_places_them():
    assert set(_places(range(8), pool.cores() + 1)) == {frozenset(os.sched_getaffinity(0))}
