"""Whether a classifier is right as often as it says (Guo et al., 2017)."""

import numpy as np
from numpy.typing import ArrayLike

from explicans.metrics.score import Score, bootstrap

_BINS = 10


def calibration_error(confidence: ArrayLike, right: ArrayLike, seed: int = 0) -> Score:
    """The gap between confidence and accuracy in each of ten equal bins, weighted by its share of rows."""
    sure = np.asarray(confidence, float)
    bins = np.eye(_BINS)[np.minimum((sure * _BINS).astype(int), _BINS - 1)]
    rows = np.c_[bins * (np.asarray(right) - sure)[:, None], np.ones(len(sure))]
    return bootstrap(
        rows, lambda sums: np.abs(sums[:-1]).sum() / sums[-1], "lower", f"ece|bins:{_BINS}", seed=seed
    )
