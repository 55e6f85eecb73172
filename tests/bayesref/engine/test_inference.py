import contextlib
import io
import json
import tracemalloc
from fractions import Fraction
from itertools import product
from math import log

import numpy as np
import pytest

from bayeskit import Node
from bayesref import variable_elimination
from bayesref.engine import (
    Engine,
    ImpossibleEvidence,
    QueryError,
    TooLarge,
    conditional,
    evidence_probability,
    exact_posterior,
    inference,
    kernels,
    marginals,
    posterior,
    probability,
    program,
    settled_marginals,
    surveys,
)
from support.example_networks import (
    HOLMES,
    boolean,
    gum,
    in_pyagrum,
    network,
    random_network,
    random_node,
)


def grid(side):
    rng, nodes = np.random.default_rng(0), {}
    for x, y in product(range(side), repeat=2):
        parents = [nodes[at] for at in ((x - 1, y), (x, y - 1)) if at in nodes]
        nodes[x, y] = random_node(rng, f"G{x}_{y}", parents, 2)
    return network(*nodes.values())


def test_holmes_has_the_posterior_of_the_printout():
    assert probability(HOLMES, {"B": "1"}, {"W": 1, "G": "1"}) == pytest.approx(0.00159699502951)


@pytest.mark.parametrize(
    ("seed", "size", "widest"), [*((n, 4 + n, 3) for n in range(20)), (1, 150, 3), (2, 30, 7)]
)
def test_random_networks_agree_with_pyagrum_as_the_evidence_changes(seed, size, widest):
    model, rng = random_network(seed, size, widest), np.random.default_rng(seed)
    first, second, *seen = rng.permutation(list(model.nodes))[: 3 + size // 4].tolist()
    ours, theirs = Engine(model), in_pyagrum(model)
    for _ in range(3):
        evidence = {name: str(rng.choice(model.nodes[name].states)) for name in seen}
        peer = gum.LazyPropagation(theirs)
        peer.setNumberOfThreads(1)
        peer.setEvidence(evidence)
        for name, found in ours.marginals(evidence).items():
            assert found.values == pytest.approx(peer.posterior(name).toarray(), abs=1e-12)
        assert ours.log_evidence(evidence) == pytest.approx(log(peer.evidenceProbability()))
        peer.addJointTarget({first, second})
        joint = peer.jointPosterior({first, second}).reorganize([second, first]).toarray()
        assert ours.posterior([first, second], evidence).values == pytest.approx(joint, abs=1e-12)


@pytest.mark.parametrize("seed", range(25))
def test_the_model_solution_agrees_even_on_which_evidence_is_impossible(seed):
    model, rng = random_network(seed, 10, most_parents=2, zeros=0.6), np.random.default_rng(seed)
    target, *others = rng.permutation(list(model.nodes)).tolist()
    engine = Engine(model)
    for states in product(range(2), repeat=2):
        evidence = dict(zip(others, (*states, 0), strict=False))
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                plain = variable_elimination.inference(
                    model.factors(), [target], others[3:], evidence
                )
        except ValueError:
            assert evidence_probability(model, evidence) == 0
            with pytest.raises(ImpossibleEvidence):
                engine.posterior([target], evidence)
            with pytest.raises(ImpossibleEvidence):
                engine.marginals(evidence)
        else:
            assert engine.posterior([target], evidence).values == pytest.approx(plain.values)


def test_impossible_evidence_is_an_error_even_where_it_has_no_bearing_on_the_query():
    others = [boolean(f"X{at}", "", 0.5) for at in range(10)]
    model = network(boolean("A", "", 0.5), boolean("B", "A", 0, 1), *others)
    with pytest.raises(ImpossibleEvidence, match="A=0, B=1"):
        posterior(model, ["X0"], {"A": 0, "B": 1})
    engine = Engine(model)
    assert engine.posterior(["X0"], {"A": 1, "B": 1}).values == pytest.approx([0.5, 0.5])
    with pytest.raises(ImpossibleEvidence):
        engine.posterior(["X0"], {"A": 0, "B": 1})


def test_long_evidence_does_not_underflow_even_when_it_turns_around():
    signs = [boolean(f"S{at}", "C", 0.01, 0.99) for at in range(801)]
    engine = Engine(network(boolean("C", "", 0.5), boolean("Next", "C", 0, 1), *signs))
    evidence = {sign.name: int(at >= 400) for at, sign in enumerate(signs)}
    for _ in range(2):
        assert engine.posterior(["C"], evidence).values == pytest.approx([0.01, 0.99])
    assert engine.marginals(evidence)["Next"].values == pytest.approx([0.01, 0.99])
    assert engine.log_evidence(evidence) == pytest.approx(400 * log(0.0099) + log(0.5))


def test_logarithms_give_the_same_answers_as_plain_numbers(monkeypatch):
    model = random_network(3, 25, widest=4, zeros=0.2)
    plain = marginals(model, {"V20": 0})
    monkeypatch.setattr(inference, "_SAFE", 2)
    monkeypatch.setattr(kernels, "_LOG_BLOCK", 16)
    for name, found in marginals(model, {"V20": 0}).items():
        assert found.values == pytest.approx(plain[name].values)


def test_marginals_of_tangled_leaves_are_found_a_group_at_a_time():
    roots = [boolean(f"R{at}", "", 0.5) for at in range(24)]
    pairs = [(a.name, b.name) for a, b in product(roots, repeat=2) if a.name < b.name]
    model = network(*roots, *(boolean(a + b, (a, b), 0, 0, 0, 1) for a, b in pairs))
    assert len(surveys.survey(model, {"R0": 1}, 2**24)) > 1
    found = Engine(model, 2**24).marginals({"R0": 1})
    assert [found[a + b].values[1] for a, b in pairs] == pytest.approx(
        [0.5 if "R0" in pair else 0.25 for pair in pairs]
    )


@pytest.mark.parametrize("ask", [lambda e: e.posterior(["G15_15"]), Engine.marginals])
def test_a_query_that_would_not_fit_is_refused_with_its_size(ask):
    with pytest.raises(TooLarge, match="256 KiB") as refusal:
        ask(Engine(grid(16), 2**18))
    assert refusal.value.needed > 8 * 2**16


def test_the_stated_size_covers_what_a_query_really_takes():
    model = grid(14)
    with pytest.raises(TooLarge) as refusal:
        Engine(model, 1000).posterior(["G13_13"])
    tracemalloc.start()
    Engine(model, refusal.value.needed).posterior(["G13_13"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert refusal.value.needed / 4 < peak < refusal.value.needed + 2**20


def test_an_answer_can_be_changed_without_changing_the_next():
    engine = Engine(HOLMES)
    for _ in range(3):
        found = engine.posterior(["W"], {"A": 1})
        assert found.values == pytest.approx([0.2, 0.8])
        found.values[:] = 0


def test_an_observed_query_variable_is_certain():
    assert posterior(HOLMES, ["A", "W"], {"A": 1}).values == pytest.approx(
        np.array([[0, 0], [0.2, 0.8]])
    )


def test_a_conditional_is_undefined_where_its_condition_is_impossible():
    found = conditional(network(boolean("A", "", 1), boolean("B", "A", 0.5, 0.3)), ["B"], ["A"])
    assert np.isnan(found.values[:, 0]).all()
    assert found.values[:, 1] == pytest.approx([0.7, 0.3])


def test_rounded_rows_stand_for_distributions():
    third = Node("B", ("x", "y", "z"), ("A",), [0.33, 0.33, 0.33, 1, 0, 0])
    found = marginals(network(boolean("A", "", 0.5), third))
    assert found["A"].values == pytest.approx([0.5, 0.5])


def test_a_decision_must_be_given_only_if_the_answer_depends_on_it():
    choice = Node("D", ("0", "1"), ("A",), (), "decision")
    model = network(boolean("A", "", 0.3), choice, boolean("B", "D", 0.1, 0.6))
    assert probability(model, {"A": 1}, {"D": 1, "B": 1}) == pytest.approx(0.3)
    assert list(settled_marginals(model)) == ["A"]
    assert marginals(model, {"D": 1})["B"].values == pytest.approx([0.4, 0.6])
    with pytest.raises(QueryError, match=r"\bD\b"):
        posterior(model, ["B"])


@pytest.mark.parametrize(
    ("query", "evidence", "message"),
    [
        (["b"], {}, r"\bb\b.*\bB\b"),
        (["B", "B"], {}, r"\bB\b"),
        (["B"], {"W": "yes"}, "W .*'yes'.*0, 1"),
        (["B"], {"W": -1}, "W .*-1"),
        (["B"], {"Q": 1}, r"\bQ\b"),
    ],
)
def test_a_bad_name_is_explained(query, evidence, message):
    with pytest.raises(QueryError, match=message):
        posterior(HOLMES, query, evidence)


def test_fractions_are_recovered_from_floats():
    model = network(boolean("M", "", 1 / 28), boolean("H", "M", 0.0001, 74 / 93))
    moon, none = Fraction(1, 28) * Fraction(74, 93), Fraction(27, 280000)
    assert exact_posterior(model, ["M"], {"H": 1})[1] == moon / (moon + none)
    assert exact_posterior(network(boolean("M", "", 2**-0.5)), ["M"]) is None


def test_the_courses_answers_are_reproduced(shared):
    expected = json.loads((shared / "problems" / "expected.json").read_text())

    def course(name):
        given, nodes = expected["networks"][name], []
        for variable, node in given.items():
            settings = product(*(given[parent]["states"] for parent in node["parents"]))
            table = [p for setting in settings for p in node["cpt"][",".join(setting)]]
            nodes.append(Node(variable, tuple(node["states"]), tuple(node["parents"]), table))
        return network(*nodes)

    def check(name, evidence, answers, state="T"):
        model = course(name)
        found = marginals(model, evidence)
        for variable, answer in answers.items():
            at = model.nodes[variable].states.index(state)
            assert found[variable].values[at] == pytest.approx(answer, abs=1e-9)

    risk = expected["risk_modelling"]
    check("harry", {"Rain": "T", "Report": "T"}, {"Risky": risk["harry"]["answer"]})
    check("horse", {"Rain": "T"}, {"CaviarWins": risk["horse_race"]["answer"]})
    crash = {"Crash": "T", "BadWeather": "F", "SystemFailure": "F"}
    check("airplane", crash, {"Terrorism": risk["airplane"]["answer"]})
    check("guilty", {"Match": "T", "ExactlyOne": "T"}, risk["guilty"]["first"])
    first = {name: p for name, p in risk["sydney"]["first"].items() if name.isalpha()}
    check("sydney", {"Season": "Summer", "FishKill": "T"}, first)
    check("stud", {"John": "aa"}, expected["stud_farm"]["carrier_given_John_sick"], "aA")
    for part in map(expected["variable_elimination"]["aria"].get, "abcd"):
        check("aria", part["evidence"], {part["query"]: part["answer"]})


@pytest.mark.parametrize("seed", range(4))
def test_the_kernels_for_large_tables_give_the_same_answers(monkeypatch, seed):
    model = random_network(seed, 40, widest=5)
    plain = marginals(model, {"V30": 0})
    monkeypatch.setattr(kernels, "_MATRIX", 0)
    monkeypatch.setattr(program, "SMALL", 0)
    monkeypatch.setattr(program, "_LARGE", 0)
    for name, found in marginals(model, {"V30": 0}).items():
        assert found.values == pytest.approx(plain[name].values)
