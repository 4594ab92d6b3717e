"""How well weights on words agree with the words that people marked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from explicans.metrics.score import Score, mean


def plausibility(
    weights: Sequence[ArrayLike], marks: Sequence[Sequence[ArrayLike]], signature: str, *, seed: int = 0
) -> dict[str, Score]:
    """`marks[i]` holds, for each person, which of item i's words they marked (at least one).

    Scores are means over people, then items. Ties are broken at random, and chance is the exact expectation
    under a random ranking.
    """
    random, rows = np.random.default_rng(seed), []
    for own, people in zip(weights, marks, strict=True):
        values = np.asarray(own, dtype=np.float64)
        order = np.lexsort((random.random(len(values)), -values))
        rows.append(np.mean([_ranked(np.asarray(one, dtype=bool)[order].tolist()) for one in people], axis=0))
    average, at_k, *by_chance = np.array(rows).T
    chances = [float(column.mean()) for column in by_chance]
    return {
        "average_precision": mean(average, "higher", f"ap|{signature}", seed=seed, chance=chances[0]),
        "precision_at_k": mean(at_k, "higher", f"k:marked|{signature}", seed=seed, chance=chances[1]),
    }


def _ranked(marked: list[bool]) -> tuple[float, float, float, float]:
    count, k, ranks = len(marked), sum(marked), np.arange(1, len(marked) + 1)
    precision = np.cumsum(marked) / ranks
    # A marked word at rank r has, on average, (r - 1)(k - 1) / (count - 1) marked words above it.
    by_chance = (1 + (ranks - 1) * (k - 1) / max(count - 1, 1)) / ranks
    return precision[marked].mean(), precision[k - 1], by_chance.mean(), k / count
