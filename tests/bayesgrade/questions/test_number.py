import json
import re
from itertools import product

import pytest

from bayesgrade.errors import UserError
from bayeskit.netfile import write_network
from bayeskit.network import Network, Node
from support.quizzes import (
    ARIA,
    HOLMES,
    ORDER,
    block,
    by_two,
    flower,
    game_show,
    quiz,
    steroid,
    stud_farm,
)

HORSES = ["L", "Ann", "Brian", "Cecily", "K", "Fred", "Dorothy", "Eric", "Gwenn", "Henry", "Irene"]
CARRIERS = [f"P({horse}=aA)" for horse in HORSES]
POSTERIORS = "0.020 0.624 0.381 0.019 0.018 0.448 0.805 0.386 0.625 1 1"


def drug_test(**settings):
    return quiz("number", steroid(), ask="P(Steroids | Positive)", **settings)


def by_category():
    asks = [f"P(Correct | {each})" for each in ("Science", "History", "Entertainment")]
    return quiz("number", game_show(), ask=asks)


def information(**settings):
    return quiz("number", game_show(), ask="VOI(Category)", decimals=2, **settings)


@pytest.mark.parametrize("answer", ["0.075", "7.5%", "8/107", "0.0747663551", "0.008/0.107 = .075"])
def test_steroid_passes_as_quoted_and_exactly(answer):
    assert drug_test()(answer).score == 6


@pytest.mark.parametrize(
    ("answer", "mistakes"),
    [
        ("0.8", ("conditional-reversed",)),
        ("0.01", ("evidence-ignored",)),
        ("0.008", ("unnormalised-value",)),
        ("0.889", ("base-rate-ignored",)),
        ("0.925", ("complement",)),
        ("7.5", ("percentage-slip",)),
        ("0.075%", ("percentage-slip",)),
        ("0.074", ()),
        ("0", ()),
        ("0.075 or 0.8", ()),
    ],
)
def test_a_wrong_value_earns_nothing_and_names_only_its_own_mistake(answer, mistakes):
    marked = drug_test()(answer)
    assert (marked.score, marked.mistakes) == (0, mistakes)


def test_a_value_that_two_mistakes_give_names_neither():
    network = steroid(prior=0.2, hit=0.2, false_alarm=0.9)
    assert quiz("number", network, ask="P(Steroids | Positive)")("0.2").mistakes == ()


def test_aria_tells_a_reversed_conditional_from_forgotten_evidence():
    assert quiz("number", ARIA, ask="P(AS | AH, M)")("0.947").mistakes == ("conditional-reversed",)
    later = quiz("number", ARIA, ask="P(AS | AB)", given="AH, M")
    assert later("0.361").score == 6
    assert later("0.24").mistakes == ("earlier-evidence-forgotten",)


def test_too_few_digits_are_pointed_out_without_the_value():
    notes = drug_test()("0.074").verdict.notes
    assert any("3 decimal places" in note.text and note.reveals == "hint" for note in notes)
    assert [note.reveals for note in notes if "0.0747" in note.text] == ["expected"]


def says_rounding(marked):
    return any("round" in note.text for note in marked.verdict.notes)


@pytest.mark.parametrize(
    ("answer", "rounding"),
    [("0.604", True), ("0.6042", True), ("0.6035", True), ("160/265", False), ("0.6049", False)],
)
def test_only_rounding_is_called_rounding(answer, rounding):
    marked = quiz("number", game_show(), ask="P(Correct)", decimals=4)(answer)
    assert (marked.score, says_rounding(marked)) == (0, rounding)


def test_a_cost_given_as_a_gain_is_named():
    assert quiz("number", value=-137.384, decimals=1)("137.4").mistakes == ("sign-reversed",)


