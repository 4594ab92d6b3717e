"""The labellings that get scored: the true one, shuffles of it, and halves of it, each split in two folds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explicans.metrics.latent.screening import UNSCORED, Integers
from explicans.text.errors import InputError


class Fold(NamedTuple):
    """Rows in order of their value, which counts from 0. Every value has two rows or more."""

    rows: Integers
    values: Integers


Folds = tuple[Fold, Fold]


@dataclass(frozen=True)
class Draw:
    labels: Integers  # [K, N]
    folds: list[Folds]  # for each factor; a row is on the same side for all of them


def draw(labels: Integers, random: np.random.Generator, halve: Callable[[], Integers] | None = None) -> Draw:
    """`halve` gives each row a side, and only side 0 is then scored."""
    for _ in range(100):
        kept = np.where(halve() == 0, labels, UNSCORED) if halve else labels
        side = sides(kept, random)
        folds = [_folds(factor, side) for factor in kept]
        if all(first.values.any() for first, _ in folds):
            return Draw(kept, folds)
    raise InputError("the factors' values are too rare to split into training and test rows; give more codes")


def shuffled(labels: Integers, random: np.random.Generator) -> Integers:
    """One permutation for all factors, to keep their correlations. Unscored rows stay unscored."""
    permutation = random.permutation(labels.shape[1])
    result = labels.copy()
    for factor, target in zip(labels, result, strict=True):
        scored = factor != UNSCORED
        source = permutation[scored]
        # Following each cycle on to its next scored row gives a uniform permutation of those rows.
        while (outside := ~scored[source]).any():
            source[outside] = permutation[source[outside]]
        target[scored] = factor[source]
    return result


def sides(labels: Integers, random: np.random.Generator) -> Integers:
    """0 or 1 for each row. Values are evened out from the rarest up (Sechidis et al., 2011)."""
    groups = [np.flatnonzero(factor == value) for factor in labels for value in range(factor.max() + 1)]
    side = np.full(labels.shape[1], UNSCORED, np.intp)
    for rows in sorted(groups, key=len):
        free = random.permutation(rows[side[rows] == UNSCORED])
        wanted = (len(rows) + random.integers(2)) // 2 - np.count_nonzero(side[rows] == 0)
        side[free] = np.arange(len(free)) >= wanted
    return side


def _folds(factor: Integers, side: Integers) -> Folds:
    members = [[np.flatnonzero((factor == v) & (side == s)) for s in (0, 1)] for v in range(factor.max() + 1)]
    usable = [pair for pair in members if min(map(len, pair)) >= 2]

    def fold(groups: list[Integers]) -> Fold:
        values = np.repeat(np.arange(len(groups)), [len(rows) for rows in groups] or 0)
        return Fold(np.concatenate([np.arange(0), *groups]), values)

    return fold([first for first, _ in usable]), fold([second for _, second in usable])
