"""What a task 2 proof costs, in checked explanations, and its peak memory.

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
from explicans.corpora.entailmentbank import read_trees, task_file
from explicans.corpora.pairs import read_labelled


def cost(kind: str, path: Path, rows: int) -> tuple[float, float]:
    """Mean seconds of processor time for an item, and megabytes."""
    if kind == "proof":
        items = [(tree.hypothesis, list(tree.leaves.values())) for tree in read_trees(path)]
        run = Prover.load(device="cpu").prove
    else:
        items, run = read_labelled([path], for_scoring=True).pairs, Explainer.load(device="cpu").explain
    first, *rest = Random(0).sample(items, rows + 1)
    run([first])
    start = time.process_time()
    for item in rest:
        run([item])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return (time.process_time() - start) / rows, peak


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--rows", type=int, default=20)
    options = parser.parse_args()
    files = {"proof": task_file(options.trees, 2, "dev"), "checked explanation": options.pairs}
    with TemporaryDirectory() as cache, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        os.environ["EXPLICANS_CACHE"] = cache
        costs = {kind: pool.submit(cost, kind, path, options.rows).result() for kind, path in files.items()}
    for kind, (seconds, peak) in costs.items():
        print(f"a {kind:20}{seconds:6.2f} core-seconds {peak:6.0f} MB")
    print(f"a proof costs {costs['proof'][0] / costs['checked explanation'][0]:.1f} checked explanations")
