import json
import re
import shutil
import subprocess
import sys
import zipfile
from decimal import Decimal
from itertools import count, permutations

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.compiling import compile_assignment, with_values
from bayesgrade.authoring.variants.record import read_record
from bayesgrade.cli import main
from bayesgrade.gradescope import run
from bayesgrade.intake.reading import read_submission
from bayesgrade.lookup import load_suite
from bayesgrade.marking import mark
from bayesgrade.reports import gradescope
from bayesgrade.suite import read_suite, write_suite
from bayesgrade.variants.patches import number_of, variant_suite
from bayesgrade.variants.patches import suite_of as patched_suite
from bayesgrade.variants.selection import select_variant
from bayesgrade.variants.student_papers import PAPERS, unpack

pytestmark = pytest.mark.xdist_group("variants")
COUNT = 3


def build(assignment, output, *options):
    output.mkdir(exist_ok=True)
    (output / "secret-seed.txt").write_text("7\n")
    assert main(["build", str(assignment), "-o", str(output), *options]) == 0
    return output


@pytest.fixture(scope="module")
def aria(tmp_path_factory):
    return build("aria", tmp_path_factory.mktemp("aria"), "--variants", str(COUNT))


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    return build("game-show", tmp_path_factory.mktemp("show"), "--variants", str(COUNT))


def suite_of(output):
    return load_suite(output / "autograder.zip")


def email(output, number):
    suite = suite_of(output)
    return next(e for n in count() if number_of(suite, e := f"s{n}@uni.edu") == number)


def solution(output, number):
    return output / f"variants/{number}/solution"


def unstamped(output, number, folder):
    shutil.copytree(solution(output, number), folder)
    for path in folder.glob("*.txt"):
        path.write_text(re.sub(r"# Variant .*\n", "", path.read_text()))
    return folder


def sat(output, work, sandbox, *numbers):
    selection = select_variant(
        suite_of(output), work, sandbox, [email(output, each) for each in numbers]
    )
    return selection.explained(selection.marked(sandbox))


def seen_at_once(result):
    results = gradescope.results(result)
    visible = [test for test in results["tests"] if test["visibility"] == "visible"]
    return json.dumps([results["output"], visible])


def test_a_solution_has_full_marks_on_its_own_variant_alone(aria, sandbox):
    suite = suite_of(aria)

    def score(mine, marked_as):
        variant = variant_suite(suite, number_of(suite, email(aria, marked_as)))
        return mark(variant, read_submission(solution(aria, mine), variant.wanted), sandbox).score

    assert [score(number, number) for number in range(1, COUNT + 1)] == [114] * COUNT
    assert all(score(*pair) < 114 for pair in permutations(range(1, COUNT + 1), 2))


def test_a_stored_variant_is_the_suite_that_its_values_compile_to(aria):
    usual = compile_assignment(shipped.ASSIGNMENTS / "aria", 7)
    values = {name: Decimal(it) for name, it in read_record(aria).variants[-1].items()}
    afresh = with_values(usual, values).suite
    stored = variant_suite(suite_of(aria), COUNT)
    assert stored.questions == read_suite(write_suite(afresh), "").questions


def test_the_bundle_holds_the_usual_version_too(aria):
    usual, suite = compile_assignment(shipped.ASSIGNMENTS / "aria", 7).suite, suite_of(aria)
    stored = patched_suite(suite, suite.variants.usual)
    assert stored.questions == read_suite(write_suite(usual), "").questions


def test_a_variants_handout_states_the_numbers_that_it_is_marked_by(aria):
    handout = (aria / "variants/2/handout.html").read_text()
    sick = re.search(r"Aria is sick on (\d+)% of days", handout)[1]
    assert f"AS Prob\n1 {int(sick) / 100}\n" in (solution(aria, 2) / "aria.txt").read_text()
    assert "{{" not in handout


def test_aria_is_short_and_keeps_its_usual_numbers(built):
    assert len((shipped.ASSIGNMENTS / "aria/assignment.toml").read_text().splitlines()) <= 75
    assert "Aria is sick on 5% of days" in (built("aria") / "handout.md").read_text()
    assert "AS Prob\n1 0.05\n" in (built("aria") / "solution/aria.txt").read_text()


def test_the_same_source_gives_the_same_zips_in_another_process(show, tmp_path):
    shutil.copy(show / "secret-seed.txt", tmp_path)
    options = ["build", "game-show", "-o", tmp_path, "--variants", str(COUNT)]
    subprocess.run([sys.executable, "-m", "bayesgrade", *options], check=True, capture_output=True)
    for name in ("student.zip", "autograder.zip"):
        assert (tmp_path / name).read_bytes() == (show / name).read_bytes()


def test_the_kit_holds_no_answer_of_any_variant(show):
    stored = read_suite((show / "student/_selftest/suite.json").read_bytes(), "")
    assert not any(
        each.key or each.answers for each in (stored.variants.usual, *stored.variants.each)
    )
    papers = list(unpack((show / "student" / PAPERS).read_bytes()))
    held = repr([papers, [variant_suite(stored, n) for n in range(1, COUNT + 1)]])
    for number in range(1, COUNT + 1):
        answers = (solution(show, number) / "answers.txt").read_text()
        assert re.search(r"^d: (0\.\d{3})", answers, re.M)[1] not in held
    assert not (show / "student/answers.txt").exists()


