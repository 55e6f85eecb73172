"""Whether the model solution's filtering and smoothing take time in proportion to the steps."""

from functools import partial
from random import Random
from time import process_time
from timeit import Timer

from bayesref.temporal import filtering, smoothing
from benchmarks.timing import report

TRANSITIONS = {"wait": [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.2, 0.0, 0.8]]}
SENSOR = [[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]]


def main():
    for function in (filtering, smoothing):
        ratio = _seconds(function, 10_000) / _seconds(function, 1_000)
        report(f"{function.__name__} over 10,000 steps", ratio, "runs of 1,000 steps", 12)


def _seconds(function, steps):
    seen = Random(0).choices(range(2), k=steps)
    run = partial(function, [0.5, 0.3, 0.2], TRANSITIONS, SENSOR, ["wait"] * steps, seen)
    return min(Timer(run, timer=process_time).repeat(9, 1))


if __name__ == "__main__":
    main()
