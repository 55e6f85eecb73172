import re
import subprocess
import sys
from math import prod
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeskit.netfile import NetworkError, read_leniently, read_network, write_network
from bayeskit.network import BOOLEAN, Network, Node
from support.messages import missing

DOCUMENTED = re.findall(
    r"```text\n(.*?)```",
    (Path(__file__).parents[3] / "docs/reference/networks.md").read_text("utf-8"),
    re.S,
)
CAUSES = "B\nparents: none\nB Prob\n1 0.1\n\nE\nparents: none\nE Prob\n1 0.3\n\n"
ALARM = "A\nparents: B, E\nconditional probability distribution:\n"
ROWS = "A B E Prob\n1 0 0 0.01\n1 0 1 0.2\n1 1 0 0.95\n1 1 1 0.96\n"
EXPECTED = Node("A", BOOLEAN, ("B", "E"), (0.99, 0.01, 0.8, 0.2, 0.05, 0.95, 0.04, 0.96))


@pytest.mark.parametrize(
    "table",
    [
        ROWS,
        ROWS + "0 0 0 0.99\n0 0 1 0.8\n0 1 0 0.05\n0 1 1 0.04",
        "A B E Prob\n0 0 0 0.99\n0 0 1 0.8\n1 1 0 0.95\n0 1 1 0.04",
        "probability e a b\n.96 T T T\n.2 T T F\n.95 F T T\n.01 F T F",
        "A,B,E,P\nTrue,False,False,1%\nTRUE,no,yes,20 %\n1,1,0,19/20\n1,1,1,9.6e-1",
        "A;B;E;Prob\n1;0;0;0,01\n1;0;1;0,2\n;;;\n1;1;0;0,95\n1;1;1;0,96",
        ROWS.replace(".", ","),
        ROWS.replace(" ", "\t"),
        ROWS.replace(" ", ", "),
        ROWS.replace("0.01", "1 x 10^-2"),
        ROWS.replace("\n", "  # as the story says\n\n"),
        ROWS.replace("0.2", "4 x 0.05 = 0.2").replace("0.95", "0.95 (from the story)"),
        "0 0 0.01\n0 1 0.2\n1 0 1 - 0.05 = 0.95\n1 1 0.96",
        "?\n" + ROWS,
        "P(A | B, E):\n" + ROWS,
        "Table 3, from the story\n" + ROWS,
        "0 0 0,01\n0 1 0,2\n1 0 0,95\n1 1 0,96",
        ROWS.partition("\n")[2],
        "| B | E | P(A=1 | B, E) |\n|:-|--|--:|\n|0|0|0.01|\n|0|1|0.2|\n|1|0|0.95|\n|1|1|0.96|",
        "| **B** | **E** | P(A \\| B, E) |\n|0|0|0.01|\n|0|1|0.2|\n|1|0|0.95|\n|1|1|0.96|",
        "B E T F\nF F .01 .99\nF T .2 .8\nT F .95 .05\nT T .96 .04",
        "B E 1 0\n0 0 .01 .99\n0 1 .2 .8\n1 0 .95 .05\n1 1 .96 .04",
        "B E P(~A)\n0 0 .99\n0 1 .8\n1 0 .05\n1 1 .04",
        "   A  B  E  Prob\n0  1  0  0  0.01\n1  1  0  1  0.2\n2  1  1  0  0.95\n3  1  1  1  0.96",
        "- F,F: 0.01\n- F,T: 0.2\n* T,F -> 0.95\n• T,T = 0.96",
        "B=0, E=0: 0.01\nB=0, E=1: 0.2\nB=1, E=0: 0.95\nB=1, E=1: 0.96",
        "E=0, B=0: 0.01\nE=1, B=0: 0.2\nE=0, B=1: 0.95\nE=1, B=1: 0.96",
        "P(A | ~B, ~E) = 0.01\nP(A=1 | E=1, B=0) = 0.2\nP(A|B, not E) = .95\nP(¬A | B ∧ E) = 4%",
    ],
)
def test_a_table_means_the_same_however_it_is_typed(table):
    assert read_network(CAUSES + ALARM + table).nodes["A"] == EXPECTED
    assert read_leniently(CAUSES + ALARM + table).variables["A"].node == EXPECTED


@pytest.mark.parametrize(
    "opening",
    [
        "A\nPARENTS: b e\nCPT:",
        "A:\nParents = [B, E]",
        "## A\n\n**Parents:** B and E\n**Conditional probability distribution:**",
        "3. A (the alarm rings)\n- parents: B, E\n- table:",
        "Variable: A\nparents:\n- B\n- E\nConditional probability table",
        "A - the alarm\nparents: B, E.",
        "A\n# alarm\nparents: B; E",
        "A\nparents: ? B, E",
        "A\nparents: ?\ntable:",
        "-----\nA\n=====\nparents: B, E",
    ],
)
def test_a_block_means_the_same_however_it_opens(opening):
    text = f"\ufeffAssignment 3: my network\nformat: 1\n\n{CAUSES}{opening}\n{ROWS}"
    assert read_network(text.replace("\n", "\r\n")).nodes["A"] == EXPECTED
    assert read_leniently(text).network == read_network(text)


