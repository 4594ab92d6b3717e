"""Whether two models differ on the same sentences, and Holm's correction for asking that many times.

Every test is two-sided. It speaks of these two models on such sentences, and not of another training seed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from explicans.metrics.score import RESAMPLES

Method = Literal["sign flips", "sign test", "halves"]

_STEPS = 840  # in the largest difference; a multiple of 1 to 8, so that shares of a few cases stay exact


@dataclass(frozen=True)
class Difference:
    """The first model's score less the second's. Neither its 95% `interval` nor `p` is corrected."""

    value: float
    interval: tuple[float, float]
    p: float
    n: int
    method: Method


def sign_flip_p(differences: ArrayLike) -> float:
    """The share of all ways to swap the models, case by case, that gives a total at least as far from zero.

    This is Fisher's randomisation test, and on right-or-wrong answers McNemar's exact test. The ways are
    counted and not sampled, since a correction for hundreds of tests needs p far below 1 / RESAMPLES.
    """
    given = np.asarray(differences, np.float64)
    if (largest := np.abs(given).max(initial=0)) < 1e-9:
        return 1.0
    steps = np.rint(given / largest * _STEPS).astype(np.int64)
    steps = steps[steps != 0] // np.gcd.reduce(steps)
    chances = np.zeros(np.abs(steps).sum() + 1)  # of each total of the positive differences
    chances[0], reach = 1, 1
    for step in np.sort(np.abs(steps)).tolist():
        chances[:reach] /= 2
        chances[step : step + reach] += chances[:reach].copy()
        reach += step
    nearer_end = min(steps[steps > 0].sum(), -steps[steps < 0].sum())
    return float(min(1, 2 * chances[: nearer_end + 1].sum()))


def of_cases(first: ArrayLike, second: ArrayLike, seed: int = 0, *, median: bool = False) -> Difference:
    """For scores that are the mean, or the median, of one value a case. The interval resamples the cases."""
    one, other = np.asarray(first, np.float64), np.asarray(second, np.float64)
    centre, gaps = np.median if median else np.mean, one - other
    rows = np.random.default_rng(seed).integers(len(gaps), size=(RESAMPLES, len(gaps)))
    low, high = np.percentile(centre(one[rows], axis=1) - centre(other[rows], axis=1), [2.5, 97.5]).tolist()
    value = float(centre(one) - centre(other))
    if median:
        return Difference(value, (low, high), sign_flip_p(np.sign(gaps)), len(gaps), "sign test")
    if not np.ptp(gaps):  # resampling sees no doubt, but this share of cases could differ and go unseen
        unseen = 1 - 0.025 ** (1 / len(gaps))
        low, high = value - unseen * (1 + value), value + unseen * (1 - value)
    return Difference(value, (low, high), sign_flip_p(gaps), len(gaps), "sign flips")


def of_halves(value: float, halves: ArrayLike, n: int) -> Difference:
    """For scores that fit something to `n` sentences, and so have no value for each.

    `halves` is the same difference on random halves of them, each shared by both models. Halves vary as
    whole new samples would, so their deviation is the standard error itself, and is not divided by their
    number (compare Nadeau and Bengio, 2003). A fitted score also moves with the number of sentences, so the
    lead that is tested is the smaller of the whole's and the halves' mean.
    """
    from scipy.stats import t

    gaps = np.asarray(halves, np.float64)
    error, freedom = max(float(gaps.std(ddof=1)), 1 / n), len(gaps) - 1  # never under one sentence's worth
    low, high = sorted((value, float(gaps.mean())))
    lead, margin = max(low, -high, 0), float(t.ppf(0.975, freedom)) * error
    interval = max(low - margin, -1.0), min(high + margin, 1.0)
    return Difference(value, interval, float(2 * t.sf(lead / error, freedom)), n, "halves")


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm (1979). Accept those under a level, and the chance that any of them is false is under it too."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(p, 1.0) for p in corrected.tolist()]
