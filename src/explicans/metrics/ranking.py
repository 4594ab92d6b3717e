"""How well scores put the true items above the false ones."""

import numpy as np
from numpy.typing import NDArray

from explicans.metrics.latent.readout import auc
from explicans.metrics.score import RESAMPLES, Floats, Score, bootstrap


def auc_score(scores: Floats, positive: NDArray[np.bool_], signature: str, seed: int = 0) -> Score:
    """The area under the ROC curve. Each class is resampled on its own, so that neither can vanish."""
    random, classes = np.random.default_rng(seed), [np.flatnonzero(own) for own in (positive, ~positive)]
    draws = (np.concatenate([random.choice(own, len(own)) for own in classes]) for _ in range(RESAMPLES))
    low, high = np.percentile([auc(scores[rows], positive[rows]) for rows in draws], [2.5, 97.5]).tolist()
    signature = f"{signature}|bootstrap:{RESAMPLES}|seed:{seed}"
    return Score(auc(scores, positive), (low, high), len(scores), "higher", signature, 0.5)


def spearman(found: Floats, gold: Floats, signature: str, seed: int = 0) -> Score:
    """The correlation of the two rankings, with ties at their mean rank. It is 0 where either is constant."""
    from scipy.stats import rankdata

    def correlation(sums: Floats) -> float:
        count, x, y, xx, yy, xy = sums
        spread = (count * xx - x * x) * (count * yy - y * y)
        return float((count * xy - x * y) / np.sqrt(spread)) if spread > 0 else 0.0

    x, y = rankdata(found), rankdata(gold)
    rows = np.stack([np.ones_like(x), x, y, x * x, y * y, x * y], axis=1)
    return bootstrap(rows, correlation, "higher", signature, seed=seed, chance=0.0)


def spearman_terms(found: Floats, gold: Floats) -> Floats:
    """Each item's part in `spearman`, whose mean is that: 1 - (x - y)^2 / 2 of its standardised ranks."""
    from scipy.stats import rankdata, zscore

    if not np.ptp(found) or not np.ptp(gold):
        return np.zeros(len(found))
    return np.asarray(1 - (zscore(rankdata(found)) - zscore(rankdata(gold))) ** 2 / 2)