def test_an_address_gives_a_student_their_handout_and_spares_their_work(show, tmp_path):
    kit = shutil.copytree(show / "student", tmp_path / "kit")

    def check(*options):
        command = [sys.executable, "check.py", *options]
        return subprocess.run(command, cwd=kit, capture_output=True, text=True)

    assert "check.py --email" in check().stderr
    assert check("--email", "me").returncode == 2
    assert check("--email", f" {email(show, 2).upper()} ").returncode == 0
    assert (kit / "handout.html").read_bytes() == (show / "variants/2/handout.html").read_bytes()
    shutil.copy(solution(show, 2) / "answers.txt", kit)
    done = check()
    assert (done.returncode, "variant" in done.stdout) == (0, False)
    assert "Kept your work in answers.txt" in check("--email", email(show, 3)).stdout
    assert (kit / "answers.txt").read_text() == (solution(show, 2) / "answers.txt").read_text()
    assert "was written for variant 2-" in check().stdout


@pytest.mark.parametrize("typed", ["Ann@Uni.EDU", " ann @ uni.edu\n", "Ann Lee <ann@uni.edu>"])
def test_case_and_spaces_do_not_change_the_variant(show, typed):
    suite = suite_of(show)
    for name in ("ann", "bob", "cy", "di", "ed", "flo"):
        other = re.sub("(?i)ann", name.title(), typed)
        assert number_of(suite, other) == number_of(suite, f"{name}@uni.edu")


@pytest.mark.parametrize(
    ("members", "full"), [([2], True), ([1], False), ([1, 2], True), ([], True)]
)
def test_gradescope_marks_by_the_submitters(show, tmp_path, members, full, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    zipfile.ZipFile(show / "autograder.zip").extractall(tmp_path / "source")
    shutil.copytree(solution(show, 2), tmp_path / "submission")
    (tmp_path / "results").mkdir()
    users = [{"email": email(show, each).title()} for each in members]
    (tmp_path / "submission_metadata.json").write_text(json.dumps({"users": users}))
    assert run.main([str(tmp_path)]) == 0
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert (results["score"] == 20) == full
    assert ("was written for variant 2-" in results["output"]) != full
    assert ("different variants (1, 2)" in results["output"]) == (len(members) == 2)


def test_a_group_is_not_told_whose_variant_fits(show, sandbox, tmp_path):
    results = [sat(show, unstamped(show, n, tmp_path / str(n)), sandbox, 1, 3) for n in (1, 3)]
    assert [each.score for each in results] == [20, 20]
    assert results[0].notices == results[1].notices


def test_another_variants_numbers_are_noticed_whether_or_not_the_work_is_right(
    aria, sandbox, tmp_path
):
    work = unstamped(aria, 2, tmp_path / "work")
    (work / "variable_elimination.py").unlink()
    right = sat(aria, work, sandbox, 1).notices
    assert "look like those of variant 2" in right[1]
    network = (work / "aria.txt").read_text()
    (work / "aria.txt").write_text(network.replace("parents: AS\n", "parents: NA\n"))
    assert sat(aria, work, sandbox, 1).notices == right
    assert not any("look like" in each for each in sat(aria, work, sandbox, 2).notices)


def test_the_public_solution_is_noticed(aria, sandbox):
    result = sat(aria, shipped.ASSIGNMENTS / "aria/aria.txt", sandbox, 1)
    assert "the assignment's usual version" in result.notices[1]


def test_another_variants_answers_are_pointed_out_only_with_the_marks(show, sandbox, tmp_path):
    result = sat(show, unstamped(show, 2, tmp_path / "work"), sandbox, 1)
    assert "The answers fit variant 2." in result.staff
    assert "fit other numbers" in json.dumps(gradescope.results(result))
    assert "fit other numbers" not in seen_at_once(result)


def test_grade_takes_an_address_or_a_variant(show, capsys):
    grade = ["grade", str(show), str(solution(show, 3))]
    for options in (["--email", email(show, 3)], ["--variant", "3"], []):
        assert main([*grade, *options]) == 0
        assert capsys.readouterr().out.startswith("The game show: 20/20")
    assert main([*grade, "--variant", "4"]) == 2
    assert "they run from 1 to 3" in capsys.readouterr().err
    assert main(["grade", "game-show", grade[2]]) == 0
    assert "was written for variant 3-" in capsys.readouterr().out


def test_a_seed_gives_one_new_version_that_needs_no_address(tmp_path, sandbox):
    output = build("steroid", tmp_path / "out", "--seed", "2027")
    assert (output / "student/handout.pdf").exists() and (output / "student/steroid.txt").exists()
    assert sat(output, output / "solution", sandbox).score == 10
    old = shutil.copytree(output / "solution", tmp_path / "old")
    build("steroid", output, "--seed", "2028", "--redraw")
    result = sat(output, old, sandbox)
    assert result.score < 10 and "this term's kit" in result.notices[0]
