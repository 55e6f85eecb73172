"""Statistical marking: a right sampler passes whatever its seed, and a wrong one does not."""

import os
import random
from itertools import product
from math import ceil, exp, prod

import numpy as np
import pytest
from pytest import approx

from bayesgrade import records, shipped
from bayesgrade.authoring.code.generating import MOST_EXTRA_CASES
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.questions.code.diagnosis import diagnose
from bayesgrade.questions.code.trials import try_case
from bayesgrade.questions.function import Key, Public
from bayesgrade.sandbox.runner import Outcome
from bayesgrade.sandbox.worker.encoding import live, plain
from bayesgrade.values import decode
from bayesref import engine, sampling
from bayesref.cases.sampling import TASKS
from bayesref.mistakes.sampling import VARIATIONS, exact
from bayesref.tallies import RISK

SAMPLERS = ("rejection_sampling", "likelihood_weighting")
SEEDS = int(os.environ.get("BAYESGRADE_SAMPLER_SEEDS", 25))


@pytest.fixture(scope="module")
def suite():
    """For each sampler: its hints, and every public and hidden case with its arguments."""
    parts, found = compile_assignment(shipped.ASSIGNMENTS / "sampling", 20270104).source.parts, {}
    for name in SAMPLERS:
        public = records.load(Public, parts[name].question.public)
        groups = public.groups + records.load(Key, parts[name].question.key).groups
        cases = [(g, case, live(case.arguments)) for g in groups for case in g.cases]
        found[name] = public.variations, cases
    return found


def trials(sampler, cases):
    return [try_case(g, case, Outcome(decode(plain(sampler(*given))))) for g, case, given in cases]


def heaviest(name, network, query, evidence, state):
    """The most that one sample can add to this state's number."""
    if name == "rejection_sampling":
        return 1
    weights, tables = [], {v: network.factor(v) for v in evidence}
    for states in product(*(node.states for node in network.nodes.values())):
        world = dict(zip(network.nodes, states, strict=True)) | evidence | {query: state}
        at = {v: network.nodes[v].states.index(s) for v, s in world.items()}
        weights.append(prod(t.values[tuple(at[v] for v in t.variables)] for t in tables.values()))
    return max(weights)


def test_a_right_submission_fails_less_than_once_in_a_million(suite):
    risk = 0
    for name in SAMPLERS:
        for _, case, (network, query, evidence, n) in suite[name][1]:
            if n == 1:
                continue
            allowed = case.expected_value.fields["value"].fields["entries"]
            for state in network.nodes[query].states:
                mean = n * engine.evidence_probability(network, evidence | {query: state})
                if mean:
                    near = allowed[state].fields
                    assert near["value"] == approx(mean, rel=1e-9)
                    most = heaviest(name, network, query, evidence, state)
                    risk += 2 * exp(-2 * near["margin"] ** 2 / (n * most**2))
    assert 0 < risk < 1e-6


def test_the_bound_holds_however_many_cases_a_build_adds():
    """A build may add cases twice over, to both passes. A query has at most three states."""
    groups = [group for name in SAMPLERS for group in TASKS[name].groups]
    assert 2 * 3 * sum(group.count + 2 * MOST_EXTRA_CASES for group in groups) * RISK < 1e-6


@pytest.mark.parametrize("name", SAMPLERS)
def test_a_right_sampler_passes_with_every_seed(name, suite):
    for seed in range(SEEDS):
        np.random.seed(seed)
        assert all(trial.passed for trial in trials(getattr(sampling, name), suite[name][1]))


@pytest.mark.parametrize("name", SAMPLERS)
def test_each_mistake_fails_and_is_named_with_every_seed(name, suite):
    hints, cases = suite[name]
    for seed, variation in product(range(SEEDS // 25), VARIATIONS):
        if variation.function == name:
            random.seed(seed)
            named = diagnose(trials(variation.wrong, cases), hints)
            assert [each.mistake for each in named] == [variation.mistake.id]


@pytest.mark.parametrize("rounding", [float, round, int, ceil])
@pytest.mark.parametrize("name", SAMPLERS)
def test_exact_inference_fails_every_group_even_if_rounded(name, rounding, suite):
    def fake(*case):
        return {state: rounding(mean) for state, mean in exact(name).wrong(*case).items()}

    failing = {trial.group.title for trial in trials(fake, suite[name][1]) if not trial.passed}
    assert failing == {group.title for group in TASKS[name].groups}


def test_feedback_gives_the_margin_or_what_one_sample_can_be(suite):
    failed = trials(lambda *case: {"no": 0.5}, suite["rejection_sampling"][1])
    assert "{'high': 1} or {'low': 1}" in str(failed[0].difference)
    assert "+/- 207" in str(failed[1].difference)


def test_the_kiln_answers_follow_from_the_handout(grade):
    # With a surge, 0.04 * 0.77 * 0.51 = 0.015708; without, 0.96 * 0.06 * 0.0695 = 0.0040032.
    assert grade("sampling", {"answers.txt": "a: 0.0197\nb: 0.655\nc: 0.797\n"}).score == 18
