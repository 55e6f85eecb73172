import gzip
import json
import random
import subprocess
import sys
from copy import replace
from pathlib import Path

import pytest

from bayeskit import Node, formats
from bayeskit.formats import load_network, parse_network, save_network
from bayeskit.netfile import NetworkError, write_network
from bayesref.engine import Engine, expected_utility, marginals
from support.example_networks import gum, network, random_network
from support.messages import missing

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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", [*NAMES, "frost.txt"])
def test_accented_names_are_kept_in_every_format_and_encoding(name, encoding, tmp_path):
    text = write_network(FROST) if name == "frost.txt" else (SAMPLES / name).read_text()
    (tmp_path / name).write_bytes(text.replace("Sky", "Été").encode(encoding))
    nodes = load_network(tmp_path / name).nodes
    assert list(nodes) == ["Été", "Wind", "Frost"]
    assert nodes["Frost"] == replace(FROST.nodes["Frost"], parents=("Été", "Wind"))


@pytest.mark.parametrize(
    ("name", "declared", "saved"),
    [
        ("Небо", "windows-1251", "cp1251"),
        ("Łąka", "ISO-8859-2", "iso8859-2"),
        ("空", "Shift_JIS", "shift_jis"),
        ("Œuf", "ISO-8859-1", "cp1252"),
        ("Łąka", "ISO-8859-2", "utf-8"),
        ("Été", "windows-9", "cp1252"),
    ],
)
def test_xml_may_declare_its_encoding(name, declared, saved, tmp_path):
    body = (SAMPLES / "frost.xml").read_text().partition("?>")[2].replace("Sky", name)
    text = f'<?xml version="1.0" encoding="{declared}"?>{body}'
    (tmp_path / "a.xml").write_bytes(text.encode(saved))
    assert list(load_network(tmp_path / "a.xml").nodes) == [name, "Wind", "Frost"]


def test_a_binary_format_is_refused_with_the_format_to_use(tmp_path):
    (tmp_path / "a.neta").write_bytes(b"\0\1")
    with pytest.raises(NetworkError, match=r"\.dne"):
        load_network(tmp_path / "a.neta")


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
    ("name", "old", "new", "line", "facts"),
    [
        ("frost.bif", "  (hazy, no) 0.45, 0.55;\n", "", 18, ["Frost", "Sky=hazy, Wind=no"]),
        ("frost.bif", "(hazy, no)", "(hazy, yes)", 23, ["Frost", "Sky=hazy, Wind=yes"]),
        ("frost.bif", "(hazy, no)", "(misty, no)", 23, ["'misty'", "Sky"]),
        ("frost.bif", "0.45, 0.55", "0,45, 0,55", 23, [4, 2]),
        ("frost.bif", "0.45, 0.55", "0.45, 0.45", 18, ["Sky=hazy, Wind=no", 0.9]),
        ("frost.bif", "0.45, 0.55", "1.5, -0.5", 18, ["Sky=hazy, Wind=no", -0.5]),
        ("frost.bif", "0.45, 0.55", "nan, 0.55", 18, ["Sky=hazy, Wind=no", "finite"]),
        ("frost.bif", "[ 3 ]", "[ 2 ]", 3, ["Sky", 2, 3]),
        ("frost.bif", "| Sky", "| Skye", 18, ["'Skye'", "Sky?"]),
        ("frost.bif", "0.95;\n}", "0.95;", 18, ["brace"]),
        ("frost.bif", "( Wind )", "( Sky )", 15, ["Sky"]),
        ("frost.bif", "( Wind ) {\n  table", "( Wind | Frost ) { default", 9, ["Wind -> Frost"]),
        ("frost.net", "discrete node", "continuous node", 3, ["Wind", "continuous"]),
        ("frost.net", "data = (0.4 0.6);", "", 3, ["Wind", "table"]),
        ("frost.net", "data = (0.4 0.6)", "model_data = (1)", 6, ["Wind", "expressions"]),
        ("frost.net", "(5 3 2)", "(0 0 0)", 5, ["Sky", "zero"]),
        ("frost.net", "(0.4 0.6);", "(0.4 0.6)", 6, ["semicolon"]),
        ("frost.dne", "probs = (0.4);", 'equation = "p(Wind)=0.4";', 13, ["Wind", "equation"]),
        ("frost.dne", "(0.4)", "(@undef, @undef)", 13, ["Wind", "'@undef'"]),
        ("frost.dne", "states = (clear, hazy, dull)", "discrete = FALSE", 7, ["Sky", "continuous"]),
        ("frost.dne", "(Sky, Wind);", "(Sky, Wind); delays = (0, 1);", 14, ["Frost", "delay"]),
        ("frost.dne", '"A note"', '"A note', 25, ["quotation"]),
        ("frost.xml", "0.4 0.6", "0.4 0.6 0", 9, ["Wind", 3, 2]),
        ("frost.xml", "0.4 0.6", "0,4 0,6", 9, ["Wind", "'0,4'"]),
        ("frost.xml", "</FOR>", "", 8, ["XML"]),
        ("frost.xml", "hazy", "h\ufffdzy", 4, ["Sky"]),
        ("frost.xml", "<BIF", '<!DOCTYPE BIF [<!ENTITY a "x">]><BIF', 2, ["entity", "'a'"]),
        ("frost.xdsl", "</nodes>", '<equation id="T"/></nodes>', 9, ["T", "<equation>"]),
        ("frost.xdsl", "</nodes>", "</nodes><dynamic/>", 9, ["dynamic"]),
        ("frost.xdsl", "</nodes>", '<mau id="M"><parents>Sky</parents></mau></nodes>', 9, ["M"]),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(name, old, new, line, facts):
    with pytest.raises(NetworkError) as caught:
        edited(name, old, new)
    assert caught.value.line == line
    assert not missing(caught.value.cause, *facts)


def test_a_short_file_cannot_ask_for_an_enormous_table():
    names = [f"V{at}" for at in range(40)]
    text = "".join(f"variable {name} {{ type discrete [2] {{ a, b }}; }}" for name in names)
    with pytest.raises(NetworkError, match=r"V0.*5,000,000"):
        parse_network(f"{text} probability ({' '.join(names)}) {{ default 0.5 0.5; }}", "big.bif")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (gzip.compress(b" " * 5000), "1,000 bytes"),
        (b" " * 5000, "1,000 bytes"),
        (gzip.compress(b"network")[:-6], "gzip"),
        (b"net\0work", "UTF-8"),
        (b"", "no variable"),
    ],
    ids=["inflates", "long", "cut", "binary", "empty"],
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
    with pytest.raises(ValueError, match=r"Cover.*xml"):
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
