from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrade.questions.answers import UNREADABLE, Hedged
from bayesgrade.questions.answers.amounts import Target, has_number
from bayesgrade.questions.answers.claims import read_claim
from bayesgrade.questions.answers.labels import Label, Values, read_labelled
from bayesgrade.questions.answers.numbers import read_value
from bayesgrade.questions.answers.options import read_option
from bayesgrade.questions.answers.queries import read_one_query
from bayesgrade.questions.answers.reasons import read_argument
from bayesgrade.questions.answers.sets import read_set
from bayesgrade.questions.answers.statements import read_statements
from bayeskit.text.expression import Query

CHANCE = Target(probability=True, measure="P")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.212", 0.212),
        ("0,212", 0.212),
        (".212.", 0.212),
        ("21.2%", 0.212),
        ("21.2 %", 0.212),
        ("21.2 percent", 0.212),
        ("46/217", 46 / 217),
        ("46 / 217", 46 / 217),
        (r"$\frac{46}{217}$", 46 / 217),
        (r"$P(A \mid B) \approx 21.2\%$", 0.212),
        ("$9.75", 9.75),
        ("9.75 dollars", 9.75),
        ("-$29.55", -29.55),
        ("- 0.212", 0.212),
        ("13. That is all.", 13),
        ("−3", -3),
        ("$1,250.50", 1250.5),
        ("2.6e-9", 2.6e-9),
        ("2.6 × 10^-9", 2.6e-9),
        ("~0.212", 0.212),
        ("≈ 0.212", 0.212),
        ("**0.212**", 0.212),
        ("np.float64(0.212)", 0.212),
        ("about 0.212 (3 d.p.)", 0.212),
        ("0.212, to 3 decimal places", 0.212),
        ("0.212 (21.2%)", 0.212),
        ("13 parameters", 13),
        ("1 + 2 + 4 + 2 + 4 = 13", 13),
        ("P(A|B) = 0.21/0.99 = 0.212", 0.212),
        ("P(A=1 | B=0, C=1) is 0.212", 0.212),
        ("0.212 = P(A=1 | B=1)", 0.212),
        ("P(A|B)\n= 0.21/0.99\n= 0.212", 0.212),
        ("P(A, B) = 0.21\nP(B) = 0.99\nP(A|B) = 0.212", 0.212),
        ("0.212 because the prior is 0.1", 0.212),
        ("0.212\nThe chance that it does not rain is 0.95.", 0.212),
        ("0.212\n\nPage 2", 0.212),
        ("0.212 or 21.2%", 0.212),
        ("0.212 = 0.5*0.4 + 0.012", 0.212),
        ("1/2 = 5e-1", 0.5),
        (r"\boxed{0.212}", 0.212),
        ("At most $9.75", 9.75),
        ("P(B) = 0.99, so the answer is 0.212", 0.212),
        ("P(A) = 0.212, so about 20%", 0.212),
        ("1 - 0.3", 0.7),
        ("P(B) = 0.5\nP(A) = 0.2 * 0.5", 0.1),
        ("VOI = 30.60 - 20.85 = $9.75", 9.75),
    ],
)
def test_a_number_is_read_as_it_is_meant(text, value):
    assert read_value(text, CHANCE).value == pytest.approx(value, rel=1e-12)


def test_the_total_of_a_count_is_its_answer():
    assert read_value("B: 1, E: 1, A: 4, total 6", Target(measure="parameters")).value == 6


def test_a_dash_before_a_utility_is_its_sign():
    assert read_value("- 29.55", Target()).value == -29.55


@pytest.mark.parametrize(
    "text",
    [
        "0.2 or 0.3",
        "0.2 or 30%",
        "0.212 or 0.213",
        "1/5 or 0.2 or 0.3",
        "0.2, 0.3",
        "0.2 0.3",
        "0.2; 0.3",
        "0.2\n0.3",
        "0.2\n\n0.3",
        "0.2 (or 0.3)",
        "0.2 (0.3)",
        "0.2\nor maybe 0.3",
        "0.2, or 0.3",
        "0.2 or maybe 0.3",
        "P(A) = 0.2 or P(A) = 0.3",
        "P(A) = 0.2, P(A) = 0.3",
    ],
)
def test_several_values_are_a_hedge(text):
    with pytest.raises(Hedged):
        read_value(text, CHANCE)


@pytest.mark.parametrize(
    "text",
    [
        *("nan", "inf", "?", "1e999", "1/0", "1/4 x 10^-2", "0.2-0.3", "1:4", "5 million", "< 0.3"),
        *("less than 0.3", "not 0.3", "between 0.2 and 0.3", "P(B) = 0.5\nP(A) = 0.2 *"),
    ],
)
def test_what_is_not_one_number_is_never_taken_for_one(text):
    with pytest.raises(UNREADABLE):
        read_value(text, CHANCE)


STATES = {"A": ("0", "1"), "B": ("0", "1"), "Sky": ("Clear", "Dark", "Hazy")}
LABELS = [Label("A", Query({"A": (1,)}, {})), Label("Dark", Query({}, {"Sky": (1,)}))]
PIECES = [
    *STATES,
    *"()[]{}<>|,;:=≠/%$*-.⊥ \n",
    *("P(", "0.5", "1", "0", "Dark", "yes", "no", "none", " or ", " and ", " given ", " indep "),
    *("blocked by ", "P(A|B)", "P(A=1|B,Sky)", "e9", " is ", "I("),
]
TEXTS = st.text() | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
NUMBERS = Values(lambda each: read_value(each, CHANCE), has_number, str.isdigit)
READERS = {
    "number": lambda text: read_value(text, Target(unit="thousand dollars")),
    "list": lambda text: read_labelled(text, LABELS, STATES, NUMBERS),
    "probability": lambda text: read_value(text, CHANCE),
    "query": lambda text: read_one_query(text, STATES),
    "statements": lambda text: read_statements(text, STATES, ("original", "rebuilt"), 2),
    "option": lambda text: read_option(text, STATES["Sky"]),
    "yes or no": lambda text: read_option(text, ("yes", "no")),
    "set": lambda text: read_set(text, STATES),
    "claim": lambda text: read_claim(text, STATES),
    "argument": lambda text: read_argument(text, STATES, True),
    "reason": lambda text: read_argument(f"yes, {text}", STATES, True),
}


@given(TEXTS)
def test_any_text_gives_each_reader_a_value_or_a_message(text):
    for read in READERS.values():
        with suppress(*UNREADABLE):
            assert read(text) is not None
