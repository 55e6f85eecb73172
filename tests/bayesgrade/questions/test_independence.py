import json
import re
import subprocess
import sys

import pytest

from bayesgrade.errors import UserError
from support.quizzes import HOLMES, block, by_two, quiz

CLAIMS = {
    "2A": ("G indep W", False),
    "3A": ("A indep W,G", False),
    "3B": ("A indep G | W", False),
    "3C": ("A indep W | G", False),
    "4A": ("B indep W,G,A", False),
    "4B": ("B indep G,A | W", False),
    "4C": ("B indep W,A | G", False),
    "4D": ("B indep W,G | A", True),
    "4E": ("B indep G | A,W", True),
    "4F": ("B indep W | A,G", True),
    "4G": ("B indep A | W,G", False),
    "5A": ("E indep W,G,B | A", False),
    "5B": ("E indep W,G | A,B", True),
}
COINS = block("X, Y", rows="0.5")
IN_ONE_CONTEXT = block("Y, Z", rows="0.5") + block("X", *by_two("Z", "Y", 0.3, 0.3, 0.9, 0.2))


def holmes(id):
    return asked(HOLMES, CLAIMS.get(id, [id])[0])


def asked(network, claim, **settings):
    return quiz("independence", network, marks=3, claim=claim, **settings)


@pytest.mark.parametrize("id", CLAIMS)
def test_holmes_verdicts_earn_one_mark_and_their_reasons_two(id):
    right, wrong = ("yes", "no") if CLAIMS[id][1] else ("no", "yes")
    question = holmes(id)
    assert [question(each).score for each in (question.part.answer, right, wrong)] == [3, 1, 0]
    for attempt in question.part.attempts:
        marked = question(attempt.answer)
        assert marked.score < 3
        assert marked.mistakes == (attempt.mistake,)


def test_the_independent_witnesses_earn_full_marks(shared):
    expected = json.loads((shared / "problems" / "expected.json").read_text())
    for id, each in expected["holmes_reordering"]["questions"].items():
        assert each["independent"] == CLAIMS[id][1]
        if witness := each.get("witness"):
            given = each["statement"].partition("|")[2]
            terms = {name: f"{name}={state}" for name, state in witness["given"].items()}
            fewer = ", ".join(term for name, term in terms.items() if name in given)
            x = each["statement"][0]
            one = f"P({x} | {', '.join(terms.values())}) = {witness['with']:.3g}"
            assert holmes(id)(f"no; {one}; P({x} | {fewer}) = {witness['without']:.3g}").score == 3


@pytest.mark.parametrize(
    "answer",
    [
        "no; P(G=1 | W=1) = 0.0472, P(G=1) = 0.0437",
        "No, because P(G|W) = 4.72% but P(G) = 4.37%.",
        "Not independent: P(G|W) = 0,0472 ≠ 0,0437 = P(G)",
        "no\nP(G|W) = P(G,W)/P(W) = 0.019086/0.40406 = 0.0472\nP(G|¬W) = 0.0412",
        "No. P(G|W) != P(G): 0.0472 vs 0.0437",
        "no, P(G|W) is 0.0472 while P(G) is 0.0437",
        "no; P(W|G) = 0.437, P(W) = 0.404",
        "no; P(G,W) = 0.0191, P(G)P(W) = 0.0437 × 0.404 = 0.0176",
        "no; P(G,W) = 0.0191, P(G) = 0.0437, P(W) = 0.404",
        "no; P(G=0 | W=1) = 0.953, P(G=0) = 0.956",
    ],
)
def test_any_true_counterexample_passes(answer):
    marked = holmes("2A")(answer)
    assert (marked.score, marked.practice.status) == (3, "read"), marked.said


@pytest.mark.parametrize(
    ("id", "reason", "message"),
    [
        ("2A", "P(G|W) = 0.05, P(G) = 0.0437", r"P\(G=1 \| W=1\).* 0\.05\b.* 0\.0472"),
        ("2A", "P(G|W) = 0.0472, P(W) = 0.404", "two probabilities"),
        ("2A", "P(G|A) = 0.4, P(G) = 0.0437", "two probabilities"),
        ("2A", "P(G|W) = 0.0472, P(G|W) = 0.048, P(G) = 0.0437", r"P\(G(=1)? ?\| ?W(=1)?\)"),
        ("2A", "P(G|W) ≠ P(G)", "reason"),
        ("3B", "P(A|G,W) = 0.170, P(A) = 0.0102", "values of W"),
        ("3B", "P(A|G,W) = 0.170, P(A|G,¬W) = 0.0331", "values of W"),
        ("4A", "P(B|W) = 0.000, P(B) = 0.0001", "3 significant figures"),
        ("4A", "P(¬B|W) = 1.000, P(¬B) = 0.9999", "more digits"),
        ("5A", "P(E|B,W,G,A) = 0.000303, P(E|B,A) = 0.000304", r"P\(E=1 \|.*P\(E=1 \|.*equal"),
    ],
)
def test_a_faulty_counterexample_keeps_only_the_verdicts_mark(id, reason, message):
    marked = holmes(id)(f"no; {reason}")
    assert marked.score == 1
    assert re.search(message, marked.said)


