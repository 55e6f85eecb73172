"""A plain build draws the numbers whose answers are public, and no others."""

import shutil
import sys
import zipfile

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.packaging.numbering import seen_by_students
from bayesgrade.authoring.seeds import RECORD, SEED
from bayesgrade.authoring.variants.published import published_in
from bayesgrade.authoring.variants.usage import check_parameters

TOML = "assignment.toml"


@pytest.mark.parametrize("assignment", ["steroid", shipped.ASSIGNMENTS / "steroid"])
def test_a_shipped_assignment_gets_fresh_numbers(assignment, tmp_path, run_build, numbers, grade):
    assert "public" not in run_build(assignment, tmp_path)
    [row] = numbers(tmp_path)
    assert row["takers"] != "0.01" and row["caught"] != "0.8" and row["false_alarm"] != "0.1"
    assert not (shipped.ASSIGNMENTS / "steroid" / RECORD).exists()
    assert grade("steroid", tmp_path / "solution").score < 10


@pytest.mark.parametrize("name", shipped.names())
def test_a_copy_of_any_shipped_assignment_has_all_its_parameters_drawn(name, new):
    usual = compile_assignment(new("copy", name), 1)
    assert published_in(usual).parameters == usual.source.usual.keys()
    check_parameters(usual, usual.source.usual, seen_by_students, new=True)


def test_a_copy_with_other_words_and_names_is_still_drawn(new, edit, run_build, numbers, tmp_path):
    folder = new("copy", "steroid")
    for name in (TOML, "handout.md", "steroid.txt"):
        edit(folder / name, "Steroids", "Doping")
        edit(folder / name, "takers", "users")
    edit(folder / TOML, "The steroid test", "Homework 2")
    run_build(folder, tmp_path / "out")
    assert numbers(tmp_path / "out")[0].keys() == {"variant", "users", "caught", "false_alarm"}


def test_own_numbers_are_used_as_written_and_follow_edits(new, edit, run_build, numbers, tmp_path):
    folder, old = new("copy", "steroid"), "0.01"
    for value in ("0.02", "0.03"):
        edit(folder / TOML, f"usual = {old}", f"usual = {value}")
        edit(folder / "steroid.txt", old, old := value)
        assert "public" not in run_build(folder, tmp_path / "out")
        assert numbers(tmp_path / "out") == []
        assert f"probability: {value}\n" in (tmp_path / "out/solution/steroid.txt").read_text()


def test_a_redraw_leaves_a_number_that_was_changed_since(new, edit, run_build, numbers, tmp_path):
    run_build(folder := new("copy", "steroid"), out := tmp_path / "out")
    drawn = numbers(out)
    edit(folder / TOML, "usual = 0.01", "usual = 0.02")
    edit(folder / "steroid.txt", "0.01", "0.02")
    assert "takers" in run_build(folder, out)
    assert "--redraw" in run_build(folder, out, "--seed", "4", status=2)
    assert numbers(out) == drawn != []
    run_build(folder, out, "--redraw")
    assert "probability: 0.02\n" in (out / "solution/steroid.txt").read_text()


def test_only_the_included_numbers_are_drawn(new, edit, run_build, numbers, tmp_path):
    include = '[[include]]\nfrom = "steroid"\nprefix = "s."\n'
    edit((folder := new("exam")) / TOML, "[parameters]", include + "[parameters]")
    run_build(folder, tmp_path / "out")
    assert {name[:9] for name in numbers(tmp_path / "out")[0]} == {"variant", "[steroid]"}
    assert "It rains on 20%" in (tmp_path / "out/handout.md").read_text()


def test_a_changed_setting_and_its_question_are_left_as_written(new, edit):
    edit((folder := new("copy", "rover")) / TOML, "usual = 0.99", "usual = 0.98")
    assert published_in(compile_assignment(folder, 1)).parameters == {"poor_wheels"}


def test_own_data_is_left_as_written(new):
    path = new("copy", "learning") / "tracks.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert not published_in(compile_assignment(path.parent, 1)).parameters


@pytest.mark.parametrize(
    ("arguments", "named"),
    [(["steroid", "--usual"], "c"), (["factors"], "variable_elimination.py")],
)
def test_a_build_says_what_is_public(run_build, numbers, tmp_path, arguments, named):
    printed = run_build(arguments[0], tmp_path, *arguments[1:]).splitlines()
    assert any(f" {named}" in line for line in printed if "public" in line)
    assert numbers(tmp_path) == []


def test_usual_cannot_go_with_a_draw(run_build, tmp_path):
    assert "--usual" in run_build("steroid", tmp_path, "--usual", "--seed", "1", status=2)


def test_draws_depend_on_the_secret_seed_which_is_not_in_the_kit(run_build, numbers, tmp_path):
    seeds = [str(2**90 + 1), str(2**90 + 2)]
    for seed in seeds:
        (out := tmp_path / seed).mkdir()
        (out / SEED).write_text(seed)
        run_build("steroid", out, "--seed", "2027", "--variants", "3")
        with zipfile.ZipFile(out / "student.zip") as kit:
            assert not any(seed.encode() in kit.read(name) for name in kit.namelist())
    assert numbers(tmp_path / seeds[0]) != numbers(tmp_path / seeds[1])


def test_a_seed_in_a_shipped_folder_is_not_handed_on(new, run_build, tmp_path, monkeypatch):
    folder = shutil.copytree(shipped.ASSIGNMENTS / "steroid", tmp_path / "shipped/steroid")
    monkeypatch.setattr(shipped, "ASSIGNMENTS", folder.parent)
    monkeypatch.setattr("bayesgrade.authoring.variants.published._all_shipped", list)
    (folder / SEED).write_text("5\n")
    (folder / RECORD).write_text("{")
    run_build("steroid", folder / "build")
    assert int((folder / "build" / SEED).read_text()) != 5
    names = {path.name for path in new("copy", "steroid").iterdir()}
    assert TOML in names and not names & {"build", RECORD}


def test_narrow_ranges_give_what_they_can_and_say_so(
    new, run_build, numbers, tmp_path, monkeypatch
):
    text = ((folder := new("lawn")) / TOML).read_text()
    for old in ("[0.12, 0.35]", "[0.25, 0.45]", "[0.65, 0.85]", "[0.86, 0.95]"):
        new_values = "[0.13, 0.31]" if "0.12" in old else f"[{old[1:5]}, {old[1:5]}]"
        text = text.replace(f"range = {old}", f"choices = {new_values}")
    (folder / TOML).write_text(text)
    printed = run_build(folder, tmp_path / "out", "--variants", "5")
    assert [row["rain"] for row in numbers(tmp_path / "out")].count("0.13") in (2, 3)
    assert "2 in at least one" in printed and "10 of 10" in printed and "0/5" not in printed
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: True)
    assert "0/5" in run_build(folder, tmp_path / "out")
