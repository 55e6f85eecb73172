"""The shipped networks and their computed answers, against figures worked out elsewhere."""

import json
from itertools import product

import pytest
from pytest import approx

from bayesref import engine

ORDER = ["W", "G", "A", "B", "E"]
SYDNEY = ["FishContaminated", "AlgalBloom", "HealthRisk", "Catchment=Middle"]
STATES = {
    "T": "1",
    "F": "0",
    "lt5": "Light",
    "5to15": "Moderate",
    "ge15": "Heavy",
    "AA": "Pure",
    "aA": "Carrier",
    "aa": "Sick",
}


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "problems/expected.json").read_text())


@pytest.fixture(scope="module")
def keyed(compiled):
    """The values in the key of a question, by label."""

    def keyed(name, id):
        question = compiled(name).source.parts[id].question
        pairs = zip(question.public["labels"], question.key["expected"], strict=True)
        values = {label["text"]: each["value"] for label, each in pairs}
        return values.get("", values)

    return keyed


def exactly(value):
    return approx(value, abs=1e-9, rel=0)


def entry(network, name, state, setting):
    node = network.nodes[name]
    rows = list(product(*(network.nodes[parent].states for parent in node.parents)))
    row = rows.index(tuple(STATES.get(setting[p], setting[p]) for p in node.parents))
    return float(node.table[row * len(node.states) + node.states.index(STATES.get(state, state))])


@pytest.mark.parametrize(
    ("name", "file", "theirs", "left_out"),
    [
        ("risk", "harry.txt", "harry", ""),
        ("risk", "race.txt", "horse", ""),
        ("risk", "airplane.txt", "airplane", ""),
        ("risk", "flower.txt", "flower", ""),
        ("risk", "guilty.txt", "guilty", ""),
        ("risk", "sydney.txt", "sydney", ""),
        ("aria", "aria.txt", "aria", ""),
        ("holmes", "holmes.txt", "holmes", "R"),
        ("steroid", "steroid.txt", "steroid", ""),
        ("stud-farm", "farm.txt", "stud", ""),
        ("game-show", "show.txt", "game_show", "FriendKnew"),
        ("jordy", "jordy.txt", "jordy", ""),
        ("native-fish", "river.txt", "native_fish", ""),
    ],
)
def test_every_table_is_the_courses(name, file, theirs, left_out, compiled, expected):
    network = compiled(name).source.networks[file]
    nodes = {v: node for v, node in expected["networks"][theirs].items() if v != left_out}
    assert nodes.keys() == {v for v, node in network.nodes.items() if node.kind == "chance"}
    for variable, node in nodes.items():
        assert set(node["parents"]) == set(network.nodes[variable].parents)
        for row, chances in node["cpt"].items():
            setting = dict(zip(node["parents"], row.split(","), strict=False))
            ours = [entry(network, variable, state, setting) for state in node["states"]]
            assert ours == exactly(chances), (variable, row)


def test_risk(keyed, expected):
    risk = expected["risk_modelling"]
    for scenario in ("harry", "horse_race", "airplane", "flower"):
        ours = keyed("risk", f"{scenario.removeprefix('horse_')}.answer")
        assert ours == exactly(risk[scenario]["answer"])
    for part in ("first", "updated"):
        assert keyed("risk", f"guilty.{part}") == exactly(risk["guilty"][part])
    for part in ("first", "second"):
        theirs = {label: risk["sydney"][part][label] for label in SYDNEY}
        assert keyed("risk", f"sydney.{part}") == exactly(theirs)


def test_holmes(compiled, keyed, expected):
    holmes, source = expected["holmes_reordering"], compiled("holmes").source
    for id, theirs in holmes["questions"].items():
        question = source.parts[id].question
        sides = [*theirs["statement"].replace(" indep ", " | ").split(" | "), ""][:3]
        claim = [set(question.public["claim"][side]) for side in ("xs", "ys", "given")]
        assert claim == [set(filter(None, side.split(","))) for side in sides]
        assert question.key["holds"] == theirs["independent"]
    rebuilt = engine.reorder(source.networks["holmes.txt"], ORDER)
    for variable, rows in holmes["P_true"].items():
        assert list(rebuilt.nodes[variable].parents) == holmes["parents"][variable]
        for row, chance in rows.items():
            setting = dict(term.split("=") for term in row.split(",") if term)
            assert entry(rebuilt, variable, "T", setting) == approx(chance, rel=1e-9)
    assert keyed("holmes", "count.original") == holmes["parameters"]["original"]
    assert keyed("holmes", "count.rebuilt") == holmes["parameters"]["reordered"]


