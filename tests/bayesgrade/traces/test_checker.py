"""Right work keeps its marks, and feedback says where wrong work goes wrong."""

import json
import random
import struct
from copy import replace

import numpy as np
import pandas as pd
import pytest

from bayesgrade import records
from bayesgrade.traces.checker import Problem, Weights, check_trace
from bayesgrade.values import Table
from bayeskit import Factor
from bayesref.variable_elimination import inference
from support.messages import missing
from support.worked_traces import (
    ARIA,
    HOLMES,
    PARTS,
    A,
    B,
    Block,
    C,
    D,
    Layout,
    Solver,
    cpt,
    over_aria,
    pose,
    random_problem,
    scaled,
    trace,
    with_cell,
)

THREE_PLACES = Layout("{:.3f}".format)
PAIR = pose((cpt("Rain", [], [0.2]), cpt("Wet", ["Rain"], [0.3, 0.9])), ["Rain"], [], {"Wet": 1})
BY_HAND = """\
# Question 2

1. restrict f2 to wet=T

| wet | rain | P(wet|rain) |
|---|---|---|
| T | T | .9 |
| F | T | .1 |
| T | F | .3 |
| F | F | .7 |

result

rain\tp
t\t0,9
f\t0,3

2. now multiply f1 and f3
f1(rain)
rain  prob
true  1/5
false 4/5
f3(rain)
rain  prob
true  0.9
false 0.3
rain  prob
true  0.2 x 0.9 = 0.18
false 0.8 x 0.3 = 0.24

3. normalise
rain  prob
1  0.18
0  0.24
=>
rain  prob
1  0.429
0  0.571
So the answer is 0.429.
"""


def as_factor(table):
    return Factor(table.variables, np.reshape(table.cells, table.shape))


@pytest.mark.parametrize(
    "problem", [*PARTS, HOLMES, *map(random_problem, map(random.Random, range(30)))]
)
def test_the_model_solution_gets_full_marks(problem, capsys):
    factors = [as_factor(table) for table in problem.tables]
    inference(factors, list(problem.query), list(problem.order), problem.evidence)
    checked = check_trace(capsys.readouterr().out, problem)
    assert (checked.share, checked.notes) == (1.0, ())


def test_the_fixtures_are_the_course_problems():
    answers = [round(part.answer.cells[1], 6) for part in (*PARTS, HOLMES)]
    assert answers == [0.073070, 0.085941, 0.360667, 0.338440, 0.001597]


def test_a_problem_is_stored_as_json():
    problem = replace(B, decimals=4, weights=Weights(1, 2, 3, 4))
    assert records.load(Problem, json.loads(json.dumps(records.dump(problem)))) == problem


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_trace_typed_by_hand_gets_full_marks(newline):
    checked = check_trace(BY_HAND.replace("\n", newline), PAIR, by_hand=True)
    assert (checked.share, checked.valid_steps) == (1.0, 2)


@pytest.mark.parametrize("problem", PARTS)
@pytest.mark.parametrize("choice", ["drop_constants", "prune", "at_once", "rescale", "idle_steps"])
def test_free_choices_cost_nothing_even_at_three_places(problem, choice):
    printed = trace(problem, THREE_PLACES, rng=random.Random(1), **{choice: True})
    assert check_trace(printed, problem).share == 1.0


@pytest.mark.parametrize(("problem", "pairings"), [(A, 9), (B, 15), (C, 15), (D, 105)])
def test_many_ways_to_pair_the_multiplications_all_pass(problem, pairings):
    for seed in range(pairings):
        assert check_trace(trace(problem, rng=random.Random(seed)), problem).share == 1.0


def test_a_final_product_that_rounds_to_nearly_nothing_is_still_right():
    printed = trace(D, THREE_PLACES)
    assert "Normalize:\n  AS  Prob\n0  0  0.001\n1  1  0.000\n" in printed
    assert check_trace(printed, D).share == 1.0


