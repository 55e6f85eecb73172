"""Time the engine and the BIF reader beside pyAgrum, pgmpy and quantecon.

    python -m benchmarks.engine FOLDER [--peers PYTHON] [--pgmpy PYTHON] [--seed N]
        [--only NAME ...]

FOLDER holds BIF files, gzipped or not, in itself or in `bif/`. Each tool runs on each network in a
process of its own, on one thread, bounded in time and memory, and is timed by CPU time. Queries
are drawn from the seed, with evidence from forward samples, and the answers must agree.
The exit status is 1 if a target is missed or could not be measured.
"""

import argparse
import gzip
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from graphlib import TopologicalSorter
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np

from bayeskit import Network
from bayeskit.formats import load_network, save_network

TARGETS = {"cold": 3, "repeated": 10, "marginals": 2, "load": 3}
SWEEP_TARGET = 2
AGRUM = ("LazyPropagation", "VariableElimination")
QUERIES, REPEATS, STATES = 8, 100, 100_000
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1"
)

Times = dict[str, float]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", default=sys.executable, help="has pyAgrum and quantecon")
    parser.add_argument("--pgmpy", help="a Python that has pgmpy, which is otherwise left out")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--only", nargs="+", help="names of networks, and `mdp`")
    parser.add_argument("--seconds", type=int, default=60, help="for one tool on one network")
    options = parser.parse_args()
    files = sorted([*options.folder.glob("*.bif*"), *options.folder.glob("bif/*.bif*")])
    if not files:
        parser.error(f"there is no BIF file in {options.folder}")
    chosen = [file for file in files if not options.only or name_of(file) in options.only]
    with tempfile.TemporaryDirectory() as scratch:
        met = compare_networks(chosen, Path(scratch), options) if chosen else []
        if not options.only or "mdp" in options.only:
            met += compare_sweeps(Path(scratch), options)
    return 0 if all(met) else 1


def name_of(file: Path) -> str:
    return file.name.partition(".")[0]


def compare_networks(files: list[Path], scratch: Path, options: argparse.Namespace) -> list[bool]:
    print("Our milliseconds, and how many times as long pyAgrum / pgmpy take; - did not finish.\n")
    print(f"{'':11}" + "".join(f"{measure:>26}" for measure in TARGETS))
    ratios: dict[str, dict[str, Times]] = {
        peer: {measure: {} for measure in TARGETS} for peer in ("pyAgrum", "pgmpy")
    }
    for file in files:
        job = network_job(file, scratch, random.Random(f"{options.seed} {name_of(file)}"))
        ours = run(sys.executable, ["ours"], job, options)
        rivals = {
            "pyAgrum": [run(options.peers, ["pyagrum", engine], job, options) for engine in AGRUM],
            "pgmpy": [run(options.pgmpy, ["pgmpy"], job, options)] if options.pgmpy else [],
        }
        row = f"{name_of(file):11}"
        for measure in TARGETS:
            if measure not in ours:
                raise SystemExit(f"bayesgrade did not finish {measure} on {file.name}")
            for peer, results in rivals.items():
                finished = [result[measure] for result in results if measure in result]
                if finished:
                    ratios[peer][measure][name_of(file)] = ratio(ours[measure], finished, file.name)
            agrum, pgmpy = (show(ratios[peer][measure].get(name_of(file))) for peer in rivals)
            row += f"{1000 * ours[measure]['seconds']:11.3f}{agrum:>7} /{pgmpy:>6}"
        print(row, flush=True)
    print()
    met = []
    for measure, target in TARGETS.items():
        agrum, pgmpy = (list(ratios[peer][measure].values()) for peer in ratios)
        label = f"{measure}, geometric mean against pyAgrum on {len(agrum)} networks"
        met.append(verdict(label, geometric_mean(agrum) if agrum else None, target))
        if pgmpy:
            print(f"    against pgmpy on {len(pgmpy)}: {show(geometric_mean(pgmpy))}")
    slowest = min(ratios["pyAgrum"]["cold"].values(), default=None)
    return [*met, verdict("cold, on the least favourable network", slowest, 1)]


def compare_sweeps(scratch: Path, options: argparse.Namespace) -> list[bool]:
    met = []
    for kind in ("grid", "random"):
        path = scratch / f"{kind}.npz"
        np.savez(path, **mdp_arrays(kind, np.random.default_rng(options.seed)))
        job = {"arrays": str(path), "gamma": 0.95, "epsilon": 1e-4}
        ours = run(sys.executable, ["ours"], job, options).get("sweeps")
        theirs = run(options.peers, ["quantecon"], job, options).get("sweeps")
        if ours is None:
            raise SystemExit(f"bayesgrade did not finish the {kind} MDP")
        label = f"value iteration, {kind} MDP, {1000 * ours['seconds']:.0f} ms, against quantecon"
        met.append(verdict(label, theirs and ratio(ours, [theirs], kind), SWEEP_TARGET))
    return met


