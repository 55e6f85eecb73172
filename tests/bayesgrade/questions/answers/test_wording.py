"""Natural ways to word an answer, and the doubtful ones that look like them. All model-written."""

from functools import partial

import pytest

from bayesgrade.questions.answers import UNREADABLE
from bayesgrade.questions.answers.amounts import Target, has_number
from bayesgrade.questions.answers.labels import Label, Values, read_labelled
from bayesgrade.questions.answers.mentions import normalised
from bayesgrade.questions.answers.numbers import is_bare, read_value
from bayesgrade.questions.answers.options import find_option, names_option, read_option
from bayesgrade.questions.answers.queries import read_one_query
from bayesgrade.questions.answers.reasons import read_argument
from bayeskit.text.expression import Query, write_query

CHANCE = Target(probability=True, measure="P")
SKY = ("Clear", "Hazy", "Stormy")
STATES = dict.fromkeys(["Rain", "Late", "Strike"], ("0", "1"))
LETTERS = dict.fromkeys("XYZ", ("0", "1"))
GATES = ("AND", "OR", "noisy OR")


def numbers(text, names=SKY, target=CHANCE):
    labels = [name if isinstance(name, Label) else Label(name) for name in names]
    values = Values(partial(read_value, target=target), has_number, partial(is_bare, target=target))
    read = read_labelled(normalised(text), labels, LETTERS, values)
    return [read[at].value for at in range(len(names))]


@pytest.mark.parametrize(
    "text",
    [
        "After 3 days of wind: clear 0.2, hazy 0.5, stormy 0.3",
        "After 3 days: [0.2, 0.5, 0.3]",
        "For the 3 skies: 0.2, 0.5, 0.3",
        "0.2, 0.5, 0.3 after 12 steps",
        "Given a hazy morning: Clear 0.2, Hazy 0.5, Stormy 0.3",
        "Dry: Clear 0.2, Hazy 0.5\nWet: Stormy 0.3",
        "From most to least likely: Hazy (0.5), Stormy (0.3), Clear (0.2)",
        "Hazy (0.5) > Stormy (0.3) > Clear (0.2)",
        "The chances of hazy, clear and stormy skies are 0.5, 0.2 and 0.3, respectively.",
        "0.3, 0.5 and 0.2 for stormy, hazy and clear weather respectively",
        "Clear 0.2\nHazy 0.5 <- most likely\nStormy 0.3 -> no change",
        "Clear 0.2 (was 0.4), Hazy 0.5 (was 0.1), Stormy 0.3",
        "Clear falls from 0.4 to 0.2, hazy goes up to 0.5 and stormy rises to 0.3 from 0.1.",
        "Clear 0.2 / Hazy 0.5 / Stormy 0.3",
        "Clear 0.2 | Hazy 0.5 | Stormy 0.3",
        "Hazy/Clear/Stormy = 0.5/0.2/0.3",
        "Clera 0.2, Hazey 0.5, Stromy 0.3",
    ],
)
def test_a_list_is_read_among_words(text):
    assert numbers(text) == [0.2, 0.5, 0.3]


@pytest.mark.parametrize(
    "text",
    [
        "Wrong: Clear 0.2, Hazy 0.5, Stormy 0.3",
        "One minus: Clear 0.2, Hazy 0.5, Stormy 0.3",
        "Maybe: Clear 0.2, Hazy 0.5, Stormy 0.3",
        "First: Clear 0.2, Hazy 0.5, Stormy 0.3\nSecond: Clear 0.3, Hazy 0.4, Stormy 0.3",
        "Clear 0.2 <- wrong\nHazy 0.5\nStormy 0.3",
        "Clear 0.2 <- not this\nHazy 0.5\nStormy 0.3",
        "Clear rises to 0.2 or 0.25; Hazy 0.5; Stormy 0.3",
        "Clear ranges from 0.1 to 0.2; Hazy 0.5; Stormy 0.3",
        "Clear can go up to 0.2; Hazy 0.5; Stormy 0.3",
        "Clear 0.2, Lazy 0.5, Stormy 0.3",
        "0.2, hail 0.1, 0.5, 0.3",
        *("both are 0.3", "all sum to 1", "not all 0.3", "all below 0.6"),
    ],
)
def test_a_doubtful_list_is_not_read(text):
    with pytest.raises(UNREADABLE):
        numbers(text)


def test_labels_with_slashes_share_a_value():
    assert numbers("Clear/Stormy 0.25, Hazy 0.5") == [0.25, 0.5, 0.25]


@pytest.mark.parametrize("text", ["After 3 storms, the chance of rain is 0.4", "40% rain, not 50%"])
def test_a_count_or_a_value_that_is_turned_down_is_not_the_probability(text):
    assert read_value(text, CHANCE).value == 0.4


def test_a_lead_in_that_may_change_the_signs_is_not_dropped():
    with pytest.raises(UNREADABLE):
        numbers("Losses: Clear 2, Hazy 5, Stormy 3", target=Target(measure="EU"))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        *((text, [0.4, 0.4]) for text in ("both are 0.4", "0.4 in both cases", "0.4 (both)")),
        ("P(X|Z) = P(X|Y,Z) = 0.4", [0.4, 0.4]),
        ("P(X | Z) = 0.3\nP(X | Y, Z) = 0.4", [0.4, 0.3]),
        ("0.4 with Y and 0.3 without it", [0.4, 0.3]),
    ],
)
def test_a_pair_is_read_without_its_labels(text, values):
    assert numbers(text, ("with", "without")) == values


