"""The graded answers, worked out from the data with the model solution, and what a draw needs."""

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


def reject(draw, usual):
    """The reason why the drawn data would not teach their lessons, or None."""
    tracks, watch = draw["tracks.csv"], draw["watch.csv"]
    anomaly = anomalies(tracks, watch)
    *_, second, first = sorted(anomaly, key=anomaly.get)
    if anomaly[first] < anomaly[second] + 1:
        return "no watched track clearly stands out"
    rows = {name: [row for row in read(watch) if row["Track"] == name] for name in anomaly}
    like_fishing = [
        row["Kind"] == "Cargo" and row["Zone"] == "Offshore" and row["Speed"] != "Fast"
        for row in rows[first]
    ]
    if sum(like_fishing) <= 0.6 * len(like_fishing):
        return "the top track is not a cargo ship that stays offshore at low speed, as e says"
    if first == max(anomaly, key=lambda name: anomaly[name] * len(rows[name])):
        return "a total that is not divided by the length would find the same track"
    if any(row["Kind"] == "Ferry" and row["Zone"] == "Offshore" for row in read(tracks)):
        return "a ferry goes offshore, so b does not need its pseudo-count"
    smoothed = distribution(tracks, "Speed", {"Kind": "Cargo", "Before": "Stopped"}, 1)
    if all(abs(value - smoothed[state]) < 0.005 for state, value in cargo_speeds(tracks).items()):
        return "a pseudo-count would make no difference to a"
    bics = scores(tracks)
    if bics["Habit"] < max(bics["Momentum"], bics["Place"]) + 10:
        return "Habit does not clearly have the best BIC"
    return None
