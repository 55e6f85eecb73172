"""A small assignment, and ways of handing it in."""

import io
import json
import subprocess
import sys
import types
import zipfile
from copy import replace

from bayesgrade.intake.reading import read_files
from bayesgrade.intake.submission import Wanted

RESTRICT = 'def restrict(x):\n    """Keep some rows."""\n    return x + 1\n'
MULTIPLY = "def multiply(x, y):\n    return x * y\n"
WORK = f"{RESTRICT}\n\n{MULTIPLY}"
OTHER_WORK = WORK.replace("x + 1", "x + 100")
STUB_CELLS = [
    'def restrict(x: int) -> int:\n    """Keep rows.\n\n    >>> restrict(1)\n    """\n'
    "    raise NotImplementedError\n",
    'def multiply(\n    x: int, y: int\n) -> int:\n    """Pair rows."""\n'
    "    raise NotImplementedError\n",
]
STUBS = "\n\n".join(STUB_CELLS)
TEMPLATE = "# One answer a line\na.query:\n"
ANSWERS = "# One answer a line\na.query: P(A | ¬B)\n"

CODE = Wanted("ve", ("restrict", "multiply"), elsewhere={"rover": ("bellman", "policy")})
PROGRAM = replace(CODE, program=True)
TEXTS = Wanted(
    texts={"answers.txt": TEMPLATE, "aria.txt": "Variables:\n", "trace_a.txt": ""},
    networks=("aria.txt",),
    given=("holmes.bif", "holmes.png"),
)


def notebook(*cells):
    """Each cell is its source, or (source, execution count), or a whole cell."""
    made = []
    for cell in cells:
        if not isinstance(cell, dict):
            source, count = cell if isinstance(cell, tuple) else (cell, None)
            cell = {"cell_type": "code", "source": source.splitlines(keepends=True)}
            cell |= {"execution_count": count, "outputs": []}
        made.append({"metadata": {}} | cell)
    return json.dumps({"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)


KIT = {
    "ve.py": STUBS,
    "ve.ipynb": notebook(*STUB_CELLS, 'from check import check\ncheck("multiply")'),
    "answers.txt": TEMPLATE,
    "aria.txt": "Variables:\n",
    "handout.md": "# Handout",
    "handout.html": "<h1>Handout</h1>",
    "handout.pdf": "%PDF-1.7",
    "requirements.txt": "numpy",
    "check.py": OTHER_WORK,
    "test_work.py": OTHER_WORK,
    "bayeskit/__init__.py": OTHER_WORK,
    "_selftest/ve.py": OTHER_WORK,
}


def as_bytes(files):
    return {path: d.encode() if isinstance(d, str) else d for path, d in files.items()}


def within(folder, files):
    return {f"{folder}/{path}": data for path, data in files.items()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return buffer.getvalue()


def write(folder, files):
    for path, data in as_bytes(files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


def read(files, wanted=CODE):
    return read_files(as_bytes(files), wanted)


def run(code):
    """The main module's names, with imports answered from `code.modules`. Every cell must run."""
    loaded = {}

    def load(name):
        if name not in loaded:
            module = loaded[name] = types.ModuleType(name)
            module.__builtins__ = {**__builtins__, "__import__": importing}
            for cell in code.modules[name].cells:
                exec(compile(cell.text, cell.label, "exec"), vars(module))
        return loaded[name]

    def importing(name, scope=None, _=None, fromlist=(), level=0):
        if level:
            name = ".".join([*scope["__name__"].split(".")[:-level], name])
        return load(name) if name in code.modules else __import__(name, fromlist=fromlist)

    return load(code.main)


def works(submission):
    assert submission.code, submission.no_code
    module = run(submission.code)
    return (module.restrict(1), module.multiply(2, 3)) == (2, 6)


def in_new_process(program, *arguments):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout
