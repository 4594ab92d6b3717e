"""A figure with what a reader needs to trust it."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explicans.text.errors import InputError
from explicans.text.result_base import Result

Direction = Literal["higher", "lower", "neither"]
Floats = NDArray[np.float64]

RESAMPLES = 1_000


@dataclass(frozen=True)
class Score(Result):
    """`interval` is at 95%, `n` counts the items scored, and `direction` says which way is better.

    `chance` is the same figure with no signal in the input, where that is defined. `control` is what the
    method in `control_name` scores: the model untrained, or a trivial one. Two scores compare only if their
    `signature`, which lists the settings, is the same.
    """

    value: float
    interval: tuple[float, float]
    n: int
    direction: Direction
    signature: str
    chance: float | None = None
    _: KW_ONLY
    control: float | None = None
    control_name: str | None = None


def clearly_better(score: Score, other: Score) -> bool:
    """Whether it leads by more than the doubt in the two, taken from the facing halves of their intervals."""
    high, low = (score, other) if score.direction == "higher" else (other, score)
    return bool(high.value - low.value > np.hypot(high.value - high.interval[0], low.interval[1] - low.value))


def bootstrap(
    rows: ArrayLike,
    statistic: Callable[[Floats], float],
    direction: Direction,
    signature: str,
    *,
    seed: int = 0,
    chance: float | None = None,
) -> Score:
    """`statistic` of the column sums of `rows` [N, C], with a percentile interval over resampled rows."""
    table = np.asarray(rows, dtype=np.float64)
    count = len(table)
    if not count:
        raise InputError("there is nothing to score")
    random = np.random.default_rng(seed)
    resampled = [
        statistic(np.bincount(random.integers(count, size=count), minlength=count) @ table)
        for _ in range(RESAMPLES)
    ]
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    signature = f"{signature}|bootstrap:{RESAMPLES}|seed:{seed}"
    return Score(float(statistic(table.sum(0))), (low, high), count, direction, signature, chance)


def mean(
    values: ArrayLike, direction: Direction, signature: str, *, seed: int = 0, chance: float | None = None
) -> Score:
    """The mean of numbers, or the share of true values.

    Resampling sees no doubt in a share of 0 or 1, so that gets the exact binomial interval.
    """
    rows = np.asarray(values)[:, None]
    score = bootstrap(rows, lambda sums: sums[0] / len(rows), direction, signature, seed=seed, chance=chance)
    if rows.dtype != bool or 0 < score.value < 1:
        return score
    return replace(score, interval=exact_interval(score.value, len(rows)))


def exact_interval(share: float, count: int) -> tuple[float, float]:
    """Clopper and Pearson's, for a `share` of 0 or 1."""
    reach = 0.025 ** (1 / count)
    return (reach, 1.0) if share else (0.0, 1 - reach)


def ratio(rows: ArrayLike, signature: str, seed: int) -> Score:
    """The share of hits in all tries, from each item's (hits, tries). Items are resampled whole."""
    return bootstrap(rows, lambda sums: sums[0] / max(sums[1], 1), "higher", signature, seed=seed)


def median_ratio(values: ArrayLike, references: ArrayLike, signature: str, *, seed: int = 0) -> Score:
    """The median of `values` over that of `references`. Each set is resampled on its own."""
    random = np.random.default_rng(seed)
    sets = [np.asarray(one, dtype=np.float64) for one in (values, references)]
    above, below = ([np.median(random.choice(one, len(one))) for _ in range(RESAMPLES)] for one in sets)
    low, high = np.percentile(np.divide(above, below), [2.5, 97.5]).tolist()
    value = float(np.median(sets[0]) / np.median(sets[1]))
    return Score(value, (low, high), len(sets[0]), "lower", f"{signature}|bootstrap:{RESAMPLES}|seed:{seed}")
