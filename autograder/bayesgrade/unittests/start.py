"""Gives a suite process the marker's environment, on which even its imports may depend."""

import json
import os
import sys
import time
from importlib import import_module

from bayesgrade.sandbox import scratch


def main() -> None:
    with open(0, "rb", closefd=False) as requests:
        environment, path, job = json.loads(requests.readline())
    os.environ.update(environment)
    if sys.platform != "win32":
        time.tzset()
    sys.path[:0] = path
    os.chdir(scratch.FILES)
    import_module("bayesgrade.unittests.suite_process").main(job)
