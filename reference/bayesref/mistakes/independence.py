"""Mistakes in deciding independence, from the numbers or from the graph."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from bayeskit import Factor
from bayesref.independence import (
    TOLERANCE,
    conditional,
    is_independent,
    joint_distribution,
    marginal,
    minimal_parents,
)
from bayesref.mistakes import Mistake, Variation, paths
from bayesref.mistakes.factors import BOOLEAN_ONLY, BY_POSITION, fails_on
from bayesref.mistakes.networks import REORDER_BY_FLIPPING
from bayesref.mistakes.paths import COLLIDER_RULE, ONE_PATH_ONLY

__all__ = [
    "COLLIDER_RULE",
    "EXCLUSIVE_MEANS_INDEPENDENT",
    "ONE_ASSIGNMENT_PROVES_IT",
    "ONE_PATH_ONLY",
    "PAIRWISE_FOR_JOINT",
    "VARIATIONS",
    "WRONG_TOLERANCE",
]

ONE_ASSIGNMENT_PROVES_IT = Mistake(
    "one-assignment-proves-it",
    "It looks like you accept independence when it holds for only some assignments.",
    "One case can show that the claim is false. "
    "How many cases do you need to show that it is true?",
)
PAIRWISE_FOR_JOINT = Mistake(
    "pairwise-for-joint",
    "It looks like you test the variables of a set one at a time.",
    "Can two variables tell you nothing alone, but tell you something together?",
)
WRONG_TOLERANCE = Mistake(
    "wrong-tolerance",
    "It looks like you test for exact equality, or ignore every small difference.",
    "Is the difference small compared with the probabilities themselves?",
)
EXCLUSIVE_MEANS_INDEPENDENT = Mistake(
    "exclusive-means-independent",
    "It looks like you treat events as independent when they cannot happen together.",
    "If one of them happened, what do you now know about the other?",
)
CONDITION_IGNORED = Mistake(
    "condition-ignored",
    "It looks like you ignore the given variables.",
    "Can observing a third variable make two others dependent, or independent?",
)
CONDITION_NOT_DIVIDED = Mistake(
    "condition-not-divided",
    "You never find independence when something is given. "
    "Maybe one of your terms is not conditioned on it.",
    "For one value of z, what does each table that you compare add up to?",
)
IMPOSSIBLE_CONDITION = Mistake(
    "impossible-condition",
    "Your code fails only when some condition has probability 0.",
    "What do you divide by in that case? Should a case that cannot happen affect the answer?",
)
PARENTS_NOT_MINIMAL = Mistake(
    "parents-not-minimal",
    "Your parents are enough, but a smaller set is also enough.",
    "When the other parents are known, does each parent still tell you something?",
)
PARENTS_DROPPED_TOGETHER = Mistake(
    "parents-dropped-together",
    "It looks like you remove, all at once, every candidate that other candidates can replace.",
    "If two candidates give the same information, can you remove both?",
)
JOINT_FOR_CONDITIONAL = Mistake(
    "joint-for-conditional",
    "Your tables hold the joint probability of a variable and its parents.",
    "Choose one value for each parent. What must the child's probabilities add up to?",
)

Names = list[str]
Array = NDArray[np.float64]
Test = Callable[[Factor, Names, Names, Names], bool]


def sides(joint: Factor, xs: Names, ys: Names, given: Names) -> tuple[Array, Array]:
    """P(x, y | z) and P(x | z) P(y | z), both 0 where z is impossible."""
    condition = np.maximum(marginal(joint, given), 1e-100)
    first, second = (marginal(joint, [*each, *given]) / condition for each in (xs, ys))
    return marginal(joint, [*xs, *ys, *given]) / condition, first * second


def agreement(joint: Factor, xs: Names, ys: Names, given: Names) -> NDArray[np.bool_]:
    return np.isclose(*sides(joint, xs, ys, given), rtol=TOLERANCE, atol=0)


def axes(joint: Factor, names: Names) -> tuple[int, ...]:
    return tuple(joint.variables.index(name) for name in names)


def any_cell(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    possible = marginal(joint, given) > 0
    return bool((agreement(joint, xs, ys, given) & possible).any())


def any_context(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    whole = agreement(joint, xs, ys, given).all(axis=axes(joint, xs + ys), keepdims=True)
    return bool((whole & (marginal(joint, given) > 0)).any())


def one_value(value: int, whose: slice, joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    """Looks only where the variables in some of the three lists all have this value."""
    fixed = [name for names in (xs, ys, given)[whose] for name in names]
    place = tuple(value if name in fixed else slice(None) for name in joint.variables)
    return bool(agreement(joint, xs, ys, given)[place].all())


def each_pair(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    return all(is_independent(joint, [x], [y], given) for x in xs for y in ys)


def each_of_ys(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    return all(is_independent(joint, xs, [y], given) for y in ys)


def exactly_equal(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    return np.array_equal(*sides(joint, xs, ys, given))


def absolutely_close(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    return np.allclose(*sides(joint, xs, ys, given))


def conditionals_close(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    """Compares P(x | y, z) and P(x | z) with an absolute tolerance, which fails for a rare x."""
    scale = sides(joint, ys, [], given)[0].clip(1e-100)
    together, apart = sides(joint, xs, ys, given)
    return np.allclose(together / scale, apart / scale)


def reverse_conditionals_close(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    return conditionals_close(joint, ys, xs, given)


def first_possible(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    first = np.argwhere(marginal(joint, ys + given) > 0)[0]
    return bool(agreement(joint, xs, ys, given)[tuple(first)])


def two_values_each(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    return bool(agreement(joint, xs, ys, given)[(slice(2),) * len(joint.variables)].all())


def never_together(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    together, apart = sides(joint, xs, ys, given)
    return bool(((together == 0) & (apart > 0)).any()) or is_independent(joint, xs, ys, given)


def nothing_given(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    return is_independent(joint, xs, ys, [])


def undivided(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    apart = marginal(joint, xs + given) * marginal(joint, ys + given)
    return np.allclose(marginal(joint, xs + ys + given), apart, rtol=TOLERANCE, atol=0)


def has_impossible(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    return not marginal(joint, given).all()


def has_impossible_ys(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
    """The condition of P(x | y, z), for those who compare that with P(x | z)."""
    return not marginal(joint, ys + given).all()


def impossible_means(answer: bool, impossible: Test) -> Variation:
    def wrong(joint: Factor, xs: Names, ys: Names, given: Names) -> bool:
        arguments = joint, xs, ys, given
        return answer if impossible(*arguments) else is_independent(*arguments)

    return Variation(IMPOSSIBLE_CONDITION, "is_independent", wrong, impossible)


def has_three_values(factor_list: list[Factor]) -> bool:
    return any(3 in factor.values.shape for factor in factor_list)


def axes_as_listed(factor_list: list[Factor]) -> Factor:
    """Reshapes each table to fit the joint, without first putting its axes in the joint's order."""
    order = joint_distribution(factor_list).variables

    def reshaped(factor: Factor) -> Factor:
        own = [name for name in order if name in factor.variables]
        sizes = [factor.values.shape[factor.variables.index(name)] for name in own]
        return Factor(own, factor.values.reshape(sizes))

    return joint_distribution([reshaped(factor) for factor in factor_list])


