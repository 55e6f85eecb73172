"""Mistakes in `inference`. Those in the four operations are in `factors`."""

from collections.abc import Callable
from functools import reduce

from bayeskit import Factor, trace
from bayesref import variable_elimination as model
from bayesref.mistakes import Mistake, Variation, factors

EVIDENCE_IGNORED = Mistake(
    "evidence-ignored",
    "It looks like you ignore the evidence.",
    "Try different evidence. Does your answer change?",
)
EVIDENCE_PARTIAL = Mistake(
    "evidence-partial",
    "It looks like some of the evidence is not applied to some of the factors.",
    "After you restrict, does any factor still have an observed variable?",
)
EVIDENCE_LATE = Mistake(
    "evidence-late",
    "You eliminate variables before you restrict to the evidence.",
    "Which step makes the tables smaller before any other work?",
)
FULL_JOINT = Mistake(
    "full-joint",
    "You multiply factors that the elimination does not need yet.",
    "Which factors have the variable that you are eliminating?",
)
SUM_BEFORE_MULTIPLY = Mistake(
    "sum-before-multiply",
    "It looks like you sum a variable out of each factor separately.",
    "Is a sum of products the same as a product of sums?",
)
WRONG_FACTORS_GATHERED = Mistake(
    "wrong-factors-gathered",
    "When you eliminate a variable, it looks like you miss one of the factors that have it.",
    "List your factors after each elimination. Is that variable gone from all of them?",
)
FACTORS_DROPPED = Mistake(
    "factors-dropped",
    "It looks like each elimination loses the factors that it does not use.",
    "List your factors after each elimination. Where are the ones that did not have the variable?",
)
LEFTOVERS_NOT_COMBINED = Mistake(
    "leftovers-not-combined",
    "It looks like you do not multiply the factors that are left at the end.",
    "How many factors are left at the end? How many factors is one distribution?",
)
HIDDEN_LIST_ASSUMPTION = Mistake(
    "hidden-list-assumption",
    "Your code fails only when there is nothing to sum out.",
    "What should happen when the hidden list is empty, or names a variable that no factor has?",
)
PRINTS_WITHOUT_RETURNING = Mistake(
    "prints-without-returning",
    "Your function returns None.",
    "Printing an answer does not return it. What does the caller receive?",
)
NOT_NORMALIZED = Mistake(
    "not-normalized",
    "Your result is the joint probability of the query and the evidence.",
    "What should the entries of a conditional distribution add up to?",
)
FALSE_EVIDENCE = Mistake(
    "false-evidence",
    "Your code fails only when a variable is observed to be false.",
    "You know that something did not happen. Is that the same as knowing nothing? "
    "Is it the same as knowing that it happened?",
)
ONE_QUERY_VARIABLE = Mistake(
    "one-query-variable",
    "Your code fails only when the query has more than one variable.",
    "How many rows does a distribution over two variables have?",
)

Factors = list[Factor]
Evidence = dict[str, int]
Inference = Callable[[Factors, list[str], list[str], Evidence], object]


def _observe_all(given: Factors, evidence: Evidence) -> Factors:
    return [model.observe(factor, evidence) for factor in given]


def _product(left: Factors) -> Factor:
    return reduce(model.traced_multiply, left)


def _finish(left: Factors) -> Factor:
    return model.inference(left, [], [], {})


def _with(
    observe: Callable[[Factors, Evidence], Factors] = _observe_all,
    eliminate: Callable[[Factors, str], Factors] = model.eliminate,
    finish: Callable[[Factors], object] = _finish,
) -> Inference:
    """The model's `inference`, with one stage replaced."""
    return lambda given, query, hidden, evidence: finish(
        reduce(eliminate, hidden, observe(given, evidence))
    )


def _marginal(inference: Inference) -> Inference:
    """As `inference`, but hiding the mistake by summing out whatever should not be left."""

    def tidied(given: Factors, query: list[str], hidden: list[str], evidence: Evidence) -> object:
        result = inference(given, query, hidden, evidence)
        assert isinstance(result, Factor)
        return reduce(model.sumout, [n for n in result.variables if n not in query], result)

    return tidied


def _first_observation_each(given: Factors, evidence: Evidence) -> Factors:
    return [
        model.observe(f, dict([item for item in evidence.items() if item[0] in f.variables][:1]))
        for f in given
    ]


def _first_factor_each(given: Factors, evidence: Evidence) -> Factors:
    left = list(given)
    for variable, value in evidence.items():
        at = next(at for at, factor in enumerate(left) if variable in factor.variables)
        left[at] = model.observe(left[at], {variable: value})
    return left


def _join_all(given: Factors, evidence: Evidence) -> Factors:
    return [_product(_observe_all(given, evidence))]


def _late(given: Factors, query: list[str], hidden: list[str], evidence: Evidence) -> Factor:
    return _finish(_observe_all(reduce(model.eliminate, hidden, given), evidence))


def _sum_each(left: Factors, variable: str) -> Factors:
    summed = [model.sumout(factor, variable) for factor in left]
    for factor, result in zip(left, summed, strict=True):
        if variable in factor.variables:
            trace.sumout(factor, variable, result)
    return summed


