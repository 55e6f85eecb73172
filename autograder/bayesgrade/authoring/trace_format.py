"""How the handout describes a trace of variable elimination."""

from bayesgrade.authoring.parts import Format
from bayesgrade.precision import Precision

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


SHORT_TRACE = """\
f1(Y) = restrict P(Z | Y) to Z = 1
Y Prob
1 0.5
0 0.1

f2(X) = sum out Y from P(Y | X) * f1
X Prob
1 0.46
0 0.22

f3(X) = multiply P(X), f2
X Prob
1 0.115
0 0.165

f4(X) = normalize f3
X Prob
1 0.410714
0 0.589286
"""


def trace_formats(decimals: int) -> tuple[Format, ...]:
    layout = (
        "A trace is a list of steps. Each step has a heading, its input tables, the line `Result:`"
        " and the resulting table. The headings are `Restricted to X = 1`, `Multiplying:`,"
        " `Sumout X from:` and `Normalize:`. Rows and columns may come in any order. Write each"
        " value as a number: 0 for false and 1 for true. For a variable with named states, write"
        " the state's position in its list, counting from 0. For example:"
    )
    short = (
        "You do not have to copy the input tables. Name them in the heading, and write only the"
        " resulting table. Name a table of the network as `P(Y | X)`, and give each result a name"
        " of its own. One step may multiply several factors and sum out one variable. This trace"
        " finds `P(X | Z = 1)` in a network with the arcs X to Y and Y to Z:"
    )
    rules = (
        "Each step must start from tables of the network or from earlier results. Restrict to the"
        " evidence first. Then eliminate the variables in the stated order. To eliminate a"
        " variable, multiply only the factors that contain it. The last table must be right to"
        f" {Precision(decimals)}, so keep more digits than that in the earlier steps."
    )
    return (
        Format("Traces", layout, TRACE),
        Format("Traces", short, SHORT_TRACE),
        Format("Traces", rules),
    )
