"""Small assignments that are answered in answers.txt, compiled and marked as real ones are."""

import json
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.intake.submission import Submission, Text
from bayesgrade.questions.kind import load
from bayesgrade.questions.work import Work
from bayesgrade.result import Practice, Verdict
from bayesgrade.suite import read_suite, write_suite


def block(name, parents="", rows="", states="", kind=""):
    """One variable of a network file. `rows` is a rule, with ; between its cases."""
    lines = [name, f"parents: {parents or 'none'}"]
    lines += [f"states: {states}"] * bool(states) + [f"kind: {kind}"] * bool(kind)
    if rows:
        lines += ["rule:", *(f"  {case.strip()}" for case in rows.split(";"))]
    return "\n".join(lines) + "\n\n"


def steroid(prior=0.01, hit=0.8, false_alarm=0.1):
    test = f"if Steroids: {hit}; otherwise: {false_alarm}"
    return block("Steroids", rows=str(prior)) + block("Positive", "Steroids", test)


def stud_farm(two_carriers="2/3"):
    foal = f"if count(aA) = 2: {two_carriers}; if count(aA) = 1: 0.5; otherwise: 0"
    pedigree = {
        "Fred": "L, Ann",
        "Dorothy": "Ann, Brian",
        "Eric": "Brian, Cecily",
        "Gwenn": "Ann, K",
        "Henry": "Fred, Dorothy",
        "Irene": "Eric, Gwenn",
    }
    john = "if count(aA) = 2: (.25, .5, .25); if count(aA) = 1: (.5, .5, 0); otherwise: AA"
    return (
        block("L, Ann, Brian, Cecily, K", rows="0.01", states="aA, AA")
        + "".join(block(name, parents, foal, "aA, AA") for name, parents in pedigree.items())
        + block("John", "Henry, Irene", john, "AA, aA, aa")
    )


def game_show(history="31/88", betting=True):
    correct = f"if Category = Science: 74/93; if Category = History: {history}; otherwise: 55/84"
    chance = block("Category", rows="(0.35, 0.33, 0.32)", states="Science, History, Entertainment")
    chance += block("Correct", "Category", correct)
    payoff = "if Bet = Decline: 0; if Correct: 100; otherwise: -100"
    decision = block("Bet", states="Accept, Decline", kind="decision")
    return chance + betting * (decision + block("Money", "Bet, Correct", payoff, kind="utility"))


def flower(founders="(0.25, 0.5, 0.25)"):
    cross = (
        "if count(RR) = 2: RR; if count(rr) = 2: rr; if count(Rr) = 2: (0.25, 0.5, 0.25);"
        "if count(Rr) = 0: Rr; if count(RR) = 1: (0.5, 0.5, 0); otherwise: (0, 0.5, 0.5)"
    )
    text = block("P1, P2, P3", rows=founders, states="RR, Rr, rr")
    text += block("G1", "P1, P2", cross, "RR, Rr, rr") + block("G2", "G1, P3", cross, "RR, Rr, rr")
    return text + "".join(block(f"{p}Red", p, f"{p} != rr") for p in ("P1", "P2", "P3", "G1", "G2"))


def by_two(first, second, *values):
    cases = [f"if {first} and {second}", f"if {first}", f"if {second}", "otherwise"]
    rows = ";".join(f"{case}: {value}" for case, value in zip(cases, values, strict=True))
    return f"{first}, {second}", rows


HOLMES = (
    block("B", rows="0.0001")
    + block("E", rows="0.0003")
    + block("A", *by_two("B", "E", 0.96, 0.95, 0.2, 0.01))
    + block("W", "A", "if A: 0.8; otherwise: 0.4")
    + block("G", "A", "if A: 0.4; otherwise: 0.04")
)
ORDER = ["W", "G", "A", "B", "E"]

