"""Nothing that a student is given, or sees before marks are published, holds a graded answer."""

import json
import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import isclose

import pytest

from bayesgrade import shipped
from bayesgrade.authoring.packaging.kit import solution_files
from bayesgrade.reports.terminal import note_lines
from bayesgrade.selftest import SUITE
from support.students import visible_text

NAMES = shipped.names()
NUMBER = re.compile(r"(?<![\w.+/])(?:\d+/\d\d+|\d*\.\d+(?:e-?\d+)?%?)(?![\w/]|\.\d)")
SHORTEST_LINE = 45
"""Shorter lines of code, such as `for name in variables:`, are anyone's."""
SHORTEST_CASE = 100
"""Smaller cases, such as a constant factor, can be drawn twice by chance."""


@dataclass
class Secrets:
    passages: dict[str, str] = field(default_factory=dict)
    """Each with its whitespace removed, and what it is."""
    numbers: dict[float, str] = field(default_factory=dict)


def squeezed(text):
    return re.sub(r"\s|\\n|\\", "", text)


def figures(written):
    return len(re.sub(r"e.*|\D", "", written).lstrip("0"))


def value(written):
    if "/" in written:
        top, bottom = map(int, written.split("/"))
        return top / (bottom or 1)
    return float(Fraction(written.rstrip("%")) / (100 if written.endswith("%") else 1))


def by_chance(written):
    """Among thousands of generated numbers, short ones and simple fractions match anything."""
    number = value(written)
    return figures(written) < 5 or isclose(number, Fraction(number).limit_denominator(100))


def cases(stored):
    """The input of each case or query in a question's stored record, as the suite writes it."""
    if isinstance(stored, dict):
        for name, item in stored.items():
            if name in ("arguments", "tables", "factors"):
                yield json.dumps(item, separators=(",", ":"))
            else:
                yield from cases(item)
    elif isinstance(stored, list):
        for item in stored:
            yield from cases(item)


def code_lines(topic):
    given = squeezed(topic.stub.text)
    code = re.sub(r'""".*?"""', "", topic.solution.text, flags=re.S)
    lines = (line for line in code.splitlines() if line.startswith(" "))
    return [
        line for line in map(squeezed, lines) if len(line) >= SHORTEST_LINE and line not in given
    ]


def tables(sheet):
    """Each block of a network file that its template does not give."""
    blocks = map(squeezed, re.sub("#.*", "", sheet.solution).split("\n\n"))
    return [block for block in blocks if block and block not in squeezed(sheet.template)]


def secrets_of(name, compiled):
    found, source = Secrets(), compiled.source
    stated = "\n".join([source.toml, *map(source.text, source.networks)])
    given = {f"{value(written):.4g}" for written in NUMBER.findall(stated)}
    for line in code_lines(source.topic) if source.topic else ():
        found.passages[line] = f"{name}: a line of the solution"
    for id, part in source.parts.items():
        question = part.question
        for case in cases(question.key):
            if len(case) >= SHORTEST_CASE:
                found.passages[squeezed(case)] = f"{name} {id}: a hidden case"
        if question.kind == "network":
            for block in (block for sheet in part.sheets.values() for block in tables(sheet)):
                found.passages[block] = f"{name}: a table"
        if part.answer and question.kind != "written":
            # A bare number or option says nothing until it stands beside its question.
            telling = question.kind in ("query", "statements", "independence", "grid")
            line = part.answer if telling else f"{id}: {part.answer}"
            found.passages[squeezed(line)] = f"{name} {id}: the answer"
        if question.kind == "written":
            found.passages[squeezed(part.worked[0].text)[:60]] = f"{name} {id}: the answer"
        elif question.kind != "function":
            worked = "\n".join(note_lines(part.worked)).split("The trace")[0]
            for written in NUMBER.findall(worked):
                if figures(written) >= 3 and f"{value(written):.4g}" not in given:
                    found.numbers[value(written)] = f"{name} {id}: a number"
    return found


