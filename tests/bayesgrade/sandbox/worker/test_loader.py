import ast
import subprocess
import sys
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrade.intake.submission import Submission, Wanted
from bayesgrade.sandbox.budget import Budget
from bayesgrade.sandbox.worker.statements import Broken, statements
from bayesgrade.suite import Rules


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("1 / 0", "raised ZeroDivisionError"),
        ("import no_such_library", "no_such_library"),
        ("name = input('Name? ')", "asked for input"),
        ("sys.exit(1)", "called exit()"),
        ("os._exit(3)", "exit status 3"),
        ("os.abort()", "crashed"),
        ("while True: pass", "still running after 0.2 seconds"),
        ("print(sys.argv[1])", "raised IndexError"),
        ("never_defined()", "raised NameError"),
        ("while True: KEPT.append(bytes(2**24))", "ran out of memory"),
    ],
)
def test_a_failing_statement_is_skipped_and_reported(run, statement, said):
    runner = run(f"import os, sys; KEPT = []\n{statement}\nN = 7\ndef f(): return N", seconds=0.2)
    (notice,) = runner.notices
    assert (notice.cell, notice.line) == ("ve.py", 2) and said in notice.text
    assert runner.call("f", []).value == 7


@pytest.mark.parametrize(
    "broken",
    [
        "def bad(x)\n    return x",
        "def bad(x):\n    return (x",
        'def bad(x):\n    """Never closed\n    return x',
        "def bad(x):\n    y = x\n  return y",
        "def bad(x):\n    print 'x'",
        "def bad(x):\n    break",
        "@staticmethod\ndef bad(x):\n    x +",
        "def bad(x):\n    return '\0",
    ],
)
def test_a_syntax_error_costs_only_its_function(run, broken):
    before = 'def before():\n    return """\nin the margin\ndef not_code():\n"""\n'
    runner = run(f'{before}{broken}\ndef after():\n    """Doc."""\n    return [\n1]\n')
    assert "margin" in runner.call("before", []).value
    assert runner.call("after", []).value == [1]
    accident = runner.call("bad", [1]).accident
    assert accident.kind == "absent" and "`bad` has a syntax error" in accident.text
    assert 6 <= accident.line <= 8 and len(runner.notices) == 1


def test_a_syntax_error_in_a_method_costs_only_that_method(run):
    source = """
        class Ops:
            def bad(self):
                return (
            def good(self):
                return 1
        def f(): return Ops().good()
    """
    runner = run(source)
    assert runner.call("f", []).value == 1
    assert [notice.line for notice in runner.notices] == [3]


PIECES = [
    "def f():",
    "class C:",
    "\n",
    "\n    ",
    "pass",
    "(",
    ")",
    '"""',
    "@d",
    "else:",
    "\\",
    "\r",
]


@pytest.mark.filterwarnings("ignore:.*invalid escape sequence")
@given(st.lists(st.sampled_from([*PIECES, "\n    def m(s):", "\0", "\f", "é"]), max_size=25))
def test_any_text_splits_into_statements(pieces):
    assert all(isinstance(part, ast.stmt | Broken) for part in statements("".join(pieces)))


def test_a_script_runs_as_its_author_would_expect(run):
    source = """
        import dataclasses, missing_plotter, sys
        SECOND = FIRST + 1
        def f(x: NotDefinedAnywhere):
            print("kept")
            return [SECOND, Point(1).x, sys.argv, open("data.txt").read(), __name__]
        FIRST = 1
        @dataclasses.dataclass
        class Point:
            x: int
        print("at import")
        sys.stdout = open("log.txt", "w")
        if __name__ == "__main__":
            FIRST = SECOND = None
    """
    runner = run({"ve.py": source, "data.txt": "beside"})
    outcome = runner.call("f", [0])
    assert (outcome.value, outcome.printed) == ([2, 1, ["ve.py"], "beside", "ve"], "kept\n")
    assert ["missing_plotter" in notice.text for notice in runner.notices] == [True]


@pytest.mark.parametrize(
    "setup",
    [
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8'); out = sys.stdout",
        "sys.stdout = io.TextIOWrapper(sys.stdout.detach()); out = None",
        "sys.stdout.reconfigure(encoding='utf-8'); out = sys.stdout",
        "sys.stdout = os.fdopen(1, 'w'); out = sys.stdout",
        "out = sys.__stdout__",
    ],
)
def test_printing_is_captured_however_stdout_was_set_up(run, setup):
    runner = run(f"import io, os, sys\n{setup}\ndef f(n): print('é', n, file=out)")
    assert [runner.call("f", [n]).printed for n in (1, 2)] == ["é 1\n", "é 2\n"]


