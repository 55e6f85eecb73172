from math import isfinite

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeskit.text.numbers import NumberError, read_number, write_number


@pytest.mark.parametrize(
    ("typed", "value", "resolution"),
    [
        ("0.05", 0.05, 0.01),
        (".050", 0.05, 0.001),
        ("0,05", 0.05, 0.01),
        ("0,125", 0.125, 0.001),
        ("5%", 0.05, 0.01),
        ("21,2 %", 0.212, 0.001),
        ("0.02 percent", 0.0002, 0.0001),
        ("1/28", 1 / 28, 0),
        ("46 / 217", 46 / 217, 0),
        ("2.6e-9", 2.6e-9, 1e-10),
        ("2,6E-09", 2.6e-9, 1e-10),
        ("2.6 x 10^-9", 2.6e-9, 1e-10),
        ("2.6×10⁻⁹", 2.6e-9, 1e-10),
        ("2.6*10**(-9)", 2.6e-9, 1e-10),
        (r"2.6 \times 10^{-9}", 2.6e-9, 1e-10),
        ("10^-4", 1e-4, 1e-4),
        ("$9.75", 9.75, 0.01),
        ("−$9.75", -9.75, 0.01),
        ("$-9.75", -9.75, 0.01),
        ("9,75 €", 9.75, 0.01),
        ("$1,250", 1250, 1),
        ("1,250.5", 1250.5, 0.1),
        ("1.250,5", 1250.5, 0.1),
        ("1,000,000", 1e6, 1),
        ("+3.", 3, 1),
        ("np.float64(0.5)", 0.5, 0.1),
    ],
)
def test_a_number_is_read_with_its_resolution(typed, value, resolution):
    number = read_number(typed)
    assert (number.value, number.resolution) == (value, resolution)


@pytest.mark.parametrize(
    "typed",
    ["", "nan", "inf", "-Infinity", "1e999", "1/0", "1/2/3", "0.1.2", "0.2 0.3", "--1", "1_0", "%"],
)
def test_what_is_not_one_finite_number_is_refused(typed):
    with pytest.raises(NumberError):
        read_number(typed)


def test_a_comma_before_three_digits_is_ambiguous_except_in_a_probability():
    with pytest.raises(NumberError, match=r"1\.000\b.*\b1000"):
        read_number("1,000")
    assert read_number("1,000", probability=True).value == 1


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_every_float_reads_back_exactly(value):
    assert read_number(write_number(value)).value == value


@given(st.text("0123456789.,/%e-+x^*$ ()⁻⁹−٣", max_size=14))
def test_any_text_gives_a_finite_number_or_a_number_error(text):
    try:
        number = read_number(text)
    except NumberError as error:
        assert " ".join(text.split()) in str(error)
    else:
        assert isfinite(number.value)
