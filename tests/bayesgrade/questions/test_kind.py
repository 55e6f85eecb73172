import ast
import gc
import re
import weakref
from copy import replace
from pathlib import Path

import pytest

import bayesgrade
from bayesgrade import shipped
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.kinds import kind_names
from bayesgrade.questions import kind, number, written
from support.quizzes import quiz

PACKAGE = Path(bayesgrade.__file__).parent
NAMES = {*kind_names(), "runs", "steps"}


def is_kind_name(node):
    return isinstance(node, ast.Constant) and node.value in NAMES


def looks_inside_a_kind(source):
    """The lines that compare something with a kind's name, or index a question's stored JSON."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Compare() | ast.BinOp(op=ast.BitAnd()) | ast.Match():
                about_kinds = re.search(r"(\b|_)kinds?\b", ast.unparse(node), re.I)
                if about_kinds and any(map(is_kind_name, ast.walk(node))):
                    yield node.lineno
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                if len(items) > 2 and all(map(is_kind_name, items)):
                    yield node.lineno
            case (
                ast.Subscript(value=ast.Attribute(attr="public" | "key"))
                | ast.Attribute(value=ast.Attribute(attr="public" | "key"), attr="get")
            ):
                yield node.lineno


@pytest.mark.parametrize(
    "source",
    [
        'question.kind == "written"',
        'table.get("kind") in ("trace", "steps")',
        'kinds & {"number", "grid"}',
        'CODE = ("function", "trace", "unittest")',
        'match question.kind:\n    case "network": pass',
        'question.key["slips"]',
        'question.public.get("uses")',
    ],
)
def test_each_way_of_looking_inside_a_kind_is_found(source):
    assert list(looks_inside_a_kind(source)) == [1]


def test_no_code_tests_a_kinds_name_or_indexes_its_json():
    found = [
        f"{path.relative_to(PACKAGE)}:{line}"
        for path in PACKAGE.rglob("*.py")
        for line in looks_inside_a_kind(path.read_text(encoding="utf-8"))
    ]
    assert found == []


def test_a_question_is_decoded_once_and_forgotten_with_the_question():
    question = replace(quiz("number", value=0.5).part.question)
    assert kind.key_of(question, number.Key) is kind.load(question).key
    loaded = weakref.ref(kind.load(question))
    del question
    gc.collect()
    assert loaded() is None


def test_another_kinds_record_is_refused():
    with pytest.raises(TypeError):
        kind.public_of(quiz("number", value=0.5).part.question, written.Public)


def test_traits_come_from_the_kind():
    suite = compile_assignment(shipped.ASSIGNMENTS / "aria", 1).suite
    by_kind = {each.kind: each for each in suite.questions}
    assert "multiply" in kind.functions_used(by_kind["steps"])
    assert kind.functions_used(by_kind["query"]) == ()
    assert kind.is_function(by_kind["function"]) and not kind.is_function(by_kind["steps"])
    assert kind.model_network(by_kind["network"]).nodes["AB"].parents == ("AS",)
    assert not any(map(kind.model_network, suite.public().questions))


def test_written_marks_are_not_automatic():
    by_person = quiz("written", rubric=[[6, "A reason"]]).part.question
    automatic = quiz("number", marks=2, value=0.5).part.question
    assert kind.automatic_marks([by_person, automatic]) == 2