def test_what_goes_straight_to_the_descriptor_is_captured_in_order(run):
    source = "import os\ndef f(): print(1, flush=True); os.system('echo 2'); print(3)"
    assert run(source).call("f", []).printed == "1\n2\n3\n"


def test_a_notebook_runs_as_main_with_its_cells_in_any_order(run):
    runner = run(
        [
            "TABLE = build()",
            "from check import check\ncheck('f')",
            "def build(): return __name__\nraise ValueError('mid-cell')\ndef f(): return 0",
            "def f(): return TABLE\ndef g():\n    return {}[0]",
        ]
    )
    assert runner.call("f", []).value == "__main__"
    assert [(notice.cell, notice.line) for notice in runner.notices] == [("ve.ipynb, cell 3", 2)]
    accident = runner.call("g", []).accident
    assert (accident.cell, accident.line) == ("ve.ipynb, cell 4", 3)


def test_helper_modules_load_the_same_way(run):
    work = {
        "ve.py": "from aid import A\nfrom ops.deep import B\ndef f():\n import late\n"
        " return A + B + late.C",
        "aid.py": "while True: pass\nA = 1",
        "ops/deep.py": "input()\nfrom .deeper import B",
        "ops/deeper.py": "B = 2",
        "late.py": "import os\nos._exit(0)\nC = 4",
    }
    runner = run(work, seconds=0.3)
    assert [(notice.cell, notice.line) for notice in runner.notices] == [
        ("aid.py", 1),
        ("ops/deep.py", 1),
    ]
    assert runner.call("f", []).value == 7


def test_their_copy_of_the_kit_is_never_used(run):
    source = """
        import sys
        sys.path.insert(0, ".")
        import bayeskit, check, os
        def f(): return [hasattr(bayeskit, "THEIRS"), hasattr(check, "THEIRS"), os.listdir()]
    """
    work = {"ve.py": source, "bayeskit/__init__.py": "THEIRS = 1", "check.py": "THEIRS = 1"}
    *theirs, files = run(work).call("f", []).value
    assert theirs == [False, False] and sorted(files) == ["check.py", "ve.py"]


def test_countless_crashing_statements_leave_the_definitions(run):
    source = "import math, os\n" + "os._exit(0)\n" * 40 + "N = math.sqrt(4)\ndef f(): return N"
    runner = run(source)
    assert runner.call("f", []).value == 2
    assert [notice.line for notice in runner.notices] == [*range(2, 10), 0]


def test_the_second_pass_does_not_run_a_statement_that_hung_the_first(forked, submit):
    submission, budget = submit("while True: pass\ndef f(): return 1"), Budget()
    for seconds in (0.1, 5):
        with forked.runner(submission, Wanted(), Rules(seconds), budget) as runner:
            assert "after 0.1 seconds" in runner.notices[0].text


def test_with_no_code_every_call_says_why(run):
    accident = run(Submission(no_code="No file defines f.")).call("f", []).accident
    assert (accident.kind, accident.text) == ("absent", "No file defines f.")


def test_a_name_that_this_python_lacks_does_not_take_the_others_with_it(run):
    runner = run("from math import from_next_year, prod\nfrom absent import a, b\nf = prod")
    assert runner.call("f", [[2, 3]]).value == 6
    assert [notice.line for notice in runner.notices] == [1, 2]


def test_imports_and_constants_under_a_main_guard_reach_the_functions(run):
    source = """
        PLACES = 1
        def f(): return [VERBOSE, PLACES, m.floor(2.5), "unused" in globals()]
        def g(): return example
        if __name__ == "__main__":
            import winreg, math as m
            VERBOSE = True
            PLACES = 9
            unused = 0
            example = f()
    """
    runner = run(source)
    assert runner.call("f", []).value == [True, 1, 2, False] and not runner.notices
    assert "NameError" in runner.call("g", []).accident.text


@pytest.mark.parametrize("pack", [str, lambda cell: [cell]])
def test_display_prints_as_it_would_show_in_a_notebook(run, pack):
    assert run(pack("def f(): display(1, 2)")).call("f", []).printed == "1\n2\n"


def test_a_function_whose_name_was_reused_is_not_called_missing(run):
    assert "`f` is a list" in run("def f(): return []\nf = f()").call("f", []).accident.text


