"""Conclusions a core-second, and peak memory: python benchmarks/conclude.py --data PATH [MODEL ...]"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import torch

from explicans import Concluder
from explicans.corpora.catalog import locate
from explicans.corpora.steps import read_solved


def run(name: str, data: str, rows: int) -> str:
    torch.set_num_threads(1)
    steps = [step for step in read_solved(locate(data) / "dev.jsonl") if len(step.premises) == 2][:rows]
    concluder, lines = Concluder.load(name, device="cpu"), []
    for method in (concluder.conclude, concluder.derive):
        method(steps[:2])  # loads the models that it rests on
        start = time.process_time()
        method(steps)
        rate = len(steps) / (time.process_time() - start)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        lines.append(f"{name:12}{method.__name__:10}{rate:6.1f} steps a core-second {peak:6.0f} MB")
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["text", "latent"])
    parser.add_argument("--data", default="entailmentbank")
    parser.add_argument("--rows", type=int, default=512)
    options = parser.parse_args()
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # a process each, for its own peak memory
        for report in pool.map(partial(run, data=options.data, rows=options.rows), options.models):
            print(report, flush=True)
