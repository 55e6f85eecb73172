import gzip
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

from bayeskit import Node, formats
from bayeskit.formats import bif, bnlearn, load_network, parse_network, save_network
from bayeskit.netfile import NetworkError
from bayeskit.netfile.blocks import Fault
from bayesref.engine import Engine, expected_utility, marginals
from support.example_networks import gum, network, random_network

SAMPLES = Path(__file__).parent / "samples"
NAMES = sorted(path.name for path in SAMPLES.iterdir())
YES_NO = ("yes", "no")
FROST = network(
    Node("Sky", ("clear", "hazy", "dull"), (), (0.5, 0.3, 0.2)),
    Node("Wind", YES_NO, (), (0.4, 0.6)),
    Node(
        "Frost",
        YES_NO,
        ("Sky", "Wind"),
        (0.3, 0.7, 0.8, 0.2, 0.1, 0.9, 0.45, 0.55, 0, 1, 0.05, 0.95),
    ),
)
COVER = network(
    *FROST.nodes.values(),
    Node("Cover", YES_NO, ("Sky",), (), "decision"),
    Node("Crop", (), ("Cover", "Frost"), (-1, -1, -9, 0), "utility"),
)


def edited(name, old, new):
    text = (SAMPLES / name).read_text()
    assert old in text
    return parse_network(text.replace(old, new, 1), name)


def added(name, more):
    end = {"xdsl": "</nodes>", "xml": "</NETWORK>", "dne": "node NOTE1", "net": "potential (Sky)"}
    end = end[name.partition(".")[2]]
    return edited(name, end, more + end)


@pytest.mark.parametrize("name", NAMES)
def test_every_format_gives_the_same_network_however_it_was_saved(name, tmp_path):
    assert load_network(SAMPLES / name) == FROST
    windows = b"\xef\xbb\xbf" + (SAMPLES / name).read_bytes().replace(b"\n", b"\r\n")
    (tmp_path / f"{name}.gz".upper()).write_bytes(gzip.compress(windows))
    assert load_network(tmp_path / f"{name}.gz".upper()) == FROST


@pytest.mark.parametrize(
    ("name", "more"),
    [
        (
            "frost.xml",
            '<VARIABLE TYPE="decision"><NAME>Cover</NAME><OUTCOME>yes</OUTCOME>'
            '<OUTCOME>no</OUTCOME></VARIABLE><VARIABLE TYPE="utility"><NAME>Crop</NAME></VARIABLE>'
            "<DEFINITION><FOR>Cover</FOR><GIVEN>Sky</GIVEN></DEFINITION><DEFINITION><FOR>Crop</FOR>"
            "<GIVEN>Cover</GIVEN><GIVEN>Frost</GIVEN><TABLE>-1 -1 -9 0</TABLE></DEFINITION>",
        ),
        (
            "frost.xdsl",
            '<decision id="Cover"><state id="yes"/><state id="no"/><parents>Sky</parents>'
            '</decision><utility id="Crop"><parents>Cover Frost</parents>'
            "<utilities>-0.5 -0.5 -4.5 0</utilities></utility>"
            '<mau id="Total"><parents>Crop</parents><weights>2</weights></mau>',
        ),
        (
            "frost.net",
            'decision Cover { states = ("yes" "no"); } utility Crop { } potential (Cover | Sky) { }'
            "potential (Crop | Cover Frost) { data = ((-1 -1) (-9 0)); }",
        ),
        (
            "frost.dne",
            "node Cover { kind = DECISION; states = (yes, no); parents = (Sky); };"
            "node Crop { kind = UTILITY; discrete = FALSE; parents = (Cover, Frost);"
            "functable = ((-1, -1), (-9, 0)); };",
        ),
    ],
)
def test_decisions_and_utilities_are_read(name, more):
    assert added(name, more) == COVER


@pytest.mark.parametrize(
    ("name", "more"),
    [
        (
            "frost.xdsl",
            '<deterministic id="X"><state id="a"/><state id="b"/><parents>Sky</parents>'
            "<resultingstates>b a b</resultingstates></deterministic>",
        ),
        ("frost.dne", "node X { states = (a, b); parents = (Sky); functable = (b, #0, b); };"),
        ("frost.dne", "node X { levels = (4, 7); parents = (Sky); functable = (7.0, 4, 7); };"),
        (
            "frost.dne",
            "node X { discrete = FALSE; levels = (0, 5, INFINITY); parents = (Sky);"
            "functable = (5, 0, 80); };",
        ),
    ],
)
def test_a_deterministic_node_becomes_a_table(name, more):
    assert added(name, more).nodes["X"].table == (0, 1, 1, 0, 0, 1)