@pytest.mark.parametrize("nudge", [1e-12, -1e-12])
def test_a_value_on_a_boundary_may_round_either_way(nudge):
    assert "0.227500" in trace(A)
    assert check_trace(trace(A, Layout(lambda x: f"{abs(x + nudge):.3f}")), A).share == 1.0


def test_normalizing_is_judged_on_the_digits_that_were_not_printed():
    printed = trace(HOLMES)
    assert "0.000030" in printed and "0.019055" in printed and "0.001597" in printed
    assert check_trace(printed, HOLMES).share == 1.0


def test_the_holmes_printout_fits_into_a_whole_trace(shared):
    given = (shared / "problems" / "printout.txt").read_text().split("-" * 14 + "\n")
    ordered = replace(HOLMES, tables=tuple(HOLMES.tables[at] for at in (1, 2, 0, 3, 4, 5)))
    mine = [Layout().show([block]) for block in Solver().solve(ordered)]
    mine[0], mine[4], mine[5], mine[-1] = given[:4]
    assert check_trace("".join(mine), HOLMES).share == 1.0


def test_work_that_goes_on_from_its_rounded_numbers_is_right():
    def rounded(_, table):
        return replace(table, cells=tuple(round(cell, 3) for cell in table.cells))

    start = replace(A, tables=tuple(rounded(0, table) for table in ARIA))
    printed = trace(start, Layout(str), tamper=rounded)
    assert "0.036" in printed
    # The roundings add up to an answer of 0.072, where 0.073 is true.
    checked = check_trace(printed, A, by_hand=True)
    assert checked.stages == {"eliminations": 1.0, "final": 0.0}
    assert not missing(checked.notes[0].text, 0.072) and "0.07307" in checked.notes[0].text


def test_single_precision_printed_in_full_is_right():
    layout = Layout(lambda x: repr(struct.unpack("f", struct.pack("f", x))[0]))
    assert over_aria(lambda part: check_trace(trace(part, layout), part).share) == 1.0


class Frames(Layout):
    def table(self, table):
        if not table.variables and not self.labels:
            return str(pd.DataFrame(columns=["Prob"]))
        return str(as_factor(table).to_frame())


@pytest.mark.parametrize("keeps_constants", [True, False])
def test_dataframes_are_read_and_an_empty_one_is_a_constant(keeps_constants):
    assert check_trace(trace(D, Frames(labels=keeps_constants)), D).share == 1.0


def test_one_shortened_table_costs_its_step_and_gets_advice():
    first = Layout().show(Solver().solve(B)[:1])
    shortened = first.replace(first.splitlines()[5], ".. .. .. .. .. ...")
    checked = check_trace(trace(B).replace(first, shortened), B)
    assert "print(frame.to_string())" in checked.notes[0].text
    assert checked.stages == {"evidence": 2 / 3, "eliminations": 1.0, "product": 1.0, "final": 1.0}


@pytest.mark.parametrize("by", [10, 0.5, 28])
def test_a_sum_may_be_rescaled_without_a_word(by):
    printed = trace(B, tamper=lambda at, table: scaled(table, by) if at == 6 else table)
    assert check_trace(printed, B).share == 1.0


def test_a_product_may_start_from_one():
    blocks = Solver().solve(B)
    first = blocks[5].inputs[0]
    blocks.insert(5, Block("Multiplying:", (Table((), (), (1.0,)), first), first))
    assert check_trace(Layout().show(blocks), B).share == 1.0


def test_several_restrictions_or_a_product_and_its_sum_may_share_a_step():
    blocks = Solver().solve(B)
    both = Block("Restricted to AH = 1, M = 1", blocks[0].inputs, blocks[1].result)
    fused = Block("Multiply and sum out NA", blocks[5].inputs, blocks[6].result)
    assert check_trace(Layout().show([both, *blocks[2:5], fused, *blocks[7:]]), B).share == 1.0


@pytest.mark.parametrize("problem", PARTS)
def test_each_query_is_found_among_several(problem):
    without_normalize = Layout().show(Solver().solve(A)[:-1])
    printed = trace(HOLMES) + without_normalize + "".join(map(trace, PARTS[1:]))
    assert check_trace(printed, problem).share == 1.0


