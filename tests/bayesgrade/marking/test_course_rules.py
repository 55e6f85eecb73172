"""Course rules, through the marker that runs on Gradescope."""

import json
import re
import shutil
import sys

import pytest

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.gradescope import run
from bayesgrade.suite import write_suite

DUE = "2027-02-01T23:59:00.000000-05:00"
QUIZ = """format = 1
title = "Quiz"
[questions]
q = { kind = "choice", marks = 50, options = ["yes", "no"], answer = "yes" }
[rules]
"""


@pytest.fixture
def submit(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def submit(rules, at, earlier=(), users=({"email": "Mira@example.edu"},), file="answers.txt"):
        for name in ("source", "results", "submission"):
            shutil.rmtree(tmp_path / name, ignore_errors=True)
            (tmp_path / name).mkdir()
        (tmp_path / "assignment.toml").write_text(QUIZ + rules)
        suite = compile_assignment(tmp_path, 1).suite
        assert b"example.edu" not in write_suite(suite.public())
        (tmp_path / "source/suite.json").write_bytes(write_suite(suite))
        (tmp_path / "submission" / file).write_text("q: yes")
        metadata = {
            "created_at": at,
            "assignment": {"due_date": DUE},
            "users": users,
            "previous_submissions": earlier,
        }
        (tmp_path / "submission_metadata.json").write_text(json.dumps(metadata))
        assert run.main([str(tmp_path)]) == 0
        return json.loads((tmp_path / "results/results.json").read_text())

    return submit


def before(day, score="20.0", **more):
    """An earlier submission as Gradescope lists it: a score in a string, and nulls."""
    results = {"score": None, "output": "Old", "tests": [{"score": 20, "status": None}]}
    return {
        "submission_time": f"2027-01-{day}T12:00:00Z",
        "score": score,
        "results": results,
    } | more


def test_no_rule_applies_by_default(submit):
    assert submit("", "2028-01-01T00:00:00Z", [before(20)] * 30, file="ANSWERS.md")["score"] == 50


@pytest.mark.parametrize(
    ("at", "score"),
    [
        ("2027-02-02T04:59:00Z", 50),
        ("2027-02-02T00:14:00.000000-05:00", 50),
        ("2027-02-02T00:14:01.000000-05:00", 45),
        ("2027-02-03T06:00:00Z", 40),
        ("2027-03-01T00:00:00Z", 35),
    ],
)
def test_each_day_begun_after_the_grace_costs_its_share(submit, at, score):
    rules = "late_percent_per_day = 10\nlate_percent_at_most = 30\ngrace_minutes = 15"
    assert submit(rules, at)["score"] == score


def test_the_raw_score_and_the_deduction_are_shown_apart_and_only_with_the_marks(submit):
    results = submit("late_percent_per_day = 10", "2027-02-02T12:00:00Z")
    assert "1 day" in results["output"] and "10%" in results["output"]
    assert "45" not in results["output"]
    last = results["tests"][-1]
    assert re.findall(r"\d+", last["name"]) == ["50", "5"]
    assert last["visibility"] == "after_published"


def test_extensions_come_from_the_assignment_or_from_gradescope(submit):
    at, rules = "2027-02-03T12:00:00Z", "late_percent_per_day = 10\n"
    assert submit(rules + 'extension_days = { "mira@example.edu" = 1 }', at)["score"] == 45
    personal = {"email": "b@example.edu", "assignment": {"due_date": "2027-02-05T00:00:00Z"}}
    assert submit(rules, at, users=[{"email": "a@example.edu"}, personal])["score"] == 50


def test_refused_late_work_never_replaces_work_that_was_on_time(submit):
    at = "2027-02-02T12:00:00Z"
    assert submit("no_late_work = true", at)["score"] == 0
    kept = submit("no_late_work = true", at, [before(20)])
    assert (kept["score"], kept["tests"]) == (20, [{"score": 20}])


def test_past_the_quota_the_last_result_stands_with_one_notice(submit):
    earlier = [before(21, "20.0"), before(20, "5.0")]
    assert submit("quota = 3", "2027-01-22T00:00:00Z", earlier)["score"] == 50
    kept = submit("quota = 2", "2027-01-22T00:00:00Z", earlier)
    again = submit("quota = 2", "2027-01-23T00:00:00Z", [before(22, results=kept), *earlier])
    assert kept["score"] == 20
    assert again == kept
    notice, old = kept["output"].rsplit("\n\n", 1)
    assert (re.findall(r"\d+", notice), old) == (["2"], "Old")


def test_a_quota_window_counts_only_submissions_that_were_marked(submit):
    rules, earlier = "quota = 1\nquota_hours = 36", [before(20), before(21)]
    assert submit(rules, "2027-01-21T23:00:00Z", earlier)["score"] == 20
    assert submit(rules, "2027-01-22T01:00:00Z", earlier)["score"] == 50


@pytest.mark.parametrize(
    "fault",
    [
        {"autograder_error": True},
        {"results": {"extra_data": {"fault": True}}},
        {"results": None, "score": 0},
    ],
)
def test_our_faults_do_not_count_against_the_quota(submit, fault):
    earlier = [before(19), before(20) | fault]
    results = submit("quota = 3", "2027-01-21T12:00:00Z", earlier)
    # Next time, only the latest results are given.
    forgotten = [before(19, results=None), before(20, results=None), before(21, results=results)]
    last = submit("quota = 3", "2027-01-22T00:00:00Z", forgotten)
    assert "output_when_marked" not in last["extra_data"]


@pytest.mark.parametrize(
    ("rules", "file", "score", "names"),
    [
        ("", "answers.txt", 50, ["Quiz"]),
        ("", "answers (1).txt", 40, ["answers (1).txt", "answers.txt"]),
        ('required_files = ["writeup.pdf"]', "answers.txt", 40, ["writeup.pdf"]),
    ],
)
def test_a_missing_or_misnamed_file_costs_the_stated_marks(submit, rules, file, score, names):
    results = submit(f"misnamed_costs = 10\n{rules}", "2027-01-01T00:00:00Z", file=file)
    assert results["score"] == score
    assert all(name in results["output"] for name in names)
