import json
import shutil

import pytest

from bayesgrade.values import Table, encode

PARAMETERS = {"inference": ("factor_list", "evidence_vars")}
ARGUMENTS = encode([[Table(("A", "B"), (2, 1), (0.25, 0.75)), Table((), (), (2.0,))], {"A": 1}])


@pytest.fixture
def call(run):
    def call(script, files=None, **rules):
        runner = run({"run.sh": script, **(files or {})}, parameters=PARAMETERS, **rules)
        return runner.call("inference", ARGUMENTS)

    return call


@pytest.mark.parametrize(
    "script",
    ["cat", "#!/bin/sh\r\n[[ 1 ]] && cat\r\n", "\ufeff#!/usr/bin/env bash\ncat", "./inner.sh"],
)
def test_arguments_go_by_name_and_the_printout_comes_back(call, script):
    outcome = call(script, {"inner.sh": "#!/bin/sh\ncat"})
    assert outcome.from_printout and outcome.accident is None
    assert json.loads(outcome.printed) == {
        "factor_list": [
            {"variables": ["A", "B"], "values": [[0.25], [0.75]]},
            {"variables": [], "values": 2.0},
        ],
        "evidence_vars": {"A": 1},
    }


def test_a_program_answers_only_the_functions_that_the_rules_list(run):
    accident = run({"run.sh": "cat"}, parameters=PARAMETERS).call("sumout", []).accident
    assert accident.kind == "absent" and "tested only in Python" in accident.text


def test_its_python_has_our_kit_and_not_the_reference(call):
    files = {
        "main.py": "from bayeskit import Factor\nprint(Factor([], 1).values)\nimport bayesref",
        "bayeskit/__init__.py": "print('theirs')",
    }
    outcome = call("python3 main.py", files)
    assert outcome.printed == "1.0\n" and "does not allow bayesref" in outcome.accident.text


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_a_compiler_works(call):
    files = {"ve.c": '#include <stdio.h>\nint main(void) { puts("compiled"); }'}
    outcome = call("set -e; gcc -o ve ve.c; chmod 755 ve; ./ve", files)
    assert (outcome.accident, outcome.printed) == (None, "compiled\n")


@pytest.mark.skipif(not shutil.which("node", path="/usr/bin"), reason="needs Node.js")
def test_a_runtime_can_read_its_settings(call):
    assert call("/usr/bin/node -p '6 * 7'").printed == "42\n"


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("echo 've.c:3: error' >&2; exit 2", "exit status 2, and said:\nve.c:3: error"),
        ("kill -SEGV $$", "segmentation fault"),
        ("yes", "printed more than 64 MB"),
        ("#!/usr/bin/no-such-language", "could not start no-such-language"),
    ],
)
def test_a_failing_program_is_explained(call, script, said):
    assert said in call(script).accident.text


def test_a_program_has_the_same_time_limit(call):
    assert call("sleep 20", seconds=0.2).accident.kind == "timeout"
