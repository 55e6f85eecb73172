"""Mistakes in restrict, multiply, sumout and normalize."""

from collections.abc import Callable
from itertools import product

import numpy as np

from bayeskit import Factor
from bayesref.mistakes import Mistake, Variation
from bayesref.variable_elimination import inference, multiply, normalize, restrict, sumout

KEEPS_VARIABLE = Mistake(
    "restrict-keeps-variable",
    "Your result has the right rows, but it still has the restricted variable.",
    "After a variable is set to one value, does the result still depend on it?",
)
WRONG_VALUE = Mistake(
    "restrict-wrong-value",
    "It looks like you keep the rows for a different value of the variable.",
    "Find one number of your result in the original table. Which value does it belong to?",
)
WRONG_AXIS = Mistake(
    "restrict-wrong-axis",
    "It looks like you always restrict the same axis, no matter which variable you are given.",
    "Where is the given variable in this factor?",
)
MUTATES_INPUT = Mistake(
    "mutates-input",
    "Your function changes one of its arguments.",
    "Print the input before and after the call. Could you use it again in a second query?",
)
BY_POSITION = Mistake(
    "multiply-by-position",
    "It looks like you match axes by position instead of by variable name.",
    "Does listing the variables in another order change what a factor means?",
)
NOTHING_SHARED = Mistake(
    "multiply-nothing-shared",
    "Your code fails only when the factors share no variable.",
    "If no variable is shared, which pairs of rows match?",
)
NESTED_ONLY = Mistake(
    "multiply-nested-only",
    "Your code works only when one factor has all the variables of the other.",
    "List the variables of the product first. How many rows should it have?",
)
CONSTANT_FACTOR = Mistake(
    "constant-factor",
    "Your code fails only when a factor has no variables.",
    "If you restrict a factor's only variable, one number is left. "
    "Does every step still treat that as a factor?",
)
LAST_VARIABLE = Mistake(
    "sumout-last-variable",
    "Your code fails only when the result would have no variables.",
    "What is left after you add up all the entries?",
)
BY_ROW_POSITION = Mistake(
    "sumout-by-row-position",
    "It looks like you choose the rows to add by their position in the table.",
    "What must be the same in two rows for you to add them?",
)
NOT_A_SUM = Mistake(
    "sumout-not-a-sum",
    "You combine the right rows, but you do not add them.",
    "An event can happen in two ways, but never in both at once. How likely is it?",
)
SUMOUT_KEEPS_VARIABLE = Mistake(
    "sumout-keeps-variable",
    "Your sums are right, but the result still has the variable.",
    "After you add over all values of a variable, does the result still depend on it?",
)
TWO_ROWS = Mistake(
    "normalize-two-rows",
    "Your code works only for a factor with exactly two entries.",
    "Add up all the entries of your result. What do you get?",
)
WRONG_TOTAL = Mistake(
    "normalize-wrong-total",
    "It looks like you divide by something that is not the total of the whole table.",
    "Add up all the entries of your result. What do you get?",
)
EARLY_ROUNDING = Mistake(
    "early-rounding",
    "Your code fails only when the numbers are very small.",
    "The ratio of two very small numbers can still matter. Where do you lose digits?",
)
BOOLEAN_ONLY = Mistake(
    "boolean-only",
    "Your code fails only when a variable has more than two states.",
    "How does your code find out how many values a variable has?",
)
NAMES_AS_LETTERS = Mistake(
    "names-as-letters",
    "Your code fails only when a variable's name is longer than one letter.",
    "Do you join names into one string, or look for one name inside another?",
)


def fails_on(
    mistake: Mistake, right: Callable[..., Factor], exposed_by: Callable[..., bool]
) -> Variation:
    """A function that is right, except that it raises on one kind of input."""

    def wrong(*arguments: object) -> Factor:
        if exposed_by(*arguments):
            raise ValueError("this kind of input is not handled")
        return right(*arguments)

    return Variation(mistake, right.__name__, wrong, exposed_by)


def _any_factor(test: Callable[[Factor], object]) -> Callable[..., bool]:
    def exposed_by(first: object, *rest: object) -> bool:
        given = first if isinstance(first, list) else [first, *rest]
        return any(test(each) for each in given if isinstance(each, Factor))

    return exposed_by


