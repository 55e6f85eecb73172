"""Makes tracks.csv and watch.csv from a seed. No real vessel is behind them.

Each report is drawn from the tables below, with its Before the Speed of the report before. One
watched track is a fishing boat's, labelled as cargo.

Of Python's random methods, only `random()` gives the same numbers in every release. Any edit here
changes the data of draws that are already handed out.
"""

from bisect import bisect
from itertools import accumulate
from random import Random

USUAL_SEED = 2027
ZONES, SPEEDS = ("Harbour", "Lane", "Offshore"), ("Stopped", "Slow", "Fast")
ZONE = {"Cargo": (0.2, 0.7, 0.1), "Ferry": (0.45, 0.55, 0), "Fishing": (0.2, 0.1, 0.7)}
SPEED = {
    "Cargo": {"Stopped": (0.5, 0.45, 0.05), "Slow": (0.1, 0.3, 0.6), "Fast": (0.01, 0.09, 0.9)},
    "Ferry": {"Stopped": (0.3, 0.2, 0.5), "Slow": (0.6, 0.1, 0.3), "Fast": (0.1, 0.35, 0.55)},
    "Fishing": {"Stopped": (0.4, 0.55, 0.05), "Slow": (0.25, 0.65, 0.1), "Fast": (0.1, 0.6, 0.3)},
}
TURNING = {"Stopped": 0.15, "Slow": 0.55, "Fast": 0.08}
WATCHED = (
    ("Avocet", "Ferry", "Ferry", 9),
    ("Bittern", "Fishing", "Fishing", 30),
    ("Curlew", "Cargo", "Cargo", 14),
    ("Dunlin", "Cargo", "Fishing", 8),
    ("Egret", "Fishing", "Fishing", 12),
)
"""Each track's name, the kind that it reports, the kind that it behaves as, and its length."""


def generate(seed):
    random, kinds = Random(seed), list(ZONE)
    ordinary = [(f"T{n + 1}", kinds[n % 3], kinds[n % 3], 12) for n in range(60)]
    watched = WATCHED
    if seed != USUAL_SEED:
        ordinary = [(*each, vary(random, length)) for *each, length in ordinary]
        roles = sorted(WATCHED, key=lambda _: random.random())
        watched = [
            (name, label, kind, vary(random, length))
            for (name, *_), (_, label, kind, length) in zip(WATCHED, roles, strict=True)
        ]
    files = {}
    for file, tracks in (("tracks.csv", ordinary), ("watch.csv", watched)):
        lines = ["Track,Kind,Zone,Before,Speed,Course"]
        for each in tracks:
            # The stored files were made with `choice`. No draw depends on it.
            before = (
                random.choice(SPEEDS) if seed == USUAL_SEED else pick(random, SPEEDS, (1, 1, 1))
            )
            lines += map(",".join, track(random, before, *each))
        files[file] = "\n".join(lines) + "\n"
    return files


def track(random, before, name, label, kind, length):
    for _ in range(length):
        zone = pick(random, ZONES, ZONE[kind])
        speed = pick(random, SPEEDS, SPEED[kind][before])
        course = "Turning" if random.random() < TURNING[speed] else "Straight"
        yield name, label, zone, before, speed, course
        before = speed


def pick(random, states, weights):
    totals = list(accumulate(weights))
    return states[bisect(totals, random.random() * totals[-1])]


def vary(random, length):
    """From 2 fewer to 6 more, so that the totals that students divide by vary too."""
    return length - 2 + int(random.random() * 9)
