import json
import re
import subprocess
import sys
from copy import replace
from dataclasses import dataclass

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgrade import records
from bayesgrade.authoring.kinds import Part
from bayesgrade.authoring.kinds.network import Spec, compile_question
from bayesgrade.authoring.source import Source
from bayesgrade.errors import UserError
from bayesgrade.intake.submission import Submission, Text, Wanted
from bayesgrade.questions import network
from bayesgrade.questions.work import Work
from bayesgrade.suite import Rules, Suite, read_suite, write_suite
from bayeskit.netfile import read_network, write_network
from bayeskit.network import BOOLEAN, Network, Node
from bayesref.engine import probability, reorder


def net(*lines):
    """`B | A: 0.6 0.1` is a block whose rows start with every parent true."""
    blocks = []
    for line in lines:
        head, _, numbers = line.partition(":")
        name, _, parents = (part.strip() for part in head.partition("|"))
        count = len(parents.split())
        rows = [
            " ".join([*format(2**count - 1 - at, "b").zfill(count)[:count], number])
            for at, number in enumerate(numbers.split())
        ]
        blocks.append("\n".join([name, f"parents: {parents or 'none'}", *rows]))
    return "\n\n".join(blocks) + "\n\n"


ARIA = (
    "AS: 0.05",
    "M: 1/28",
    "NA: 0.3",
    "AB | AS: 0.6 0.1",
    "NH | M NA: 0.8 0.4 0.5 0",
    "AH | AS M NH: 0.99 0.9 0.75 0.5 0.65 0.4 0.2 0",
)
HOLMES = net(
    "B: 0.0001",
    "E: 0.0003",
    "A | B E: 0.96 0.95 0.2 0.01",
    "W | A: 0.8 0.4",
    "G | A: 0.4 0.04",
    "R | E: 0.9 0.0002",
)
REBUILT = (
    "W: 0.404",
    "G | W: 0.0472 0.0412",
    "A | W G: 0.170 0.0127 0.0331 0.00213",
    "B | A: 0.00936 5.05e-6",
    "E | A B: 0.000303 0.00597 0.000240 0.000242",
)
JORDY = (
    "Coffee: 0.1",
    "Adventurous | Coffee: 0.7 0.4",
    "Friday: 0.2",
    "Carpool: 0.6",
    "Request | Carpool Friday: 0.3 0.9 0 0",
    "Pop | Request Adventurous: 0 0.5 0.4 1",
)
RACE = net("Caviar: 0.28", "Rain | Caviar: 5/7 1/6")


def changed(lines, *others):
    by_name = {line.split()[0].rstrip(":"): line for line in (*lines, *others)}
    return net(*by_name.values())


@dataclass
class Marker:
    part: Part

    def __post_init__(self):
        suite = Suite("test", "Test", Wanted(), Rules(), (self.part.question,), None)
        self.suite = read_suite(write_suite(suite), "suite.json")
        (self.question,) = self.suite.questions
        self.public = records.load(network.Public, self.question.public)
        self.key = records.load(network.Key, self.question.key)
        self.sheet = self.part.sheets["net.txt"]

    def work(self, text, path="net.txt"):
        return Work(self.suite, Submission(texts={"net.txt": Text(path, text)}), None)

    def practise(self, *file):
        return network.practise(self.question, self.public, self.work(*file))

    def judge(self, *file):
        return network.judge(self.question, self.public, self.key, self.work(*file))

    def score(self, *file):
        return round(self.judge(*file).score, 4)


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("network")

    def ask(model, marks=None, **options):
        (folder / "model.txt").write_text(model)
        marks = {"parents": 2, "table": 4} if marks is None else marks
        spec = {"kind": "network", "file": "net.txt", "model": "model.txt", "marks": marks}
        (part,) = compile_question(
            "q", msgspec.convert(spec | options, Spec), Source(folder, "", 1)
        )
        return Marker(part)

    return ask


@pytest.fixture(scope="module")
def aria(ask):
    return ask(net(*ARIA))


