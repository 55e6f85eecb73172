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


def trace_formats(decimals: int) -> tuple[Format, ...]:
    layout = (
        "A trace is a list of steps. Each step has a heading, its input tables, the line `Result:`"
        " and the resulting table. The headings are `Restricted to X = 1`, `Multiplying:`,"
        " `Sumout X from:` and `Normalize:`. Rows and columns may come in any order. Write each"
        " value as a number: 0 for false and 1 for true. For a variable with named states, write"
        " the state's position in its list, counting from 0. For example:"
    )
    rules = (
        "Each step must start from tables of the network or from earlier results. Restrict to the"
        " evidence first. Then eliminate the variables in the stated order. To eliminate a"
        " variable, multiply only the factors that contain it. The last table must be right to"
        f" {Precision(decimals)}, so keep more digits than that in the earlier steps."
    )
    return Format("Traces", layout, TRACE), Format("Traces", rules)
