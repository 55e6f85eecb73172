import re
from copy import replace
from functools import cache
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrade import records, shipped
from bayesgrade.authoring.kinds.grid import compile_question
from bayesgrade.authoring.parameters import fill_settings, options
from bayesgrade.authoring.schema import read_assignment, read_entry
from bayesgrade.authoring.source import Source
from bayesgrade.errors import UserError
from bayesgrade.intake.submission import Submission, Text, Wanted
from bayesgrade.questions import grid
from bayesgrade.questions.answers import Unreadable
from bayesgrade.questions.answers.grids import read_grid
from bayesgrade.questions.work import Work
from bayesgrade.result import Verdict
from bayesgrade.suite import Question, Rules, Suite
from bayesref.mistakes import rover
from bayesref.mistakes import value_iteration as wrong
from bayesref.value_iteration import bellman_update, best_policy, rover_mdp, value_iteration
from support.rover_worlds import (
    CELLS,
    EPSILON,
    MISSIONS,
    REWARDS,
    SOLVED,
    TERRAIN,
    actions_of,
    utilities_of,
)

ROVER = read_assignment(shipped.ASSIGNMENTS / "rover")[0]
TABLES = fill_settings(
    ROVER.questions, {name: options(each).usual for name, each in ROVER.parameters.items()}
)
CODE = Question("rover_mdp", "function", "", 3, None, None)


def compiled(id, table):
    source = Source(Path("rover"), "", 1)
    return compile_question(id, read_entry(id, table, source), source)[0]


@cache
def part(id):
    return compiled(id, TABLES[id])


def marked(id, text, verdicts=()):
    question = part(id).question
    suite = Suite(
        "rover", "", Wanted(), Rules(), (CODE, *(part(id).question for id in "bcd")), None
    )
    handed_in = Submission(texts={"answers.txt": Text("answers.txt", f"{id}:\n{text}")})
    work = Work(suite, handed_in, None, verdicts=dict(verdicts))
    public, key = records.load(grid.Public, question.public), records.load(grid.Key, question.key)
    return grid.practise(question, public, work), grid.judge(question, public, key, work)


def score(id, text):
    return marked(id, text)[1].score


def lay_out(cell, label="", between="  "):
    rows = [label.format(y=y) + between.join(cell((x, y)) for x in range(4)) for y in (3, 2, 1, 0)]
    return "\n".join(rows)


def written(utilities, policy):
    return lay_out(lambda cell: f"{utilities[cell]:.3f} {policy[cell]}")


def first_actions(id):
    return {cell: best[0] for cell, best in actions_of(id).items()}


def run(id, build=rover_mdp, solve=value_iteration):
    success, gamma = MISSIONS[id]
    mdp = build(TERRAIN, success, REWARDS)
    utilities = solve(mdp, gamma, EPSILON)
    return mdp, utilities, best_policy(mdp, utilities)


def risky_remain(*rules):
    return rover.with_rule(rover.risky_remain, *rules)


U, POLICY = utilities_of("b"), first_actions("b")
NUMBERS, LETTERS = lay_out(lambda cell: f"{U[cell]:g}"), lay_out(POLICY.get)
WORDS = {"W": "left", "E": "East", "S": "down", "N": "north", "R": "stay"}
FRAME = pd.DataFrame([[f"{U[x, y]} {POLICY[x, y]}" for x in range(4)] for y in (3, 2, 1, 0)])


def both(cell):
    return f"{U[cell]} {POLICY[cell]}"