@pytest.mark.parametrize("typed", ["0,1", "1 0,1", "1,0.1", "0, 0.9", "10 %"])
def test_a_decimal_comma_is_not_taken_for_a_separator(typed):
    assert read_network(f"B\nprobability: {typed}").nodes["B"].table == (0.9, 0.1)


def test_sentences_within_and_between_blocks_are_passed_over_leniently():
    opening = "Part 2\nA\nThe alarm rings\nparents: B, E\nBoth set it off\ntable:\n"
    text = f"{CAUSES}{opening}{ROWS}x = P(A)"
    reading = read_leniently(text, expected=dict.fromkeys("ABE", BOOLEAN))
    assert reading.network == read_network(CAUSES + ALARM + ROWS)
    assert sorted(error.line for error in reading.ignored) == [11, 13, 15, 22]


def test_states_come_from_the_table_when_none_are_listed():
    text = (
        "Wind speed\nparents: none\nWind speed | Prob\nVery high | 0.25\nLow | 0.75\n\n"
        "Sail\nparents: wind speed\nWind speed\tSail\nvery high\tReefed\nLow\tFull"
    )
    assert read_network(text).nodes == {
        "Wind speed": Node("Wind speed", ("Very high", "Low"), (), (0.25, 0.75)),
        "Sail": Node("Sail", ("Reefed", "Full"), ("Wind speed",), (1, 0, 0, 1)),
    }


def test_case_tells_states_apart_where_it_has_to():
    text = "G\nstates: RR, Rr, rr\nG Prob\nrr 0.1\nRR 0.3"
    assert read_network(text).nodes["G"].table == (0.3, 0.6, 0.1)
    with pytest.raises(NetworkError, match="'rR'"):
        read_network(text.replace("rr 0.1", "rR 0.1"))


