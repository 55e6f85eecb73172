"""Writes tracks.csv and watch.csv beside this file. No real vessel is behind them.

Each report is drawn from the tables below, with its Before the Speed of the report before. One
watched track is then a fishing boat's, labelled as cargo. Change SEED for new data.
"""

import csv
from pathlib import Path
from random import Random

SEED = 2027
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


def track(random, name, label, kind, length):
    before = random.choice(SPEEDS)
    for _ in range(length):
        [zone] = random.choices(ZONES, ZONE[kind])
        [speed] = random.choices(SPEEDS, SPEED[kind][before])
        course = "Turning" if random.random() < TURNING[speed] else "Straight"
        yield name, label, zone, before, speed, course
        before = speed


def write(folder):
    random, kinds = Random(SEED), list(ZONE)
    usual = [(f"T{n + 1}", kinds[n % 3], kinds[n % 3], 12) for n in range(60)]
    for file, tracks in (("tracks.csv", usual), ("watch.csv", WATCHED)):
        with open(folder / file, "w", newline="", encoding="utf-8") as out:
            writer = csv.writer(out, lineterminator="\n")
            writer.writerow(["Track", "Kind", "Zone", "Before", "Speed", "Course"])
            writer.writerows(row for each in tracks for row in track(random, *each))


if __name__ == "__main__":
    write(Path(__file__).parent)
