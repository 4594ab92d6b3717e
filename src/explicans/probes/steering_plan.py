"""Which dimensions take a code from one cluster to the other, and in what order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from explicans.metrics.latent.screening import Codes, Integers
from explicans.metrics.score import Floats
from explicans.probes.separation import ClusterCodes, Node, descent
from explicans.text.result_base import Result

_MARGIN = 1.5  # standard deviations
_NARROW = 32  # up to this many dimensions move one a step
_STRIDES = 12  # steps across a wider block


@dataclass(frozen=True)
class Move(Result):
    """`dimension` is set to `value`, across `threshold`; that is None for a move that crosses none."""

    dimension: int
    threshold: float | None
    value: float


class TreeWalk:
    """The paper's walk, to the target's best leaf."""

    def __init__(self, tree: list[Node], sample: ClusterCodes) -> None:
        self._tree = tree
        sources, targets = (sample.codes[sample.labels == label] for label in (0, 1))
        routes = [descent(tree, code) for code in targets]
        # Laplace's estimate of purity, which prefers the larger of two pure leaves.
        purities = [(node.counts[1] + 1) / (sum(node.counts) + 2) for node in tree]
        self._route = max(routes, key=lambda route: purities[route[-1]])
        members = targets[[route == self._route for route in routes]]
        self._centre = centre = np.median(members, axis=0)
        margin = _MARGIN * sample.codes.std(0) * np.sign(centre - np.median(sources, axis=0))
        self._goal = (centre + margin).clip(members.min(0), members.max(0))  # and so within the leaf

    def nodes(self, code: Codes) -> list[int]:
        """From the code's leaf, up to the common ancestor and down to the target's leaf."""
        own = descent(self._tree, code)
        shared = sum(one == other for one, other in zip(own, self._route, strict=False))
        return own[shared:][::-1] + self._route[shared - 1 :]

    def steps(self, code: Codes) -> Iterator[list[Move]]:
        """Every node's dimension goes to the leaf's median and a margin beyond, away from the source.

        That mostly arrives, as in the paper, and leaves little of the sentence.
        """
        passed = (self._tree[at] for at in self.nodes(code))
        for at, threshold in {own.dimension: own.threshold for own in passed}.items():
            if at is not None and threshold is not None and code[at] != self._goal[at]:
                crosses = (code[at] > threshold) != (self._goal[at] > threshold)
                yield [Move(at, threshold if crosses else None, float(self._goal[at]))]

    def least_steps(self, code: Codes) -> Iterator[list[Move]]:
        """Only the thresholds that keep the code out of the leaf are crossed, as far as its median."""
        moved = set()  # the median lies inside the leaf, so one move meets every condition on its dimension
        for at, child in pairwise(self._route):
            node = self._tree[at]
            if node.dimension is None or node.threshold is None or node.dimension in moved:
                continue
            if (float(code[node.dimension]) > node.threshold) != (child == node.above):
                moved.add(node.dimension)
                yield [Move(node.dimension, node.threshold, float(self._centre[node.dimension]))]


class FurtherTrees:
    """A tree of one split for each dimension. The best go first, block by block, from those of `roles`."""

    def __init__(self, sample: ClusterCodes, blocks: dict[str, Integers], roles: list[str]) -> None:
        self._gains, self._thresholds, self._rises = _best_splits(sample.codes, sample.labels)
        parts = {name: np.intersect1d(inside, sample.live) for name, inside in blocks.items()}
        parts = {name: inside for name, inside in parts.items() if len(inside)}
        home = list(dict.fromkeys(role if role in blocks else "other" for role in roles))
        leading = [*home, "order"] if home else []
        others = [name for name in parts if name not in leading]
        others.sort(key=lambda name: -self._gains[parts[name]].mean())
        self._parts = [parts[name] for name in (*leading, *others) if name in parts] or [sample.live]
        self._own = [parts[name] for name in home if name in parts]
        self.own = np.concatenate([np.arange(0), *self._own])  # the steered roles' dimensions

    def steps(self, code: Codes, goal: Codes, own_only: bool) -> Iterator[list[Move]]:
        """Towards one sentence's values: an average of many fillers need not decode as any of them."""
        crosses = ((code > self._thresholds) != self._rises) & ((goal > self._thresholds) == self._rises)
        gaps = np.abs(goal - code)
        for part in self._own if own_only else self._parts:
            ranked = part[np.lexsort((-gaps[part], -self._gains[part], ~crosses[part]))]
            ranked = ranked[gaps[ranked] > 1e-6].tolist()
            stride = 1 if len(part) <= _NARROW else -(-len(part) // _STRIDES)
            for start in range(0, len(ranked), stride):
                yield [
                    Move(at, float(self._thresholds[at]) if crosses[at] else None, float(goal[at]))
                    for at in ranked[start : start + stride]
                ]


def _best_splits(codes: Codes, labels: Integers) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """By dimension: the best split's two recalls less 1, its threshold, and whether the target is above."""
    weights = np.where(labels == 1, -1 / labels.sum(), 1 / (1 - labels).sum())
    gains, thresholds = np.zeros(codes.shape[1]), np.zeros(codes.shape[1])
    for at, column in enumerate(codes.T):
        order = np.argsort(column)
        values = column[order].astype(np.float64)
        leads = np.cumsum(weights[order])[:-1] * (np.diff(values) > 0)  # source's share below, less target's
        best = np.abs(leads).argmax()
        gains[at], thresholds[at] = leads[best], values[best : best + 2].mean()
    return np.abs(gains).round(9), thresholds, gains > 0
