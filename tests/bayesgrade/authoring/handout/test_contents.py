import json
import re
from functools import cache

import numpy as np
import pytest

from bayesgrade import shipped
from bayesgrade.authoring import network_sheets, trace_format
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.handout import formats, handout
from bayesgrade.authoring.handout.key import key_page
from bayesgrade.authoring.kinds._traced_queries import solve
from bayesgrade.intake.submission import Submission, Text
from bayesgrade.questions.kind import load
from bayesgrade.questions.work import Work
from bayesgrade.traces.checker import Weights, check_trace
from bayeskit import Factor
from bayeskit.formats import parse_network


@cache
def course(name):
    return compile_assignment(shipped.ASSIGNMENTS / name, 1)


def added(name):
    return handout(course(name)).markdown.partition("\n## Marks\n")[2]


@pytest.mark.parametrize("name", ["aria", "holmes", "steroid"])
def test_the_scheme_names_each_question_once_and_adds_up(name):
    *rows, total = re.findall(r"^\| (.*?) \| \**([\d.]+)\** \|", added(name), re.M)
    ids = [id for names, _ in rows for id in re.findall("`(.*?)`", names)]
    assert sorted(ids) == sorted(course(name).source.parts)
    marks = sum(part.question.marks for part in course(name).parts)
    assert sum(float(each) for _, each in rows) == float(total[1]) == marks


def test_questions_that_are_alike_share_a_sentence():
    text = added("aria")
    assert text.count("Valid steps") == text.count("Write the query in the form") == 1
    assert "**2** for the parents and **4** for the table of each variable" in text
    assert re.search(r"6 marks.* `trace_c.txt` or `trace_d.txt`", text)


def test_only_the_formats_that_apply_are_described():
    def described(name):
        return re.findall("^### (.*)", added(name), re.M)

    assert described("aria") == ["Answers", "Networks", "Traces", "A program in another language"]
    assert described("steroid") == ["Answers", "Networks"]
    assert described("jordy") == ["Networks"]


def test_the_limits_and_the_credit_are_stated():
    text = added("aria")
    assert "10 seconds. It may not import `pgmpy`, `pomegranate` or `pyagrum`." in text
    assert "python -m pip install -r requirements.txt\npython check.py" in text
    assert text.endswith("University of Waterloo.\n")


def test_answers_are_in_the_key_alone_and_a_written_rubric_is_in_both(compiled):
    questions = """[questions]
late = { kind = "number", network = "bus.txt", ask = "P(Late=1)", marks = 3 }
why = { kind = "written", marks = 1, answer = "It floods.", rubric = [[1, "Mentions puddles"]] }
"""
    quiz = compiled("Why?", questions)
    student, staff = repr(handout(quiz).files()), key_page(quiz).html()
    for secret in ("0.214", "It floods."):
        assert secret in staff and secret not in student
    assert "Mentions puddles" in staff and "Mentions puddles" in student


def test_the_key_has_every_number_of_each_trace_and_the_model_code():
    page = key_page(course("aria"))
    traces = re.findall(r'(?s)<div class="abreast steps">(.*?)</div>', page.body)
    parts = [part for part in course("aria").parts if part.question.kind == "steps"]
    for boxes, part in zip(traces, parts, strict=True):
        printed = "\n".join(part.worked[0].exhibits[1].lines)
        assert boxes.count("<pre>") == printed.count("Result:")
        rows = r"((?:[01] +)*\d\.\d+)"
        unlabelled = re.sub(r"(?m)^\d+", "", printed)
        assert sorted(re.findall(rows, boxes)) == sorted(re.findall(rows, unlabelled))
    assert len(page.pictures) == 1 and "def inference(" in page.body


def test_the_example_networks_say_what_the_handout_says():
    roots = "Y, Z\nprobability: 0.5\n"
    text = "\n".join(
        [network_sheets.NETWORK, network_sheets.NAMED_STATES, network_sheets.UTILITY, roots]
    )
    network = parse_network(text, "example.txt")
    assert network.factor("X").values[1, 0, 1] == 2 / 7
    assert network.factor("W").values[2, 1] == 0.6
    assert network.factor("U").values.tolist() == [-15, 40]


def test_the_example_trace_earns_full_marks():
    joint = Factor(["X", "Y"], [[0.56, 0.02], [0.24, 0.18]])
    problem, _ = solve(([joint], ["X"], ["Y"], {}), 3, Weights())
    assert check_trace(trace_format.TRACE, problem, by_hand=True).share == 1


def test_the_example_request_is_what_run_sh_is_sent():
    from bayesgrade.sandbox.arguments import as_json
    from bayesgrade.sandbox.worker.encoding import plain
    from bayesgrade.values import decode

    request = json.loads(formats.REQUEST)
    assert tuple(request) == course("aria").suite.rules.parameters["inference"]
    factors = [Factor(each["variables"], each["values"]) for each in request["factor_list"]]
    assert as_json(decode(plain(factors))) == request["factor_list"]
    assert factors[1].values[1, 0] == 0.1 and np.allclose(factors[1].values.sum(0), 1)


def test_the_example_answers_can_be_read(compiled):
    questions = """[questions]
number = { kind = "number", network = "x.txt", ask = "P(X=1)", marks = 1 }
query = { kind = "query", network = "x.txt", ask = "P(X=1)", marks = 1 }
variables = { kind = "variables", network = "x.txt", answer = ["Z"], marks = 1 }
statements = { kind = "statements", network = "x.txt", count = 2, marks = 1 }
independence = { kind = "independence", network = "x.txt", claim = "X indep Y", marks = 2 }
"""
    quiz = compiled(
        "", questions, files={"x.txt": f"{network_sheets.NETWORK}\nY, Z, W\nprobability: 0.5"}
    )
    for part in quiz.parts:
        question, loaded = part.question, load(part.question)
        assert part.handout.answer_examples
        for answer in part.handout.answer_examples:
            sheet = {"answers.txt": Text("answers.txt", f"{question.id}: {answer}")}
            work = Work(quiz.suite, Submission(texts=sheet), None)
            assert loaded.kind.practise(question, loaded.public, work).status == "read", answer