@pytest.fixture(scope="module")
def holmes(ask):
    return ask(HOLMES, {"parents": 2, "table": 2}, order=list("WGABE"))


@pytest.fixture(scope="module")
def jordy(ask):
    return ask(net(*JORDY), 18, by="joint", free_names=True)


@pytest.fixture(scope="module")
def race(ask):
    return ask(RACE, by="joint")


@pytest.fixture(params=["aria", "holmes", "jordy", "race"])
def each(request):
    return request.getfixturevalue(request.param)


def test_the_solution_earns_everything_and_the_template_nothing(each):
    assert each.judge(each.sheet.solution).score == each.question.marks
    assert each.practise(each.sheet.solution).status == "read"
    assert each.score(each.sheet.template) == each.score("") == 0
    assert each.practise(each.sheet.template).status == "unread"
    assert sum(marks for marks, _ in each.part.rubric) == each.question.marks


def test_every_attempt_of_the_audit_loses_marks_and_is_named(each):
    assert len(each.part.attempts) >= 6
    for attempt in each.part.attempts:
        verdict = each.judge(attempt.sheets["net.txt"])
        assert verdict.score < each.question.marks, attempt.mistake
        assert verdict.mistakes == (attempt.mistake,)


def test_what_is_public_does_not_depend_on_the_arcs_or_the_numbers(aria, ask):
    other = ask(net("NH: 0.5", "M | NH: 0.1 0.2", "AH: 0.9", "AB: 0.7", "NA: 0.1", "AS: 0.2"))
    assert json.dumps(other.question.public) == json.dumps(aria.question.public)
    assert other.sheet.template == aria.sheet.template
    assert (other.part.form, other.part.rubric) == (aria.part.form, aria.part.rubric)
    assert other.practise(aria.sheet.solution) == aria.practise(aria.sheet.solution)


@pytest.mark.parametrize(
    ("lines", "lost", "mistake"),
    [
        (["M: 0.0357"], 0, None),
        (["NH | NA M: 0.8 0.5 0.4 0"], 0, None),
        (["M: 0.036"], 4, "too-few-figures"),
        (["AH | AS M NH: 0.99 0.9 0.8 0.5 0.65 0.4 0.2 0"], 0.5, None),
        (["NH | M NA: 0.8 0.4 0.5 0.0001"], 1, None),
        (["NH | M NA: 0.8 0.5 0.4 0"], 2, "cpt-wrong-cell"),
        (["NH | M NA: 0 0 0 0"], 4, None),
        (["AS: 5"], 4, "percentage-slip"),
        (["AS: 0.05%"], 4, "percentage-slip"),
        (["NA: 0.7"], 4, "complement"),
        (["AB | AS M: 0.6 0.6 0.1 0.1"], 2, None),
        (["AB | AS M: 0.6 0.7 0.1 0.1"], 4, None),
        (["AH | AS NH: 0.75 0.5 0.2 0"], 4, "dependence-dropped"),
        (["AB: 0.125", "AS | AB: 0.24 0.0229"], 12, "conditional-reversed"),
        (["AB | AS: 0.24 0.76"], 4, None),
        (["AB | AS: 0.6 lots"], 2, None),
        (["AS | AB: 0.05 0.05"], 2, None),
    ],
)
def test_aria_loses_just_what_is_wrong(aria, lines, lost, mistake):
    verdict = aria.judge(changed(ARIA, *lines))
    assert (36 - verdict.score, verdict.mistakes) == (lost, (mistake,) if mistake else ())


def test_a_complement_that_is_implied_has_the_rounding_of_what_was_typed(aria, ask):
    assert aria.score(net(*ARIA).replace("1/28", "0 0.964")) == 36
    assert aria.score(net(*ARIA).replace("1/28", "0 0.9640")) == 32
    rare = ask(net("B: 0.0001"))
    scores = [rare.score(f"B\nparents: none\n0 {p}") for p in ("0.9999", "0.9998", "1.000")]
    assert scores == [6, 2, 2]