def related_alone(joint: Factor, variable: str, candidates: Names) -> Names:
    return [name for name in candidates if not is_independent(joint, [variable], [name], [])]


def sufficient(test: Test, joint: Factor, variable: str, candidates: Names) -> Iterator[Names]:
    """The sets of parents that pass `test`, smallest first."""
    for size in range(len(candidates) + 1):
        for parents in combinations(candidates, size):
            others = [name for name in candidates if name not in parents]
            if test(joint, [variable], others, [*parents]):
                yield [*parents]


def screens_each_alone(joint: Factor, variable: str, candidates: Names) -> Names:
    return next(sufficient(each_pair, joint, variable, candidates))


def every_candidate(joint: Factor, variable: str, candidates: Names) -> Names:
    return list(candidates)


def never_empty(joint: Factor, variable: str, candidates: Names) -> Names:
    return minimal_parents(joint, variable, candidates) or candidates[:1]


def drops_at_most_one(joint: Factor, variable: str, candidates: Names) -> Names:
    found = sufficient(is_independent, joint, variable, candidates)
    return next(parents for parents in found if len(parents) >= len(candidates) - 1)


def needed_given_the_rest(joint: Factor, variable: str, candidates: Names) -> Names:
    rest = {name: [other for other in candidates if other != name] for name in candidates}
    return [name for name in rest if not is_independent(joint, [variable], [name], rest[name])]


