"""`[regrade]`, from assignment.toml to what students and staff see."""

import csv
import json
from decimal import Decimal

import pytest

from bayesgrade.authoring.compiling import compile_assignment, with_values
from bayesgrade.authoring.handout.key import key_page
from bayesgrade.cli import main
from bayesgrade.errors import UserError
from bayesgrade.grading import grade_submission
from bayesgrade.lookup import load_suite
from bayesgrade.reports import gradescope
from bayesgrade.suite import read_suite, write_suite
from support.quizzes import steroid

QUESTIONS = """\
[parameters]
prior = { usual = 0.2, range = [0.11, 0.4] }
[questions]
n = { kind = "number", network = "net.txt", ask = "P(Steroids | Positive)", marks = 4 }
two = { kind = "number", value = { x = 1, y = 2 }, marks = 2 }
c = { kind = "choice", options = ["bus", "tram", "car"], answer = "bus", marks = 1 }
i = { kind = "independence", network = "net.txt", claim = "Steroids _|_ Positive", marks = 3, reason = 0 }
w = { kind = "written", marks = 5, rubric = [[5, "Says why"]] }
e = { kind = "elimination", network = "net.txt", ask = "P(Steroids | Positive)", marks = { query = 1, steps = 2 } }
"""  # noqa: E501


@pytest.fixture
def write(tmp_path):
    def write(regrade="", questions=QUESTIONS, name="hw"):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        (folder / "assignment.toml").write_text(f'format = 1\ntitle = "T"\n{questions}{regrade}')
        (folder / "net.txt").write_text(steroid("{{ prior }}"))
        (folder / "handout.md").write_text("# T\n\nThe prior is {{ prior }}.\n")
        (folder / "secret-seed.txt").write_text("7\n")
        return folder

    return write


@pytest.fixture
def marked(sandbox):
    def marked(assignment, answers=""):
        compiled = assignment if hasattr(assignment, "suite") else compile_assignment(assignment, 1)
        work = {"answers.txt": answers.encode()}
        return grade_submission(read_suite(write_suite(compiled.suite), ""), work, sandbox).result

    return marked


def verdict(result, id):
    return next(each.verdict for each in result.questions if each.id == id)


@pytest.mark.parametrize(
    ("id", "accept", "answer", "score"),
    [
        ("n", '["0.25", "1/3"]', "0.333", 4),
        ("n", '["0.25", "1/3"]', "25%", 4),
        ("n", '["0.25", "1/3"]', "0.667", 4),
        ("n", '["0.25", "1/3"]', "0.33", 0),
        ("n", "[0.25]", "1/4", 4),
        ("n", '[{ ask = "P(Positive | Steroids)" }]', "0.8", 4),
        ("n", "[{ tolerance = 0.01 }]", "0.66", 4),
        ("two", '["y: 4; x: 3"]', "3, 4", 2),
        ("two", '["3, 4"]', "3, 9", 1),
        ("two", '["3, 4"]', "1, 4", 1),
        ("c", '["tram"]', "(b)", 1),
        ("c", '["tram"]', "car", 0),
        ("i", "[true]", "Yes.", 3),
        ("i", "[true]", "perhaps", 0),
        ("e.query", '["P(Positive | Steroids)"]', "P(Positive=1 | Steroids=1)", 1),
    ],
)
def test_the_best_mark_among_the_accepted_answers_counts(write, marked, id, accept, answer, score):
    result = marked(write(f"[regrade.{id}]\naccept = {accept}\n"), f"{id}: {answer}")
    assert verdict(result, id).score == result.score == score


def test_another_query_is_worked_out_for_each_draw(write, marked):
    usual = compile_assignment(write('[regrade.n]\naccept = [{ ask = "P(Positive)" }]\n'), 1)
    drawn = with_values(usual, {"prior": Decimal("0.3")})
    assert [marked(drawn, f"n: {each}").score for each in (0.31, 0.24)] == [4, 0]
    assert "0.31" in key_page(drawn).body


def test_each_variant_has_its_own_accepted_answer_and_the_kit_has_none(write, tmp_path, sandbox):
    def build(regrade):
        assert main(["build", str(write(regrade)), "-o", str(out), "--variants", "2"]) == 0
        return (out / "student.zip").read_bytes()

    out = tmp_path / "out"
    assert build("") == build('[regrade.n]\naccept = [{ ask = "P(Steroids)" }]\n')
    suite = load_suite(out / "autograder.zip")
    work = {"answers.txt": f"n: {suite.variants.each[1].values[0]}".encode()}
    assert [grade_submission(suite, work, sandbox, variant=n).result.score for n in (1, 2)] == [
        0,
        4,
    ]