def test_holmes_accepts_just_the_independences_that_one_graph_lacks(answered, expected):
    for group, claims in expected["holmes_reordering"]["pairwise_separations"].items():
        for claim in claims:
            assert answered("holmes", "differences", claim).verdict.score == 2 * (
                group != "both"
            ), claim


def test_steroid(keyed, expected):
    assert keyed("steroid", "c") == exactly(expected["steroid"]["answer"])


def test_stud_farm(keyed, expected):
    farm, priors = expected["stud_farm"], keyed("stud-farm", "b")
    assert len(priors) == 6
    assert priors == exactly({horse: farm["prior_carrier"][horse] for horse in priors})
    assert keyed("stud-farm", "c") == exactly(farm["carrier_given_John_sick"])


def test_game_show(keyed, expected):
    show = expected["game_show"]
    for part in "abcd":
        assert keyed("game-show", part) == exactly(show[part])
    assert keyed("game-show", "e") == exactly(show["e"]["value_of_information"])


def test_jordy(compiled, expected):
    network = compiled("jordy").source.networks["jordy.txt"]
    for query, variable, evidence in [
        ("P(Pop)", "Pop", {}),
        ("P(Adventurous)", "Adventurous", {}),
        ("P(Request)", "Request", {}),
        ("P(Pop|Friday)", "Pop", {"Friday": 1}),
        ("P(Pop|not Friday)", "Pop", {"Friday": 0}),
        ("P(Coffee|Pop)", "Coffee", {"Pop": 1}),
    ]:
        ours = engine.posterior(network, [variable], evidence).values[1]
        assert ours == exactly(expected["jordy"][query])


def test_aria(compiled, expected):
    network = compiled("aria").source.networks["aria.txt"]
    for part in "abcd":
        theirs = expected["variable_elimination"]["aria"][part]
        evidence = dict.fromkeys(theirs["evidence"], 1)
        ours = engine.posterior(network, [theirs["query"]], evidence).values[1]
        assert ours == exactly(theirs["answer"])


def test_native_fish(keyed, expected):
    fish = expected["published_checks"]["native_fish"]
    for id, case in {"a": "prior", "b": "Drought=T", "c": "Rainfall=Below"}.items():
        assert keyed("native-fish", id) == exactly(fish[case]["FishAbundance"])
    scarce = fish["FishAbundance=Low"]
    theirs = [scarce["Drought"]["T"], scarce["PesticideInRiver"]["High"]]
    assert list(keyed("native-fish", "d").values()) == exactly(theirs)


@pytest.mark.parametrize(
    ("id", "published", "margin"),
    [
        ("a", [0.2569, 0.2239, 0.5193], 5e-5),
        ("b", [0.1288, 0.1756, 0.6957], 5e-5),
        ("c", [0.224175, 0.16225, 0.613575], 1e-9),
    ],
)
def test_the_published_native_fish_figures(id, published, margin, keyed):
    assert list(keyed("native-fish", id).values()) == approx(published, abs=margin)


@pytest.mark.parametrize(
    ("name", "id", "exact"),
    [
        ("risk", "harry.answer", 46 / 217),
        ("risk", "race.answer", 5 / 8),
        ("risk", "airplane.answer", 95000 / 194981),
        ("risk", "flower.answer", 2 / 3),
        ("steroid", "c", 8 / 107),
        ("game-show", "e", 0.33 * 100 * (57 - 31) / 88),
    ],
)
def test_answers_that_are_plain_fractions(name, id, exact, keyed):
    assert keyed(name, id) == exactly(exact)


def test_the_invented_weather_by_hand(keyed):
    def wet(breeze, cloud):
        return breeze * cloud * 0.8 + breeze * (1 - cloud) * 0.1 + (1 - breeze) * cloud * 0.5

    low, high = (front * wet(0.8, 0.9) + (1 - front) * wet(0.4, 0.3) for front in (0.8, 0.1))
    assert keyed("weather", "a") == exactly(0.3 * low + 0.7 * high)
    assert keyed("weather", "c") == exactly(0.3 * low / (0.3 * low + 0.7 * high))


def test_the_one_assignment_of_joint_queries_agrees_with_a_false_claim(compiled, keyed):
    both = 0.8 * 0.9 + 0.2 * 0.45
    assert keyed("joint-queries", "c") == exactly({"with": both, "without": both})
    assert compiled("joint-queries").source.parts["d"].question.key["holds"] is False


def test_each_report_on_the_trees_calls_for_another_plan(compiled):
    assert compiled("native-fish").source.parts["h"].answer == (
        "Good: Wait; Damaged: Restock; Dead: Rescue"
    )
