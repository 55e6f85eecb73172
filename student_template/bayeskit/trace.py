"""Print the steps of variable elimination, one block for each operation.

Each function takes Factors or DataFrames, and only prints: it checks and computes nothing.

>>> normalize(Factor(["Rain"], [3, 1]), Factor(["Rain"], [0.75, 0.25]))
Normalize:
   Rain      Prob
0     1  1.000000
1     0  3.000000
Result:
   Rain      Prob
0     1  0.250000
1     0  0.750000
--------------
"""

lazy import pandas as pd

from bayeskit.factor import Factor

type Printable = "Factor | pd.DataFrame"


def restrict(factor: Printable, variable: str, value: int, result: Printable) -> None:
    _block(f"Restricted to {variable} = {int(value)}", [factor], result)


def multiply(factor1: Printable, factor2: Printable, result: Printable) -> None:
    _block("Multiplying:", [factor1, factor2], result)


def sumout(factor: Printable, variable: str, result: Printable) -> None:
    _block(f"Sumout {variable} from:", [factor], result)


def normalize(factor: Printable, result: Printable) -> None:
    _block("Normalize:", [factor], result)


def _block(heading: str, inputs: list[Printable], result: Printable) -> None:
    print("\n".join([heading, *map(_table, inputs), "Result:", _table(result), "-" * 14]))


def _table(factor: Printable) -> str:
    if not isinstance(factor, Factor) and not hasattr(factor, "columns"):
        raise TypeError(f"a trace prints factors, and was given a {type(factor).__name__}")
    return str(factor if isinstance(factor, Factor) else Factor.from_frame(factor))