def test_a_slip_is_marked_the_same_among_several_queries():
    slipped = trace(C, tamper=lambda at, table: with_cell(table, 0, 0.5) if at == 6 else table)
    among = check_trace(trace(A) + trace(B) + slipped + trace(D), C)
    assert among.stages == check_trace(slipped, C).stages


def test_normalize_may_be_left_out_only_where_it_changes_nothing():
    def without(problem):
        printed = Layout().show(Solver().solve(problem)[:-1])
        return check_trace(printed, problem, returned=problem.answer)

    assert without(A).share == 1.0
    assert without(B).share == 0.8
    assert "Normalize:" in without(B).notes[0].text


def test_the_returned_value_stands_in_when_there_is_nothing_to_print():
    root = pose(PAIR.tables, ["Rain"], ["Wet"], {})
    assert check_trace("", root, returned=root.answer).share == 1.0
    assert check_trace("", root, returned=PAIR.answer).share == 0.0
    assert check_trace("", root).share == 0.0


def test_names_that_differ_only_in_case_stay_apart():
    problem = pose((cpt("a", [], [0.2]), cpt("A", ["a"], [0.3, 0.9])), ["A"], ["a"], {})
    assert check_trace(trace(problem), problem).share == 1.0


def test_the_first_wrong_step_is_named_with_its_row_and_both_values():
    checked = check_trace(BY_HAND.replace("= 0.24", "= 0.42"), PAIR)
    assert not missing(checked.notes[0].text, "Step 2", "line 18", "Rain=0", 0.42, 0.24)
    excerpt = checked.notes[0].exhibits[0]
    assert excerpt.lines[excerpt.marked - excerpt.first] == "false 0.8 x 0.3 = 0.42"
    assert checked.stages == {"evidence": 1.0, "product": 0.0, "final": 1.0}


@pytest.mark.parametrize("problem", [A, B])
def test_a_slip_costs_the_same_with_or_without_pruning(problem):
    def share(**choices):
        last_sum = max(
            at for at, x in enumerate(Solver(**choices).solve(problem)) if "Sumout" in x.heading
        )
        choices["tamper"] = lambda at, x: with_cell(x, 0, 0.5) if at == last_sum else x
        return check_trace(trace(problem, **choices), problem).share

    assert share() == share(prune=True, drop_constants=True) < 1


@pytest.mark.parametrize("at_once", [False, True])
def test_one_slip_in_every_part_keeps_most_of_the_marks_wherever_it_is(at_once):
    def worst(problem):
        def share(step, cell):
            def tamper(at, table):
                return (
                    with_cell(table, cell, table.cells[cell] * 1.3 + 0.02) if at == step else table
                )

            return check_trace(trace(problem, tamper=tamper, at_once=at_once), problem).share

        blocks = Solver(at_once=at_once).solve(problem)
        shares = [
            share(at, x) for at, each in enumerate(blocks) for x in range(len(each.result.cells))
        ]
        assert max(shares) < 1
        return min(shares)

    assert over_aria(worst) >= 0.65


def test_a_miscopied_starting_table_costs_one_step_and_the_answer():
    start = replace(B, tables=(*ARIA[:4], cpt("NA", [], [0.7]), ARIA[5]))
    checked = check_trace(trace(start), B)
    assert checked.share == pytest.approx(0.7)
    assert not missing(checked.notes[0].text, "0.300000", 0.7)


def test_a_hand_trace_from_the_students_own_network_keeps_its_method_marks():
    own = (*ARIA[:2], cpt("as", [], [0.5]), ARIA[3], cpt("NA", [], [0.7]), ARIA[5])
    printed = trace(replace(B, tables=(*own[:2], cpt("AS", [], [0.5]), *own[3:])))
    checked = check_trace(printed, B, by_hand=True, own_tables=own)
    assert checked.stages == {"evidence": 1.0, "eliminations": 1.0, "product": 1.0, "final": 0.0}
    assert check_trace(trace(B), B, by_hand=True, own_tables=own).share == 1.0
    assert check_trace(printed, B, own_tables=own).share < checked.share


