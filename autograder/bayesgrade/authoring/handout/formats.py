"""The file formats that an assignment uses, with examples that belong to no assignment."""

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.handout.writing import code, fenced, listed, table
from bayesgrade.questions.answers import FILE as ANSWERS

ANSWER_EXAMPLES = {
    "number": ("A number", ["0.125", "12.5%", "1/8"]),
    "query": ("A query", ["P(X=1 | Y=0, Z=1)", "P(X | not Y, Z)"]),
    "variables": ("A set", ["X, Y", "none"]),
    "statements": ("Statements", ["X indep Y given Z; X indep W"]),
    "independence": (
        "A verdict and its reason",
        ["yes; blocked by Z", "no; P(X=1 | Y=1) = 0.412, P(X=1) = 0.275"],
    ),
}

NETWORK = """\
X
parents: Y, Z
conditional probability distribution:
X Y Z Prob
1 0 0 0.125
1 0 1 2/7
1 1 0 0.55
1 1 1 1
"""

NAMED_STATES = """\
W
states: Low, Medium, High
parents: Y
conditional probability distribution:
Y Low Medium High
0 0.5 0.25   0.25
1 0.1 0.3    0.6
"""

UTILITY = """\
U
kind: utility
parents: Y
utilities:
Y Utility
0 -15
1 40
"""

TRACE = """\
Sumout Y from:
X Y Prob
1 1 0.18
1 0 0.24
0 1 0.02
0 0 0.56
Result:
X Prob
1 0.42
0 0.58
"""

REQUEST = """\
{"factor_list": [{"variables": ["X"], "values": [0.8, 0.2]},
                 {"variables": ["Y", "X"], "values": [[0.9, 0.3], [0.1, 0.7]]}],
 "query_variables": ["X"],
 "ordered_hidden_var_list": [],
 "evidence_vars": {"Y": 1}}
"""


def formats(compiled: Compiled) -> list[str]:
    blocks = [*_answers(compiled), *_networks(compiled), *_traces(compiled), *_program(compiled)]
    return ["## File formats", *blocks] if blocks else []


def trace_files(compiled: Compiled) -> list[str]:
    return [name for p in compiled.parts if p.question.kind == "steps" for name in p.sheets]


def _answers(compiled: Compiled) -> list[str]:
    if ANSWERS not in compiled.sheets:
        return []
    kinds = {part.question.kind for part in compiled.parts}
    rows = [
        (what, " or ".join(map(code, examples)))
        for kind, (what, examples) in ANSWER_EXAMPLES.items()
        if kind in kinds
    ]
    text = (
        f"The kit's {code(ANSWERS)} has a line for each question. Write your answer after the"
        " colon, and run on over the lines below if you need to. Give one answer to each question."
        " A `#` starts a comment."
    )
    if kinds & {"number", "grid"}:
        text += " More digits than were asked for do no harm, so round only at the end."
    return ["### Answers", text, table(("Answer", "For example"), rows) if rows else ""]


def _networks(compiled: Compiled) -> list[str]:
    parts = [part for part in compiled.parts if part.question.kind == "network"]
    if not parts:
        return []
    variables = [each for part in parts for each in part.question.public["variables"].values()]
    blocks = [
        "### Networks",
        "The kit has a template for each network that you hand in, with a block for each"
        " variable. Replace each `?` with its parents (or `none`), and with its table. Rows and"
        " columns may come in any order, and one state may be left out: it takes the probability"
        " that remains. A table's marks are shared among its rows. Below, 1 is true, 0 is false,"
        " and the second row says that P(X=1 | Y=0, Z=1) is 2/7:",
        fenced(NETWORK),
    ]
    if any(len(each["states"]) > 2 for each in variables if each["kind"] == "chance"):
        blocks += ["A table may also have a column for each state:", fenced(NAMED_STATES)]
    if any(each["kind"] == "utility" for each in variables):
        blocks += ["A decision has no table. A utility has one number a row:", fenced(UTILITY)]
    return blocks


def _traces(compiled: Compiled) -> list[str]:
    if not trace_files(compiled) and not compiled.suite.wanted.program:
        return []
    return [
        "### Traces",
        "A trace is a list of steps. Each has a heading, its input tables, the line `Result:` and"
        " the resulting table. The headings are `Restricted to X = 1`, `Multiplying:`,"
        " `Sumout X from:` and `Normalize:`. Rows and columns may come in any order. Write a value"
        " as a number: 0 for false and 1 for true, or a state's place in its list, from 0."
        " For example:",
        fenced(TRACE),
        "Each step must start from tables of the network or from earlier results. Restrict to the"
        " evidence first, and keep to the stated order of elimination. To eliminate a variable,"
        " multiply just the factors that mention it. The last table must be right to"
        f" {compiled.source.decimals} decimal places, so keep more than that along the way.",
    ]


def _program(compiled: Compiled) -> list[str]:
    if not compiled.suite.wanted.program:
        return []
    details = compiled.assignment.code
    packages = details.packages if details else []
    installed = listed(["Bash", "Python", *map(code, packages)])
    return [
        "### A program in another language",
        "For each query we run your `run.sh`, in its own folder, on Linux and with no network. It"
        " builds and starts your program, which prints the trace on standard output and exits with"
        f" status 0. It may write in that folder alone. Count only on {installed}: ask before you"
        " use anything else. The arguments of `inference` come by name, as JSON on standard input:",
        fenced(REQUEST),
        "A factor's `values` has one level of lists for each of its `variables`, in that order,"
        " indexed by the variable's value. Above, P(Y=1 | X=0) is `values[1][0]`, or 0.1.",
    ]
