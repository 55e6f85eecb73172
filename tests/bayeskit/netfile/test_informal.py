"""A student's network is read rightly, or there is an error. There is no third outcome."""

import re
import sys
from fractions import Fraction
from itertools import product
from math import isnan
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeskit.netfile import NetworkError, read_leniently, read_network, write_network
from bayeskit.network import BOOLEAN, Network, Node
from support.messages import missing
from support.written_networks import (
    ALARM,
    ALARM_FILES,
    GRASS,
    HEADED,
    PRIORS,
    ROWS,
    SHOP,
    SHOP_FILES,
    STATEMENTS,
    WET,
    WET_FILES,
)

WRITTEN = [
    *((WET, text) for text in WET_FILES),
    *((SHOP, text) for text in SHOP_FILES),
    *((ALARM, text) for text in ALARM_FILES),
]


def read(text, model=WET, **options):
    expected = {name: node.states for name, node in model.nodes.items()}
    return read_leniently(text, "net.txt", expected, **options)


def meaning(nodes):
    """Each table by its parents' states, so that their order does not matter."""
    tables = {}
    for name, node in nodes.items():
        width = len(node.states)
        rows = product(*(nodes[parent].states for parent in node.parents))
        tables[name] = {
            frozenset(zip(node.parents, row, strict=True)): [
                round(value, 9) for value in node.table[at * width : (at + 1) * width]
            ]
            for at, row in enumerate(rows)
        }
    return tables


@pytest.mark.parametrize(("model", "text"), WRITTEN, ids=range(len(WRITTEN)))
def test_a_network_means_the_same_however_it_is_written(model, text):
    reading = read(text, model)
    assert reading.errors == []
    assert meaning(reading.variables) == meaning(model.nodes)