def test_airplane_needs_more_digits_to_tell_its_readings_apart_and_p_crash_to_see_a_slip():
    causes = {"Weather": 0.0003, "System": 0.0002, "Human": 0.0002, "Terror": 0.00019}
    network = "".join(block(name, rows=str(prior)) for name, prior in causes.items())
    network += block("Crash", ", ".join(causes), "any()")
    cause = quiz("number", network, ask="P(Terror | Crash, ¬Weather, ¬System)", decimals=5)
    assert [cause(each).score for each in ("0.48723", "0.48713", "0.48718")] == [6, 0, 0]
    assert cause("0.48718").mistakes == ("causes-exclusive",)
    assert not says_rounding(cause("0.48718"))
    crash = quiz("number", network, ask="P(Crash)", figures=3)
    assert [crash(each).score for each in ("0.000890", "0.020676", "0.001")] == [6, 0, 0]


def test_flower_passes_at_three_decimals_and_names_neither_mistake_that_gives_three_quarters():
    red = quiz("number", flower(), ask="P(G2Red | P1Red, P2Red, not P3Red)")
    assert [red(each).score for each in ("0.667", "2/3", "0.666", "0.75")] == [6, 6, 0, 0]
    assert red("0.75").mistakes == ()


@pytest.mark.parametrize(
    ("value", "passing", "failing"),
    [(0.831456, ["0.831", "0.8315"], "0.832"), (0.997455, ["0.997", "0.9975"], "0.998")],
    ids=["guilty", "sydney"],
)
def test_rounding_twice_across_a_boundary_fails(value, passing, failing):
    question = quiz("number", value=value)
    assert [question(each).score for each in (*passing, failing)] == [6, 6, 0]


def test_a_value_on_a_boundary_may_go_either_way():
    question = quiz("number", value="0.2275")
    assert [question(each).score for each in ("0.227", "0.228", "0.229")] == [6, 6, 0]


@pytest.mark.parametrize(
    "layout",
    [
        "{1} for History, {0} for Science and {2} for Entertainment",
        "{1} (History), {0} (Science), {2} (Entertainment)",
        "History Science Entertainment\n{1} {0} {2}",
        "| History | Science | Entertainment |\n|---|---|---|\n| {1} | {0} | {2} |",
        "Hist: {1}, Sci: {0}, Ent: {2}",
    ],
)
def test_labels_outrank_order_wherever_they_stand(layout):
    assert by_category()(layout.format(0.796, 0.352, 0.655)).score == 6
    assert by_category()(layout.format(0.352, 0.796, 0.655)).score == 2


@pytest.mark.parametrize(
    "table",
    [
        "Y X Prob\n1 1 0.02\n1 0 0.18\n0 1 0.08\n0 0 0.72",
        "     X=1  X=0\nY=0  0.08 0.72\nY=1  0.02 0.18",
    ],
)
def test_a_joint_distribution_may_be_a_table(table):
    joint = quiz("number", block("X", rows="0.1") + block("Y", rows="0.2"), ask="P(X, Y)")
    assert joint(table).score == 6
    assert joint(table.translate(str.maketrans("XY", "YX"))).score == 3


def test_equal_values_may_share_a_line():
    farm = quiz("number", stud_farm(), marks=11, ask=CARRIERS, given="John=aa")
    assert farm("Henry and Irene: 1; Ann, Gwenn: 0.624").score == 3


def test_stud_farm_earns_a_share_for_each_horse():
    farm = quiz("number", stud_farm(), marks=11, ask=CARRIERS, given="John=aa")
    assert farm(POSTERIORS).score == 11
    assert farm(POSTERIORS.replace("0.448", "0.449").replace("0.381", "0.380")).score == 9
    assert farm("Ann: 0.6356, Dorothy: 0.8114").score == 0
    assert farm("P(Dorothy=aA | John=aa) = 0.805\nann 0.624").score == 2


def test_stud_farm_priors_need_more_than_three_decimals_to_differ():
    priors = quiz("number", stud_farm(), marks=11, ask=CARRIERS, figures=4)
    assert priors("0.01 " * 11).score == 5
    assert priors(priors.part.answer).score == 11


