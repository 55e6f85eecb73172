"""The file formats that an assignment uses, with examples that belong to no assignment."""

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.handout.writing import code, fenced, literal, table
from bayesgrade.authoring.parts import ANSWERS_HEADING
from bayesgrade.authoring.trace_format import trace_formats
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.wording import listed

REQUEST = """\
{"factor_list": [{"variables": ["X"], "values": [0.8, 0.2]},
                 {"variables": ["Y", "X"], "values": [[0.9, 0.3], [0.1, 0.7]]}],
 "query_variables": ["X"],
 "ordered_hidden_var_list": [],
 "evidence_vars": {"Y": 1}}
"""


def formats(compiled: Compiled) -> list[str]:
    wanted = [each for part in compiled.parts for each in part.handout.formats]
    if compiled.suite.wanted.program:
        wanted += trace_formats(compiled.source.decimals)
    sections = {ANSWERS_HEADING: _answers(compiled)} if ANSWERS in compiled.sheets else {}
    for each in dict.fromkeys(wanted):
        sections.setdefault(each.heading, []).append(each.text)
        if each.example:
            sections[each.heading].append(fenced(each.example))
    blocks = [block for name, body in sections.items() for block in (f"### {name}", *body)]
    blocks += _program(compiled)
    return ["## File formats", *blocks] if blocks else []


def _answers(compiled: Compiled) -> list[str]:
    text = (
        f"The kit's {code(ANSWERS)} has a line for each question. Write your answer after the"
        " colon. It may continue on the next lines. Give one answer to each question."
        " A `#` starts a comment."
    )
    rows = {
        literal(handout.answer_type): " or ".join(map(code, handout.answer_examples))
        for part in compiled.parts
        if (handout := part.handout).answer_examples
    }
    return [text, table(("Answer", "For example"), rows.items())] if rows else [text]


def _program(compiled: Compiled) -> list[str]:
    if not compiled.suite.wanted.program:
        return []
    details = compiled.assignment.code
    packages = details.packages if details else []
    installed = listed(["Bash", "Python", *map(code, packages)])
    return [
        "### A program in another language",
        "For each query we run your `run.sh` in its own folder, on Linux and with no network. It"
        " must build and start your program, which must print the trace on standard output and exit"
        f" with status 0. It may write files only in that folder. You can rely on {installed}."
        " Ask before you use anything else. Standard input has the arguments of `inference`, as"
        " a JSON object:",
        fenced(REQUEST),
        "A factor's `values` has one level of lists for each of its `variables`, in that order,"
        " indexed by the variable's value. Above, P(Y=1 | X=0) is `values[1][0]`, or 0.1.",
    ]
