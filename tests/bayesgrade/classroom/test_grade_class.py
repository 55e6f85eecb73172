import json
import re
import sys
from functools import partial

import pytest

from bayesgrade.classroom import student_job
from bayesgrade.sandbox.sandbox import Sandbox
from support.students import MODEL, starting_with

NAME = "variable_elimination.py"
WRONG = starting_with("restrict", "return None")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="student code is confined on Linux")


def scores(grades):
    return {name: (row["score"], row["status"]) for name, row in grades.items()}


def marked_and_reused(printed):
    return tuple(map(int, re.findall(r"\d+", printed.splitlines()[0])))


def test_a_rerun_marks_only_what_changed_and_lists_the_changed_marks(
    bundle, write, grade_class, capsys, tmp_path
):
    download = write({f"ann/{NAME}": MODEL, "bo.py": WRONG, "cy/notes.txt": "", "=1+1.py": MODEL})
    assignment = bundle()
    grades = grade_class(assignment, download)
    assert {name: row["score"] for name, row in grades.items()} == {
        "'=1+1": "25",
        "ann": "25",
        "bo": "10",
        "cy": "0",
    }
    assert NAME in grades["cy"]["attention"]
    assert grades["cy"]["attention"] in capsys.readouterr().out
    assert "10/25" in (tmp_path / "marks/students/bo/feedback.html").read_text()

    write({"bo.py": MODEL + "# fixed"})
    (download / "cy/notes.txt").unlink()
    (download / "cy").rmdir()
    grade_class(assignment, download)
    said = capsys.readouterr().out
    assert marked_and_reused(said) == (1, 2)
    assert ":\n  bo: 10 -> 25 (restrict 0 -> 15)\n  cy: 0 -> none\n\n" in said
    assert not (tmp_path / "marks/students/cy").exists()

    grade_class(bundle(seconds=9), download)
    assert marked_and_reused(capsys.readouterr().out) == (2, 1)


def test_brightspace_from_download_to_gradebook(bundle, write, grade_class, tmp_path):
    download = write(
        {
            f"1-9 - Zoë Ng - Mar 2, 2026 905 AM/{NAME}": WRONG,
            f"1-9 - Zoë Ng - Mar 2, 2026 115 PM/{NAME}": MODEL,
            "1-9 - Zoë Ng - Mar 2, 2026 120 PM/report.pdf": "%PDF",
            f"2-9 - Wei Li - Mar 4, 2026 905 AM/{NAME}": MODEL,
        },
        "download.zip",
    )
    export = (
        "OrgDefinedId,Last Name,First Name,A3 Points Grade <Numeric MaxPoints:30>,End\r\n"
        "#001,Ng,Zoë,{},#\r\n#002,Li,Wei,3,#\r\n#003,Li,Wei,{},#\r\n"
    )
    book = write({"book.csv": export.format("", "")}, "own") / "book.csv"
    assignment = bundle(written=True, due="2026-03-02T23:59:00-05:00", late_per_day=0.1)
    run = partial(grade_class, assignment, download, "--gradebook", book)
    grades, output = run(), tmp_path / "marks"
    assert scores(grades) == {
        "Zoë Ng (1)": ("25", "pending"),
        "Wei Li (2)": ("20", "ambiguous"),
        "002": ("", "missing"),
        "003": ("", "missing"),
    }
    assert grades["Zoë Ng (1)"]["id"] == "001"
    assert "Wei Li (2)" in grades["003"]["attention"]
    assert re.search(f"{NAME}.* 2", grades["Zoë Ng (1)"]["attention"])
    assert (output / "gradebook.csv").read_bytes() == book.read_bytes()
    assert [path.read_text() for path in output.glob("students/*/*report.pdf")] == ["%PDF"]

    sheet = (
        "Student;Why;Extra days;owner;comment\nZoë Ng (1);4,5;;;<b>Good\nWei Li (2);5;;3\n3;;1\n"
    )
    (output / "sheet.csv").write_text(sheet, encoding="cp1252")
    for _ in range(2):
        assert run()["Wei Li (2)"]["deduction"] == "3"
        assert (output / "gradebook.csv").read_bytes().decode() == export.format("29.5", "27")
    assert (output / "sheet.csv").read_text("utf-8-sig").startswith(sheet)
    feedback = next(output.glob("students/Zo*/feedback.html")).read_text()
    assert "29.5/30" in feedback and "&lt;b&gt;Good" in feedback


def test_a_group_shares_its_marks_and_an_override_beats_them(bundle, write, grade_class, tmp_path):
    metadata = (
        "s1:\n  :submitters:\n  - :email: a@x.edu\n  - :email: b@x.edu\n  - :email: c@x.edu\n"
    )
    download = write({"submission_metadata.yml": metadata, f"s1/{NAME}": WRONG})
    write(
        {"sheet.csv": "student,restrict,score,Remarks\ns1,7,,ask\nC@x.edu,,1\nd@x.edu,2,\n"},
        "marks",
    )
    grades = grade_class(bundle(), download)
    assert [row["score"] for row in grades.values()] == ["17", "17", "1"]
    results = json.loads((tmp_path / "marks/students/c@x.edu/results.json").read_text())
    assert results["score"] == 1
    page = (tmp_path / "marks/class.html").read_text()
    assert "sheet.csv:4: d@x.edu" in page and "Remarks" in page


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("student,restrict\nann,16\n", ":2: restrict.*16.*15"),
        ("student,restrict\nann,3/15\n", ":2: restrict.*3/15"),
        ("student,restrict\nann,good\n", ":2: restrict.*good"),
        ("student,restrikt\nann,1\n", ":2: .*restrikt.*restrict"),
        ("student,score\nann,1\nANN,2\n", ":3: score.*ANN.*2.*1.*2"),
        ("student,score\n,1\n", ":2: .*student"),
        ("student,attempt\nann,2\n", ": ann.*attempt 2"),
    ],
)
def test_an_error_in_the_sheet_is_named_and_the_sheet_kept(
    bundle, write, grade_class, capsys, sheet, message
):
    output = write({"sheet.csv": sheet}, "marks")
    grade_class(bundle(), write({"ann.py": MODEL, "bo.py": MODEL}), exit=2)
    assert re.search(rf"sheet\.csv{message}", capsys.readouterr().err)
    assert (output / "sheet.csv").read_text() == sheet


