from fractions import Fraction
from math import isfinite

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeskit.text.arithmetic import evaluate
from bayeskit.text.numbers import NumberError

VALUES = {
    **dict.fromkeys(("0.1 + 0.2", "1 − 0.7", "0.6 x 0.5", "0.6×50%", "0,6 · 0,5"), "3/10"),
    **dict.fromkeys(("(0.6)(0.5)", "0.6(0.5)", "(0.6)0.5", "0.6 (1 - 0.5)", "3 ÷ 10"), "3/10"),
    **dict.fromkeys((r"\frac{1+2}{4+6}", r"$0.6 \times \frac{1}{2}$", "[1 + 2]/{10}"), "3/10"),
    **dict.fromkeys((r"\frac{\frac{3}{5}}{2}", r"0.6\cdot\left(1-0.5\right)"), "3/10"),
    **dict.fromkeys(("¾²", "(3/4)^2", "0.75**2", "0.75^{2}", "(4/3)^-2", "¾ × ¾"), "9/16"),
    **dict.fromkeys(("1/2 * 10^3", "0.5 × 1,000", "$1,000 - $500", "1/½ * 250"), "500"),
    **dict.fromkeys(("-2^2", "2 * -2", "1 - 2 - 3", "-(1 + 3)"), "-4"),
    "1 - 3/10,000": "9997/10000",
    "2^3 * 10^2": "800",
    "3×10^-4 / 6×10^-3": "1/20",
    "2 * 2.5e-1": "1/2",
    "1 - 1 in 10": "9/10",
    "0.9*0.2 / (0.9*0.2 + 0.1*0.8)": "9/13",
}


@pytest.mark.parametrize(("typed", "value"), VALUES.items())
def test_a_calculation_has_its_exact_value(typed, value):
    assert evaluate(typed).exact == Fraction(value)


def test_only_a_single_number_has_a_resolution():
    assert (evaluate("0.25").resolution, evaluate("0.5 * 0.5").resolution) == (0.01, 0)


@pytest.mark.parametrize(
    "typed",
    [
        *("1/2/3", "1/2(3)", r"2\frac{1}{4}", "0.25 (1/4)", "0.5 (1 - 0.5)", "2^3^2", "2 * 1,250"),
        *("3/10.000", "1 - 3/10.000", "0.2 0.3", "0.2 or 0.3", "1 +", "(1", "(1]", "", "2 * p"),
        *("1/(1 - 1)", "0^-1", "2^0.5", "9^999999999", "(9^999)^999", "1e300 * 1e300"),
        "(" * 150 + "1" + ")" * 150,
    ],
)
def test_what_has_no_one_value_is_refused_and_quoted(typed):
    with pytest.raises(NumberError) as error:
        evaluate(typed)
    assert typed in str(error.value)


calculations = st.recursive(
    st.integers(1, 99).map(lambda n: (f"{n / 10}", Fraction(n, 10))),
    lambda inner: st.tuples(inner, inner).flatmap(
        lambda pair: st.sampled_from(
            [
                (f"({pair[0][0]} + {pair[1][0]})", pair[0][1] + pair[1][1]),
                (f"{pair[0][0]} × {pair[1][0]}", pair[0][1] * pair[1][1]),
                (rf"\frac{{{pair[0][0]}}}{{{pair[1][0]}}}", pair[0][1] / pair[1][1]),
            ]
        )
    ),
    max_leaves=8,
)


@given(calculations)
def test_any_calculation_has_the_value_that_it_was_built_from(calculation):
    assert evaluate(calculation[0]).exact == calculation[1]


@given(st.lists(st.sampled_from([*"0129.,/%e-+x^*$ (){}²½٣", r"\frac", " in "]), max_size=14))
def test_any_text_gives_a_finite_number_or_a_number_error(parts):
    try:
        number = evaluate("".join(parts))
    except NumberError as error:
        assert str(error)
    else:
        assert isfinite(number.value)
