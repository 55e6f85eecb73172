"""Numbers that were handed out stay, whatever else changes."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgrade.authoring.packaging import building, output
from bayesgrade.authoring.seeds import RECORD, SEED
from bayesgrade.lookup import load_suite

TOML = "assignment.toml"
DRAW = ("--seed", "2027", "--variants", "2")


def handed_out(out):
    """Who gets which variant, what each is called, and its network."""
    variants = load_suite(out / "autograder.zip").variants
    networks = [path.read_text() for path in sorted(out.glob("variants/*/solution/lawn.txt"))]
    return variants.term, [each.stamp for each in variants.each], networks


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def lawn(new, run_build, out):
    run_build(folder := new("lawn"), out, *DRAW)
    return folder


def test_no_edit_to_marks_tolerance_or_wording_changes_a_draw(lawn, out, run_build):
    before, text = handed_out(out), (lawn / TOML).read_text()
    story, words = (lawn / "handout.md").read_text(), st.text("abc é.", min_size=1, max_size=9)

    @settings(max_examples=8)
    @given(st.integers(0, 9), st.sampled_from([0.001, 0.02, 0.05]), words, st.booleans())
    def check(marks, tolerance, wording, repeated):
        edited = text.replace("marks = 3", f"marks = {marks}\ntolerance = {tolerance}")
        (lawn / TOML).write_text(edited.replace('title = "', f'title = "X{wording}'))
        (lawn / "handout.md").write_text(f"{story}\nX{wording}")
        run_build(lawn, out, *(DRAW if repeated else ()))
        assert handed_out(out) == before
        assert load_suite(out / "autograder.zip").questions[-1].marks == marks

    check()


def test_ranges_questions_and_parameters_may_change(lawn, out, run_build, edit):
    before = handed_out(out)
    edit(lawn / TOML, "range = [0.12, 0.35]", "choices = [0.01, 0.02]")
    edit(lawn / TOML, "[parameters]", "[parameters]\ndew = { usual = 0.05, range = [0.01, 0.09] }")
    edit(lawn / "lawn.txt", "0.05", "0.05  # {{ dew }}")
    text = (lawn / TOML).read_text()
    # A new draw would be rejected if, as here, two questions had one answer.
    again = text[text.index("[questions.c]") :].replace("questions.c", "questions.d")
    (lawn / TOML).write_text(
        text[: text.index("[questions.b]")] + again + again.replace(".d", ".e")
    )
    for _ in range(2):
        assert "dew" in run_build(lawn, out)
        assert handed_out(out) == before


def test_a_renamed_parameter_keeps_its_value(lawn, out, run_build, edit):
    before = handed_out(out)
    edit(lawn / TOML, "\nrain =", "\nshowers =")
    for name in ("lawn.txt", "handout.md"):
        edit(lawn / name, "{{ rain", "{{ showers")
    for _ in range(2):
        run_build(lawn, out)
        assert handed_out(out) == before


@pytest.mark.parametrize("lost", ["out", f"out/{RECORD}", f"lawn/{RECORD}", f"lawn/{SEED}"])
def test_the_numbers_outlast_a_deleted_file_or_build(lawn, out, run_build, tmp_path, lost):
    before = handed_out(out)
    (shutil.rmtree if lost == "out" else type(out).unlink)(tmp_path / lost)
    run_build(lawn, out)
    assert handed_out(out) == before


def test_a_copy_with_another_title_is_the_same_assignment(lawn, out, run_build, edit, tmp_path):
    before = handed_out(out)
    for at, left_out in enumerate([[RECORD], [RECORD, SEED]]):
        copy = shutil.copytree(lawn, tmp_path / f"v{at}", ignore=shutil.ignore_patterns(*left_out))
        edit(copy / TOML, "The wet lawn", f"Homework {at}")
        run_build(copy, out)
        assert handed_out(out) == before


@pytest.mark.parametrize("options", [["--seed", "2028"], ["--variants", "3"], ["--usual"]])
def test_other_options_need_redraw(lawn, out, run_build, numbers, tmp_path, options):
    before, bundle = numbers(out), (out / "autograder.zip").read_bytes()
    for folder in (out, tmp_path / "other"):
        message = run_build(lawn, folder, *options, status=2)
        assert "--redraw" in message and " ".join(options) in message
    assert (out / "autograder.zip").read_bytes() == bundle
    run_build(lawn, out, *options, "--redraw")
    assert (after := numbers(out)) != before
    run_build(lawn, tmp_path / "other")
    assert numbers(tmp_path / "other") == after


def test_each_redraw_is_new_and_an_earlier_build_folder_keeps_its_own(
    lawn, out, run_build, numbers, tmp_path
):
    found = [numbers(out)]
    for _ in range(2):
        run_build(lawn, tmp_path / "next", "--redraw")
        rows = numbers(tmp_path / "next")
        assert len(rows) == 2 and rows not in found
        found.append(rows)
    run_build(lawn, out)
    run_build(lawn, tmp_path / "last")
    assert (numbers(out), numbers(tmp_path / "last")) == (found[0], found[-1])


def test_the_usual_numbers_are_a_record_too(run_build, numbers, out):
    run_build("steroid", out, "--usual")
    assert "public" in run_build("steroid", out)
    assert "--redraw" in run_build("steroid", out, "--seed", "1", status=2)
    assert numbers(out) == []
    run_build("steroid", out, "--redraw")
    assert len(numbers(out)) == 1


def test_another_assignments_build_folder_is_refused(lawn, out, new, run_build, tmp_path):
    before = (out / RECORD).read_bytes()
    for other in ("steroid", new("second"), new("copy", "steroid")):
        assert "The wet lawn" in run_build(other, out, "--redraw", status=2)
    assert (out / RECORD).read_bytes() == before
    run_build("steroid", tmp_path / "shipped")
    assert "steroid" in run_build("game-show", tmp_path / "shipped", status=2)


def test_a_draw_that_no_longer_builds_stops_the_build(lawn, out, run_build, edit):
    before = (out / RECORD).read_bytes()
    # The two states of Rain add up to 1 only at its usual value.
    edit(lawn / "lawn.txt", "probability: 0.2 ", "Rain Prob\n0 0.8\n1 0.2 ")
    message = run_build(lawn, out, status=2)
    assert "lawn.txt:" in message and "variant 1" in message
    assert (out / RECORD).read_bytes() == (lawn / RECORD).read_bytes() == before


def test_a_handout_that_stops_stating_a_drawn_value_is_refused(lawn, out, run_build, edit):
    edit(lawn / "handout.md", "{{ rain:% }}", "20%")
    assert "parameter rain" in run_build(lawn, out, status=2)


@pytest.mark.parametrize("writes", [2, 3, 20])
def test_an_interrupted_build_keeps_its_draw(run_build, numbers, out, monkeypatch, writes):
    write, done = output.write_atomically, []

    def interrupted(path, content):
        if len(done) == writes:
            raise KeyboardInterrupt
        done.append(write(path, content))

    with monkeypatch.context() as patch:
        patch.setattr(output, "write_atomically", interrupted)
        run_build("steroid", out, *DRAW, status=130)
    kept = [(out / name).read_bytes() for name in (SEED, RECORD)]
    run_build("steroid", out)
    assert [(out / name).read_bytes() for name in (SEED, RECORD)] == kept
    assert len(numbers(out)) == 2


def test_a_read_only_assignment_is_recorded_in_its_build(new, out, run_build, monkeypatch):
    def refused(path, content):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(building, "write_atomically", refused)
    folder = new("lawn")
    assert str(folder / RECORD) in run_build(folder, out, *DRAW)
    before = handed_out(out)
    run_build(folder, out)
    assert handed_out(out) == before


@pytest.mark.parametrize("change", [{"format": 2}, {"variants": [{"rain": 1}]}, None])
def test_a_record_that_cannot_be_read_is_never_replaced(lawn, out, run_build, change):
    text = json.dumps(json.loads((out / RECORD).read_text()) | change) if change else "{"
    (out / RECORD).write_text(text)
    assert str(out / RECORD) in run_build(lawn, out, status=2)
    assert (out / RECORD).read_text() == text
