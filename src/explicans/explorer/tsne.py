"""Codes to points in the square from -1 to 1, by their cosines."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from types import FrameType

import numpy as np

from explicans.metrics.latent.screening import Codes
from explicans.metrics.score import Floats

_COMPONENTS = 100
_LEAST_FOR_TSNE = 30
_STEPS = 500
_ANCHORS = 5
_ISLAND = 0.15  # anchors further than this from the closest are ignored, or a point would land in a gap
_CROWD = 0.08
_LEAST_AT_LABEL, _SHARE_AT_LABEL = 3, 0.35  # of the points within _CROWD


def block_scales(codes: Codes, blocks: Mapping[str, slice]) -> Codes:
    """A factor for each dimension that gives every block one variance. A long span would drown the verb."""
    scales, variances = np.ones(codes.shape[1], np.float32), codes.var(0)
    for inside in blocks.values():
        # The floor keeps a block that the corpus hardly uses from being blown up into noise.
        scales[inside] = max(variances[inside].sum(), 0.1 * variances.sum() / len(blocks), 1e-12) ** -0.5
    return scales


def lay_out(codes: Codes, report: Callable[[int, int], None] = lambda *_: None) -> Floats:
    """[N, 2]: t-SNE of the leading principal components, or the first two of them for a few codes.

    `report` is told of each step and the number of them, and may raise to stop the work.
    """
    from sklearn.manifold import TSNE
    from sklearn.utils.extmath import randomized_svd

    centred = codes / np.linalg.norm(codes, axis=1, keepdims=True).clip(1e-12)
    centred -= centred.mean(0)
    if np.abs(centred).max() < 1e-6:
        return np.zeros((len(codes), 2))
    left, sizes, _ = randomized_svd(centred, min(_COMPONENTS, *centred.shape), random_state=0)
    points = np.pad(left * sizes, ((0, 0), (0, 1)))
    if len(codes) >= _LEAST_FOR_TSNE:
        tsne = TSNE(perplexity=min(30, len(codes) // 4), max_iter=_STEPS, random_state=0)
        with _each_step(lambda step: report(step, _STEPS)):
            points = tsne.fit_transform(points)
    points = points[:, :2].astype(np.float64)
    points -= (points.max(0) + points.min(0)) / 2
    return np.asarray(points / np.abs(points).max())


@contextmanager
def _each_step(act: Callable[[int], None]) -> Iterator[None]:
    """scikit-learn's t-SNE takes no callback, so this thread's calls of its objective are watched."""
    steps, before = count(), sys.getprofile()

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code.co_name.startswith("_kl_divergence"):
            act(next(steps))

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)


def place(cosines: Codes, points: Floats) -> Floats:
    """[M, 2] for new codes, from their `cosines` [M, N] with the codes at `points`: among the closest."""
    closest = np.argsort(-cosines, axis=1, kind="stable")[:, :_ANCHORS]
    anchors = points[closest]
    weights = (1 - np.take_along_axis(cosines, closest, 1).astype(np.float64)).clip(1e-6) ** -2.0
    weights *= np.linalg.norm(anchors - anchors[:, :1], axis=2) <= _ISLAND
    return np.asarray((weights[..., None] * anchors).sum(1) / weights.sum(1, keepdims=True))


def label_position(group: Floats, points: Floats) -> Floats | None:
    """Where a group's label goes: the spot that is most its own, if it holds enough of any."""
    from scipy.spatial import KDTree

    candidates, tree = group[:: -(-len(group) // 200)], KDTree(group)
    counts = tree.query_ball_point(candidates, _CROWD, return_length=True)
    shares = counts / KDTree(points).query_ball_point(candidates, _CROWD, return_length=True)
    best = (counts * shares).argmax()
    if counts[best] < _LEAST_AT_LABEL or shares[best] < _SHARE_AT_LABEL:
        return None
    return np.asarray(group[tree.query_ball_point(candidates[best], _CROWD)].mean(0))


def plane(codes: Codes, gap: Codes, track: Codes) -> tuple[Floats, Floats]:
    """`codes` and `track` under one linear map: along `gap`, and the codes' widest way across it."""
    from sklearn.utils.extmath import randomized_svd

    along, centred = gap / max(float(np.linalg.norm(gap)), 1e-12), codes - codes.mean(0)
    *_, (across,) = randomized_svd(centred - np.outer(centred @ along, along), 1, random_state=0)
    axes = np.c_[along, across]
    points = np.r_[codes @ axes, track @ axes].astype(np.float64)
    points -= (points.max(0) + points.min(0)) / 2
    points /= np.abs(points).max(0).clip(1e-6)
    return points[: len(codes)], points[len(codes) :]