def test_unprinted_steps_lose_only_their_own_marks():
    blocks = [block for block in Solver().solve(B) if "Restricted" not in block.heading]
    checked = check_trace(Layout().show(blocks), B)
    assert checked.stages == {"evidence": 0.0, "eliminations": 1.0, "product": 1.0, "final": 1.0}
    assert not missing(checked.notes[0].text, "Step 2", "restricting M")
    assert checked.mistakes == ()


def test_an_unfinished_trace_earns_its_steps_and_lists_the_rest():
    checked = check_trace(Layout().show(Solver().solve(B)[:7]), B)
    assert checked.stages == {"evidence": 1.0, "eliminations": 0.5, "product": 0.0, "final": 0.0}
    assert not missing(checked.notes[0].text, "NH")
    assert checked.mistakes == ()


@pytest.mark.parametrize(
    "mistake",
    ["evidence-late", "full-joint", "sum-before-multiply", "evidence-ignored", "evidence-partial"],
)
@pytest.mark.parametrize("problem", [B, C, D])
def test_a_known_mistake_is_named_alone(problem, mistake):
    checked = check_trace(trace(problem, mistake=mistake), problem)
    assert checked.mistakes == (mistake,)
    assert checked.share < 0.9 and checked.notes


def test_no_mistake_is_ever_misnamed():
    rng = random.Random(5)
    for mistake in ["evidence-late", "full-joint", "sum-before-multiply", "evidence-ignored"] * 40:
        problem = random_problem(rng)
        checked = check_trace(trace(problem, rng=rng, mistake=mistake), problem)
        assert set(checked.mistakes) <= {mistake}


@pytest.mark.parametrize("order", [("NA", "AB", "NH"), ("AB", "NH", "NA")])
def test_another_order_loses_only_elimination_marks_and_gets_no_hint(order):
    checked = check_trace(trace(replace(B, order=order)), B)
    assert [stage for stage, share in checked.stages.items() if share < 1] == ["eliminations"]
    assert "order" in checked.notes[0].text
    assert checked.mistakes == ()


@pytest.mark.parametrize(
    "between",
    [
        "Factors left after summing out:\nAS M Prob\n1 1 0.5\n0 1 0.5\nAS Prob\n1 0.05\n0 0.95",
        "Now multiplying these\nM Prob\n1 0.1\n0 0.9\nAS Prob\n1 0.05\n0 0.95\nAS M Prob\n1 1 0.5",
    ],
)
def test_a_banner_over_a_list_of_factors_costs_nothing(between):
    printed = trace(B).replace("Normalize", f"{between}\nNormalize")
    assert printed != trace(B) and check_trace(printed, B).share == 1


@pytest.mark.parametrize(
    ("between", "result"),
    [
        ("multiplied by\n", "Result:"),
        ("", "Product:"),
        ("multiplied by\n", "After multiplying:"),
        ("", "Result:\nf3, the product"),
        ("", "Result 2:"),
    ],
)
def test_words_inside_a_step_do_not_cut_it_in_two(between, result):
    def shown(block):
        if len(block.inputs) == 1:
            return Layout().show([block])
        first, second, product = map(Layout().table, (*block.inputs, block.result))
        return f"{block.heading}\n{first}\n{between}{second}\n{result}\n{product}\n"

    printed = "".join(map(shown, Solver().solve(B)))
    assert check_trace(printed, B).share == 1
    assert check_trace(printed.replace("0.050000", "0.070000"), B).share < 1


def test_an_answer_that_only_rounding_spoilt_is_told_so():
    def rounded(_, table):
        return replace(table, cells=tuple(round(cell, 4) for cell in table.cells))

    checked = check_trace(trace(C, Layout("{:.4f}".format), tamper=rounded), C)
    assert checked.share == 0.8 and "rounding" in checked.notes[-1].text
    slipped = check_trace(trace(C).replace("0.050000", "0.070000"), C)
    assert not any("rounding" in note.text for note in slipped.notes)
