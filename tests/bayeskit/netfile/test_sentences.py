"""Tables that are given in sentences, or for several variables at once."""

import pytest

from bayeskit.netfile import read_leniently
from bayeskit.network import BOOLEAN

LEVELS = ("Low", "Mid", "High")
STATES = {
    **dict.fromkeys(("Wind", "Hail", "Both", "Damage"), BOOLEAN),
    **dict.fromkeys(("North", "South", "Lake", "Pond"), LEVELS),
    "Flag": ("Green", "Amber"),
}
ROOTS = "Wind, Hail, Both\nprobability: 0.5\n\nNorth, South\nprobabilities: 0.2, 0.3, 0.5\n\n"
WIND = "Damage\nparents: Wind\n"
STORM = "Damage\nparents: Wind, Hail\n"
FLAG = "Flag\nparents: North\n"
RIVERS = "Flag\nparents: North, South\n"


def read(text):
    return read_leniently(text, "net.txt", STATES)


def last_state(text, name):
    """The parents, and the probability of the last state in each row."""
    reading = read(text)
    assert reading.errors == []
    own = reading.variables[name]
    width = len(own.states)
    return own.parents, pytest.approx(own.table[width - 1 :: width])


@pytest.mark.parametrize(
    "text",
    [
        "Damage has one parent, Wind. If Wind is true, Damage is true with probability 0.7, "
        "otherwise with probability 0.2.",
        "The probability of Damage is 0.7 when Wind is true and 0.2 when Wind is false.",
        "Damage depends on Wind: it is true 70% of the time if Wind, and 20% of the time if not.",
        "Damage is false with probability 0.3 if Wind. Otherwise it is 0.8.",
        "Wind is the parent of Damage. Given Wind, the chance of Damage is 0.7. Else it is 0.2.",
        "Damage has Wind as its only parent, with P(Damage|Wind) = 0.7 and P(Damage|~Wind) = 0.2.",
        f"{WIND}Damage is more likely if it blows.\nWind Prob\n1 0.7\n0 0.2",
        f"{WIND}1 is true and 0 is false\n1 0.7\n0 0.2",
        "Node 3: Damage\nparents: Wind (see 2B)\ntable (half table):\n1 0.7\n0 0.2",
        "Damage\nparents: Wind (it is not independent of Hail)\n1 0.7\n0 0.2",
        "## Damage - to the roof\nParent: Wind\n\n| Wind | P |\n|-|-|\n| T | 0.7 |\n| F | 0.2 |",
        "When it blew, 7 of 10 roofs broke, so P(Damage | Wind) = 7/10.\nP(Damage | ~Wind) = .2",
    ],
)
def test_a_table_in_sentences(text):
    assert last_state(ROOTS + text, "Damage") == (("Wind",), (0.2, 0.7))


@pytest.mark.parametrize(
    "text",
    [
        "Damage has no parents. It is true with probability 0.3.",
        "There is a 30% chance that Damage is true.",
        "Damage: 70% false",
        "P(Damage) = 0.3. The roof breaks in 30% of the years.",
        "Priors: Wind 0.1, Damage (0.3)",
        "Wind and Damage are each true with probability 0.3.",
        "# A title\n\n## Damage\nParents: none\n\n| Damage | P |\n|-|-|\n| true | 0.3 |",
    ],
)
def test_a_prior_in_sentences(text):
    assert last_state(text, "Damage") == ((), (0.3,))


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (f"{STORM}true iff Wind and not Hail", (0, 0, 1, 0)),
        (f"{STORM}1 unless Wind and Hail are both false", (0, 1, 1, 1)),
        (f"{STORM}If neither, the probability is 0.1. Otherwise it is 0.9.", (0.1, 0.9, 0.9, 0.9)),
        (
            f"{STORM}If Wind is false it is 0. If Wind, it is 0.6 when Hail and 0.3 otherwise.",
            (0, 0, 0.3, 0.6),
        ),
        (
            f"{STORM}It is 0.1 with neither, 0.2 with only Hail, else 2 x 0.3 = 0.6",
            (0.1, 0.2, 0.6, 0.6),
        ),
        (f"{STORM}Deterministic OR: Damage = 1 unless both parents are 0.", (0, 1, 1, 1)),
        ("Damage is the logical AND of Wind and Hail.", (0, 0, 0, 1)),
        (f"{FLAG}P(Amber) = 1 if North = Low, else 0", (1, 0, 0)),
        ("Damage is true when Wind or Both is true, and false otherwise.", (0, 1, 1, 1)),
        (f"{FLAG}Amber if North is High, otherwise Green", (0, 0, 1)),
        (f"{FLAG}if North is Low or Mid then Amber else Green", (1, 1, 0)),
        (f"{FLAG}Amber if North is not Low or Mid, otherwise Green", (0, 0, 1)),
        (f"{WIND}Probability that it is false:\nit is 0.3 if Wind, otherwise 0.8", (0.2, 0.7)),
        (f"{FLAG}Green unless North = Mid", (0, 1, 0)),
        (
            f"{FLAG}Amber with probability 0.1, 0.2 or 0.4 when North is Low, High or Mid",
            (0.1, 0.4, 0.2),
        ),
        (f"{FLAG}Level Amber Green\nLow 0.1 0.9\nMid 0.2 0.8\nHigh 1 0", (0.1, 0.2, 1)),
        (
            f"{RIVERS}Amber if one is High and the other is at least Mid; else Green",
            (0, 0, 0, 0, 0, 1, 0, 1, 1),
        ),
        (
            f"{RIVERS}P(Amber | both Low) = 0.1\nP(Amber | one parent Low) = 0.2\nelse: Amber",
            (0.1, 0.2, 0.2, 0.2, 1, 1, 0.2, 1, 1),
        ),
    ],
)
def test_a_rule_in_words(text, column):
    assert last_state(ROOTS + text, text.split()[0])[1] == column


