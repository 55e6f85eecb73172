import pandas as pd
import pytest

from bayesgrade.traces.printouts import MAX_CHARACTERS, read_printout
from bayesgrade.traces.reader import (
    has_block,
    inventory,
    last_table,
    last_table_with_margins,
    unreadable,
)
from bayesgrade.values import Table
from support.messages import missing
from support.worked_traces import B, trace

WET = Table(("Rain", "Wet"), (2, 2), (0.9, 0.1, 0.25, 0.75))
BODY = "A Prob\n1 0.2\n0 0.8\nResult:\nProb\n0.2\n"


@pytest.mark.parametrize(
    "text",
    [
        "   Rain  Wet  Prob\n0  1  1  0.75\n2  0  1  0.1\n4  1  0  0.25\n6  0  0  0.9",
        "Rain\tWet\tprobability\r\nT\tT\t.75\r\nF\tT\t.1\r\nT\tF\t.25\r\nF\tF\t.9\r\n",
        ",Rain,Wet,P\n0,1.0,1.0,7.5e-01\n1,0.0,1.0,1E-1\n2,1.0,0.0,0.25\n3,0.0,0.0,0.9",
        "Rain;Wet;Prob\n1;1;0,75\n0;1;0,1\n1;0;0,25\n0;0;0,9",
        "Rain, Wet, Prob\n1, 1, 0,75\n0, 1, 0,1\n1, 0, 0,25\n0, 0, 0,9",
        'Rain,Wet,Prob\n1,1,"0,75"\n0,1,"0,1"\n1,0,"0,25"\n0,0,"0,9"',
        "| Rain | Wet | **P(Wet|Rain)** |\n|:-|--|-:|\n|true|true|3/4|\n|false|true|10 %|\n"
        "|true|false|2.5 × 10^-1|\n|false|false|90%|",
        "+--+\n|Rain|Wet|Prob|\n+==+\n|1|1|0.75|\n+--+\n|0|1|0.1|\n+--+\n|1|0|0.25|\n+--+\n|0|0|0.9|",
        "['Rain', 'Wet', 'Prob']\n[np.int64(1), np.True_, np.float64(0.75)]\n(0, 1): 0.1\n"
        "[1, np.False_, np.float32(0.25)]\n[0, 0, 0.9]",
        "\x1b[1;32mRain Wet Prob\x1b[0m\n1 1 \x1b[31m0.75\x1b[m\n0 1 0.1\n1 0 0.25\n0 0 0.9",
        "Prob Rain Wet\n\n0.75 1 1\n\n0.1 0 1\n\n0.25 1 0\n\n0.9 0 0",
        "Rain Wet f1(Rain,Wet)\n1 1 0.5 * 1.5 = 0.75\n0 1 0.05+0.05=0.1\n1 0 1/4 = 0.25\n0 0 0.9",
        "Rain & Wet & Prob \\\\\n\\hline\n1 & 1 & 0.75 \\\\\n0 & 1 & 0.1 \\\\\n"
        "1 & 0 & 0.25 \\\\\n0 & 0 & 0.9 \\\\",
        "Rain Wet Prob\n1 1 0.75\n0 1 0.1\n1 0 0.25\n0 0 0.9\nDone in\n0.03\n",
    ],
)
def test_a_table_means_the_same_in_any_layout(text):
    assert last_table(text) == WET


@pytest.mark.parametrize(
    ("header", "variables"),
    [
        ("P T P", ("P", "T")),
        ("P F Prob", ("P", "F")),
        ("prob NA Prob", ("prob", "NA")),
        ("Probability Prob2 P", ("Probability", "Prob2")),
        ("Result Product Prob", ("Result", "Product")),
        ("index Row Prob", ("index", "Row")),
    ],
)
def test_awkward_names_are_variables(header, variables):
    table = last_table(f"{header}\nF F 0.9\nF T 0.1\nT F 0.25\nT T 0.75")
    assert table == Table(variables, WET.shape, WET.cells)


@pytest.mark.parametrize(
    "text", ["   Prob\n0   0.3", "Prob\n0.3", "0.3", "Result: 0,3", "np.float64(0.3)", "Prob  0.3"]
)
def test_a_constant_is_a_table_with_no_variables(text):
    assert last_table(text) == Table((), (), (0.3,))


