"""A plan: the steps that answer one question, whichever states its evidence has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import filterfalse, repeat
from math import prod
from typing import Any

import numpy as np

from bayeskit.network import Network, Node
from bayesref.engine.errors import QueryError, TooLarge
from bayesref.engine.kernels import Array, run, run_in_logs
from bayesref.engine.ordering import HOPELESS, Bucket, elimination_order
from bayesref.engine.program import MOST_OPERANDS, SMALL, Program, Step, alphabet

Table = tuple[tuple[str, ...], Array]
"""The name of each axis, and the numbers."""

_WHOLE = repeat(slice(None))
_TABULATED = 2**19
_NEGLIGIBLE = 2**18
_AMPLE = 8 * (MOST_OPERANDS + 4)
_SPARE = alphabet(100)
_FLOAT = np.dtype(float)


@dataclass(slots=True)
class Plan:
    """`sliced` lists the tables that evidence selects from, with the names of their axes.

    `answers` are the tables that were asked for, and `spent` is as in `kernels.run`.
    """

    tables: list[Any]
    sliced: list[tuple[int, tuple[str, ...]]]
    steps: list[Step]
    answers: list[int]
    spent: dict[int, list[int]]
    tabulated: Plan | None = None
    posteriors: Table | None = None
    """If no step is left: the answer for each state of the evidence, or NaN if it is too small."""
    provisional: bool = False
    """Whether it holds only for the states that the evidence had when it was made."""

    def run(self, observed: Mapping[str, int], in_logs: bool = False) -> list[Array]:
        """Every table that is not spent, by its number."""
        tables, state = self.tables.copy(), observed.get
        for table, names in self.sliced:
            tables[table] = tables[table][tuple(map(state, names, _WHOLE, strict=False))]
        if in_logs:
            with np.errstate(divide="ignore"):
                tables = [np.log(table) for table in tables]
            run_in_logs(self.steps, tables, self.spent)
        elif self.steps:
            run(self.steps, tables, self.spent)
        return tables


class Draft:
    """The product of some variables' tables, on its way to becoming a plan."""

    def __init__(
        self, network: Network, names: list[str], observed: Collection[str], memory_limit: int
    ) -> None:
        """`names` holds the query first, and every parent that is not observed."""
        nodes, unused = network.nodes, iter(alphabet(len(names)))
        letters, counts, sizes, chance = {}, {}, {}, []
        for name in observed:
            letters[name], counts[name] = "", len(nodes[name].states)
        for name in names:
            node = nodes[name]
            if node.kind == "chance":
                chance.append(node)
            elif name not in observed:
                raise QueryError(f"the answer depends on the decision {name}: give its value")
            if name not in observed:
                letter = letters[name] = next(unused)
                sizes[letter] = counts[name] = len(node.states)
        arrays: list[Array] = []
        scopes, sliced = [], []
        for node in chance:
            family, scope, shape = (*node.parents, node.name), "", []
            for name in family:
                scope += letters[name]
                shape.append(counts[name])
            if len(scope) < len(family):
                sliced.append((len(arrays), family))
            scopes.append(scope)
            arrays.append(_scaled(node, shape))
        self.arrays, self.sliced, self.letters = arrays or [np.ones(())], sliced, letters
        self.program = Program(scopes or [""], sizes)
        self.memory_limit = memory_limit
        self.order: tuple[list[Bucket], int] | None = None
        self.work = 0

    def joint(self, query: tuple[str, ...]) -> int:
        """Add the steps that sum the product down to `query`. Returns the last table's number."""
        program, count = self.program, len(self.arrays)
        scope = "".join(map(self.letters.__getitem__, query))
        if count <= MOST_OPERANDS:
            self.work = prod(program.sizes.values())
            if self.work * count <= 4 * SMALL:
                return program.add(list(range(count)), scope, self.work)
        order, self.work = self.order or elimination_order(program.scopes, program.sizes, scope)
        self.work += program.entries(scope)
        if self.work >= HOPELESS:
            raise TooLarge(8 * self.work, self.memory_limit)
        return program.eliminate(order, scope)

    def plan(self, answers: list[int]) -> Plan:
        """The finished plan, unless it would not fit in memory."""
        program, spent = self.program, {}
        if self.work > _NEGLIGIBLE or 64 * self.work > self.memory_limit:
            spent = _spent(program.steps, len(self.arrays), answers)
            # Even if nothing were freed, and every table of a step were as large as its product.
            roomy = _AMPLE * sum([work for _, _, work in program.steps]) < self.memory_limit
            if not roomy and (needed := _peak_bytes(program, spent)) > self.memory_limit:
                raise TooLarge(needed, self.memory_limit)
        return Plan(self.arrays, self.sliced, program.steps, answers, spent)


