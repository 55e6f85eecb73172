import random
from copy import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgrade.traces.checker import check_trace
from bayesgrade.traces.reader import has_block, last_table, unreadable
from support.worked_traces import B, Layout, Solver, random_layout, random_problem, trace, with_cell

seeds = st.integers(0, 2**32)
CHOICES = ("drop_constants", "prune", "at_once", "rescale", "idle_steps")


@settings(max_examples=250)
@given(seeds)
def test_every_valid_trace_gets_full_marks(seed):
    rng = random.Random(seed)
    problem = random_problem(rng)
    choices = {name: rng.random() < 0.3 for name in CHOICES}
    checked = check_trace(trace(problem, random_layout(rng), rng=rng, **choices), problem)
    assert (checked.share, checked.notes, checked.mistakes) == (1.0, (), ())


@settings(max_examples=250)
@given(seeds)
def test_any_one_corrupt_cell_is_caught_at_its_step(seed):
    rng = random.Random(seed)
    problem = random_problem(rng)
    blocks = Solver(rng, at_once=rng.random() < 0.3).solve(problem)
    at = rng.randrange(len(blocks))
    tables = [*blocks[at].inputs, blocks[at].result]
    which = rng.randrange(len(tables))
    cell = rng.randrange(len(tables[which].cells))
    value = tables[which].cells[cell] + rng.choice([0.0011, 0.013, 0.37])
    tables[which] = with_cell(tables[which], cell, value)
    blocks[at] = replace(blocks[at], inputs=tuple(tables[:-1]), result=tables[-1])
    layout = random_layout(rng, ["{:.6f}", "{!r}", "{:.6e}"])
    printed = layout.show(blocks)
    checked = check_trace(printed, problem)
    assert checked.share < 1
    note = checked.notes[0]
    assert note.text.startswith(f"Step {at + 1} (")
    assert layout.number(value) in printed.splitlines()[note.exhibits[0].marked - 1]
    assert checked.mistakes == ()


def survives(printed):
    checked = check_trace(printed, B, by_hand=True, own_tables=B.tables[1:], returned=B.answer)
    assert 0 <= checked.share <= 1
    assert checked.share == 1 or checked.notes
    assert unreadable(printed) is None or checked.share == 0
    assert not has_block(printed, "sumout") or printed
    table = last_table(printed)
    assert table is None or len(table.cells) == len(list(table.assignments()))


PIECES = [
    *trace(B, Layout(labels=False)).split(),
    *[
        "nan",
        "inf",
        "-1",
        "1e999",
        "1e-999",
        "1/0",
        "7",
        "...",
        "..",
        "|",
        ",",
        "%",
        "=",
        "*",
        "\\",
        "np.float64(",
        "Empty",
        "DataFrame",
        "٣",
        "²",
    ],
    *["\n"] * 150,
]


@settings(max_examples=60)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=80).map(" ".join))
def test_arbitrary_text_never_crashes(printed):
    survives(printed)


def damaged(seed):
    rng = random.Random(seed)
    lines = trace(B, random_layout(rng)).splitlines()
    for _ in range(rng.randint(1, 12)):
        at, other = rng.randrange(len(lines)), rng.randrange(len(lines))
        words = lines[at].split() or [""]
        words[rng.randrange(len(words))] = rng.choice(PIECES[-170:-140] + PIECES[:40])
        edits = [[], [lines[other]], lines[other : other + 9], [" ".join(words)]]
        lines[at : at + 1] = rng.choice(edits)
    return "\n".join(lines)


@settings(max_examples=150)
@given(seeds)
def test_a_damaged_trace_never_crashes(seed):
    survives(damaged(seed))
