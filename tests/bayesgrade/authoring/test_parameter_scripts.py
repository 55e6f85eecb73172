from decimal import Decimal

import pytest

from bayesgrade.authoring.compiling import compile_assignment, with_values
from bayesgrade.authoring.packaging.building import build
from bayesgrade.authoring.packaging.kit import paper_files
from bayesgrade.authoring.variants.planning import Request
from bayesgrade.errors import UserError
from support.edits import replaced

FILES = {
    "assignment.toml": """format = 1
title = "T"
files = ["rolls.csv"]
[parameters]
n = { usual = 3, range = [1, 9], generator = "make.py", check = "limit.py" }
[questions.total]
kind = "computed"
marks = 1
script = "key.py"
function = "total"
data = ["./rolls.csv"]
""",
    "handout.md": "Add up rolls.csv. <!-- make.py -->\n",
    "make.py": 'def generate(n):\n    return {"rolls.csv": f"{n}\\n{2 * n}\\n"}\n',
    "limit.py": """def reject(draw, usual):
    if draw["n"] <= usual["n"] or "16" in draw["rolls.csv"]:
        return "UNSUITABLE"
""",
    "key.py": "def total(text):\n    return sum(map(int, text.split()))\n",
}


@pytest.fixture
def written(tmp_path):
    def written(file="handout.md", old="", new="", stored=None):
        (folder := tmp_path / "dice").mkdir(exist_ok=True)
        for name, text in FILES.items():
            (folder / name).write_text(replaced(text, old, new) if old and name == file else text)
        if stored:
            (folder / "rolls.csv").write_bytes(stored)
        return folder

    return written


def at(folder, n, name="n"):
    usual = compile_assignment(folder, 1)
    return with_values(usual, usual.source.values | {name: Decimal(n)})


def given_and_answer(compiled):
    return paper_files(compiled)["rolls.csv"], compiled.source.parts["total"].numbers[0].value


@pytest.mark.parametrize("stored", [None, b"3\n6\n", b"3\r\n6\r\n"])
def test_the_key_is_computed_from_the_file_that_students_get(written, stored):
    assert given_and_answer(at(written(stored=stored), 5)) == (b"5\n10\n", 15)


def test_the_usual_value_needs_no_stored_file_and_no_check(written):
    assert given_and_answer(at(written(), 3)) == (b"3\n6\n", 9)


def test_an_instructors_own_data_are_used_as_written_and_never_replaced(written):
    folder = written(stored=b"40\r\n2\r\n")
    assert given_and_answer(compile_assignment(folder, 1)) == (b"40\r\n2\r\n", 42)
    with pytest.raises(UserError, match=r"rolls\.csv: .*make\.py"):
        at(folder, 5)


@pytest.mark.parametrize("n", [2, 8])
def test_a_check_sees_the_values_and_the_files(written, n):
    with pytest.raises(UserError, match=r"limit\.py.*UNSUITABLE"):
        at(written(), n)


def test_a_check_cannot_reject_a_recorded_draw(written):
    usual = compile_assignment(written(), 1)
    assert given_and_answer(with_values(usual, {"n": Decimal(2)}, recorded=True)) == (b"2\n4\n", 6)


def test_an_edited_generator_cannot_change_the_data_of_a_recorded_draw(written, tmp_path):
    output = tmp_path / "out"
    build(written(), output, Request(1, None, False, False))
    handed_out = (output / "student/rolls.csv").read_bytes()
    build(written("make.py", "def ", "# Dice\ndef "), output, Request(None, None, False, False))
    edited = written("make.py", "2 * n", "3 * n")
    with pytest.raises(UserError, match=r"rolls\.csv.*--redraw"):
        build(edited, output, Request(None, None, False, False))
    assert (output / "student/rolls.csv").read_bytes() == handed_out
    build(edited, output, Request(None, None, False, True))
    assert (output / "student/rolls.csv").read_bytes() != handed_out


def test_a_check_waits_for_its_own_parameter(written):
    folder = written(
        "assignment.toml", "[questions", "m = { usual = 1, range = [1, 2] }\n[questions"
    )
    assert given_and_answer(at(folder, 2, "m")) == (b"3\n6\n", 9)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("assignment.toml", '"make.py"', '"mkae.py"', r"toml:5: .*mkae\.py.*make\.py"),
        ("make.py", "def generate", "def generat", r"toml:5: .*generate.*generat"),
        ("make.py", "2 * n", "1 // (n - 5)", r"make\.py:2: ZeroDivisionError"),
        ("make.py", "return {", "{", r"make\.py:1: .*None"),
        ("make.py", 'f"{n}\\n{2 * n}\\n"', "[n]", r"make\.py:1: .*rolls\.csv"),
        ("make.py", '{"rolls', '{"map.svg": "", "rolls', r"make\.py:1: .*map\.svg"),
        ("make.py", '{"rolls', '{f"{n}.csv": "", "rolls', r"make\.py: .*3\.csv"),
        ("limit.py", "    if", "    return False\n    if", r"limit\.py:1: .*False"),
    ],
)
def test_a_fault_in_a_script_is_named(written, file, old, new, message):
    with pytest.raises(UserError, match=message):
        at(written(file, old, new), 5)


@pytest.mark.parametrize("script", ["make.py", "./limit.py"])
def test_a_script_cannot_go_into_the_kit(written, script):
    folder = written("assignment.toml", "files = [", f'files = ["{script}", ')
    with pytest.raises(UserError, match=f"toml:3: {script}"):
        paper_files(compile_assignment(folder, 1))


def test_an_included_assignment_brings_its_own_scripts(written, tmp_path):
    written()
    (folder := tmp_path / "exam").mkdir()
    (folder / "limit.py").write_text("raise SystemExit\n")
    (folder / "assignment.toml").write_text(
        'format = 1\ntitle = "E"\n[[include]]\nfrom = "../dice"'
    )
    assert given_and_answer(at(folder, 5, "[dice]n")) == (b"5\n10\n", 15)
    with pytest.raises(UserError, match="UNSUITABLE"):
        at(folder, 2, "[dice]n")
