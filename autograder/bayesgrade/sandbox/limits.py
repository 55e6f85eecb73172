"""What student code may use. Each figure is far above what a right solution needs."""

from contextlib import suppress

MB = 2**20

MEMORY = 450 * MB
"""Of all a worker's processes together. With the marker, that stays inside Gradescope's 768 MB."""
PROCESSES = 48
THREADS = 256
OPEN_FILES = 256
FILE = 64 * MB
SCRATCH = 256 * MB
"""What a worker may write, besides the submission's own files."""
SCRATCH_FILES = 20_000
PRINTED = 4 * MB
"""Kept from one call. The rest is dropped, and costs nothing."""

ITEMS = 500_000
"""Numbers, names and containers in one value, apart from the cells of its factors."""
CELLS = 2**20
DEPTH = 32
INTEGER_BITS = 1000
"""Below the largest float, so that any integer that comes back can be compared with one."""
REPLY = 32 * MB
NOTICES = 50

IMPORT_SECONDS = 60.0
"""For an import statement, since a library's first import may build its caches."""


def lower(name: str, limit: int) -> None:
    """Lower a resource limit of this process for good, where the system has it."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        kind = getattr(resource, f"RLIMIT_{name}")
        if (hard := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            limit = min(limit, hard)
        resource.setrlimit(kind, (limit, limit))
