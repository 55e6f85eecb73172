import json
import shutil
import zipfile

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.packaging.kit import solution_files
from bayesgrade.authoring.packaging.output import write_build
from bayesgrade.cli import main
from bayesgrade.intake.reading import read_files
from bayesgrade.marking import mark
from bayesgrade.sandbox.sandbox import Sandbox
from support.students import ROOT

ANSWERS = """format = 1
title = "Quiz"

[questions.q]
kind = "query"
network = "aria.txt"
ask = "P(AS | AH)"
marks = 2
"""


@pytest.fixture
def quiz(tmp_path):
    folder = tmp_path / "quiz"
    folder.mkdir()
    (folder / "assignment.toml").write_text(ANSWERS)
    (folder / "handout.md").write_text("# Quiz\n")
    shutil.copy(ROOT / "assignments/aria/aria.txt", folder)
    return folder


def build(folder, output):
    return main(["build", str(folder), "-o", str(output), "--usual"])


def test_list_names_the_shipped_assignments(capsys):
    assert main(["list", "--json"]) == 0
    assert {"aria", "factors"} <= {each["name"] for each in json.loads(capsys.readouterr().out)}


def test_the_bundle_has_its_scripts_at_the_top_with_unix_lines_and_modes(built):
    with zipfile.ZipFile(built("aria") / "autograder.zip") as bundle:
        for script in ("setup.sh", "run_autograder"):
            assert bundle.getinfo(script).external_attr >> 16 & 0o777 == 0o755
            assert b"\r" not in bundle.read(script)


def test_the_same_source_and_seed_give_the_same_zips(built, tmp_path):
    shutil.copy(built("aria") / "secret-seed.txt", tmp_path)
    assert build("aria", tmp_path) == 0
    for name in ("student.zip", "autograder.zip"):
        assert (tmp_path / name).read_bytes() == (built("aria") / name).read_bytes()


def test_a_drawn_seed_is_kept_and_changes_the_bundle_but_not_the_kit(built, tmp_path):
    assert build("factors", tmp_path) == 0
    assert int((tmp_path / "secret-seed.txt").read_text()) > 2**32
    for name, same in (("student.zip", True), ("autograder.zip", False)):
        assert ((tmp_path / name).read_bytes() == (built("factors") / name).read_bytes()) == same


def test_a_build_overwrites_only_what_it_wrote(quiz, tmp_path, capsys):
    output = tmp_path / "out"
    assert build(quiz, output) == 0
    (quiz / "assignment.toml").write_text(ANSWERS.replace("marks = 2", "marks = 3"))
    assert build(quiz, output) == 0
    answers = output / "student/answers.txt"
    assert "3 marks" in answers.read_text()
    answers.write_text("my own work")
    assert build(quiz, output) == 2
    assert answers.read_text() == "my own work"
    assert f"{answers}: the build would overwrite" in capsys.readouterr().err


def test_a_rebuild_leaves_no_empty_folder_and_keeps_what_others_put_there(tmp_path):
    write_build({"key.html": b"", "variants/1/solution/a": b"", "variants/2/a": b""}, tmp_path)
    (tmp_path / "variants/2/notes").touch()
    write_build({"key.html": b""}, tmp_path)
    assert sorted(path.name for path in (tmp_path / "variants").rglob("*")) == ["2", "notes"]


