"""Each shipped story stays sensible, and keeps its teaching point, at any values of its ranges."""

from functools import cache
from itertools import pairwise
from math import isclose
from random import Random

import pytest

from bayesgrade.authoring.compiling import with_values
from bayesgrade.authoring.parameters import options
from bayesgrade.errors import UserError
from bayesref import engine

# Each chain of parameters rises, whatever values they take.
RISING = {
    "aria": [
        "bowl_well bowl_sick",
        "other_moon other_away other_both",
        "well_dog well_moon well_both",
        "sick_quiet sick_dog sick_moon sick_both",
        "well_dog sick_dog",
        "well_moon sick_moon",
        "well_both sick_both",
    ],
    "decisions": ["later_rot half_rot now half_sound later_sound", "rot_calm rot_storm"],
    "game-show": ["history entertainment science science_asked"],
    "holmes": [
        "alarm_neither alarm_earthquake alarm_burglary alarm_both",
        "watson_quiet watson_alarm",
        "gibbon_quiet gibbon_alarm",
    ],
    "joint-queries": ["d_00 d_10", "e_00 e_10"],
    "jordy": [
        "adventurous_plain adventurous_coffee",
        "request_friday request_other",
        "pop_presets presets",
    ],
    "native-fish": [
        "heavy_below heavy_average heavy_above",
        "light_below light_average light_above",
        "light_below heavy_below",
        "light_average heavy_average",
        "light_above heavy_above",
        "flow_drought_below flow_drought_average flow_drought_above flow_above",
        "flow_drought_average flow_below flow_average flow_above",
        "good_drought_below good_drought_average good_drought_above good_below",
        "good_below good_average good_above",
        "dead_above dead_average dead_below dead_drought_above",
        "dead_drought_above dead_drought_average dead_drought_below",
        "many_polluted_poor many_clean_poor many_polluted_good many_clean_good",
        "few_clean_good few_polluted_good few_clean_poor few_polluted_poor",
        "wait_low restock_low rescue restock_medium wait_medium wait_high",
        "restock_medium restock_high wait_high",
    ],
    "risk": [
        "accident_dry accident_dry_risky",
        "accident_dry accident_wet",
        "radio_false radio_true",
        "liam_false_low liam_true_low liam_true_high",
        "noel_false_high noel_false_low noel_true_low noel_true_high",
        "cleaner_false_high cleaner_false_low cleaner_true_low cleaner_true_high",
        "match_false_high match_true_low match_false_low match_true_high",
        "winter_moderate autumn_moderate summer_moderate",
        "winter_heavy autumn_heavy summer_heavy",
        "contaminated_low contaminated_medium contaminated_high",
        "right_if_low right_if_high",
    ],
    "sampling": [
        "cracked_neither cracked_damp cracked_both",
        "cracked_neither cracked_surge cracked_both",
        "flicker_steady flicker_surge",
    ],
    "steroid": ["false_alarm caught"],
    "weather": [
        "front_high front_low",
        "breeze_morning breeze_morning_front breeze_afternoon_front",
        "breeze_morning breeze_afternoon breeze_afternoon_front",
        "cloud_no_front cloud_front",
        "heavy_cloud heavy_both",
    ],
    "willows": [
        "graze_bare_seedling rest_bare_seedling cut_bare_seedling",
        "rest_seedling_bare graze_seedling_bare",
        "rest_adult_bare graze_adult_bare cut_adult_bare",
        "bare_dense seedling_dense sapling_dense",
        "graze_cost cut_cost",
        "sapling_cost adult_cost",
    ],
}


def allowed(parameter):
    span = options(parameter)
    return sorted(span.value(at) for at in range(span.count))


