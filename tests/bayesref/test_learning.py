"""Learning and scoring against pyAgrum, and the answers that come from the vessel tracks."""

import runpy
import shutil
from math import log

import pytest
from pytest import approx

from bayesgrade import shipped
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.packaging.kit import paper_files
from bayesgrade.errors import UserError
from bayesref.learning import bic, learn_table, log_likelihood
from support.edits import replaced
from support.example_networks import gum

FOLDER = shipped.ASSIGNMENTS / "learning"
KEY = runpy.run_path(str(FOLDER / "key.py"))
STATES, STRUCTURES = KEY["STATES"], KEY["STRUCTURES"]
TRACKS, WATCH = ((FOLDER / name).read_text() for name in ("tracks.csv", "watch.csv"))
ROWS = KEY["read"](TRACKS)


def learner(gum, structure):
    network = gum.BayesNet()
    for name, states in STATES.items():
        network.add(gum.LabelizedVariable(name, name, states))
    for name, parents in structure.items():
        for parent in parents:
            network.addArc(parent, name)
    return gum.BNLearner(str(FOLDER / "tracks.csv"), network), network


@pytest.mark.parametrize(("name", "pseudo_count"), [("Habit", 0), ("Habit", 1), ("Place", 0.5)])
def test_tables_and_log_likelihood_are_pyagrums(name, pseudo_count):
    theirs, shape = learner(gum, STRUCTURES[name])
    if pseudo_count:
        theirs.useSmoothingPrior(pseudo_count)
    else:
        theirs.useNoPrior()
    network = theirs.learnParameters(shape.dag(), False)
    tables = [learn_table(ROWS, STATES, *each, pseudo_count) for each in STRUCTURES[name].items()]
    for table in tables:
        cpt = network.cpt(table.variables[0]).reorganize(list(table.variables[::-1]))
        assert table.values == approx(cpt.toarray(), abs=1e-12)
    total, world = 0, network.completeInstantiation()
    for row in ROWS:
        world.fromdict({variable: row[variable] for variable in STATES})
        total += network.log2JointProbability(world) * log(2)
    assert log_likelihood(ROWS, STATES, tables) == approx(total, abs=1e-8)


@pytest.mark.parametrize("name", STRUCTURES)
def test_bic_is_pyagrums_in_natural_logarithms(name):
    theirs, _ = learner(gum, STRUCTURES[name])
    theirs.useScoreBIC()
    theirs.useNoPrior()
    total = sum(theirs.score(*family) for family in STRUCTURES[name].items())
    assert bic(ROWS, STATES, STRUCTURES[name]) == approx(total * log(2), abs=1e-8)


def test_a_setting_that_never_occurs_is_uniform():
    table = learn_table(ROWS, STATES, "Speed", ["Kind", "Zone"], 0)
    assert table.values[:, 1, 2] == approx([1 / 3] * 3)


def test_the_data_are_what_the_generator_writes():
    made = runpy.run_path(str(FOLDER / "generate.py"))["generate"](2027)
    assert made == {"tracks.csv": TRACKS, "watch.csv": WATCH}


def test_the_scores_find_the_true_structure_and_the_disguised_track():
    scores, anomalies = KEY["scores"](TRACKS), KEY["anomalies"](TRACKS, WATCH)
    assert max(scores, key=scores.get) == "Habit"
    assert max(anomalies, key=anomalies.get) == "Dunlin"
    assert max(anomalies, key=lambda name: anomalies[name] * WATCH.count(name)) == "Bittern"


@pytest.fixture
def changed(tmp_path):
    """Compiles only the questions about the data, with one file's text replaced."""

    def changed(file, old, new):
        folder = shutil.copytree(FOLDER, tmp_path / "learning")
        blocks = (folder / "assignment.toml").read_text().split("\n\n")
        kept = [each for each in blocks if "[code]" not in each and '"function"' not in each]
        (folder / "assignment.toml").write_text("\n\n".join(kept))
        (folder / file).write_text(replaced((folder / file).read_text(), old, new))
        return compile_assignment(folder, 1)

    return changed


def test_the_answers_follow_the_data(changed):
    compiled = changed("tracks.csv", "Ferry,Lane", "Ferry,Harbour")
    values = [each["value"] for each in compiled.source.parts["b"].question.key["expected"]]
    assert values == approx([241 / 243, 1 / 243, 1 / 243])


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("tracks.csv", ",", ";", "Track,Kind"),
        ("tracks.csv", "T1,Cargo", "T1,Tanker", "line 2 .*'Tanker'.* Kind"),
        ("assignment.toml", '"scores"', '"score"', r"toml:\d+: .*scores"),
        ("assignment.toml", '"tracks.csv"]', '"track.csv"]', r"tracks\.csv"),
        ("key.py", "bic(read(tracks), STATES, each)", "None", r"key.py:\d+: .*number"),
    ],
)
def test_a_fault_in_the_data_or_the_script_stops_the_build(file, old, new, message, changed):
    with pytest.raises(UserError, match=message):
        changed(file, old, new)


def test_the_script_cannot_go_into_the_kit(changed):
    with pytest.raises(UserError, match=r"key\.py"):
        paper_files(changed("assignment.toml", "files = [", 'files = ["key.py", '))
