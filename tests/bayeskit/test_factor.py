import pytest

from bayeskit import Factor


@pytest.mark.parametrize(
    ("values", "shown"),
    [
        ([0.25, 1e-5], ["0.000010", "0.250000"]),
        ([0.25, 9.9e-6], ["9.900e-06", " 0.250000"]),
        ([0.25, 0], ["0.000000", "0.250000"]),
        ([0.25, 8.9999999], ["9.000000", "0.250000"]),
        ([0.25, 9.9999999], ["10.000000", " 0.250000"]),
        ([0.25, -0.5], ["-0.500000", " 0.250000"]),
        ([float("nan"), 0.25], ["0.250000", "     nan"]),
        ([0.25, float("nan")], ["     nan", "0.250000"]),
        ([float("nan"), float("inf")], [" inf", " nan"]),
    ],
)
def test_a_printed_table_lines_up_whatever_its_numbers(values, shown):
    assert str(Factor(["A%s"], values)).split("\n") == [
        f"   A%s  {'Prob':>{len(shown[0])}}",
        f"0    1  {shown[0]}",
        f"1    0  {shown[1]}",
    ]
