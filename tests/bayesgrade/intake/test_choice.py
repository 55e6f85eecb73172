"""Which code is marked, and what the student is told."""

from copy import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.handins import (
    CODE,
    KIT,
    MULTIPLY,
    OTHER_WORK,
    PROGRAM,
    RESTRICT,
    STUB_CELLS,
    STUBS,
    TEXTS,
    WORK,
    notebook,
    read,
    works,
)
from support.messages import missing

ROVER = "def bellman(u):\n    return u\n\ndef policy(u):\n    return u\n"
HELPED = "from tools import one\n" + WORK.replace("x + 1", "x + one()")
TOOLS = "def one():\n    return 1\n"
MARKED = "Marked ve.py."

FORMS = {
    "script": ({"ve.py": WORK}, [MARKED]),
    "kit": (KIT | {"ve.py": WORK}, [MARKED]),
    "kit, work in the notebook": (KIT | {"ve.ipynb": notebook(WORK)}, ["Marked ve.ipynb."]),
    "kit, work in a copy": (KIT | {"ve (1).py": WORK}, ["Marked ve (1).py as ve.py."]),
    "kit, work in a subfolder": (KIT | {"mine/ve.py": WORK}, ["Marked mine/ve.py."]),
    **{
        name: ({name: WORK}, [f"Marked {name} as ve.py."])
        for name in ("A3.PY", "VE.py", "ve-1.py", "ve.py.txt", "ve.py (1)", "ve.txt", "copy.py")
    },
    "Canvas name": ({"lee_55_88_ve.py": WORK}, ["Marked lee_55_88_ve.py as ve.py."]),
    "renamed notebook": ({"Untitled.ipynb": notebook(WORK)}, ["Marked Untitled.ipynb as ve.py."]),
    "notebook named as a script": ({"ve.py": notebook(WORK)}, [MARKED]),
    "script named as a notebook": ({"ve.ipynb": WORK}, ["Marked ve.ipynb."]),
    "helper": ({"ve.py": HELPED, "tools.py": TOOLS}, [MARKED]),
    "helper handed in twice": ({"ve.py": HELPED, "tools-1.py": TOOLS}, [MARKED]),
    "helper on another path": ({"ve.py": HELPED, "lib/tools.py": TOOLS}, [MARKED]),
    "nearest helper": (
        {"a/ve.py": HELPED, "a/tools.py": TOOLS, "tools.py": TOOLS.replace("1", "9")},
        ["Marked a/ve.py."],
    ),
    "package": (
        {"ve.py": HELPED, "tools/__init__.py": "from tools.a import one", "tools/a.py": TOOLS},
        [MARKED],
    ),
    "relative import": (
        {"my a3/ve.py": HELPED.replace("from ", "from ."), "my a3/tools.py": TOOLS},
        ["Marked my a3/ve.py."],
    ),
    "library's name elsewhere": (
        {"ve.py": "from math import pi\n" + WORK, "old/math.py": ""},
        [MARKED],
    ),
    "assigned": (
        {"a3.py": "restrict = lambda x: x + 1\nfrom operator import mul\nmultiply = mul\n"},
        ["Marked a3.py as ve.py."],
    ),
    "imported": (
        {
            "ve.py": "from ops import (\n    restrict,\n    times as multiply,\n)\n",
            "ops.py": WORK.replace("multiply", "times"),
        },
        [MARKED, "Took restrict and multiply from ops.py."],
    ),
    "imported above the stubs": (
        {"ve.py": "from ops import *\n" + STUBS, "ops.py": WORK},
        [MARKED, "Took restrict and multiply from ops.py."],
    ),
    "spread": (
        {"restrict.py": RESTRICT, "multiply (1).py": MULTIPLY},
        ["Marked restrict.py as ve.py.", "Took multiply from multiply (1).py."],
    ),
    "half in the notebook": (
        {"ve.py": RESTRICT + STUB_CELLS[1], "ve.ipynb": notebook(STUB_CELLS[0], MULTIPLY)},
        [MARKED, "Took multiply from ve.ipynb."],
    ),
    "stubs left below": ({"ve.py": WORK + STUBS}, [MARKED]),
    "raise left below": ({"ve.py": WORK + "    raise NotImplementedError\n"}, [MARKED]),
    "student's own tests": (
        {"a3.py": WORK, "t.py": "from a3 import *\nrestrict = restrict(1)"},
        ["Marked a3.py as ve.py.", "Also handed in, but not marked: t.py."],
    ),
    "identical copies": (
        {"a3.py": WORK, "a3 (1).py": WORK.replace("\n", "\r\n")},
        ["Marked a3.py as ve.py."],
    ),
    "notebook and its export": (
        {"a3.py": "# In[1]:\n" + WORK, "a3.ipynb": notebook(RESTRICT, MULTIPLY)},
        ["Marked a3.py as ve.py."],
    ),
    "expected name wins": (
        {"ve.py": WORK, "ve (1).py": OTHER_WORK},
        [MARKED, "Also handed in, but not marked: ve (1).py."],
    ),
    "top folder wins": (
        {"ve.py": WORK, "old/ve.py": OTHER_WORK},
        [MARKED, "Also handed in, but not marked: old/ve.py."],
    ),
    "script wins over its notebook": (
        {"ve.py": WORK, "ve.ipynb": notebook(OTHER_WORK)},
        [MARKED, "Also handed in, but not marked: ve.ipynb."],
    ),
    "moved on to the notebook": (
        {"ve.py": RESTRICT.replace("1", "9") + STUB_CELLS[1], "ve.ipynb": notebook(WORK)},
        ["Marked ve.ipynb.", "Also handed in, but not marked: ve.py."],
    ),
    "last assignment beside it": ({"a3.py": WORK, "rover.py": ROVER}, ["Marked a3.py as ve.py."]),
}


