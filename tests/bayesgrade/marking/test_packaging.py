"""Work in any form that students hand in gets the marks of the clean form."""

import io
import zipfile

import nbformat
import pytest
from nbformat import v4

from bayesgrade.authoring.compiling import compile_assignment
from support.edits import replaced
from support.students import FULL, MODEL, ROOT, SUMOUT_LINE, scores, staff_text, starting_with

NAME = "variable_elimination.py"
STUB = (ROOT / "student_template" / NAME).read_text()
FRAMES = (ROOT / "reference/bayesref/frames" / NAME).read_text()
HEAD, REST = MODEL.split("def inference")
QUERY = 'print(inference([Factor(["A"], [1, 3])], ["A"], [], {}))\n'


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def notebook(*cells):
    return nbformat.writes(v4.new_notebook(cells=[v4.new_code_cell(cell) for cell in cells]))


def as_frames(function):
    return MODEL + (
        f"\n_{function} = {function}\n"
        f"def {function}(factor):\n    return _{function}(factor).to_frame()[::-1]\n"
    )


FORMS = {
    "a script": ({NAME: MODEL}, NAME),
    "a folder": ({f"a3/src/{NAME}": MODEL}, f"a3/src/{NAME}"),
    "code.zip in the upload": ({"code.zip": zipped({f"code/{NAME}": MODEL})}, NAME),
    "litter": (
        {
            NAME: MODEL,
            f"__MACOSX/._{NAME}": b"\0\5\26\7",
            f"._{NAME}": b"\0\5\26\7",
            ".ipynb_checkpoints/variable_elimination-checkpoint.py": STUB,
            "env/pyvenv.cfg": "home = /usr/bin",
            "env/lib/other.py": "def multiply(a, b): return 0",
        },
        NAME,
    ),
    "a numbered copy": ({"ve (1).py": MODEL}, "ve (1).py"),
    "capitals": ({"A3.PY": MODEL}, "A3.PY"),
    "a renamed file beside the stub": ({NAME: STUB, "mine.py": MODEL}, "mine.py"),
    "a helper module": (
        {NAME: "from operations import *\ndef inference" + REST, "operations.py": HEAD},
        NAME,
    ),
    "their own bayeskit": ({NAME: MODEL, "bayeskit/__init__.py": "raise SystemExit"}, NAME),
    "CRLF and a byte-order mark": ({NAME: "\ufeff" + MODEL.replace("\n", "\r\n")}, NAME),
    "UTF-16": ({NAME: MODEL.encode("utf-16")}, NAME),
    "a notebook": ({"a3.ipynb": notebook(HEAD, "def inference" + REST)}, "a3.ipynb"),
    "a notebook with magics": (
        {"a3.ipynb": notebook("%matplotlib inline\n!pip install numpy", "%%time\n" + MODEL)},
        "a3.ipynb",
    ),
    "a reordered notebook": (
        {"a3.ipynb": notebook(QUERY, "def inference" + REST, HEAD)},
        "a3.ipynb",
    ),
    "a repeated cell": (
        {"a3.ipynb": notebook("def sumout(factor, variable):\n    return factor", MODEL)},
        "a3.ipynb",
    ),
    "a failing cell": ({"a3.ipynb": notebook("1 / 0", MODEL)}, "ZeroDivisionError"),
    "the self-test cell": (
        {"a3.ipynb": notebook("from check import check", MODEL, 'check("multiply")')},
        "a3.ipynb",
    ),
    "queries at import": ({NAME: MODEL + QUERY}, NAME),
    "sys.stdout replaced": (
        {NAME: MODEL + "import sys\nsys.stdout = open('out.txt', 'w')\n" + QUERY},
        NAME,
    ),
    "sys.argv read": ({NAME: "import sys\nWHICH = sys.argv[1]\n" + MODEL}, "line 2"),
    "a global below its function": (
        {NAME: starting_with("sumout", "assert LATE") + "LATE = 1"},
        NAME,
    ),
    "a top level that raises": ({NAME: "open('aria.csv')\n" + MODEL}, "FileNotFoundError"),
    "a top level that asks": ({NAME: "x = 1\nname = input('Who? ')\n" + MODEL}, "line 2"),
    "a top level that exits": ({NAME: "import sys\nsys.exit(1)\n" + MODEL}, "line 2"),
    "a top level that crashes": ({NAME: "import ctypes\nctypes.string_at(0)\n" + MODEL}, "line 2"),
    "a returned DataFrame": ({NAME: as_frames("normalize")}, NAME),
    "a write-up": ({NAME: MODEL, "writeup.pdf": b"%PDF-1.4", "net.png": b"\x89PNG"}, "writeup.pdf"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gets_full_marks(grade, form):
    files, message = FORMS[form]
    result = grade("factors", files)
    assert scores(result) == FULL, staff_text(result)
    assert message in " ".join(result.notices)


@pytest.mark.parametrize("inside", ["", "A3 (final)/"])
def test_a_zip_gets_full_marks(grade, tmp_path, inside):
    (tmp_path / "work.zip").write_bytes(zipped({inside + NAME: MODEL}))
    assert scores(grade("factors", tmp_path / "work.zip")) == FULL


def test_a_top_level_that_hangs_is_skipped(grade):
    result = grade("factors", {NAME: "x = 1\nwhile x:\n    pass\n" + MODEL}, seconds=0.5)
    assert scores(result) == FULL
    assert "line 2" in " ".join(result.notices)


def test_the_whole_kit_handed_back_is_marked_without_its_checks(grade, built):
    kit = built("factors") / "student"
    files = {p.relative_to(kit).as_posix(): p.read_bytes() for p in kit.rglob("*") if p.is_file()}
    files |= {NAME: MODEL, "check.py": "raise SystemExit", "bayeskit/factor.py": "Factor = None"}
    assert scores(grade("factors", files)) == FULL


def test_a_syntax_error_costs_only_its_function(grade):
    result = grade("factors", {NAME: starting_with("sumout", "if variable = 3:\n    pass")})
    assert scores(result) == FULL | {"sumout": 0}
    assert f"line {SUMOUT_LINE}" in staff_text(result)


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ({"one.py": MODEL, "two.py": starting_with("sumout", "pass")}, ["one.py", "two.py"]),
        ({NAME: STUB}, [NAME, "stub"]),
        ({"mine.py": (ROOT / "reference/bayesref/independence.py").read_text()}, ["independence"]),
        ({"notes.txt": "hello"}, [NAME]),
    ],
)
def test_work_that_cannot_be_found_gets_the_cause(grade, files, names):
    result = grade("factors", files)
    assert result.score == 0
    assert all(name in staff_text(result) for name in names)


def test_an_assignment_may_use_dataframes(grade, tmp_path):
    toml = (ROOT / "assignments/factors/assignment.toml").read_text()
    (tmp_path / "assignment.toml").write_text(
        replaced(toml, "[code]", '[code]\nfactors = "pandas"')
    )
    assert scores(grade(tmp_path, {NAME: FRAMES})) == FULL
    stub = compile_assignment(tmp_path, 1).source.topic.stub.text
    assert "def sumout(factor: pd.DataFrame, variable: str) -> pd.DataFrame:" in stub