def test_noisy_max_takes_its_rows_in_the_order_of_strength():
    table = (
        added(
            "frost.xdsl",
            '<noisymax id="X"><state id="bad"/><state id="mild"/><state id="none"/>'
            "<parents>Sky Wind</parents><strengths>1 2 0 0 1</strengths><parameters>"
            "0.5 0.3 0.2  0.1 0.1 0.8  0 0 1   0.2 0.2 0.6  0 0 1   0 0.1 0.9"
            "</parameters></noisymax>",
        )
        .nodes["X"]
        .table
    )
    clear_and_still, hazy_and_windy, dull_and_still = table[3:6], table[6:9], table[15:]
    assert clear_and_still == pytest.approx([0, 0.1, 0.9])
    assert hazy_and_windy == pytest.approx([1 - 0.5 * 0.8, 0.4 - 0.108, 0.2 * 0.6 * 0.9])
    assert dull_and_still == pytest.approx([0.1, 0.18, 0.72])


def test_rounded_rows_are_scaled():
    table = edited("frost.bif", "0.5, 0.3, 0.2", "0.33, 0.33, 0.33").nodes["Sky"].table
    assert table == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("frost.bif", "  (hazy, no) 0.45, 0.55;\n", "", ":18: Frost's .* for Sky=hazy, Wind=no"),
        ("frost.bif", "(hazy, no)", "(hazy, yes)", ":23: Frost's row .* is here twice"),
        ("frost.bif", "(hazy, no)", "(misty, no)", ":23: 'misty' .* not a state of Sky"),
        ("frost.bif", "0.45, 0.55", "0,45, 0,55", ":23: this row has 4 numbers"),
        ("frost.bif", "0.45, 0.55", "0.45, 0.45", "Sky=hazy, Wind=no add up to 0.9"),
        ("frost.bif", "0.45, 0.55", "1.5, -0.5", "include -0.5"),
        ("frost.bif", "0.45, 0.55", "nan, 0.55", "not all finite"),
        ("frost.bif", "[ 3 ]", "[ 2 ]", ":3: Sky is said to have 2 states"),
        ("frost.bif", "| Sky", "| Skye", "'Skye'.*Did you mean Sky"),
        ("frost.bif", "0.95;\n}", "0.95;", ":18: .* Is a brace"),
        ("frost.bif", "( Wind )", "( Sky )", ":15: Sky is defined twice"),
        ("frost.bif", "( Wind ) {\n  table", "( Wind | Frost ) { default", "cycle: "),
        ("frost.net", "discrete node", "continuous node", ":3: Wind is continuous"),
        ("frost.net", "data = (0.4 0.6);", "", ":3: Wind has no table"),
        ("frost.net", "data = (0.4 0.6)", "model_data = (1)", ":6: Wind has expressions"),
        ("frost.net", "(5 3 2)", "(0 0 0)", ":5: Sky's probabilities are all zero"),
        ("frost.net", "(0.4 0.6);", "(0.4 0.6)", ":6: a semicolon is missing"),
        ("frost.dne", "probs = (0.4);", 'equation = "p(Wind)=0.4";', ":13: Wind has an equation"),
        ("frost.dne", "(0.4)", "(@undef, @undef)", ":13: Wind's table is not filled in"),
        ("frost.dne", "states = (clear, hazy, dull)", "discrete = FALSE", ":7: Sky is continuous"),
        ("frost.dne", "(Sky, Wind);", "(Sky, Wind); delays = (0, 1);", ":14: Frost has a time"),
        ("frost.dne", '"A note"', '"A note', ":25: this quotation mark"),
        ("frost.xml", "0.4 0.6", "0.4 0.6 0", ":9: Wind's table has 3 entries, and should have 2"),
        ("frost.xml", "0.4 0.6", "0,4 0,6", ":9: '0,4' in Wind's table is not a number"),
        ("frost.xml", "</FOR>", "", ":8: this is not well-formed XML"),
        ("frost.xml", "hazy", "h\ufffdzy", ":4: Sky has letters that are not in UTF-8"),
        ("frost.xml", "<BIF", '<!DOCTYPE BIF [<!ENTITY a "x">]><BIF', ":2: the XML entity 'a'"),
        ("frost.xdsl", "</nodes>", '<equation id="T"/></nodes>', ":9: T is a node .* <equation>"),
        ("frost.xdsl", "</nodes>", "</nodes><dynamic/>", ":9: this is a dynamic network"),
        ("frost.xdsl", "</nodes>", '<mau id="M"><parents>Sky</parents></mau></nodes>', ":9: M "),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(name, old, new, message):
    with pytest.raises(NetworkError, match=message):
        edited(name, old, new)


def test_a_short_file_cannot_ask_for_an_enormous_table():
    names = [f"V{at}" for at in range(40)]
    text = "".join(f"variable {name} {{ type discrete [2] {{ a, b }}; }}" for name in names)
    with pytest.raises(NetworkError, match="V0's table takes the network past"):
        parse_network(f"{text} probability ({' '.join(names)}) {{ default 0.5 0.5; }}", "big.bif")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(b" " * 5000), "more than 1,000 bytes"),
        (b" " * 5000, "more than 1,000 bytes"),
        (gzip.compress(b"network")[:-6], "gzip data is damaged"),
        ("network".encode("utf-16"), "in UTF-8"),
        (b"", "no variable"),
    ],
    ids=["inflates", "long", "cut", "utf-16", "empty"],
)
def test_a_file_that_cannot_be_a_network_is_refused(data, message, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "LONGEST_FILE", 1000)
    (tmp_path / "a.bif").write_bytes(data)
    with pytest.raises(NetworkError, match=message):
        load_network(tmp_path / "a.bif")


