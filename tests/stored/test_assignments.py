"""Stored bundles, assignment folders and build folders."""

import json
from hashlib import sha256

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


@pytest.fixture
def with_bundle(unpacked, bundle):
    """A stored build folder with its cut-down bundle, which is listed as the file that it wrote."""

    def with_bundle(name, stored):
        build = unpacked("builds") / name
        content = bundle(stored).copy_into(build).read_bytes()
        manifest = json.loads((build / ".bayesgrade-build.json").read_bytes())
        manifest["files"]["autograder.zip"] = [sha256(content).hexdigest()]
        (build / ".bayesgrade-build.json").write_text(json.dumps(manifest))
        return build

    return with_bundle


@pytest.mark.parametrize("name", ["term", "variants"])
def test_building_again_without_the_options_keeps_the_numbers(
    name, unpacked, with_bundle, assert_same_marks
):
    build = with_bundle(name, name)
    source, before = unpacked("assignments") / "steroid-copy", (build / "variants.csv").read_bytes()
    for refused in (["game-show"], [str(source), "--seed", "1"], [str(source), "--usual"]):
        assert main(["build", *refused, "-o", str(build)]) == 2
    assert main(["build", str(source), "-o", str(build)]) == 0
    assert (build / "variants.csv").read_bytes() == before
    assert_same_marks(name, build / "autograder.zip")


def test_a_build_with_the_usual_numbers_keeps_them(unpacked, bundle, assert_same_marks):
    stored = bundle("quiz")
    listed = {"format": 1, "files": {stored.name: [sha256(stored.read_bytes()).hexdigest()]}}
    stored.with_name(".bayesgrade-build.json").write_text(json.dumps(listed))
    assert main(["build", str(unpacked("assignments") / "quiz"), "-o", str(stored.parent)]) == 0
    assert_same_marks("quiz", stored)


@pytest.mark.parametrize("missing", ["autograder.zip", "variants.csv"])
def test_numbers_that_cannot_be_recovered_are_not_guessed(missing, unpacked, with_bundle, capsys):
    ((build := with_bundle("variants", "variants")) / missing).unlink()
    assert main(["build", str(unpacked("assignments") / "steroid-copy"), "-o", str(build)]) == 2
    assert missing in capsys.readouterr().err
