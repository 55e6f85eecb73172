"""Cases for temporal.py."""

from collections.abc import Callable
from random import Random

from bayesref.cases import Group, Task
from bayesref.cases._scripts import distribution
from bayesref.mistakes.temporal import Belief, Run, Seen, Table, Transitions, forward, joint

Draw = Callable[[Random, int], tuple[object, ...]]

ACTIONS = ("cool", "fill", "heat", "hold", "open", "shut", "spin", "stir")
LONGEST = 200


def rows(random: Random, count: int, size: int, zeros: bool = False) -> Table:
    """No two are alike, so that the state always matters. With `zeros`, each has one."""
    padding = [0.0] if zeros else []
    while True:
        table = [distribution(random, size - len(padding)) for _ in range(count)]
        table = [random.sample(row + padding, size) for row in table]
        firsts = sorted(row[0] for row in table)
        if count == 1 or firsts[-1] - firsts[0] > 0.3:
            return table


def chain(
    random: Random, size: int, steps: int, kinds: int, zeros: bool = False
) -> tuple[Belief, Transitions, list[str]]:
    """The first two actions differ if they can, so that their order shows."""
    names = random.sample(ACTIONS, kinds)
    transitions = {name: rows(random, size, size, zeros) for name in sorted(names)}
    actions = [*names, *random.choices(names, k=steps)][:steps]
    return rows(random, 1, size, zeros)[0], transitions, actions


def no_step_or_one(random: Random, n: int) -> tuple[object, ...]:
    return chain(random, 2 + n % 3, int(n != 2), 1)


def several_steps(random: Random, n: int) -> tuple[object, ...]:
    return chain(random, 2 + n % 3, 2 + n % 3, 2, zeros=n % 3 == 2)


def watched(shortest: int, gaps: bool = False, zeros: bool = False) -> Draw:
    def draw(random: Random, n: int) -> Run:
        size = 3 + n % 2 if zeros else 2 + n % 3
        steps = shortest + n % 3
        while True:
            prior, transitions, actions = chain(random, size, steps, min(steps, 2), zeros)
            sensor = rows(random, size, 3 if zeros or n % 3 else 2, zeros)
            seen: Seen = [random.randrange(len(sensor[0])) for _ in range(steps)]
            if gaps:
                seen[n % steps], seen[(n + 1) % steps] = None, 0
            run = prior, transitions, sensor, actions, seen
            if sum(forward(joint, *run)[-1]) > 0:
                return run

    return draw


def long_run(random: Random, n: int) -> Run:
    """Each observation has probability below 0.01 in every state, so together they underflow."""
    prior, transitions, actions = chain(random, 2, LONGEST, 2)
    rare = [random.sample(range(1, 10), 2) for _ in prior]
    sensor = [[a / 1000, b / 1000, (1000 - a - b) / 1000] for a, b in rare]
    return prior, transitions, sensor, actions, [random.randrange(2) for _ in actions]


def runs(shortest: int) -> tuple[Group, ...]:
    return (
        Group("an observation at every step", watched(shortest), weight=2),
        Group("steps with no observation", watched(shortest + 1, gaps=True)),
        Group("tables that hold zeros", watched(shortest + 1, zeros=True), count=2),
        Group("long runs", long_run, count=2),
    )


TASKS = {
    "predict": Task(
        (Group("one action, or none", no_step_or_one), Group("several actions", several_steps))
    ),
    "filtering": Task(runs(1), uses=("predict",)),
    "smoothing": Task(runs(2), uses=("predict", "filtering")),
}
