"""What a task 2 proof and a solver's proof cost, in checked explanations, and their peak memory.

    python benchmarks/prove.py ENTAILMENTBANK_FOLDER ESNLI_FILE [--rows N]

Each model has a process of its own and gets one warm item at a time. No fact's vector is in the cache.
"""

import argparse
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from explicans import Explainer, Prover
from explicans.cli.allocator import keep_few_kernels, reuse_freed_memory
from explicans.corpora.entailmentbank import read_trees, task_file
from explicans.corpora.facts import read_labelled_problems
from explicans.corpora.pairs import read_labelled


def cost(kind: str, path: Path, rows: int) -> tuple[float, float]:
    """Mean seconds of processor time for an item, and megabytes, with the command's allocator."""
    reuse_freed_memory()
    keep_few_kernels()
    if kind == "proof":
        items = [(tree.hypothesis, list(tree.leaves.values())) for tree in read_trees(path)]
        run = Prover.load(device="cpu").prove
    elif kind == "solver's proof":
        run = Prover.load(device="cpu").prove
        items = [problem for problem, label in read_labelled_problems(path, None) if label != "unknown"]
    else:
        items, run = read_labelled([path], for_scoring=True).pairs, Explainer.load(device="cpu").explain
    first, *rest = Random(0).sample(items, rows + 1)
    run([first])
    seconds = []
    for item in rest:
        start, (found,) = time.process_time(), run([item])
        if kind != "solver's proof" or found.label in ("proved", "disproved"):
            seconds.append(time.process_time() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return sum(seconds) / len(seconds), peak


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--rows", type=int, default=20)
    options = parser.parse_args()
    files = {"proof": task_file(options.trees, 2, "dev"), "checked explanation": options.pairs}
    files["solver's proof"] = Path(__file__).parent / "data" / "rules_dev.jsonl"
    with TemporaryDirectory() as cache, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        os.environ["EXPLICANS_CACHE"] = cache
        costs = {kind: pool.submit(cost, kind, path, options.rows).result() for kind, path in files.items()}
    for kind, (seconds, peak) in costs.items():
        print(f"a {kind:20}{seconds:6.2f} core-seconds {peak:6.0f} MB")
    for kind in ("proof", "solver's proof"):
        print(f"a {kind} costs {costs[kind][0] / costs['checked explanation'][0]:.2f} checked explanations")
