import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeskit import Factor
from bayesref.cases._graphs import parents_in
from bayesref.independence import (
    conditional,
    d_separated,
    is_independent,
    joint_distribution,
    minimal_parents,
    rebuild_network,
    spread,
)
from bayesref.mistakes.paths import seen_below, with_rule


def table(variables, true):
    return Factor(list(variables), [1 - np.array(true), true])


HOLMES = [
    table("B", 0.0001),
    table("E", 0.0003),
    table("ABE", [[0.01, 0.2], [0.95, 0.96]]),
    table("WA", [0.4, 0.8]),
    table("GA", [0.04, 0.4]),
]
CLAIMS = {
    "2A": "G;W;",
    "3A": "A;WG;",
    "3B": "A;G;W",
    "3C": "A;W;G",
    "4A": "B;WGA;",
    "4B": "B;GA;W",
    "4C": "B;WA;G",
    "4D": "B;WG;A",
    "4E": "B;G;AW",
    "4F": "B;W;AG",
    "4G": "B;A;WG",
    "5A": "E;WGB;A",
    "5B": "E;WG;AB",
}


def holmes_verdicts():
    joint = joint_distribution(HOLMES)
    return {id: is_independent(joint, *map(list, claim.split(";"))) for id, claim in CLAIMS.items()}


@st.composite
def graphs(draw):
    arcs = draw(st.sets(st.sampled_from([f"{a}>{b}" for a, b in combinations("abcde", 2)])))
    parents = parents_in(" ".join([*"abcde", *sorted(arcs)]))
    x, y, *rest = draw(st.permutations("abcde"))
    return parents, [x], [y], rest[: draw(st.integers(0, 3))]


def test_only_four_of_the_claims_about_holmes_hold():
    assert [id for id, holds in holmes_verdicts().items() if holds] == ["4D", "4E", "4F", "5B"]


def test_the_claims_about_holmes_agree_with_the_independent_answers(shared):
    known = json.loads((shared / "problems/expected.json").read_text())["holmes_reordering"]
    assert holmes_verdicts() == {id: each["independent"] for id, each in known["questions"].items()}


def test_holmes_rebuilt_from_the_effects_has_the_known_parents_and_tables():
    rebuilt = rebuild_network(HOLMES, list("WGABE"))
    assert ["".join(each.variables) for each in rebuilt] == ["W", "GW", "AWG", "BA", "EAB"]
    assert rebuilt[3].values[1] == pytest.approx([5.05097e-06, 0.00935872], rel=1e-5)
    quake = [0.000242438, 0.000240014, 0.00596599, 0.000303157]
    assert rebuilt[4].values[1].ravel() == pytest.approx(quake, rel=1e-5)
    before, after = (spread(joint_distribution(each), list("WGABE")) for each in (HOLMES, rebuilt))
    assert after == pytest.approx(before, rel=1e-12, abs=0)


def test_an_exclusive_or_needs_both_parents_though_neither_tells_anything_alone():
    joint = joint_distribution([table("A", 0.5), table("B", 0.5), table("XAB", [[0, 1], [1, 0]])])
    assert is_independent(joint, ["X"], ["A"], []) and is_independent(joint, ["X"], ["B"], [])
    assert minimal_parents(joint, "X", ["A", "B"]) == ["A", "B"]


def test_an_impossible_condition_counts_neither_way_and_has_a_uniform_row():
    joint = joint_distribution([table("Z", 1), table("X", 0.3), table("YZX", [[0, 1], [0.2, 0.2]])])
    assert is_independent(joint, ["X"], ["Y"], ["Z"])
    assert conditional(joint, "Y", ["Z"]).values[1] == pytest.approx([0.5, 0.2])


@given(graphs())
def test_the_bayes_ball_agrees_with_checking_every_path(case):
    assert d_separated(*case) == with_rule(seen_below, *case)


@given(graphs())
def test_with_generic_tables_independence_is_exactly_d_separation(case):
    parents, *claim = case
    random = np.random.default_rng(0)
    tables = [
        table([node, *above], random.uniform(0.05, 0.95, [2] * len(above)))
        for node, above in parents.items()
    ]
    assert is_independent(joint_distribution(tables), *claim) == d_separated(*case)
