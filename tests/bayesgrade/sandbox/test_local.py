import io
import sys

import pytest

from bayesgrade.errors import MarkerFault
from bayesgrade.sandbox.local import LocalRunner, load_code
from bayesgrade.suite import Rules


@pytest.fixture
def local(submit):
    def local(work, solution=None, echo=False):
        namespace, _ = load_code(submit(work).code, Rules())
        return LocalRunner(namespace, Rules(), solution, echo=echo)

    yield local
    for finder in list(sys.meta_path):
        getattr(finder, "unload", lambda: None)()


def test_a_notebooks_own_namespace_is_called_and_its_line_named():
    namespace = {}
    exec("def f(items):\n    print('hi')\n    items.pop()\n    return 1 / len(items)", namespace)
    runner = LocalRunner(namespace, Rules())
    outcome = runner.call("f", [[1, 2]])
    assert (outcome.value, outcome.printed, outcome.changed) == (1.0, "hi\n", {0: [1]})
    accident = runner.call("f", [[1]]).accident
    assert (accident.cell, accident.line) == ("the cell that defines f", 4)


def test_printing_is_shown_only_with_echo(local, capsys):
    assert local("def f(): print('quiet')").call("f", []).printed == "quiet\n"
    assert local("def f(): print('loud')", echo=True).call("f", []).printed == "loud\n"
    assert capsys.readouterr().out == "loud\n"


def test_a_debugger_talks_to_the_terminal_and_stays_out_of_the_trace(local, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("p x * 21\ncontinue\n"))
    source = """
        def f(x):
            print("step")
            import pdb; pdb.Pdb(nosigint=True).set_trace()
            return x
    """
    outcome = local(source).call("f", [2])
    assert (outcome.value, outcome.printed) == (2, "step\n")
    shown = capsys.readouterr().out
    assert "(Pdb) 42" in shown and "ve.py" in shown


@pytest.mark.parametrize("line", ["input()", "raise SystemExit", "sys.stdout = None; 1 / 0"])
def test_an_accident_leaves_the_process_as_it_was(local, line):
    before = sys.stdout, input
    assert local(f"import sys\ndef f():\n    {line}").call("f", []).accident.line == 3
    assert (sys.stdout, input) == before


def test_an_interrupt_reaches_the_user(local):
    with pytest.raises(KeyboardInterrupt):
        local("def f(): raise KeyboardInterrupt").call("f", [])


def test_each_load_has_its_own_helper_modules(local):
    for number in (1, 2):
        work = {"ve.py": "import aid\ndef f(): return aid.N", "aid.py": f"N = {number}"}
        assert local(work).call("f", []).value == number


def test_a_stand_in_needs_the_solution(local):
    source = "def half(x): return 0\ndef f(x): return half(x)"
    assert local(source, {"half": lambda x: x / 2}).call("f", [3], {"half": False}).value == 1.5
    with pytest.raises(MarkerFault):
        local(source).call("f", [3], {"half": False})
