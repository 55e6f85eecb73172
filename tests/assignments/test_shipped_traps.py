"""Where a simple comparison would mislead: the right variant passes, and the wrong one loses."""

import io
import re
from contextlib import redirect_stdout
from copy import replace

import pytest

from bayeskit.netfile import read_network, write_network
from bayeskit.network import Network
from bayesref.variable_elimination import inference
from support.edits import replaced


def full(question):
    return question.verdict.score == question.marks


def partial(question):
    return 0 < question.verdict.score < question.marks


POSTERIORS = (
    "Henry 1, Irene 1, L {}, Ann {}, Brian {}, Cecily {}, K {}, "
    "Fred {}, Dorothy {}, Eric {}, Gwenn {}"
)
EQUAL_PRIORS = "Fred = Dorothy = Eric = Gwenn = 0.00997, Henry = 0.00912, Irene = 0.00993"
BY_QUERY = (
    "P(Irene=Carrier) = 0.00993; P(Henry=Carrier) = 0.00912; "
    "P(Gwenn=Carrier) = P(Eric=Carrier) = P(Fred) = P(Dorothy) = 0.00997"
)
FARM = POSTERIORS.format(0.020, 0.624, 0.381, 0.019, 0.018, 0.448, 0.805, 0.386, 0.625)
FARM_WITH_067 = POSTERIORS.format(0.020, 0.624, 0.380, 0.019, 0.018, 0.449, 0.805, 0.386, 0.625)
FARM_IN_BOOK = POSTERIORS.format(0.021, 0.6356, 0.371, 0.02, 0.019, 0.466, 0.8114, 0.376, 0.637)
WARNED_OF = {"no", "0.487", "0.67", "0.07", FARM_WITH_067, FARM_IN_BOOK}
WARNED_OF.add("0.010, 0.010, 0.010, 0.010, 0.009, 0.010")
"""The wrong answers that lack a reason or some digits, which the self-test points out."""


@pytest.mark.parametrize(
    ("name", "id", "right", "wrong"),
    [
        ("risk", "harry.answer", ["21.2%", "46/217"], ["0.243", "0.308", "0.179"]),
        ("risk", "airplane.answer", ["0.48723"], ["0.487", "0.48713", "0.48718"]),
        ("risk", "flower.answer", ["0.667", "2/3"], ["0.75", "0.67"]),
        (
            "risk",
            "guilty.first",
            ["0.831, 0.133, 0.036", "Both 0.1329, MelAlone 0.8315, KimAlone 0.0357"],
            [
                "0.832, 0.133, 0.036",
                "0.5721, 0.7498, 0.7299",
                "0.5995, 0.7857, 0.7648",
                "0.4908, 0.0784, 0.4308",
                "0.8324, 0.1330, 0.0346",
                "0.8337, 0.1332, 0.0330",
                "0.9418, 0.0496, 0.0086",
                "0.7578, 0.1211, 0.1211",
            ],
        ),
        (
            "risk",
            "guilty.updated",
            ["P(MelAlone)=0.023, P(KimAlone)=0.533, P(Both)=0.444"],
            ["0.4975, 0.9453, 0.9500", "0.0284, 0.5398, 0.4318", "0.0229, 0.4343, 0.5429"],
        ),
        (
            "risk",
            "sydney.first",
            ["P(Catchment=Middle)=.637, AlgalBloom .985, FishContaminated .459, HealthRisk .671"],
            ["0.4560, 0.9798, 0.6671, 0.6380", "0.4594, 0.9848, 0.6713, 0.6217"],
        ),
        (
            "risk",
            "sydney.second",
            ["0.133, 0.997, 0.888, 0.669", "0.1333, 0.9975, 0.8879, 0.6694"],
            ["0.1325, 0.9957, 0.8862, 0.6695", "0.133, 0.998, 0.888, 0.669"],
        ),
        ("steroid", "c", ["0.075", "7.5%", "8/107"], ["0.07", "0.074", "0.8"]),
        (
            "stud-farm",
            "b",
            ["0.00997, 0.00997, 0.00997, 0.00997, 0.00912, 0.00993", EQUAL_PRIORS, BY_QUERY],
            ["0.010, 0.010, 0.010, 0.010, 0.009, 0.010"],
        ),
        ("stud-farm", "c", [FARM], [FARM_WITH_067, FARM_IN_BOOK]),
        ("game-show", "b", ["0.6043", ".35*.796 + .33*.352 + .32*.655 = 0.6044"], ["160/265"]),
        ("game-show", "c", ["0.5805", "58.05%", "0.580529"], ["0.5801", "105/181", "0.5816"]),
        ("game-show", "d", ["0.540", "0.5405"], ["57/105"]),
        ("game-show", "e", ["$9.75", "$9.768", "9.77 dollars"], ["9.81", "19.50", "0", "30.60"]),
        (
            "holmes",
            "5A",
            ["No: P(E | W, G, B, A) = 0.000303 but P(E | A) = 0.00591"],
            ["yes, blocked by A", "yes; P(E, W, G, B | A) = 0.000 = P(E | A) P(W, G, B | A)"],
        ),
        (
            "holmes",
            "4A",
            ["no. P(B|W,G,A)=9.36e-3 != P(B)=1e-4"],
            ["yes; P(B, W, G, A) = 0.000, P(B) P(W, G, A) = 0.000", "no"],
        ),
        (
            "holmes",
            "4B",
            ["No - P(B=T|G=T,A=T,W=T) = 0.00936, while P(B=T|W=T) = 0.000193"],
            ["yes; P(B, G, A | W) = 0.000, P(B | W) P(G, A | W) = 0.000"],
        ),
        (
            "holmes",
            "4D",
            [
                "Yes, A blocks every path from B to W and G.",
                "Yes. Given A, the only paths from B to W and G are blocked.",
                "Yes: all paths from B go through A, which is observed",
            ],
            [
                "yes. Given W, every path is blocked",
                "yes, they go through E, which is observed",
                "no; P(B | W, G, A) = 0.009358718405780001, P(B | A) = 0.00935871840578",
            ],
        ),
        (
            "joint-queries",
            "d",
            ["no, P(D | E, ~C) = 0.549 but P(D | ~C) = 0.347"],
            ["yes, P(D | E, C) = P(D | C) = 0.712"],
        ),
    ],
)
def test_an_answer(name, id, right, wrong, answered):
    assert [answer for answer in right if not full(answered(name, id, answer))] == []
    for answer in wrong:
        question = answered(name, id, answer)
        assert question.verdict.status == "marked" and not full(question), answer
        assert (question.practice.status == "read") == (answer not in WARNED_OF), answer


