import csv
import sys
from functools import partial
from html.parser import HTMLParser

import pytest

from bayesgrade.cli import main
from bayesgrade.commands import grade
from bayesgrade.sandbox.sandbox import Sandbox
from support.students import MODEL, starting_with

NAME = "variable_elimination.py"


def test_grade_runs_no_code_that_it_cannot_confine_unless_told_to(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(grade, "Sandbox", partial(Sandbox, confine=False))
    (work := tmp_path / NAME).write_text(MODEL)
    assert main(["grade", "factors", str(work)]) == 2
    refused = capsys.readouterr()
    assert "--unconfined" in refused.err and not refused.out
    assert main(["grade", "factors", str(work), "--unconfined"]) == 0
    assert "100/100" in capsys.readouterr().out
    (work := tmp_path / "answers.txt").write_text("c: 0.075")
    assert main(["grade", "steroid", str(work)]) == 0


@pytest.mark.parametrize(
    "arguments",
    [[], ["P(A)"], ["P(A)", "--trace"], ["P(A)", "--json"], ["P(A=x)"], ["P(B)"], ["A indep B"]],
)
def test_escape_codes_in_a_network_never_reach_the_terminal(tmp_path, capsys, arguments):
    (network := tmp_path / "n.bif").write_text(
        'variable A { type discrete [ 2 ] { "y\x1b[2Jes", "n\x9bo" }; }\n'
        'variable "C\x1b]0;x" { type discrete [ 2 ] { a, b }; }\n'
        "probability ( A ) { table 0.5, 0.5; }\n"
        'probability ( "C\x1b]0;x" | A ) { table 0.1, 0.2, 0.9, 0.8; }\n'
    )
    main(["query", str(network), *arguments])
    printed = "".join(capsys.readouterr())
    assert "1b" in printed and printed.replace("\n", "").isprintable()


def run_class(assignment, folder):
    assert main(["grade-class", assignment, str(folder / "class"), "-o", str(folder / "out")]) == 0
    rows = csv.DictReader((folder / "out/grades.csv").read_text("utf-8-sig").splitlines())
    return {row["student"]: row for row in rows}


@pytest.mark.skipif(sys.platform != "linux", reason="student code is confined on Linux")
def test_a_mark_lost_for_a_missing_library_is_flagged_and_not_kept(tmp_path):
    sources = {
        "needs": starting_with("normalize", "import not_installed_here"),
        "unused": f"import not_installed_here\n{MODEL}",
    }
    for student, source in sources.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / NAME).write_text(source)
    rows = run_class("factors", tmp_path)
    assert "not_installed_here" in rows["needs"]["attention"]
    assert "not_installed_here" not in rows["unused"]["attention"]
    saved = [
        path.read_text()
        for path in (tmp_path / "out").rglob("*.json")
        if "students" not in path.parts
    ]
    assert sum("not_installed_here" in text for text in saved) == 1


@pytest.mark.parametrize("name", ["writeup.html", "Report.HTML", "diagram.svg"])
def test_a_students_page_reaches_staff_only_inside_a_frame_that_runs_nothing(tmp_path, name):
    (tmp_path / "class/ann").mkdir(parents=True)
    text = '"></iframe><script>alert(1)</script><img src=x onerror=alert(2)>Été'
    (tmp_path / "class/ann" / name).write_text(text)
    (tmp_path / "assignment.toml").write_text(
        'format = 1\ntitle = "Quiz"\n[questions]\n'
        'q = { kind = "written", marks = 2, rubric = [[2, "Why"]] }'
    )
    run_class(str(tmp_path), tmp_path)
    (copy,) = (tmp_path / "out/students/ann").glob("attached-*")
    tags = {}
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update({tag: dict(attributes)})
    parser.feed(copy.read_text())
    assert copy.suffix == ".html" and not {"script", "img"} & tags.keys()
    assert (tags["iframe"]["sandbox"], tags["iframe"]["srcdoc"]) == (None, text)
