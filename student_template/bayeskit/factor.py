"""A table of numbers with one axis per variable."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from math import prod

import numpy as np
lazy import pandas as pd
lazy from numpy.typing import ArrayLike, NDArray

lazy from bayeskit.display import table_html


class Factor:
    """A number for each assignment to some variables. A value is an index: 0 false, 1 true.

    >>> f = Factor(["Rain", "Late"], [[0.9, 0.1], [0.7, 0.3]])
    >>> f.variables
    ('Rain', 'Late')
    >>> float(f.values[1, 0])  # Rain=1, Late=0
    0.7

    A constant has no variables: `Factor([], 0.3)`. The factor keeps its own copy of `values`.
    """

    variables: tuple[str, ...]
    values: NDArray[np.float64]

    def __init__(self, variables: Iterable[str], values: ArrayLike) -> None:
        if isinstance(variables, str):
            raise TypeError(f"variables is a list of names: write [{variables!r}]")
        self.variables = tuple(variables)
        self.values = np.array(values, dtype=float)
        if len(set(self.variables)) != len(self.variables):
            raise ValueError(f"a variable is listed twice in {list(self.variables)}")
        if self.values.ndim != len(self.variables):
            raise ValueError(
                f"a factor has one axis per variable, but the variables are "
                f"{list(self.variables)} and the values have shape {self.values.shape}"
            )

    def __repr__(self) -> str:
        return f"Factor({list(self.variables)}, {np.asarray(self.values).tolist()})"

    def __str__(self) -> str:
        """The table as a trace prints it: true before false, the first column changing fastest."""
        values = np.asarray(self.values)
        numbers = values.ravel("F")[::-1].tolist()
        if numbers and min(numbers) >= 1e-5 and max(numbers) < 9:
            # As in most tables, every number is eight characters wide.
            return _layout(tuple(self.variables), values.shape, 8, ".6f") % tuple(numbers)
        cells = tuple(map(_format, numbers))
        width = max(map(len, [*cells, "Prob"]))
        return _layout(tuple(self.variables), values.shape, width, "s") % cells

    def _repr_html_(self) -> str:
        """The rows in the order of a trace."""
        values = self.values
        settings = product(*(reversed(range(size)) for size in reversed(values.shape)))
        rows = ([*map(str, at[::-1]), f"{values[at[::-1]]:.6g}"] for at in settings)
        return table_html([*self.variables, "Prob"], rows, values.size)

    def to_frame(self) -> pd.DataFrame:
        """One column per variable, then `Prob`, with the rows in the order that they print."""
        states = np.indices(self.values.shape)
        columns = dict(zip(self.variables, states, strict=True)) | {"Prob": self.values}
        return pd.DataFrame({name: np.ravel(column, "F")[::-1] for name, column in columns.items()})

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Factor:
        """Read a DataFrame with one row per assignment, its rows and columns in any order."""
        if any(name is not None for name in frame.index.names):
            frame = frame.reset_index()
        names = [str(name) for name in frame.columns]
        found = [name for name in names if name == "Prob"] or [
            name for name in names if name.lower() in ("prob", "probability")
        ]
        if len(found) != 1:
            raise ValueError(f"a factor's table needs one Prob column, but has the columns {names}")
        if frame.empty:
            raise ValueError("the table has no rows")
        grid, place = frame.to_numpy(dtype=float), names.index(found[0])
        states = np.delete(grid, place, axis=1)
        if not (np.isfinite(states) & (states >= 0) & (states == np.floor(states))).all():
            raise ValueError("a variable's column has something other than 0, 1, 2, ...")
        shape = [int(top) + 1 for top in states.max(axis=0)]
        if len(np.unique(states, axis=0)) != len(grid) or (not shape and len(grid) > 1):
            raise ValueError("the table lists one assignment more than once")
        if prod(shape) > 2 * len(grid) or (prod(shape) > len(grid) and np.ptp(states, 0).all()):
            raise ValueError(f"the table has {len(grid)} of the {prod(shape)} rows that it needs")
        # A variable that was filtered to one value and kept is zero at its other value.
        values = np.zeros(shape)
        values[tuple(states.astype(int).T)] = grid[:, place] if shape else grid[0, place]
        return cls(names[:place] + names[place + 1 :], values)


@lru_cache(maxsize=256)
def _layout(variables: tuple[str, ...], shape: tuple[int, ...], width: int, form: str) -> str:
    """The table with a % field for each of its numbers. A trace prints each shape often."""
    states = [
        [f"  {state:>{len(name)}}" for state in reversed(range(size))]
        for name, size in zip(variables, shape, strict=True)
    ]
    margin = len(str(prod(shape) - 1))
    header = " " * margin + "".join(f"  {name}" for name in variables).replace("%", "%%")
    lines = [f"{header}  {'Prob':>{width}}"]
    for label, row in enumerate(product(*states[::-1])):
        lines.append(f"{label:<{margin}}{''.join(row[::-1])}  %{width}{form}")
    return "\n".join(lines)


def _format(number: float) -> str:
    """Six decimals, unless they would show a small number as zero."""
    return f"{number:.6f}" if number == 0 or abs(number) >= 1e-5 else f"{number:.3e}"
