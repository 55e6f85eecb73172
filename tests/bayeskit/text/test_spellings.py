"""What people type means the same in an answer, a network, a trace and a grid."""

from contextlib import suppress

import pytest

from bayesgrade.questions.answers import UNREADABLE
from bayesgrade.questions.answers.amounts import Target
from bayesgrade.questions.answers.claims import Claim, read_claim
from bayesgrade.questions.answers.grids import read_grid
from bayesgrade.questions.answers.numbers import read_value
from bayesgrade.questions.answers.reasons import read_argument
from bayesgrade.traces.reader import last_table
from bayeskit.netfile import read_leniently
from bayeskit.text.arithmetic import evaluate
from bayeskit.text.expression import read_query
from bayeskit.text.numbers import read_number

NUMBERS = {
    **dict.fromkeys(("0.25", ".25", "+0.25", "0,25", "2.5e-1", "2,5E-01"), 0.25),
    **dict.fromkeys(("25%", "25 %", "25,0%", r"25\%", "25％", "25 percent"), 0.25),
    **dict.fromkeys(("1/4", "1 / 4", "1⁄4", "0.1/0.4", r"\frac{1}{4}", r"$\dfrac{1}{4}$"), 0.25),
    **dict.fromkeys(("2.5 x 10^-1", "2.5×10⁻¹", "2.5*10**(-1)", r"2.5 \times 10^{-1}"), 0.25),
    **dict.fromkeys(("0.5*0.5 = 0.25", "1 - 0.75 = 0.25", "0,5 × 0,5 = 0,25"), 0.25),
    **dict.fromkeys(("(0.2 + 0.3) * 0.5 = 1/4 = 25%", "0.499 x 0.5 ≈ 0.25"), 0.25),
    **dict.fromkeys(("np.float64(0.25)", "$0.25"), 0.25),
    **dict.fromkeys(("-0.25", "−0.25", "–0.25", "−1/4", "-$0.25", "-0.5 + 0.25 = -0.25"), -0.25),
    **dict.fromkeys(("10^-2", "10⁻²"), 0.01),
    **dict.fromkeys(("1 in 4", "1 out of 4", "0{,}25"), 0.25),
    # These are refused everywhere.
    **dict.fromkeys(("a quarter", "?", "1/0", "0.2.5", "0.2 or 0.3", "5 in 4"), None),
    **dict.fromkeys((r"2\frac{1}{4}", "1/2/2"), None),
}
STATES = dict.fromkeys("AB", ("0", "1"))


def in_an_answer(typed):
    with suppress(*UNREADABLE):
        return read_value(typed, Target()).value


def in_a_network(typed):
    text = f"A\nrule: 0.5\n\nU\nparents: A\nutilities:\nA Utility\n0 {typed}\n1 7"
    node = read_leniently(text).variables["U"].node
    return node and node.table[0]


def in_a_trace(typed):
    table = last_table(f"A B Prob\n1 1 7\n1 0 7\n0 1 7\n0 0 {typed}")
    return table and table.cells[0]


def in_a_grid(typed):
    with suppress(*UNREADABLE):
        (entries,) = read_grid(f"y=1  {typed} S  7 W\ny=0  7 R  7 W", 2, 2)
        return entries.utilities[0] if entries.utilities else None


@pytest.mark.parametrize("read", [in_an_answer, in_a_network, in_a_trace, in_a_grid])
@pytest.mark.parametrize(("typed", "value"), NUMBERS.items())
def test_a_number_means_the_same_everywhere(read, typed, value):
    assert read(typed) == value


RATIOS = {
    **dict.fromkeys(("3/10,000", "3 / 10 000", "3/10'000", r"\frac{3}{10{,}000}"), 0.0003),
    **dict.fromkeys(("3 in 10,000", "3 chances in 10 thousand", r"3/10\,000"), 0.0003),
    **dict.fromkeys(("1 in a million", "1/1,000,000", "1-in-1000000", "1/1.000.000"), 1e-6),
    **dict.fromkeys(("⅛", "1,250/10,000", "0,125/1,000", "0.125/1.000", "1 in every 8"), 0.125),
    **dict.fromkeys(("2½", "250 %"), 2.5),
    **dict.fromkeys(("⅔", "two out of three"), 2 / 3),
}


