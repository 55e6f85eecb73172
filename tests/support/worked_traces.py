"""Makes traces to check: a small elimination of its own, with choices, slips and layouts."""

import random
from copy import replace
from dataclasses import dataclass
from itertools import product
from math import prod

from bayesgrade.traces.checker import Problem
from bayesgrade.values import Table


def cpt(child, parents, true_rows):
    """`true_rows` is P(child=1) for the parents' values 00, 01, 10, 11."""
    cells = [1 - p for p in true_rows] + list(true_rows)
    return Table((child, *parents), (2,) * (len(parents) + 1), tuple(cells))


def lookup(table):
    cells = dict(zip(table.assignments(), table.cells, strict=True))
    return lambda row: cells[tuple(row[name] for name in table.variables)]


def contract(tables, drop=(), fixed=None):
    """The product of the tables at the `fixed` values, summed over `drop`."""
    fixed = fixed or {}
    sizes = {n: size for t in tables for n, size in zip(t.variables, t.shape, strict=True)}
    kept = [name for name in sizes if name not in drop and name not in fixed]
    free = [*kept, *drop]
    lookups, cells = [lookup(table) for table in tables], {}
    for states in product(*(range(sizes[name]) for name in free)):
        row = dict(zip(free, states, strict=True)) | fixed
        key = states[: len(kept)]
        cells[key] = cells.get(key, 0.0) + prod(at(row) for at in lookups)
    return Table(tuple(kept), tuple(sizes[name] for name in kept), tuple(cells.values()))


def scaled(table, by):
    return replace(table, cells=tuple(cell * by for cell in table.cells))


def normalized(table):
    return scaled(table, 1 / sum(table.cells))


def with_cell(table, at, value):
    return replace(table, cells=(*table.cells[:at], value, *table.cells[at + 1 :]))


def pose(tables, query, order, evidence):
    answer = normalized(contract(tables, order, evidence)).arranged(query)
    return Problem(tuple(tables), tuple(query), tuple(order), evidence, answer)


ARIA = (
    cpt("AB", ["AS"], [0.1, 0.6]),
    cpt("AH", ["AS", "M", "NH"], [0, 0.2, 0.4, 0.65, 0.5, 0.75, 0.9, 0.99]),
    cpt("AS", [], [0.05]),
    cpt("M", [], [1 / 28]),
    cpt("NA", [], [0.3]),
    cpt("NH", ["M", "NA"], [0, 0.5, 0.4, 0.8]),
)
A = pose(ARIA, ["AH"], ["AB", "AS", "M", "NA", "NH"], {})
B = pose(ARIA, ["AS"], ["AB", "NA", "NH"], {"AH": 1, "M": 1})
C = pose(ARIA, ["AS"], ["NA", "NH"], {"AH": 1, "M": 1, "AB": 1})
D = pose(ARIA, ["AS"], ["NH"], {"AH": 1, "M": 1, "AB": 1, "NA": 1})
PARTS = (A, B, C, D)

HOLMES = pose(
    (
        cpt("B", [], [0.0001]),
        cpt("E", [], [0.0003]),
        cpt("A", ["B", "E"], [0.01, 0.2, 0.95, 0.96]),
        cpt("W", ["A"], [0.4, 0.8]),
        cpt("G", ["A"], [0.04, 0.4]),
        cpt("R", ["E"], [0.0002, 0.9]),
    ),
    ["B"],
    ["R", "E", "A"],
    {"W": 1, "G": 1},
)


def over_aria(share_of):
    return (
        sum(marks * share_of(part) for marks, part in zip((20, 20, 10, 10), PARTS, strict=True))
        / 60
    )


def random_problem(rng):
    pool = ["A", "B", "NA", "P", "T", "F", "rain", "Prob1", "Probe", "Result", "Product", "Sum"]
    names = rng.sample(pool, rng.randint(1, 6))
    sizes = {name: rng.choice([2, 2, 2, 3]) for name in names}
    tables = []
    for at, name in enumerate(names):
        variables = (*rng.sample(names[:at], rng.randint(0, min(at, 2))), name)
        cells = []
        for _ in range(prod(sizes[parent] for parent in variables[:-1])):
            row = [rng.choice([1, 1, 1, 1e-3]) * rng.uniform(0.05, 1) for _ in range(sizes[name])]
            cells += [cell / sum(row) for cell in row]
        tables.append(Table(variables, tuple(sizes[each] for each in variables), tuple(cells)))
    rng.shuffle(names)
    asked = rng.choice([1, 1, 2])
    evidence = {name: rng.randrange(sizes[name]) for name in names[asked:] if rng.random() < 0.4}
    return pose(tables, names[:asked], [x for x in names[asked:] if x not in evidence], evidence)


@dataclass(frozen=True)
class Block:
    heading: str
    inputs: tuple[Table, ...]
    result: Table