def _at_most_two(keep_the_rest: bool) -> Callable[[Factors, str], Factors]:
    def eliminate(left: Factors, variable: str) -> Factors:
        bucket = [factor for factor in left if variable in factor.variables]
        others = [f for f in left if f not in (bucket[:2] if keep_the_rest else bucket)]
        return others + model.eliminate(bucket[:2], variable)

    return eliminate


def _bucket_alone(left: Factors, variable: str) -> Factors:
    return model.eliminate([f for f in left if variable in f.variables], variable)


def _overlook_new(
    given: Factors, query: list[str], hidden: list[str], evidence: Evidence
) -> Factor:
    left, made = _observe_all(given, evidence), []
    for variable in hidden:
        made += _bucket_alone(left, variable)
        left = [factor for factor in left if variable not in factor.variables]
    return _finish(left + made)


def _return_nothing(left: Factors) -> None:
    _finish(left)


def _empty_list(given: Factors, query: list[str], hidden: list[str], evidence: Evidence) -> bool:
    return not hidden


def _unused(given: Factors, query: list[str], hidden: list[str], evidence: Evidence) -> bool:
    return any(all(name not in factor.variables for factor in given) for name in hidden)


def _false(given: Factors, query: list[str], hidden: list[str], evidence: Evidence) -> bool:
    return 0 in evidence.values()


def _in_three(given: Factors, query: list[str], hidden: list[str], evidence: Evidence) -> bool:
    return any(sum(name in factor.variables for factor in given) > 2 for name in hidden)


def _seen_together(given: Factors, query: list[str], hidden: list[str], evidence: Evidence) -> bool:
    return any(len(evidence.keys() & set(factor.variables)) > 1 for factor in given)


def _vary(
    mistake: Mistake, wrong: Inference, exposed_by: Callable[..., bool] | None = None
) -> Variation:
    return Variation(mistake, "inference", wrong, exposed_by)


def _fails(mistake: Mistake, exposed_by: Callable[..., bool]) -> Variation:
    return factors.fails_on(mistake, model.inference, exposed_by)


_UNMASKED = (
    _vary(EVIDENCE_IGNORED, _with(lambda given, evidence: given)),
    _vary(EVIDENCE_PARTIAL, _with(_first_observation_each), _seen_together),
    _vary(EVIDENCE_PARTIAL, _with(_first_factor_each)),
    _vary(EVIDENCE_PARTIAL, _with(lambda given, seen: _observe_all(given[:-1], seen) + given[-1:])),
    _vary(EVIDENCE_PARTIAL, _with(lambda f, seen: _observe_all(f, dict([*seen.items()][:1])))),
    _vary(EVIDENCE_PARTIAL, _with(lambda f, seen: _observe_all(f, dict([*seen.items()][-1:])))),
    _vary(
        FALSE_EVIDENCE,
        _with(lambda f, seen: _observe_all(f, {n: v for n, v in seen.items() if v})),
        _false,
    ),
    _vary(WRONG_FACTORS_GATHERED, _with(eliminate=_at_most_two(True)), _in_three),
    _vary(WRONG_FACTORS_GATHERED, _overlook_new),
)

VARIATIONS = (
    *factors.VARIATIONS,
    *_UNMASKED,
    *(_vary(each.mistake, _marginal(each.wrong)) for each in _UNMASKED),
    _vary(FALSE_EVIDENCE, _with(lambda f, seen: _observe_all(f, dict.fromkeys(seen, 1)))),
    Variation(EVIDENCE_LATE, "inference", _late, changes_value=False),
    Variation(FULL_JOINT, "inference", _with(_join_all), changes_value=False),
    _vary(SUM_BEFORE_MULTIPLY, _with(eliminate=_sum_each)),
    _vary(WRONG_FACTORS_GATHERED, _with(eliminate=_at_most_two(False))),
    _vary(FACTORS_DROPPED, _with(eliminate=lambda left, name: _bucket_alone(left, name) or left)),
    _vary(LEFTOVERS_NOT_COMBINED, _with(finish=lambda left: _finish(left[:1]))),
    _vary(LEFTOVERS_NOT_COMBINED, _with(finish=lambda left: _finish(left[-1:]))),
    _vary(LEFTOVERS_NOT_COMBINED, _with(finish=lambda left: left)),
    _vary(LEFTOVERS_NOT_COMBINED, _with(finish=lambda left: [_finish([each]) for each in left])),
    _fails(HIDDEN_LIST_ASSUMPTION, _empty_list),
    _fails(HIDDEN_LIST_ASSUMPTION, _unused),
    _fails(HIDDEN_LIST_ASSUMPTION, lambda *given: _empty_list(*given) or _unused(*given)),
    _vary(PRINTS_WITHOUT_RETURNING, _with(finish=_return_nothing)),
    _vary(NOT_NORMALIZED, _with(finish=_product)),
    _fails(ONE_QUERY_VARIABLE, lambda given, query, hidden, evidence: len(query) > 1),
)