def test_the_last_table_comes_with_its_precision():
    table, margins = last_table_with_margins("A Prob\n1 0.250\n0 7.5e-1")
    assert (table.cells, margins) == ((0.75, 0.25), (0.005, 0.0005))


@pytest.mark.parametrize(
    "text",
    ["", "no table", "A B Prob\n1 1 0.5\n0 0 0.5", "A Prob\n1 0.5\n1 0.5", "Empty DataFrame"],
)
def test_an_incomplete_last_table_is_no_result(text):
    assert last_table(text) is None


@pytest.mark.parametrize(
    ("operation", "heading"),
    [
        (operation, heading)
        for operation, headings in {
            "restrict": "Restricted to W = 1|RESTRICT W=true|2. Restricting f1|Condition on W",
            "multiply": "Multipying:|Multiplying:|## multiply f1 and f2|Step 3: product|Mutiplying",
            "sumout": "Sumout E from:|sum_out(e)|summing out E|**Marginalise E**|Sum E out",
            "normalize": "Normalize:|normalise|Normalizing the product|NORMALIZATION",
        }.items()
        for heading in headings.split("|")
    ],
)
def test_headings_are_known_however_they_are_remembered(operation, heading):
    found = [
        x
        for x in ("restrict", "multiply", "sumout", "normalize")
        if has_block(f"{heading}\n{BODY}", x)
    ]
    assert found == [operation]


def test_a_banner_is_not_a_step():
    printed = "Multiplying everything now\nA Prob\n1 0.2\n0 0.8\nB Prob\n1 0.5\n0 0.5\nSumout A\n"
    assert [step.heading for step in read_printout(printed + BODY).steps] == ["Sumout A"]


def test_a_remark_inside_a_step_does_not_split_it():
    printed = "Normalize:\n" + BODY.replace("Result:", "normalizing constant is 1.0\nResult:")
    assert [step.line for step in read_printout(printed).steps] == [1]


def test_the_holmes_printout_is_read(shared):
    steps = read_printout((shared / "problems" / "printout.txt").read_text()).steps
    assert [(step.operations, len(step.inputs), step.result.columns) for step in steps] == [
        (("restrict",), 1, ("A",)),
        (("multiply",), 2, ("E", "A", "B")),
        (("sumout",), 1, ("A", "B")),
        (("normalize",), 1, ("B",)),
    ]
    assert [number.value for number in steps[-1].result.numbers] == [0.001597, 0.998403]


LONG = pd.DataFrame({"A": range(100), "Prob": 0.01})
WIDE = pd.DataFrame({**{f"Variable{at}": [1, 0] for at in range(12)}, "Prob": 0.5})


@pytest.mark.parametrize(
    "table",
    [LONG.to_string(max_rows=10), WIDE.to_string(max_cols=6), WIDE.to_string(line_width=60)],
)
def test_a_table_that_pandas_shortened_gets_advice(table):
    assert "to_string()" in unreadable(f"Normalize:\n{table}\nResult:\n{table}")


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (" \n", ["empty"]),
        ("The answer is 0.073", ["Multiplying:", "Normalize:"]),
        ("Sumout A\nResult:\nProb\n1.0", ["line 1", "heading"]),
        ("Sumout A\nA Prob\n1 0.2\n0 0.8\nResult:\none", ["line 1", "after"]),
        ("Sumout A\nA,Prob\n1,0,2\n0,0,8\nResult:\n1", ["0.5", "0,5"]),
    ],
)
def test_an_unreadable_trace_says_why(text, facts):
    assert not missing(unreadable(text), *facts)


def test_readable_does_not_mean_right():
    assert unreadable(trace(B)) is None
    assert unreadable(trace(B).replace("0.05", "0.77")) is None


def test_a_printout_past_the_limit_is_refused():
    assert "4,000,000" in unreadable("x" * (MAX_CHARACTERS + 1))


def test_a_trace_that_is_only_partly_read_shows_which_part():
    said = inventory(f"Sumout A\n{BODY}Normalize:\nA Prob\n1 0.2\n0 0.8\nResult:\nthe same")
    assert not missing(said, "0 restrict", "0 multiply", "1 sumout", "0 normalize", "line 8")
