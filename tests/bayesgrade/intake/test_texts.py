import gzip
from copy import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrade.intake import limits
from bayesgrade.intake.submission import Text, Wanted
from support.handins import ANSWERS, KIT, TEMPLATE, TEXTS, read
from support.messages import missing

BIF = "network aria {}\n"


@pytest.mark.parametrize(
    "path",
    [
        *("ANSWERS.TXT", "answers (1).txt", "answers-1.txt", "answers - Copy (2).txt"),
        *("answers copy 2.txt", "Copy of answers.txt", "answers.txt.txt", "answers.md", "answers"),
        *("answer.txt", "answers_final.txt", "lee_55_88_answers.txt", "aria_answers.txt"),
        "a3/part 1/Answers.txt",
    ],
)
def test_a_renamed_text_outranks_the_template(path):
    submission = read(KIT | {path: ANSWERS}, TEXTS)
    assert submission.texts == {"answers.txt": Text(path, ANSWERS)}
    (notice,) = submission.notices
    assert not missing(notice, path, "answers.txt")
    assert submission.misnamed == {"answers.txt": path, "trace_a.txt": ""}


def test_a_text_in_a_subfolder_has_the_right_name():
    submission = read(KIT | {"mine/answers.txt": ANSWERS}, TEXTS)
    assert submission.texts["answers.txt"].path == "mine/answers.txt"
    (notice,) = submission.notices
    assert "mine/answers.txt" in notice
    assert "answers.txt" not in submission.misnamed


@pytest.mark.parametrize("path", ["Trace A.txt", "traceA.txt", "trace-a.log", "aria_trace_a.txt"])
def test_words_may_be_joined_in_any_way(path):
    files = {path: "mine", "trace_b.txt": "another", "trace_all.txt": "all"}
    assert read(files, TEXTS).texts == {"trace_a.txt": Text(path, "mine")}


def test_a_numbered_text_is_not_taken_for_a_copy_of_another():
    wanted = Wanted(texts=dict.fromkeys(["part.txt", "part-1.txt", "part-2.txt"], ""))
    texts = read({"Part-1.txt": "one", "part-2 (1).txt": "two"}, wanted).texts
    assert {name: each.text for name, each in texts.items()} == {
        "part-1.txt": "one",
        "part-2.txt": "two",
    }


def test_the_expected_name_wins_and_the_other_is_named():
    submission = read({"answers.txt": ANSWERS, "answers (1).txt": "a.query: P(B)"}, TEXTS)
    assert submission.texts["answers.txt"].text == ANSWERS
    assert "answers (1).txt" in submission.notices[-1]


def test_pasted_text_reads_as_typed():
    pasted = "a:\xa0Zoe\u0308"
    assert read({"answers.txt": pasted}, TEXTS).texts["answers.txt"].text == "a: Zoë"


def test_identical_copies_are_one():
    files = {"answers (1).txt": ANSWERS, "answers (2).txt": ANSWERS.encode("utf-16")}
    assert read(files, TEXTS).texts["answers.txt"].text == ANSWERS


@pytest.mark.parametrize(
    ("files", "facts"),
    [
        ({}, ["answers.txt"]),
        (KIT, ["answers.txt", "template"]),
        ({"answers.txt": TEMPLATE.replace("\n", " \r\n")}, ["answers.txt", "template"]),
        ({"answers.txt": "\n"}, ["answers.txt", "empty"]),
        (KIT | {"answers.docx": b"PK\3\4"}, ["answers.docx"]),
        ({"Answers.PDF": b"%PDF-1.7"}, ["Answers.PDF"]),
        ({"answers.rtf": rb"{\rtf1 a}"}, ["answers.rtf", "answers.txt"]),
        ({"answers.txt": rb"{\rtf1 a}"}, ["answers.txt", "RTF"]),
        ({"answers.jpg": b"\xff\xd8"}, ["answers.jpg"]),
        ({"answers.txt": b"a\0b\0"}, ["answers.txt", "UTF-8"]),
        ({"answers.txt": b"\xff\xfea"}, ["answers.txt", "UTF-8"]),
        (
            {"answers (1).txt": ANSWERS, "answers (2).txt": "a.query: P(B)"},
            ["answers (1).txt", "answers (2).txt"],
        ),
    ],
)
def test_a_text_that_is_not_read_gets_its_cause(files, facts):
    submission = read(files, TEXTS)
    assert "answers.txt" not in submission.texts
    assert not missing(submission.missing["answers.txt"], *facts)


@pytest.mark.parametrize(
    ("path", "misnamed"),
    [
        *((f"aria.{kind}", False) for kind in ("bif", "xml", "xmlbif", "net", "dne", "xdsl")),
        *((f"aria.{kind}", False) for kind in ("dnet", "xml03")),
        ("aria.bif.gz", False),
        ("Aria (1).BIF", True),
        ("network1.xdsl", True),
        ("network1.bif.gz", True),
    ],
)
def test_a_network_may_come_in_another_format(path, misnamed):
    data = gzip.compress(BIF.encode()) if path.endswith(".gz") else BIF
    submission = read(KIT | {path: data, "pom.xml": "<project/>", "holmes.bif": "given"}, TEXTS)
    assert submission.texts == {"aria.txt": Text(path, BIF)}
    assert ("aria.txt" in submission.misnamed) == misnamed


def test_a_network_of_another_name_is_not_guessed_at():
    why = read({"a.bif": BIF, "b.net": "net {}"}, TEXTS).missing["aria.txt"]
    assert not missing(why, "a.bif", "b.net")
    two = replace(TEXTS, networks=("aria.txt", "trace_a.txt"))
    assert read({"mine.bif": BIF}, two).texts == {}


def test_a_gzipped_network_is_inflated_only_to_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 1000)
    # Its end is cut off, which only inflating all of it would show.
    bomb = gzip.compress(b" " * 1_000_000)[:-20]
    assert " MB" in read({"aria.bif.gz": bomb}, TEXTS).missing["aria.txt"]
    assert "damaged" in read({"aria.bif.gz": bomb[:12]}, TEXTS).missing["aria.txt"]


@given(
    lines=st.lists(st.text("ab 01|()¬•–é“×", min_size=1), min_size=1, max_size=5),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    newline=st.sampled_from(["\n", "\r\n"]),
)
def test_a_text_reads_the_same_however_it_was_saved(lines, encoding, newline):
    text = "a: ¬" + "\n".join(lines) + "\n"
    data = text.replace("\n", newline).encode(encoding)
    assert read({"answers.txt": data}, TEXTS).texts["answers.txt"].text == text


@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xed\xa0\x80"]), st.binary(max_size=20))
def test_any_bytes_are_read_or_explained(start, data):
    submission = read({"answers.txt": start + data}, TEXTS)
    found = submission.texts.get("answers.txt")
    assert found.text.encode() if found else submission.missing["answers.txt"]


def test_write_ups_and_pictures_are_kept_but_not_the_kits():
    mine = {"net/Sketch.PNG": b"\x89PNG", "report.md": "Why", "writeup.pdf": b"%PDF"}
    submission = read(KIT | mine | {"holmes.png": b"\x89PNG"}, TEXTS)
    assert submission.attachments == tuple(mine)
    assert submission.files["writeup.pdf"] == b"%PDF"
    (notice,) = submission.notices
    assert not missing(notice, *mine)
