"""Runs every benchmark, one after another."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument(
    "--peers", type=Path, required=True, help="a virtual environment with the peers"
)
parser.add_argument("--pgmpy", type=Path, required=True, help="one with pgmpy, on Python 3.14")
parser.add_argument("--networks", help="a folder of BIF files, for the engine")
options = parser.parse_args()

peers = options.peers.absolute() / "bin"
environment = os.environ | {"OTTER": str(peers / "otter"), "OTTER_PYTHON": str(peers / "python")}
runs = [["marking"], ["building"], ["authoring"], ["classroom"], ["filtering"], ["mutation"]]
if options.networks:
    pgmpy = options.pgmpy / "bin/python"
    runs.append(["engine", options.networks, "--peers", peers / "python", "--pgmpy", pgmpy])
else:
    print("The engine is not timed: name a folder of BIF files, as in `make bench NETWORKS=DIR`.")
statuses = []
for name, *arguments in runs:
    print(f"\n# {name}", flush=True)
    command = [sys.executable, "-m", f"benchmarks.{name}", *arguments]
    statuses.append(subprocess.run(command, env=environment).returncode)
sys.exit(any(statuses))
