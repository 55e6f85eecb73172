"""Files as other tools really write them."""

import pytest

from bayeskit.formats import load_network, parse_network
from bayeskit.netfile import NetworkError
from support.example_networks import gum

BIF = """variable X {{ type discrete [ 2 ] {{ {0}, {1} }}; }}
variable Y {{ type discrete [ 2 ] {{ on, off }}; }}
variable Z {{ type discrete [ 2 ] {{ yes, no }}; }}
probability ( X ) {{ table 0.5, 0.5; }}
probability ( Y ) {{ table 0.5, 0.5; }}
probability ( Z | X, Y ) {{
  ({1}, on) 0.3, 0.7; ({1}, off) 0.4, 0.6; ({0}, on) 0.1, 0.9; ({0}, off) 0.2, 0.8;
}}"""


@pytest.mark.parametrize(
    "states", [("(1_5]", "(5_9]"), ("[1, 5)", "[5, 9)"), ("far off", "near by"), ("<5", "été")]
)
def test_a_bif_state_keeps_its_name(states):
    nodes = parse_network(BIF.format(*states), "n.bif").nodes
    assert nodes["X"].states == states and nodes["Z"].table[::2] == (0.1, 0.2, 0.3, 0.4)


@pytest.mark.parametrize(("states", "encoding"), [(("高", "低"), "gbk"), (("да", "нет"), "cp1251")])
def test_names_in_an_encoding_that_cannot_be_told_are_refused(tmp_path, states, encoding):
    (path := tmp_path / "n.bif").write_bytes(BIF.format(*states).encode(encoding))
    with pytest.raises(NetworkError, match="UTF-8"):
        load_network(path)


def test_xdsl_from_pyagrum_has_the_table_that_pyagrum_had(tmp_path):
    theirs = gum.fastBN("A[3]->C<-B;D[4]->C")
    gum.saveBN(theirs, str(path := tmp_path / "n.xdsl"))
    node = load_network(path).nodes["C"]
    assert node.parents == ("D", "B", "A")
    assert node.table == pytest.approx(theirs.cpt("C").toarray().ravel(), abs=1e-5)
    with pytest.raises(NetworkError, match=r"\.bif"):
        parse_network(path.read_text().replace("aGrUM 3.", "aGrUM 9."), "n.xdsl")


TITLED = {
    "n.xdsl": '<smile><nodes><cpt id="N1"><state id="t"/><probabilities>1</probabilities></cpt>'
    '<cpt id="N2"><state id="t"/><parents>N1</parents><probabilities>1</probabilities></cpt>'
    '</nodes><extensions><genie><submodel><node id="N1"><name>Rain</name></node></submodel>'
    '<node id="N2"><name>It is wet</name></node></genie></extensions></smile>',
    "n.oobn": 'class n { node N1 { label = "Rain"; states = ("t"); } node N2 { states = ("t"); }'
    "potential (N1) { data = (1); } potential (N2 | N1) { data = ((1)); } }",
    "n.dne": 'bnet n { node N1 { title = "Rain"; states = (t); probs = (1); };'
    "node N2 { states = (t); parents = (N1); probs = ((1)); }; };",
}


@pytest.mark.parametrize("name", TITLED)
def test_a_title_names_a_variable_only_where_that_name_is_expected(name):
    assert parse_network(TITLED[name], name).nodes["N2"].parents == ("N1",)
    assert parse_network(TITLED[name], name, ["Rain", "Wet"]).nodes["N2"].parents == ("Rain",)


def test_a_netica_utility_may_be_given_by_the_numbers_of_its_levels():
    text = """bnet n { node D { kind = DECISION; states = (a, b); };
        node U { kind = UTILITY; levels = (7, -2); parents = (D); functable = (#1, #0); }; };"""
    assert parse_network(text, "n.dne").nodes["U"].table == (-2, 7)


def test_xmlbif_needs_no_outer_element():
    text = """<NETWORK><VARIABLE><NAME>X</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME></VARIABLE>
        <DEFINITION><FOR>X</FOR><TABLE>0.1 0.9</TABLE></DEFINITION></NETWORK>"""
    assert parse_network(text, "n.xml").nodes["X"].table == (0.1, 0.9)
