from itertools import combinations

import numpy as np
import pytest

from bayesref import independence as model_solution
from bayesref.engine import (
    QueryError,
    d_separated,
    independence,
    parameter_count,
    posterior,
    probability,
    reorder,
)
from support.example_networks import HOLMES, boolean, in_pyagrum, network, random_network

HOLMES_GAPS = {
    "G/W/": 0.00358091,
    "A/WG/": 0.160044,
    "A/G/W": 0.150097,
    "A/W/G": 0.0771822,
    "B/WGA/": 0.00925872,
    "B/GA/W": 0.0093218,
    "B/WA/G": 0.0092941,
    "B/WG/A": 0,
    "B/G/AW": 0,
    "B/W/AG": 0,
    "B/A/WG": 0.00933373,
    "E/WGB/A": 0.00560984,
    "E/WG/AB": 0,
}


@pytest.mark.parametrize("model", [HOLMES, reorder(HOLMES, list("WGABE"))])
@pytest.mark.parametrize(("claim", "gap"), HOLMES_GAPS.items())
def test_each_holmes_claim_has_its_verdict_and_a_true_witness(model, claim, gap):
    found = independence(model, *map(list, claim.split("/")))
    assert found.holds == (gap == 0)
    if witness := found.witness:
        assert witness.gap == pytest.approx(gap, rel=1e-5)
        assert witness.with_ys == pytest.approx(
            probability(model, witness.xs, witness.ys | witness.given)
        )
        assert witness.without_ys == pytest.approx(probability(model, witness.xs, witness.given))


def test_holmes_reordered_has_minimal_parents_and_the_same_joint():
    rebuilt = reorder(HOLMES, list("WGABE"))
    parents = {name: "".join(node.parents) for name, node in rebuilt.nodes.items()}
    assert parents == {"W": "", "G": "W", "A": "WG", "B": "A", "E": "AB"}
    assert (parameter_count(HOLMES), parameter_count(rebuilt)) == (10, 13)
    joints = [posterior(model, list("BEAWG")).values for model in (HOLMES, rebuilt)]
    assert np.allclose(*joints, rtol=1e-12, atol=0)


def test_computed_tables_are_judged_within_rounding():
    found = independence(reorder(HOLMES, list("WGABE")), ["B"], ["E"])
    assert (found.holds, found.exact) == (True, False)


def test_exact_tables_show_a_dependence_that_a_tolerance_would_miss():
    model = network(boolean("A", "", 1 / 28), boolean("B", "A", 0.5, 0.500000000001))
    found = independence(model, ["A"], ["B"])
    assert (found.holds, found.exact) == (False, True)


def test_exclusive_or_is_independent_of_each_input_but_not_of_both():
    model = network(boolean("A", "", 0.5), boolean("B", "", 0.5), boolean("X", "AB", 0, 1, 1, 0))
    assert independence(model, ["X"], ["A"]).exact
    assert independence(model, ["X"], ["A"])
    assert not d_separated(model, ["X"], ["A"])
    assert not independence(model, ["X"], ["A", "B"])
    assert reorder(model, list("XAB")).nodes["B"].parents == ("X", "A")


def test_an_impossible_condition_refutes_nothing():
    model = network(boolean("Z", "", 0), boolean("Y", "", 0.5), boolean("X", "ZY", 0.3, 0.3, 0, 1))
    assert independence(model, ["X"], ["Y"], ["Z"])


def test_a_variable_may_not_be_on_two_sides():
    with pytest.raises(QueryError, match=r"\bA\b"):
        independence(HOLMES, ["A"], ["B"], ["A"])


@pytest.mark.parametrize("seed", range(6))
def test_verdicts_agree_with_pyagrum_and_the_model_solution(seed):
    model = random_network(seed, 6, widest=2, most_parents=2)
    peer, joint = in_pyagrum(model), model_solution.joint_distribution(model.factors())
    for x, y in combinations(model.nodes, 2):
        for given in map(list, combinations([v for v in model.nodes if v not in (x, y)], seed % 3)):
            assert d_separated(model, [x], [y], given) == peer.isIndependent([x], [y], given)
            plain = model_solution.is_independent(joint, [x], [y], given)
            assert independence(model, [x], [y], given).holds == plain
    order = list(model.nodes)
    for place, node in enumerate(reorder(model, order).nodes.values()):
        assert set(node.parents) == set(
            model_solution.minimal_parents(joint, node.name, order[:place])
        )