def test_a_row_that_does_not_add_up_is_told_at_once_and_costs_that_row(aria):
    text = net(*ARIA).replace("1 0.6\n0 0.1", "1 1 0.6\n0 1 0.5\n1 0 0.1\n0 0 0.9")
    practice, verdict = aria.practise(text), aria.judge(text)
    assert practice.status == "unread"
    assert all(each in practice.notes[0].text for each in ("AB", "AS=1", "1.1"))
    (excerpt,) = practice.notes[0].exhibits
    assert excerpt.lines[excerpt.marked - excerpt.first] == "1 1 0.6"
    assert (verdict.score, verdict.mistakes) == (34, ("cpt-not-a-distribution",))


def test_the_self_test_shows_the_network_as_it_was_read(aria):
    practice = aria.practise(changed(ARIA, "AB | M: 0.6 1/8"))
    (shown,) = [note for note in practice.notes if note.graph]
    names = shown.graph.nodes
    assert (practice.status, practice.unsettled) == ("read", ())
    assert [names[parent] for parent, child in shown.graph.arcs if names[child] == "AB"] == ["M"]
    assert "M -> AB" in shown.text
    (table,) = [each for each in shown.exhibits if each.title == "AB"]
    assert (table.header, table.rows) == (("M", "P(true)"), (("0", "0.125"), ("1", "0.6")))


def test_a_large_table_is_shown_only_in_part(ask):
    causes = [f"C{at}" for at in range(8)]
    text = f"{', '.join(causes)}\nprobability: 0.5\nX\nparents: {', '.join(causes)}\nrule: any()"
    tables = ask(text).practise(text).notes[-1].exhibits
    assert max(len(table.rows) for table in tables) == 32
    assert "256" in tables[-1].title


def test_a_row_that_cannot_be_read_goes_to_a_person_and_blank_work_does_not(aria):
    text = changed(ARIA, "AB | AS: 0.6 lots")
    (excerpt,) = aria.practise(text).unsettled
    assert excerpt.lines == ("AB", "parents: AS", "1 0.6", "0 lots")
    assert excerpt.lines[excerpt.marked - excerpt.first] == "0 lots"
    for blank in ("", "# To do", aria.sheet.template, net(*ARIA[:3])):
        assert (aria.practise(blank).status, aria.practise(blank).unsettled) == ("unread", ())


@pytest.mark.parametrize(
    "text",
    [
        net(*ARIA) + "Correction: NA should be 0.4",
        net(*ARIA).replace("AB\n", "Barking\n"),
        "I drew it on paper, with 6 nodes",
    ],
)
def test_work_that_may_not_have_been_read_leaves_marks_for_a_person(aria, text):
    assert aria.practise(text).unsettled
    assert aria.score(text) < 36


def test_an_unread_row_earns_nothing_beside_an_extra_parent(aria):
    assert aria.score(changed(ARIA, "AB | AS M: 0.6 ? 0.1 0.1")) == 36 - 2 - 2


def test_the_self_test_names_cycles_and_missing_variables(aria):
    text = changed(ARIA, "AS | AB: 0.1 0.2").replace("AH\n", "AHH\n")
    said = " ".join(note.text for note in aria.practise(text).notes)
    assert "AS -> AB -> AS" in said
    assert re.search(r"\bAH\b.*\bAHH\b", said)


def test_feedback_shows_arcs_and_rows_only_where_it_says_that_it_reveals_them(aria):
    verdict = aria.judge(changed(ARIA, "NH | M NA: 0.8 0.5 0.4 0", "AB | M: 0.6 0.1"))
    assert [note.reveals for note in verdict.notes] == ["marks", "hint", *["expected"] * 3]
    marks, hint, arcs, _, table = verdict.notes
    assert ("NH", "2/2", "2/4") in marks.exhibits[0].rows
    assert not any(character.isdigit() for character in hint.text)
    assert arcs.exhibits[0].rows == (("M -> AB", "extra"), ("AS -> AB", "missing"))
    assert re.search(r"M=0, NA=1\b.*0\.4\b.*0\.5\b", table.text)
    assert table.exhibits[0].rows[1] == ("0", "1", "0.4", "0.5")
    assert {row for row, _ in table.exhibits[0].marked} == {1, 2}