@dataclass
class Solver:
    """Variable elimination. `tamper(step index, result)` alters a result, which is then used."""

    rng: random.Random | None = None
    drop_constants: bool = False
    prune: bool = False
    at_once: bool = False
    rescale: bool = False
    idle_steps: bool = False
    tamper: object = None
    mistake: str = ""

    def solve(self, problem):
        self.blocks = []
        factors = self.mixed(self.pruned(problem) if self.prune else problem.tables)
        evidence = dict(problem.evidence)
        if self.mistake == "evidence-partial":
            evidence.popitem()
        if self.mistake not in ("evidence-late", "evidence-ignored"):
            factors = self.observe(factors, evidence)
        if self.mistake == "full-joint":
            factors = [self.multiply(factors)]
        for name in problem.order:
            bucket = [each for each in factors if name in each.variables]
            factors = [each for each in factors if name not in each.variables]
            if bucket and self.mistake != "sum-before-multiply":
                bucket = [self.multiply(bucket)]
            for each in bucket:
                factors.append(self.step(f"Sumout {name} from:", [each], contract([each], [name])))
                if self.rescale:
                    factors[-1] = self.step("Normalize:", factors[-1:], normalized(factors[-1]))
        if self.mistake == "evidence-late":
            factors = self.observe(factors, evidence)
        joint = self.multiply([x for x in factors if x.variables or not self.drop_constants])
        self.step("Normalize:", [joint], normalized(joint) if sum(joint.cells) else joint)
        return self.blocks

    def pruned(self, problem):
        tables = list(problem.tables)
        for _ in problem.order:
            for name in problem.order:
                using = [table for table in tables if name in table.variables]
                if len(using) == 1 and all(
                    abs(x - 1) < 1e-9 for x in contract(using, [name]).cells
                ):
                    tables.remove(using[0])
        return tables

    def observe(self, factors, evidence):
        for name, value in self.mixed(evidence.items()):
            factors = [
                self.step(f"Restricted to {name} = {value}", [x], contract([x], (), {name: value}))
                if name in x.variables or self.idle_steps
                else x
                for x in factors
            ]
        return factors

    def multiply(self, factors):
        while len(factors) > 1:
            factors = self.mixed(factors)
            take = len(factors) if self.at_once else 2
            factors[:take] = [self.step("Multiplying:", factors[:take], contract(factors[:take]))]
        return factors[0]

    def mixed(self, items):
        items = list(items)
        return self.rng.sample(items, len(items)) if self.rng else items

    def step(self, heading, inputs, result):
        if self.tamper:
            result = self.tamper(len(self.blocks), result)
        self.blocks.append(Block(heading, tuple(inputs), result))
        return result


@dataclass(frozen=True)
class Layout:
    number: object = "{:.6f}".format
    gap: str = "  "
    labels: bool = True
    truth: tuple[str, str] = ("0", "1")
    column: str = "Prob"
    rule: str = "-" * 14
    between: str = ""
    case: object = str
    rng: random.Random | None = None

    def table(self, table):
        if self.rng:
            table = table.arranged(self.rng.sample(table.variables, len(table.variables)))
        rows = list(zip(table.assignments(), table.cells, strict=True))
        if self.rng:
            self.rng.shuffle(rows)
        lines = [self.gap.join([""] * self.labels + [*table.variables, self.column])]
        for label, (row, cell) in enumerate(rows):
            states = [
                self.truth[state] if size == 2 else str(state)
                for state, size in zip(row, table.shape, strict=True)
            ]
            lines.append(self.gap.join([str(label)] * self.labels + [*states, self.number(cell)]))
        return "\n".join(lines)

    def show(self, blocks):
        lines = []
        for block in blocks:
            lines += [self.case(block.heading), *map(self.table, block.inputs)]
            lines += [self.case("Result:"), self.table(block.result), self.rule, self.between]
        return "\n".join(line for line in lines if line) + "\n"


def random_layout(rng, numbers=None):
    spellings = ["{:.3f}", "{:.4f}", "{:.6f}", "{!r}", "{:.3e}", "{:.5g}", "np.float64({!r})"]
    return Layout(
        rng.choice(numbers or spellings).format,
        rng.choice([" ", "   ", "\t", ",", ", ", " | ", ";"]),
        rng.random() < 0.5,
        rng.choice([("0", "1"), ("0.0", "1.0"), ("False", "True"), ("F", "T")]),
        rng.choice(["Prob", "probability", "P", "PROB"]),
        rng.choice(["", "-" * 14, "=" * 40]),
        rng.choice(["", "\n", "DEBUG 3 factors left", "*** Eliminating the next variable ***"]),
        rng.choice([str, str.lower, str.upper]),
        rng,
    )


def trace(problem, layout=None, **choices):
    return (layout or Layout()).show(Solver(**choices).solve(problem))
