import pytest

from bayesgrade.authoring.compiling import compile_assignment

BUS = """\
Rain
probability: 1/7

Sky
states: Clear, Hazy, Dark
parents: Rain
Rain Clear Hazy Dark
0    0.6   0.3  0.1
1    0.05  0.25 0.7

Late
parents: Rain
Late Rain Prob
1    0    0.1
1    1    0.9
"""

TRIP = """\
Wet
probability: 0.3

Go
kind: decision
states: Walk, Ride
parents: none

Joy
kind: utility
parents: Go, Wet
Go Wet Utility
Walk 0 10
Walk 1 -5
Ride 0 2
Ride 1 3
"""

NUMBER = """
[questions.late]
kind = "number"
network = "bus.txt"
ask = "P(Late=1)"
marks = 3
"""


@pytest.fixture
def compiled(tmp_path):
    """`compiled(handout, questions)` is a quiz on bus.txt, with trip.txt beside it."""

    def compiled(handout, questions=NUMBER, top='title = "The bus"', files=()):
        texts = {
            "assignment.toml": f"format = 1\n{top}\n{questions}",
            "handout.md": handout,
            "bus.txt": BUS,
            "trip.txt": TRIP,
            **dict(files),
        }
        for name, text in texts.items():
            (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return compile_assignment(tmp_path, 1)

    return compiled
