"""The rover's three missions, with their exact utilities and every best action, top row first."""

TERRAIN = ["FRFR", "FCFF", "RFRR", "RFFC"]
REWARDS = {"F": 0, "R": 1, "C": 5}
EPSILON = 0.0001
MISSIONS = {"b": (0.2, 0.95), "c": (0.99, 0.95), "d": (0.99, 0.1)}
CELLS = [(x, y) for y in (3, 2, 1, 0) for x in range(4)]

SOLVED = {
    "b": """
        90.2500 S      20.0000 S/R    90.2500 S      20.0000 R
        95.0000 E     100.0000 R      95.0000 W      90.2500 W
        20.0000 R      95.0000 N      20.0000 R      20.0000 S/R
        20.0000 R      90.2500 E/N    95.0000 E     100.0000 R""",
    "c": """
        90.2975 E      95.0500 S      90.2975 W      85.9248 W/S
        95.0000 E     100.0000 R      95.0000 W      90.2975 S
        90.3475 E/N    95.0000 N      90.3945 E      95.0500 S
        85.9718 N      90.2500 E/N    95.0000 E     100.0000 R""",
    "d": """
        0.1550 E       1.5500 S       0.1550 W       1.1111 R
        0.5556 E       5.5556 R       0.5556 W       0.1550 S
        1.1111 R       0.5556 N       1.1535 E       1.5500 S
        1.1111 R       0.1111 W       0.5556 E       5.5556 R""",
}


def utilities_of(mission):
    return dict(zip(CELLS, map(float, SOLVED[mission].split()[::2]), strict=True))


def actions_of(mission):
    tied = [each.split("/") for each in SOLVED[mission].split()[1::2]]
    return dict(zip(CELLS, tied, strict=True))
