"""Test your work: `python check.py`, or `python check.py multiply` for one question.

Add `--debug` to run in one process, so that breakpoints work. In a notebook, use
`from check import check` and then `check("multiply")`.
"""

import sys

# Any Python can read this file, so that an old one gets as far as this message.
if sys.version_info[:2] < (3, 15):
    sys.stderr.write(
        "This needs Python 3.15, but you ran Python " + sys.version.split()[0] + ". "
        "Install Python 3.15 from python.org, and use it to run check.py.\n"
    )
    sys.exit(2)

import re
from importlib.util import find_spec
from pathlib import Path

KIT = Path(__file__).resolve().parent
sys.path.insert(0, str(KIT.joinpath("_selftest")))

if not all(KIT.joinpath(name).exists() for name in ("_selftest", "bayeskit", "requirements.txt")):
    sys.stderr.write("Part of the kit is missing. Unzip all of student.zip into one folder.\n")
    sys.exit(2)

# Each line names a library, or ends with the name by which that library is imported.
needed = re.findall(r"(?m)^(?:.*# import )?(\w+)", KIT.joinpath("requirements.txt").read_text())
missing = [name for name in needed if not find_spec(name)]
if missing:
    sys.stderr.write(
        "These libraries are not installed: " + ", ".join(missing) + ". "
        "In the kit's folder, run: python -m pip install -r requirements.txt\n"
    )
    sys.exit(2)

from bayesgrade.selftest import SelfTest  # noqa: E402

selftest = SelfTest(KIT)
check = selftest.in_notebook

if __name__ == "__main__":
    sys.exit(selftest.main(sys.argv[1:]))
