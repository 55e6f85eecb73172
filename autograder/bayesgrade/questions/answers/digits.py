"""Whether the numbers of an answer have enough digits and the right unit. This needs no key."""

import re
from copy import replace

from bayesgrade.precision import Precision
from bayesgrade.questions.answers import PartlyRead
from bayesgrade.questions.answers.amounts import Amount, Target


def checked(
    amounts: dict[int, Amount],
    text: str,
    target: Target,
    precision: Precision | None,
    tolerance: float,
) -> dict[int, Amount]:
    """The amounts to mark. If one looks like a slip of form, they are marked and a person looks."""
    problem, found = "", {}
    for at, amount in amounts.items():
        value = to_precision(amount, precision, tolerance) if precision else amount.value
        if value is None:
            problem = problem or (
                f"{amount.value:g} has too few digits. Give {precision}, even if the last are zeros"
            )
        found[at] = amount if value is None else replace(amount, value=value)
    values = [amount.value for amount in found.values()]
    if target.scale > 1 and max(map(abs, values)) >= 1000 and target.unit not in text:
        problem = f'check the unit. Write {3 * target.scale:,.0f} as 3, or as "3 {target.unit}"'
    is_cost = re.search(r"\bcosts? (?:of |is |about )*\$?\d", text, re.I)
    if is_cost and target.measure in ("EU", "MEU") and min(values) > 0:
        problem = "the question asks for a utility, and not a cost. Write a cost of 2.5 as -2.5"
    if problem:
        raise PartlyRead(problem, found)
    return found


def to_precision(amount: Amount, precision: Precision, tolerance: float = 0.0) -> float | None:
    """The value to mark, or None if it looks rounded to fewer digits than were asked for.

    >>> [to_precision(Amount(value, 0.01), Precision(3)) for value in (0.25, 0.07)]
    [0.25, None]
    """
    if not is_short(amount, precision, tolerance):
        return amount.value
    if amount.unrounded is not None:
        # The working shows whether the missing digits are zeros.
        if precision.accepts(amount.value, amount.unrounded):
            return amount.value
        return amount.unrounded if amount.from_whole_numbers else None
    is_round = any(abs(amount.value * n - round(amount.value * n)) < 1e-9 for n in (8, 10))
    return amount.value if is_round and (not amount.value or abs(amount.value) > 0.01) else None


def is_short(amount: Amount, precision: Precision, tolerance: float = 0.0) -> bool:
    return amount.resolution > 2.001 * max(precision.margin(amount.value), tolerance)
