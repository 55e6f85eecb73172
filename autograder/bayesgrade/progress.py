"""A progress bar for slow work, shown only on a terminal."""

import sys
from collections.abc import Iterable

lazy from tqdm import tqdm


def with_progress[T](
    items: Iterable[T], doing: str, unit: str, count: int | None = None
) -> Iterable[T]:
    """The bar is gone when the items end, so that only the command's report stays."""
    if count == 1 or not sys.stderr.isatty():
        return items
    # Its monitor is a thread, which must not be running when a process is forked.
    tqdm.monitor_interval = 0
    return tqdm(items, doing, count, leave=False, unit=f" {unit}", miniters=1)
