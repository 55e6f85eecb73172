import numpy as np

from bayesref.engine import Engine
from bayesref.engine.possibility import surely_possible
from support.example_networks import boolean, network, random_network


def test_a_first_choice_that_leads_nowhere_is_taken_back():
    model = network(boolean("A", "", 1), boolean("B", "A", 0, 1), boolean("C", "B", 0.5, 0.5))
    assert surely_possible(model, ["C"], {"C": 1})


def test_a_choice_is_not_taken_back_at_the_cost_of_other_evidence():
    model = network(boolean("A", "", 0.5), boolean("B", "A", 0, 1), boolean("C", "A", 1, 0))
    assert not surely_possible(model, ["B", "C"], {"B": 1, "C": 1})


def test_impossible_evidence_is_never_passed_and_possible_evidence_mostly_is():
    rng, verdicts = np.random.default_rng(0), []
    for seed in range(30):
        model = random_network(seed, 14, zeros=0.7)
        for _ in range(20):
            observed = {str(v): int(rng.integers(2)) for v in rng.permutation([*model.nodes])[:4]}
            possible = Engine(model).log_evidence(observed) > -np.inf
            verdicts.append((possible, surely_possible(model, list(observed), observed)))
    assert (False, False) in verdicts
    assert (False, True) not in verdicts
    assert verdicts.count((True, True)) > 4 * verdicts.count((True, False))
