"""Lists of rows in pure Python, searched from the top for every entry, with exact fractions."""

from fractions import Fraction

from bayeskit import Factor, trace


def rows_of(factor):
    def walk(values, names, row):
        if not names:
            return [(row, Fraction(values))]
        found = []
        for state, inner in enumerate(values):
            found += walk(inner, names[1:], {**row, names[0]: state})
        return found

    return walk(factor.values.tolist(), factor.variables, {})


def build(names, rows):
    def nest(left, rows):
        if not left:
            return float(sum(p for _, p in rows))
        states = sorted({row[left[0]] for row, _ in rows})
        return [nest(left[1:], [r for r in rows if r[0][left[0]] == s]) for s in states]

    return Factor(names, nest(names, rows))


def restrict(factor, variable, value):
    if variable not in factor.variables:
        raise KeyError(variable)
    names = [v for v in factor.variables if v != variable]
    result = build(names, [(row, p) for row, p in rows_of(factor) if row[variable] == value])
    trace.restrict(factor, variable, value, result)
    return result


def multiply(factor1, factor2):
    names = list(set(factor1.variables) | set(factor2.variables))
    rows = []
    for row1, p1 in rows_of(factor1):
        for row2, p2 in rows_of(factor2):
            if all(row2.get(v, state) == state for v, state in row1.items()):
                rows.append((row1 | row2, p1 * p2))
    result = build(names, rows)
    trace.multiply(factor1, factor2, result)
    return result


def sumout(factor, variable):
    names = list(factor.variables)
    names.remove(variable)
    result = build(names, rows_of(factor))
    trace.sumout(factor, variable, result)
    return result


def normalize(factor):
    rows = rows_of(factor)
    total = sum(p for _, p in rows)
    if total == 0:
        raise ValueError("all zero")
    result = build(list(factor.variables), [(row, p / total) for row, p in rows])
    trace.normalize(factor, result)
    return result


def inference(factor_list, query_variables, ordered_hidden_var_list, evidence_vars):
    print("Query:", query_variables, "given", evidence_vars)
    work = []
    for f in factor_list:
        for v in f.variables:
            if v in evidence_vars:
                f = restrict(f, v, evidence_vars[v])
        work.append(f)
    todo = list(ordered_hidden_var_list)
    while todo:
        v = todo.pop(0)
        chosen = [f for f in work if v in f.variables]
        if chosen == []:
            continue
        for f in chosen:
            work.remove(f)
        while len(chosen) > 1:
            chosen.append(multiply(chosen.pop(), chosen.pop()))
        work.insert(0, sumout(chosen[0], v))
    while len(work) > 1:
        work.append(multiply(work.pop(0), work.pop(0)))
    return normalize(work[0])