_constant = _any_factor(lambda factor: not factor.variables)
_tiny = _any_factor(lambda factor: factor.values.min() < 1e-6)
_ternary = _any_factor(lambda factor: max(factor.values.shape, default=0) > 2)
_long_names = _any_factor(lambda factor: any(len(name) > 1 for name in factor.variables))


def _along(change: Callable[..., object], keep: bool = False) -> Callable[..., Factor]:
    """Restrict or sumout, with `change(values, axis, ...)` for its arithmetic."""

    def wrong(factor: Factor, variable: str, *value: int) -> Factor:
        if variable not in factor.variables:
            return factor
        rest = [name for name in factor.variables if keep or name != variable]
        changed = change(factor.values, factor.variables.index(variable), *value)
        return Factor(rest, np.asarray(changed))

    return wrong


def _zeroed(factor: Factor, variable: str, value: int) -> Factor:
    if variable not in factor.variables:
        return factor
    size = factor.values.shape[factor.variables.index(variable)]
    return multiply(factor, Factor([variable], np.eye(size)[value]))


def _in_place(right: Callable[..., Factor]) -> Variation:
    def wrong(factor: Factor, *rest: object) -> Factor:
        result = right(factor, *rest)
        factor.variables, factor.values = result.variables, result.values
        return factor

    return Variation(MUTATES_INPUT, right.__name__, wrong, changes_value=False)


def _unaligned(arrange: Callable[[list[str]], list[str]]) -> Callable[..., Factor]:
    """Make room for the other factor's axes, without moving any into the product's order."""

    def wrong(factor1: Factor, factor2: Factor) -> Factor:
        names = arrange(list(dict.fromkeys(factor1.variables + factor2.variables)))
        left, right = (
            Factor([name for name in names if name in factor.variables], factor.values)
            for factor in (factor1, factor2)
        )
        return multiply(left, right)

    return wrong


def _leading_columns(factor1: Factor, factor2: Factor) -> Factor:
    """Join the rows that agree in their first columns, as if those were the shared ones."""
    shared = len(set(factor1.variables) & set(factor2.variables))
    sizes = {
        name: size
        for factor in (factor1, factor2)
        for name, size in zip(factor.variables, factor.values.shape, strict=True)
    }
    values = np.zeros(list(sizes.values()))
    for (left, p), (right, q) in product(*(np.ndenumerate(f.values) for f in (factor1, factor2))):
        if left[:shared] == right[:shared]:
            row = dict(zip(factor1.variables + factor2.variables, left + right, strict=True))
            values[tuple(row.values())] = p * q
    return Factor(sizes, values)


def _broadcast(factor1: Factor, factor2: Factor) -> Factor:
    names = list(dict.fromkeys(factor1.variables + factor2.variables))
    return Factor(names, factor1.values * factor2.values)


def _padded(factor1: Factor, factor2: Factor) -> Factor:
    """Add axes at the end for the variables that a factor lacks, and never move them."""
    names = list(dict.fromkeys(factor1.variables + factor2.variables))
    left, right = (Factor(names[: f.values.ndim], f.values) for f in (factor1, factor2))
    lacking = [1] * (len(names) - max(left.values.ndim, right.values.ndim))
    product = multiply(left, right).values
    return Factor(names, product.reshape([*product.shape, *lacking]))


def _rounded(right: Callable[..., Factor]) -> Variation:
    def wrong(*arguments: object) -> Factor:
        given = [_round(each) if isinstance(each, Factor) else each for each in arguments]
        return _round(right(*given))

    return Variation(EARLY_ROUNDING, right.__name__, wrong, _tiny)


def _round(factor: Factor) -> Factor:
    return Factor(factor.variables, factor.values.round(6))


def _divided_by(total: Callable[..., object]) -> Callable[[Factor], Factor]:
    return lambda factor: Factor(factor.variables, factor.values / np.asarray(total(factor.values)))


def _only_variable(factor: Factor, variable: str, *value: int) -> bool:
    return factor.variables == (variable,)