def ratio(ours: dict[str, Any], theirs: list[dict[str, Any]], where: str) -> float:
    for result in theirs:
        # pyAgrum reads tables in single precision.
        if not np.allclose(result["answer"], ours["answer"], rtol=0, atol=2e-4):
            raise SystemExit(f"the answers differ on {where}")
    return float(min(result["seconds"] for result in theirs) / ours["seconds"])


def show(value: float | None) -> str:
    return "-" if value is None else f"{value:.{1 if value < 100 else 0}f}x"


def verdict(label: str, value: float | None, target: float) -> bool:
    word = "NOT MEASURED" if value is None else "met" if value >= target else "MISSED"
    print(f"{label}: {show(value)} (target {target}x, {word})", flush=True)
    return word == "met"


def run(
    python: str, words: list[str], job: dict[str, Any], options: argparse.Namespace
) -> dict[str, Any]:
    """What the tool measured before it finished, failed or reached a limit."""
    tool, *arguments = words
    command = [python, "-m", f"benchmarks.tools.{tool}", *arguments]
    try:
        done = subprocess.run(
            command,
            input=json.dumps(job).encode(),
            capture_output=True,
            env=os.environ | ONE_THREAD,
            timeout=options.seconds,
        )
        output = done.stdout
        if done.returncode > 0:
            print(
                f"  {tool}: {done.stderr.decode().strip().splitlines()[-1][:90]}", file=sys.stderr
            )
    except subprocess.TimeoutExpired as stopped:
        output = stopped.stdout or b""
    return dict(json.loads(line) for line in output.splitlines() if line.startswith(b'["'))


def network_job(file: Path, scratch: Path, generator: random.Random) -> dict[str, Any]:
    path = scratch / "network.bif"
    path.write_bytes(
        gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    )
    network = load_network(path)
    if any(re.search(r"[^\w.-]", "".join(node.states)) for node in network.nodes.values()):
        # pyAgrum cannot read such names, so every tool gets the network with plain ones.
        save_network(network, path)
        path.write_text(re.sub(r" *property .*\n", "", path.read_text()))
        network = load_network(path)
    samples = forward_samples(network, REPEATS + 1, generator)
    count = min(10, max(2, len(network.nodes) // 5))
    queries = []
    for _ in range(QUERIES):
        target, *observed = generator.sample(list(network.nodes), count + 1)
        generator.shuffle(samples)
        queries.append([target, [{name: sample[name] for name in observed} for sample in samples]])
    return {"path": str(path), "queries": queries, "names": list(network.nodes)}


def forward_samples(network: Network, count: int, generator: random.Random) -> list[dict[str, str]]:
    nodes = network.nodes
    samples: list[dict[str, str]] = [{} for _ in range(count)]
    for name in TopologicalSorter({v: node.parents for v, node in nodes.items()}).static_order():
        node = nodes[name]
        for sample in samples:
            row = 0
            for parent in node.parents:
                row = row * len(nodes[parent].states) + nodes[parent].states.index(sample[parent])
            weights = node.table[row * len(node.states) : (row + 1) * len(node.states)]
            [sample[name]] = generator.choices(node.states, weights)
    return samples


def mdp_arrays(kind: str, generator: np.random.Generator) -> dict[str, Any]:
    """Four actions of three outcomes: slipping moves on a grid, or jumps to anywhere."""
    if kind == "grid":
        width = 400
        y, x = np.divmod(np.arange(STATES), width)
        moves = [
            (y + north).clip(0, y.max()) * width + (x + east).clip(0, width - 1)
            for east, north in ((1, 0), (0, 1), (-1, 0), (0, -1))
        ]
        targets = np.array([[moves[a], moves[a - 1], moves[a - 3]] for a in range(4)])
        targets = targets.transpose(2, 0, 1)
        probabilities = np.tile([0.8, 0.1, 0.1], 4 * STATES)
        rewards = generator.choice([-0.04, 1, -1], STATES, p=[0.98, 0.01, 0.01])
    else:
        targets = generator.integers(STATES, size=12 * STATES)
        probabilities = generator.dirichlet(np.ones(3), 4 * STATES).ravel()
        rewards = generator.random(STATES)
    return {
        "rewards": rewards,
        "owners": np.arange(STATES).repeat(4),
        "starts": np.arange(0, 12 * STATES + 1, 3),
        "targets": targets.ravel(),
        "probabilities": probabilities,
    }


if __name__ == "__main__":
    sys.exit(main())
