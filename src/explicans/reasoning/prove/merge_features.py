"""What a scorer is told of a merge: how each part stands to the other parts, and to the other leaves."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explicans.reasoning.prove.fact_similarities import PAIR_FEATURES, SENTENCE_FEATURES, Floats, Pool
from explicans.reasoning.prove.trellis import Ints

Flags = NDArray[np.bool_]

LEAF_FEATURES = SENTENCE_FEATURES + PAIR_FEATURES
PART_FEATURES = 36


class Parts(NamedTuple):
    """A row for each part of each merge, over N leaves."""

    merge: Ints  # [R]
    own: Flags  # [R, N] the part's leaves
    beside: Flags  # [R, N] those of the merge's other parts
    features: Floats  # [R, PART_FEATURES]
    leaves: Floats  # [N, LEAF_FEATURES]
    pairs: Floats  # [N, N, PAIR_FEATURES]


def describe(pool: Pool, units: Flags, choices: Ints) -> Parts:
    """`units` [U, N] holds the leaves of each subtree so far, and `choices` [M, 3] are bit masks of units."""
    merges = ((choices[..., None] >> np.arange(len(units))) & 1) @ units > 0  # [M, 3, N]
    merge, part = merges.sum(-1).nonzero()
    own = merges[merge, part]
    beside = (merges.sum(1) > 0)[merge] & ~own
    rest = ~(own | beside)
    sizes = [*(1 / (1 + flags.sum(1)) for flags in (own, beside, rest)), np.log1p(rest.sum(1))]
    overlaps = _overlaps(pool, *(flags.astype(np.float32) for flags in (own, beside, rest)))
    features = np.column_stack([*overlaps, *sizes, merges[merge, 2].any(1)]).astype(np.float32)
    pairs = pool.pair_features()
    leaves = np.column_stack([pool.sentence_features(), pairs[:, 0]])[1:]
    return Parts(merge, own, beside, features, leaves, pairs[1:, 1:])


def _overlaps(pool: Pool, own: Floats, beside: Floats, rest: Floats) -> list[NDArray[Any]]:
    has, asked, rarity = pool.has[1:], pool.has[0] > 0, pool.rarity
    uses, met, needed = own @ has, beside @ has, rest @ has  # [R, W]
    # A term of the part is of 16 sorts: twice in it or once, in the other parts or not, and so on.
    rows, terms = uses.nonzero()
    sorts = (8 * (uses > 1) + 4 * (met > 0) + 2 * (needed > 0) + asked)[rows, terms]
    weights = np.bincount(16 * rows + sorts, rarity[terms], 16 * len(own)).reshape(-1, 16)

    def kept(inside: Floats, outside: Floats) -> Floats:
        """Terms that a conclusion would keep: those not used up in linking its own premises."""
        return np.asarray((inside == 1) | ((inside > 0) & ((outside > 0) | asked)), np.float32)

    mine, theirs = kept(uses, met + needed) * rarity, kept(met, uses + needed)
    size, shared = mine.sum(1).clip(1e-6), (mine * theirs).sum(1)
    late, other_late = own @ pool.late[1:], beside @ pool.late[1:]
    sides = product((uses > late, late > 0), (met > other_late, other_late > 0))
    order = np.argsort(pool.rank[0])[len(asked) - asked.sum() :]
    return [
        np.sqrt(weights),
        *(np.sqrt((one & other) @ rarity) for one, other in sides),
        *(np.log1p(size), shared / size, shared / (theirs @ rarity).clip(1e-6), mine @ asked / size),
        ((uses + met > 0) & asked) @ rarity / max(rarity @ asked, 1e-6),
        (mine * (1 - theirs) * ~asked * (beside @ pool.near[1:]).clip(max=1)).sum(1),
        # Where in the hypothesis the terms stand, and in how many runs: a subtree tends to give one clause.
        *(np.sqrt(mine @ side[0]) for side in (pool.late, *pool.ends)),
        *(np.diff(counts[:, order] > 0).sum(1) / 2 for counts in (uses, uses + met)),
    ]
