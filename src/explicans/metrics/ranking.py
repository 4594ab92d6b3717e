"""How well scores put the true items above the false ones."""

import numpy as np
from numpy.typing import NDArray

from explicans.metrics.latent.readout import auc
from explicans.metrics.score import RESAMPLES, Floats, Score


def auc_score(scores: Floats, positive: NDArray[np.bool_], signature: str, seed: int = 0) -> Score:
    """The area under the ROC curve. Each class is resampled on its own, so that neither can vanish."""
    random, classes = np.random.default_rng(seed), [np.flatnonzero(own) for own in (positive, ~positive)]
    draws = (np.concatenate([random.choice(own, len(own)) for own in classes]) for _ in range(RESAMPLES))
    low, high = np.percentile([auc(scores[rows], positive[rows]) for rows in draws], [2.5, 97.5]).tolist()
    signature = f"{signature}|bootstrap:{RESAMPLES}|seed:{seed}"
    return Score(auc(scores, positive), (low, high), len(scores), "higher", signature, 0.5)
