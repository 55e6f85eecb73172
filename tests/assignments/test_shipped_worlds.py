"""The rover's drawn worlds and the drawn vessel tracks keep their lessons."""

import csv
import json
import re
import runpy
from functools import cache
from hashlib import sha256
from itertools import count, islice
from random import Random

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.auditing import marked
from bayesgrade.authoring.compiling import compile_assignment, with_values
from bayesgrade.authoring.handout import handout
from bayesgrade.authoring.packaging.kit import kit_files, paper_files
from bayesgrade.authoring.parameters import options
from bayesgrade.errors import UserError
from bayesgrade.selftest import SUITE

TYPED = {"rover": "bcd", "learning": "abcd"}


def accepted(usual):
    for attempt in count():
        assert attempt < 200
        values = {
            name: options(each).draw(Random(f"{attempt} {name}"))
            for name, each in usual.assignment.parameters.items()
        }
        try:
            yield with_values(usual, values)
        except UserError as error:
            if "rejects" not in str(error):
                raise


@pytest.fixture(scope="module")
def draws(compiled):
    return cache(lambda name: list(islice(accepted(compiled(name)), 4)))


def scores(compiled, answers):
    return [each.verdict.score for each in marked(compiled, answers, {}, answers).questions]


def answers_of(compiled, ids):
    return {id: compiled.source.parts[id].answer for id in ids}


@pytest.mark.parametrize("name", TYPED)
def test_a_draws_own_answers_earn_every_mark(name, draws):
    for each in draws(name):
        marks = [each.source.parts[id].question.marks for id in TYPED[name]]
        assert scores(each, answers_of(each, TYPED[name])) == marks


def test_the_published_grids_earn_nothing(compiled, draws):
    for each in draws("rover"):
        assert scores(each, answers_of(compiled("rover"), "bcd")) == [0, 0, 0]


def test_the_known_mistakes_show_in_every_world(compiled, draws):
    def shown(world):
        return {each.mistake for id in "bcd" for each in world.source.parts[id].attempts}

    for each in draws("rover"):
        assert shown(each) >= shown(compiled("rover"))


def test_the_handout_shows_the_map_that_is_marked(draws):
    for each in draws("rover"):
        text, rows = handout(each).markdown, each.source.values["terrain"].split()
        shown = [re.search(rf"^\| \$y = {y}\$ (.*)", text, re.M)[1] for y in (3, 2, 1, 0)]
        assert ["".join(re.findall(r"\| (\w)", row)).upper() for row in shown] == rows
        assert json.dumps(rows) in text


def test_no_practice_case_or_stub_has_a_map_that_can_be_drawn(compiled, kit):
    letters = sorted(compiled("rover").source.values["terrain"].replace(" ", ""))
    text = (kit("rover")[SUITE] + kit("rover")["value_iteration.py"]).decode()
    maps = [re.sub("[^FRC]", "", each) for each in re.findall(r'(?:"[FRC]+",? ?)+', text)]
    assert any(len(each) > 4 for each in maps)
    assert letters not in map(sorted, maps)


def test_the_disguised_track_has_the_top_score_and_its_name_varies(draws):
    names = set()
    for each in draws("learning"):
        anomalies = re.findall(r"([A-Z]\w+)\W+([\d.]+)", each.source.parts["d"].answer)
        names.add(name := max(anomalies, key=lambda pair: float(pair[1]))[0])
        watched = csv.DictReader(paper_files(each)["watch.csv"].decode().splitlines())
        rows = [(row["Kind"], row["Zone"]) for row in watched if row["Track"] == name]
        assert rows.count(("Cargo", "Offshore")) > len(rows) / 2
    assert len(names) > 1


def test_a_kit_has_the_drawn_tracks_and_no_script(compiled, draws):
    files = kit_files(draws("learning")[0], {})
    assert files["tracks.csv"] != paper_files(compiled("learning"))["tracks.csv"]
    assert not {"generate.py", "key.py"} & files.keys()


def test_a_seed_gives_the_same_tracks_in_every_release():
    made = runpy.run_path(str(shipped.ASSIGNMENTS / "learning" / "generate.py"))["generate"](1)
    assert sha256("".join(made.values()).encode()).hexdigest()[:16] == "a569baed9ea4ab93"


@pytest.mark.parametrize(("name", "id"), [("rover", "b"), ("learning", "d")])
def test_an_included_question_is_drawn_too(name, id, compiled, tmp_path):
    (tmp_path / "handout.md").write_text("An exam.\n")
    include = f'[[include]]\nfrom = "{name}"\nquestions = ["{id}"]\nprefix = "x."\n'
    (tmp_path / "assignment.toml").write_text(f'format = 1\ntitle = "T"\n{include}')
    usual = compile_assignment(tmp_path, 1)
    drawn = next(accepted(usual))
    published = compiled(name).source.parts[id].answer
    assert usual.parts[0].answer == published != drawn.parts[0].answer
    assert "{{" not in handout(drawn).markdown