def test_the_documented_answer_is_the_documented_model():
    page = (Path(__file__).parents[3] / "docs/reference/networks.md").read_text("utf-8")
    model, answer = (
        re.search(f"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("text", "answer")
    )
    model = read_network(model)
    assert meaning(read(answer, model).network.nodes) == meaning(model.nodes)


CHANGES = [
    "Actually it is 0.15",
    "The last one is 0.15.",
    "Use one half for the last row here",
    "These are for WetGrass false",
    "All numbers are percentages",
    "Rain also depends on Sprinkler",
    "WetGrass causes Rain and Sprinkler",
    "WetGrass does not depend on Rain",
    "Rain -> Sprinkler",
    "P(Rain) = 0.3",
    "Rain: 0.3",
    "The probability of Rain is 0.8 in my model",
    "F F 0.1",
    "0.3",
]


@pytest.mark.parametrize("line", CHANGES)
def test_a_line_that_could_change_the_network_is_an_error_and_withholds_a_table(line):
    reading = read(f"{PRIORS}{GRASS}{HEADED}{line}")
    assert 17 in [error.line for error in reading.errors]
    tables = [each.table for each in reading.variables.values()]
    assert any(table is None or any(map(isnan, table)) for table in tables)


def test_a_line_that_belongs_to_no_variable_withholds_every_table():
    reading = read(f"Halve all of these\n{PRIORS}{GRASS}{HEADED}")
    assert [error.line for error in reading.errors] == [1]
    assert [each.table for each in reading.variables.values()] == [None] * 3


@pytest.mark.parametrize(
    "text",
    [
        *(
            PRIORS + GRASS + table
            for table in (
                f"Sprinkler Rain Chance-dry\n{ROWS}",
                f"Rain Sprinkler P(dry)\n{ROWS}",
                f"Chance that the lawn stays dry:\nRain Sprinkler Prob\n{ROWS}",
                "P(WetGrass | Rain) = 0.8\nP(WetGrass | ~Rain) = 0.1",
                "Rain Sprinkler Prob\nT any 0.8\nany T 0.7\nF F 0.05",
                "Rain Sprinkler Prob\n0 0 0.05\n0 1 0.7\n1 0 0.8\n1 1",
                "if Rain or Sprinkler, and not Rain: 0.7\notherwise: 0.05",
                STATEMENTS.replace("= 0.8", "> 0.8"),
                STATEMENTS.replace("= 0.8", "!= 0.8"),
                STATEMENTS.replace("= 0.8", "= 0.8 if it is summer"),
                STATEMENTS.replace("P(WetGrass | Rain, ~", "1 - P(WetGrass | Rain, ~"),
                STATEMENTS.replace("P(WetGrass | Rain, ~", "P(WetGrass, Rain, ~"),
            )
        ),
        *(
            f"{GRASS}{HEADED}\nSprinkler: 0.1\n\nRain{rest}"
            for rest in ("\n[0.8, 0.2]", "\n0.8 (dry)", "\nDry 0.8", "\nP(Dry)\n0.8", ": .2 or .3")
        ),
        f"Rain -> Sprinkler\n{PRIORS}{GRASS}{HEADED}",
    ],
)
def test_what_has_two_readings_is_an_error(text):
    assert [error for error in read(text).errors if "not filled in" not in error.cause]


@pytest.mark.parametrize(
    "cell", ["lots", "?", "0.8 or 0.7", "0.8 (0.7)", "> 0.8", "not 0.8", "0.8?", "1/0", "8 tenths"]
)
@pytest.mark.parametrize("table", [HEADED, STATEMENTS, HEADED.replace("F F", "otherwise")])
def test_a_bad_cell_costs_its_row(table, cell):
    grass = read(PRIORS + GRASS + table.replace("0.8", cell)).variables["WetGrass"]
    assert [None if isnan(p) else p for p in grass.table[1::2]] == [0.05, 0.7, None, 0.95]
    (error,) = grass.errors
    assert error.line == 13 + table.startswith("Rain")
    assert "P(WetGrass=1 | Rain=1, Sprinkler=0) =" in error.cause


def test_one_run_reports_every_fault_with_a_line_that_can_be_read():
    table = "Rain Sprinkler Prob\nT T high\nT F 80\nF T 0.7\nF T 0.6"
    errors = read(PRIORS.replace("0.1", "rarely") + GRASS + table).errors
    assert [error.line for error in errors] == [7, 9, 13, 14, 16]
    assert not missing(errors[3].cause, "80%")
    examples = [re.search(r"P\(.*", errors[at].cause)[0] for at in (0, 1, 2, 4)]
    mended = ["Rain\n0.2", *examples, "P(WetGrass | Rain, ~Sprinkler) = 0.8"]
    assert read("\n".join(mended)).errors == []


def test_a_fraction_is_kept_where_its_rounded_value_follows():
    assert read("P(Rain) = 1/28 ≈ 0.036").variables["Rain"].table[1] == 1 / 28
    assert read_network("Rain\nprobability: 1/28 ≈ 0.036").nodes["Rain"].table[1] == 0.036


def test_an_initial_that_fits_two_names_is_not_guessed():
    model = Network({name: Node(name, BOOLEAN, (), (0.5, 0.5)) for name in ("Rain", "Risky")})
    assert read("P(R) = 0.3\nP(Ri) = 0.4", model).variables.keys() == {"R", "Risky"}


def test_a_student_s_own_variables_take_their_states_from_the_file():
    text = "Day -> Late\nDay: Mon, Tue\nP(Day) = 1/2 each\nP(Late | Mon) = .3\nP(Late | Tue) = .4\n"
    text += "\nR\nparents: none\nLow High\n0.4 0.6"
    variables = read(text, own_names=True).variables
    assert variables["Late"].node == Node("Late", BOOLEAN, ("Day",), (0.7, 0.3, 0.6, 0.4))
    assert variables["R"].node == Node("R", ("Low", "High"), (), (0.4, 0.6))


@pytest.mark.parametrize("table", ["T any 0.8\nF any 0.7", "T T .9\nF .8\nF T .7\nF .1"])
def test_the_strict_reader_keeps_to_the_documented_format(table):
    text = f"{PRIORS}{GRASS}Rain Sprinkler Prob\n{table}"
    assert read(text).errors == []
    with pytest.raises(NetworkError):
        read_network(text)


@st.composite
def networks(draw):
    nodes = {}
    for name in ("Alpha", "Beta", "Gamma", "Delta")[: draw(st.integers(1, 4))]:
        states = draw(st.sampled_from([BOOLEAN, ("Low", "High"), ("Red", "Ochre", "Violet")]))
        parents = tuple(each for each in nodes if draw(st.booleans()))
        table = []
        for _ in product(*(nodes[each].states for each in parents)):
            cuts = sorted(draw(st.integers(0, 10)) for _ in states[1:])
            table += [(b - a) / 10 for a, b in zip([0, *cuts], [*cuts, 10], strict=True)]
        nodes[name] = Node(name, states, parents, tuple(table))
    return Network(nodes)


def laid_out(node, nodes, layout, number):
    """The lines of a table, as lists of cells."""
    width, name = len(node.states), node.name
    settings = list(product(*(nodes[parent].states for parent in node.parents)))
    rows = [[number(p) for p in node.table[at * width :][:width]] for at in range(len(settings))]
    named = [[f"{v}={s}" for v, s in zip(node.parents, each, strict=True)] for each in settings]
    headings = [f"P({name}={state})" for state in node.states]
    if layout == "statements":
        return [
            [f"P({name}={state}{' | ' if given else ''}{', '.join(given)}) = {p}"]
            for given, row in zip(named, rows, strict=True)
            for state, p in zip(node.states, row, strict=True)
        ]
    if layout == "transposed" and node.parents:
        above = [[v, *(each[at] for each in settings)] for at, v in enumerate(node.parents)]
        return above + [[f"{name}={s}", *(r[at] for r in rows)] for at, s in enumerate(node.states)]
    if layout == "named":
        return [headings, *([*given, *row] for given, row in zip(named, rows, strict=True))]
    if layout == "merged" and len(node.parents) == 2:
        first = nodes[node.parents[1]].states[0]
        settings = [each if each[1] == first else each[1:] for each in settings]
    body = [[*each, *row, "1"] for each, row in zip(settings, rows, strict=True)]
    return [[*node.parents, *headings, "Total"], *body]


NUMBERS = [
    lambda p: f"{p:.2f}",
    lambda p: f"{p:.0%}",
    lambda p: f"{p:g}",
    lambda p: str(Fraction(p).limit_denominator(10)),
    lambda p: f"{p / 2:.2f}*2",
]
ROW_FORMS = [" ".join, "\t".join, lambda row: f"| {' | '.join(row)} |", "   ".join]
ROW_FORMS += [lambda row: " & ".join(row) + r" \\"]


@settings(max_examples=150)
@given(networks(), st.randoms(use_true_random=True))
def test_any_network_reads_the_same_in_any_layout(model, random):
    has_arrows, lines = random.random() < 0.5, []
    for node in random.sample(list(model.nodes.values()), len(model.nodes)):
        listed = ", ".join(node.parents)
        if has_arrows:
            lines = [f"{listed} -> {node.name}" if listed else "", *lines, "", f"{node.name}:"]
        else:
            lines += ["", node.name, f"parents: {listed or 'none'}"]
        layout = random.choice(["statements", "transposed", "named", "merged", "totals"])
        rows = laid_out(node, model.nodes, layout, random.choice(NUMBERS))
        lines += map(random.choice(ROW_FORMS), rows)
    reading = read("\n".join(lines), model)
    assert reading.errors == []
    assert meaning(reading.variables) == meaning(model.nodes)


@given(networks(), st.sampled_from(["full", "half"]))
def test_the_documented_format_reads_the_same_leniently(model, form):
    assert read_leniently(write_network(model, form)).network == model


REMARKS = [
    *CHANGES,
    *("Student ID: 20451234", "20451234", "Page 2 of 3", "Thanks!", "5 March 2027", "1", "0"),
    *("I took 3 hours", "Note: 0.5", "(see above)", "T", "otherwise", "Total", "x", "Rain", "Day"),
    *("Probability", "It is 1 in 10 on Mondays", "P(Snow) = 0.4", "Short", "Q1"),
]


@settings(max_examples=400)
@given(st.sampled_from(WRITTEN), st.sampled_from(REMARKS), st.randoms(use_true_random=True))
def test_a_remark_anywhere_never_changes_a_network_in_silence(written, remark, random):
    model, text = written
    lines = text.split("\n")
    lines.insert(random.choice([len(lines), random.randint(0, len(lines))]), remark)
    reading = read("\n".join(lines), model)
    if not reading.errors and reading.variables.keys() == model.nodes.keys():
        assert meaning(reading.variables) == meaning(model.nodes)


PIECES = sorted({piece for _, text in WRITTEN for piece in re.findall(r"\w+|\W", text)})


@settings(max_examples=300)
@given(st.sampled_from(WRITTEN), st.randoms(use_true_random=True))
def test_a_damaged_file_has_errors_on_real_lines_or_is_a_sound_network(written, random):
    model, text = written
    pieces = re.findall(r"\w+|\W", text)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(pieces))
        pieces[at : at + random.randint(0, 2)] = [random.choice(PIECES)]
    text = "".join(pieces)
    reading = read(text, model)
    assert all(1 <= error.line <= text.count("\n") + 1 for error in reading.errors)
    for variable in reading.variables.values():
        assert variable.error or all(0 <= value <= 1 for value in variable.table)


def calls_made(text):
    """The number of calls that reading takes, which unlike its time is the same in every run."""
    count = 0

    def count_call(*_):
        nonlocal count
        count += 1

    sys.setprofile(count_call)
    try:
        assert read_leniently(text).errors == []
    finally:
        sys.setprofile(None)
    return count


def test_ten_times_the_variables_take_about_ten_times_the_work():
    def chain(length):
        block = (
            "V{0} -> V{1}\nV{0} | P(V{1})\nT | 4 * 0.2\nelse | 0.1\nThat is what we were told.\n"
        )
        return "P(V0) = 0.5\n" + "".join(block.format(at, at + 1) for at in range(length))

    calls_made(chain(2))
    assert calls_made(chain(150)) < 11 * calls_made(chain(15))
