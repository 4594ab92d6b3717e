"""The corpus as the explorer knows it: encoded, laid out on a map, and grouped by role content and topic."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from explicans import probes
from explicans.explorer.layout import block_scales, label_position, lay_out, place
from explicans.metrics.latent.factors import CONTENT_ROLES
from explicans.metrics.latent.screening import Codes
from explicans.probes.clusters import MIN_MEMBERS, TOPIC
from explicans.probes.corpus import commonest, heads_of
from explicans.text.errors import InputError
from explicans.text.words import fingerprint

_LABELLED = 20  # groups in one colouring: the page has 21 pairs of colour and shape


class Projection:
    """The corpus in two dimensions, a point for each distinct sentence. `chart` is what the page draws."""

    def __init__(self, corpus: probes.EncodedCorpus, blocks: Mapping[str, slice]) -> None:
        self.corpus, self.topics = corpus, None
        with suppress(InputError):  # too few sentences for topics; the map does without
            self.topics = probes.topics(corpus)
        rows = corpus.distinct
        self._scales = block_scales(corpus.codes, blocks)
        balanced = corpus.codes[rows] * self._scales
        self._lengths, self._points = np.linalg.norm(balanced, axis=1).clip(1e-12), lay_out(balanced)
        self._point_of = {fingerprint(corpus.texts[row]): at for at, row in enumerate(rows.tolist())}
        colourings = {role: self._by_head(role) for role in CONTENT_ROLES} | {TOPIC: self._by_topic()}
        self.chart = {
            "texts": [corpus.texts[row] for row in rows],
            "points": self._points.round(4).tolist(),
            "colourings": {name: groups for name, groups in colourings.items() if groups},
        }

    @staticmethod
    def of(parts: Sequence[probes.EncodedCorpus], blocks: Mapping[str, slice]) -> "Projection":
        sentences = [sentence for part in parts for sentence in part.sentences]
        corpus = probes.EncodedCorpus(sentences, np.concatenate([part.codes for part in parts]))
        corpus.texts = [text for part in parts for text in part.texts]  # as written, not as tagged
        return Projection(corpus, blocks)

    def point_of(self, text: str) -> int | None:
        return self._point_of.get(fingerprint(text))

    def place(self, codes: Codes) -> list[list[float]]:
        unit = codes * self._scales / np.linalg.norm(codes * self._scales, axis=1, keepdims=True).clip(1e-12)
        cosines = ((unit * self._scales) @ self.corpus.codes.T)[:, self.corpus.distinct] / self._lengths
        return list(place(cosines, self._points).round(4).tolist())

    def _by_head(self, role: str) -> list[dict[str, Any]]:
        heads, rows = heads_of(self.corpus, role), self.corpus.distinct.tolist()
        members = commonest(((at, heads[row]) for at, row in enumerate(rows) if row in heads), MIN_MEMBERS)
        ranked = sorted(members, key=lambda head: (-len(members[head]), head))
        return [self._group(head, head, members[head], rank) for rank, head in enumerate(ranked)]

    def _by_topic(self) -> list[dict[str, Any]]:
        if not self.topics:
            return []
        labels = self.topics.labels[self.corpus.distinct]
        return [
            self._group(str(topic), ", ".join(theme[:2]), points, topic)
            for topic, theme in enumerate(self.topics.themes)
            if (points := np.flatnonzero(labels == topic).tolist())
        ]

    def _group(self, content: str, name: str, points: list[int], rank: int) -> dict[str, Any]:
        spot = label_position(self._points[points], self._points) if rank < _LABELLED else None
        label = None if spot is None else spot.round(4).tolist()
        return {"content": content, "name": name, "members": points, "label": label}
