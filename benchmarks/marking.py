"""Marking one submission, and the other commands, as multiples of importing NumPy."""

import shutil
import sys
import tempfile
from pathlib import Path

from nbformat import v4

from bayesgrade import shipped
from benchmarks.timing import BAYESGRADE, NUMPY, medians, report, seconds

IMPORTS = "NumPy imports"
NAME = "variable_elimination.py"
WRONG = shipped.ASSIGNMENTS / "aria/samples/axes-by-position" / NAME
_GRADE = """import sys
from bayesgrade.sandbox import sandbox
sandbox.Sandbox.__init__.__kwdefaults__["confine"] = {}
from bayesgrade.__main__ import script
script()"""


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in shipped.names():
            seconds([BAYESGRADE, "build", name, "-o", folder / name, "--usual"])
        _factors(folder)
        _assignments(folder)
        _other_commands(folder)


def _factors(folder):
    solution = folder / "factors/solution"
    source = (solution / NAME).read_text()
    cells = [v4.new_code_cell(text) for text in source.split("\n\n\n")]
    (folder / "work.ipynb").write_text(v4.writes(v4.new_notebook(cells=cells)))
    padding = "".join(f"def unused_{n}(x):\n    return x + {n}\n" for n in range(1000))
    (folder / "long.py").write_text(source + padding)
    (folder / "wrong.py").write_text(source.replace("values.sum(axis)", "values.sum(0)"))
    kit = shutil.copytree(folder / "factors/student", folder / "kit")
    shutil.copy(solution / NAME, kit)
    grade = [BAYESGRADE, "grade", "factors"]
    times = medians(
        {
            "numpy": NUMPY,
            "right": [*grade, solution],
            "zip": [BAYESGRADE, "grade", folder / "factors/autograder.zip", solution],
            "notebook": [*grade, folder / "work.ipynb"],
            "long": [*grade, folder / "long.py"],
            "sumout": [*grade, folder / "wrong.py"],
            "multiply": [*grade, WRONG],
            "confined": [sys.executable, "-c", _GRADE.format(True), *grade[1:], solution],
            "open": [
                sys.executable,
                "-c",
                _GRADE.format(False),
                *grade[1:],
                solution,
                "--unconfined",
            ],
            "check": [sys.executable, kit / "check.py"],
        }
    )
    numpy = times["numpy"]
    print(f"Importing NumPy takes {numpy * 1000:.0f} ms.")
    report("grade factors, a right submission", times["right"] / numpy, IMPORTS, 1.5)
    report("grade factors, from autograder.zip", times["zip"] / numpy, IMPORTS, 1.5)
    report("grade factors, a notebook", times["notebook"] / numpy, IMPORTS, 4)
    report("grade factors, a file of 2,000 lines", times["long"] / numpy, IMPORTS)
    for function in ("sumout", "multiply"):
        ratio = times[function] / times["right"]
        report(f"grade factors, a wrong {function}", ratio, "right submissions", 1.5)
    report("grade factors, confined", times["confined"] / times["open"], "unconfined runs", 1.15)
    report("check.py in the factors kit", times["check"] / numpy, IMPORTS)


def _assignments(folder):
    commands = {n: [BAYESGRADE, "grade", n, folder / n / "solution"] for n in shipped.names()}
    times = medians({"numpy": NUMPY, **commands}, rounds=7)
    for name in commands:
        report(f"grade {name}", times[name] / times["numpy"], IMPORTS, 3.5)


def _other_commands(folder):
    network = shipped.ASSIGNMENTS / "aria/aria.txt"
    commands = {
        "list": ["list"],
        "query": ["query", network, "P(AS | AH, M)"],
        "convert": ["convert", network, folder / "aria.bif"],
        "draw": ["draw", network, "-o", folder / "aria.svg"],
        "build aria": ["build", "aria", "-o", folder / "aria", "--usual"],
        "audit aria": ["audit", "aria"],
    }
    times = medians({"numpy": NUMPY} | {n: [BAYESGRADE, *c] for n, c in commands.items()}, rounds=3)
    for name in commands:
        report(name, times[name] / times["numpy"], IMPORTS)


if __name__ == "__main__":
    main()