@pytest.fixture(scope="module")
def samples(compiled):
    """The lowest values, the highest, then random mixtures of those and random values in turn."""

    @cache
    def samples(name, count=6):
        usual, random = compiled(name), Random(name)
        ranges = {key: allowed(each) for key, each in usual.assignment.parameters.items()}

        def either_end(values):
            return random.choice([values[0], values[-1]])

        found = []
        for pick in [min, max, *[either_end, random.choice] * count][:count]:
            values = {key: pick(each) for key, each in ranges.items()}
            try:
                found.append(with_values(usual, values))
            except UserError as error:
                pytest.fail(f"{error} with {values}")
        return found

    return samples


def answers(version, id):
    return [each["value"] for each in version.source.parts[id].question.key["expected"]]


def values_of(version):
    return {name: float(value) for name, value in version.source.values.items()}


def chance(version, file, event, evidence):
    return engine.probability(version.source.networks[file], event, evidence)


@pytest.mark.parametrize("name", RISING)
def test_the_orderings_of_a_story_hold_at_any_values(name, compiled):
    parameters = compiled(name).assignment.parameters
    for chain in RISING[name]:
        for lower, higher in pairwise(chain.split()):
            assert max(allowed(parameters[lower])) < min(allowed(parameters[higher])), chain


@pytest.mark.parametrize("name", [*RISING, "stud-farm"])
def test_no_list_of_choices_holds_the_usual_value(name, compiled):
    parameters = compiled(name).assignment.parameters
    assert parameters
    assert [key for key, each in parameters.items() if each.usual in (each.choices or ())] == []


def test_arias_bowl_adds_to_the_evidence_and_the_neighbour_explains_some_away(samples):
    for version in samples("aria"):
        howling, bowl, away = (
            chance(version, "aria.txt", {"AS": 1}, dict.fromkeys(seen.split(), 1))
            for seen in ("AH M", "AH M AB", "AH M AB NA")
        )
        assert howling < away < bowl


def test_most_positive_steroid_tests_are_false(samples):
    for version in samples("steroid", 20):
        assert values_of(version)["takers"] < answers(version, "c")[0] < 0.5


def test_the_game_show_accepts_part_a_rounded_and_rejects_shares_from_the_counts(samples):
    for version in samples("game-show", 30):
        assert all(isclose(each, round(each, 3)) for each in answers(version, "a"))
        values = values_of(version)
        for id, categories in ("b", "science history entertainment"), ("c", "science history"):
            right = sum(values[each] for each in categories.split())
            asked = sum(values[f"{each}_asked"] for each in categories.split())
            assert abs(right / asked - answers(version, id)[0]) > 0.001
        assert answers(version, "e")[0] > 1


def test_holmes_keeps_its_verdicts_and_its_tiny_probabilities(samples, compiled):
    def verdicts(version):
        questions = version.suite.questions
        return {q.id: q.key["holds"] for q in questions if q.kind == "independence"}

    for version in samples("holmes", 4):
        assert verdicts(version) == verdicts(compiled("holmes"))
        assert answers(version, "count.rebuilt") == answers(compiled("holmes"), "count.rebuilt")
        assert round(chance(version, "holmes.txt", {"B": 1}, {}), 3) == 0


def test_one_assignment_agrees_with_a_false_claim_of_independence(samples):
    for version in samples("joint-queries"):
        assert isclose(*answers(version, "c"))
        assert not version.source.parts["d"].question.key["holds"]


def test_a_request_makes_pop_less_likely_in_jordys_car(samples):
    for version in samples("jordy"):
        asked, left = (chance(version, "jordy.txt", {"Pop": 1}, {"Request": n}) for n in (1, 0))
        assert 0 < asked < left < 1


def test_a_wet_afternoon_points_to_low_pressure(samples):
    for version in samples("weather"):
        assert answers(version, "c")[0] > values_of(version)["low"]


def test_the_kilns_evidence_is_rare_and_points_to_a_surge(samples):
    for version in samples("sampling", 12):
        assert answers(version, "a")[0] < 0.1
        assert answers(version, "c")[0] > 3 * values_of(version)["surge"]


