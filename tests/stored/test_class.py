"""A stored output folder of grade-class, with late work, extensions and marks in its sheet."""

import csv

import pytest

from bayesgrade.cli import main


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def filled_cells(path):
    return {
        (student, column): cell
        for student, row in rows(path).items()
        for column, cell in row.items()
        if cell
    }


@pytest.fixture
def marks(unpacked):
    return unpacked("class") / "marks"


@pytest.fixture
def run_again(marks, bundle, capsys):
    """Runs grade-class, and gives the students with final marks whom it lists as moved."""

    def run_again():
        final = [name for name, row in rows(marks / "grades.csv").items() if row["written"]]
        command = ["grade-class", bundle("quiz"), marks.parent / "download", "-o", marks, "-j", 1]
        assert main(list(map(str, command))) == 0
        printed = capsys.readouterr().out
        return [name for name in final if name in printed]

    return run_again


def test_a_new_run_keeps_the_grades_and_the_sheet_and_nothing_moves(marks, run_again):
    grades, sheet = filled_cells(marks / "grades.csv"), filled_cells(marks / "sheet.csv")
    assert run_again() == []
    assert filled_cells(marks / "grades.csv") == grades
    assert filled_cells(marks / "sheet.csv") == sheet
    feedback = marks / "students" / "ada@example.edu" / "feedback.html"
    assert sheet["ada@example.edu", "comment"] in feedback.read_text(encoding="utf-8")


def test_a_changed_mark_is_compared_with_the_stored_run(marks, run_again):
    sheet = marks / "sheet.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Dana Example,2,", b"Dana Example,1,"))
    assert run_again() == ["dana@example.edu"]
    assert rows(marks / "grades.csv")["dana@example.edu"]["score"] == "74"