@pytest.mark.parametrize(
    ("regrade", "named"),
    [
        ('[regrade.n]\naccept = ["about a third or so"]', "about a third"),
        ('[regrade.two]\naccept = ["x: 3"]', "x: 3"),
        ('[regrade.c]\naccept = ["boat"]', "boat"),
        ('[regrade.n]\naccept = [{ ask = "P(Nobody)" }]', "Nobody"),
        ("[regrade.n]\naccept = [{ marks = 9 }]", "marks"),
        ("[regrade.two]\naccept = [{ value = 3 }]", "labels"),
        ('[regrade.n]\naccept = ["{{ prio }}"]', "prior"),
        ('[regrade.w]\naccept = ["yes"]', "everyone"),
        ('[regrade.e.steps]\naccept = ["0.5"]', "answers.txt"),
        ("[regrade.nn]\neveryone = true", "nn"),
        ("[regrade.n]\neveryon = true", "everyone"),
        ("[regrade.n]\neveryone = true\naccept = [1]", "both"),
    ],
)
def test_a_bad_entry_stops_the_build_at_its_line(write, regrade, named):
    with pytest.raises(UserError, match=rf"assignment.toml:1[23]: regrade .*{named}"):
        compile_assignment(write(regrade), 1)


@pytest.mark.parametrize("answers", ["", "n: what?", "n: 0.1\nw: Because."])
def test_everyone_gets_the_marks_whatever_they_wrote(write, marked, answers):
    folder = write("[regrade]\nn.everyone = true\nw.everyone = true\ne.everyone = true\n")
    result = marked(folder, answers)
    assert (result.score, result.marks("pending")) == (4 + 5 + 3, 0)
    assert "everyone" in verdict(result, "w").notes[0].text


def test_an_included_question_is_regraded_by_its_new_id(write, marked):
    write("[regrade.c]\neveryone = true\n", name="other")
    includes = '[[include]]\nfrom = "factors"\nquestions = ["restrict"]\n'
    includes += '[[include]]\nfrom = "../other"\nprefix = "o."\n'
    folder = write('[regrade]\nrestrict.everyone = true\no.n.accept = ["0.5"]\n', includes)
    assert marked(folder, "o.n: 0.5").score == 1 + 4 + 15


@pytest.mark.parametrize("show", ["", '[show]\nmarks = "visible"\n'])
def test_nothing_shows_before_marks_are_published(write, marked, show):
    def results(regrade):
        found = gradescope.results(marked(write(show + regrade), "n: 0.25\nc: car"))
        assert found["score"] == sum(each["score"] for each in found["tests"])
        early = [each for each in found["tests"] if each["visibility"] == "visible"]
        return found["score"], found["output"], early

    before, after = results(""), results('[regrade]\nn.accept = ["0.25"]\nc.everyone = true\n')
    assert (before[0], after[0]) == (0, 5) and before[1:] == after[1:]


def test_a_rebuild_keeps_the_kit_and_the_class_run_lists_what_moved(write, tmp_path):
    out, marks = tmp_path / "out", tmp_path / "marks"
    for name in ("ann", "bo"):
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "answers.txt").write_text("n: 0.999\nc: car\n")

    def run(regrade):
        assert main(["build", str(write(regrade)), "-o", str(out), "--seed", "3"]) == 0
        options = [out / "autograder.zip", tmp_path / "class", "-o", marks, "-j", 1]
        assert main(["grade-class", *map(str, options)]) == 0
        return [(out / name).read_bytes() for name in ("student.zip", "handout.md", "variants.csv")]

    marks.mkdir()
    (marks / "sheet.csv").write_text("student,n,two,w\nann,,,3\nbo,1,2,3\n")
    before = run("")
    regrade = '[regrade]\nn.accept = ["0.999"]\nw.everyone = true\n'
    assert run(regrade) == run(regrade) == before
    assert "0.999" in (out / "key.html").read_text()
    assert [path.name for path in marks.glob("changes*")] == ["changes-1.csv"]
    assert (marks / "changes-1.csv").read_text().split() == [
        "student,question,old,new",
        *("ann,(score),3,9", "ann,n,0,4", "ann,w,3,5"),
        *("bo,(score),6,8", "bo,w,3,5"),
    ]
    rows = csv.DictReader((marks / "grades.csv").read_text().splitlines())
    assert ["regrade" in row["attention"] for row in rows] == [False, True]
    assert json.loads((marks / "students/bo/results.json").read_text())["score"] == 8


def test_another_model_is_accepted_and_keeps_its_follow_through(write, sandbox):
    questions = QUESTIONS.replace(
        "\nn = ", '\nm = { kind = "network", file = "net.txt", marks = 6 }\nn = '
    )
    folder = write('[regrade.m]\naccept = [{ model = "other.txt" }]\n', questions)
    other = steroid(0.2, 0.55, 0.35)
    (folder / "other.txt").write_text(other)
    work = {"net.txt": other.encode(), "answers.txt": b"n: 0.282"}
    assert grade_submission(compile_assignment(folder, 1).suite, work, sandbox).result.score == 10
