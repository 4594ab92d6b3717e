"""Scores for the spans of a pair as grounds, from a classifier's state at each word."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.text.labels import LABELS

LONGEST = 32  # words of a span


class Words(NamedTuple):
    states: Tensor  # [words, width]
    kinds: Tensor  # [words], each one of `KINDS`


KINDS = NEW, SHARED, GRAMMAR, MARK = range(4)


class Spans(NamedTuple):
    bounds: Tensor  # [spans, 2], the first word and the last
    vectors: Tensor  # [spans, size]
    words: Tensor  # [words, width], of unit length

    def find(self, bounds: Tensor) -> Tensor:
        return (self.bounds == bounds[:, None]).all(-1).long().argmax(1)

    def overlap(self, chosen: Tensor) -> Tensor:
        """[chosen, spans]: whether the two share a word."""
        own = self.bounds[chosen]
        return (self.bounds[:, 0] <= own[:, 1:]) & (self.bounds[:, 1] >= own[:, :1])


class SpanScorer(nn.Module):
    """A span of the hypothesis is scored alone, and one of the premise as its partner."""

    def __init__(self, width: int, size: int, dropout: float) -> None:
        super().__init__()
        self.read = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, size))
        self.kind, self.place = nn.Embedding(len(KINDS), size), nn.Embedding(2 * len(LABELS), size)
        self.mix = nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Conv1d(size, 4 * size, 3, padding=1))
        self.length = nn.Embedding(LONGEST, size)
        self.alone, self.partner = nn.Linear(size, 1), nn.Linear(size, size + 1)
        self.near, self.exclusive = nn.Linear(size, 3), nn.Linear(2 * size, 1)
        for table in (self.kind, self.place, self.length):
            nn.init.normal_(table.weight, std=0.1)

    def spans(self, words: Words, label: int, side: int) -> Spans:
        x = self.read(words.states) + self.kind(words.kinds) + self.place.weight[2 * label + side]
        first, last, inside, each = self.mix(x.T).T.chunk(4, -1)
        at, usable = torch.arange(len(x), device=x.device), words.kinds != MARK
        usable |= ~usable.any()
        gaps = at - at[:, None]
        bounds = ((gaps >= 0) & (gaps < LONGEST) & usable & usable[:, None]).nonzero()
        start, end = bounds.T
        mean = _sums(inside, bounds) / (end - start + 1)[:, None]
        summed = first[start] + last[end] + mean + 0.2 * _sums(each, bounds) + self.length(end - start)
        return Spans(bounds, F.gelu(summed), F.normalize(words.states, dim=-1))

    def scores(self, hypothesis: Spans) -> Tensor:
        """[spans], as log odds against there being no further ground."""
        scores: Tensor = self.alone(hypothesis.vectors)[:, 0]
        return scores

    def partners(self, premise: Spans, hypothesis: Spans, chosen: Tensor) -> Tensor:
        """[chosen, spans of the premise]. Likeness counts at a span's two ends and throughout it."""
        claimed, bounds = hypothesis.vectors[chosen], hypothesis.bounds[chosen]
        at = torch.arange(len(hypothesis.words), device=chosen.device)
        inside = (bounds[:, :1] <= at) & (at <= bounds[:, 1:])
        cosines = hypothesis.words @ premise.words.T
        nearest = cosines.masked_fill(~inside[..., None], -1).amax(1)  # [chosen, words of the premise]
        start, end = premise.bounds.T
        likeness = [
            cosines[bounds[:, 0]][:, start],
            cosines[bounds[:, 1]][:, end],
            _sums(nearest.T, premise.bounds).T / (end - start + 1),
        ]
        keys = self.partner(premise.vectors)
        fit: Tensor = claimed @ keys[:, 1:].T / claimed.shape[1] ** 0.5 + keys[:, 0]
        fit += 5 * (torch.stack(likeness, -1) * self.near(claimed)[:, None]).sum(-1)
        return fit

    def excludes(self, given: Tensor, claimed: Tensor) -> Tensor:
        """The log odds that two clashing spans cannot both hold, rather than merely differ."""
        odds: Tensor = self.exclusive(torch.cat([given + claimed, given * claimed], -1))[..., 0]
        return odds


def _sums(values: Tensor, bounds: Tensor) -> Tensor:
    totals = F.pad(values.cumsum(0), (0, 0, 1, 0))
    return totals[bounds[:, 1] + 1] - totals[bounds[:, 0]]