ARIA = (
    block("AS", rows="0.05")
    + block("M", rows="1/28")
    + block("NA", rows="0.3")
    + block("AB", "AS", "if AS: 0.6; otherwise: 0.1")
    + block("NH", *by_two("M", "NA", 0.8, 0.4, 0.5, 0))
    + block(
        "AH",
        "AS, M, NH",
        "if AS and M and NH: 0.99; if AS and M: 0.9; if AS and NH: 0.75; if AS: 0.5;"
        "if M and NH: 0.65; if M: 0.4; if NH: 0.2; otherwise: 0",
    )
)


@dataclass(frozen=True)
class Marked:
    practice: Practice
    verdict: Verdict

    @property
    def score(self):
        return round(self.verdict.score, 4)

    @property
    def mistakes(self):
        return self.verdict.mistakes

    @property
    def said(self):
        return " ".join(note.text for note in (*self.practice.notes, *self.verdict.notes))


class Quiz:
    """An assignment whose last question, `q`, is the one under test."""

    def __init__(self, compiled):
        self.part = compiled.source.parts["q"]
        self.template = compiled.sheets.get("answers.txt")
        self.suite = read_suite(write_suite(compiled.suite), "test")

    def __call__(self, answer, own=None, attachments=()):
        texts = {"answers.txt": f"q: {answer}", **({"own.txt": own} if own else {})}
        handed_in = {name: Text(name, text) for name, text in texts.items()}
        work = Work(self.suite, Submission(texts=handed_in, attachments=attachments), None)
        question = self.suite.questions[-1]
        loaded = load(question)
        practice = loaded.kind.practise(question, loaded.public, work)
        return Marked(practice, loaded.kind.judge(question, loaded.public, loaded.key, work))


def quiz(kind, network="", built=None, model="", marks=6, **settings):
    """`built` holds the settings of a network question before it, handed in as own.txt."""
    tables = {}
    if built is not None:
        tables["own"] = {"kind": "network", "file": "own.txt", "model": "model.txt", "marks": 9}
        tables["own"] |= built
    tables["q"] = {"kind": kind, "marks": marks, **settings}
    tables["q"] |= {"network": "net.txt"} if network else {}
    toml = 'format = 1\ntitle = "Quiz"\n'
    for id, table in tables.items():
        toml += f"[questions.{id}]\n" + "".join(f"{k} = {_toml(v)}\n" for k, v in table.items())
    return _compiled(toml, network, model or network)


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {_toml(item)}' for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


@cache
def _compiled(toml, network, model):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "assignment.toml").write_text(toml, encoding="utf-8")
        (folder / "net.txt").write_text(network, encoding="utf-8")
        (folder / "model.txt").write_text(model, encoding="utf-8")
        return Quiz(compile_assignment(folder, seed=1))


UNTYPED_KIND = {
    "autograder/bayesgrade/questions/word.py": '''\
from dataclasses import dataclass

from bayesgrade.questions.answers import answer
from bayesgrade.result import Note, Practice, Verdict


@dataclass(frozen=True)
class Public:
    """What students may know: here, nothing."""


@dataclass(frozen=True)
class Key:
    word: str


def practise(question, public, work):
    problem = answer(work, question.id).problem
    return Practice("unread", (Note(problem),)) if problem else Practice("read")


def judge(question, public, key, work):
    if answer(work, question.id).text.casefold() == key.word.casefold():
        return Verdict(question.marks)
    return Verdict(0, (Note(f"Expected {key.word}.", reveals="expected"),))
''',
    "autograder/bayesgrade/authoring/kinds/word.py": """\
from bayesgrade import records
from bayesgrade.authoring.kinds import Entry, Part
from bayesgrade.questions.word import Key, Public
from bayesgrade.suite import Question


class Spec(Entry, tag="word", kw_only=True):
    marks: float
    answer: str


def compile_question(id, spec, source):
    stored = records.dump(Public()), records.dump(Key(spec.answer))
    question = Question(id, "word", spec.title, spec.marks, *stored)
    return [Part(question, form="Write one word.", answer=spec.answer)]
""",
}
"""The example of a new kind in the first release's docs, which has to keep working."""
