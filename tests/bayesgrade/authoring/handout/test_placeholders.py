import re

import pytest

from bayesgrade.authoring.handout import handout
from bayesgrade.authoring.handout.placeholders import fill
from bayesgrade.errors import UserError

BUILD = '[questions.net]\nkind = "network"\nmarks = 9\n'
GRADED = f'{BUILD}file = "bus.txt"\n'


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("{{ entry bus.txt P(Late=1 | Rain=0) }}", "0.1"),
        ("{{entry bus.txt P(not late | rain)}}", "0.1"),
        ("{{ entry bus.txt P(Sky=Dark | Rain=1):% }}", "70%"),
        ("{{ entry bus.txt P(Rain) }} {{ entry bus.txt P(Rain=0):% }}", "1/7 6/7"),
        ("{{ entry trip.txt Joy(Wet=0, Go=Ride) }}", "2"),
        ("$x = {{ entry trip.txt Joy(Walk, Wet) }}$", "$x = -5$"),
        ("{{ marks }} {{ Marks late }} `{{ marks late }}`", "3 3 `3`"),
        ("{{ answer late reveal }}", "0.21429"),
        (r"\{{ marks }} $\frac{{a}}{2}$ `f'{{ x }}'`", r"{{ marks }} $\frac{{a}}{2}$ `f'{{ x }}'`"),
        ("a<!-- staff:\n{{ answer late }} -->b `<!-- c -->`", "ab `<!-- c -->`"),
    ],
)
def test_a_placeholder_gives_its_value(compiled, written, filled):
    assert fill(compiled(f"# T\n{written}")).text == f"# T\n{filled}"


def test_a_table_has_a_row_for_each_setting_of_the_parents(compiled):
    text = fill(compiled("{{ table bus.txt sky, Late }}")).text
    assert "| Rain | P(Sky=Clear) | P(Sky=Hazy) | P(Sky=Dark) |" in text
    assert "| 1 | 0.05 | 0.25 | 0.7 |" in text
    assert "| Rain | P(Late=1) |\n| --- | --- |\n| 0 | 0.1 |\n| 1 | 0.9 |" in text


def test_a_table_stays_inside_its_list_item(compiled):
    body = handout(compiled("- one\n  {{ table trip.txt }}\n- two")).page.body
    assert body.partition("two")[0].partition("</li>")[0].count("<table>") == 2


def test_a_diagram_is_a_file_for_markdown_and_embedded_in_html(compiled):
    files = handout(compiled("{{ diagram bus.txt }}")).files()
    assert b"Rain to Late](handout-1.svg)" in files["handout.md"]
    assert b">Late</text>" in files["handout-1.svg"]
    assert b'<img src="data:image/svg+xml;base64,' in files["handout.html"]


def test_settings_that_pose_a_question_are_open(compiled):
    grid = """[questions.b]
kind = "grid"
marks = 2
terrain = ["FR", "CF"]
rewards = { F = 0, R = 1, C = 5 }
success = 0.2
gamma = 0.9
epsilon = 0.0001
"""
    written = "# T\n{{ setting b success:% }} {{ setting b rewards.C }} `{{ setting b terrain }}`"
    assert fill(compiled(written, grid)).text == '# T\n20% 5 `["FR", "CF"]`'


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("{{ tabel bus.txt Rain }}", "table?"),
        ("{{ table buss.txt Rain }}", "bus.txt?"),
        ("{{ table bus.txt Rian }}", "Rain?"),
        ("{{ table }}", "name a file"),
        ("{{ table trip.txt Go }}", "Go is a decision"),
        ("See {{ table bus.txt Rain }}.", "a line of its own"),
        ("{{ entry bus.txt P(Late=1) }}", "each of Rain, Late"),
        ("{{ entry bus.txt P(Rain=1 | Late=1) }}", "each of Rain."),
        ("{{ entry bus.txt P(Sky | Rain) }}", "give Sky a state"),
        ("{{ entry bus.txt P(Laet | Rain) }}", "Late"),
        ("{{ entry trip.txt Joys(Walk, Wet) }}", "Joy?"),
        ("{{ marks lat }}", "late?"),
        ("{{ marks late twice }}", "remove twice"),
        ("{{ setting late netwrk }}", "network?"),
        ("{{ marks late }", "needs }}"),
        ("<!-- for staff", "needs -->"),
        ("$1 + {{ mraks }}$", "marks?"),
        (r"$\summ x$", r'Unknown command "\summ"'),
        ("![map](https://example.org/map.png)", "save this picture"),
        ("![map](../map.png)", "outside the assignment's folder"),
        ("![map](bus.txt)", "not a picture"),
        ("![map](mpa.png)", "map.png?"),
    ],
)
def test_a_fault_names_its_file_line_and_cause(compiled, written, cause):
    before = "<!-- two\nlines -->\n{{ table bus.txt }}\n\nText\n"
    with pytest.raises(UserError, match=rf"handout\.md:6: .*{re.escape(cause)}"):
        handout(compiled(f"{before}{written}\nMore", files={"map.png": b""}))


