"""Building `aria`, handout and key included, beside `otter assign` on the same assignment.

otter-grader is taken from $OTTER, or else from PATH. Its environment needs ipykernel and NumPy.
"""

import os
import shutil
import tempfile
from pathlib import Path

from nbformat import v4

from bayesgrade import shipped
from bayesgrade.authoring.code.stubs import Script, pieces
from benchmarks.timing import BAYESGRADE, NUMPY, medians, report

ARIA = shipped.ASSIGNMENTS / "aria"
VARIANTS = 200
_TABLE = 'Factor(["A", "B"], [[1, 2], [3, 4]])'
_TESTS = {
    "restrict": (f'restrict({_TABLE}, "A", 1)', [3, 4]),
    "multiply": (f'multiply({_TABLE}, Factor(["B"], [2, 3]))', [[2, 6], [6, 12]]),
    "sumout": (f'sumout({_TABLE}, "A")', [4, 6]),
    "normalize": (f"normalize({_TABLE})", [[0.1, 0.2], [0.3, 0.4]]),
    "inference": (f'inference([{_TABLE}], ["B"], ["A"], {{}})', [0.4, 0.6]),
}


def main():
    otter = os.environ.get("OTTER") or shutil.which("otter")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build = [BAYESGRADE, "build", "aria", "-o"]
        commands = {"numpy": NUMPY, "one": [*build, folder / "one"]}
        if otter:
            commands["otter"] = [otter, "assign", _notebook(folder), folder / "otter"]
        times = medians(commands, rounds=5)
        print(", ".join(f"{name} {seconds:.2f} s" for name, seconds in times.items()))
        report("build aria", times["one"] / times["numpy"], "NumPy imports")
        if otter:
            report("build aria", times["one"] / times["otter"], "runs of otter assign", 0.5)
        else:
            print("otter-grader is not installed, so the build was not compared with it.")
        many = [*build, folder / "many", "--variants", str(VARIANTS)]
        times = medians({"one": commands["one"], "many": many}, rounds=1)
        report(f"build aria --variants {VARIANTS}", times["many"] / times["one"], "builds", 20)


def _notebook(folder):
    """Aria's story and five functions, with a public and a hidden test of each.

    That is less than `aria` holds: it marks no network and no trace, and makes no PDF.
    """
    raw, code = v4.new_raw_cell, v4.new_code_cell
    shutil.copytree(shipped.package_folder("bayeskit"), folder / "bayeskit")
    cells = [
        raw("# ASSIGNMENT CONFIG\ngenerate: true\nexport_cell: false\nfiles: [bayeskit]"),
        v4.new_markdown_cell((ARIA / "handout.md").read_text()),
    ]
    solution = shipped.package_folder("bayesref") / "variable_elimination.py"
    functions = list(pieces(Script(str(solution), solution.read_text())))
    cells += [code(text) for name, text in functions if name not in _TESTS]
    for name, text in functions:
        if name in _TESTS:
            call, expected = _TESTS[name]
            test = (
                f"def test_{name}({name}, Factor, np):\n"
                f"    assert np.allclose({call}.values, {expected})\n"
            )
            cells += [
                raw(f"# BEGIN QUESTION\nname: {name}"),
                raw("# BEGIN SOLUTION"),
                code(f"# BEGIN SOLUTION\n{text}\n# END SOLUTION"),
                raw("# END SOLUTION"),
                raw("# BEGIN TESTS"),
                code(test),
                code(f"# HIDDEN\n{test.replace('test_', 'test_hidden_')}"),
                raw("# END TESTS"),
                raw("# END QUESTION"),
            ]
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    (folder / "aria.ipynb").write_text(v4.writes(notebook))
    return folder / "aria.ipynb"


if __name__ == "__main__":
    main()
