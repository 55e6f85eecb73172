"""Times whole processes in turn, so that a machine's moods fall on all of them alike."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

BAYESGRADE = str(Path(sys.executable).with_name("bayesgrade"))
NUMPY = [sys.executable, "-c", "import numpy"]
# An installed package has its bytecode, and so should a checkout.
ENVIRONMENT = {name: text for name, text in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def seconds(command, exits=(0,), **options):
    started = perf_counter()
    done = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, **options)
    if done.returncode not in exits:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return perf_counter() - started


def medians(commands, rounds=15, exits=(0,)):
    """The median seconds of each named command, after one run to warm caches."""
    times = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            times[name].append(seconds(command, exits))
    return {name: median(each[1:]) for name, each in times.items()}


def report(label, ratio, unit, at_most=None, at_least=None):
    target = f"at most {at_most}" if at_most else f"at least {at_least}" if at_least else ""
    missed = (at_most and ratio > at_most) or (at_least and ratio < at_least)
    print(f"{label:<52}{ratio:7.2f} {unit:<22}{target}{'  MISSED' if missed else ''}", flush=True)