@pytest.mark.parametrize(
    "text",
    [
        "Sources Lake, Pond have no parents: P(Low) = 0.2, P(Mid) = 0.3, P(High) = 0.5",
        "Sources (Lake, Pond):\nparents: none\nLow 0.2, Mid 0.3, High 0.5",
        "Each of Lake and Pond is Low, Mid or High with probabilities 0.2, 0.3 and 0.5.",
        "Lake and Pond share this table:\nLow 0.2, Mid 0.3, High 0.5",
        "For each X in {Lake, Pond}: P(X=Low) = 0.2, P(X=Mid) = 0.3",
        "Lake: Low 0.2, Mid 0.3, High 0.5\n\nPond uses the same table as Lake.",
    ],
)
def test_one_table_for_several_variables(text):
    assert last_state(text, "Lake") == ((), (0.5,))
    assert last_state(text, "Pond") == ((), (0.5,))


def rivers_table(amber):
    rows = (f"{a} {b} {amber(i, j)}" for i, a in enumerate(LEVELS) for j, b in enumerate(LEVELS))
    return f"{RIVERS}Left Right P(Amber)\n" + "\n".join(rows)


def test_other_words_may_stand_for_parents_whose_order_does_not_matter():
    text = ROOTS + rivers_table(lambda i, j: (i + j) / 10)
    assert last_state(text, "Flag")[1] == (0, 0.1, 0.2, 0.1, 0.2, 0.3, 0.2, 0.3, 0.4)


@pytest.mark.parametrize(
    "text",
    [
        rivers_table(lambda i, j: (2 * i + j) / 10),
        f"{FLAG}The level Amber Green\nLow 0.1 0.9\nMid 0.2 0.8\nHigh 1 0",
        f"{FLAG}Amber if North is High",
        "We get Damage whenever the Wind blows.",
        f"{RIVERS}Amber if one is High, otherwise Green",
        f"{STORM}true iff Wind or Hail is false",
        f"{STORM}It is 0.8 if Wind, 0.7 if Hail, and 0.1 otherwise",
        f"{STORM}true iff Wind and usually Hail",
        f"{WIND}It is true with probability 0.7 or 0.6 if Wind, otherwise 0.2",
        f"{WIND}It is not true with probability 0.7 if Wind, otherwise 0.2",
        f"{WIND}It is false with probability 0.3 if Wind, otherwise 0",
        f"{WIND}It is 0.7 if Wind, otherwise 0.2. Actually, swap them.",
        f"{WIND}1 0.7\n0 0.2\nIt is true with probability 0.4.",
        f"{WIND}1 0.7\n0 0.2\nLake\nparents: North\nrule: North\nPond\nparents: Lake\nsame as Lake",
    ],
)
def test_a_sentence_with_two_meanings_or_an_unknown_word_is_an_error(text):
    assert [error for error in read(ROOTS + text).errors if "not filled in" not in error.cause]


@pytest.mark.parametrize("line", ["deterministic", "Deterministic OR:", "rule,", "if Rain"])
def test_a_sentence_that_stops_before_any_value_gives_no_table(line):
    text = f"Rain\nparents: none\nprobability: 0.2\n\nWet\nparents: Rain\ntable:\n{line}\n"
    reading = read_leniently(text, expected={"Rain": BOOLEAN, "Wet": BOOLEAN})
    assert reading.network is None and reading.errors