@pytest.mark.parametrize(("files", "notices"), FORMS.values(), ids=FORMS)
def test_the_work_is_found_and_named(files, notices):
    submission = read(files, replace(CODE, given=tuple(TEXTS.texts)))
    assert works(submission)
    assert list(submission.notices) == notices


NO_WORK = {
    "nothing": ({}, ["ve.py", "notebook"]),
    "no code": ({"ve.java": "class Ve {}"}, ["ve.py", "ve.java"]),
    "empty": ({"ve.py": ""}, ["ve.py"]),
    "untouched kit": (KIT, ["stubs", "ve.py", "ve.ipynb"]),
    "pass for a body": ({"a.py": "def restrict(x): pass"}, ["stubs", "a.py"]),
    "two candidates": (
        {"ve (1).py": WORK, "ve (2).py": OTHER_WORK},
        ["ve (1).py", "ve (2).py"],
    ),
    "two folders": ({"a/ve.py": WORK, "b/ve.py": OTHER_WORK}, ["a/ve.py", "b/ve.py"]),
    "another assignment": ({"rover.py": ROVER}, ["rover.py", "assignment"]),
    "another, renamed": ({"ve.py": ROVER}, ["ve.py", "rover.py"]),
    "another, sharing a name": ({"a4.py": ROVER + MULTIPLY}, ["a4.py", "rover.py"]),
    "another, as a notebook": ({"a.ipynb": notebook(ROVER)}, ["a.ipynb", "rover.py"]),
    "methods": (
        {"ve.py": "class F:\n    def restrict(self):\n        return 1\n"},
        ["ve.py", "restrict", "class"],
    ),
    "quoted": (
        {"a.py": f"'''\n{WORK}'''\n# def restrict(x):\nmultiply = 3"},
        ["restrict", "multiply", "a.py"],
    ),
    "cut-off notebook": ({"ve.ipynb": notebook(WORK)[:-40]}, ["ve.ipynb", "damaged"]),
    "binary": ({"ve.py": b"\xa7\r\r\n\0\0\0\0"}, ["ve.py", "UTF-8"]),
    "rar": ({"a3.rar": b"Rar!"}, ["a3.rar", ".zip"]),
}


@pytest.mark.parametrize(("files", "facts"), NO_WORK.values(), ids=NO_WORK)
def test_work_that_cannot_be_marked_gets_its_cause(files, facts):
    submission = read(files)
    assert (submission.code, submission.program, submission.refused) == (None, None, "")
    assert not missing(submission.no_code, *facts)


@pytest.mark.parametrize(
    "broken",
    [
        "def restrict(x)\n    return x\n",
        "def restrict(x):\n    return (x\n",
        'def restrict(x):\n    """Keep rows.\n    return x\n',
        "def restrict(x):\n    print 'it's'\n",
        "def restrict(x):\nreturn x\n",
        "!pip install numpy\n",
    ],
)
def test_a_syntax_error_does_not_hide_the_next_function(broken):
    text = broken + 'def multiply(x, y):\n    """Pair rows."""\n    return x * y\n'
    code = read({"a3.py": text}, replace(CODE, functions=("multiply",))).code
    assert [cell.text for cell in code.modules[code.main].cells] == [text]