@pytest.mark.parametrize(
    "words",
    [
        "table bus.txt Rain",
        "table ./bus.txt",
        "diagram bus.txt",
        "entry bus.txt P(Rain=1)",
        "entry bus.txt P(Rain=1):%",
    ],
)
def test_a_graded_network_is_shown_only_on_purpose(compiled, words):
    with pytest.raises(UserError, match=r"handout\.md:1: .*question net.*reveal"):
        fill(compiled(f"{{{{ {words} }}}}", GRADED))
    assert "{{" not in fill(compiled(f"{{{{ {words} reveal }}}}", GRADED)).text


@pytest.mark.parametrize("words", ["answer late", "setting late ask"])
def test_an_answer_is_shown_only_on_purpose(compiled, words):
    with pytest.raises(UserError, match="question late"):
        fill(compiled(f"`{{{{ {words} }}}}`"))


def test_the_given_part_of_a_graded_network_is_open(compiled):
    questions = f'{GRADED}given = ["Rain"]\ngiven_parents = ["Sky", "Late"]\n'
    assert (
        "1/7" in fill(compiled("{{ table bus.txt Rain }}\n{{ diagram bus.txt }}", questions)).text
    )
    with pytest.raises(UserError, match="the table of Late"):
        fill(compiled("{{ table bus.txt Late }}", questions))


def test_a_network_to_rebuild_is_open(compiled):
    questions = f'{BUILD}file = "new.txt"\nmodel = "bus.txt"\norder = ["Late", "Sky", "Rain"]\n'
    assert "1/7" in fill(compiled("{{ table bus.txt }}", questions)).text


def test_a_network_to_reduce_is_open_only_if_the_kit_has_it(compiled):
    questions = (
        f'{BUILD}file = "new.txt"\nmodel = "bus.txt"\nby = "joint"\nover = ["Late", "Sky"]\n'
    )
    with pytest.raises(UserError, match="the table of Rain"):
        fill(compiled("{{ table bus.txt Rain }}", questions))
    top = 'title = "T"\nfiles = ["bus.txt"]'
    assert "1/7" in fill(compiled("{{ table bus.txt Rain }}", questions, top)).text


def test_a_misspelt_parameter_gets_its_nearest_name(compiled):
    top = 'title = "T"\n[parameters]\nstrike = { usual = 0.2, range = [0.1, 0.3] }'
    with pytest.raises(UserError, match=r"handout\.md:2: .*strike\?"):
        fill(compiled("{{ strike }}\n{{ strik:% }}", top=top))


def test_an_included_assignment_keeps_its_files_and_its_secrets(compiled, tmp_path):
    (tmp_path / "other").mkdir()
    files = {
        "other/assignment.toml": f'format = 1\ntitle = "Other"\n{BUILD}file = "graded.txt"',
        "other/handout.md": "![map](map.svg) {{ entry shown.txt P(A) }}",
        "other/graded.txt": "A\nprobability: 0.4",
        "other/shown.txt": "A\nprobability: 0.375",
        "other/map.svg": "<svg/>",
    }
    include = '[[include]]\nfrom = "other"\n'
    made = handout(compiled("# T", include, files=files))
    assert "0.375" in made.markdown and made.page.pictures == {"map.svg": b"<svg/>"}
    with pytest.raises(UserError, match="question net"):
        fill(compiled("{{ table graded.txt }}", include, files=files))


GRID = """[questions.g]
kind = "grid"
marks = 1
rewards = { F = 0, R = 1, C = 2 }
success = 0.5
gamma = 0.5
"""


@pytest.mark.parametrize("terrain", ['["FRC", "r r f"]', '"FRC RRF"'])
def test_a_map_shows_a_grids_terrain(compiled, terrain):
    text = "# T\n{{ map g cells }} {{ map g states }} {{ map g top }}\n\n{{ map g }}"
    filled = fill(compiled(text, f"{GRID}terrain = {terrain}")).text
    assert "\n6 7 1\n" in filled
    assert "| $y = 1$ | flat | rocky | crater |\n| $y = 0$ | rocky | rocky | flat |" in filled


@pytest.mark.parametrize("written", ["{{ map h }}", "{{ map g size }}", "`{{ map g }}`"])
def test_a_map_that_cannot_be_shown_is_refused(compiled, written):
    with pytest.raises(UserError, match=r"handout\.md:1: "):
        fill(compiled(written, f'{GRID}terrain = "FR"'))