def _scaled(node: Node, shape: list[int]) -> Array:
    """Rows that were typed as 0.33, 0.33, 0.33 still count as distributions."""
    values = np.array(node.table, float).reshape(shape)
    totals = values.sum(-1, keepdims=True)
    return np.asarray(np.divide(values, totals, out=values, where=totals > 0))


def tabulate(plan: Plan, observed: Collection[str], room: int) -> Plan:
    """The same plan, with its small steps done now for every state of the evidence at once.

    The tables that this makes hold at most `room` numbers between them.
    """
    # For each finished table: the observed variables on its first axes, and its numbers.
    done: dict[int, Table] = {table: ((), array) for table, array in enumerate(plan.tables)}
    for table, names in plan.sliced:
        seen = tuple(filter(observed.__contains__, names))
        axes = [*map(names.index, seen), *map(names.index, filterfalse(seen.__contains__, names))]
        done[table] = seen, plan.tables[table].transpose(axes)
    left = {}
    for result, step in enumerate(plan.steps, len(plan.tables)):
        inputs = [done[table] for table in step[0] if table in done]
        ready = len(inputs) == len(step[0])
        table_made = _for_all_evidence(step, inputs, room) if ready else None
        if table_made is None:
            left[result] = step
        else:
            done[result] = table_made
            room -= table_made[1].size
    used = {table for step in left.values() for table in step[0]}.union(plan.answers)
    given = sorted(used.intersection(done))
    number = {table: place for place, table in enumerate([*given, *left])}
    steps = [
        ([number[table] for table in tables], text, work) for tables, text, work in left.values()
    ]
    answers = [number[answer] for answer in plan.answers]
    return Plan(
        [done[table][1] for table in given],
        [(number[table], done[table][0]) for table in given if done[table][0]],
        steps,
        answers,
        _spent(steps, len(given), answers) if plan.spent else {},
    )


def _for_all_evidence(step: Step, inputs: list[Table], room: int) -> Table | None:
    """The step's result with an axis for each observed variable, or None if that is too large."""
    _, subscripts, work = step
    counts: dict[str, int] = {}
    for names, array in inputs:
        if names:
            counts.update(zip(names, array.shape, strict=False))
    work *= prod(counts.values())
    if work > room or (counts and work > _TABULATED):
        return None
    arrays = [array for _, array in inputs]
    if not counts:
        run([(list(range(len(arrays))), subscripts, work)], arrays, {})
        return (), arrays[-1]
    letters = dict(zip(counts, filterfalse(subscripts.__contains__, _SPARE), strict=False))
    scopes, result = subscripts.split("->")
    wide = [
        "".join(map(letters.__getitem__, names)) + scope
        for (names, _), scope in zip(inputs, scopes.split(","), strict=True)
    ]
    sizes = dict(zip("".join(wide), [size for a in arrays for size in a.shape], strict=True))
    program = Program(wide, sizes)
    program.finish(list(range(len(arrays))), "".join(letters.values()) + result, work)
    run(program.steps, arrays, {})
    return tuple(counts), np.ascontiguousarray(arrays[-1])


def _spent(steps: list[Step], given: int, answers: list[int]) -> dict[int, list[int]]:
    last_use = {table: made for made, step in enumerate(steps, given) for table in step[0]}
    for answer in answers:
        last_use.pop(answer, None)
    spent: dict[int, list[int]] = {}
    for table, made in last_use.items():
        if table >= given:
            spent.setdefault(made, []).append(table)
    return spent


def _peak_bytes(program: Program, spent: dict[int, list[int]]) -> int:
    """A step may copy its inputs, and an answer is copied as it is normalised and returned."""
    entries = list(map(program.entries, program.scopes))
    size, held, peak = entries.__getitem__, 0, 0
    for made, step in enumerate(program.steps, len(entries) - len(program.steps)):
        peak = max(peak, held + 3 * entries[made] + sum(map(size, step[0])))
        held += entries[made] - sum(map(size, spent.get(made, ())))
    return 8 * peak
