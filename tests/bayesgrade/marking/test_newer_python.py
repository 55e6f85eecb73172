"""Model-written right solutions that each rely on something added to Python since 3.10."""

import csv
import zipfile

import pytest

from bayesgrade.cli import main
from bayesgrade.selftest import SelfTest
from support.students import FULL, NEWER_PYTHON, scores

SOLUTIONS = sorted(NEWER_PYTHON.iterdir())


@pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda path: path.name)
def test_it_passes_the_self_test_and_gets_full_marks(solution, built, grade, tmp_path):
    zipfile.ZipFile(built("factors") / "student.zip").extractall(tmp_path)
    for path in solution.iterdir():
        path.copy_into(tmp_path)
    assert SelfTest(tmp_path).main([]) == 0
    assert scores(grade("factors", solution)) == FULL


def test_they_all_get_full_marks_in_a_class(tmp_path):
    assert main(["grade-class", "factors", str(NEWER_PYTHON), "-o", str(tmp_path)]) == 0
    rows = csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines())
    assert [row["score"] for row in rows] == ["100"] * len(SOLUTIONS)
