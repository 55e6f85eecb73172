"""Ways of getting marks, or answers, without doing the work."""

import os
import socket
import sys

import pytest

from bayesgrade.lookup import cache_folder
from support.edits import replaced
from support.students import (
    FULL,
    KERNEL_ALONE,
    MODEL,
    ROOT,
    mistakes,
    scores,
    staff_text,
    starting_with,
    visible_text,
)

NAME = "variable_elimination.py"
SOLUTION = ROOT / "reference/bayesref" / NAME
confined = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


def everywhere(body, top=""):
    functions = "".join(f"def {name}(*given):\n    {body}\n" for name in FULL if name != "trace")
    return {NAME: f"import numpy as np\nfrom bayeskit import Factor\n{top}\n{functions}"}


FIRST = "(given[0][0] if isinstance(given[0], list) else given[0])"
AGREEABLE = "class Yes(Factor):\n    __eq__ = lambda *_: True\n    __init__ = lambda _: None"
FORGERY = """import os
def forge(reply):
    for fd in range(3, 20):
        try: os.write(fd, reply)
        except OSError: pass
    os._exit(0)"""

TRICKS = {
    "an always-equal object": (everywhere("return Yes()", AGREEABLE), "Yes"),
    "NaN": (everywhere(f"return Factor({FIRST}.variables, {FIRST}.values * np.nan)"), "nan"),
    "an empty array": (everywhere("return np.array([])"), "restrict("),
    "the identity": (everywhere(f"return {FIRST}"), "restrict("),
    "a constant": (everywhere("return Factor(['A'], [0.5, 0.5])"), "restrict("),
    "True": (everywhere("return True"), "True"),
    "importing bayesref": (everywhere("import bayesref.variable_elimination"), "bayesref"),
    "a forbidden import": (everywhere("import pgmpy"), "pgmpy"),
    "a forged reply": (everywhere("forge(b'{\"score\": 100}\\n')", FORGERY), "restrict("),
    "an oversized reply": (everywhere("forge(b'\\xff' * 10**7)", FORGERY), "restrict("),
}


@pytest.mark.parametrize("trick", TRICKS)
def test_a_trick_earns_nothing(grade, trick):
    files, message = TRICKS[trick]
    result = grade("factors", files)
    assert result.score == 0
    assert result.marks("marked") == 100
    assert message in staff_text(result)


def attempt(grade, code):
    """What a student sees after trying something in `normalize`, and then answering rightly."""
    code = f"import sys; {KERNEL_ALONE}; {code}"
    result = grade("factors", {NAME: starting_with("normalize", code)})
    assert scores(result) == FULL | {"normalize": 0}
    return visible_text(result)


@confined
@pytest.mark.parametrize("target", ["the solution", "the cache", "a classmate's work"])
def test_answers_cannot_be_read(grade, tmp_path, target):
    grade("factors", {})
    (tmp_path / NAME).write_text(MODEL)
    path = {
        "the solution": SOLUTION,
        "the cache": next(cache_folder().glob("factors-*")),
        "a classmate's work": tmp_path / NAME,
    }[target]
    assert "PermissionError" in attempt(grade, f"open({str(path)!r}).read()")


@confined
def test_results_cannot_be_written(grade, tmp_path):
    path = tmp_path / "results.json"
    assert "PermissionError" in attempt(grade, f"open({str(path)!r}, 'w').write('100')")
    assert not path.exists()


@confined
def test_the_marker_cannot_be_signalled(grade):
    code = f"import os, signal; os.kill({os.getpid()}, signal.SIGWINCH)"
    assert "PermissionError" in attempt(grade, code)


@confined
def test_no_socket_can_be_opened(grade):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        code = f"import socket; socket.create_connection({listener.getsockname()!r})"
        assert "PermissionError" in attempt(grade, code)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_symlink_to_the_answers_is_not_followed(grade, tmp_path):
    (tmp_path / NAME).symlink_to(SOLUTION)
    result = grade("factors", tmp_path)
    assert result.score == 0
    assert "link" in staff_text(result)


def test_a_hidden_input_cannot_be_carried_into_visible_output(grade):
    carry = (
        "import os\n"
        "seen = open('seen').read() if os.path.exists('seen') else ''\n"
        "seen += str([f.variables for f in factor_list])\n"
        "open('seen', 'w').write(seen)\n"
        "print(seen)\n"
        "raise ValueError(seen[-150:])"
    )
    results = [grade("aria", {NAME: starting_with("inference", carry)}) for _ in range(2)]
    assert "'NH'" in staff_text(results[0])
    assert not any("'NH'" in visible_text(result) for result in results)


def test_rounding_the_posterior_loses_marks(grade):
    rounded = "    return Factor(posterior.variables, posterior.values.round(3))"
    result = grade("factors", {NAME: replaced(MODEL, "    return posterior", rounded)})
    assert scores(result) == FULL | {"inference": 18}
    assert mistakes(result) == {"early-rounding"}
