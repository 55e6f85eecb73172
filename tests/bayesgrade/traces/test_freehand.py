"""Steps that name their inputs are read rightly or reported, and are still a proof."""

import random
import subprocess
import sys
from copy import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgrade.authoring.trace_format import SHORT_TRACE
from bayesgrade.traces.checker import check_trace
from bayesgrade.traces.reader import faults, fullest, has_block, last_table
from support.freehand_traces import HEADINGS, Freehand, random_style
from support.worked_traces import (
    ARIA,
    HOLMES,
    PARTS,
    A,
    B,
    C,
    Layout,
    Solver,
    cpt,
    pose,
    random_layout,
    trace,
    with_cell,
)

seeds = st.integers(0, 2**32)
CHOICES = ("drop_constants", "prune", "at_once", "rescale")
CHAIN = pose(
    (cpt("X", [], [0.2]), cpt("Y", ["X"], [0.3, 0.9]), cpt("Z", ["Y"], [0.1, 0.5])),
    ["X"],
    ["Y"],
    {"Z": 1},
)
PARTS_OF_A_TRACE = {
    "restrict": "f1(Y) = restrict P(Z | Y) to Z = 1\nY Prob\n1 0.5\n0 0.1",
    "sum": "f2(X) = sum out Y from P(Y | X) * f1\nX Prob\n1 0.46\n0 0.22",
    "multiply": "f3(X) = multiply P(X), f2\nX Prob\n1 0.092\n0 0.176",
    "normalize": "f4(X) = normalize f3\nX Prob\n1 0.343\n0 0.657",
}


def chain(**parts):
    return "\n\n".join((PARTS_OF_A_TRACE | parts).values())


def by_hand(written, problem=CHAIN, **more):
    return check_trace(written, problem, by_hand=True, **more)


def doubted(written):
    """The text of each line that is not read for certain."""
    return [written.splitlines()[line - 1] for line, _ in faults(fullest(written))]


@settings(max_examples=120)
@given(seeds)
def test_a_valid_trace_in_any_style_gets_full_marks_and_no_warning(seed):
    rng = random.Random(seed)
    problem = rng.choice([*PARTS, HOLMES])
    blocks = Solver(rng, **{name: rng.random() < 0.3 for name in CHOICES}).solve(problem)
    written = random_style(rng).show(problem, blocks)
    assert (by_hand(written, problem).share, doubted(written)) == (1.0, [])


@settings(max_examples=120)
@given(seeds)
def test_any_one_corrupt_cell_is_caught_at_its_step_in_any_style(seed):
    rng = random.Random(seed)
    problem = rng.choice(PARTS)
    count = len(Solver().solve(problem))
    at, cell, by = rng.randrange(count), rng.randrange(32), rng.choice([0.0011, 0.013, 0.37])

    def tamper(index, table):
        place = cell % len(table.cells)
        return with_cell(table, place, table.cells[place] + by) if index == at else table

    written = random_style(rng).show(problem, Solver(rng, tamper=tamper).solve(problem))
    checked = by_hand(written, problem)
    assert 0.5 < checked.share < 1
    assert checked.notes[0].text.startswith(f"Step {at + 1} (")


@settings(max_examples=40)
@given(seeds)
def test_steps_that_print_their_inputs_get_no_warning(seed):
    rng = random.Random(seed)
    assert doubted(trace(rng.choice(PARTS), random_layout(rng), rng=rng)) == []


@settings(max_examples=120)
@given(seeds)
def test_a_damaged_trace_never_crashes_and_never_loses_marks_without_a_note(seed):
    rng = random.Random(seed)
    lines = random_style(rng).show(B, Solver(rng).solve(B)).splitlines()
    junk = [*"()[]<>{}=:|,*Σα-", "f1", "P(", "nan", "1e999", "1/0", "7", "->", "Result:", "sum", ""]
    for _ in range(rng.randint(1, 10)):
        at, other = rng.randrange(len(lines)), rng.choice(lines)
        cut = rng.randint(0, len(lines[at]))
        spoilt = lines[at][:cut] + rng.choice(junk) + lines[at][cut + rng.randint(0, 3) :]
        lines[at : at + 1] = rng.choice([[], [other], [spoilt], [spoilt], [f"{lines[at]} {other}"]])
    checked = by_hand("\n".join(lines), B, own_tables=B.tables[1:])
    assert checked.share == 1 or (0 <= checked.share < 1 and checked.notes)