@pytest.fixture(scope="module")
def leaks(compiled):
    """What a text gives away. A number counts if it is a graded one, rounded or as a fraction."""
    found = [secrets_of(name, compiled(name)) for name in NAMES]
    passages = {text: what for each in found for text, what in each.passages.items()}
    numbers = {number: what for each in found for number, what in each.numbers.items()}
    rounded = {
        (digits, float(f"{number:.{digits}g}")): what
        for number, what in numbers.items()
        for digits in range(3, 7)
    }

    def agrees_throughout(written):
        """Of thousands of full-length floats, some begin as a graded number does and then stray."""
        return any(float(f"{value(written):.{digits}g}") in numbers for digits in (6, 7))

    @cache
    def leaks(text, generated=False):
        flat = squeezed(text)
        hits = {f"{what}: {passage[:70]}" for passage, what in passages.items() if passage in flat}
        for written in set(NUMBER.findall(text)):
            digits = 5 if "/" in written else min(figures(written), 5)
            key = digits, float(f"{value(written):.{digits}g}")
            if key in rounded and not (generated and by_chance(written)):
                if generated and figures(written) > 12 and not agrees_throughout(written):
                    continue
                hits.add(f"{rounded[key]}: {written}")
        return sorted(hits)

    return leaks


def kit_leaks(files, leaks):
    found = {
        path: leaks(content.decode(errors="replace"), generated=path == SUITE)
        for path, content in files.items()
        if not path.endswith((".png", ".svg"))
    }
    return {path: hits for path, hits in found.items() if hits}


@pytest.mark.parametrize("name", NAMES)
def test_no_kit_holds_a_secret_of_any_assignment(name, kit, leaks):
    assert kit_leaks(kit(name), leaks) == {}


@pytest.mark.parametrize("name", NAMES)
def test_what_is_visible_at_once_holds_no_secret(name, compiled, hand_in, leaks):
    suite = compiled(name).suite
    wrong = {"answers.txt": "".join(f"{each.id}: 0.5\n" for each in suite.questions)}
    wrong |= {file: re.sub(r"(?m)^\?$", "0.5", text) for file, text in templates(compiled(name))}
    if suite.wanted.module:
        echo = "def {}(*args):\n    print(args)\n    raise ValueError(args)\n"
        wrong[f"{suite.wanted.module}.py"] = "".join(map(echo.format, suite.wanted.functions))
    assert leaks(visible_text(hand_in(name, wrong)), generated=bool(suite.wanted.module)) == []


def templates(compiled):
    for file in compiled.suite.wanted.networks:
        yield file, compiled.sheets[file].template.replace("parents: ?", "parents: none")


@pytest.mark.parametrize(
    ("planted", "found"),
    [
        ("For example, 0.212.", "risk harry.answer: a number"),
        ("For example, 21.2%.", "risk harry.answer: a number"),
        ("For example, 8/107.", "steroid c: a number"),
        ("It is worth $9.75.", "game-show e: a number"),
        ("P(E) = 5.05e-6", "holmes"),
        ("She is sick with probability 0.0859.", "aria b.steps: a number"),
        ("count.rebuilt: 13", "holmes count.rebuilt: the answer"),
        ("Write yes; blocked by A", "the answer"),
    ],
)
def test_the_scan_finds_a_planted_answer(planted, found, kit, leaks):
    files = kit("jordy")
    files = files | {"handout.md": files["handout.md"] + planted.encode()}
    assert found in " ".join(kit_leaks(files, leaks)["handout.md"])


@pytest.mark.parametrize("name", NAMES)
def test_the_scan_finds_each_file_of_a_solution(name, compiled, leaks):
    files = solution_files(compiled(name))
    assert kit_leaks(files, leaks).keys() == files.keys()


@pytest.mark.parametrize(("name", "id"), [("factors", "multiply"), ("factors", "trace")])
def test_the_scan_finds_a_planted_hidden_case(name, id, compiled, leaks):
    planted = json.dumps(compiled(name).source.parts[id].question.key)
    assert any(f"{name} {id}: a hidden case" in hit for hit in leaks(planted, generated=True))


def test_the_scan_finds_an_answer_planted_at_full_length_among_generated_numbers(compiled, leaks):
    for expected in compiled("willows").source.parts["a"].question.key["expected"]:
        assert "willows a: a number" in " ".join(leaks(repr(expected["value"]), generated=True))
