import json
from copy import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgrade.intake import limits
from bayesgrade.intake.magics import plain_python
from support.handins import (
    ANSWERS,
    CODE,
    KIT,
    MULTIPLY,
    OTHER_WORK,
    RESTRICT,
    STUB_CELLS,
    STUBS,
    TEMPLATE,
    WORK,
    in_new_process,
    notebook,
    read,
    works,
    write,
)

PROSE = {"cell_type": "markdown", "source": OTHER_WORK}
OLD = RESTRICT.replace("1", "9")
TYPED = "def restrict(x: Real) -> Real:\n    return x + 1\n"


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("%matplotlib inline\nx = 1", "\nx = 1"),
        ("!echo it's (\n%ls\nx = 1", "\n\nx = 1"),
        ("!pip install \\\n  numpy\nx = 1", "\n\nx = 1"),
        ("pip install numpy\ncd ..x\nls", "\ncd ..x\n"),
        ("if x:\n    !ls\ny = 1", "if x:\n    pass\ny = 1"),
        ("files = !ls\nt = %timeit -o f()", "\n"),
        ("np.sum?\n?np.sum\nnp.sum??", "\n\n"),
        ("%time x = f(1)\ny = %time f(2)", "x = f(1)\ny = f(2)"),
        ("%run -i lib/tools.py", "from lib.tools import *"),
        ("%run check.py", "pass"),
        ("%%time\nx = 1", "\nx = 1"),
        ("\n%%capture out\n%%time\nx = 1", "\n\n\nx = 1"),
        ("%%bash\nx=1", ""),
        ("%%timeit\nf()", ""),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
        ('from check import check\ncheck(\n  "multiply"\n)\nx = 1', "\n\n\n\nx = 1"),
    ],
)
def test_ipython_syntax_becomes_python_line_for_line(cell, python):
    assert plain_python(cell) == python


@pytest.mark.parametrize(
    "cell",
    [
        "x = (a\n     % b\n     != c)",
        "x = a \\\n    % b",
        's = """\n%d\n!hello\nwhy?\n"""',
        "x = 1  # why?",
        "x %= 2\ny = x != 3\nz = '%d' % x",
        "cat = 1\nls = [cat]\ncd and cat\ncat is None",
    ],
)
def test_python_that_looks_like_a_magic_is_kept(cell):
    assert plain_python(cell) == cell


NOTEBOOKS = {
    "prose": [PROSE, WORK, PROSE],
    "magics": ["%load_ext autoreload\n!pip install numpy", "%%time\n" + WORK, "restrict?"],
    "bash": [WORK, "%%bash\n" + OTHER_WORK],
    "self-test": ["from check import check", WORK, 'check("multiply")'],
    "own check": ["def check(f):\n    globals()['multiply'] = f", RESTRICT, "check(int.__mul__)"],
    "tagged": [WORK, {"cell_type": "code", "source": "1 / 0", "metadata": {"tags": ["selftest"]}}],
    "stubs above": [*STUB_CELLS, WORK],
    "stubs below": [WORK, *STUB_CELLS],
    "stubs run last": [(WORK, 1), (STUBS, 2)],
    "repeated, never run": [OLD, WORK],
    "repeated, run downwards": [(OLD, 1), (WORK, 2)],
    "repeated, mended above": [(WORK, 7), (OLD, 3)],
    "repeated, the last not yet run": [(OLD, 7), WORK],
    "repeated, counts from two kernels": [("x = 1", 1), (OLD, 9), ("y = 1", 1), (WORK, 2)],
    "imports run again": [("from numbers import Real", 9), (TYPED, 2), (MULTIPLY, 3)],
    "imports moved down": [TYPED, MULTIPLY, "from numbers import Real"],
    "star import moved down": [TYPED, MULTIPLY, "from numbers import *"],
    "used before it is defined": ["assert restrict(1) == 2", WORK],
    "written out": ["%%writefile ve.py\n" + WORK, "from ve import *"],
    "written out in parts": ["%%writefile ve.py\n" + RESTRICT, "%%writefile -a ve.py\n" + MULTIPLY],
    "written out on Colab": ["%%writefile /content/ve.py\n" + WORK],
    "helper written out": ["%%writefile ops.py\n" + RESTRICT, "from ops import *\n" + MULTIPLY],
}