def test_tiny_probabilities_make_a_counterexample():
    assert holmes("4A")("no; P(B|W) = 1.93e-4, P(B) = 0.0001").score == 3
    assert holmes("5A")("no; P(E|B,A) = 0.000303, P(E|A) = 0.00591").score == 3


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("4D", "yes; blocked by A"),
        ("4D", "Yes, A blocks every path from B to W and G"),
        ("4D", "Independent. Every path from B to W or G is blocked at A, which is observed."),
        ("4D", "yes, they are d-separated by {A}"),
        ("4D", "yes: A"),
        ("4E", "yes; blocking set: A, W"),
        ("4E", "yes; blocked by a"),
        ("5B", "yes; blocked by A"),
        ("B indep E", "yes; blocked by nothing"),
        ("B indep E", "yes, the only path is blocked by the collider A"),
        ("B indep E", "yes; P(B|E) = P(B) = 0.0001"),
        ("B indep E", "yes; P(B,E) = 3e-8 = P(B)P(E)"),
        ("4D", "yes; P(B=1|W,G,A=1) = P(B=1|A=1) = 0.00936; P(B=1|W,G,A=0) = P(B|¬A) = 5.05e-6"),
        ("W indep G | A", "yes; P(W|G,A) = P(W|A) = 0.8, P(W|G,¬A) = P(W|¬G,¬A) = 0.4"),
    ],
)
def test_a_blocking_set_or_enough_equal_probabilities_pass(id, answer):
    marked = holmes(id)(answer)
    assert (marked.score, marked.practice.status) == (3, "read"), marked.said


@pytest.mark.parametrize("blocked", ["W", "nothing", "E", "A, B, E, G, W"])
def test_a_set_that_does_not_block_keeps_only_the_verdicts_mark(blocked):
    assert holmes("4E")(f"yes; blocked by {blocked}").score == 1


@pytest.mark.parametrize(
    ("question", "answer", "score", "mistakes"),
    [
        ("4D", "yes; P(B|W,G,A) = P(B|A) = 0.00936", 1, ("one-assignment-proves-it",)),
        ("4A", "yes; P(B|W) = 0.000, P(B) = 0.000", 0, ("wrong-tolerance",)),
        ("4E", "no; P(B|G,A,W) = 0.009358718, P(B|A,W) = 0.009358719", 0, ("wrong-tolerance",)),
        ("5A", "yes; blocked by A", 0, ("collider-rule",)),
        ("B indep E | W", "yes; blocked by A", 0, ("collider-rule",)),
        ("5A", "yes", 0, ()),
        ("4B", "yes; blocked by W", 0, ()),
        ("2A", "yes; P(G|W) = P(G) = 0.5", 0, ()),
    ],
)
def test_a_mistake_is_named_only_where_the_reason_shows_it(question, answer, score, mistakes):
    marked = holmes(question)(answer)
    assert (marked.score, marked.mistakes) == (score, mistakes)


def test_one_context_does_not_prove_independence():
    marked = asked(IN_ONE_CONTEXT, "X indep Y | Z")("yes; P(X|Y,Z) = P(X|Z) = 0.3")
    assert (marked.score, marked.mistakes) == (0, ("one-assignment-proves-it",))


def test_pairwise_checks_do_not_prove_independence_of_a_set():
    exclusive_or = asked(COINS + block("Z", "X, Y", "X xor Y"), "Z indep X, Y")
    marked = exclusive_or("yes; P(Z|X) = P(Z|Y) = P(Z) = 0.5")
    assert (marked.score, marked.mistakes) == (0, ("pairwise-for-joint",))
    assert exclusive_or("no; P(Z|X,Y) = 0, P(Z) = 0.5").score == 3


def test_independence_that_the_graph_does_not_show_needs_the_numbers():
    question = asked(COINS + block("Z", "X, Y", "X xor Y"), "Z indep X")
    answers = (question.part.answer, "yes; P(Z|X) = P(Z) = 0.5", "yes; blocked by nothing")
    assert [question(each).score for each in answers] == [3, 3, 1]


@pytest.mark.parametrize("answer", ["yes or no", "no/yes", "no, yes; blocked by A", "no\nyes"])
def test_both_verdicts_earn_nothing(answer):
    assert holmes("2A")(answer).score == holmes("4D")(answer).score == 0


def test_the_verdict_may_be_asked_alone():
    marked = asked(HOLMES, "G indep W", reason=0)("no")
    assert (marked.score, marked.practice.status) == (3, "read")


def test_the_kit_is_the_same_whether_or_not_the_claim_holds():
    networks = (COINS, block("X", rows="0.5") + block("Y", "X", "0.1 + 0.5 * X"))
    holds, fails = (asked(network, "X indep Y") for network in networks)
    assert holds.part.question.public == fails.part.question.public
    assert (holds.template.template, holds.part.rubric) == (
        fails.template.template,
        fails.part.rubric,
    )
    for answer in ("yes", "no", "yes; blocked by nothing", "no; P(Y|X) = 0.6, P(Y) = 0.35"):
        assert holds(answer).practice == fails(answer).practice


def test_a_claim_about_an_unknown_variable_is_refused():
    with pytest.raises(UserError, match=r"toml:6: .*Radio"):
        asked(HOLMES, "G indep Radio")


def test_marking_needs_no_numpy():
    kinds = [
        "choice",
        "independence",
        "inferred.reasons",
        "number",
        "statements",
        "variables",
        "written",
    ]
    imports = ", ".join(f"bayesgrade.questions.{kind}" for kind in kinds)
    code = f"import sys, {imports}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("reason", "score"),
    [
        ("B and W, G are d-separated given A", 3),
        ("it is blocked, given the evidence, by A", 3),
        ("not blocked by A", 1),
        ("unblocked by A", 1),
    ],
)
def test_a_reason_must_say_that_the_paths_are_blocked(reason, score):
    assert holmes("4D")(f"yes; {reason}").score == score
