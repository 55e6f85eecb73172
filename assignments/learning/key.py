"""The graded answers, which each build works out from the data with the model solution."""

import csv

from bayesref.learning import anomaly_score, bic, cell, learn_table

STATES = {
    "Kind": ["Cargo", "Ferry", "Fishing"],
    "Zone": ["Harbour", "Lane", "Offshore"],
    "Before": ["Stopped", "Slow", "Fast"],
    "Speed": ["Stopped", "Slow", "Fast"],
    "Course": ["Straight", "Turning"],
}
SHARED = {"Kind": [], "Zone": ["Kind"], "Before": ["Kind"], "Course": ["Speed"]}
STRUCTURES = {
    "Momentum": SHARED | {"Speed": ["Before"]},
    "Habit": SHARED | {"Speed": ["Before", "Kind"]},
    "Place": SHARED | {"Speed": ["Before", "Kind", "Zone"]},
}


def read(text):
    """Reads the file as students will, so a file that they cannot use stops the build."""
    reader, columns = csv.DictReader(text.splitlines()), ["Track", *STATES]
    if any((reader.fieldnames or []).count(name) != 1 for name in columns):
        raise ValueError(f"a data file's first line must be {','.join(columns)}, with commas")
    rows = []
    for row in reader:
        for name, states in STATES.items():
            if row[name] not in states:
                found = f"line {reader.line_num} of a data file has {row[name]!r} for {name}"
                raise ValueError(f"{found}, which must be one of {', '.join(states)}")
        if not row["Track"] or row["Track"] != row["Track"].strip():
            raise ValueError(f"line {reader.line_num} of a data file has an empty or padded Track")
        rows.append(row)
    if not rows:
        raise ValueError("a data file has no rows")
    return rows


def distribution(tracks, variable, given, pseudo_count):
    table = learn_table(read(tracks), STATES, variable, list(given), pseudo_count)
    column = table.values[(..., *cell(given, STATES, tuple(given)))]
    return dict(zip(STATES[variable], column, strict=True))


def ferry_zones(tracks):
    return distribution(tracks, "Zone", {"Kind": "Ferry"}, 1)


def cargo_speeds(tracks):
    return distribution(tracks, "Speed", {"Kind": "Cargo", "Before": "Stopped"}, 0)


def scores(tracks):
    return {name: bic(read(tracks), STATES, each) for name, each in STRUCTURES.items()}


def anomalies(tracks, watch):
    rows, watched = read(tracks), {}
    tables = [learn_table(rows, STATES, *family, 1) for family in STRUCTURES["Habit"].items()]
    for row in read(watch):
        watched.setdefault(row["Track"], []).append(row)
    return {name: anomaly_score(track, STATES, tables) for name, track in watched.items()}