def flipped_arcs(factor_list: list[Factor], order: Names) -> list[Factor]:
    arcs = [{f.variables[0], parent} for f in factor_list for parent in f.variables[1:]]
    joint = joint_distribution(factor_list)
    return [
        conditional(joint, name, [other for other in order[:place] if {name, other} in arcs])
        for place, name in enumerate(order)
    ]


def fully_connected(factor_list: list[Factor], order: Names) -> list[Factor]:
    joint = joint_distribution(factor_list)
    return [conditional(joint, name, order[:place]) for place, name in enumerate(order)]


def family_marginals(factor_list: list[Factor], order: Names) -> list[Factor]:
    joint = joint_distribution(factor_list)
    families = [[name, *minimal_parents(joint, name, order[:at])] for at, name in enumerate(order)]
    return [
        Factor([name for name in joint.variables if name in each], marginal(joint, each).squeeze())
        for each in families
    ]


VARIATIONS = (
    Variation(BY_POSITION, "joint_distribution", axes_as_listed),
    fails_on(BOOLEAN_ONLY, joint_distribution, has_three_values),
    Variation(ONE_ASSIGNMENT_PROVES_IT, "is_independent", any_cell),
    Variation(ONE_ASSIGNMENT_PROVES_IT, "is_independent", any_context),
    Variation(ONE_ASSIGNMENT_PROVES_IT, "is_independent", first_possible),
    *(
        Variation(ONE_ASSIGNMENT_PROVES_IT, "is_independent", partial(one_value, value, whose))
        for value, whose in [(0, slice(3)), (1, slice(3)), (0, slice(2, 3)), (1, slice(2, 3))]
    ),
    Variation(PAIRWISE_FOR_JOINT, "is_independent", each_pair),
    Variation(PAIRWISE_FOR_JOINT, "is_independent", each_of_ys),
    Variation(WRONG_TOLERANCE, "is_independent", exactly_equal),
    Variation(WRONG_TOLERANCE, "is_independent", absolutely_close),
    Variation(WRONG_TOLERANCE, "is_independent", conditionals_close),
    Variation(WRONG_TOLERANCE, "is_independent", reverse_conditionals_close),
    Variation(BOOLEAN_ONLY, "is_independent", two_values_each),
    Variation(EXCLUSIVE_MEANS_INDEPENDENT, "is_independent", never_together),
    Variation(CONDITION_IGNORED, "is_independent", nothing_given),
    Variation(CONDITION_NOT_DIVIDED, "is_independent", undivided),
    impossible_means(False, has_impossible),
    impossible_means(True, has_impossible),
    impossible_means(False, has_impossible_ys),
    Variation(PAIRWISE_FOR_JOINT, "minimal_parents", related_alone),
    Variation(PAIRWISE_FOR_JOINT, "minimal_parents", screens_each_alone),
    Variation(PARENTS_NOT_MINIMAL, "minimal_parents", every_candidate),
    Variation(PARENTS_NOT_MINIMAL, "minimal_parents", never_empty),
    Variation(PARENTS_NOT_MINIMAL, "minimal_parents", drops_at_most_one),
    Variation(PARENTS_DROPPED_TOGETHER, "minimal_parents", needed_given_the_rest),
    *paths.VARIATIONS,
    Variation(REORDER_BY_FLIPPING, "rebuild_network", flipped_arcs),
    Variation(PARENTS_NOT_MINIMAL, "rebuild_network", fully_connected),
    Variation(JOINT_FOR_CONDITIONAL, "rebuild_network", family_marginals),
)