def test_game_show_values():
    def scores(ask, *answers, **settings):
        return [quiz("number", game_show(), ask=ask, **settings)(each).score for each in answers]

    assert scores("P(Correct)", "0.6043", "160/265", decimals=4) == [6, 0]
    assert scores("P(Correct | not Entertainment)", "0.581", "0.5805", "0.580") == [6, 6, 0]
    assert scores("P(History | not Correct)", "0.540") == [6]
    assert scores("MEU", "20.854") == scores("MEU(History)", "0") == [6]
    assert scores("EU(Bet | History)", "Decline: 0, Accept: -29.545", "-29.545, 1") == [6, 3]


def test_rounded_working_misses_the_value_of_information_unless_a_tolerance_allows_it():
    assert [information()(each).score for each in ("$9.75", "$9.768", "19.50")] == [6, 0, 0]
    assert information(tolerance=0.02)("$9.768").score == 6


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ("30.60", "voi-no-baseline"),
        ("0", "voi-no-new-decision"),
        ("9.18", "voi-wrong-weights"),
        ("38.29", "voi-wrong-weights"),
    ],
)
def test_mistakes_in_the_value_of_information_are_named(answer, mistake):
    assert information()(answer).mistakes == (mistake,)


def test_a_decision_taken_knowing_the_outcome_is_named():
    assert quiz("number", game_show(), ask="MEU")("60.427").mistakes == ("decision-as-chance",)


@pytest.mark.parametrize(
    "answer",
    [
        "0.796, 0.352, 0.655",
        "0.796,0.352,0.655",
        "0,796 0,352 0,655",
        "0,796; 0,352; 0,655",
        "79.6 %, 35.2 % and 65.5 %",
        "74/93 31/88 55/84",
        "P(Correct | Category) = <0.796, 0.352, 0.655>",
        "[0.796, 0.352, 0.655]",
        "\n1. 0.796\n2. 0.352\n3. 0.655",
        "history = 0.352, science = 74/93 = 0.796, entertainment = 0.655",
        "History=0.352 Science=0.796 Entertainment=0.655",
        "{'History': 0.352, 'Science': 0.796, 'Entertainment': 0.655}",
        '{\n "History": 0.352,\n "Science": 0.796,\n "Entertainment": 0.655\n}',
        "\n  - History: 0.352\n\n  - Entertainment: 0.655\n\n  - Science: 0.796",
        "\n| Category | P |\n|--|--|\n| History | .352 |\n| Science | .796 |\n|Entertainment|.655|",
        "P(Correct=1 | Category=History) = 0.352; Pr(correct | science) = 0.796\n"
        "Category=Entertainment: 0.655",
    ],
)
def test_layouts_of_several_values_agree(answer):
    marked = by_category()(answer)
    assert (marked.score, marked.practice.status) == (6, "read"), marked.said


@pytest.mark.parametrize(
    ("answer", "score", "message"),
    [
        ("0.796, 0.352", 0, r"\b3\b"),
        ("0.796, 0.352, 0.655, 0.1", 0, r"\b4\b"),
        ("Science: 0.796", 2, "History.*Entertainment"),
        ("Science: 0.796; History: 0.352; History: 0.4", 2, "History"),
        ("Science: 0.796; History: 0.352 or 0.4; Entertainment: 0.655", 4, "History|0.352"),
        ("Science: 0.796; Hystory: 0.352; Entertainment: 0.655", 4, "Hystory"),
        ("Science 0.796, Hystory 0.352, Entertainment 0.655", 4, "Hystory.*History"),
    ],
)
def test_what_can_be_read_of_a_list_is_marked_and_the_rest_reported(answer, score, message):
    marked = by_category()(answer)
    assert (marked.score, marked.practice.status) == (score, "unread")
    assert re.search(message, " ".join(note.text for note in marked.practice.notes))


def test_a_joint_distribution_is_read_by_assignment():
    network = block("A", rows="0.2") + block("B", "A", "if A: 0.9; otherwise: 0.3")
    joint = quiz("number", network, ask="P(A, B)")
    assert joint("B=1, A=0: 0.24, A=1, B=1: 0.18\nP(¬A, ¬B) = 0.56\nA, not B: 0.02").score == 6
    assert joint("0.56, 0.24, 0.02, 0.18").score == 6
    assert joint("0.18, 0.24, 0.02, 0.56").score == 3


