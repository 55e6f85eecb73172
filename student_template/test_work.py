"""The same checks as check.py, for `pytest`."""

import pytest

from check import selftest


@pytest.mark.parametrize("question", selftest.ids)
def test_question(question: str) -> None:
    status, feedback = selftest.outcome(question)
    if status in ("failed", "unread"):
        pytest.fail(feedback, pytrace=False)
    if status != "passed":
        pytest.skip(f"cannot tell whether this is right. {feedback}")
