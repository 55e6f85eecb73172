"""Values as feedback shows them."""

from collections.abc import Sequence

from bayesgrade.precision import Precision
from bayesgrade.result import Excerpt, Grid
from bayesgrade.values import Record, Table, Value
from bayesgrade.wording import counted

MOST_ROWS = 32
_WIDTH = 90


def number(value: float) -> str:
    return f"{value:.6g}"


def row_name(variables: Sequence[str], row: Sequence[int]) -> str:
    return ", ".join(f"{name}={state}" for name, state in zip(variables, row, strict=True))


class ValueWriter:
    """Writes values on one line, naming factors f, g, h and keeping long values to show beside."""

    def __init__(self) -> None:
        self.exhibits: list[Grid | Excerpt] = []
        self._factors = 0

    def call(self, function: str, arguments: Sequence[Value]) -> str:
        return f"{function}({', '.join(map(self._argument, arguments))})"

    def _argument(self, value: Value) -> str:
        text = self.write(value)
        if len(text) <= _WIDTH and not isinstance(value, Record):
            return text
        kind = value.type if isinstance(value, Record) else type(value).__name__
        taken = sum(isinstance(each, Excerpt) for each in self.exhibits)
        name = f"{kind.lower()}{taken + 1 if taken else ''}"
        self.exhibits.append(Excerpt(tuple(self._lines(value, ""))[: 2 * MOST_ROWS], 0, title=name))
        return name

    def _lines(self, value: Value, label: str) -> list[str]:
        text = ValueWriter().write(value)
        parts = value.fields if isinstance(value, Record) else value
        if len(text) <= _WIDTH or not isinstance(parts, dict):
            return [label + text]
        keys = {key: key if isinstance(value, Record) else repr(key) for key in parts}
        inner = [line for key in parts for line in self._lines(parts[key], f"{keys[key]}: ")]
        return [label, *(f"  {line}" for line in inner)] if label else inner

    def write(self, value: Value) -> str:
        if isinstance(value, Table):
            name = f"{'fghjkmnpqr'[self._factors % 10]}({', '.join(value.variables)})"
            self._factors += 1
            self.exhibits.append(table_grid(value, name))
            return name
        if isinstance(value, float):
            return number(value)
        if isinstance(value, Record):
            fields = (f"{name}={self.write(item)}" for name, item in value.fields.items())
            return f"{value.type}({', '.join(fields)})"
        if isinstance(value, dict):
            pairs = (f"{self.write(key)}: {self.write(item)}" for key, item in value.items())
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, frozenset):
            return f"{{{', '.join(sorted(map(self.write, value)))}}}"
        if isinstance(value, list | tuple):
            items = ", ".join(map(self.write, value))
            if isinstance(value, list):
                return f"[{items}]"
            return f"({items},)" if len(value) == 1 else f"({items})"
        return repr(value)


def brief(value: Value) -> str:
    """A value in a few words, however large it is."""
    if isinstance(value, Table):
        return f"a factor over {', '.join(value.variables)}" if value.variables else "a constant"
    if isinstance(value, Record):
        return f"an object of type {value.type[:_WIDTH]}"
    if isinstance(value, list | tuple | dict | frozenset):
        tables = any(isinstance(item, Table) for item in value)
        if tables or len(value) > MOST_ROWS:
            items = counted(len(value), "factor" if tables else "item")
            return f"a {type(value).__name__} of {items}"
    text = ValueWriter().write(value)
    return text if len(text) <= _WIDTH else text[: _WIDTH - 3] + "..."


def table_grid(table: Table, title: str) -> Grid:
    rows = zip(table.assignments(), table.cells[:MOST_ROWS], strict=False)
    cells = tuple((*map(str, row), number(cell)) for row, cell in rows)
    return Grid((*table.variables, "Prob"), cells, title=title)


def side_by_side(expected: Table, given: Table, precision: Precision) -> Grid:
    """Two tables over the same variables, with the rows that differ marked."""
    pairs = zip(given.arranged(expected.variables).cells, expected.cells, strict=True)
    rows, marked = [], []
    for at, (row, (yours, right)) in enumerate(zip(expected.assignments(), pairs, strict=True)):
        rows.append((*map(str, row), number(yours), number(right)))
        if not precision.accepts(yours, right):
            marked.append((at, len(row)))
    return Grid((*expected.variables, "yours", "expected"), tuple(rows), tuple(marked))
