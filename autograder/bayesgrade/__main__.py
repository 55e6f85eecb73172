"""The `bayesgrade` process. The command line itself is in `cli`."""

import gc
import sys

lazy from bayesgrade.cli import main
lazy from bayesgrade.sandbox.processes.launching import Server, spare_servers


def script() -> int:
    # Few objects here become garbage, so collecting, at exit too, is mostly time wasted.
    gc.set_threshold(100_000)
    if sys.argv[1:2] == ["grade"] and sys.platform == "linux":
        # Marking waits for the server's NumPy import, so that begins before any other import.
        spare_servers.append(Server())
    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(script())
