"""Time and memory of the eight metrics with their baselines: python benchmarks/metrics.py [CASE ...]"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from explicans.metrics.latent.disentanglement import audit_latent

CASES = {  # rows, dimensions, factor family
    "small": (2_000, 32, "structure"),
    "long": (20_000, 32, "structure"),
    "wide-structure": (12_000, 1_152, "structure"),
    "wide-content": (12_000, 1_152, "content"),
}


def factors(family: str, rows: int, random: np.random.Generator) -> dict[str, np.ndarray]:
    """As skewed as roles are: four of 500 Zipfian lemmas, or one pattern and nine roles mostly absent."""
    if family == "content":
        zipf = 1 / np.arange(1, 501)
        return {f"role {k}": random.choice(500, rows, p=zipf / zipf.sum()) for k in range(4)}
    rare = {f"role {k}": random.random(rows) < share for k, share in enumerate(np.geomspace(0.015, 0.2, 9))}
    return {"pattern": random.geometric(0.5, rows)} | rare


def run(case: str) -> str:
    rows, width, family = CASES[case]
    random = np.random.default_rng(0)
    codes, given = random.standard_normal((rows, width), np.float32), factors(family, rows, random)
    wall, cpu = time.perf_counter(), time.process_time()
    audit = audit_latent(codes, given)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    shape = f"{rows:,} x {width:,}, {len(audit.recalls)} factors"
    return f"{case:15}{shape:28}{wall:6.1f} s {cpu:6.1f} CPU s {peak:5.0f} MB"


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(CASES):
        sys.exit(f"unknown case {unknown.pop()}; choose from {', '.join(CASES)}")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # a process each, for its own peak memory
        for line in pool.map(run, sys.argv[1:] or CASES):
            print(line, flush=True)