@pytest.mark.parametrize(
    ("part", "written"),
    [
        ("restrict", "f1(Y) = P(Z=T | Y): T -> 0.5, F -> 0.1"),
        ("restrict", "Let f0 = P(Z | Y).\nf0 -> f1(Y), as Z=1: Y=1: 0.5, Y=0: 0.1"),
        ("restrict", "Evidence: Z = 1\n\nf1(Y)\nY Value\n1 0.5\n0 0.1"),
        ("restrict", "f1(Y) = P(Z=1 | Y)"),
        (
            "restrict",
            "f0(Z, Y)\nZ Y\n1 1 .5\n1 0 .1\n0 1 .5\n0 0 .9\nRestrict f0 to Z=1, giving f1",
        ),
        ("sum", "f9 = P(Y|X) × f1\nf2(X) = Σ_Y f9\nx 0.46\n¬x 0.22"),
        (
            "sum",
            "Eliminate Y: f2(X)\nf2(T) = 0.9(0.5) + 0.1(0.1)\nf2(F) = 0.3*0.5 + 0.7*0.1 = 0.22",
        ),
        (
            "sum",
            "Eliminating Y\nX Y P\n1 1 .45\n1 0 .01\n0 1 0.15\n0 0 0.07\nf2(X)\nX P\n1 .46\n0 .22",
        ),
        (
            "multiply",
            "Product of P(X) and f2 (f1 is used up):\nX | f2 | f3\n1|.46|.092\n0|.22|.176",
        ),
        *(
            ("restrict", f"Restrict Z=1: f1(Y) = Y=1: 0.5, Y=0: 0.1{remark}")
            for remark in (
                ", and no table becomes a constant",
                " (there are no scalars)",
                "\nRestrict P(V) and P(W): the constants 0.25 and 0.75 cancel.",
            )
        ),
        ("multiply", "P(X) * f2 = f3(X)\nX=1    X=0\n0.092  0.176"),
        ("multiply", "MULTIPLY\nInputs: F2, P(X)\nOutput: F3(X)\nX,Prob\n1,0.092\n0,0.176"),
        ("multiply", "Times the prior:\nX P\n1 0.2\n0 0.8\nResult:\nX P\n1 0.092\n0 0.176"),
        ("multiply", "prior = P(X)\nf3 = prior * f2\nX=0 -> 0.176\nX=1 -> 0.092"),
        ("multiply", "Multiply by P(X):\nX: T 0.092, F 0.176"),
        (
            "sum",
            "f5 = P(Y|X) * f1\n    Y\nX  T  F\nT .45 .01\nF .15 .07\nAdd up Y: X: T .46, F .22",
        ),
        ("sum", "f5 = P(Y|X) * f1\nX\\Y 1 0\n1 .45 .01\n0 .15 .07\nSum Y out: X=1 .46, X=0 .22"),
        ("sum", "product(P(Y|X), f1) = f5\nf5(X,Y): [[.07 .15]\n [.01 .45]]\nΣ_Y f5 = [.22 .46]"),
        ("normalize", "Total = 0.268\nP(X=1 | Z=1) = 0.092 / 0.268 = 0.343"),
        (
            "normalize",
            "Normalizing constant: 0.268\nNormalized:\nP(x | z) = .343\nP(¬x | z) = .657",
        ),
        ("normalize", "Normalise f3: X=1: 34.3%, X=0: 65.7%\nSo it is about 34%.\nStudent 2071234"),
    ],
)
def test_a_step_may_be_written_in_many_ways(part, written):
    written = chain(**{part: written})
    assert (by_hand(written).share, doubted(written)) == (1.0, [])


@pytest.mark.parametrize(
    ("part", "written", "line"),
    [
        ("sum", "Summing out Y leaves 0.46 when it holds, and else 0.22.", 0),
        ("sum", "f2(X) = sum out Y from P(Y | X) * f1\nhigh is 0.46\nlow is 0.22", 0),
        ("sum", "f2(X) = sum out Y from P(Y | X) * f1\nX Prob\n1 0.46\n0 about .22", 1),
        ("sum", "Summing out Y leaves the constants 0.46 and 0.22.", 0),
        ("sum", "and so f2(X) is\nX Prob\n1 0.46\n0 0.22", 1),
        ("sum", "f2(X) = sum out Y from P(Y | X) * f1", 0),
        ("multiply", "f3(X) = P(X) Σ_Y P(Y | X) f1\nX Prob\n1 0.092\n0 0.176", 0),
    ],
)
def test_a_step_that_is_not_read_is_named_and_no_step_is_accused(part, written, line):
    whole = chain(**{part: written})
    assert doubted(whole)[0] == written.splitlines()[line]
    checked = by_hand(whole)
    (note,) = checked.notes
    excerpt = note.exhibits[0]
    assert excerpt.lines[excerpt.marked - excerpt.first] == written.splitlines()[line]
    assert (checked.stages["evidence"], checked.stages["final"]) == (1, 1)
    assert checked.share < 1 and not checked.mistakes


def test_two_different_answers_are_not_chosen_between():
    written = f"{chain()}\nSo P(X=1 | Z=1) = 0.657"
    assert doubted(written) == ["So P(X=1 | Z=1) = 0.657"]


@pytest.mark.parametrize(("answer", "share"), [("0.343", 0.2), ("0.657", 0)])
def test_results_with_no_steps_earn_only_the_final_factor(answer, share):
    tables = [text.partition("\n")[2] for text in PARTS_OF_A_TRACE.values()][:-1]
    written = "\n\n".join([*tables, f"P(X=1 | Z=1) = {answer}"])
    assert by_hand(written).share == pytest.approx(share)
    assert check_trace(written, CHAIN).share == 0


def test_a_lone_vector_is_not_two_guesses():
    assert by_hand("P(X | z) = <0.343, 0.657>").share == 0
    assert by_hand("True first.\nP(X | z) = <0.343, 0.657>").share == pytest.approx(0.2)


