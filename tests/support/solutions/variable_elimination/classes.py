"""A table class of its own and an eliminator object, printing with f-strings."""

import itertools

import numpy as np

from bayeskit import Factor


class Table:
    def __init__(self, sizes, lookup):
        self.sizes = sizes
        keys = itertools.product(*(range(n) for n in sizes.values()))
        self.rows = {key: lookup(dict(zip(sizes, key, strict=True))) for key in keys}

    @classmethod
    def of(cls, factor):
        sizes = dict(zip(factor.variables, factor.values.shape, strict=True))
        return cls(sizes, lambda row: float(factor.values[tuple(row.values())]))

    def __getitem__(self, row):
        return self.rows[tuple(row[name] for name in self.sizes)]

    def __mul__(self, other):
        return Table(self.sizes | other.sizes, lambda row: self[row] * other[row])

    def __str__(self):
        lines = ["".join(f"{name:>12} " for name in [*self.sizes, "Prob"])]
        for key, p in self.rows.items():
            lines.append("".join(f"{state:>12} " for state in key) + f"{p:12.8f}")
        return "\n".join(lines)

    def others(self, variable):
        return {name: n for name, n in self.sizes.items() if name != variable}

    def factor(self):
        return Factor(
            list(self.sizes), np.reshape(list(self.rows.values()), list(self.sizes.values()))
        )


def restrict(factor, variable, value):
    table = Table.of(factor)
    return Table(table.others(variable), lambda row: table[row | {variable: value}]).factor()


def multiply(factor1, factor2):
    return (Table.of(factor1) * Table.of(factor2)).factor()


def sumout(factor, variable):
    table = Table.of(factor)
    states = range(table.sizes[variable])
    return Table(
        table.others(variable), lambda row: sum(table[row | {variable: s}] for s in states)
    ).factor()


def normalize(factor):
    table = Table.of(factor)
    total = sum(table.rows.values())
    if total == 0:
        raise ValueError("zero total")
    return Table(table.sizes, lambda row: table[row] / total).factor()


class Eliminator:
    def __init__(self, factors):
        self.factors = factors[:]

    def log(self, title, inputs, result):
        tables = "\n".join(str(Table.of(f)) for f in inputs)
        print(f"{title}\n{tables}\nResult:\n{Table.of(result)}\n{'-' * 14}")
        return result

    def take(self, variable):
        taken = [f for f in self.factors if variable in f.variables]
        self.factors = [f for f in self.factors if variable not in f.variables]
        return taken

    def join(self, factors):
        result, *rest = factors
        for f in rest:
            result = self.log("Multiplying:", [result, f], multiply(result, f))
        return result

    def observe(self, variable, value):
        for f in self.take(variable):
            title = f"Restricted to {variable} = {value}"
            self.factors.append(self.log(title, [f], restrict(f, variable, value)))

    def eliminate(self, variable):
        taken = self.take(variable)
        if taken:
            f = self.join(taken)
            self.factors.append(self.log(f"Sumout {variable} from:", [f], sumout(f, variable)))

    def finish(self):
        f = self.join(self.factors)
        return self.log("Normalize:", [f], normalize(f))


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    engine = Eliminator(factor_list)
    for variable, value in evidence_vars.items():
        engine.observe(variable, value)
    for variable in ordered_hidden_var_list:
        engine.eliminate(variable)
    return engine.finish()