LAYOUTS = {
    "ties": SOLVED["b"],
    "ties with or": SOLVED["b"].replace("/", " or "),
    "ties with commas": SOLVED["b"].replace("/", ","),
    "lower case": SOLVED["b"].lower(),
    "one line": " / ".join(written(U, POLICY).splitlines()),
    "one labelled line": lay_out(both, "y={y} ").replace("\n", "; "),
    "y labels, with x below": lay_out(both, "y = {y}: ") + "\n x = 0 1 2 3",
    "y labels, bottom row first": "\n".join(lay_out(both, "y{y} ").splitlines()[::-1]),
    "bare labels": "  0 1 2 3\n" + lay_out(both, "{y} | "),
    "bare labels, bottom row first": "\n".join(lay_out(both, "{y} ").splitlines()[::-1]),
    "pandas": FRAME.to_string(),
    "csv": FRAME.to_csv(),
    "markdown": "| y\\x | x=0 | x=1 | x=2 | x=3 |\n|--|--|--|--|--|\n"
    + lay_out(both, "| {y} |", "|"),
    "action first": lay_out(lambda cell: f"{POLICY[cell]}({U[cell]})"),
    "no spaces": lay_out(lambda cell: f"{U[cell]}{POLICY[cell]}", between="\t"),
    "slashes": lay_out(lambda cell: f"{U[cell]}/{POLICY[cell]}"),
    "pointing to the action": lay_out(lambda cell: f"{U[cell]} -> {POLICY[cell]}"),
    "decimal commas": lay_out(both, between=";").replace(".", ","),
    "exponents": lay_out(lambda cell: f"{U[cell]:.5e} {POLICY[cell]}"),
    "arrows": SOLVED["b"].translate(str.maketrans("WESNR/", "←→↓↑· ")),
    "words": lay_out(lambda cell: f"{U[cell]} {WORDS[POLICY[cell]]}"),
    "two grids": f"Utilities:\n{NUMBERS}\n\nPolicy:\n{LETTERS}",
    "two grids, policy first": f"{LETTERS.replace(' ', '')}\n\n{NUMBERS}",
    "two grids, ASCII arrows": f"{NUMBERS}\n{LETTERS.translate(str.maketrans('WESNR', '<>v^.'))}",
    "two labelled grids": lay_out(lambda c: f"{U[c]:g}", "{y} ")
    + "\n"
    + lay_out(POLICY.get, "{y} "),
    "side by side": "\n".join(
        map(" | ".join, zip(NUMBERS.split("\n"), LETTERS.split("\n"), strict=True))
    ),
    "remarks": f"Pr=0.2, gamma=0.95, epsilon=1e-4\n{SOLVED['b']}\nBROKEN: 0\nIt took 270 sweeps",
    "lists": "\n".join(
        str([[each[x, y] for x in range(4)] for y in (3, 2, 1, 0)]) for each in (U, POLICY)
    ),
    "dicts": f"U = {run('b')[1]}\npolicy = {run('b')[2]}",
    "NumPy's dicts": ", ".join(f"{cell}: np.float64({U[cell]})" for cell in CELLS) + f"\n{POLICY}",
    "a cell a line": "\n".join(f"x={x}, y={y}: {both((x, y))}" for x, y in sorted(CELLS)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_of_the_right_grid_gets_full_marks(layout):
    practice, verdict = marked("b", LAYOUTS[layout])
    assert (practice.status, verdict) == ("read", Verdict(3))


@pytest.mark.parametrize("id", MISSIONS)
def test_the_model_answer_passes_and_the_other_missions_do_not(id):
    assert score(id, part(id).answer) == 3
    assert all(score(id, SOLVED[other]) < 2 for other in MISSIONS if other != id)


@pytest.mark.parametrize("id", "bc")
def test_all_eight_optimal_policies_pass(id):
    policies = [dict(zip(CELLS, each, strict=True)) for each in product(*actions_of(id).values())]
    assert [score(id, written(run(id)[1], policy)) for policy in policies] == [3] * 8


@pytest.mark.parametrize("id", MISSIONS)
def test_either_of_the_last_two_sweeps_passes_and_so_do_the_exact_values(id):
    mdp, before, policy = run(id)
    after = bellman_update(mdp, before, MISSIONS[id][1])
    assert [score(id, written(each, policy)) for each in (before, after)] == [3, 3]
    assert score(id, SOLVED[id]) == 3


def test_the_last_two_sweeps_of_d_round_differently_and_an_earlier_one_fails():
    mdp, before, policy = run("d")
    assert written(before, policy) != written(bellman_update(mdp, before, 0.1), policy)
    assert score("d", written(value_iteration(mdp, 0.1, 10 * EPSILON), policy)) < 3


def test_a_utility_on_a_boundary_rounds_either_way_and_no_further():
    tried = ["90.346", "90.347", "90.348", "90.349"]
    passes = [score("c", SOLVED["c"].replace("90.3475", each)) == 3 for each in tried]
    assert passes == [False, True, True, False]


@pytest.mark.parametrize("id", MISSIONS)
def test_every_action_that_is_not_best_loses_marks_however_close(id):
    public = records.load(grid.Public, part(id).question.public)
    solution = records.load(grid.Key, part(id).question.key).solution
    for (at, cell), action in product(enumerate(CELLS), "WESNR"):
        actions = (*solution.actions[:at], action, *solution.actions[at + 1 :])
        earned = grid.share(replace(solution.entries(), actions=actions), solution, public)
        assert (earned == 1) == (action in actions_of(id)[cell])


def test_an_in_place_sweep_cannot_be_seen_in_the_grid_but_shows_in_one_sweep():
    mdp, utilities, policy = run("b", solve=lambda *each: wrong.iterate(*each, wrong.in_place)[0])
    assert score("b", written(utilities, policy)) == 3
    start = dict.fromkeys(mdp.rewards, 0.0)
    assert wrong.in_place(mdp, start, 0.95) != bellman_update(mdp, start, 0.95)


def test_stopping_at_epsilon_itself_loses_the_utilities_and_is_named():
    _, utilities, policy = run(
        "b", solve=lambda mdp, g, e: value_iteration(mdp, g, e * g / (1 - g))
    )
    verdict = marked("b", written(utilities, policy))[1]
    assert verdict.score < 3 and verdict.mistakes == ("stopping-rule",)


def test_a_risky_remain_is_named_in_b_and_changes_nothing_in_c():
    verdict = marked("b", written(*run("b", risky_remain)[1:]))[1]
    assert 0 < verdict.score < 3 and verdict.mistakes == ("transition-rules",)
    assert score("c", written(*run("c", risky_remain)[1:])) == 3


def test_a_mistake_that_has_cost_marks_in_the_code_costs_nothing_more():
    text = written(*run("b", risky_remain)[1:])
    charged = marked("b", text, {"rover_mdp": Verdict(1, mistakes=("transition-rules",))})[1]
    assert charged.score == 3 and "rover_mdp" in charged.notes[0].text
    assert marked("b", text, {"rover_mdp": Verdict(0)})[1].score < 3


@pytest.mark.parametrize(
    "cell_at",
    [
        lambda x, y: (x, 3 - y),
        lambda x, y: (y, x),
        lambda x, y: (3 - y, x),
        lambda x, y: (3 - y, 3 - x),
    ],
)
def test_a_flipped_or_transposed_grid_is_named(cell_at):
    verdict = marked("b", lay_out(lambda cell: both(cell_at(*cell))))[1]
    assert verdict.score < 1.5 and verdict.mistakes == ("grid-coordinates",)


@pytest.mark.parametrize("id", MISSIONS)
def test_every_known_mistake_loses_marks_and_none_is_misnamed(id):
    verdicts = [(each.mistake, marked(id, each.answer)[1]) for each in part(id).attempts]
    assert all(
        verdict.score < 3 and verdict.mistakes in ((), (name,)) for name, verdict in verdicts
    )
    named = {name for name, verdict in verdicts if verdict.mistakes}
    assert named >= {"reward-timing", "transition-rules", "grid-coordinates"}


def test_heading_for_the_best_neighbour_is_named_from_the_actions():
    _, utilities, _ = run("b")
    heedless = best_policy(rover_mdp(TERRAIN, 1, REWARDS), utilities)
    assert marked("b", written(utilities, heedless))[1].mistakes == ("policy-best-neighbour",)


def test_a_slip_in_one_cell_costs_a_little_is_pointed_out_and_is_not_diagnosed():
    verdict = marked("b", written(U | {(2, 1): 21}, POLICY))[1]
    assert (verdict.score, verdict.mistakes) == (pytest.approx(2.85), ())
    note = verdict.notes[-1]
    assert re.search(r"\(2, 1\).*21\.0000.*20\.0000", note.text)
    assert [each.marked for each in note.exhibits] == [((2, 3),)] * 2
    assert note.reveals == "expected" and note.exhibits[1].rows[0][2] == "20.0000 ↓R"


@pytest.mark.parametrize("cell", ["20 R", "0 R", "95 E", "100 S", "nan N", "1e999 W/E/S/N/R"])
def test_the_same_entry_in_every_cell_earns_nothing(cell):
    assert score("b", lay_out(lambda _: cell)) == 0


@pytest.mark.parametrize(
    "text, earned, cause",
    [
        ("", 0, r"\bb\b"),
        ("see my write-up", 0, "utilit"),
        (NUMBERS, 1.5, "action"),
        (LETTERS, 1.5, "utilit"),
        (SOLVED["b"].rsplit("\n", 1)[0], 0, r"\b3\b"),
        (SOLVED["b"] * 2, 0, r"\b8\b"),
        (f"{NUMBERS}\n{LETTERS[:-1]}", 1.5, "R E E"),
        (f"{NUMBERS} 7\n{LETTERS}", 1.5, "number"),
        (lay_out(both, "y=1 "), 0, "y=3.*y=0"),
        (written(U, POLICY | {(1, 2): "C"}), 2.8125, r"\bC\b"),
        (written(U, POLICY | {(1, 2): ""}), 2.8125, "action"),
        (f"{U | {(4, 0): 1}}", 0, r"\(4, 0\)"),
    ],
)
def test_what_cannot_be_read_is_explained_and_the_rest_is_marked(text, earned, cause):
    practice, verdict = marked("b", text)
    assert practice.status == "unread" and re.search(cause, practice.notes[0].text)
    assert verdict.score == earned


def test_the_self_test_shows_the_grid_as_read_and_knows_no_answer():
    note = marked("b", written(dict.fromkeys(CELLS, -1.5), dict.fromkeys(CELLS, "N")))[0].notes[0]
    assert note.exhibits[0].rows[0] == ("y=3", *["-1.5000 ↑"] * 4)
    assert part("b").question.public == part("d").question.public


@given(
    st.lists(st.sampled_from([*"0123.,-/\n Nv→(y=)x", "y=1", "(1, 0)", "2.5 ", "or"]), max_size=30)
)
def test_any_text_is_a_whole_grid_or_has_a_stated_problem(pieces):
    try:
        readings = read_grid("".join(pieces), 2, 2)
    except Unreadable as error:
        assert str(error)
        return
    for each in readings:
        assert len(each.utilities) in (0, 4) and len(each.actions) in (0, 4)
        assert each.problem or (each.utilities and each.actions)


def test_a_world_need_not_be_square():
    made = compiled("b", TABLES["d"] | {"terrain": ["f f c", "r f f"]})
    (entries,) = read_grid(made.answer, 3, 2)
    assert (entries.utilities[2], entries.actions[:3]) == (5.5556, ("S", "E", "R"))


@pytest.mark.parametrize(
    "change, cause",
    [
        ({"terrain": ["FF", "F"]}, "terrain.*12"),
        ({"terrain": ["FX"]}, r"\bX\b"),
        ({"rewards": {"F": 0, "R": 1}}, r"rewards.*\bC\b"),
        ({"rewards": {"F": 0, "R": 0, "C": 1e-9}}, "utility.*3 decimal places"),
        ({"gamma": 1}, "gamma"),
        ({"success": 20}, "success"),
    ],
)
def test_a_faulty_question_is_refused_with_its_cause(change, cause):
    with pytest.raises(UserError, match=cause):
        compiled("b", TABLES["b"] | change)