def test_every_vector_is_read_in_the_same_order():
    written = Freehand(tables="vector").show(B, Solver().solve(B))
    first, second = written.split()[-2:]
    swapped = written.replace(f"{first} {second}", f"[{second[:-1]}, {first[1:-1]}]")
    assert by_hand(swapped, B).stages["final"] == 0


def test_a_step_that_names_the_wrong_input_is_wrong():
    checked = by_hand(chain().replace("normalize f3", "normalize f2"))
    assert checked.share < 1 and checked.notes[0].text.startswith("Step 4 (")
    other_variables = chain().replace("multiply P(X), f2", "multiply P(X), f1")
    assert by_hand(other_variables).share < 1
    assert doubted(other_variables) == ["f3(X) = multiply P(X), f1"]


@pytest.mark.parametrize("naming", ["numbers and variables", "variables", "never listed"])
def test_a_step_that_is_left_out_loses_only_its_own_marks(naming):
    steps = Freehand(naming=naming).show(C, Solver().solve(C)).split("\n\n")
    product = next(at for at, step in enumerate(steps) if "multiply" in step)
    checked = by_hand("\n\n".join(steps[:product] + steps[product + 1 :]), C)
    assert checked.stages == {"evidence": 1, "eliminations": 0.75, "product": 1, "final": 1}


@pytest.mark.parametrize("headings", HEADINGS)
@pytest.mark.parametrize(
    "mistake", ["evidence-late", "full-joint", "sum-before-multiply", "evidence-ignored"]
)
def test_a_wrong_method_earns_what_it_does_with_its_inputs_printed(mistake, headings):
    blocks = Solver(mistake=mistake).solve(C)
    short = by_hand(Freehand(headings).show(C, blocks), C)
    long = by_hand(Layout().show(blocks), C)
    assert short.share <= long.share and short.mistakes == long.mistakes


@pytest.mark.parametrize("headings", HEADINGS)
def test_right_arithmetic_on_invented_tables_earns_nothing(headings):
    invented = [cpt(x.variables[0], x.variables[1:], [0.37] * (len(x.cells) // 2)) for x in ARIA]
    problem = replace(B, tables=tuple(invented))
    assert (
        by_hand(Freehand(headings).show(problem, Solver(prune=True).solve(problem)), B).share == 0
    )


def test_named_tables_may_be_the_students_own():
    own = replace(B, tables=(*ARIA[:4], cpt("NA", [], [0.7]), ARIA[5]))
    checked = by_hand(Freehand().show(own, Solver().solve(own)), B, own_tables=own.tables)
    assert checked.stages == {"evidence": 1, "eliminations": 1, "product": 1, "final": 0}


def test_a_table_that_is_only_named_may_have_been_rounded():
    rounded = replace(A, tables=(*ARIA[:3], cpt("M", [], [0.0357]), *ARIA[4:]))
    assert by_hand(Freehand().show(rounded, Solver().solve(rounded)), A).share == 1


def test_a_program_may_print_the_short_form():
    printed = Freehand("no inputs", tables="settings").show(B, Solver().solve(B))
    assert check_trace(printed, B).share == 1
    assert has_block(printed, "sumout")
    assert last_table(printed).cells == pytest.approx(B.answer.cells)


def test_the_usual_layout_does_not_load_the_freehand_reader():
    wrong = trace(B).replace("0.050000", "0.070000")
    code = (
        "import sys; from support.worked_traces import B;"
        "from bayesgrade.traces.checker import check_trace;"
        "print(check_trace(sys.stdin.read(), B).share < 1,"
        "[x for x in sys.modules if 'traces.freehand' in x or 'traces.references' in x])"
    )
    start = f"import sys; sys.path[:0] = {sys.path!r}; {code}"
    done = subprocess.run(
        [sys.executable, "-c", start], input=wrong, capture_output=True, text=True
    )
    assert done.stdout.strip() == "True []"


def test_the_short_example_in_the_handout_earns_full_marks():
    problem = pose((cpt("X", [], [0.25]), *CHAIN.tables[1:]), ["X"], ["Y"], {"Z": 1})
    assert (by_hand(SHORT_TRACE, problem).share, doubted(SHORT_TRACE)) == (1.0, [])


def test_working_for_one_value_of_the_query_is_reported_and_not_accused():
    prior = pose(CHAIN.tables[:2], ["Y"], ["X"], {})
    written = "f1(X) = P(X) * P(Y=1 | X)\nX Prob\n1 0.18\n0 0.24\nSum out X: P(Y=1) = 0.42"
    assert doubted(written)[0] == "f1(X) = P(X) * P(Y=1 | X)"
    checked = by_hand(written, prior)
    assert checked.stages["final"] == 1 and len(checked.notes) == 1


def test_a_factor_multiplied_by_itself_again_and_again_earns_nothing():
    step = "Multiply f1 f2 f3 f4 f5 f6 f7 f8 f9\nAS Prob\n1 0.3\n0 0.2\n"
    assert by_hand(step * 40, B).share == 0
