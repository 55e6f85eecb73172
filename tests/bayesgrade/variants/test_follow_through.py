"""Follow-through is for a student's own slips, and not for other numbers."""

import json
import re
from copy import replace
from decimal import Decimal
from itertools import product

import pytest

from bayesgrade.authoring.compiling import compile_assignment, with_values
from bayesgrade.grading import grade_submission
from bayesgrade.reports import gradescope
from bayesgrade.reports.outline import outline
from bayesgrade.reports.terminal import render
from bayesgrade.suite import Variant, Variants
from bayesgrade.variants.patches import key_side, patch, public_side
from bayesgrade.variants.selection import STAMP
from support.quizzes import block, steroid

TOML = """\
format = 1
title = "Test"
[parameters]
prior = { usual = 0.01, range = [0.01, 0.6] }
hit = { usual = 0.8, range = [0.1, 0.99] }
false_alarm = { usual = 0.1, range = [0.05, 0.95] }
[questions.net]
kind = "network"
file = "net.txt"
marks = 6
[questions.value]
kind = "number"
network = "net.txt"
ask = "P(Steroids | Positive)"
marks = 3
[questions.by]
kind = "elimination"
network = "net.txt"
ask = "P(Steroids | Positive)"
marks = { steps = 4 }
"""
USUAL, MINE, FRIEND = (0.01, 0.8, 0.1), (0.043, 0.87, 0.16), (0.031, 0.74, 0.12)
UNKNOWN = (0.052, 0.93, 0.09)
NEIGHBOURS = [*product((0.043, 0.031), (0.87, 0.74, 0.13, 0.16), (0.16, 0.12, 0.87))]


