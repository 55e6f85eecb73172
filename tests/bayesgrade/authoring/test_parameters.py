from decimal import Decimal

import pytest

from bayesgrade.authoring.parameters import (
    fill_network,
    fill_prose,
    fill_settings,
)

USUAL = {"p": Decimal("0.2"), "n": Decimal(1)}
DRAWN = {"p": Decimal("0.35"), "n": Decimal(7)}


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