@pytest.mark.parametrize(
    "text", ["TT 0.4, TF 0.3, FT 0.2, FF 0.1", "(0,0): 0.1, (0,1): 0.2, (1,0): 0.3, (1,1): 0.4"]
)
def test_states_alone_label_a_joint_distribution(text):
    labels = [
        Label(f"X={x}, Y={y}", Query({"X": (x,), "Y": (y,)}, {})) for x in (0, 1) for y in (0, 1)
    ]
    assert numbers(text, labels) == [0.1, 0.2, 0.3, 0.4]


@pytest.mark.parametrize(
    ("text", "measure", "value"),
    [
        ("2.5 utility points", "VOI", 2.5),
        ("Knowing it raises the expected utility by 2.5", "VOI", 2.5),
        ("9 - 6.5 = 2.5 <-- VOI", "VOI", 2.5),
        ("Seven numbers are enough.", "parameters", 7),
        ("It needs thirty-one", "parameters", 31),
        ("7 numbers for its 3 nodes", "parameters", 7),
    ],
)
def test_a_number_is_read_among_words(text, measure, value):
    assert read_value(text, Target(measure=measure)).value == value


@pytest.mark.parametrize(
    ("text", "measure"),
    [
        ("It rises from 6.5 to 9", "VOI"),
        ("six or seven parameters", "parameters"),
        ("one number per row", "parameters"),
        ("a hundred and six parameters", "parameters"),
    ],
)
def test_words_that_give_no_one_number_are_not_read(text, measure):
    with pytest.raises(UNREADABLE):
        read_value(text, Target(measure=measure))


@pytest.mark.parametrize("text", ["I pick option B", "a logical “or”", "I would say b"])
def test_an_option_is_read_among_words(text):
    assert read_option(text, GATES) == 1


@pytest.mark.parametrize("text", ["option b or c", "not option B", "option A or option B"])
def test_a_doubtful_option_is_not_read(text):
    with pytest.raises(UNREADABLE):
        read_option(text, GATES)


def test_neither_may_name_the_other_options():
    assert read_option("neither bus nor tram will do", ("bus", "tram", "neither")) == 2


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("If clear, walk. If hazy or stormy, drive.", [0, 1, 1]),
        ("clear sky -> walk; hazy sky -> walk; stormy sky -> drive", [0, 0, 1]),
        ("Walk, drive and walk respectively", [0, 1, 0]),
        ("Walk for clear or hazy days; drive for stormy days", [0, 0, 1]),
        ("Clear: walk, Hazy: walk, Stormy: drive (walking is never best)", [0, 0, 1]),
        ("Drive in all cases", [1, 1, 1]),
    ],
)
def test_a_policy_is_read_among_words(text, chosen):
    options = ("Walking", "Driving")
    values = Values(
        partial(read_option, options=options),
        partial(names_option, options=options),
        lambda words: find_option(words, options) is not None,
    )
    assert read_labelled(text, [Label(name) for name in SKY], {}, values) == dict(enumerate(chosen))


@pytest.mark.parametrize(
    "text",
    [
        "P（Rain＝1｜Late＝1，Strike＝1）",
        r"\( \Pr(Rain{=}1 \mid Late{=}1,\, Strike{=}1) \)",
        "P(W=1 | D=1, Strike), where W = Rain and D = Late",
        "Let L stand in: L = Rain, R = Late. We need P(L=1 | R, Strike)",
        "P(Rain=1 | Late = Strike = 1)",
        "P(Rain=1 / Late, Strike)",
    ],
)
def test_a_query_is_read_in_any_notation(text):
    assert write_query(read_one_query(text, STATES), STATES) == "P(Rain=1 | Late=1, Strike=1)"


@pytest.mark.parametrize(
    "text", ["P(R | Late), where R = no rain", "P(W | Late), W = Rain, W = Strike"]
)
def test_a_short_name_with_another_meaning_is_not_read(text):
    with pytest.raises(UNREADABLE):
        read_one_query(text, STATES)


@pytest.mark.parametrize(
    "text",
    [
        "No. It works for Z=1, but for Z=0 we find P(X|Y) = 0.4 and P(X) = 0.2",
        "No: P(X) = 0.2 rises to P(X|Y) = 0.4",
        "No. P(X|Y) = 0.4 is twice P(X) = 0.2",
    ],
)
def test_each_probability_of_a_reason_keeps_its_own_value(text):
    stated = read_argument(text, LETTERS, True).stated
    assert {each.name(LETTERS): each.value for each in stated} == {
        "P(X=1 | Y=1)": 0.4,
        "P(X=1)": 0.2,
    }


@pytest.mark.parametrize(
    "text",
    [
        "Yes, blocked by the season (Z).",
        "Yes. Z is observed, so the only path is blocked.",
        "Yes. Given Z, there is no open path.",
        "Yes, Z cuts the path from X to Y",
    ],
)
def test_a_blocking_variable_is_read_among_words(text):
    assert read_argument(text, LETTERS, True).blocking == {"Z"}


def test_a_verdict_that_offers_both_is_not_read():
    with pytest.raises(UNREADABLE):
        read_argument("Might be yes (blocked by Z) or no (Y is a child)", LETTERS, False)