def test_ann_is_the_likeliest_source_and_the_published_posteriors_fail(samples, compiled):
    published = answers(compiled("stud-farm"), "c")
    for version in samples("stud-farm", 2):
        posteriors = answers(version, "c")
        assert max(posteriors[:5]) == posteriors[1]
        assert all(abs(a - b) > 0.001 for a, b in zip(posteriors[:9], published, strict=False))
        assert values_of(version)["carrier"] - max(answers(version, "b")) > 0.00005


def test_a_perfect_forecast_is_worth_more_than_the_vineyards(samples):
    for version in samples("decisions", 12):
        [forecast], [perfect], [after] = (answers(version, id) for id in "cde")
        assert forecast < perfect and after > 0


def test_dead_trees_explain_the_pesticide_away(samples):
    for version in samples("native-fish", 12):
        drought, pesticide = answers(version, "d")
        drought_after, pesticide_after = answers(version, "e")
        assert drought_after > drought and pesticide_after < pesticide
        assert answers(version, "j")[0] > answers(version, "i")[0]


@pytest.mark.parametrize(("name", "id"), [("decisions", "c"), ("native-fish", "i")])
def test_an_imperfect_report_has_a_value_in_most_draws(name, id, samples):
    """A build rejects the others, since 0 would pass."""
    worth = [answers(version, id)[0] > 0.01 for version in samples(name, 12)]
    assert sum(worth) > len(worth) / 2


def test_later_surveys_change_the_belief_about_the_willows(samples):
    for version in samples("willows", 4):
        pairs = zip(answers(version, "e"), answers(version, "f"), strict=True)
        assert max(abs(filtered - smoothed) for filtered, smoothed in pairs) > 0.05


def test_harrys_false_reports_weaken_the_evidence(samples):
    for version in samples("risk", 4):
        certain = chance(version, "harry.txt", {"Risky": 1}, {"Rain": 1, "Accident": 1})
        prior = 1 / values_of(version)["risky_one_in"]
        assert prior < answers(version, "harry.answer")[0] < certain
        assert chance(version, "harry.txt", {"Accident": 0}, {"Rain": 1, "Report": 1}) > 0.2


def test_caviar_loses_most_races_and_wins_most_wet_ones(samples):
    for version in samples("risk", 4):
        overall = chance(version, "race.txt", {"CaviarWins": 1}, {})
        assert overall < 0.5 < answers(version, "race.answer")[0]


def test_five_places_tell_the_readings_of_the_air_crash_apart(samples):
    for version in samples("risk", 4):
        attack, error = (values_of(version)[name] / 10000 for name in ("terrorism", "human_error"))
        [right] = answers(version, "airplane.answer")
        assert right - attack / (attack + error) > 1e-5
        assert right * error > 1e-5


def test_the_hearing_moves_the_blame_from_mel_to_kim(samples):
    for version in samples("risk", 4):
        mel, both, kim = answers(version, "guilty.first")
        assert mel > max(both, kim)
        mel, both, kim = answers(version, "guilty.updated")
        assert kim > both > mel and kim + both > 0.9 and 0.4 < mel + both < 0.6


def test_the_news_of_the_fish_kill_moves_each_belief_as_the_key_says(samples):
    for version in samples("risk", 4):
        pairs = zip(
            answers(version, "sydney.first"), answers(version, "sydney.second"), strict=True
        )
        assert [after > before for before, after in pairs] == [False, True, True, True]


def test_the_middle_catchment_rises_at_the_values_that_favour_it_least(compiled):
    usual = compiled("risk")
    lowest = [
        "summer_moderate",
        "upper",
        "contaminated_low",
        "test_low",
        "kill_pathogens",
        "poisoning_true",
    ]
    values = {
        name: allowed(each)[0 if name in lowest else -1]
        for name, each in usual.assignment.parameters.items()
    }
    version = with_values(usual, values)
    assert answers(version, "sydney.second")[3] > answers(version, "sydney.first")[3]
