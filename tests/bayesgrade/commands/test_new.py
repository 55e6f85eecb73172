import json
import shutil

import pytest
from jsonschema import Draft7Validator

from bayesgrade import shipped
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.json_schema import json_schema
from bayesgrade.authoring.schema import tomllib
from bayesgrade.cli import main


@pytest.fixture
def lawn(tmp_path):
    assert main(["new", str(tmp_path / "lawn")]) == 0
    return tmp_path / "lawn"


def test_a_new_assignment_builds_with_its_own_secret_seed(lawn):
    assert int((lawn / "secret-seed.txt").read_text()) > 2**32
    assert main(["build", str(lawn), "-o", str(lawn / "build")]) == 0
    assert "c: 0.21569" in (lawn / "build/solution/answers.txt").read_text()
    assert not (lawn / "build/secret-seed.txt").exists()


def test_a_copy_has_the_shipped_questions(tmp_path):
    assert main(["new", str(tmp_path), "--from", "steroid"]) == 0
    copied, original = (
        compile_assignment(f, 1) for f in (tmp_path, shipped.ASSIGNMENTS / "steroid")
    )
    assert copied.suite.questions == original.suite.questions


def test_new_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "handout.md").write_text("mine")
    assert main(["new", str(tmp_path)]) == 2
    assert "handout.md: " in capsys.readouterr().err
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("handout.md", "mine")]
    assert main(["new", str(tmp_path / "other"), "--from", "steriod"]) == 2
    assert "steroid?" in capsys.readouterr().err


def test_the_folder_names_the_schema_that_the_command_prints(lawn, capsys):
    first = (lawn / "assignment.toml").read_text().splitlines()[0]
    capsys.readouterr()
    assert main(["schema"]) == 0
    assert (lawn / first.removeprefix("#:schema ")).read_text() == capsys.readouterr().out


def test_the_schema_accepts_what_builds_and_refuses_typos(lawn):
    schema = json.loads(json_schema())
    Draft7Validator.check_schema(schema)
    validator = Draft7Validator(schema)
    for name in shipped.names():
        validator.validate(
            tomllib.loads((shipped.ASSIGNMENTS / name / "assignment.toml").read_text())
        )
    text = (lawn / "assignment.toml").read_text()
    validator.validate(tomllib.loads(text + 'tolerance = "{{ rain }}"\n[[include]]\nfrom = "aria"'))
    for right, wrong in [
        ("ask", "aks"),
        ('"query"', '"qery"'),
        ("= 3", '= "3"'),
        ("0.35]", '"a"]'),
    ]:
        assert not validator.is_valid(tomllib.loads(text.replace(right, wrong)))


TOML, NETWORK = "assignment.toml", "lawn.txt"


@pytest.mark.parametrize(
    ("file", "right", "wrong", "place", "cause"),
    [
        (TOML, "marks = 3", "mark = 3", "toml:27", "marks?"),
        (TOML, 'kind = "query"', 'knd = "query"', "toml:18", "kind?"),
        (TOML, "marks = 3", "marks =\xa03", "toml:27", "no-break"),
        (TOML, '"query"', "“query”", "toml:18", "straight"),
        (TOML, "[questions.c]", "[question.c]", "toml:24", "questions?"),
        (TOML, 'kler)"', 'kler)"\n[show]\nmarks = "visble"', "toml:31", "visible?"),
        (TOML, "Sprinkler)", "Sprinker)", "toml:29", "Sprinkler?"),
        (TOML, "usual = 0.4", "usul = 0.4", "toml:8", "usul"),
        (TOML, "usual = 0.4", "usual = 0.9", "toml:8", "0.9"),
        (TOML, "[0.25, 0.45]", "[0.45, 0.25]", "toml:8", "range"),
        (TOML, "marks = 3", 'marks = "{{ rian }}"', "toml:27", "rain?"),
        (NETWORK, "parents: Rain,", "parents: Rian,", "txt:10", "Rain?"),
        (NETWORK, "none\nprobability: 0.2", "Wet\n0 0.1\n1 0.2", "txt:1", "Rain -> Wet -> Rain"),
        (NETWORK, "0.99", "0.99\n0 1 1 0.2", "txt:15", "1.19"),
        (NETWORK, "0.4          # {{ sprinkler }}", "0", "toml:29", "impossible"),
        (NETWORK, "{{ rain", "{{ rian", "txt:3", "rain?"),
        (NETWORK, "0.2 ", "0.3 ", "txt:3", "0.2"),
        (NETWORK, "# {{ rain }}", "", "toml:7", "rain"),
        ("handout.md", "{{ rain:% }}", "20%", "toml:7", "rain"),
    ],
)
def test_a_fault_gets_its_file_line_and_cause(lawn, capsys, file, right, wrong, place, cause):
    (lawn / file).write_text((lawn / file).read_text().replace(right, wrong, 1))
    assert main(["build", str(lawn), "-o", str(lawn / "build"), "--seed", "1"]) == 2
    message = capsys.readouterr().err
    assert f".{place}: " in message and cause in message.partition(f".{place}: ")[2]


def test_variants_need_parameters(tmp_path, capsys):
    folder = shutil.copytree(shipped.ASSIGNMENTS / "independence", tmp_path / "jordy")
    assert main(["build", str(folder), "-o", str(tmp_path / "out"), "--variants", "2"]) == 2
    assert "[parameters]" in capsys.readouterr().err