@pytest.mark.parametrize(
    ("name", "id", "file", "old", "new"),
    [
        ("risk", "harry.network", "harry.txt", "probability: 0.05", "probability: 0.1"),
        ("risk", "harry.network", "harry.txt", "0.09", "0.14"),
        ("risk", "harry.network", "harry.txt", "0.02", "0.07"),
        ("risk", "airplane.network", "airplane.txt", "0.02%", "0.02"),
        ("risk", "airplane.network", "airplane.txt", "BadWeather or", "BadWeather xor"),
        ("risk", "flower.network", "flower.txt", "ies: 0.25, 0.5, 0.25", "ies: 1/3, 1/3, 1/3"),
        ("risk", "sydney.network", "sydney.txt", "Season != Winter", "Season = Summer"),
        ("risk", "sydney.network", "sydney.txt", "if FishKill: 0.95", "if FishKill: 0.9"),
        ("aria", "network", "aria.txt", "1/28", "0.036"),
        ("aria", "network", "aria.txt", "0.75", "0.8"),
        ("stud-farm", "a", "farm.txt", "2/3", "0.67"),
        ("jordy", "network", "jordy.txt", "1/5", "1/7"),
    ],
)
def test_a_wrong_table_loses_marks_whatever_the_final_answer(
    name, id, file, old, new, answered, edited
):
    question = answered(name, id, files=edited(name, file, old, new))
    assert question.practice.status == "read" and partial(question)


@pytest.mark.parametrize(
    ("name", "id", "file", "old", "new"),
    [
        ("risk", "airplane.network", "airplane.txt", "0.02%", "2e-4"),
        ("aria", "network", "aria.txt", "1/28", "0.0357"),
        ("stud-farm", "a", "farm.txt", "2/3", "0.667"),
    ],
)
def test_a_table_to_three_figures_is_right(name, id, file, old, new, answered, edited):
    assert full(answered(name, id, files=edited(name, file, old, new)))


@pytest.mark.parametrize(
    ("scenario", "variable"),
    [("airplane", "Crash"), ("sydney", "FishKill"), ("sydney", "HealthRisk")],
)
def test_no_row_can_be_slightly_off_unnoticed(scenario, variable, answered, compiled):
    nodes = compiled("risk").source.networks[f"{scenario}.txt"].nodes
    for row in range(0, len(nodes[variable].table), 2):
        table = list(nodes[variable].table)
        nudge = 0.05 if table[row] < 0.5 else -0.05
        table[row : row + 2] = table[row] + nudge, table[row + 1] - nudge
        network = Network(nodes | {variable: replace(nodes[variable], table=table)})
        files = {f"{scenario}.txt": write_network(network)}
        assert partial(answered("risk", f"{scenario}.network", files=files)), row


def test_a_rounded_table_costs_once(answered, edited):
    assert full(
        answered("stud-farm", "c", FARM_WITH_067, edited("stud-farm", "farm.txt", "2/3", "0.67"))
    )


def test_the_arc_of_the_horse_race_may_point_either_way(answered):
    def race(wet):
        rows = f"Rain Prob\nyes {wet}\nno 0.118"
        text = f"Rain\nprobability: 8/25\n\nCaviarWins\nparents: Rain\n{rows}\n"
        return answered("risk", "race.network", files={"race.txt": text})

    assert full(race("5/8"))
    assert partial(race("5/7"))


