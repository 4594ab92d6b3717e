"""The corpus on a map, a point for each distinct sentence, and grouped by role content and by topic."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from explicans import probes
from explicans.explorer.tsne import block_scales, label_position, lay_out, place
from explicans.metrics.latent.factors import CONTENT_ROLES
from explicans.metrics.latent.screening import Codes
from explicans.metrics.score import Floats
from explicans.probes.cluster_membership import MIN_MEMBERS, TOPIC
from explicans.probes.corpus import commonest, heads_of
from explicans.text.words import fingerprint

_LABELLED = 20  # groups in one colouring: the page has 21 pairs of colour and shape

_Group = tuple[str, str, list[int]]  # its content in a cluster, its name, and its points


class Projection:
    """Finds sentences and codes on the map whose `points` are given."""

    def __init__(self, corpus: probes.EncodedCorpus, blocks: Mapping[str, slice], points: Floats) -> None:
        self._corpus, self._points, self._scales = corpus, points, block_scales(corpus.codes, blocks)
        self._lengths = np.linalg.norm(corpus.codes[corpus.distinct] * self._scales, axis=1).clip(1e-12)
        self._point_of = {
            fingerprint(corpus.texts[row]): at for at, row in enumerate(corpus.distinct.tolist())
        }

    def point_of(self, text: str) -> int | None:
        return self._point_of.get(fingerprint(text))

    def place(self, codes: Codes) -> list[list[float]]:
        unit = codes * self._scales / np.linalg.norm(codes * self._scales, axis=1, keepdims=True).clip(1e-12)
        cosines = ((unit * self._scales) @ self._corpus.codes.T)[:, self._corpus.distinct] / self._lengths
        return list(place(cosines, self._points).round(4).tolist())


def chart_of(
    corpus: probes.EncodedCorpus,
    blocks: Mapping[str, slice],
    topics: probes.Topics | None,
    report: Callable[[int, int], None],
) -> dict[str, Any]:
    """What the page draws."""
    points = lay_out(corpus.codes[corpus.distinct] * block_scales(corpus.codes, blocks), report)

    def group(rank: int, content: str, name: str, members: list[int]) -> dict[str, Any]:
        spot = label_position(points[members], points) if rank < _LABELLED else None
        label = None if spot is None else spot.round(4).tolist()
        return {"content": content, "name": name, "members": members, "label": label}

    colourings = {role: _by_head(corpus, role) for role in CONTENT_ROLES} | {TOPIC: _by_topic(corpus, topics)}
    return {
        "texts": [corpus.texts[row] for row in corpus.distinct],
        "points": points.round(4).tolist(),
        "colourings": {
            name: [group(rank, *one) for rank, one in enumerate(groups)]
            for name, groups in colourings.items()
            if groups
        },
    }


def _by_head(corpus: probes.EncodedCorpus, role: str) -> list[_Group]:
    heads, rows = heads_of(corpus, role), corpus.distinct.tolist()
    members = commonest(((at, heads[row]) for at, row in enumerate(rows) if row in heads), MIN_MEMBERS)
    ranked = sorted(members, key=lambda head: (-len(members[head]), head))
    return [(head, head, members[head]) for head in ranked]


def _by_topic(corpus: probes.EncodedCorpus, topics: probes.Topics | None) -> list[_Group]:
    if not topics:
        return []
    labels = topics.labels[corpus.distinct]
    return [
        (str(topic), ", ".join(theme[:2]), points)
        for topic, theme in enumerate(topics.themes)
        if (points := np.flatnonzero(labels == topic).tolist())
    ]