def test_the_expected_file_is_run_even_if_it_shows_no_function():
    assert works(read({"ve.py": f"exec({WORK!r})"}))


def test_a_function_that_two_other_files_offer_is_not_guessed():
    submission = read({"ve.py": RESTRICT, "a.py": MULTIPLY, "b.py": MULTIPLY.replace("*", "+")})
    assert len(submission.code.modules["ve"].cells) == 1
    assert any(not missing(each, "a.py", "b.py", "multiply") for each in submission.notices)


@pytest.mark.parametrize(
    "data",
    [
        ("NAME = 'é'\n" + WORK).encode("utf-8-sig"),
        ("NAME = 'é'\n" + WORK).replace("\n", "\r\n").encode("utf-16"),
        ("NAME = 'é'\n" + WORK).replace("\n", "\r").encode(),
        ("NAME = 'é'\n" + WORK).encode("cp1252"),
        ("# -*- coding: cp437 -*-\nNAME = 'é'\n" + WORK).encode("cp437"),
        ("# coding: no-such\nNAME = 'é'\n" + WORK).encode(),
    ],
    ids=["bom", "utf-16", "cr", "cp1252", "coding line", "wrong coding line"],
)
def test_source_is_decoded_as_it_was_saved(data):
    (cell,) = read({"ve.py": data}).code.modules["ve"].cells
    assert cell.text.endswith("NAME = 'é'\n" + WORK)


@pytest.mark.parametrize(
    ("files", "program", "notice"),
    [
        ({"run.sh": "java Ve"}, "run.sh", "run.sh"),
        (KIT | {"src/run.sh": "java Ve"}, "src/run.sh", "that src/run.sh runs."),
        ({"Run (1).SH": "java Ve"}, "Run (1).SH", "that Run (1).SH runs."),
        ({"run.sh": "python3 own.py", "own.py": MULTIPLY}, "run.sh", "own.py"),
        ({"run.sh": "java Ve", "ve.py": RESTRICT}, "run.sh", "ve.py"),
        ({"run.sh": "python3 ve.py", "ve.py": WORK}, None, "not marked: run.sh."),
        ({"run.sh": "python3 ve.py", "ve.py": RESTRICT}, None, "not marked: run.sh."),
        ({"run.sh": "python3 a3.py", "a3.py": WORK}, None, "Marked a3.py"),
    ],
)
def test_a_program_is_marked_unless_python_holds_the_work(files, program, notice):
    submission = read(files, PROGRAM)
    assert submission.program == program
    assert (submission.code is None) == (program is not None)
    assert notice in " ".join(submission.notices)


def test_a_program_is_not_marked_where_none_is_allowed():
    assert read({"run.sh": "java Ve"}).program is None


def test_two_different_programs_are_not_guessed_between():
    submission = read({"a/run.sh": "java Ve", "b/run.sh": "./ve"}, PROGRAM)
    assert not missing(submission.no_code, "a/run.sh", "b/run.sh")


def test_a_program_saved_on_windows_gets_unix_line_ends():
    submission = read({"run.sh": "\ufeffcd src\r\njava Ve\r\n"}, PROGRAM)
    assert submission.files["run.sh"] == b"cd src\njava Ve\n"


@pytest.mark.parametrize(
    ("files", "misnamed"),
    [
        ({"a3/ve.py": WORK}, {}),
        ({"ve.ipynb": notebook(WORK)}, {}),
        ({"run.sh": "java Ve"}, {}),
        (KIT, {}),
        ({"VE.PY": WORK}, {"ve.py": "VE.PY"}),
        (KIT | {"a3.py": WORK}, {"ve.py": "a3.py"}),
        ({}, {"ve.py": ""}),
    ],
)
def test_code_under_another_name_or_none_is_listed(files, misnamed):
    assert read(files, PROGRAM).misnamed == misnamed


@settings(max_examples=60)
@given(
    folder=st.sampled_from(["", "a3/", "My Work/src/"]),
    name=st.from_regex(r"[a-zA-Z0-9é][a-zA-Z0-9 _()-]{0,8}", fullmatch=True),
    as_notebook=st.booleans(),
    kit=st.permutations(list(KIT)),
    kept=st.integers(0, len(KIT)),
)
def test_work_under_any_name_outranks_any_part_of_the_kit(folder, name, as_notebook, kit, kept):
    path = f"{folder}{name}.{'ipynb' if as_notebook else 'py'}"
    files = {each: KIT[each] for each in kit[:kept]}
    submission = read(files | {path: notebook(WORK) if as_notebook else WORK})
    assert works(submission)
    assert submission.code.modules[submission.code.main].path == path