def test_harry_s_rows_that_do_not_affect_the_answer_are_still_marked(ask):
    lines = "Rain: 0.05", "Risky: 0.1", "Accident | Rain Risky: 0.2 0.05 0.09 0.02"
    lines += ("Report | Accident: 0.95 0.05",)
    wrong = changed(lines, "Rain: 0.4", "Accident | Rain Risky: 0.2 0.05 0.5 0.6")
    answer = probability(read_network(wrong), {"Risky": 1}, {"Rain": 1, "Report": 1})
    assert round(answer, 6) == 0.211982
    assert ask(net(*lines), by="joint").score(wrong) == 24 - 4 - 2


@pytest.mark.parametrize(
    ("lines", "score", "mistakes"),
    [
        (["Rain: 8/25", "Caviar | Rain: 5/8 2/17"], 12, ()),
        (["Rain: 0.32", "Caviar | Rain: 0.625 0.118"], 12, ()),
        (["Rain: 0.32", "Caviar | Rain: 0.625 0.12"], 10, ()),
        (["Rain: 0.32", "Caviar | Rain: 0.625 0.3"], 10, ()),
        (["Rain: 0.28", "Caviar | Rain: 5/7 1/6"], 4, ("conditional-reversed",)),
        (["Rain: 0.32", "Caviar: 0.28"], 6, ("dependence-dropped",)),
    ],
)
def test_the_horse_race_is_right_with_the_arc_either_way(race, lines, score, mistakes):
    verdict = race.judge(net(*lines))
    assert (verdict.score, verdict.mistakes) == (score, mistakes)


def test_right_marginals_with_a_false_dependence_are_not_the_right_joint(ask):
    marker = ask(net("A: 0.5", "B: 0.5"), by="joint")
    assert marker.score(net("B: 0.5", "A | B: 0.9 0.1")) == 6
    assert marker.score(net("A: 0.5", "B | A: 0.9 0.1")) == 6
    assert marker.score(net("A: 0.5", "B | A: 0.5 0.5")) == 12


def test_the_airplane_s_rare_causes_and_its_gate_are_marked(ask):
    causes = "Weather: 0.0003", "System: 0.0002", "Human: 0.0002", "Terror: 0.00019"
    crash = "Crash\nparents: Weather, System, Human, Terror\nrule: "
    marker = ask(net(*causes) + crash + "any()", by="joint")
    slipped = marker.judge(changed(causes, "System: 0.02") + crash + "any()")
    assert (slipped.score, slipped.mistakes) == (26, ("percentage-slip",))
    assert marker.score(net(*causes) + crash + "Weather or System or Human or Terror") == 30
    assert marker.score(net(*causes) + crash + "true") == 26
    assert marker.score(net(*causes) + crash + "\nif all(): 0.95\nelse: any()") < 30


def test_sydney_s_weighted_average_is_not_a_noisy_or(ask):
    model = (
        net("Fish: 0.3", "Bloom: 0.4", "Germs: 0.5") + "Kill\nparents: Fish, Bloom, Germs\nrule: "
    )
    marker = ask(model + "average(Fish: 3, Bloom: 5, Germs: 2)", {"Kill": {"table": 8}})
    rows = net("Kill | Fish Bloom Germs: 1 0.8 0.5 0.3 0.7 0.5 0.2 0")
    assert marker.score(rows) == 8
    assert 4 < marker.score(rows.replace("0.7", "0.75")) < 8
    assert marker.score(model + "noisy_or(Fish: 0.3, Bloom: 0.5, Germs: 0.2)") == 4