@pytest.mark.parametrize(
    ("old", "new", "line", "facts"),
    [
        (
            "B, E\n",
            "B, Ee\n",
            12,
            ["A", "'Ee'", "E?"],
        ),
        ("1 0 1 0.2\n", "", 11, ["A", "B=0, E=1"]),
        ("1 0 1 0.2", "1 0 0 0.2", 16, ["A=1, B=0, E=0", 15]),
        ("0.96\n", "0.96\n0 1 1 0.03", 18, ["B=1, E=1", 0.99]),
        ("0.2\n", "20\n", 16, ["B=0, E=1", 20, "20%"]),
        ("0.2\n", "-0.2\n", 16, ["B=0, E=1", -0.2]),
        ("0.2\n", "nan\n", 16, ["A", "'nan'"]),
        ("1 0 1 0.2", "1 0 2 0.2", 16, ["'2'", "E", "0, 1"]),
        ("1 0 1 0.2", "1 0 0.2", 16, ["'1 0 0.2'", 4, 3]),
        ("1 0 1 0.2", "1 1 0 1 0.2", 16, ["'1 1 0 1 0.2'", 4, 5]),
        ("A B E Prob", "A B Prob", 14, ["A", "E"]),
        ("B, E\n", "B\n", 14, ["A", "'E'"]),
        ("B, E\n", "A, B\n", 12, ["A"]),
        ("none\nB Prob\n1 0.1", "A\n1 0 0.1\n1 1 0.1", 1, ["B -> A -> B"]),
        ("E\nparents: none\nE Prob", "B\nparents: none\nB Prob", 6, ["B", 1]),
        ("\nA\nparents", "\nparents", 11, ["name"]),
        ("0.96\n", "0.96\nThat is all, folks", 19, ["A", "'folks'"]),
        ("B\nparents: none\n", "format: 2\nB\nparents: none\n", 1, ["format", 2]),
        ("A\nparents", "A\nkind: utilty\nparents", 12, ["'utilty'", "utility?"]),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(old, new, line, facts):
    with pytest.raises(NetworkError) as caught:
        read_network((CAUSES + ALARM + ROWS).replace(old, new, 1), "alarm.txt")
    assert str(caught.value).startswith(f"alarm.txt:{line}: ")
    assert not missing(caught.value.cause, *facts)


@pytest.mark.parametrize(
    ("row", "passes"),
    [("0.33 0.33 0.33", True), ("0.5 0.4 0", False), ("1 0.01 0", False), ("1 .0001 0", True)],
)
def test_a_row_adds_up_to_one_within_the_rounding_of_its_digits(row, passes):
    assert (read_leniently(f"X\nstates: a, b, c\n{row}").network is not None) == passes


def test_one_bad_table_costs_only_that_table():
    text = (CAUSES + ALARM + ROWS).replace("1 0.3", "1 lots") + "\nI assumed fair coins.\n"
    reading = read_leniently(text)
    assert reading.variables["A"].node == EXPECTED
    assert (reading.variables["E"].parents, reading.variables["E"].table) == ((), None)
    assert [error.line for error in reading.errors] == [9]
    assert [error.line for error in reading.ignored] == [20]
    assert reading.network is None


def test_expected_variables_lend_their_spelling_and_may_be_absent_parents():
    text = (ALARM + ROWS).lower()
    assert (
        read_leniently(text, expected=dict.fromkeys("ABE", BOOLEAN)).variables["A"].node == EXPECTED
    )


def test_a_filled_in_block_replaces_an_untouched_one():
    assert read_network(f"A\nparents: ?\ntable:\n?\n{CAUSES}{ALARM}{ROWS}").nodes["A"] == EXPECTED


def test_the_half_form_is_the_course_s(shared):
    text = (shared / "problems/holmes.txt").read_text()
    assert write_network(read_network(text), "half").split() == text.split()


def test_the_half_form_shows_only_the_true_rows():
    assert write_network(read_network(CAUSES + ALARM + ROWS), "half").endswith(ALARM + ROWS)


@pytest.mark.parametrize("text", DOCUMENTED)
def test_the_documented_examples_can_be_read_and_written(text):
    network = read_network(text)
    assert read_network(write_network(network)) == network
    assert read_leniently(text).network == network


AWKWARD = [
    "Prob",
    "P",
    "p",
    "none",
    "end",
    "table",
    "parents",
    "Utility",
    "?",
    "1",
    "0",
    "T",
    "yes",
]
AWKWARD += ["and", "-", "->", "=", "#", "0.5", "A", "a", "A=1", "P(A)", "<5", "1.", "x"]
AWKWARD += [
    "same as A",
    "A B",
    "a, b",
    "format: 2",
    "states: a",
    " A",
    "*A*",
    "A and B",
    "f(x)",
    "",
]
names = st.one_of(
    st.sampled_from(AWKWARD), st.text(max_size=4), st.text("\"\\(),|;:# =a'", max_size=4)
)


@st.composite
def networks(draw):
    nodes = {}
    for name in draw(st.lists(names, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(["chance"] * 4 + ["decision", "utility"]))
        parents = tuple(v for v in nodes if nodes[v].states and draw(st.booleans()))
        listed = st.lists(names, min_size=1, max_size=3, unique=True).map(tuple)
        states = () if kind == "utility" else draw(st.one_of(st.just(BOOLEAN), listed))
        rows, table = prod(len(nodes[v].states) for v in parents), []
        random = draw(st.randoms(use_true_random=True))
        for _ in range(rows * (kind != "decision")):
            weights = [random.choice([1, 3, random.random(), 1e-30]) for _ in states]
            table += [each / sum(weights) for each in weights] or [random.gauss(0, 1e4)]
        nodes[name] = Node(name, states, parents, tuple(table), kind)
    return Network(nodes)


@settings(max_examples=200)
@given(networks(), st.sampled_from(["full", "half"]))
def test_any_network_reads_back_exactly(network, form):
    assert read_network(write_network(network, form)) == network


PIECES = sorted({piece for text in DOCUMENTED for piece in re.findall(r"\w+|\W", text)})
PIECES += ["", "?", '"', "1e999", "0", "P(", "\nend\n", "\nparents: ?\n", "\nkind: utility\n", "\\"]


@settings(max_examples=300)
@given(st.sampled_from(DOCUMENTED), st.randoms(use_true_random=True))
def test_a_damaged_file_gives_errors_with_real_lines_or_a_sound_network(text, random):
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(pieces))
        pieces[at : at + random.randint(0, 2)] = [random.choice(PIECES)]
    text = "".join(pieces)
    reading = read_leniently(text, most_entries=20_000)
    assert all(1 <= error.line <= text.count("\n") + 1 for error in reading.errors)
    for node in reading.network.nodes.values() if reading.network else ():
        rows = prod(len(reading.network.nodes[parent].states) for parent in node.parents)
        width = {"chance": len(node.states), "utility": 1, "decision": 0}[node.kind]
        assert len(node.table) == rows * width


def test_reading_a_network_does_not_import_numpy():
    script = "import sys, bayeskit.netfile as n; n.read_network('A\\nrule: 1/2'); "
    subprocess.run([sys.executable, "-c", script + "assert 'numpy' not in sys.modules"], check=True)


@pytest.mark.parametrize(
    ("above", "line"), [("", 1), ("Wind\nparents: none\nprobability: 0.2\n\n", 5)]
)
def test_a_parent_that_is_only_a_name_is_refused_at_that_name(above, line):
    with pytest.raises(NetworkError, match=f"g.txt:{line}: Rain has no 'parents:' line"):
        read_network(f"{above}Rain\n\nWet\nparents: Rain\n1 0.9\n0 0.1\n", "g.txt")
