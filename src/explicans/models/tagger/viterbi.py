"""The best valid BIO sequence: an I- tag follows only its own role's B- or I-, and the predicate is the V."""

import numpy as np
from numpy.typing import NDArray

from explicans.models.tagger.network import TAGS

_IDS = {tag: index for index, tag in enumerate(TAGS)}
_BEGIN_V = _IDS["B-V"]
_INSIDE = np.arange(2, len(TAGS), 2)
_CORE = {f"B-ARG{number}" for number in range(6)}


def best_frames(scores: NDArray[np.float32], predicates: list[int], lengths: list[int]) -> list[list[str]]:
    """As `best_tags`, but no core role begins twice.

    One that does must begin either no later than its first place, or after it. Both are searched and the
    better is kept, until no role repeats.
    """
    scores, paths = scores.copy(), best_tags(scores, predicates, lengths)
    while repeats := [(frame, at) for frame, tags in enumerate(paths) if (at := _repeated(tags)) is not None]:
        rows = [frame for frame, _ in repeats for _ in range(2)]
        split = scores[rows]
        for number, (frame, at) in enumerate(repeats):
            tag = _IDS[paths[frame][at]]
            split[2 * number, at + 1 :, tag] = split[2 * number + 1, : at + 1, tag] = -np.inf
        found = best_tags(split, [predicates[row] for row in rows], [lengths[row] for row in rows])
        totals = [
            table[np.arange(len(tags)), [_IDS[tag] for tag in tags]].sum()
            for table, tags in zip(split, found, strict=True)
        ]
        for number, (frame, _) in enumerate(repeats):
            better = 2 * number + int(totals[2 * number + 1] > totals[2 * number])
            scores[frame], paths[frame] = split[better], found[better]
    return paths


def _repeated(tags: list[str]) -> int | None:
    return next((at for at, tag in enumerate(tags) if tag in _CORE and tag in tags[at + 1 :]), None)


def best_tags(scores: NDArray[np.float32], predicates: list[int], lengths: list[int]) -> list[list[str]]:
    """`scores` [F, W, tags] are logits or log-probabilities; the two differ by a constant for each word."""
    frames = np.arange(len(scores))
    totals = scores.copy()  # becomes the best score of a valid path that ends in each tag at each word
    totals[:, :, _BEGIN_V] = totals[frames, predicates] = -np.inf
    totals[frames, predicates, _BEGIN_V] = 0
    totals[:, 0, _INSIDE] = -np.inf
    for word in range(1, totals.shape[1]):
        before = totals[:, word - 1]
        reached = np.repeat(before.max(1, keepdims=True), len(TAGS), axis=1)
        reached[:, _INSIDE] = np.maximum(before[:, _INSIDE - 1], before[:, _INSIDE])
        totals[:, word] += reached
    return [_walk_back(totals[frame, :length]) for frame, length in enumerate(lengths)]


def _walk_back(totals: NDArray[np.float32]) -> list[str]:
    path = [0]
    for word in totals[::-1]:
        after = path[-1]
        inside = after > 0 and after % 2 == 0
        path.append(after - int(word[after - 1] >= word[after]) if inside else int(word.argmax()))
    return [TAGS[tag] for tag in path[:0:-1]]