def test_the_stud_farm_needs_two_thirds_to_three_figures_in_either_order_of_states(ask):
    model = (
        "Ann, Brian\nstates: aA, AA\naA AA\n0.01 0.99\n\nDorothy\nstates: aA, AA\n"
        "parents: Ann, Brian\nBrian Ann aA\naA aA 2/3\naA AA 0.5\nAA aA 0.5\nAA AA 0"
    )
    marker = ask(model)
    scores = [marker.score(model.replace("2/3", p)) for p in ("0.667", "0.67", "0.75")]
    assert scores == [18, 16.6667, 16.6667]
    assert marker.score(model.replace("states: aA, AA", "states: AA, aA")) == 18


@pytest.mark.parametrize(
    ("lines", "lost", "mistakes"),
    [
        ([], 0, ()),
        (["E | A B: 0.000 0.006 0.000 0.000"], 2, ("too-few-figures",)),
        (["B | A: 0.00936 0"], 1, ()),
        (["E | A B: 0.000303 0.00597 0.000242 0.000240"], 1, ("cpt-wrong-cell",)),
        (["G: 0.0437", "E | A: 0.00591 0.000242"], 6, ("reorder-by-flipping",)),
        (["E | A: 0.00591 0.000242"], 2, ("dependence-dropped",)),
        (["B | A W: 0.00936 0.00936 5.05e-6 5.05e-6"], 2, ()),
        (["B: 0.0001"], 4, ("dependence-dropped",)),
    ],
)
def test_holmes_rebuilt_is_marked_to_significant_figures(holmes, lines, lost, mistakes):
    verdict = holmes.judge(changed(REBUILT, *lines))
    assert (20 - verdict.score, verdict.mistakes) == (lost, mistakes)


def test_any_smallest_parent_set_passes_and_impossible_rows_are_free(ask):
    copies = ask(net("A: 0.3", "B | A: 1 0", "C | A: 0.9 0.2"), order=list("ABC"))
    assert copies.score(net("A: 0.3", "B | A: 1 0", "C | B: 0.9 0.2")) == 18
    lines = "A: 0.3", "B | A: 0.5 0", "C | A B: 0.9 0.2 0.7 0.4"
    for marker in (ask(net(*lines), order=list("ABC")), ask(net(*lines), by="joint")):
        assert marker.score(changed(lines, "C | A B: 0.9 0.2 0 0.4")) == 18


DAY = "Day\nstates: Mon, Tue, Wed, Thu, Fri\n0.2 0.2 0.2 0.2 0.2\n\n"
OWN_NAMES = (
    DAY
    + net("NoCaffeine: 0.9", "Mood | NoCaffeine: 0.4 0.7", "Preset: 2/5")
    + "Company\nstates: Alone, Roommate\nprobability: 0.4\n\n"
    + "Asks\nparents: Company, Day\nrule:\nif Company = Alone: 0\nif Day = Fri: 0.3\nelse: 0.9\n\n"
    + "Music\nparents: Asks, Mood, Preset\nrule:\n"
    + "if Asks: 0.5 * (not Mood)\nif Mood: Preset\nelse: 1"
)


def test_jordy_may_have_other_names_a_day_node_and_a_preset_node(jordy):
    verdict = jordy.judge(OWN_NAMES)
    assert verdict.score == 18
    assert "NoCaffeine=0 as Coffee" in verdict.notes[0].text
    assert "Day=Fri as Friday" in verdict.notes[0].text
    assert jordy.practise(OWN_NAMES).status == "read"
    assert jordy.score(jordy.sheet.template + OWN_NAMES) == 18
    own = network.student_network(jordy.work(OWN_NAMES), "net.txt")
    assert round(probability(own, {"Pop": 1}), 6) == 0.528124


@pytest.mark.parametrize(
    ("old", "new", "lost"), [("else: 0.9", "else: 0.8", 2 / 3), ("2/5", "1/5", 0.5)]
)
def test_one_wrong_number_under_free_names_costs_its_row(jordy, old, new, lost):
    assert jordy.judge(OWN_NAMES.replace(old, new)).score == pytest.approx(18 - lost)


def test_a_spread_of_guesses_under_free_names_earns_nothing(jordy):
    assert jordy.score(net(*(f"V{at}: 0.{at}" for at in range(1, 10)))) == 0