def test_stubs_whose_signatures_differ_from_the_solutions_are_refused(tmp_path, capsys):
    folder = shutil.copytree(shipped.ASSIGNMENTS / "factors", tmp_path / "mine")
    stub = (shipped.TEMPLATE / "variable_elimination.py").read_text()
    (folder / "variable_elimination.py").write_text(stub.replace("factor2: Factor", "g: Factor"))
    assert build(folder, tmp_path / "out") == 2
    assert "the stub is multiply(factor1: Factor, g: Factor)" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("marks =", "mark =", "toml:8: question q: there is no setting mark. Did you mean marks?"),
        ("title", "titel", "toml:2: there is no setting titel. Did you mean title?"),
        ('"query"', '"qery"', "toml:5: question q: there is no kind qery. Did you mean query?"),
        ("= 2", '= "two"', "toml:8: question q: marks: Expected float, got str"),
        ("= 2", "= -2", "toml:8: question q: marks: Expected float >= 0"),
        (
            "aria.txt",
            "arya.txt",
            "toml:6: question q: there is no file arya.txt. Did you mean aria",
        ),
        ("AS |", "ASS |", "toml:7: question q: "),
        ("= 2", "= inf", "toml:8: question q: marks: Expected float <= 1000000"),
        ('"Quiz"', "Quiz", "toml:2: Invalid value"),
        ("format = 1", "format = 9", "toml:1: format 9 needs a newer bayesgrade"),
        ('ask = "P(AS | AH)"', "", "toml:4: question q: ask is missing"),
    ],
)
def test_a_bad_assignment_gets_its_file_line_and_cause(quiz, capsys, right, wrong, message):
    (quiz / "assignment.toml").write_text(ANSWERS.replace(right, wrong))
    assert build(quiz, quiz / "out") == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "arya", "."], "Did you mean aria?"),
        (["grade", "aria", "no-such-file"], "no-such-file"),
        (["grade", __file__, "."], "not an autograder.zip"),
    ],
)
def test_a_bad_path_is_one_message(capsys, arguments, message):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def network_quiz(quiz, file, top=""):
    (quiz / "assignment.toml").write_text(
        f'format = 1\ntitle = "Quiz"\n{top}\n[questions.net]\nkind = "network"\nmarks = 6\n{file}\n'
    )


@pytest.mark.parametrize("model", ["aria.bif", "aria.xml.gz", "nets/aria.txt"])
def test_a_model_in_any_format_or_folder_is_handed_in_as_text_and_followed(quiz, model):
    (quiz / "nets").mkdir()
    assert main(["convert", str(quiz / "aria.txt"), str(quiz / model)]) == 0
    (quiz / "aria.txt").unlink()
    asked = f'[questions.p]\nkind = "number"\nmarks = 1\nnetwork = "{model}"\nask = "P(AS | AH)"'
    network_quiz(quiz, f'file = "{model}"\n{asked}')
    compiled = compile_assignment(quiz, 1)
    work = read_files(solution_files(compiled), compiled.suite.wanted)
    assert set(work.texts) == {"aria.txt", "answers.txt"}
    assert compiled.suite.questions[1].key["follow"]["file"] == "aria.txt"
    with Sandbox([]) as sandbox:
        assert mark(compiled.suite, work, sandbox).score == 7


@pytest.mark.parametrize(
    ("file", "top", "message"),
    [
        ("answers.txt", "", "toml:7: question net: the kit has its own answers.txt"),
        ("mine.txt", 'files = ["./aria.txt"]', "toml:3: ./aria.txt holds answers"),
    ],
)
def test_a_network_may_not_clash_with_the_kit_or_enter_it(quiz, capsys, file, top, message):
    network_quiz(quiz, f'file = "{file}"\nmodel = "aria.txt"', top)
    assert build(quiz, quiz / "out") == 2
    assert message in capsys.readouterr().err


def test_the_kits_pictures_are_no_write_up_but_a_students_namesake_is(quiz):
    given = {"map.png": b"map", "data/plot.png": b"plot"}
    (quiz / "data").mkdir()
    for name, content in given.items():
        (quiz / name).write_bytes(content)
    (quiz / "handout.md").write_text("![The farm](map.png)\n")
    network_quiz(quiz, 'file = "aria.txt"', 'files = ["data/plot.png"]')
    wanted = compile_assignment(quiz, 1).suite.wanted
    assert read_files(given, wanted).attachments == ()
    assert read_files({"map.png": b"drawn on"}, wanted).attachments == ("map.png",)


def test_a_tolerance_is_stated_beside_the_decimal_places():
    sheets = compile_assignment(ROOT / "assignments/game-show", 1).sheets
    assert "to 4 decimal places. Anything within 0.0002" in sheets["answers.txt"].template


def test_an_edited_assignment_is_not_marked_from_the_cache(quiz, capsys):
    for marks in (2, 3):
        (quiz / "assignment.toml").write_text(ANSWERS.replace("marks = 2", f"marks = {marks}"))
        assert main(["grade", str(quiz), str(quiz / "handout.md")]) == 0
        assert capsys.readouterr().out.startswith(f"Quiz: 0/{marks}")
