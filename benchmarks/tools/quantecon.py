"""quantecon, on an MDP."""

from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

from benchmarks.tools.measuring import read_job, time_sweeps


def sweep(job: dict[str, Any]) -> None:
    arrays, gamma, epsilon = dict(np.load(job["arrays"])), job["gamma"], job["epsilon"]
    rewards, owners = arrays["rewards"], arrays["owners"]
    matrix = csr_matrix((arrays["probabilities"], arrays["targets"], arrays["starts"]))
    problem = DiscreteDP(rewards[owners], matrix, gamma, owners, np.arange(len(owners)) % 4)
    # Its bound is half the textbook's, so this makes both stop at the same sweep.
    time_sweeps(lambda: problem.value_iteration(np.zeros(len(rewards)), 2 * epsilon, 10_000).v)


if __name__ == "__main__":
    sweep(read_job())