@pytest.mark.parametrize(
    "source",
    [
        "N = sum([3, 4])\ndef f(): return N\ndef sum():\n    break",
        "f = g\ndef g(): return 7\ndef g():\n    break",
    ],
)
def test_a_function_that_does_not_compile_takes_no_name_before_its_turn(run, source):
    runner = run(source)
    assert runner.call("f", []).value == 7
    assert len(runner.notices) == 1 and "'break' outside loop" in runner.notices[0].text


def test_a_sum_that_python_reads_is_not_too_long(run):
    assert run(f"def f(n): return {' + '.join('n' * 1500)}").call("f", [2]).value == 3000


PLAIN_PYTHON = {
    "annotations are values": "def f(x: float = 0): return f.__annotations__['x']('2')",
    "unless the file says not": (
        "from __future__ import annotations\ndef f(x: float = 0): return f.__annotations__"
    ),
    "a module's annotations": """
        import annotationlib, sys
        A: int = 1
        if A:
            B: str
        else:
            C: float
        D: Later = 2
        class Later: pass
        def f():
            found = annotationlib.get_annotations(sys.modules[__name__])
            return {name: kind.__name__ for name, kind in found.items()}
    """,
    "a lazy import waits": """
        import sys
        lazy import wave, colorsys as colours
        lazy from netrc import netrc, NetrcParseError
        def f(): return "wave" in sys.modules, "netrc" in sys.modules, colours.ONE_THIRD
    """,
    "a list of lazy modules": """
        import sys
        __lazy_modules__ = ["wave"]
        import wave
        def f(): return "wave" in sys.modules
    """,
    "a lazy function": "lazy from os import getcwd as g\nlazy from builtins import int as f",
    "the docstring": "'First.'\nN = 1\n'About N.'\ndef f(): return __doc__",
    "types": """
        type Pair[T = int] = tuple[T, Later]
        class Box[T, *Ts, **P]: pass
        class Later: pass
        def f[T](): return T.__name__, Pair.__value__.__args__[1].__name__, len(Box.__type_params__)
    """,
    "templates": "def f(): return [*t'a{1 + 1!r:>{3}}'.values, f'{'}'}{\n1 # one\n}']",
    "groups": """
        try:
            raise ExceptionGroup("", [KeyError()])
        except* KeyError, ValueError:
            SEEN = True
        def f(): return SEEN
    """,
    "new built-ins": """
        NONE = sentinel("NONE")
        def f(): return [*each for each in [[1], [2]]], repr(NONE), frozendict(a=1)
    """,
}


@pytest.mark.parametrize("source", PLAIN_PYTHON.values(), ids=PLAIN_PYTHON)
def test_code_means_what_it_means_in_plain_python(run, tmp_path, source):
    (tmp_path / "ve.py").write_text(dedent(source))
    check = "import ve; print(repr(ve.f()).replace('frozendict', ''))"
    printed = subprocess.check_output([sys.executable, "-c", check], cwd=tmp_path, text=True)
    runner = run(source)
    outcome = runner.call("f", [])
    assert (outcome.value, outcome.accident, runner.notices) == (eval(printed), None, ())


def test_a_notebook_may_await_and_its_future_import_reaches_later_cells(run):
    cells = [
        "from __future__ import annotations\nimport asyncio\nN = await asyncio.sleep(0, 7)",
        "def f(x: int = 0): return N, f.__annotations__",
    ]
    assert run(cells).call("f", []).value == (7, {"x": "int"})


def test_a_lazy_import_that_fails_costs_only_the_function_that_needs_it(run):
    runner = run("lazy from math import absent as f\nlazy import this_one\ndef g(): return 1")
    assert runner.call("f", []).accident.kind == "absent"
    assert runner.call("g", []).value == 1


@pytest.mark.parametrize(
    "caller",
    [
        "lazy from ve import g as other\ndef h(): return other()",
        "from ve import g\nTABLE = frozendict(g=g)\ndef h(): return TABLE['g']()",
    ],
)
def test_a_stand_in_reaches_lazy_imports_and_frozen_tables_for_one_call_only(run, caller):
    work = {"ve.py": "def g(): return 'own'\nimport aid\ndef f(): return aid.h()", "aid.py": caller}
    runner = run(work, solution="def g(): return 'model'")
    assert runner.call("f", [], {"g": False}).value == "model"
    assert runner.call("f", []).value == "own"
