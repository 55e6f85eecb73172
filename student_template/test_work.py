"""The same checks as check.py, for `pytest`."""

import pytest

try:
    from check import selftest
except SystemExit:
    pytest.exit("The checks cannot run. Run `python check.py` to see what to install.", 2)


@pytest.mark.parametrize("question", selftest.ids)
def test_question(question: str) -> None:
    status, feedback = selftest.outcome(question)
    if status in ("failed", "unread"):
        pytest.fail(feedback, pytrace=False)
    if status != "passed":
        pytest.skip(f"cannot tell whether this is right. {feedback}")
