"""Wrong work does not earn marks."""

from copy import replace
from math import inf, nan

import pytest

from bayesgrade.traces.checker import check_trace
from bayesgrade.values import Table
from support.messages import missing
from support.worked_traces import (
    ARIA,
    PARTS,
    A,
    B,
    Block,
    Layout,
    Solver,
    contract,
    cpt,
    normalized,
    over_aria,
    pose,
    scaled,
    trace,
    with_cell,
)

show = Layout().show


def share_with(number):
    return over_aria(lambda part: check_trace(trace(part, Layout(number)), part).share)


def test_one_minus_p_in_every_cell_earns_next_to_nothing():
    assert share_with(lambda p: f"{1 - p:.6f}") <= 0.1


@pytest.mark.parametrize("text", ["0", "0.000", "0.5", "1", "nan", "inf", "-0.5", "1e999"])
def test_the_same_number_everywhere_earns_nothing(text):
    assert share_with(lambda _: text) == 0


def test_one_decimal_place_is_not_enough():
    assert share_with("{:.1f}".format) < 0.2
    assert "decimal places" in check_trace(trace(A, Layout("{:.1f}".format)), A).notes[0].text


def test_multiplying_everything_first_gets_at_most_60_percent():
    assert over_aria(lambda x: check_trace(trace(x, mistake="full-joint"), x).share) <= 0.6


def test_correct_arithmetic_on_invented_tables_earns_nothing():
    invented = [cpt(x.variables[0], x.variables[1:], [0.37] * (len(x.cells) // 2)) for x in ARIA]
    for part in PARTS:
        checked = check_trace(trace(replace(part, tables=tuple(invented))), part)
        assert (checked.share, checked.valid_steps) == (0, 0)


def test_a_memorised_trace_has_no_valid_step_on_another_network():
    renamed = [replace(x, variables=tuple(f"{name}2" for name in x.variables)) for x in ARIA]
    other = replace(A, tables=tuple(renamed), answer=replace(A.answer, variables=("AH2",)))
    checked = check_trace(trace(A), replace(other, query=("AH2",), order=()))
    assert (checked.share, checked.valid_steps) == (0, 0)


def test_repeating_a_step_neither_earns_nor_costs():
    blocks = Solver().solve(B)
    assert check_trace(show(blocks[:1] * 50), B) == check_trace(show(blocks[:1]), B)
    twice = [block for block in blocks for _ in range(2)]
    assert check_trace(show(twice + blocks[:6]), B).share == 1.0


def test_printing_every_candidate_for_a_step_does_not_earn_it():
    blocks = Solver().solve(B)
    guesses = [replace(blocks[6], result=with_cell(blocks[6].result, 0, x / 7)) for x in range(7)]
    for printed in (blocks[:6] + guesses + blocks[6:], blocks[:7] + guesses + blocks[7:]):
        assert check_trace(show(printed), B).stages["eliminations"] == 0.8


def test_printing_every_candidate_for_the_answer_does_not_earn_it():
    blocks = Solver().solve(B)
    answers = [Table(("AS",), (2,), (1 - x / 1000, x / 1000)) for x in range(70, 100)]
    guesses = [replace(blocks[-1], result=answer) for answer in answers]
    assert check_trace(show(blocks[:-1] + guesses), B).stages["final"] == 0

    def guess(answer):
        return trace(B, tamper=lambda at, table: answer if at == len(blocks) - 2 else table)

    assert check_trace("".join(map(guess, answers)), B).stages["final"] == 0


@pytest.mark.parametrize("part", PARTS)
def test_the_answer_with_no_working_earns_nothing(part):
    forged = Block("Normalize:", (part.answer,), part.answer)
    assert check_trace(show([forged, forged]), part, returned=part.answer).share == 0
    leap = Block("Multiplying:", part.tables, part.answer)
    assert check_trace(show([leap, forged]), part).share == 0
    assert check_trace("", part, returned=part.answer).share == 0


def test_the_true_answer_pasted_after_a_slip_does_not_follow():
    blocks = Solver(tamper=lambda at, x: with_cell(x, 0, 0.9) if at == 8 else x).solve(B)
    blocks[-1] = replace(blocks[-1], result=B.answer)
    assert check_trace(show(blocks), B).stages["final"] == 0


@pytest.mark.parametrize("by", [0, nan, inf, -1, 1e-9])
def test_rescaling_to_nothing_is_wrong_and_earns_nothing_after(by):
    printed = trace(A, tamper=lambda at, table: scaled(table, by) if at < 3 else table)
    checked = check_trace(printed, A)
    assert checked.notes[0].text.startswith("Step 1 ")
    assert checked.share < 0.15


def test_multiplying_by_an_invented_tiny_constant_does_not_excuse_zeros():
    tiny = Table((), (), (1e-9,))
    shrinks = [Block("Multiplying:", (tiny, table), scaled(table, 0)) for table in ARIA]
    zeros = Solver().solve(replace(A, tables=tuple(scaled(table, 0) for table in ARIA)))
    assert check_trace(show(shrinks + zeros), A).share == 0


def test_a_run_of_idle_steps_cannot_walk_a_number_away():
    def prior(p):
        return cpt("AS", [], [p])

    walk = [
        Block("Normalize:", (prior(x / 1e4),), prior((x + 4) / 1e4)) for x in range(500, 900, 4)
    ]
    rest = Solver().solve(replace(A, tables=(*ARIA[:2], prior(0.09), *ARIA[3:])))
    assert check_trace(Layout("{:.4g}".format).show(walk + rest), A).share < 0.7


def test_a_zero_is_right_only_where_the_value_rounds_to_zero():
    rare = pose((cpt("A", [], [0.5]), cpt("B", ["A"], [0.0008, 0.0008])), ["B"], ["A"], {})
    printed = trace(rare, Layout("{:.3f}".format))
    assert check_trace(printed, rare).share == 1.0
    zero = printed.replace("0.999\n1  1  0.001", "0.999\n1  1  0.000")
    assert not missing(check_trace(zero, rare).notes[0].text, "0.000", 0.0008)


def test_a_table_multiplied_in_twice_is_wrong():
    blocks = Solver().solve(B)
    joint, prior = blocks[-2].result, ARIA[2]
    again = Block("Multiplying:", (joint, prior), contract([joint, prior]))
    last = Block("Normalize:", (again.result,), normalized(again.result))
    checked = check_trace(show([*blocks[:-1], again, last]), B)
    assert not missing(checked.notes[0].text, f"Step {len(blocks)}", "twice")
    assert checked.stages["final"] == 0


def test_restricting_to_the_wrong_value_is_named():
    checked = check_trace(trace(replace(B, evidence={"AH": 0, "M": 1})), B)
    assert not missing(checked.notes[0].text, "AH = 0", "AH = 1")
    assert checked.stages["final"] == 0


def test_a_restriction_that_keeps_its_column_costs_that_step_alone():
    printed = trace(B).replace("Result:\n  Prob\n0  0.035714", "Result:\nM Prob\n1 0.035714", 1)
    checked = check_trace(printed, B)
    assert not missing(checked.notes[0].text, "column", "M")
    assert checked.stages == {"evidence": 0.75, "eliminations": 1.0, "product": 1.0, "final": 1.0}


def test_an_own_network_with_no_arcs_is_measured_against_the_true_one():
    own = tuple(cpt(table.variables[0], [], [0.5]) for table in ARIA)
    printed = trace(replace(B, tables=own))
    assert check_trace(printed, B, by_hand=True, own_tables=own).share < 0.35
