"""Ten claims against a long source, beside the classifier over every window: python benchmarks/check.py

The claims' own short documents are spread through web pages from WiCE. Times are CPU seconds on one thread.
"""

import argparse
import resource
import sys
import time
from pathlib import Path

import torch

from explicans import Checker
from explicans.corpora.catalog import locate
from explicans.corpora.claims import read_claims
from explicans.models import unwrap
from explicans.models.checker.preprocessing import classify

CLAIMS = Path(__file__).parent.parent / "examples" / "claims_train.jsonl"
WINDOW = 400


def padded(documents: list[str], filler: list[str], words: int) -> str:
    lines, parts = iter(filler), []
    for document in documents:
        count = len(document.split())
        while count < words / len(documents):
            parts.append(next(lines))
            count += len(parts[-1].split())
        parts.append(f"\n{document}\n")
    return "\n".join(parts)


def timed(job, *arguments):
    start = time.process_time()
    return job(*arguments), time.process_time() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="wice", help="a folder with wice_dev.jsonl")
    parser.add_argument("--window-claims", type=int, default=10, help="time so many by windows, and scale up")
    options = parser.parse_args()
    torch.set_num_threads(1)
    pages = read_claims([locate(options.data) / "wice_dev.jsonl"])
    filler = [line for page in pages for line in page.passages[0].splitlines()]
    by_source = {}
    for case in read_claims([CLAIMS]):
        by_source.setdefault(case.passages[0], []).append(case)
    # From each document in turn its first claim, which is supported, or its ninth, which is not.
    cases = [own[8 * (number % 2)] for number, own in enumerate(by_source.values())]
    checker, seconds = Checker.load(device="cpu"), {}
    checker.check(("The mill shut.", "The mill is open."))  # loads the models that it rests on
    sources = {words: padded(list(by_source), filler, words) for words in (5_000, 50_000)}
    for words, source in sources.items():
        checks, seconds[words] = timed(checker.check, [(source, case.text) for case in cases])
        right = sum(check.label == case.label for check, case in zip(checks, cases, strict=True))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        print(
            f"{words:,} words: {seconds[words]:.1f} s, {peak:,.0f} MB, {right} of 10 labels right", flush=True
        )
    reader = unwrap(checker).reader
    ids = (subwords := reader.classifier.subwords).bare(sources[5_000])
    windows = [subwords.text(ids[start : start + WINDOW]) for start in range(0, len(ids), WINDOW)]
    some = cases[: options.window_claims]
    _, spent = timed(
        classify, reader.classifier, [(window, case.text) for case in some for window in windows]
    )
    spent *= len(cases) / len(some)
    print(f"{len(windows)} windows a claim: {spent:.1f} s, {spent / seconds[5_000]:.1f} times as long")
    print(f"ten times the source takes {seconds[50_000] / seconds[5_000]:.2f} times as long")