def test_a_query_and_its_reverse_keep_their_own_labels():
    both = quiz("number", steroid(), ask=["P(Steroids | Positive)", "P(Positive | Steroids)"])
    assert both("P(Positive|Steroids) = 0.8, P(Steroids|Positive) = 0.075").score == 6


def test_labels_of_the_instructors_own_keep_the_queries_out_of_the_kit():
    question = quiz("number", ARIA, ask={"first": "P(AS | AH)", "second": "P(AS | AH, M)"})
    assert "AH" not in json.dumps(question.part.question.public) + question.template.template
    assert question("second: 0.086").score == 3


def test_practice_does_not_depend_on_the_key():
    one, other = drug_test(), quiz("number", steroid(prior=0.3), ask="P(Steroids | Positive)")
    assert one.part.question.public == other.part.question.public
    assert one("0.075").practice == other("0.075").practice


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ask": "P(B | W)"}, r"toml:3: .*0\.000193.*figures = 3"),
        ({"ask": "P(W)", "tolerance": 0.5}, "toml:3: .*tolerance"),
        ({"ask": "P(B | WW)"}, r"toml:6: .*WW.*\bW\b"),
        ({"ask": "Q(B)"}, r"toml:6: .*Q\(B\)"),
        ({"ask": "MEU"}, "toml:6: .*utility"),
        ({"ask": "EU(A)"}, r"toml:6: .*decision.*\bA\b"),
        ({"ask": ["P(W)", "P(W=1)"]}, "toml:6: .*twice"),
        ({"ask": "P(W | G)", "given": "not G"}, r"toml:6: .*given.*\bG$"),
        ({"ask": "P(W)", "follow": "mine.txt"}, r"toml:7: .*mine\.txt"),
        ({"ask": "P(W)", "value": 1}, "toml:3: .*value.*network"),
    ],
)
def test_a_faulty_question_is_refused(settings, message):
    with pytest.raises(UserError, match=message):
        quiz("number", HOLMES, **settings)


def test_impossible_evidence_is_refused():
    with pytest.raises(UserError, match=r"toml:6: .*evidence"):
        quiz("number", ARIA, ask="P(AS | NH, not M, not NA)")


def test_holmes_parameter_counts():
    original, rebuilt = quiz("count", HOLMES), quiz("count", HOLMES, order=ORDER)
    assert [original(each).score for each in ("10", "10.4", "13")] == [6, 0, 0]
    assert rebuilt("1 + 2 + 4 + 2 + 4 = 13").score == 6
    assert rebuilt("26").mistakes == ("every-entry-counted",)
    assert rebuilt("31").mistakes == ("joint-table-counted",)


@pytest.mark.parametrize("make", [drug_test, information, by_category])
def test_each_audited_mistake_loses_marks_and_is_named(make):
    question = make()
    assert question(question.part.answer).score == 6
    assert question.part.attempts
    for attempt in question.part.attempts:
        marked = question(attempt.answer)
        assert (marked.score, marked.mistakes) == (0, (attempt.mistake,))


