"""Scores for a check of claims against people's labels and marks."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from explicans.metrics.score import Score, bootstrap


def balanced_accuracy(found: ArrayLike, gold: ArrayLike, seed: int = 0) -> Score:
    """The mean of the recall of the true rows and that of the false ones."""
    said, truth = np.asarray(found, bool), np.asarray(gold, bool)
    rows = np.c_[said & truth, ~said & ~truth, truth, ~truth]
    return bootstrap(
        rows,
        lambda sums: float(np.mean(sums[:2] / np.maximum(sums[2:], 1))),
        "higher",
        "supported-or-not",
        seed=seed,
        chance=0.5,
    )


def letter_f1(text: str, found: Iterable[tuple[int, int]], gold: Iterable[tuple[int, int]]) -> float:
    """Over the letters and digits of `text` that each set of spans covers; 1 where neither covers any."""
    ours, theirs = (
        {at for start, end in spans for at in range(start, end) if text[at].isalnum()}
        for spans in (found, gold)
    )
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def pooled_f1(counts: ArrayLike, signature: str, seed: int = 0) -> Score:
    """From each row's number of hits, of things found and of gold ones."""
    return bootstrap(
        counts, lambda sums: 2 * sums[0] / max(sums[1] + sums[2], 1), "higher", signature, seed=seed
    )


def overlap(found: Iterable[tuple[int, int]], gold: Iterable[tuple[int, int]]) -> tuple[int, int, int]:
    """The characters that both sets of spans cover, and that each does."""
    ours, theirs = ({at for start, end in spans for at in range(start, end)} for spans in (found, gold))
    return len(ours & theirs), len(ours), len(theirs)