def test_free_names_are_matched_where_only_the_pedigree_tells_variables_apart(ask):
    pedigree = ["A", "B", "C", "D", "E", "F:AB", "G:BC", "H:CD", "I:BE", "J:FG", "K:HI"]

    def farm(names):
        blocks = []
        for horse, _, parents in (each.partition(":") for each in pedigree):
            table = "rule: count(aA) / 2.5" if parents else "probability: 0.01"
            named = ", ".join(names[parent] for parent in parents) or "none"
            blocks.append(f"{names[horse]}\nstates: aA, AA\nparents: {named}\n{table}\n")
        return "".join(sorted(blocks))

    marker = ask(
        farm({each: f"Horse{each}" for each in "ABCDEFGHIJK"}), by="joint", free_names=True
    )
    assert marker.score(farm({each: f"V{at}" for at, each in enumerate("KDAGJCIEBHF")})) == 66


def test_the_model_s_own_helpers_stay_secret_and_are_not_required(ask):
    model = DAY + "Friday\nparents: Day\nrule: Day = Fri\n\n" + net("Late | Friday: 0.5 0.1")
    marker = ask(model, by="joint", over=["Friday", "Late"])
    assert "Day" not in marker.sheet.template + json.dumps(marker.question.public)
    assert marker.score(net("Friday: 0.2", "Late | Friday: 0.5 0.1")) == 12
    assert marker.score(marker.sheet.solution) == 12


@settings(max_examples=25)
@given(st.randoms(use_true_random=True))
def test_any_order_of_the_same_joint_is_right_to_three_figures_and_a_change_is_not(ask, random):
    nodes = {}
    for name in "ABCD":
        parents = tuple(each for each in nodes if random.random() < 0.5)
        chances = random.sample(range(5, 95), 2 ** len(parents))
        table = tuple(p / 100 for chance in chances for p in (100 - chance, chance))
        nodes[name] = Node(name, BOOLEAN, parents, table)
    marker = ask(write_network(Network(nodes)), by="joint")
    other = reorder(Network(nodes), random.sample("ABCD", 4)).nodes

    def typed(wrong=None):
        def rounded(node):
            chances = [float(f"{p:.3g}") for p in node.table[1::2]]
            chances[0] = (chances[0] + 0.5) % 1 if node.name == wrong else chances[0]
            return replace(node, table=[round(p, 12) for c in chances for p in (1 - c, c)])

        return write_network(Network({v: rounded(node) for v, node in other.items()}), "half")

    assert marker.score(typed()) == 24
    assert marker.score(typed(random.choice("ABCD"))) < 24


def test_the_given_part_is_in_the_template_and_earns_nothing(ask):
    marker = ask(net(*ARIA), given=["AS", "AB"], given_parents=["AH"])
    assert marker.question.marks == 3 * 6 + 4
    assert "1  1  0.6" in marker.sheet.template
    assert "parents: AS, M, NH" in marker.sheet.template
    assert marker.score(marker.sheet.template) == 0
    without_given = net(*ARIA[1:3], *ARIA[4:])
    assert marker.score(without_given) == 22
    assert marker.practise(without_given).status == "read"


def test_marks_may_be_a_total_or_by_variable(ask):
    assert ask(RACE, 10).score(RACE.replace("0.28", "0.3")) == 6.6667
    marker = ask(RACE, {"Rain": 3})
    assert (marker.question.marks, marker.score(RACE.replace("5/7", "0.5"))) == (3, 2)


def test_decisions_and_utilities_are_marked(ask):
    model = net("Rain: 0.3") + "Coat\nkind: decision\nstates: Take, Leave\nparents: none\n\n"
    model += "Joy\nkind: utility\nparents: Rain, Coat\nrule: 50 * (Coat = Take) - 70 * Rain"
    marker = ask(model)
    assert (marker.score(model), marker.score(marker.sheet.template)) == (14, 0)
    assert marker.score(model.replace("70", "60")) == 12
    assert marker.score(model.replace("Leave\nparents: none", "Leave\nparents: Rain")) == 12


