from collections.abc import Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.nli import NLIClassifier
from explicans.models.grounder.recipe import GrounderRecipe
from explicans.models.grounder.span_scorer import GRAMMAR, MARK, NEW, SHARED, SpanScorer, Words
from explicans.nn.objective import Loss
from explicans.reasoning.query_batching import ENTAILMENT, NEUTRAL
from explicans.syntax.lexical_overlap import lemmas
from explicans.text.errors import InputError
from explicans.text.limits import has_words
from explicans.text.records import Pair
from explicans.text.words import split_words, word_spans


class Example(NamedTuple):
    premise: Words
    hypothesis: Words
    label: int
    given: Tensor  # [grounds, 2], each one's first and last word; none for neutral
    claimed: Tensor  # [grounds, 2], the best first
    exclusive: bool


class GrounderNetwork(nn.Module):
    def __init__(self, recipe: GrounderRecipe, device: torch.device) -> None:
        super().__init__()
        self.classifier = NLIClassifier.shared(recipe.classifier.name, device)
        self.layers, depth = recipe.scorer.layers, self.classifier.depth
        if not 1 <= min(self.layers) <= max(self.layers) <= depth:
            raise InputError(f"scorer.layers must be from 1 to {depth}, the classifier's last")
        width = self.classifier.width * len(self.layers)
        self.scorer = SpanScorer(width, recipe.scorer.size, recipe.scorer.dropout)

    def read(self, pairs: Sequence[Pair]) -> list[tuple[Words, Words]]:
        """A word's state is the mean of its subwords'."""
        read = []
        for pair, states in zip(pairs, self.classifier.token_states(pairs, self.layers), strict=True):
            texts = pair.premise, pair.hypothesis
            normal = F.layer_norm(states, states.shape[-1:]).flatten(1)
            pieces, own = torch.tensor(self.classifier.subwords.places(*texts)), []
            for side, text in enumerate(texts):
                words = torch.tensor(word_spans(text))
                within = (
                    (pieces[:, 0] == side) & (pieces[:, 1] < words[:, 1:]) & (pieces[:, 2] > words[:, :1])
                )
                shares = (within / within.sum(1, keepdim=True).clamp(min=1)).to(normal)
                own.append(Words(shares @ normal, _kinds(text, texts[1 - side]).to(normal.device)))
            read.append((own[0], own[1]))
        return read

    def forward(self, batch: Sequence[Example], step: int | None) -> Loss:
        parts = torch.stack([self._losses(one) for one in batch]).mean(0)
        return Loss(parts.sum(), dict(zip(("hypothesis", "premise", "exclusive"), parts, strict=True)))

    def _losses(self, one: Example) -> Tensor:
        """Each ground competes with the spans that are still free, and with stopping, whose score is 0."""
        hypothesis = self.scorer.spans(one.hypothesis, one.label, 1)
        scores, gold = self.scorer.scores(hypothesis), hypothesis.find(one.claimed)
        touched = hypothesis.overlap(gold).long()
        taken = (touched.sum(0) if one.label == ENTAILMENT else touched.cumsum(0)) > touched
        taken[torch.arange(len(gold)), gold] = False
        every = torch.cat([taken, touched.any(0, keepdim=True)])
        totals = F.pad(scores.masked_fill(every, -1e4), (0, 1)).logsumexp(1)
        losses = [(totals[:-1] - scores[gold]).mean() + totals[-1] / 2, *scores.new_zeros(2)]
        if one.label != NEUTRAL:
            premise = self.scorer.spans(one.premise, one.label, 0)
            partners = premise.find(one.given)
            losses[1] = F.cross_entropy(self.scorer.partners(premise, hypothesis, gold), partners)
            if one.label != ENTAILMENT:
                odds = self.scorer.excludes(premise.vectors[partners[0]], hypothesis.vectors[gold[0]])
                losses[2] = F.softplus(-odds if one.exclusive else odds)
        return torch.stack([loss.float() for loss in losses])


def _kinds(text: str, other: str) -> Tensor:
    known = lemmas(other, minor=True)

    def kind(word: str) -> int:
        own = lemmas(word, minor=True)
        return MARK if not has_words(word) else GRAMMAR if not own else SHARED if own <= known else NEW

    return torch.tensor(list(map(kind, split_words(text))))
