"""Prediction, filtering and smoothing, against exact inference on the unrolled willows."""

import re
from decimal import Decimal
from itertools import product
from math import prod
from random import Random

import pytest
from pytest import approx

from bayesgrade import shipped
from bayesref import engine
from bayesref.temporal import filtering, predict, smoothing

FOLDER = shipped.ASSIGNMENTS / "willows"
PLANS = {"Grazing": ["Graze"] * 20, "Cutting": ["Cut", "Rest"] * 10}


@pytest.fixture
def wetland(monkeypatch):
    """What the handout's own snippet loads."""
    monkeypatch.chdir(FOLDER)
    names = {}
    exec(re.search(r"```python\n(.*?)```", (FOLDER / "handout.md").read_text(), re.S)[1], names)
    return names["network"], names["prior"], names["transitions"], names["sensor"]


@pytest.mark.parametrize("plan", PLANS)
def test_every_year_agrees_with_the_unrolled_network(plan, wetland):
    network, prior, transitions, sensor = wetland
    seen = Random(plan).choices([0, 1, 2, None], k=20)
    run = prior, transitions, sensor, PLANS[plan], seen

    def exact(year, until):
        surveys = {f"Survey_{t}": s for t, s in enumerate(seen[:until], 1) if s is not None}
        found = engine.posterior(network, [f"Stage_{year}"], surveys | {"Plan": plan})
        return approx(found.values.tolist(), abs=1e-12)

    for year, (so_far, in_hindsight) in enumerate(
        zip(filtering(*run), smoothing(*run), strict=True), 1
    ):
        assert predict(prior, transitions, PLANS[plan][:year]) == exact(year, 0)
        assert so_far == exact(year, year)
        assert in_hindsight == exact(year, 20)


def test_smoothing_is_the_share_of_the_paths_through_each_state():
    prior, sensor = [0.3, 0.7], [[0.9, 0.1], [0.4, 0.6]]
    transitions = {"a": [[0.8, 0.2], [0.5, 0.5]], "b": [[0.0, 1.0], [0.6, 0.4]]}
    actions, seen = ["a", "b", "a"], [1, None, 0]
    weights = {
        x: prior[x[0]]
        * prod(transitions[a][x[t]][x[t + 1]] for t, a in enumerate(actions))
        * sensor[x[1]][1]
        * sensor[x[3]][0]
        for x in product((0, 1), repeat=4)
    }
    shares = [sum(w for x, w in weights.items() if x[t]) / sum(weights.values()) for t in (1, 2, 3)]
    assert [b[1] for b in smoothing(prior, transitions, sensor, actions, seen)] == approx(shares)


def test_ten_thousand_steps_do_not_underflow(wetland):
    _, prior, transitions, sensor = wetland
    actions, seen = PLANS["Cutting"] * 500, Random(1).choices(range(3), k=10_000)
    # A Decimal's exponent has room for the joint probability itself.
    joint = list(map(Decimal, prior))
    tables = {a: [list(map(Decimal, row)) for row in rows] for a, rows in transitions.items()}
    for action, k in zip(actions, seen, strict=True):
        joint = [
            Decimal(sensor[j][k]) * sum(joint[i] * tables[action][i][j] for i in range(4))
            for j in range(4)
        ]
    assert float(sum(joint)) == 0
    run = prior, transitions, sensor, actions, seen
    assert filtering(*run)[-1] == approx([float(each / sum(joint)) for each in joint], abs=1e-12)
    assert all(abs(sum(belief) - 1) < 1e-12 for belief in smoothing(*run))


def test_the_answers_that_a_student_would_compute_earn_their_marks(wetland, grade):
    _, prior, transitions, sensor = wetland
    work = {"Rest": 0, "Graze": 2, "Cut": 7}

    def utility(start, actions):
        years = [predict(start, transitions, actions[:year]) for year in range(1, 21)]
        return -sum(map(work.get, actions)) - sum(3 * each[2] + 12 * each[3] for each in years)

    def better(start):
        return max(PLANS, key=lambda plan: utility(start, PLANS[plan]))

    run = prior, transitions, sensor, PLANS["Cutting"][:5], [0, 1, None, 2, 2]
    numbers = {
        "a": predict(prior, transitions, PLANS["Grazing"]),
        "b": predict(prior, transitions, PLANS["Cutting"]),
        "c": [utility(prior, actions) for actions in PLANS.values()],
        "e": filtering(*run)[1],
        "f": smoothing(*run)[1],
    }
    text = "".join(f"{id}: {[round(x, 3) for x in each]}\n" for id, each in numbers.items())
    text += f"d: {better([1, 0, 0, 0])}, {better([0, 0, 0, 1])}\n"
    assert grade("willows", {"answers.txt": text}).score == 36
