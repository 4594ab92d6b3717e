"""Every tree over a few leaves at once, by dynamic programming over their subsets.

A subset is a bit mask. A merge joins two or three subsets, and a tree's score is the sum of its merges'.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Scores = NDArray[np.floating]


class Trellis(NamedTuple):
    merges: Ints  # [M, 3] the parts in falling order; the third is 0 in a merge of two
    levels: list[tuple[Ints, Ints]]  # by rising size: the subsets [P], and each one's merges [P, K]
    size: int

    def marginals(self, scores: Scores) -> tuple[Scores, float]:
        """Each merge's probability of being in the tree, and the log of the sum over trees of exp(score)."""
        inside, choices = np.zeros(1 << self.size), []
        for subsets, merges in self.levels:
            totals = scores[merges] + inside[self.merges[merges]].sum(-1)
            inside[subsets] = np.logaddexp.reduce(totals, 1)
            choices.append(np.exp(totals - inside[subsets, None]))
        reached, chances = np.zeros_like(inside), np.zeros(len(scores))
        reached[-1] = 1
        for (subsets, merges), choice in zip(reversed(self.levels), reversed(choices), strict=True):
            chances[merges] = reached[subsets, None] * choice
            reached += np.bincount(self.merges[merges].ravel(), chances[merges].repeat(3), len(reached))
        return chances, float(inside[-1])

    def best(self, scores: Scores) -> list[int]:
        """The merges of the tree with the highest score, each after those that it builds on."""
        value, choice = np.zeros(1 << self.size), dict[int, int]()
        for subsets, merges in self.levels:
            totals = scores[merges] + value[self.merges[merges]].sum(-1)
            value[subsets] = totals.max(1)
            choice |= dict(zip(subsets, merges[np.arange(len(subsets)), totals.argmax(1)], strict=True))

        def below(subset: int) -> Iterator[int]:
            if subset in choice:
                for part in self.merges[choice[subset]][::-1]:
                    yield from below(part)
                yield int(choice[subset])

        return list(below(len(value) - 1))


@cache
def trellis(size: int) -> Trellis:
    merges: list[tuple[int, int, int]] = []
    levels = []
    for count in range(2, size + 1):
        subsets, start = [mask for mask in range(1 << size) if mask.bit_count() == count], len(merges)
        merges += (merge for subset in subsets for merge in _merges(subset))
        levels.append((np.array(subsets), np.arange(start, len(merges)).reshape(len(subsets), -1)))
    return Trellis(np.array(merges, np.int64).reshape(-1, 3), levels, size)


def _merges(subset: int) -> Iterator[tuple[int, int, int]]:
    """Of three parts, one at least is a leaf. Other merges of three are rare in proofs, and many."""
    for first, rest in _halves(subset):
        yield first, rest, 0
        for second, third in _halves(rest):
            if any(part.bit_count() == 1 for part in (first, second, third)):
                yield first, second, third


def _halves(subset: int) -> Iterator[tuple[int, int]]:
    """Each way to cut it in two, the part with its highest bit first."""
    lower = part = subset ^ (1 << (subset.bit_length() - 1))
    while part:
        yield subset ^ part, part
        part = (part - 1) & lower
