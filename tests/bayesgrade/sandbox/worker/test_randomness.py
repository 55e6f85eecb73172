import pytest

from bayesgrade.sandbox.sandbox import Sandbox

SOURCE = """
    import os, random, secrets, uuid
    import numpy as np
    AT_LOAD = np.random.default_rng().random()
    def draw():
        drawn = [np.random.default_rng().random(), np.random.default_rng().random(), AT_LOAD]
        drawn += [np.random.RandomState().rand(), np.random.rand(), random.random()]
        drawn += [random.Random().random(), random.Random().random()]
        random.seed(), np.random.seed()
        drawn += [random.random(), np.random.rand(), random.SystemRandom().random()]
        return [*drawn, secrets.token_hex(), os.urandom(8).hex()]
    def seeded(): return random.Random(5).random(), np.random.default_rng(5).random()
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_generators_without_a_seed_differ_from_each_other_but_not_between_runs(run, visit, method):
    first = run(SOURCE).call("draw", []).value
    with Sandbox(method=method) as sandbox, visit(SOURCE, sandbox) as runner:
        assert [runner.call("draw", []).value for _ in range(2)] == [first, first]
    assert len(set(first)) == len(first)


def test_a_seed_of_the_students_own_is_kept(run):
    assert run(SOURCE).call("seeded", []).value == (0.6229016948897019, 0.8050029237453802)
