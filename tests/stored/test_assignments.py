"""Stored bundles, assignment folders and build folders."""

import json

import pytest

from bayesgrade.cli import main

BUNDLES = ["quiz", "beliefs", "steps", "sampling", "decisions", "variants", "term"]


def listed_files(build):
    return json.loads((build / ".bayesgrade-build.json").read_bytes())["files"].keys()


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", BUNDLES)
def test_a_bundle_gives_the_same_marks(name, bundle, assert_same_marks):
    assert_same_marks(name, bundle(name))


@pytest.mark.parametrize("name", ["quiz", "beliefs", "steps"])
def test_an_assignment_folder_gives_the_same_marks(name, unpacked, assert_same_marks):
    assert_same_marks(name, unpacked("assignments") / name)


def test_a_folder_with_includes_builds_and_gives_the_same_marks(
    tmp_path, unpacked, assert_same_marks
):
    assert (
        main(
            ["build", str(unpacked("assignments") / "quiz"), "-o", str(tmp_path / "out"), "--usual"]
        )
        == 0
    )
    assert_same_marks("quiz", tmp_path / "out" / "autograder.zip")


@pytest.mark.parametrize(
    ("name", "source", "options", "kept"),
    [
        ("beliefs", "beliefs", [], "secret-seed.txt"),
        ("term", "steroid-copy", ["--seed", "2028"], "variants.csv"),
        ("variants", "steroid-copy", ["--seed", "2027", "--variants", "3"], "variants.csv"),
    ],
)
def test_building_again_keeps_the_numbers_and_leaves_no_old_file(
    name, source, options, kept, unpacked, assert_same_marks
):
    build = unpacked("builds") / name
    before = (build / kept).read_bytes()
    assert main(["build", str(unpacked("assignments") / source), "-o", str(build), *options]) == 0
    assert (build / kept).read_bytes() == before
    assert files_in(build) - listed_files(build) == {".bayesgrade-build.json"}
    assert_same_marks(name, build / "autograder.zip")


def test_building_again_keeps_a_file_that_was_edited_since(unpacked, capsys):
    build = unpacked("builds") / "beliefs"
    (build / "handout.md").write_text("My own notes")
    assert main(["build", str(unpacked("assignments") / "beliefs"), "-o", str(build)]) == 2
    assert "handout.md" in capsys.readouterr().err
    assert (build / "handout.md").read_text() == "My own notes"
