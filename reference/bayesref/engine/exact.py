"""Inference in rational arithmetic, for tables that were written as decimals or fractions."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayeskit.network import Network, Node
from bayesref.engine.errors import MEMORY_LIMIT, ImpossibleEvidence, QueryError, TooLarge
from bayesref.engine.graph import ancestors
from bayesref.engine.kernels import align
from bayesref.engine.lookup import Evidence, spell, state_indices, variables
from bayesref.engine.ordering import elimination_order
from bayesref.engine.program import alphabet

Table = tuple[tuple[str, ...], NDArray[Any]]
_ROUNDING = 5e-16
_BYTES_EACH = 400


def exact_posterior(
    network: Network, query: Sequence[str], evidence: Evidence | None = None
) -> NDArray[Any] | None:
    """P(query | evidence) as an array of `Fraction`, or None if a table is inexact."""
    observed = state_indices(network, evidence)
    names = variables(network, query, list(observed))
    joint = whole_joint(network, names)
    if joint is None:
        return None
    at: tuple[Any, ...] = (..., *observed.values())
    joint = joint[at]
    total = joint.sum()
    if total == 0:
        raise ImpossibleEvidence(spell(network, observed))
    return np.asarray(joint * Fraction(1, total), dtype=object)


def whole_joint(network: Network, names: Sequence[str]) -> NDArray[Any] | None:
    """Python integers in proportion to P(names), or None if a table that it needs is inexact."""
    tables: list[Table] = []
    needed = ancestors(network, names)
    for name in needed:
        node = network.nodes[name]
        if node.kind == "decision":
            raise QueryError(f"{name} is a decision, so it has no probabilities")
        numbers = _whole_table(node)
        if numbers is None:
            return None
        scope = (*node.parents, name)
        shape = [len(network.nodes[member].states) for member in scope]
        tables.append((scope, np.array(numbers, dtype=object).reshape(shape)))
    letters = dict(zip(needed, alphabet(len(needed)), strict=False))
    named = dict(zip(letters.values(), letters, strict=True))
    sizes = {letter: len(network.nodes[name].states) for letter, name in named.items()}
    scopes = ["".join(map(letters.__getitem__, scope)) for scope, _ in tables]
    order, work = elimination_order(scopes, sizes, "".join(map(letters.__getitem__, names)))
    work += prod(sizes[letters[name]] for name in names)
    if _BYTES_EACH * work > MEMORY_LIMIT:
        raise TooLarge(_BYTES_EACH * work, MEMORY_LIMIT)
    for name in [named[letter] for letter, _, _ in order]:
        bucket = [table for table in tables if name in table[0]]
        scope = tuple(dict.fromkeys(m for s, _ in bucket for m in s if m != name))
        tables = [table for table in tables if name not in table[0]]
        tables.append((scope, np.asarray(_product(bucket, (name, *scope)).sum(0), dtype=object)))
    return _product(tables, tuple(names))


def _product(tables: list[Table], scope: tuple[str, ...]) -> NDArray[Any]:
    result = np.ones((1,) * len(scope), dtype=object)
    for names, values in tables:
        result = np.asarray(result * align(values, names, scope), dtype=object)
    return result


def _whole_table(node: Node) -> list[int] | None:
    """The table over a common denominator."""
    width, numbers = len(node.states), [float(number) for number in node.table]
    fractions: list[Fraction] = []
    for start in range(0, len(numbers), width):
        row = _rational_row(numbers[start : start + width])
        if row is None:
            return None
        fractions += row
    denominator = lcm(*{fraction.denominator for fraction in fractions})
    return [fraction.numerator * (denominator // fraction.denominator) for fraction in fractions]


def _rational_row(row: list[float]) -> list[Fraction] | None:
    """A guess is trusted only if the whole row then adds up to exactly 1."""
    fractions = []
    for number in row:
        guesses = Fraction(f"{number:.12g}"), Fraction(f"{number:.12f}")
        if float(guesses[0]) == number:
            fractions.append(guesses[0])
            continue
        for guess in Fraction(number).limit_denominator(10**6), guesses[1]:
            if guess and abs(guess - number) <= _ROUNDING:
                fractions.append(guess)
                break
        else:
            return None
    return fractions if sum(fractions) == 1 else None