def test_aria_by_hand_from_a_moon_of_three_figures(answered, edited):
    files = edited("aria", "aria.txt", "1/28", "0.0357")
    factors = read_network(files["aria.txt"], "aria.txt").factors()
    with redirect_stdout(io.StringIO()) as printed:
        answer = inference(factors, ["AH"], ["AB", "AS", "M", "NA", "NH"], {})
    assert answer.values[1] == pytest.approx(0.073063, abs=5e-7)
    assert (
        answered("aria", "a.steps", files=files | {"trace_a.txt": printed.getvalue()}).verdict.score
        == 13
    )


REBUILT = """
W
probability: 0.404

G
parents: W
P(G=1|W=1) = 0.0472
P(G=1|W=0) = 0.0412

A
parents: W, G
A W G Prob
1 1 1 0.170
1 1 0 0.0127
1 0 1 0.0331
1 0 0 0.00213

B
parents: A
B A Prob
1 1 0.00936
1 0 5.05e-6

E
parents: A, B
E A B Prob
1 1 1 0.000303
1 1 0 0.00597
1 0 1 0.000240
1 0 0 0.000242
"""


@pytest.mark.parametrize("step", range(1, 6))
def test_holmes_rebuilt_to_three_figures(step, answered):
    assert full(answered("holmes", f"step{step}", files={"rebuilt.txt": REBUILT}))


@pytest.mark.parametrize(
    ("id", "old", "new"),
    [
        ("step4", "5.05e-6", "0.000"),
        ("step5", "0.000303", "0.000"),
        ("step5", "0.000240", "0.000"),
        ("step5", "0.000242", "0.000"),
        ("step5", "0.000240", "0.000242"),
    ],
)
def test_the_tiny_entries_of_holmes_are_marked(id, old, new, answered):
    assert partial(answered("holmes", id, files={"rebuilt.txt": replaced(REBUILT, old, new)}))


JORDY = """
Day
states: Mon, Tue, Wed, Thu, Fri
probabilities: 0.2, 0.2, 0.2, 0.2, 0.2

HadCoffee
probability: 10%

Roommate
probability: 3/5

Mood
states: Bold, Dull
parents: HadCoffee
HadCoffee Bold Dull
T 0.7 0.3
F 0.4 0.6

Asks
parents: Roommate, Day
rule:
  if not Roommate: 0
  if Day = Fri: 0.3
  otherwise: 0.9

PresetIsPop
probability: 2/5

Music
states: Pop, Other
parents: Asks, Mood, PresetIsPop
rule:
  if Asks and Mood = Bold: Other
  if Asks: 0.5
  if Mood = Dull or PresetIsPop: Pop
  otherwise: Other
"""


def test_jordy_with_other_names_a_five_day_node_and_a_helper(answered):
    assert full(answered("jordy", "network", files={"jordy.txt": JORDY}))
    assert partial(answered("jordy", "network", files={"jordy.txt": replaced(JORDY, "2/5", "1/2")}))


def test_the_unreduced_weather_network_is_no_reduction(answered, compiled):
    unreduced = compiled("weather").source.text("weather.txt")
    assert answered("weather", "b", files={"reduced.txt": unreduced}).verdict.score == 0


def test_the_reduced_weather_solution_is_written_without_noise(compiled):
    assert "0.4948\n" in compiled("weather").sheets["reduced.txt"].solution


def test_a_slip_in_the_reduced_weather_network_costs_once(answered, edited):
    slip = edited("weather", "reduced.txt", "0.418", "0.408")
    slip["reduced.txt"] = replaced(slip["reduced.txt"], "0.384", "0.394")
    follows = "0.3*0.592/(0.3*0.592+0.7*0.26) = 0.494"
    assert partial(answered("weather", "b", files=slip))
    assert full(answered("weather", "c", follows, slip))
    assert answered("weather", "c", follows).verdict.score == 0


def test_a_reason_that_tests_another_claim_is_told_so(answered):
    question = answered("joint-queries", "d", "Yes: P(D=1|E=1,A=1,C=1) = 0.81 = P(D=1|A=1,C=1)")
    assert not full(question)
    assert any(re.search(r"\bA\b", n.text) for n in question.verdict.notes if n.reveals == "hint")


def test_a_missing_reason_is_reported_once(answered):
    question = answered("holmes", "4D", "yes")
    assert question.practice.status == "unread"
    assert "blocked by" in question.practice.notes[0].text
    assert not any(note.reveals == "hint" for note in question.verdict.notes)


def test_the_given_priors_do_not_make_an_invented_weather_table_an_attempt(answered, compiled):
    template = compiled("weather").sheets["reduced.txt"].template
    rule = "parents: Pressure\nrule:\n if Pressure = Low: (.4, .3, .3)\n otherwise: (.8, .1, .1)"
    invented = {"reduced.txt": template[: template.index("parents: ?")] + rule}
    assert answered("weather", "b", files=invented).practice.status == "read"
    assert answered("weather", "c", "0.18/0.32", invented).verdict.score == 0
