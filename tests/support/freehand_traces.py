"""Writes a worked elimination as people do: inputs by name, and tables in many layouts."""

import random
from dataclasses import dataclass
from itertools import product

HEADINGS = {
    "assigned": (
        "{out} = restrict {ins} to {var} = {state}",
        "{out} = multiply {commas}",
        "{out} = sum out {var} from {ins}",
        "{out} = normalize {ins}",
    ),
    "calls": (
        "{out} = restrict({ins}, {var}, {state})",
        "{out} = multiply({commas})",
        "{out} = sumout({ins}, {var})",
        "{out} = normalize({ins})",
    ),
    "formulas": (
        "{out} = {fixed}",
        "{out} = {stars}",
        "{out} = sum_{var} {ins}",
        "{out} = α {ins}",
    ),
    "arrows": (
        "{step}. Restrict {ins} to {var}={state} -> {out}",
        "{step}. {stars} → {out}",
        "{step}. Σ_{var} {ins} => {out}",
        "{step}. Normalise {ins} -> {out}",
    ),
    "sentences": (
        "Now we set {var} = {state} in {ins}, which gives {out}:",
        "Next I multiply {ands} together to get {out}:",
        "Summing {var} out of {ins} leaves {out}:",
        "Finally, normalizing {ins} gives {out}:",
    ),
    "labelled below": (
        "Step {step}: Restrict {ins} to {var} = {state}\nResult: {out}",
        "Step {step}: Multiply {ands}:\n{out}",
        "Step {step}: Sum out {var} from {ins}\n{out} =",
        "Step {step}: Normalize {ins}\nResult: {out}",
    ),
    "markdown": (
        "### Restrict\n**{out}** = `{ins}` restricted to {var}={state}",
        "### Product\n- ${out} = {latex}$",
        "### Eliminate {var}\n- ${out} = \\sum_{{{var}}} {ins}$",
        "### Answer\n**{out}** = {ins} / Z",
    ),
    "no inputs": (
        "Restricted to {var} = {state}: {out}",
        "Multiplying: {out}",
        "Sumout {var}: {out}",
        "Normalize: {out}",
    ),
}
NAMINGS = ("numbers", "numbers and variables", "variables", "probabilities", "never listed")
TABLES = (
    "usual",
    "no value column",
    "bars",
    "named value column",
    "no header",
    "settings",
    "one line",
    "calls",
    "dictionary",
    "signs",
    "working",
    "vector",
    "vector, true first",
    "two-way",
)


@dataclass
class Freehand:
    headings: str = "assigned"
    naming: str = "numbers and variables"
    tables: str = "usual"
    truth: tuple[str, str] = ("0", "1")
    number: object = "{:.7g}".format

    def show(self, problem, blocks):
        """The blocks of a `Solver`, each with only its result."""
        self.numbers = {id(table): at for at, table in enumerate(problem.tables, 1)}
        self.given = set(self.numbers)
        lines = []
        if self.naming == "numbers":
            lines += [f"{self.name(x)} = {_probability(x)}" for x in problem.tables]
        for step, block in enumerate(blocks, 1):
            self.numbers[id(block.result)] = len(problem.tables) + step
            lines.append(self.heading(step, block) + self.table(block.result) + "\n")
        return "\n".join(lines)

    def name(self, table, in_full=False, fixed=None):
        if self.naming == "probabilities" and id(table) in self.given and not fixed:
            return _probability(table)
        name = "f" if self.naming == "variables" else f"f{self.numbers[id(table)]}"
        if self.naming in ("numbers", "never listed") and not (in_full or fixed):
            return name
        return f"{name}({', '.join((fixed or {}).get(x, x) for x in table.variables)})"

    def heading(self, step, block):
        operation, *words = block.heading.split()
        kind = ["Restricted", "Multiplying:", "Sumout", "Normalize:"].index(operation)
        variable = words[1] if kind == 0 else words[0] if kind == 2 else ""
        state = self.truth[int(words[3])] if kind == 0 else ""
        names = [self.name(table) for table in block.inputs]
        return HEADINGS[self.headings][kind].format(
            step=step,
            out=self.name(block.result, in_full=True),
            var=variable,
            state=state,
            ins=names[0],
            commas=", ".join(names),
            ands=" and ".join(names),
            stars=" * ".join(names),
            latex=" \\times ".join(names),
            fixed=self.name(block.inputs[0], fixed={variable: f"{variable}={state}"}),
        )

    def table(self, table):
        names, style = table.variables, self.tables
        numbers = [self.number(cell) for cell in table.cells]
        if not names:
            return (
                f"\nProb\n{numbers[0]}" if style == "usual" else f" {numbers[0]}".replace(" ", "\n")
            )
        states = [[self.truth[state] for state in row] for row in table.assignments()]
        rows = list(zip(states, numbers, strict=True))
        settings = [
            (", ".join(f"{name}={state}" for name, state in zip(names, row, strict=True)), number)
            for row, number in rows
        ]
        own = f"f{self.numbers[id(table)]}"
        plain = [" ".join([*row, number]) for row, number in rows]
        match style:
            case "usual":
                lines = [" ".join([*names, "Prob"]), *plain]
            case "no value column":
                lines = [" ".join(names), *plain]
            case "named value column":
                lines = ["\t".join([*names, own]), *(line.replace(" ", "\t") for line in plain)]
            case "no header":
                lines = plain
            case "bars":
                lines = [f"| {' | '.join(names)} | |", "|---" * len(names) + "|---|"]
                lines += [f"| {line.replace(' ', ' | ')} |" for line in plain]
            case "settings":
                lines = [f"{key.replace(',', '')} {number}" for key, number in settings]
            case "one line":
                lines = ["; ".join(f"{key}: {number}" for key, number in settings)]
            case "calls":
                lines = [f"{own}({','.join(row)}) = {number}" for row, number in rows]
            case "dictionary":
                lines = ["{" + ", ".join(f"({', '.join(row)}): {x}" for row, x in rows) + "}"]
            case "signs":
                signed = product(*([f"-{name.lower()}", f"+{name.lower()}"] for name in names))
                lines = [" ".join([*row, x]) for row, x in zip(signed, numbers, strict=True)]
            case "working":
                lines = [f"{key}: 1 * {number} + 0 = {number}" for key, number in settings]
            case "vector":
                lines = [f"[{', '.join(numbers)}]"]
            case "vector, true first":
                lines = [f"<{', '.join(reversed(numbers))}>"]
            case "two-way":
                lines = ["  ".join([*names[:-1], *(f"{names[-1]}={x}" for x in self.truth)])]
                lines += [
                    "  ".join([*states[at][:-1], *numbers[at : at + 2]])
                    for at in range(0, len(numbers), 2)
                ]
        return "\n" + "\n".join(lines)


def _probability(table):
    child, *parents = table.variables
    return f"P({child} | {', '.join(parents)})" if parents else f"P({child})"


def random_style(rng: random.Random):
    return Freehand(
        rng.choice(list(HEADINGS)),
        rng.choice(NAMINGS),
        rng.choice(TABLES),
        rng.choice([("0", "1"), ("F", "T"), ("false", "true")]),
    )
