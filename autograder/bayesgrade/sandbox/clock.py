"""The clock for time limits. It stands still while the marker is suspended.

Ctrl-Z, a paused container or a sleeping laptop must not cost a student marks.
"""

from time import monotonic, process_time

_LONGEST_WAIT = 1.0
"""A marker that waits for a worker reads the clock many times a second."""


class _Clock:
    def __init__(self) -> None:
        self._wall, self._processor, self._paused = monotonic(), process_time(), 0.0

    def now(self) -> float:
        """Seconds since some moment, without each long gap in which this process did nothing."""
        wall, processor = monotonic(), process_time()
        idle = (wall - self._wall) - max(0.0, processor - self._processor)
        if idle > _LONGEST_WAIT:
            self._paused += idle
        self._wall, self._processor = wall, processor
        return wall - self._paused


now = _Clock().now
