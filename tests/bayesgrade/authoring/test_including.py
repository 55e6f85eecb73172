import pytest

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.variants.versions import handout_of
from bayesgrade.cli import main
from bayesgrade.errors import UserError
from bayesgrade.lookup import load_suite, secrets

OWN = '[questions.a]\nkind = "number"\nmarks = 1\nvalue = 4\n'
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def write(folder, toml, handout="# Exam\n"):
    folder.mkdir(exist_ok=True)
    (folder / "assignment.toml").write_text(f'format = 1\ntitle = "Exam"\n{toml}\n')
    (folder / "handout.md").write_text(handout)
    return folder


def marks(folder):
    return {each.id: each.marks for each in compile_assignment(folder, 1).suite.questions}


@pytest.fixture
def lawn(tmp_path):
    assert main(["new", str(tmp_path / "lawn")]) == 0
    return tmp_path / "lawn"


def test_chosen_questions_come_with_a_prefix_new_marks_and_their_story(tmp_path):
    include = '[[include]]\nfrom = "steroid"\nquestions = ["a", "c"]\nprefix = "s."\nmarks = 10'
    folder = write(tmp_path / "exam", OWN + include)
    assert list(marks(folder).items()) == [("a", 1), ("s.a", 6.67), ("s.c", 3.33)]
    assert main(["build", str(folder), "-o", str(tmp_path / "out"), "--usual"]) == 0
    handout = (tmp_path / "out/handout.md").read_text()
    assert "## The steroid test" in handout and "80% of those" in handout
    assert "**s.c.** " in handout and "**b.**" not in handout
    assert "Ann Nicholson" in handout
    assert (tmp_path / "out/student/steroid.txt").exists()


def test_code_comes_along_and_functions_keep_their_names(tmp_path):
    include = '[[include]]\nfrom = "aria"\nquestions = ["sumout", "b"]\nprefix = "x."\nmarks = 9'
    folder = write(tmp_path, include)
    assert marks(folder) == {"sumout": 0, "x.b.query": 0.67, "x.b.runs": 1.67, "x.b.steps": 6.66}
    assert compile_assignment(folder, 1).suite.wanted.module == "variable_elimination"


def test_includes_nest_and_their_parameters_stay_apart(tmp_path, lawn):
    write(tmp_path / "middle", '[[include]]\nfrom = "../lawn"\nprefix = "l."\nmarks = 20')
    own = "[parameters]\nrain = { usual = 3, range = [2, 30] }\n" + OWN.replace("4", '"{{ rain }}"')
    folder = write(tmp_path / "exam", own + '[[include]]\nfrom = "../middle"', "{{ rain }} days")
    assert marks(folder) == {"a": 1, "l.a": 12, "l.b": 2, "l.c": 6}
    assert main(["build", str(folder), "-o", str(tmp_path / "out"), "--seed", "5"]) == 0
    names, values = (row.split(",") for row in (tmp_path / "out/variants.csv").read_text().split())
    drawn = dict(zip(names, values, strict=True))
    handout = (tmp_path / "out/handout.md").read_text()
    assert f"{drawn['rain']} days" in handout
    assert f"It rains on {float(drawn['[lawn]rain']):.0%}" in handout
    assert (
        f"probability: {drawn['[lawn]rain']}\n" in (tmp_path / "out/solution/lawn.txt").read_text()
    )


def test_pictures_and_placeholders_come_along_and_still_give_nothing_away(tmp_path, lawn):
    (lawn / "map.svg").write_text(PICTURE)
    (lawn / "handout.md").write_text("![A map](map.svg)\n\nWorth {{ marks c }}.\n")
    folder = write(tmp_path / "exam", '[[include]]\nfrom = "../lawn"\nprefix = "l"\nmarks = 20')
    made = handout_of(compile_assignment(folder, 1))
    assert "Worth 6." in made.markdown and made.files()["map.svg"] == PICTURE.encode()
    (folder / "handout.md").write_text("{{ table lawn.txt }}\n")
    with pytest.raises(UserError, match=r"exam/handout.md:1: .*question la"):
        handout_of(compile_assignment(folder, 1))


def test_an_edit_to_an_included_folder_is_noticed_and_the_folder_is_kept_secret(tmp_path, lawn):
    folder = write(tmp_path / "exam", '[[include]]\nfrom = "../lawn"')
    assert load_suite(folder).questions[-1].marks == 3
    toml = lawn / "assignment.toml"
    toml.write_text(toml.read_text().replace("marks = 3", "marks = 4"))
    assert load_suite(folder).questions[-1].marks == 4
    assert lawn.resolve() in secrets(folder)


def test_a_fault_in_an_included_question_is_reported_where_it_was_written(tmp_path, lawn):
    toml = lawn / "assignment.toml"
    toml.write_text(toml.read_text().replace("Sprinkler)", "Sprinker)"))
    with pytest.raises(UserError, match=r"lawn/assignment.toml:29: question c: .*Sprinkler\?"):
        marks(write(tmp_path / "exam", '[[include]]\nfrom = "../lawn"\nprefix = "l."'))


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[[include]]\nfrom = "steriod"', r":4: .*steriod.*steroid\?"),
        ('[[include]]\nfrom = "aria"\n[[include]]\nform = "a"', r":6: .*form.*from\?"),
        ('[[include]]\nfrom = "aria"\nquestions = ["netwrk"]', r":5: .*netwrk.*network\?"),
        (OWN + '[[include]]\nfrom = "steroid"', ":8: .*question a.*prefix"),
        ('[[include]]\nfrom = "factors"\n[[include]]\nfrom = "rover"', ":6: .*one module"),
        ('[[include]]\nfrom = "../other"', "other/assignment.toml:4: .*exam -> other -> exam"),
        ('[[include]]\nfrom = "steroid"', ":4: .*steroid.txt.*steroid.txt"),
        ("", ":1: .*questions.ID"),
    ],
)
def test_a_bad_include_gets_its_line_and_cause(tmp_path, toml, message):
    write(tmp_path / "other", '[[include]]\nfrom = "../exam"')
    folder = write(tmp_path / "exam", toml)
    if "steroid.txt" in message:
        (folder / "steroid.txt").write_text("Mine\nprobability: 0.5\n")
    with pytest.raises(UserError, match=message):
        marks(folder)


def test_an_own_network_question_may_come_before_an_included_number(lawn):
    with (lawn / "assignment.toml").open("a") as file:
        file.write('\n[[include]]\nfrom = "steroid"\nprefix = "s."\n')
    assert marks(lawn)["s.c"] == 3