@pytest.fixture(scope="module")
def version(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assignment")
    (folder / "assignment.toml").write_text(TOML)
    (folder / "net.txt").write_text(steroid("{{ prior }}", "{{ hit }}", "{{ false_alarm }}"))
    usual = compile_assignment(folder, 1)
    names = list(usual.source.values)
    return lambda values: with_values(
        usual, {name: Decimal(str(value)) for name, value in zip(names, values, strict=True)}
    )


@pytest.fixture(scope="module")
def builds(version):
    """The student has variant 1 in each."""

    def build(*draws, usual=USUAL):
        first = version(MINE).suite
        usual, *each = (
            Variant(
                f"{number}-abcd",
                values,
                public=patch(public_side(first), public_side(version(values).suite)),
                key=patch(key_side(first), key_side(version(values).suite)),
            )
            for number, values in enumerate([usual, MINE, *draws])
        )
        return replace(first, variants=Variants(0, usual, tuple(each)))

    one = build()
    old = replace(one.variants, usual=Variant("0-abcd", USUAL))
    others = [each for each in NEIGHBOURS if each not in (MINE, FRIEND) and each[1] != each[2]]
    return {
        "one": one,
        "old": replace(one, variants=old),
        "many": build(FRIEND, *others),
        "one number": build((0.031, *MINE[1:]), usual=(0.01, *MINE[1:])),
    }


@pytest.fixture
def marked(version, builds, sandbox):
    """Work in which every answer is right for these values."""

    def marked(build, values, stamp="", **files):
        texts = {name: sheet.solution for name, sheet in version(values).sheets.items()}
        texts |= {f"{name}.txt": text for name, text in files.items()}
        if stamp:
            texts["net.txt"] = STAMP.format(stamp) + texts["net.txt"]
        work = {name: text.encode() for name, text in texts.items()}
        return grade_submission(builds[build], work, sandbox, variant=1).result

    return marked


def scores(result):
    return {each.id: each.verdict.score for each in result.questions}


def seen_at_once(result):
    results = gradescope.results(result)
    visible = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps([results["output"], visible])


@pytest.mark.parametrize("build", ["one", "old", "many"])
@pytest.mark.parametrize(
    "values",
    [
        (0.031, 0.87, 0.16),
        (0.043, 0.74, 0.16),
        (0.043, 0.8, 0.16),
        (0.043, 0.16, 0.87),
        (0.043, 0.13, 0.16),
        (0.043, 0.13, 0.84),
        (0.43, 0.87, 0.16),
        (0.04, 0.87, 0.16),
    ],
)
def test_a_slip_keeps_its_follow_through_even_on_another_variants_value(marked, build, values):
    result = marked(build, values)
    assert scores(result)["value"] == 3 and scores(result)["by.steps"] >= 2
    assert scores(result)["net"] < 6 and not result.concerns


@pytest.mark.parametrize("build", ["one", "old", "many"])
@pytest.mark.parametrize("source", [USUAL, FRIEND, UNKNOWN])
@pytest.mark.parametrize("change", [None, (0, MINE[0]), (1, MINE[1]), (2, MINE[2]), (1, 0.66)])
def test_other_numbers_earn_none_even_with_one_entry_changed(marked, build, source, change):
    values = list(source)
    if change:
        values[change[0]] = change[1]
    result = marked(build, values)
    assert (scores(result)["value"], scores(result)["by.steps"]) == (0, 0)
    assert len(result.concerns) == 1 and result.concerns[0] in result.staff


@pytest.mark.parametrize(
    ("build", "values", "named"),
    [("many", FRIEND, "variant 2"), ("one", USUAL, "usual"), ("old", USUAL, "usual")],
)
def test_staff_are_told_whose_tables_they_are(marked, build, values, named):
    assert named in marked(build, values).concerns[0]


def test_one_entry_is_enough_if_the_file_names_that_variant(marked, builds):
    near = (0.043, 0.74, 0.16)
    stamp = next(each.stamp for each in builds["many"].variants.each if each.values == near)
    assert scores(marked("many", near, stamp))["value"] == 0
    assert scores(marked("many", near, "1-abcd"))["value"] == 3


@pytest.mark.parametrize(
    ("prior", "stamp", "score", "told"),
    [
        (0.01, "1-abcd", 0, True),
        (0.031, "", 0, True),
        (0.031, "1-abcd", 3, True),
        (0.052, "", 3, False),
    ],
)
def test_if_only_one_number_varies_the_stamp_tells_a_slip_from_a_copy(
    marked, prior, stamp, score, told
):
    result = marked("one number", (prior, *MINE[1:]), stamp)
    assert (scores(result)["value"], bool(result.concerns)) == (score, told)


def test_another_build_with_the_same_stamp_is_still_noticed(marked):
    result = marked("one", UNKNOWN, "1-abcd")
    assert scores(result)["value"] == 0 and result.concerns


def test_nothing_is_said_about_the_tables_until_marks_are_published(version, builds, sandbox):
    work = {name: sheet.solution.encode() for name, sheet in version(UNKNOWN).sheets.items()}
    noticed = grade_submission(builds["one"], work, sandbox, variant=1).result
    unnoticed = grade_submission(replace(builds["one"], variants=None), work, sandbox).result
    assert noticed.concerns and not unnoticed.concerns
    assert seen_at_once(noticed) == seen_at_once(unnoticed)


def test_wrong_arcs_with_the_students_own_numbers_raise_no_concern(marked):
    turned = block("Positive", rows="0.043")
    turned += block("Steroids", "Positive", "if Positive: 0.87; otherwise: 0.16")
    assert not marked("one", MINE, net=turned).concerns


@pytest.mark.parametrize("values", [MINE, (0.043, 0.8, 0.16), UNKNOWN])
@pytest.mark.parametrize("stamp", ["", "1-abcd", "1-ffff"])
def test_with_one_draw_a_student_reads_nothing_about_variants(marked, values, stamp):
    result = marked("one", values, stamp)
    shown = json.dumps(gradescope.results(result)) + render(outline(result, "student"))
    assert not re.search("variant", shown, re.I)


def test_the_published_tables_earn_none_even_if_they_look_like_a_slip(builds, version, sandbox):
    """The one number that varies was published as 0.16, which is also in the student's tables."""
    published, suite = (0.16, *MINE[1:]), builds["one"]
    usual = replace(
        suite.variants.usual,
        values=published,
        public=patch(public_side(version(MINE).suite), public_side(version(published).suite)),
        key=patch(key_side(version(MINE).suite), key_side(version(published).suite)),
    )
    suite = replace(suite, variants=replace(suite.variants, usual=usual))
    work = {name: sheet.solution.encode() for name, sheet in version(published).sheets.items()}
    result = grade_submission(suite, work, sandbox, variant=1).result
    assert {each.id: each.verdict.score for each in result.questions}["value"] == 0
