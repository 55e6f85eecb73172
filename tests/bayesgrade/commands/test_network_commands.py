import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bayesgrade.cli import main
from bayesgrade.drawing import draw, network_svg
from bayeskit import MDP, Factor, Node
from bayeskit.formats import load_network, save_network
from bayesref.engine import value_iteration
from support.example_networks import HOLMES, boolean, network

FROST = str(Path(__file__).parents[2] / "bayeskit/formats/samples/frost.dne")
MARKUP = '<b>&amp; "x" \\N ]'


@pytest.fixture
def holmes(tmp_path):
    save_network(HOLMES, tmp_path / "holmes.txt")
    return str(tmp_path / "holmes.txt")


@pytest.fixture
def query(capsys):
    def ask(*arguments):
        assert main(["query", *arguments]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return ask


def texts(markup):
    return [text.strip() for text in ElementTree.fromstring(f"<a>{markup}</a>").itertext()]


def test_a_posterior_is_given_by_state(query, holmes):
    found = query(holmes, "P(B | W=1)", "--given", "G=1", "--json", "--trace")
    assert found == pytest.approx({"0": 0.998403005, "1": 0.001596995})
    assert query(holmes, "P(B=1 | W=1, G=1)") == "P(B=1 | W=1, G=1) = 0.001597\n"


def test_joint_queries_and_sets_of_states(query):
    rows = query(FROST, "P(Wind, Frost=yes | Sky != clear)", "--json")
    assert [row["states"]["Wind"] for row in rows] == ["yes", "no"]
    assert [row["probability"] for row in rows] == pytest.approx([0.024, 0.174])
    assert query(FROST, "P(Sky=clear, Frost=yes | Wind=no)").endswith("= 0.400000\n")
    assert query(FROST, "P(Sky=clear or Sky=dull)").endswith("= 0.700000\n")


def test_without_a_question_come_the_marginals_and_the_probability_of_the_evidence(query):
    found = query(FROST, "--given", "Frost=yes", "--json")
    assert found["evidence_probability"] == pytest.approx(0.399)
    assert found["marginals"]["Sky"]["clear"] == pytest.approx(0.3 / 0.399)
    assert "P(Frost=yes) = 0.399000" in query(FROST, "--given", "Frost=yes")


def test_a_state_that_looks_like_a_number_is_printed_as_it_is(query, tmp_path):
    states = ("007", "1e3", "2.50")
    save_network(network(Node("A", states, (), (0.5, 0.25, 0.25))), tmp_path / "a.bif")
    rows = [line.split() for line in query(str(tmp_path / "a.bif"), "P(A)").splitlines()[2:]]
    assert rows == [["007", "0.500000"], ["1e3", "0.250000"], ["2.50", "0.250000"]]


def test_independence_comes_with_its_reason(query, holmes):
    assert query(holmes, "B indep W, G given A", "--json")["independent"] is True
    assert query(holmes, "P(G | W) = P(G)", "--json")["independent"] is False
    assert "P(G=" in query(holmes, "P(G | W) = P(G)")
    witness = query(holmes, "G indep W", "--json")["witness"]
    assert abs(witness["with_ys"] - witness["without_ys"]) == pytest.approx(0.00358091286)


def test_a_trace_follows_the_chosen_order(query, holmes):
    lines = query(holmes, "P(B | W=1)", "--trace", "--order", "g, E,A").splitlines()
    assert [line.split()[1] for line in lines if line.startswith("Sumout")] == list("GEA")


def test_a_decision_network_gives_its_policy_and_the_value_of_information(query, tmp_path):
    model = network(
        boolean("Rain", "", 0.3),
        Node("Coat", ("take", "leave"), (), (), "decision"),
        Node("Joy", (), ("Coat", "Rain"), (2, 7, 10, 0), "utility"),
    )
    save_network(model, tmp_path / "coat.xml")
    found = query(str(tmp_path / "coat.xml"), "--json")
    assert found["policies"]["Coat"]["rules"][0]["best"] == ["leave"]
    assert found["value_of_information"] == pytest.approx({"Rain": 2.1})
    assert "Expected utility: 7\n" in query(str(tmp_path / "coat.xml"), "--information", "rain")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", FROST, "P(Frosty)"], "Frost?"),
        (["query", FROST, "P(Wind | Sky=dull, Wind=yes)"], "Wind"),
        (["query", FROST, "--given", "Sky=dull, Wind=yes, Frost=yes"], "Sky=dull"),
        (["query", FROST, "P(Sky)", "--order", "Wind"], "Frost, Wind"),
        (["query", FROST, "Sky"], "P(X | Y=value)"),
        (["query", FROST, "--trace"], "--trace"),
        (["query", FROST, "--information", "Sky"], "utility"),
        (["query", "absent.bif"], "absent.bif: "),
        (["query", __file__], "test_network_commands.py:"),
        (["convert", FROST, "out.xdsl"], "out.xdsl: "),
        (["convert", FROST, FROST], FROST),
        (["draw", FROST, "-o", "out.jpg"], "out.jpg: "),
    ],
)
def test_a_users_error_is_one_message(arguments, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert (printed.out, printed.err.count("\n"), list(tmp_path.iterdir())) == ("", 1, [])


def test_convert_keeps_the_network(tmp_path):
    assert main(["convert", FROST, str(tmp_path / "frost.txt")]) == 0
    assert load_network(tmp_path / "frost.txt") == load_network(FROST)


@pytest.mark.parametrize(("kind", "mark"), [("svg", b"75.2%"), ("png", b"PNG"), ("pdf", b"%PDF")])
def test_draw_writes_each_kind_of_picture(kind, mark, tmp_path):
    assert main(["draw", FROST, "-o", str(tmp_path / f"a.{kind}"), "--given", "Frost=yes"]) == 0
    assert mark in (tmp_path / f"a.{kind}").read_bytes()


def test_a_handouts_picture_shows_no_probability():
    assert "%" in draw(HOLMES).svg()
    assert "%" not in network_svg(HOLMES)


def test_names_stay_text_in_pictures_and_notebooks():
    model = network(Node(MARKUP, (MARKUP + "1", "b"), (), (0.5, 0.5)))
    assert MARKUP in texts(network_svg(model))
    assert {MARKUP, MARKUP + "1"} <= set(texts(draw(model)._repr_svg_()))
    assert f"P({MARKUP})" in texts(model._repr_html_())
    assert MARKUP in texts(model.factor(MARKUP)._repr_html_())


def test_a_factor_shows_the_rows_of_its_trace_and_no_more_than_a_screenful():
    shown = texts(Factor(["A", "B"], [[1, 2], [3, 4]])._repr_html_())
    assert "".join(shown) == "ABProb" + "114" + "012" + "103" + "001"
    assert "and 36 more rows" in Factor(["A"], range(100))._repr_html_()


def test_a_grid_shows_its_top_row_first_and_other_states_below():
    moves = {(0, 0): {"N": {(0, 1): 1}}, (0, 1): {"E": {"out": 1}}, "out": {}}
    mdp = MDP({(0, 0): 1, (0, 1): 2, "out": 4}, moves)
    shown = [
        texts(each._repr_html_().replace("<br>", " "))
        for each in (mdp, value_iteration(mdp, 1, 1e-6))
    ]
    assert shown[0][2:6] == ["y=1", "2 E", "y=0", "1 N"]
    assert shown[0][-3:] == ["out", "4", "terminal"]
    assert shown[1][2:6] == ["y=1", "6.0000 E", "y=0", "7.0000 N"]
