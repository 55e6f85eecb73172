"""Carry out a program's steps, in plain numbers or in logarithms."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayesref.engine.program import Step

Array = NDArray[np.float64]

_MATRIX = 16_000
_LOG_BLOCK = 2**20


def run(steps: list[Step], tables: list[Any], spent: dict[int, list[int]]) -> None:
    """Append each step's result to `tables`. Once table `n` is made, `spent[n]` are dropped."""
    einsum, pick = np.einsum, tables.__getitem__
    for inputs, subscripts, work in steps:
        if work > _MATRIX and len(inputs) == 2:
            tables.append(_matrix_product(subscripts, *map(pick, inputs)))
        else:
            tables.append(einsum(subscripts, *map(pick, inputs)))
        if spent:
            for table in spent.get(len(tables) - 1, ()):
                tables[table] = None


def run_in_logs(steps: list[Step], tables: list[Any], spent: dict[int, list[int]]) -> None:
    """As `run`, on the logarithms of the tables. It is slower, and cannot underflow."""
    for inputs, subscripts, _ in steps:
        scopes, result = subscripts.split("->")
        names = result + "".join(sorted(set(scopes) - {",", *result}))
        operands = [
            align(tables[table], scope, names)
            for table, scope in zip(inputs, scopes.split(","), strict=True)
        ]
        tables.append(_log_sum(operands, len(result)))
        for table in spent.get(len(tables) - 1, ()):
            tables[table] = None


def align(table: NDArray[Any], scope: str | tuple[str, ...], names: str | tuple[str, ...]) -> Any:
    """A view of `table` with an axis for each of `names`, of length 1 where `scope` lacks it."""
    moved = table.transpose([scope.index(name) for name in names if name in scope])
    return moved[(*(slice(None) if name in scope else None for name in names), ...)]


def _log_sum(operands: list[Array], kept: int) -> Any:
    shape = np.broadcast_shapes(*(operand.shape for operand in operands))
    if len(shape) == kept or prod(shape) <= _LOG_BLOCK:
        terms = np.asarray(sum(operands))
        return np.logaddexp.reduce(terms.reshape(*shape[:kept], -1), axis=-1)
    total = -np.inf
    for state in range(shape[-1]):
        slices = [operand[..., min(state, operand.shape[-1] - 1)] for operand in operands]
        total = np.logaddexp(total, _log_sum(slices, kept))
    return total


def _matrix_product(subscripts: str, a: Array, b: Array) -> Any:
    """`einsum` of two tables as a stack of matrix products, which BLAS does many times faster."""
    scopes, result = subscripts.split("->")
    left, right = scopes.split(",")
    operands = a, b
    if a.size < b.size:
        a, b, left, right = b, a, right, left
    if a.size < 8 * _MATRIX and set(right) <= set(left):
        return np.einsum(subscripts, *operands)
    if set(right) <= set(left) == set(result):
        # Plain scaling. With both in the larger one's layout, NumPy runs through it in order.
        layout = "".join(sorted(left, key=lambda v: -a.strides[left.index(v)]))
        scaled = align(a, left, layout) * align(b, right, layout).copy()
        return align(scaled, layout, result)
    a, left = _sum_private(a, left, right + result)
    b, right = _sum_private(b, right, left + result)
    # The larger table's axes are taken in the order of its memory, so that it is copied least.
    stored = [left[axis] for axis in sorted(range(a.ndim), key=a.strides.__getitem__, reverse=True)]
    stack = [v for v in stored if v in right and v in result]
    inner = [v for v in stored if v not in result]
    rows = [v for v in stored if v not in right]
    columns = [v for v in right if v not in left]
    size = dict(zip(left + right, a.shape + b.shape, strict=True)).__getitem__
    s, i, r, c = (prod(map(size, group)) for group in (stack, inner, rows, columns))
    b = b.transpose([right.index(v) for v in stack + columns + inner]).reshape(s, c, i)
    if stored and stored[-1] in inner:
        a = a.transpose([left.index(v) for v in stack + rows + inner]).reshape(s, r, i)
        a = a.transpose(0, 2, 1)
    else:
        a = a.transpose([left.index(v) for v in stack + inner + rows]).reshape(s, i, r)
    made = stack + columns + rows
    product = (b @ a if inner else b * a).reshape([size(v) for v in made])
    return product.transpose([made.index(v) for v in result])


def _sum_private(table: Array, scope: str, needed: str) -> tuple[Array, str]:
    kept = "".join([v for v in scope if v in needed])
    return (table, scope) if kept == scope else (np.einsum(f"{scope}->{kept}", table), kept)