def test_one_submission_neither_reads_nor_slows_nor_changes_another(
    bundle, write, grade_class, tmp_path
):
    def borrowing(path):
        return starting_with("restrict", f"open({str(tmp_path / path)!r}).read()")

    download = write(
        {
            f"a-hangs/{NAME}": starting_with("restrict", "while True: pass"),
            f"b-patches/{NAME}": MODEL + "\nFactor.__init__ = np.take = None\n",
            f"c-honest/{NAME}": MODEL,
            f"d-reads-work/{NAME}": borrowing(f"download/c-honest/{NAME}"),
            f"e-reads-marks/{NAME}": borrowing("marks/students/c-honest/results.json"),
        }
    )
    grades = grade_class(bundle(seconds=0.3), download)
    assert [row["score"] for row in grades.values()] == ["10", "0", "25", "10", "10"]
    assert "time limit" in grades["a-hangs"]["attention"]


def test_code_that_cannot_be_confined_runs_only_when_asked(
    bundle, write, grade_class, monkeypatch, capsys, tmp_path
):
    monkeypatch.setattr(student_job, "Sandbox", partial(Sandbox, confine=False))
    download = write({f"ann/{NAME}": f"open({str(tmp_path / 'ran')!r}, 'w')\n{MODEL}"})
    grade_class(bundle(), download, exit=2)
    said = capsys.readouterr().err
    assert all(way in said for way in ("Linux", "WSL", "Dockerfile", "--unconfined"))
    assert not (tmp_path / "ran").exists()
    assert scores(grade_class(bundle(), download, "--unconfined")) == {"ann": ("25", "marked")}


def test_a_damaged_member_or_a_link_is_reported_and_spoils_nobody_else(bundle, write, grade_class):
    path = write({f"ann/{NAME}": MODEL, f"bo/{NAME}": MODEL}, "download.zip")
    data = bytearray(path.read_bytes())
    data[300] ^= 0xFF
    path.write_bytes(data)
    assert scores(grade_class(bundle(), path)) == {
        "ann": ("", "unreadable"),
        "bo": ("25", "marked"),
    }

    folder = write({f"ann/{NAME}": MODEL, "bo/notes.txt": ""})
    (folder / "bo" / NAME).symlink_to(folder / "ann" / NAME)
    bo = grade_class(bundle(), folder)["bo"]
    assert bo["score"] == "0" and "link" in bo["attention"].lower()


def test_another_programs_files_and_another_assignments_marks_are_not_replaced(
    bundle, write, grade_class, capsys
):
    download = write({"ann/notes.txt": "", "bo/notes.txt": ""})
    own = write({"grades.csv": "mine"}, "own")
    grade_class(bundle(), download, output="own", exit=2)
    assert (own / "grades.csv").read_text() == "mine"
    for _ in range(2):
        assert list(grade_class(bundle(), download, output="download/marks")) == ["ann", "bo"]
    grade_class("holmes", download, output="download/marks", exit=2)
    assert re.search("factors.*holmes", capsys.readouterr().err)


def test_canvass_late_flag_costs_a_day_unless_the_sheet_excuses_it(bundle, write, grade_class):
    names = ["ann_LATE_11_501_ve.py", "bo_LATE_12_502_ve.py", "cy_13_503_ve.py"]
    write({"sheet.csv": "student,extra_days\n12,2\n"}, "marks")
    grades = grade_class(bundle(late_per_day=0.2), write(dict.fromkeys(names, MODEL)))
    found = [(row["score"], row["late"]) for row in grades.values()]
    assert found == [("20", "late"), ("25", ""), ("25", "")]
    assert [bool(row["attention"]) for row in grades.values()] == [True, False, False]


def test_moodles_worksheet_says_how_late(bundle, write, grade_class):
    late = {"Ann": "2 days 3 hours late", "Bo": "5 mins 12 secs late", "Cy": "1 hour late"}
    rows = [f"Participant {n},{who},Submitted - {late[who]}\n" for n, who in enumerate(late, 61)]
    lists = write({"sheet.csv": "Identifier,Full name,Status\n" + "".join(rows)}, "lists")
    work = {f"{who}_{n}_assignsubmission_file/ve.py": MODEL for n, who in enumerate(late, 61)}
    assignment = bundle(late_per_day=0.2, grace_minutes=15)
    grades = grade_class(assignment, write(work), "--roster", lists / "sheet.csv")
    assert [row["score"] for row in grades.values()] == ["10", "25", "20"]
    assert not any(row["attention"] for row in grades.values())


def test_a_late_rule_that_cannot_be_applied_is_reported(bundle, write, grade_class, capsys):
    grade_class(bundle(no_late_work=True), write({"ann/notes.txt": "", "bo/notes.txt": ""}))
    assert "late rule" in capsys.readouterr().out
