import numpy as np
import pytest

from explicans.metrics.ranking import auc_score


def test_auc_counts_the_pairs_in_order_and_half_of_the_ties():
    score = auc_score(np.array([0.9, 0.4, 0.4, 0.1, 0.7]), np.array([True, True, False, False, False]), "")
    assert score.value == pytest.approx((3 + 1.5) / 6) and (score.n, score.chance) == (5, 0.5)
    assert score.interval[0] < score.value < score.interval[1]
