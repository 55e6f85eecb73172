"""One known mistake each, written after the first set's misses were mended.

The catalogue's code had been read by then, so these make their mistakes in other ways than it does.
"""

from support.solutions.solution import decisions, elimination, independence, mdp

# fmt: off
WRONG = [
    elimination("restrict-keeps-variable", "einsum",
        "value if v == variable else", "slice(value, value + 1) if v == variable else",
        "Factor([v for v in factor.variables if v != variable], factor.values[index])",
        "Factor(factor.variables, factor.values[index])"),
    elimination("restrict-wrong-value", "slow_rows",
        "if row[variable] == value", "if row[variable] != value"),
    elimination("multiply-by-position", "dicts",
        "all(row1[v] == row2[v] for v in shared)",
        "all(key1[i] == key2[i] for i in range(len(shared)))"),
    elimination("sumout-by-row-position", "classes",
        "    states = range(table.sizes[variable])\n",
        "    flat = list(table.rows.values())\n    n = table.sizes[variable]\n"
        "    sums = [sum(flat[i : i + n]) for i in range(0, len(flat), n)]\n"
        "    rest = table.others(variable)\n"
        "    return Factor(list(rest), np.reshape(sums, list(rest.values())))\n"),
    elimination("normalize-two-rows", "loops",
        "Factor(factor.variables, factor.values / total)",
        "Factor(factor.variables, [factor.values[0] / total, 1 - factor.values[0] / total])"),
    elimination("early-rounding", "classes",
        "float(factor.values[tuple(row.values())])",
        'float(f"{factor.values[tuple(row.values())]:.6f}")'),
    elimination("evidence-partial", "broadcasting",
        "[restrict(f, variable, value) for f in factors]",
        "[restrict(f, variable, value) for f in factor_list]"),
    elimination("evidence-late", "recursive",
        "[observe(f, evidence_vars) for f in factor_list]",
        "eliminate(factor_list, ordered_hidden_var_list)",
        "product(eliminate(factors, ordered_hidden_var_list))",
        "observe(product(factors), evidence_vars)"),
    elimination("wrong-factors-gathered", "classes",
        "taken = self.take(variable)\n        if taken:",
        "taken = self.take(variable)[-2:]\n        if taken:"),
    elimination("leftovers-not-combined", "slow_rows",
        "    while len(work) > 1:\n        work.append(multiply(work.pop(0), work.pop(0)))\n",
        "    work = [f for f in work if query_variables[0] in f.variables]\n"),
    independence("one-path-only", "loops",
        "            for path in paths(parents, [x], y):\n"
        "                if not blocked(parents, path, given):\n"
        "                    return False\n",
        "            found = [blocked(parents, path, given) for path in paths(parents, [x], y)]\n"
        "            if found:\n                return any(found)\n"),
    mdp("transition-rules", "comprehensions", ' and c != "C"', ""),
    mdp("grid-coordinates", "comprehensions",
        '"N": (x, y + 1), "S": (x, y - 1)', '"N": (x, y - 1), "S": (x, y + 1)'),
    decisions("voi-no-new-decision", "arrays",
        ".sum(axis=unseen).max(axis=0).sum()",
        ".sum(axis=unseen).reshape(len(p), -1).sum(axis=1).max()"),
]

# Rounding both sides errs both ways, on cases that depend on the order of the arithmetic.
UNNAMED = [
    independence("wrong-tolerance", "loops",
        "not math.isclose(left, right, rel_tol=1e-9)", "round(left, 3) != round(right, 3)"),
]
# fmt: on
