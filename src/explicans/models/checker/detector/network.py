"""A verdict on each claim, and a chance of fault for each of its subwords."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.cached_deberta import Cache, CachedDeberta, Query
from explicans.backbones.nli import NLIClassifier
from explicans.models.checker.detector.recipe import DetectorRecipe
from explicans.nn.objective import Loss
from explicans.reasoning.query_batching import ENTAILMENT
from explicans.text.errors import ModelError, quoted
from explicans.text.labels import LABELS
from explicans.text.words import plain_quotes

_CACHED = 32  # chunks, at up to 15 MB each in half precision
_HIDDEN = 96
_CLAIM_LENGTH = 12  # subwords whose losses count as much as one verdict


class Asked(NamedTuple):
    chunks: tuple[str, ...]
    claim: str


class Labelled(NamedTuple):
    """Claims of which the weakest has one of the `allowed` labels: people label a text or a span."""

    claims: list[int]
    allowed: tuple[int, ...]


class Batch:
    """No tuple, so that nothing looks for tensors in it."""

    def __init__(self) -> None:
        self.asked: list[Asked] = []
        self.labelled: list[Labelled] = []
        self.wrong: list[Sequence[bool] | None] = []  # for each character of a claim, where it is known


class DetectorNetwork(nn.Module):
    def __init__(self, recipe: DetectorRecipe, device: torch.device) -> None:
        super().__init__()
        self.classifier = NLIClassifier.shared(recipe.classifier.name, device)
        if not self.classifier.deberta:
            raise ModelError(
                f"the detector needs a DeBERTa-v3 classifier, not {quoted(recipe.classifier.name, 200)}"
            )
        self.encoder = CachedDeberta(self.classifier.deberta, recipe.adapters.rank, recipe.adapters.lowest)
        width = self.classifier.width
        self.fault = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * width, _HIDDEN), nn.GELU())
        self.word, self.verdict = nn.Linear(_HIDDEN, 1), nn.Linear(_HIDDEN, len(LABELS))
        nn.init.zeros_(self.verdict.weight)
        nn.init.constant_(self.word.bias, -2.5)
        self._cache = lru_cache(_CACHED)(self._read)

    def logits(self, asked: Sequence[Asked]) -> tuple[Tensor, Sequence[Tensor]]:
        """[claims, 3] in the order of LABELS, and [subwords] for each claim, its two marks included."""
        rows = self.classifier.subwords([plain_quotes(own.claim) for own in asked])
        queries = [
            Query(list(map(self._cache, chunks)), [row for _, row in alike])
            for chunks, alike in groupby(zip(asked, rows, strict=True), lambda pair: pair[0].chunks)
        ]
        states, sizes = self.encoder(queries), list(map(len, rows))
        hidden = self.fault(torch.cat([states[2 * len(states) // 3 - 1], states[-1]], 1))
        firsts = torch.stack([own[0] for own in states[-1].split(sizes)])
        worst = torch.stack([own.amax(0) for own in hidden.split(sizes)])
        verdicts = self.encoder.frozen.logits(firsts)[:, self.classifier.order] + self.verdict(worst)
        return verdicts, self.word(hidden)[:, 0].split(sizes)

    def forward(self, batch: Batch, step: int | None) -> Loss:
        verdicts, words = self.logits(batch.asked)
        chances, costs = verdicts.log_softmax(1), []
        for claims, allowed in batch.labelled:
            weakest = claims[int(chances[claims, ENTAILMENT].argmin())]
            costs.append(-chances[weakest, list(allowed)].logsumexp(0))
        spans = verdicts.new_zeros(())
        for asked, logits, wrong in zip(batch.asked, words, batch.wrong, strict=True):
            if wrong is not None:
                places = self.classifier.subwords.places(asked.claim)
                target = logits.new_tensor([any(wrong[start:end]) for _, start, end in places])
                spans = spans + F.binary_cross_entropy_with_logits(logits, target, reduction="sum")
        parts = {"verdict": torch.stack(costs).mean(), "words": spans / (_CLAIM_LENGTH * len(costs))}
        return Loss(parts["verdict"] + parts["words"], parts)

    def _read(self, chunk: str) -> Cache:
        return self.encoder.read(self.classifier.subwords([plain_quotes(chunk)])[0])