@pytest.mark.parametrize("read", [read_number, evaluate])
@pytest.mark.parametrize("probability", [True, False])
@pytest.mark.parametrize(("typed", "value"), RATIOS.items())
def test_a_ratio_means_the_same_alone_and_in_a_calculation(read, probability, typed, value):
    assert read(typed, probability).value == value


@pytest.mark.parametrize("typed", ["0.5*0.5", "0.5²"])
def test_a_calculation_is_worked_out_in_an_answer_and_refused_in_a_trace_or_grid(typed):
    assert in_an_answer(typed) == 0.25
    assert [read(typed) for read in (in_a_trace, in_a_grid)] == [None, None]


@pytest.mark.parametrize(
    "working",
    ["( 0.2 + 0.3 ) * 0.5 =", "0.5 * ( 0.2 + 0.3 ) =", "0.5 * f(1, 0) ==", "0.1*1 + (0.3)(0.5) ="],
)
def test_a_row_of_a_trace_may_show_any_working(working):
    assert in_a_trace(f"{working} 0.25") == 0.25


@pytest.mark.parametrize("typed", ["0.5*0.5", "0.5²", "1 - 3/4"])
def test_a_network_works_out_a_calculation_that_a_trace_has_to_finish(typed):
    assert (in_a_network(typed), in_a_trace(typed)) == (0.25, None)


def test_slashes_may_separate_the_cells_of_a_grid():
    assert read_grid("1.5 / 2.5\n3.5 / 4.5", 2, 2)[0].utilities == (1.5, 2.5, 3.5, 4.5)


def table_of_b(text):
    return read_leniently(f"A\nrule: 0.5\n\nB\nparents: A\n{text}").variables["B"].table


@pytest.mark.parametrize(("true", "false"), [("True", "FALSE"), ("t", "F"), ("Yes", "no"), "YN"])
def test_a_truth_word_means_the_same_everywhere(true, false):
    assert read_query(f"P(A={true} | B={false})", STATES) == read_query("P(A=1 | B=0)", STATES)
    assert [read_argument(word, STATES, False).holds for word in (true, false)] == [True, False]
    table = f"A Prob\n{true} 0.75\n{false} 0.5"
    assert table_of_b(table) == (0.5, 0.5, 0.25, 0.75)
    assert last_table(table).cells == (0.5, 0.75)


PROBABILITIES = ["P({})", "p ({})", "Pr({})", "Pr[{}]", "Prob({})", "Probability({})", "P{{{}}}"]


@pytest.mark.parametrize(
    "heading",
    [
        *("Prob", "prob.", "Probs", "Probability", "probabilities", "Pr", "P", "Value", "val"),
        *(form.format("B | A") for form in PROBABILITIES),
    ],
)
def test_the_column_of_numbers_has_the_same_names_everywhere(heading):
    table = f"A {heading}\n1 0.75\n0 0.5"
    assert table_of_b(table) == (0.5, 0.5, 0.25, 0.75)
    assert last_table(table).cells == (0.5, 0.75)


@pytest.mark.parametrize("form", PROBABILITIES)
def test_a_probability_is_recognised_everywhere(form):
    given_a, given_not_a, prior = map(form.format, ("B | A", "B | ¬A", "B"))
    assert read_query(given_a, STATES).evidence == {"A": 1}
    assert read_claim(f"{given_a} = {prior}", STATES) == Claim(("B",), ("A",))
    argument = read_argument(f"no: {given_a} = 0.75, {prior} = 0.5", STATES, True)
    assert [each.value for each in argument.stated] == [0.75, 0.5]
    assert table_of_b(f"{given_a} = 0.75\n{given_not_a} = 0.5") == (0.5, 0.5, 0.25, 0.75)
