"""Graphs for `d_separated`. A sketch such as "x>c y>c" lists arcs between one-letter roles."""

from itertools import combinations, pairwise
from random import Random

from bayesref.cases._scripts import aliases, coin, shuffled, yes_or_no
from bayesref.independence import d_separated

Case = tuple[object, ...]


def parents_in(sketch: str) -> dict[str, list[str]]:
    """
    >>> parents_in("x>m>y z")
    {'x': [], 'm': ['x'], 'y': ['m'], 'z': []}
    """
    parents: dict[str, list[str]] = {role: [] for role in sketch if role.isalpha()}
    for run in sketch.split():
        for parent, child in pairwise(run.split(">")):
            parents[child].append(parent)
    return parents


def disguised(random: Random, sketch: str, given: str = "", xs: str = "x", ys: str = "y") -> Case:
    parents = parents_in(sketch)
    name = aliases(random, list(parents))
    graph = {
        name[role]: [name[parent] for parent in shuffled(random, parents[role])]
        for role in shuffled(random, list(parents))
    }
    return graph, *([name[role] for role in roles] for roles in (xs, ys, given))


def two_nodes(random: Random, separated: bool) -> Case:
    return disguised(random, "x y" if separated else random.choice(["x>y", "y>x"]))


def one_route(random: Random, separated: bool, sketches: list[str]) -> Case:
    """A route through m, and beside it a node o whose observation blocks nothing."""
    sketch = f"{random.choice(sketches)} {random.choice(['m>o', 'o>x', 'y>o', 'o'])}"
    return disguised(random, sketch, "m" if separated else "o")


def chain(random: Random, separated: bool) -> Case:
    return one_route(random, separated, ["x>m>y", "y>m>x", "x>a>m>y", "y>a>m>x"])


def fork(random: Random, separated: bool) -> Case:
    return one_route(random, separated, ["m>x m>y", "m>a>x m>y", "m>x m>a>y"])


def collider(random: Random, separated: bool) -> Case:
    sketch = random.choice(["x>c y>c", "x>a>c y>c", "x>c a>c a>y"])
    return disguised(random, f"{sketch} o>c", random.choice(["", "o"]) if separated else "c")


def child_seen(random: Random, separated: bool) -> Case:
    sketch = f"x>c>d y>c {random.choice(['x>o', 'y>o', 'o>d'])}"
    return disguised(random, sketch, "o" if separated else "d")


def grandchild_seen(random: Random, separated: bool) -> Case:
    given = random.choice(["m", "me", "md"]) if separated else "e"
    return disguised(random, f"x>c>d>e {random.choice(['m>c m>y', 'y>m>c'])}", given)


def open_above(random: Random, separated: bool) -> Case:
    """A shared cause and a shared effect, of which the cause decides."""
    return disguised(random, "m>x>c m>y>c", "m" if separated else "")


def open_below(random: Random, separated: bool) -> Case:
    """The effect decides, so a search that takes one route is wrong in either direction."""
    return disguised(random, "m>x>c m>y>c", "m" if separated else "mc")


def detour(random: Random, separated: bool) -> Case:
    """The short route is blocked, so the long one decides."""
    sketch = f"x>m>y {random.choice(['x>a>b>y', 'a>x a>b>y', 'b>a>x b>y'])}"
    blocker = random.choice("ab")
    return disguised(random, sketch, "m" + blocker if separated else "m")


def sets(random: Random, separated: bool) -> Case:
    """Only the last of one set can reach the last of the other."""
    sketch = f"x y {random.choice(['v>m>w', 'm>v m>w'])} {random.choice(['x>c y>c', 'c>x', 'y>c'])}"
    harmless = "" if "x>c" in sketch else "c"
    return disguised(random, sketch, "m" if separated else harmless, "xv", "yw")


def tangle(random: Random, separated: bool) -> Case:
    while True:
        roles = "".join(shuffled(random, "xyabcde"))
        arcs = [f"{a}>{b}" for a, b in random.sample(list(combinations(roles, 2)), 8)]
        sketch = " ".join([*roles, *arcs])
        given = "".join(role for role in "abcd" if coin(random))
        adjacent = "x>y" in arcs or "y>x" in arcs
        if not adjacent and d_separated(parents_in(sketch), ["x"], ["y"], list(given)) == separated:
            return disguised(random, sketch, given)


GROUPS = (
    yes_or_no(
        "chains and forks", [(two_nodes, True), (chain, False), (chain, True), (fork, False)]
    ),
    yes_or_no(
        "colliders and their descendants",
        [(collider, True), (collider, False), (child_seen, False), (grandchild_seen, False)],
    ),
    yes_or_no(
        "several paths, and sets of nodes",
        [
            (open_above, False),
            (open_below, False),
            (detour, False),
            (sets, False),
            (open_above, True),
            (tangle, True),
        ],
    ),
)
