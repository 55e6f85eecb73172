"""One file may hold everything."""

import pytest

from bayesgrade.intake.reading import read_files
from bayesgrade.intake.submission import Wanted

WANTED = Wanted(
    texts={"answers.txt": "b:\nc.query:", "net.txt": "A\n?", "trace_c.txt": "", "trace_d.txt": ""},
    networks=("net.txt",),
    places={
        "a": "net.txt",
        "b": "answers.txt",
        "c.query": "answers.txt",
        "c.steps": "trace_c.txt",
        "d.steps": "trace_d.txt",
    },
)
NETWORK = "A\nparents: none\nB = 1\nB\nparents: A"


def read(files):
    return read_files({name: text.encode() for name, text in files.items()}, WANTED)


def words(submission):
    return {name: " ".join(text.text.split()) for name, text in submission.texts.items()}


@pytest.mark.parametrize(
    "heading",
    [
        "a:",
        "a)",
        "(a)",
        "A)",
        "a.",
        "Part a",
        "**Question A**",
        "## a",
        "== net.txt ==",
        "a (6 marks):",
    ],
)
def test_a_network_under_its_id_is_cut_out_of_the_answers(heading):
    work = read({"answers.txt": f"{heading}\n{NETWORK}\nb = 0.5\n", "net.txt": "A\n?"})
    assert words(work) == {"net.txt": " ".join(NETWORK.split()), "answers.txt": "b = 0.5"}
    assert work.texts["net.txt"].text.split("\n").index("parents: none") == 2
    assert work.texts["answers.txt"].text.split("\n").index("b = 0.5") == 6


@pytest.mark.parametrize(
    "headings",
    [
        ("Part c", "Part d"),
        ("c.steps:", "d.steps:"),
        ("# trace_c.txt", "--- Trace d ---"),
        ("c)", "d)"),
    ],
)
def test_all_traces_may_be_in_one_file(headings):
    work = read({"my work.txt": "Ann Lee\n{}\nfirst\nC D Prob\n{}\nsecond\n1".format(*headings)})
    assert words(work) == {"trace_c.txt": "first C D Prob", "trace_d.txt": "second 1"}
    assert not any("Not marked" in notice for notice in work.notices)


def test_a_file_of_any_name_may_hold_everything():
    work = read({"hw3.txt": f"a:\n{NETWORK}\nb: 0.5\nc.query: P(A)\nc.steps:\nfirst"})
    assert words(work)["answers.txt"] == "b: 0.5 c.query: P(A)"
    assert words(work).keys() == {"answers.txt", "net.txt", "trace_c.txt"}


def test_a_file_of_its_own_counts_first_and_nothing_is_cut_from_the_answers():
    answers = "b: Two reasons.\na) The first.\nIt goes on."
    work = read({"answers.txt": answers, "net.txt": NETWORK})
    assert (work.texts["answers.txt"].text, work.texts["net.txt"].text) == (answers, NETWORK)


def test_two_files_that_differ_are_not_chosen_between():
    work = read({"one.txt": "c.steps:\nfirst\n1", "two.txt": "c.steps:\nsecond\n2"})
    assert "trace_c.txt" in work.unread and "one.txt and two.txt" in work.missing["trace_c.txt"]


def test_a_pointer_to_another_file_is_not_the_work():
    work = read({"answers.txt": "c.steps: see steps.txt", "steps.txt": "Part c\nfirst\n1"})
    assert words(work)["trace_c.txt"] == "first 1"


def test_the_kits_own_files_are_never_work_and_any_other_unused_file_is_named():
    work = read({"handout.md": "a) Draw it.\nb) Say.", "notes.txt": "To do", "sums.xlsx": "x"})
    (notice,) = work.notices
    assert not work.texts and "notes.txt and sums.xlsx" in notice


@pytest.mark.parametrize(
    ("files", "unread"),
    [
        ({"answers.txt": "b:\nc.query:"}, set()),
        ({"answers.txt": "b: 1", "net.neta": "\0"}, {"net.txt"}),
        (
            {"net.txt": NETWORK, "answers.rtf": "{\\rtf"},
            {"answers.txt", "trace_c.txt", "trace_d.txt"},
        ),
    ],
)
def test_work_that_may_be_in_a_file_that_cannot_be_read_is_told_from_no_work(files, unread):
    assert set(read(files).unread) == unread