@pytest.mark.parametrize("cells", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_a_notebook_gives_what_its_author_saw(cells):
    submission = read(KIT | {"ve.ipynb": notebook(*cells)})
    assert works(submission)
    assert "ve.ipynb" in submission.notices[0]
    assert submission.misnamed == {}


def test_a_notebook_may_run_another():
    files = {"ve.ipynb": notebook("%run setup.ipynb", TYPED, MULTIPLY)}
    assert works(read(files | {"setup.ipynb": notebook("from numbers import Real")}))


def test_failing_cells_are_passed_on_under_their_place_in_the_notebook():
    code = read({"ve.ipynb": notebook(PROSE, "%pwd\n1 / 0", "def (", WORK)}).code
    assert [(cell.label, cell.text) for cell in code.modules[code.main].cells] == [
        ("ve.ipynb, cell 2", "\n1 / 0"),
        ("ve.ipynb, cell 3", "def ("),
        ("ve.ipynb, cell 4", WORK),
    ]


def test_the_student_is_told_which_of_two_definitions_counts():
    notices = read({"ve.ipynb": notebook((WORK, 7), (OLD, 3))}).notices
    assert "restrict is defined in 2 cells. Marked the one in ve.ipynb, cell 1." in notices[1]


def test_a_written_text_outranks_the_template():
    files = KIT | {"ve.ipynb": notebook(WORK, "%%writefile answers.txt\n" + ANSWERS)}
    submission = read(files, replace(CODE, texts={"answers.txt": TEMPLATE}))
    assert submission.texts["answers.txt"].text == ANSWERS


def test_a_notebook_writes_nowhere_but_beside_itself():
    targets = ["../../a.txt", "/etc/b.txt", "bayeskit/c.py", "ve.ipynb/d.txt", "..", "/a/..", ""]
    cells = [f"%%writefile {target}\nx" for target in targets]
    assert set(read({"ve.ipynb": notebook(WORK, *cells)}).files) == {"ve.ipynb", "a.txt", "b.txt"}


def test_a_version_3_notebook_is_read():
    cell = {"cell_type": "code", "input": WORK, "language": "python", "outputs": [], "metadata": {}}
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": [cell]}]}
    assert works(read({"ve.ipynb": json.dumps(old)}))


def test_work_in_a_script_loads_no_slow_library(tmp_path):
    program = (
        "import sys, pathlib; before = set(sys.modules)\n"
        "from bayesgrade.intake.reading import read_submission, Wanted\n"
        "wanted = Wanted('ve', ('restrict', 'multiply'))\n"
        "assert read_submission(pathlib.Path(sys.argv[1]), wanted).code\n"
        "print(*set(sys.modules) - before)"
    )
    loaded = in_new_process(program, write(tmp_path, KIT | {"ve.py": WORK})).split()
    assert "bayesgrade.intake.reading" in loaded
    assert not {"nbformat", "ftfy", "zipfile", "numpy"} & set(loaded)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_NOTEBOOK_BYTES", "Clear its outputs"),
        ("MAX_NOTEBOOK_PARTS", "Clear its outputs"),
        ("MAX_CELLS", "has more than 2 cells"),
    ],
)
def test_a_notebook_past_a_limit_is_not_read(monkeypatch, limit, message):
    monkeypatch.setattr(limits, limit, 2)
    assert message in read({"ve.ipynb": notebook(WORK, "1", "2")}).no_code


CHAIN = ["from numbers import Real", TYPED, "two = restrict(1)", "six = multiply(two, 3)", MULTIPLY]


@settings(max_examples=40)
@given(st.permutations(CHAIN + STUB_CELLS[1:]), st.permutations(range(1, 7)))
def test_cells_work_in_any_order_and_with_any_counts(cells, counts):
    assert works(read({"ve.ipynb": notebook(*zip(cells, counts, strict=True))}))


JSON = st.recursive(
    st.none() | st.integers(0, 5) | st.sampled_from(["code", "\ud800", WORK]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("tags"), inner),
    max_leaves=3,
)


@settings(max_examples=80)
@given(st.sampled_from(["source", "metadata", "execution_count", "outputs", "nbformat"]), JSON)
def test_a_notebook_of_any_shape_is_read_or_called_damaged(key, value):
    document = json.loads(notebook(WORK, "x = 1"))
    document["cells"][1][key] = value
    if key in document:
        document[key] = value
    submission = read({"ve.ipynb": json.dumps(document)})
    assert "ve.ipynb is damaged" in submission.no_code or submission.code


def bare_notebook(*cells):
    listed = [{"cell_type": kind, "source": source} for kind, source in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "cells": listed}, indent=1)


def test_a_notebook_needs_no_metadata_or_outputs():
    assert read({"ve.ipynb": bare_notebook(("markdown", "Mine"), ("code", WORK))}).code


def test_a_merge_conflict_is_named_by_its_line():
    lines = bare_notebook(("code", WORK)).split("\n")
    lines[4:4] = ["<<<<<<< HEAD", "=======", ">>>>>>> theirs"]
    assert "conflict on line 5" in read({"ve.ipynb": "\n".join(lines)}).no_code


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_a_function_in_a_cell_that_does_not_run_is_pointed_out(kind):
    work = read({"ve.ipynb": bare_notebook(("code", RESTRICT), (kind, WORK))})
    (notice,) = (each for each in work.notices if "cell 2" in each)
    assert "multiply" in notice and "restrict" not in notice
