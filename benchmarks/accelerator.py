"""Rows a second on a GPU. Set EXPLICANS_FLOAT32=1 for the control.

    python benchmarks/accelerator.py FOLDER [JOB ...] [--device cuda] [--scale 1]

The folder has esnli and claims in it. Each rate is of one call on new rows, after a smaller one.
"""

import argparse
import time
import warnings
from functools import partial
from pathlib import Path
from random import Random

import torch

from explicans import Checker, Explainer, ExplicansWarning, RoleTagger, SentenceVAE
from explicans.corpora.claims import read_claims
from explicans.corpora.pairs import pair_files, read_labelled
from explicans.models.logic_tools import general_classifier
from explicans.nn.devices import choose_device, describe
from explicans.text.records import Pair

SIZES = {"classify": 4_096, "classify-long": 512, "checked": 128, "check": 24}
SIZES |= {"fast": 2_048, "tag": 2_048, "encode": 1_024}


def job(name: str, folder: Path, device: str) -> tuple:
    """The work, and its rows."""
    pairs = read_labelled(pair_files(folder / "esnli", "test")).pairs
    pairs = [Pair(pair.premise, pair.hypothesis) for pair in Random(0).sample(pairs, len(pairs))]
    if name.startswith("classify"):
        if name.endswith("long"):  # about 300 tokens
            premises = (" ".join(own.premise for own in pairs[at : at + 17]) for at in range(len(pairs)))
            pairs = list(map(Pair, premises, (pair.hypothesis for pair in pairs)))
        return general_classifier(device).probabilities, pairs
    if name == "check":
        cases = read_claims([folder / "claims" / "ragtruth_test.jsonl"])
        rows = [(case.passages, case.text, case.question) for case in Random(0).sample(cases, len(cases))]
        return Checker.load(device=device).check, rows
    if name in ("checked", "fast"):
        return partial(Explainer.load(device=device).explain, checked=name == "checked"), pairs
    model = (RoleTagger if name == "tag" else SentenceVAE).load(device=device)
    return getattr(model, name), list(dict.fromkeys(pair.hypothesis for pair in pairs))


def rate(work, rows: list, size: int) -> float:
    work(rows[size : size + size // 4])
    began = time.perf_counter()
    work(rows[:size])
    return size / (time.perf_counter() - began)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("jobs", nargs="*", default=list(SIZES))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the numbers of rows")
    given = parser.parse_args()
    warnings.simplefilter("ignore", ExplicansWarning)
    device = choose_device(given.device)
    print(f"{describe(device)}, torch {torch.__version__}")
    for name in given.jobs:
        size = max(round(SIZES[name] * given.scale), 4)
        print(f"{name}, {size:,} rows: {rate(*job(name, given.folder, str(device)), size):,.1f}", flush=True)
