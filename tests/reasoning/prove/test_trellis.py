from itertools import combinations

import numpy as np
import pytest

from explicans.reasoning.prove.trellis import trellis


def every_tree(parts):
    """Bottom up and by brute force: each tree as its set of merges."""
    if len(parts) == 1:
        return {frozenset()}
    merges = [
        *combinations(parts, 2),
        *(m for m in combinations(parts, 3) if min(map(int.bit_count, m)) == 1),
    ]
    return {
        rest | {frozenset(merge)}
        for merge in merges
        for rest in every_tree([*(part for part in parts if part not in merge), sum(merge)])
    }


@pytest.mark.parametrize("size", [2, 3, 5])
def test_the_best_tree_and_the_marginals_are_those_of_brute_force(size):
    trees = trellis(size)
    rows = {frozenset(merge) - {0}: row for row, merge in enumerate(trees.merges.tolist())}
    scores = np.random.default_rng(size).normal(size=len(trees.merges))
    every = [sorted(rows[merge] for merge in tree) for tree in every_tree([1 << at for at in range(size)])]
    weights = np.exp([scores[tree].sum() for tree in every])
    expected = np.zeros(len(scores))
    for tree, weight in zip(every, weights / weights.sum(), strict=True):
        expected[tree] += weight
    marginals, log_z = trees.marginals(scores)
    assert sorted(trees.best(scores)) == every[weights.argmax()]
    assert (marginals, log_z) == (pytest.approx(expected), pytest.approx(np.log(weights.sum())))
