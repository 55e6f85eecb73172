"""One real build with variants, marked in each of the ways that there are."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from bayesgrade import shipped
from bayesgrade.cli import main
from bayesgrade.lookup import load_suite
from bayesgrade.variants.patches import number_of

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="student code is confined on Linux"),
    pytest.mark.xdist_group("same-marks"),
]
EMAIL = "ann@example.edu"
SAMPLE = shipped.ASSIGNMENTS / "aria/samples/axes-by-position"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variants")
    (folder / "secret-seed.txt").write_text("20270104\n")
    assert main(["build", "aria", "-o", str(folder), "--variants", "2"]) == 0
    return folder


def solution(build, email):
    return build / f"variants/{number_of(load_suite(build / 'autograder.zip'), email)}/solution"


def by_question(path):
    tests = json.loads(path.read_text())["tests"]
    return {each["tags"][0]: each["score"] for each in tests if each["max_score"]}


def test_grade_and_gradescope_and_the_dockerfiles_code_agree(build, tmp_path):
    work = shutil.copytree(solution(build, EMAIL), tmp_path / "class" / EMAIL)
    shutil.copy(SAMPLE / "variable_elimination.py", work)
    bundle, source = build / "autograder.zip", tmp_path / "root/source"
    main(["grade", str(bundle), str(work), "--email", EMAIL, "--json", str(tmp_path / "one.json")])
    expected = by_question(tmp_path / "one.json")
    assert 0 < sum(expected.values()) < 114

    # As in the two images, this code is found before any that is installed.
    zipfile.ZipFile(bundle).extractall(source)
    zipfile.ZipFile(build / "grade-class.zip").extractall(source / "public")
    public = shutil.move(source / "public", tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": f"{public}:{source / 'private'}"}

    def run(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], env=environment, check=True)

    shutil.copytree(work, source.parent / "submission")
    (source.parent / "results").mkdir()
    metadata = json.dumps({"users": [{"email": EMAIL}]})
    (source.parent / "submission_metadata.json").write_text(metadata)
    run("bayesgrade.gradescope.run", source.parent)
    assert by_question(source.parent / "results/results.json") == expected
    run("bayesgrade", "grade-class", bundle, work.parent, "-o", tmp_path / "marks")
    assert by_question(tmp_path / "marks/students" / EMAIL / "results.json") == expected


def test_a_variant_comes_from_an_address_or_the_sheet_and_is_never_guessed(
    build, write, grade_class, tmp_path
):
    other = next(
        e for n in range(99) if solution(build, e := f"{n}@x.edu") != solution(build, EMAIL)
    )
    for name in ("Ann", "Bo", "Cy", "Di"):
        shutil.copytree(solution(build, EMAIL), tmp_path / "class" / name)
    roster = write({"list.csv": f"Name,Email\nAnn,{EMAIL}\nBo,{other}\nCy,\nDi,\n"}) / "list.csv"
    write({"sheet.csv": f"student,variant\nDi,{solution(build, EMAIL).parent.name}\n"}, "marks")
    grades = grade_class(build / "autograder.zip", tmp_path / "class", "--roster", roster)
    assert grades["Ann"]["score"] == grades["Di"]["score"] == "114"
    assert float(grades["Bo"]["score"]) < 114 and "another variant" in grades["Bo"]["attention"]
    assert (grades["Cy"]["score"], grades["Cy"]["status"]) == ("", "no variant")


def test_work_on_a_variant_gets_no_mark_from_the_usual_numbers(build, grade_class, tmp_path):
    shutil.copytree(solution(build, EMAIL), tmp_path / "class" / EMAIL)
    row = grade_class("aria", tmp_path / "class")[EMAIL]
    assert (row["score"], row["status"]) == ("", "no variant")
    assert "autograder.zip built with its kit" in row["attention"]