BIF = """
variable rain { type discrete [2] { yes, no }; }
variable caviar { type discrete [2] { True, False }; }
probability (caviar) { table 0.28, 0.72; }
probability (rain | caviar) { (True) 0.714, 0.286; (False) 0.167, 0.833; }
"""


def test_another_tool_s_file_is_read_into_the_model_s_names_and_states(race):
    assert race.score(BIF, "race.BIF") == 12
    own = network.student_network(race.work(BIF, "race.bif"), "net.txt")
    assert own.nodes["Rain"] == Node("Rain", BOOLEAN, ("Caviar",), (0.833, 0.167, 0.286, 0.714))
    assert race.practise(BIF[:90], "race.bif").status == "unread"


def test_other_questions_get_the_student_s_network_only_if_it_is_whole(aria):
    def own(text):
        return network.student_network(aria.work(text), "net.txt")

    assert own(changed(ARIA, "M: 0.5")).nodes["M"].table == (0.5, 0.5)
    assert own(net(*ARIA[1:])) is None
    assert own(changed(ARIA, "M: 5")) is None
    assert own(changed(ARIA, "AS | AB: 0.1 0.2")) is None
    assert network.student_network(aria.work(net(*ARIA)), "other.txt") is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"given": ["Rian"]}, "given.*Rian.*Rain"),
        ({"marks": {"parent": 2}}, r"\bparent\b.*\bparents\b"),
        ({"marks": {"parents": 1, "tables": 2}}, r"\btables\b.*\btable\b"),
        ({"marks": {"Rain": 2}, "given": ["Rain"]}, "Rain.*marks"),
        ({"given": ["Rain", "Caviar"]}, "whole network"),
        ({"free_names": True}, 'free_names.*by = "joint"'),
    ],
)
def test_a_bad_specification_is_refused(ask, options, cause):
    with pytest.raises(UserError, match=cause):
        ask(RACE, **options)


@settings(max_examples=60)
@given(st.data(), st.randoms(use_true_random=True))
def test_a_damaged_file_is_always_marked(aria, holmes, jordy, race, data, random):
    marker = data.draw(st.sampled_from([aria, holmes, jordy, race]))
    lines = (OWN_NAMES if marker is jordy else marker.sheet.solution).splitlines()
    spare = [*lines, "", "states: a, b, c", "kind: decision", "kind: utility", "parents: ?"]
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(lines))
        lines[at : at + random.randint(0, 1)] = [random.choice(spare)]
    text = "\n".join(lines)
    assert 0 <= marker.score(text) <= marker.question.marks
    whole = network.student_network(marker.work(text), "net.txt") is not None
    assert marker.practise(text).status == "read" or not whole


def test_marking_by_structure_does_not_import_numpy(aria, tmp_path):
    (tmp_path / "suite.json").write_bytes(write_suite(aria.suite))
    script = f"""
import sys
from bayesgrade import records, suite
from bayesgrade.intake.submission import Submission, Text
from bayesgrade.questions import network, work
loaded = suite.read_suite(open("suite.json", "rb").read(), "")
(question,) = loaded.questions
text = Text("net.txt", {changed(ARIA, "AB: 0.5")!r})
public, key = records.load(network.Public, question.public), records.load(network.Key, question.key)
submission = Submission(texts={{"net.txt": text}})
verdict = network.judge(question, public, key, work.Work(loaded, submission, None))
assert verdict.score == 30 and "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=tmp_path)


def test_none_everywhere_earns_marks_only_beside_a_right_table(aria):
    names = [line.split()[0].rstrip(":") for line in ARIA]
    guess = [f"{name}: 0.5" for name in names]
    assert aria.score(net(*guess)) == 0
    assert aria.score(aria.sheet.template.replace("parents: ?", "parents: none")) == 0
    assert aria.score(changed(guess, "AS: 0.05")) == 6
    assert aria.score(changed(guess, "AB | AS: 0.5 0.5")) == 8
    assert any("no arcs" in note.text for note in aria.judge(net(*guess)).notes)
