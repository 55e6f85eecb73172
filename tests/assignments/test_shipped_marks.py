"""What every shipped assignment gives for full work and for none, and the mistakes it names."""

import re

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.auditing import answer_findings
from bayesgrade.authoring.packaging.kit import solution_files
from support.students import ROOT

NAMES = shipped.names()
TOTALS = {
    "aria": 114,
    "decisions": 100,
    "factors": 100,
    "game-show": 20,
    "holmes": 61,
    "independence": 100,
    "joint-queries": 20,
    "jordy": 20,
    "learning": 100,
    "native-fish": 30,
    "risk": 100,
    "rover": 20,
    "sampling": 100,
    "steroid": 10,
    "stud-farm": 30,
    "weather": 20,
    "willows": 100,
}
WITH_CODE = [
    "aria",
    "decisions",
    "factors",
    "independence",
    "learning",
    "rover",
    "sampling",
    "willows",
]


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_earns_every_automatic_mark(name, compiled, hand_in):
    result = hand_in(name, solution_files(compiled(name)))
    assert result.score == result.marks("marked") > 0
    assert result.marks("marked") + result.marks("pending") == TOTALS[name]


@pytest.mark.parametrize("name", NAMES)
def test_the_untouched_kit_earns_nothing(name, kit, hand_in):
    result = hand_in(name, kit(name))
    assert (result.score, result.marks("fault")) == (0, 0)


@pytest.mark.parametrize("name", WITH_CODE)
def test_code_that_always_answers_true_earns_nothing(name, compiled, hand_in):
    wanted = compiled(name).suite.wanted
    code = "".join(f"def {each}(*args, **kwargs):\n    return True\n" for each in wanted.functions)
    result = hand_in(name, {f"{wanted.module}.py": code})
    assert any(each.practice.status == "failed" for each in result.questions)
    assert (result.score, result.marks("fault")) == (0, 0)


def test_no_other_assignment_takes_code(compiled):
    assert [name for name in NAMES if compiled(name).suite.wanted.module] == WITH_CODE


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        (
            "risk",
            {"harry": 10, "race": 10, "airplane": 10, "flower": 15, "guilty": 25, "sydney": 30},
        ),
        ("holmes", {"1": 2, "2": 7, "3": 13, "4": 23, "5": 8, "count": 2, "diff": 4, "pref": 2}),
    ],
)
def test_each_part_has_the_marks_that_its_course_gave_it(name, parts, compiled):
    questions = compiled(name).suite.questions
    assert parts == {
        part: sum(q.marks for q in questions if q.id.removeprefix("step").startswith(part))
        for part in parts
    }


def test_the_documented_marks_are_the_real_ones(compiled):
    page = (ROOT / "docs/reference/assignments.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([\w-]+)` \| (\d+) \| (\d+) \|", page, re.M)
    assert {name: (int(total), int(written)) for name, total, written in rows} == {
        name: (
            TOTALS[name],
            sum(q.marks for q in compiled(name).suite.questions if q.kind == "written"),
        )
        for name in NAMES
    }


@pytest.fixture(scope="module")
def caught_and_named(compiled):
    return {
        finding.mistake
        for name in ("holmes", "game-show", "native-fish", "steroid", "decisions")
        for finding in answer_findings(compiled(name))
        if finding.lost and finding.mistake in finding.named
    }


@pytest.mark.parametrize(
    "mistake",
    [
        "cpt-not-a-distribution",
        "cpt-wrong-cell",
        "conditional-reversed",
        "dependence-dropped",
        "earlier-evidence-forgotten",
        "reorder-by-flipping",
        "evidence-ignored",
        "one-assignment-proves-it",
        "wrong-tolerance",
        "collider-rule",
        "voi-no-baseline",
        "voi-no-new-decision",
        "voi-wrong-weights",
        "decision-as-chance",
    ],
)
def test_a_known_mistake_in_a_network_or_an_answer_is_caught_and_named(mistake, caught_and_named):
    assert mistake in caught_and_named


def test_checking_each_variable_alone_is_caught_and_named(answered):
    pairwise = "yes; P(B | W, A) = P(B | G, A) = P(B | A) = 0.00936"
    question = answered("holmes", "4D", pairwise)
    assert (question.verdict.score, question.verdict.mistakes) == (1, ("pairwise-for-joint",))