def damaged(text, count):
    rng = random.Random(text)
    for _ in range(count):
        start = rng.randrange(len(text))
        filler = rng.choice(["", "", *'(){};,|"=<>-9 \n', text[start - 20 : start]])
        yield text[:start] + filler + text[start + rng.choice([0, 1, 1, 3, 30]) :]


@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_file_is_refused_at_one_of_its_lines_or_is_a_network(name):
    for text in damaged((SAMPLES / name).read_text(), 300):
        try:
            model = parse_network(text, name)
        except NetworkError as error:
            assert 1 <= error.line <= text.count("\n") + 1
        else:
            assert all(m.values.sum() == pytest.approx(1) for m in marginals(model).values())


def test_the_quick_bif_reader_takes_only_what_the_full_one_reads_alike():
    sample = (SAMPLES / "frost.bif").read_text()
    assert bnlearn.read_quickly(sample) == FROST
    for text in damaged(sample, 3000):
        if quick := bnlearn.read_quickly(text):
            try:
                assert quick == bif.read_fully(text)
            except Fault as fault:
                pytest.fail(f"{fault.cause}\n{text}")


ODD = network(
    Node("a <b> & c", ("<5", ">=5", "_5", "1e5", "é/\\"), (), (0.1, 0.2, 0.3, 0.4, 1e-30)),
    Node("table", ('"x"', "1.5", "2"), (), (1 / 3, 1 / 3, 1 / 3)),
    Node("7", ("0", "1"), ("table",), (0.5, 0.5, 0.1, 0.9, 1, 0)),
)


@pytest.mark.parametrize("suffix", ["bif", "bifxml", "txt", "xml.gz"])
@pytest.mark.parametrize("model", [ODD, random_network(1, 8)])
def test_what_is_written_reads_back_here_and_in_pyagrum(model, suffix, tmp_path):
    path = tmp_path / f"out.{suffix}"
    save_network(model, path)
    assert load_network(path) == model
    if suffix.startswith("bif"):
        peer = gum.LazyPropagation(gum.loadBN(str(path)))
        for place, ours in enumerate(marginals(model).values()):
            assert peer.posterior(place).toarray() == pytest.approx(ours.values, abs=1e-6)


def test_a_decision_network_is_written_as_xmlbif_but_not_as_bif(tmp_path):
    save_network(COVER, tmp_path / "a.bifxml")
    assert load_network(tmp_path / "a.bifxml") == COVER
    solver = gum.ShaferShenoyLIMIDInference(gum.loadID(str(tmp_path / "a.bifxml")))
    solver.makeInference()
    assert solver.MEU()["mean"] == pytest.approx(expected_utility(COVER))
    with pytest.raises(ValueError, match="BIF cannot hold the decision Cover"):
        save_network(COVER, tmp_path / "a.bif")
    assert not (tmp_path / "a.bif").exists()


def test_reading_needs_no_numpy():
    code = (
        "import sys; from bayeskit.formats import load_network; "
        "[load_network(path) for path in sys.argv[1:]]; print('numpy' in sys.modules)"
    )
    command = [sys.executable, "-c", code, *SAMPLES.iterdir()]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "False\n"


def test_the_public_files_load_and_the_small_ones_round_trip(shared, tmp_path):
    folders = ("bif", "bif015", "xmlbif", "net", "dne", "xdsl")
    paths = [path for each in folders for path in (shared / "networks" / each).iterdir()]
    assert len(paths) >= 39
    for path in paths:
        if path.suffix == ".gz":
            continue
        model = load_network(path)
        if path.stat().st_size < 10_000:
            save_network(model, tmp_path / "out.txt")
            assert load_network(tmp_path / "out.txt") == model
        if path.stem.endswith("asia") and not path.name.startswith("id-"):
            [dyspnoea] = [m for v, m in marginals(model).items() if v.lower().startswith("dysp")]
            assert dyspnoea.values[0] == pytest.approx(0.436, abs=5e-5)


def test_the_public_networks_give_their_reference_posteriors(shared):
    references = json.loads((shared / "networks" / "posteriors.json").read_text())["networks"]
    for reference in references.values():
        engine = Engine(load_network(shared / "networks" / reference["file"]))
        for query in reference["queries"]:
            found = engine.posterior([query["target"]], query["evidence"]).values
            states = engine.network.nodes[query["target"]].states
            assert dict(zip(states, found, strict=True)) == pytest.approx(
                query["posterior"], abs=1e-9
            )
