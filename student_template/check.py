"""Test your work: `python check.py`, or `python check.py multiply` for one question.

Add `--debug` to run in one process, so that breakpoints work. In a notebook, use
`from check import check` and then `check("multiply")`.
"""

import sys
from importlib.util import find_spec
from pathlib import Path

KIT = Path(__file__).resolve().parent
sys.path.insert(0, str(KIT / "_selftest"))

if sys.version_info < (3, 10) or not find_spec("numpy") or not find_spec("bayesgrade"):
    print(
        "The checks need Python 3.10 or newer, the whole kit unzipped, and NumPy.", file=sys.stderr
    )
    print("To install NumPy: python -m pip install -r requirements.txt", file=sys.stderr)
    sys.exit(2)

from bayesgrade.selftest import SelfTest  # noqa: E402

selftest = SelfTest(KIT)
check = selftest.in_notebook

if __name__ == "__main__":
    sys.exit(selftest.main(sys.argv[1:]))
