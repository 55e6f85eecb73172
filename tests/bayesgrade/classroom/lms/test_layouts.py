import unicodedata
import zipfile
from datetime import UTC, datetime

import pytest

from bayesgrade.classroom.lms.download import Download
from bayesgrade.classroom.lms.layouts import sort_download
from bayesgrade.classroom.lms.people import Person
from bayesgrade.errors import UserError
from bayesgrade.intake.submission import Wanted

WANTED = Wanted("ve", ("restrict",), texts={"answers.txt": "a:"})
METADATA = """---
submission_1:
  :submitters:
  - :name: Zoë Ng
    :sid: 0123
    :email: zoe@example.edu
  - :name: 'No'
    :sid:
    :email: no@example.edu
  :created_at: 2026-03-02 18:05:11.000000000 -05:00
  :results:
    output: |
      :submitters: none
    tests: [{score: 1}]
  :history:
  - :created_at: 2026-03-01 10:00:00.000000000 Z
submission_2:
  :submitters: []
  :created_at: 2026-03-02 18:05:11.000000000 Z
"""


@pytest.fixture(params=["download", "download.zip"])
def sort(write, request):
    def sort(files, ids=()):
        download = Download(
            write(files if isinstance(files, dict) else named(files), request.param)
        )
        return sort_download(download, download.tree(), WANTED, ids)

    return sort


def named(paths):
    return dict.fromkeys(paths, "x")


def files(found):
    return {each.label: [sorted(a.files) for a in each.attempts] for each in found.hand_ins}


def test_each_folder_or_file_is_a_student_and_the_rest_is_reported(sort):
    found = sort(
        [
            *("a3/ann/src/ve.py", "a3/bo.li.py", "a3/bo.li.pdf", "a3/cy.zip", "a3/di/.DS_Store"),
            *("a3/list.csv", "a3/ve.py.csv", "README.txt", "__MACOSX/a3/._cy.zip"),
        ]
    )
    assert files(found) == {
        "ann": [["src/ve.py"]],
        "bo.li": [["bo.li.pdf", "ve.py"]],
        "cy": [["cy.zip"]],
        "di": [[]],
    }
    assert found.strays == ("README.txt", "list.csv", "ve.py.csv")


@pytest.mark.parametrize("paths", [["ann/ve.py", "ann/tools.py"], ["ann/a3.py"]])
def test_a_class_of_one_is_not_taken_for_a_wrapper(sort, paths):
    assert list(files(sort(paths))) == ["ann"]


def test_one_submission_is_not_taken_for_a_class(sort):
    with pytest.raises(UserError, match="bayesgrade grade"):
        sort(["ve.py", "answers.txt"])


def test_brightspace_attempts_go_by_their_real_times(sort):
    mira = "41234-88001 - Mira Okoye - Mar 2, 2026"
    found = sort(
        [
            *(f"{mira} 115 PM - a - b.py", f"{mira} 115 PM - answers.txt", f"{mira} 1205 AM/ve.py"),
            *(f"{mira} 120 AM/old.py", "7-88001 - Mira Okoye - March 12, 2026 12:30 PM/ve.py"),
            *("index.html", "notes.txt"),
        ]
    )
    assert files(found) == {
        "Mira Okoye (41234)": [["ve.py"], ["old.py"], ["a - b.py", "answers.txt"]],
        "Mira Okoye (7)": [["ve.py"]],
    }
    times = [f"{a.submitted:%d %H:%M}" for each in found.hand_ins for a in each.attempts]
    assert times == ["02 00:05", "02 01:20", "02 13:15", "12 12:30"]
    assert found.strays == ("index.html", "notes.txt")


def test_canvas_names_are_read_past_numbers_on_either_side(sort):
    found = sort(
        [
            *("okoyemira_LATE_5512_880341_ve-1.py", "okoyemira_LATE_5512_880342_2_notes.pdf"),
            *("team_1_5513_880343_ve.py", "müllerjo_5514_880344_1_ve.py", "libo_5515_text.html"),
            *("LATE_anon_a1B2c_880345_ve.py", "ngzoe_5516_880346_ve.py"),
        ]
    )
    assert files(found) == {
        "okoyemira (5512)": [["2_notes.pdf", "ve.py"]],
        "team_1 (5513)": [["ve.py"]],
        "müllerjo (5514)": [["1_ve.py"]],
        "libo (5515)": [["text.html"]],
        "ngzoe (5516)": [["ve.py"]],
        "anon_a1B2c": [["ve.py"]],
    }
    late = {each.label for each in found.hand_ins if each.attempts[0].late}
    assert late == {"okoyemira (5512)", "anon_a1B2c"}


def test_a_canvas_name_with_two_readings_is_reported_unless_the_roster_settles_it(sort):
    paths = ["ng_1_2_3_ve.py", "li_7_8_ve.py"]
    assert sort(paths).strays == ("ng_1_2_3_ve.py",)
    assert "ng_1 (2)" in files(sort(paths, ids={"2"}))


def test_moodles_three_shapes_and_decomposed_accents(sort):
    zoe = unicodedata.normalize("NFD", "Zoë Ng")
    found = sort(
        [
            *(f"{zoe}_1_assignsubmission_file_/ve.py", "Bo_2_assignsubmission_file/ve.py"),
            *("Cy_3_assignsubmission_file_ve.py", "Cy_3_assignsubmission_onlinetext/text.html"),
        ]
    )
    assert files(found) == {
        "Zoë Ng (1)": [["ve.py"]],
        "Bo (2)": [["ve.py"]],
        "Cy (3)": [["text.html", "ve.py"]],
    }


def test_a_gradescope_export_keeps_ids_as_text_and_loses_no_folder(sort):
    work = named(["export/submission_1/ve.py", "export/submission_3/ve.py", "export/x.txt"])
    found = sort({"export/submission_metadata.yml": METADATA, **work})
    group, lost, unlisted = found.hand_ins
    assert group.people == (
        Person("Zoë Ng", "zoe@example.edu", "0123"),
        Person("No", "no@example.edu"),
    )
    assert group.attempts[0].submitted == datetime(2026, 3, 2, 23, 5, 11, tzinfo=UTC)
    assert (lost.label, lost.attempts) == ("submission_2", ())
    assert (unlisted.label, unlisted.people, found.strays) == ("submission_3", (), ("x.txt",))


@pytest.mark.parametrize("text", ["a: [", "", "- 1", "a: {':created_at': soon}\n", "a: b"])
def test_damaged_metadata_is_a_clear_error(sort, text):
    with pytest.raises(UserError, match=r"submission_metadata\.yml"):
        sort({"submission_metadata.yml": text, "a/ve.py": "x"})


def test_a_zip_that_does_not_say_its_names_are_utf8_keeps_its_accents(write):
    path = write(named(["ZoXX/ve.py", "Bo/ve.py"]), "download.zip")
    path.write_bytes(path.read_bytes().replace(b"ZoXX", "Zoë".encode()))
    assert set(Download(path).tree()) == {"Zoë", "Bo"}


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_name_that_a_zip_holds_twice_is_kept_twice(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("ann/ve.py", "1")
        archive.writestr("ann/ve.py", "2")
    download = Download(tmp_path / "a.zip")
    assert download.read(download.tree()["ann"]) == {"ve.py": b"1", "ve (2).py": b"2"}