def _not_on_axis(axis: int) -> Callable[..., bool]:
    def exposed_by(factor: Factor, variable: str, *value: int) -> bool:
        return variable in factor.variables and variable != factor.variables[axis]

    return exposed_by


def _disjoint(factor1: Factor, factor2: Factor) -> bool:
    return not set(factor1.variables) & set(factor2.variables)


def _not_nested(factor1: Factor, factor2: Factor) -> bool:
    left, right = set(factor1.variables), set(factor2.variables)
    return not (left <= right or right <= left)


_OPERATIONS: tuple[Callable[..., Factor], ...] = (restrict, multiply, sumout, normalize)

VARIATIONS = (
    Variation(KEEPS_VARIABLE, "restrict", _zeroed),
    Variation(KEEPS_VARIABLE, "restrict", _along(lambda t, axis, at: t.take([at], axis), True)),
    Variation(WRONG_VALUE, "restrict", _along(lambda t, axis, at: t.take(1, axis))),
    Variation(WRONG_VALUE, "restrict", _along(lambda t, axis, at: t.take(0, axis))),
    Variation(WRONG_VALUE, "restrict", _along(lambda t, axis, at: t.take(-1 - at, axis))),
    Variation(WRONG_AXIS, "restrict", _along(lambda t, axis, at: t.take(at, 0)), _not_on_axis(0)),
    Variation(WRONG_AXIS, "restrict", _along(lambda t, axis, at: t.take(at, -1)), _not_on_axis(-1)),
    fails_on(CONSTANT_FACTOR, restrict, _only_variable),
    Variation(BY_POSITION, "multiply", _unaligned(list)),
    Variation(BY_POSITION, "multiply", _unaligned(sorted)),
    Variation(BY_POSITION, "multiply", _broadcast),
    Variation(BY_POSITION, "multiply", _padded),
    Variation(BY_POSITION, "multiply", _leading_columns),
    fails_on(NOTHING_SHARED, multiply, _disjoint),
    fails_on(NOTHING_SHARED, multiply, lambda f, g: _disjoint(f, g) and not _constant(f, g)),
    fails_on(NESTED_ONLY, multiply, _not_nested),
    fails_on(NESTED_ONLY, multiply, lambda f, g: _not_nested(f, g) or _constant(f, g)),
    fails_on(CONSTANT_FACTOR, multiply, _constant),
    fails_on(LAST_VARIABLE, sumout, _only_variable),
    Variation(BY_ROW_POSITION, "sumout", _along(lambda t, axis: t.sum(0)), _not_on_axis(0)),
    Variation(BY_ROW_POSITION, "sumout", _along(lambda t, axis: t.sum(-1)), _not_on_axis(-1)),
    Variation(NOT_A_SUM, "sumout", _along(np.mean)),
    Variation(NOT_A_SUM, "sumout", _along(np.max)),
    Variation(NOT_A_SUM, "sumout", _along(np.prod)),
    Variation(SUMOUT_KEEPS_VARIABLE, "sumout", _along(lambda t, a: t.sum(a, keepdims=True), True)),
    Variation(TWO_ROWS, "normalize", _divided_by(lambda t: t.ravel()[:2].sum())),
    fails_on(TWO_ROWS, normalize, lambda factor: factor.values.size != 2),
    Variation(WRONG_TOTAL, "normalize", _divided_by(np.max)),
    Variation(WRONG_TOTAL, "normalize", _divided_by(np.linalg.norm)),
    Variation(WRONG_TOTAL, "normalize", _divided_by(lambda t: t.sum(0, keepdims=True))),
    Variation(WRONG_TOTAL, "normalize", _divided_by(lambda t: t.sum(-1, keepdims=True))),
    fails_on(CONSTANT_FACTOR, normalize, _constant),
    *map(_in_place, _OPERATIONS),
    *map(_rounded, _OPERATIONS),
    fails_on(EARLY_ROUNDING, inference, _tiny),
    *(fails_on(BOOLEAN_ONLY, right, _ternary) for right in (*_OPERATIONS, inference)),
    *(fails_on(NAMES_AS_LETTERS, right, _long_names) for right in (*_OPERATIONS[:3], inference)),
)
