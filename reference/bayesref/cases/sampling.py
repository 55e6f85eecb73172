"""Cases for sampling.py. In a sketch, q is the query, and e and f are observed.

Every group starts with a single sample, which neither exact inference nor the other sampler can
imitate. Its other cases are drawn until chance cannot hide the mistakes that they are there for.
"""

from dataclasses import dataclass
from itertools import combinations
from math import prod
from random import Random

from bayeskit import Network, Node
from bayesref.cases import Group, Raises, Sparse, Task
from bayesref.cases._graphs import parents_in
from bayesref.cases._scripts import aliases, distribution, shuffled
from bayesref.mistakes import Mistake
from bayesref.mistakes import sampling as wrong
from bayesref.mistakes.variable_elimination import EVIDENCE_IGNORED
from bayesref.sampling import estimate
from bayesref.tallies import (
    FIGURES,
    Evidence,
    means,
    rejected,
    tallies,
    told_apart,
    weighted,
)

SAMPLES = 4000
STATES = {2: ("no", "yes"), 3: ("low", "mid", "high")}
RARE = 1e-4


@dataclass(frozen=True)
class Scene:
    sketch: str
    """It names parents before their children."""
    shows: tuple[Mistake, ...] = ()
    """Mistakes whose tallies must pass neither for a right one nor for each other's."""
    threes: str = ""
    """The roles with three states."""
    zeros: bool = False
    """Whether the query's table rules out a state in each row."""
    rare: bool = False
    """Whether e's observed state is very unlikely."""
    sure: bool = False
    """Whether the evidence is certain, and no state of the query has an even chance.

    One sample is then always kept, though an exact answer that is rounded says that none is.
    """
    n: int = SAMPLES


def staged(random: Random, scene: Scene) -> tuple[Network, str, Evidence]:
    parents = parents_in(scene.sketch)
    name = aliases(random, list(parents))
    states = {role: tuple(shuffled(random, STATES[2 + (role in scene.threes)])) for role in parents}
    seen = {role: random.choice(states[role]) for role in parents if role in "ef"}

    def row(role: str) -> list[float]:
        size = len(states[role])
        if role == "q" and scene.zeros:
            return random.sample([0.0, *distribution(random, size - 1, 10)], size)
        if role in seen and scene.sure:
            return [float(state == seen[role]) for state in states[role]]
        if scene.sure:
            return random.sample(random.choice([(0.3, 0.3, 0.4), (0.2, 0.4, 0.4)]), size)
        if role == "e" and scene.rare:
            small = round(RARE * random.randint(1, 9), 12)
            return [small if state == seen[role] else 1 - small for state in states[role]]
        return distribution(random, size, 10)

    nodes = {}
    for role, above in parents.items():
        table = tuple(p for _ in range(prod(len(states[r]) for r in above)) for p in row(role))
        nodes[name[role]] = Node(name[role], states[role], tuple(name[r] for r in above), table)
    return Network(nodes), name["q"], {name[role]: state for role, state in seen.items()}


def group(title: str, method: wrong.Method, *scenes: Scene) -> Group:
    known = wrong.REJECTING if method is rejected else wrong.WEIGHTING

    def draw(random: Random, n: int) -> tuple[object, ...]:
        scene = scenes[n % len(scenes)]
        rivals = [(None, method), *(each for each in known if each[0] in scene.shows)]
        while True:
            case = staged(random, scene)
            # With too few samples kept, a tally of nothing at all would pass.
            if (scene.rare or sum(means(method(*case), 1).values()) > 0.2) and all(
                told_apart(first(*case), second(*case), SAMPLES)
                for (mistake, first), (other, second) in combinations(rivals, 2)
                if mistake != other
            ):
                return *case, scene.n

    def expect(network: Network, query: str, evidence: Evidence, n: int) -> object:
        return tallies(method(network, query, evidence), n)

    return Group(title, draw, count=len(scenes), figures=FIGURES, expect=expect)


def some_tally(random: Random, n: int) -> tuple[object, ...]:
    """Counts, then tiny weights, then two tallies of nothing."""
    states = random.sample([*STATES[2], *STATES[3], "none", "some", "all"], 2 + n % 2)
    scale = (1, 1e-15, 0, 0.0)[n % 4]
    return ({state: scale * random.randint(1, 900) for state in states},)


def shares(tally: dict[str, float]) -> object:
    return Sparse(estimate(tally)) if any(tally.values()) else Raises("ValueError")


TASKS = {
    "rejection_sampling": Task(
        (
            group(
                "no evidence",
                rejected,
                Scene("q", threes="q", sure=True, n=1),
                Scene("a>q", (wrong.ONE_RANDOM_NUMBER,), threes="q", zeros=True),
                Scene("a b a>q b>q", (wrong.PARENTS_SWAPPED,), threes="a"),
            ),
            group(
                "one observation",
                rejected,
                Scene("q>e", n=1),
                Scene("e>q", threes="q", sure=True, n=1),
                Scene("q>e", (EVIDENCE_IGNORED, wrong.SAMPLES_UNTIL_KEPT), threes="q"),
                Scene("q a q>e a>e", (wrong.PARENTS_SWAPPED,)),
                Scene("e>q", (wrong.EVIDENCE_FORCED, EVIDENCE_IGNORED)),
            ),
            group(
                "several observations",
                rejected,
                Scene("f>q>e", n=1),
                Scene("q e f", threes="q", sure=True, n=1),
                Scene("q>e q>f", (wrong.PART_OF_EVIDENCE,)),
                Scene("f>a>q>e", (wrong.PART_OF_EVIDENCE,)),
            ),
        )
    ),
    "likelihood_weighting": Task(
        (
            group(
                "an observed effect",
                weighted,
                Scene("q>e", n=1),
                Scene("q>e", (wrong.EVIDENCE_FORCED, wrong.WEIGHT_OF_EVERYTHING), threes="q"),
                Scene("q a q>e a>e", (wrong.PARENTS_SWAPPED,)),
            ),
            group(
                "an observed cause, or no evidence",
                weighted,
                Scene("e>q", n=1),
                Scene("e>q", (wrong.EVIDENCE_FORCED, EVIDENCE_IGNORED)),
                Scene("a>e>q", (wrong.EVIDENCE_NOT_FIXED,), threes="e"),
                Scene("a>q", (wrong.ONE_RANDOM_NUMBER,), threes="q", zeros=True),
            ),
            group(
                "several observations, one of them very unlikely",
                weighted,
                Scene("q>e q>f", rare=True, n=1),
                Scene("q>f q>e", (wrong.PART_OF_EVIDENCE, wrong.WEIGHTS_ADDED), rare=True),
                Scene("f>a>q>e", (wrong.EVIDENCE_NOT_FIXED,), rare=True),
            ),
        )
    ),
    "estimate": Task((Group("counts, weights and empty tallies", some_tally, 4, expect=shares),)),
}
