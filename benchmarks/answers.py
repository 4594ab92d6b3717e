"""What an answer costs, in CPU seconds on one thread: python benchmarks/answers.py ROWS ragtruth_dev.jsonl

No two of the answers share a source. Those with passages are then checked against ten times as many.
"""

import json
import resource
import sys
import time
from pathlib import Path
from random import Random

import torch

from explicans import Checker
from explicans.cli.allocator import keep_few_kernels, reuse_freed_memory


def seconds(checker: Checker, items: list[tuple]) -> float:
    start = time.process_time()
    for item in items:
        checker.check([item])
    return (time.process_time() - start) / len(items)


if __name__ == "__main__":
    reuse_freed_memory()
    keep_few_kernels()
    torch.set_num_threads(1)
    rows = [json.loads(line) for line in Path(sys.argv[2]).read_text("utf-8").splitlines()]
    Random(0).shuffle(rows)
    rows = list({str(row["source"]): row for row in rows}.values())
    checker = Checker.load(device="cpu")
    checker.check(("The mill shut.", "The mill is open."))  # loads the models that it rests on
    texts = [row["source"] if isinstance(row["source"], str) else "\n\n".join(row["source"]) for row in rows]
    items = [(text, row["claim"], row.get("question")) for text, row in zip(texts, rows, strict=True)]
    print(f"an answer: {seconds(checker, items[: int(sys.argv[1])]):.2f} s", flush=True)
    asked = [row for row in rows if row["task"] == "qa"]
    others = [passage for row in asked[:-4] for passage in row["source"]]
    # Each passage is marked, so that none is remembered from an earlier list.
    few = seconds(checker, [(row["source"], row["claim"]) for row in asked[-4:]])
    marked = [
        [f"{text} ({number})" for text in row["source"] + others[:27]]
        for number, row in enumerate(asked[-4:])
    ]
    many = seconds(checker, [(own, row["claim"]) for own, row in zip(marked, asked[-4:], strict=True)])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"3 passages: {few:.2f} s; {3 + len(others[:27])} passages: {many:.2f} s; peak {peak:,.0f} MB")