class TestFollowThrough:
    def test_a_value_that_follows_from_one_wrong_entry_keeps_its_marks_and_says_why(self):
        marked = drug_test(built={})("0.139", own=steroid(false_alarm=0.05))
        assert marked.score == 6
        assert "own.txt" in marked.said

    def test_the_true_value_passes_whatever_the_network(self):
        assert drug_test(built={})("0.075", own=steroid(false_alarm=0.05)).score == 6

    def test_a_value_that_follows_from_neither_network_earns_nothing(self):
        assert drug_test(built={})("0.2", own=steroid(false_alarm=0.05)).score == 0
        assert drug_test(built={})("0.139", own="not a network").score == 0

    def test_the_instructor_sets_the_share_or_turns_it_off(self):
        own = steroid(false_alarm=0.05)
        assert drug_test(built={}, method=0.5)("0.139", own=own).score == 3
        assert drug_test(built={}, follow="")("0.139", own=own).score == 0

    @pytest.mark.parametrize(
        ("own", "answer"),
        [
            (steroid(0.5, 0.5, 0.5), "0.5"),
            (steroid(hit=0.1), "0.01"),
            (steroid(false_alarm=0), "1"),
            (steroid(prior=0), "0"),
            (steroid(hit=0.99, false_alarm=0.01), "0.5"),
            (steroid(0.5, 0.3, 0.7), "0.3"),
            (steroid(0.2, 0.9, 0.3), "0.429"),
        ],
        ids=["uniform", "irrelevant", "certain", "zero", "even", "made up", "another story"],
    )
    def test_a_degenerate_network_makes_no_marks_free(self, own, answer):
        assert drug_test(built={})(answer, own=own).score == 0

    def test_a_constant_table_for_the_query_makes_no_marks_free(self):
        own = ARIA[: ARIA.index("AH\n")] + block("AH", "AS, M, NH", "0.3")
        assert quiz("number", ARIA, built={}, ask="P(AH)")("0.3", own=own).score == 0

    def test_the_books_stud_farm_figures_follow_from_its_table(self):
        farm = quiz("number", stud_farm(), {}, marks=11, ask=CARRIERS, given="John=aa")
        assert farm("Ann: 0.6356, Dorothy: 0.8114", own=stud_farm("0.75")).score == 2

    def test_a_value_of_information_follows_from_the_students_chance_nodes(self):
        question = information(built={}, model=game_show(betting=False), follow="own.txt")
        own = game_show(history="0.25", betting=False)
        assert question("16.50", own=own).score == 6

    def test_a_utility_follows_from_one_wrong_payoff_but_not_from_made_up_ones(self):
        question = quiz("number", game_show(), built={}, ask="MEU")
        assert question("40.640", own=game_show().replace("-100", "-50")).score == 6
        constant = game_show().replace("-100", "7").replace("100", "7").replace(": 0\n", ": 7\n")
        assert question("7", own=constant).score == 0

    def test_a_count_follows_from_a_nearly_right_graph_but_not_from_an_empty_one(self):
        count = quiz("count", HOLMES, built={})
        extra_arc = HOLMES[: HOLMES.index("G\n")] + block("G", *by_two("A", "W", 0.4, 0.4, 0.1, 0))
        assert count("12", own=extra_arc).score == 6
        assert count("5", own=block("A, B, E, G, W", rows="0.5")).score == 0


@pytest.fixture(scope="module")
def course(shared):
    """A network of the course's problems by name, as text."""
    networks = json.loads((shared / "problems" / "expected.json").read_text())["networks"]

    def node(name, stored, others):
        rows = product(*(others[parent]["states"] for parent in stored["parents"]))
        table = [cell for row in rows for cell in stored["cpt"][",".join(row)]]
        return Node(name, tuple(stored["states"]), tuple(stored["parents"]), table)

    return lambda key: write_network(
        Network({name: node(name, each, networks[key]) for name, each in networks[key].items()})
    )


def test_guilty_tells_its_readings_apart(course):
    asks = ["P(MelAlone)", "P(Both)", "P(KimAlone)"]
    first = quiz("number", course("guilty"), ask=asks, given="Match, ExactlyOne")
    assert [first(f"{mel}, 0.133, 0.036").score for mel in ("0.831", "0.832")] == [6, 4]
    for forgetful in ("0.5721, 0.7498, 0.7299", "0.7578, 0.1211, 0.1211"):
        marked = first(forgetful)
        assert (marked.score, marked.mistakes) == (0, ("earlier-evidence-forgotten",))


def test_sydney_catches_the_wrong_sighting_in_three_answers_of_four(course):
    asks = ["P(FishContaminated)", "P(AlgalBloom)", "P(HealthRisk)", "P(Catchment=Middle)"]
    given = "Summer, FishKill, PoisoningReported, Recorded=Low"
    second = quiz("number", course("sydney"), marks=4, ask=asks, given=given)
    assert second("0.133, 0.997, 0.888, 0.669").score == 4
    assert second("0.1325, 0.9957, 0.8862, 0.6695").score == 1
    assert second("0.0797, 0.6882, 0.6474, 0.6800").mistakes == ("earlier-evidence-forgotten",)
