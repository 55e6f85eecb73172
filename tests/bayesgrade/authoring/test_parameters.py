from decimal import Decimal
from itertools import permutations
from random import Random
from string import ascii_letters

import pytest

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.parameters import (
    Parameter,
    ParameterError,
    fill_network,
    fill_prose,
    fill_settings,
    options,
)
from bayesgrade.authoring.variants.draws import draw
from bayesgrade.errors import UserError

USUAL = {"p": Decimal("0.2"), "n": Decimal(1)}
DRAWN = {"p": Decimal("0.35"), "n": Decimal(7)}
NETWORK = """Ill
probability: 0.1 # {{ ill }}

Test
parents: Ill
Ill Prob
1 0.8 # {{ hit }}
0 0.3 # {{ alarm }}
"""


@pytest.mark.parametrize(
    ("line", "filled"),
    [
        ("1 0 0.20   # {{ p }}", "1 0 0.35"),
        ("1 0 {{p}}", "1 0 0.35"),
        ("1 1 1/28 # {{ n }}", "1 1 7/28"),
        ("probability: 20% # {{ p }} of days", "probability: 35% #  of days"),
        ("probabilities: 0.2, 0.8 # {{ p }}, {{ 1 - p }}", "probabilities: 0.35, 0.65"),
        ("# It rains with {{ p }}.", "# It rains with 0.35."),
    ],
)
def test_a_network_line_takes_the_drawn_value(line, filled):
    assert fill_network(line, DRAWN, USUAL) == filled


def test_prose_keeps_what_is_not_a_parameter():
    text = r"{{ p }} {{ p:% }} {{ 1 - p : % }} {{ marks }} {{ table a.txt }} \{{ p }}"
    assert fill_prose(text, DRAWN) == r"0.35 35% 65% {{ marks }} {{ table a.txt }} \{{ p }}"


def test_a_setting_that_is_one_placeholder_becomes_a_number():
    settings = {"gamma": "{{ p }}", "rewards": {"C": "{{ n }}"}, "title": "At {{ p:% }}"}
    assert fill_settings(settings, DRAWN) == {"gamma": 0.35, "rewards": {"C": 7}, "title": "At 35%"}


def drawn(folder, count, ill=(0.1, 0.1), hit=(0.8, 0.8), alarm=(0.3, 0.3)):
    (folder / "test.txt").write_text(NETWORK)
    (folder / "assignment.toml").write_text(
        f"""format = 1
title = "T"
[parameters]
ill = {{ usual = 0.1, choices = {list(ill)} }}
hit = {{ usual = 0.8, choices = {list(hit)} }}
alarm = {{ usual = 0.3, choices = {list(alarm)} }}
[questions]
q = {{ kind = "number", marks = 1, network = "test.txt", ask = "P(Ill|Test)" }}
"""
    )
    draws = draw(compile_assignment(folder, 1), 0, count)[1:]
    return [{name: float(value) for name, value in each.values.items()} for each in draws]


@pytest.mark.parametrize(
    ("name", "sound", "unsound", "reason"),
    [
        ("hit", 0.9, 1.2, "it did not build"),
        ("hit", 0.9, 0.3, "Ill makes no difference to Test"),
        ("alarm", 0.2, 0, "1 would pass for q"),
        # With even base rates, ignoring them gives the right answer.
        ("ill", 0.2, 0.5, "the known mistake base-rate"),
        ("hit", 0.9, 0.8001, "its answers were those of another variant, or of the usual"),
    ],
)
def test_an_unsound_draw_is_rejected(tmp_path, name, sound, unsound, reason):
    assert drawn(tmp_path, 1, **{name: (unsound, sound)})[0][name] == sound
    with pytest.raises(UserError, match=f"toml:3: .* 1 .* of 2.*{reason}"):
        drawn(tmp_path, 2, **{name: (unsound, sound)})


def test_no_two_variants_have_the_same_answer(tmp_path):
    assert len(drawn(tmp_path, 2, hit=(0.9, 0.9001, 0.6))) == 2
    with pytest.raises(UserError, match=r" 2 .* of 3"):
        drawn(tmp_path, 3, hit=(0.9, 0.9001, 0.6))


def test_more_variants_leave_the_earlier_ones_alone(tmp_path):
    ranges = {"hit": (0.6, 0.65, 0.85, 0.9), "alarm": (0.05, 0.15, 0.25)}
    assert drawn(tmp_path, 5, **ranges)[:3] == drawn(tmp_path, 3, **ranges)
    with pytest.raises(UserError, match="allow 12 versions, not 13"):
        drawn(tmp_path, 13, **ranges)


def test_a_grids_variants_do_not_pass_for_each_other(tmp_path):
    (tmp_path / "assignment.toml").write_text(
        """format = 1
title = "T"
parameters.crater = { usual = 5, choices = [6, 6.000001, 7] }
[questions.b]
kind = "grid"
marks = 3
terrain = ["FR", "RC"]
rewards = { F = 0, R = 1, C = "{{ crater }}" }
success = 0.8
gamma = 0.9
epsilon = 0.0001
"""
    )
    usual = compile_assignment(tmp_path, 1)
    assert sorted(round(d.values["crater"]) for d in draw(usual, 0, 2)) == [5, 6, 7]
    with pytest.raises(UserError, match=r" 2 .* of 3"):
        draw(usual, 0, 3)


def test_a_shuffle_gives_each_rearrangement_once():
    span = options(Parameter(usual="AB-B C", shuffle=True))
    every = sorted({"{}{}-{} {}".format(*each) for each in permutations("ABBC")})
    assert [span.value(at) for at in range(span.count)] == every


def test_a_long_text_can_be_shuffled():
    span = options(Parameter(usual=ascii_letters * 9, shuffle=True))
    assert sorted(span.draw(Random(1))) == sorted(span.usual)


def test_text_stays_text_in_settings_and_prose():
    values = {"who": options(Parameter(usual="Ann", choices=["Bo", "007"])).value(1)}
    assert fill_settings(["{{ who }}", "Dr {{ who }}"], values) == ["007", "Dr 007"]
    assert fill_prose("{{ who }}", values) == "007"
    with pytest.raises(ParameterError, match="who"):
        fill_settings("{{ 1 - who }}", values)


@pytest.mark.parametrize(
    "settings",
    [
        {"usual": "AB"},
        {"usual": "A A", "shuffle": True},
        {"usual": "A\nB", "shuffle": True},
        {"usual": "AB", "shuffle": True, "choices": ["A", "B"]},
        {"usual": "0.3", "range": (0.1, 0.5)},
        {"usual": 1, "choices": [2, "3"]},
        {"usual": 12, "shuffle": True},
    ],
)
def test_a_text_parameter_that_cannot_be_drawn_is_refused(settings):
    with pytest.raises(ParameterError):
        options(Parameter(**settings))
