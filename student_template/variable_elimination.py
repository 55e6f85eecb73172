"""Variable elimination. Fill in the five functions, and test them with `python check.py`.

A Factor has one axis per variable. The axes may be in any order, also in your results. A value is
an index: 0 is false and 1 is true, and a variable may have more than two states. A factor with no
variables is a constant, `Factor([], 0.3)`, and every function must accept and return those too.

Do not change your arguments, including lists. Do not round: probabilities can be very small.
"""

from bayeskit import Factor, trace  # noqa: F401


def restrict(factor: Factor, variable: str, value: int) -> Factor:
    """Keep the rows in which `variable` has `value`, and drop its column.

    If the factor does not mention `variable`, return it unchanged (or raise an exception).

    >>> restrict(Factor(["A", "B"], [[1, 2], [3, 4]]), "A", 1)
    Factor(['B'], [3.0, 4.0])
    """
    raise NotImplementedError


def multiply(factor1: Factor, factor2: Factor) -> Factor:
    """Multiply every pair of rows that agree on the shared variables. There may be none.

    >>> multiply(Factor(["A"], [1, 2]), Factor(["B"], [3, 4]))
    Factor(['A', 'B'], [[3.0, 4.0], [6.0, 8.0]])
    """
    raise NotImplementedError


def sumout(factor: Factor, variable: str) -> Factor:
    """Add up the rows that differ only in `variable`, and drop its column.

    If the factor does not mention `variable`, return it unchanged (or raise an exception).

    >>> sumout(Factor(["A", "B"], [[1, 2], [3, 4]]), "A")
    Factor(['B'], [4.0, 6.0])
    """
    raise NotImplementedError


def normalize(factor: Factor) -> Factor:
    """Scale the entries so that all of them together add up to 1.

    If every entry is zero, raise ValueError. That case is not marked.

    >>> normalize(Factor(["A"], [1, 3]))
    Factor(['A'], [0.25, 0.75])
    """
    raise NotImplementedError


def inference(
    factor_list: list[Factor],
    query_variables: list[str],
    ordered_hidden_var_list: list[str],
    evidence_vars: dict[str, int],
) -> Factor:
    """Return P(query_variables | evidence_vars), a factor over the query variables only.

    1. Restrict every factor to the evidence, such as `{"B": 1, "C": 0}`.
    2. For each hidden variable in turn, multiply only the factors that mention it, and sum it out.
    3. Multiply the factors that are left, and normalize.

    Print each step as you take it, here or inside the four operations:

        trace.restrict(factor, variable, value, result)
        trace.multiply(factor1, factor2, result)
        trace.sumout(factor, variable, result)
        trace.normalize(factor, result)

    The hidden list holds every variable that is neither queried nor observed. It may be empty, and
    it may name a variable that no factor mentions: skip that one. If the evidence is impossible,
    only zeros are left, so `normalize` raises ValueError. That case is not marked.

    With `a = Factor(["A"], [0.5, 0.5])` and `b = Factor(["A", "B"], [[0.9, 0.1], [0.7, 0.3]])`,
    `inference([a, b], ["A"], [], {"B": 1})` returns `Factor(["A"], [0.25, 0.75])`.
    """
    raise NotImplementedError
