"""Two small scorers: one says which facts are leaves, and one how well a merge fits into a tree."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from explicans.models.prover.recipe import Scorers
from explicans.nn.objective import Loss
from explicans.reasoning.prove.fact_similarities import PAIR_FEATURES, SENTENCE_FEATURES, TERM_FEATURES, Pool
from explicans.reasoning.prove.merge_features import LEAF_FEATURES, PART_FEATURES, Parts
from explicans.reasoning.prove.trellis import trellis

_EARLIER_PASSES = 0.3  # their weight in the loss


class Candidates(NamedTuple):
    """A pool's features, in half precision since training holds thousands."""

    sentences: NDArray[np.float16]
    pairs: NDArray[np.float16]
    terms: NDArray[np.float16]
    uses: NDArray[np.int64]  # [T, 2] the sentence and the term

    @staticmethod
    def of(pool: Pool, retrieved: bool) -> "Candidates":
        """Retrieved facts are all near the hypothesis and may lack a leaf, so the scorer is told."""
        sentences = np.column_stack([pool.sentence_features(), np.full(len(pool.has), retrieved)])
        pairs, terms = pool.pair_features().astype(np.float16), pool.term_features().astype(np.float16)
        return Candidates(sentences.astype(np.float16), pairs, terms, np.argwhere(pool.has))


class Pools(NamedTuple):
    """B pools of up to S sentences, which have T uses of terms between them."""

    sentences: Tensor  # [B, S, SENTENCE_FEATURES + 1]
    pairs: Tensor  # [B, S, S, PAIR_FEATURES]
    is_fact: Tensor  # [B, S]
    terms: Tensor  # [T, TERM_FEATURES]
    uses: Tensor  # [T, 2], counted through the batch

    @staticmethod
    def of(pools: Sequence[Candidates]) -> "Pools":
        size, width = max(len(p.sentences) for p in pools), max(len(p.terms) for p in pools)
        pairs, is_fact = torch.zeros(len(pools), size, size, PAIR_FEATURES), torch.zeros(len(pools), size)
        for row, pool in enumerate(pools):
            own = len(pool.sentences)
            pairs[row, :own, :own], is_fact[row, 1:own] = torch.from_numpy(pool.pairs), 1
        sentences = pad_sequence([torch.from_numpy(p.sentences) for p in pools], batch_first=True)
        terms = np.concatenate([p.terms for p in pools])
        uses = np.concatenate([p.uses + row * np.array([size, width]) for row, p in enumerate(pools)])
        return Pools(sentences.float(), pairs, is_fact, torch.from_numpy(terms).float(), torch.tensor(uses))


class Merges(NamedTuple):
    """`Parts` for B sets of leaves that have the same merges: all but `merge` gain a first axis."""

    merge: Tensor
    own: Tensor
    beside: Tensor
    features: Tensor
    leaves: Tensor
    pairs: Tensor

    @staticmethod
    def of(sets: Sequence[Parts]) -> "Merges":
        merge, *tables = zip(*sets, strict=True)
        return Merges(torch.from_numpy(merge[0]), *(torch.from_numpy(np.stack(t)).float() for t in tables))


class Trees(NamedTuple):
    merges: Merges
    gold: Tensor  # [B, M] 1 for the merges of the right tree
    units: int


class Batch(NamedTuple):
    pools: Pools | None
    is_leaf: Tensor | None  # [B, S]
    trees: list[Trees]


class LeafScorer(nn.Module):
    """Each pass sees the last one's beliefs: which terms the other likely leaves cover, and what they are."""

    def __init__(self, settings: Scorers) -> None:
        super().__init__()
        width, half = settings.width, settings.width // 2
        self.passes, self.dropout = settings.passes, nn.Dropout(settings.dropout)
        self.start = _mlp(SENTENCE_FEATURES + 2 * PAIR_FEATURES + 3, width, width)
        self.link, self.term = nn.Linear(PAIR_FEATURES, half), _mlp(TERM_FEATURES + 4, half, half)
        self.update = _mlp(2 * width + 4 * half + 2, width, width)
        self.norm, self.head = nn.LayerNorm(width), nn.Linear(width, 1)

    def forward(self, batch: Pools) -> Tensor:
        """Logits [passes + 1, B, S]."""
        pairs, is_fact = batch.pairs, batch.is_fact[..., None]
        cosine = pairs[:, :, 0, :1]
        behind = cosine - (cosine * is_fact).amax(1, keepdim=True)
        count = is_fact.sum(1, keepdim=True).log().expand_as(is_fact) / 2
        state = self.start(torch.cat([batch.sentences, pairs[:, :, 0], pairs[:, 0], behind, count], -1))
        links, others = self.link(pairs).relu(), 1 - torch.eye(pairs.shape[1], device=pairs.device)
        logits = [self.head(seen := self.norm(state))]
        for _ in range(self.passes):
            belief = logits[-1].sigmoid() * is_fact  # [B, S, 1]
            terms, weights = self._terms(batch, belief), belief.mT * others
            heard = (torch.stack([weights, weights**3], 2) @ links).flatten(2) / 2
            total = belief.sum(1, keepdim=True)
            shared = torch.cat([terms[:, :1], belief.mT @ seen / (1 + total), total / 4], -1)
            news = torch.cat([seen, terms, heard, shared.expand(-1, len(others), -1), belief], -1)
            state = state + self.dropout(self.update(news))
            logits.append(self.head(seen := self.norm(state)))
        return torch.stack(logits)[..., 0].float()

    def _terms(self, batch: Pools, belief: Tensor) -> Tensor:
        """[B, S, half]: how the other likely leaves use a sentence's terms, on each side, summed."""
        sentence, term = batch.uses.T
        own, late = belief.flatten()[sentence, None], batch.terms[:, :1]
        sides = own * torch.cat([late, 1 - late], 1)
        rest = sides.new_zeros(len(belief) * len(term), 2).index_add(0, term, sides)[term] - sides
        covered = (2 * rest.sum(1, keepdim=True)).tanh()
        states = self.term(torch.cat([batch.terms, rest.tanh(), covered, own], 1)).relu()
        summed: Tensor = states.new_zeros(belief.numel(), states.shape[1]).index_add(0, sentence, states)
        return summed.view(*belief.shape[:2], -1) / 2


class MergeScorer(nn.Module):
    """A merge's parts are read one by one and summed, so their order is nothing to it."""

    def __init__(self, settings: Scorers) -> None:
        super().__init__()
        width, third = settings.width, settings.width // 3
        self.leaf = nn.Sequential(nn.Dropout(settings.dropout), _mlp(LEAF_FEATURES, width, third))
        self.link = _mlp(PAIR_FEATURES + 2 * third, width, third)
        self.part, self.head = nn.Linear(PART_FEATURES + 3 * third, width), _mlp(width, width, 1)

    def forward(self, batch: Merges) -> Tensor:
        """Scores [B, M]."""
        own, leaves = batch.own, self.leaf(batch.leaves)
        ends = torch.broadcast_tensors(leaves[:, :, None], leaves[:, None])
        links = self.link(torch.cat([batch.pairs, *ends], -1)).flatten(1, 2)
        others = batch.beside, 1 - own - batch.beside
        across = [_mean((own[..., None] * other[..., None, :]).flatten(-2), links) for other in others]
        parts = self.part(torch.cat([batch.features, _mean(own, leaves), *across], -1)).relu()
        empty = parts.new_zeros(len(parts), int(batch.merge[-1]) + 1, parts.shape[-1])
        scores: Tensor = self.head(empty.index_add(1, batch.merge, parts))
        return scores[..., 0].float()


class ProverNetwork(nn.Module):
    def __init__(self, settings: Scorers) -> None:
        super().__init__()
        self.leaves = nn.ModuleList(LeafScorer(settings) for _ in range(settings.members))
        self.merges = nn.ModuleList(MergeScorer(settings) for _ in range(settings.members))

    def leaf_chances(self, pools: Pools) -> Tensor:
        return torch.stack([member(pools)[-1].sigmoid() for member in self.leaves]).mean(0)

    def merge_scores(self, merges: Merges) -> Tensor:
        return torch.stack([member(merges) for member in self.merges]).mean(0)

    def forward(self, batch: Batch, step: int | None) -> Loss:
        """Each member learns on its own."""
        leaves = earlier = merges = torch.zeros((), device=next(self.parameters()).device)
        count = sum(len(trees.gold) for trees in batch.trees)
        if batch.pools is not None and batch.is_leaf is not None:
            logits = torch.stack([member(batch.pools) for member in self.leaves])
            losses = F.binary_cross_entropy_with_logits(
                logits, batch.is_leaf.expand_as(logits), reduction="none"
            )
            by_pass = (losses * batch.pools.is_fact).sum((2, 3)).mean(0)
            leaves, earlier, count = by_pass[-1], by_pass[:-1].mean(), count + len(batch.is_leaf)
        for trees in batch.trees:
            merges = merges + sum(_surprise(m(trees.merges), trees) for m in self.merges) / len(self.merges)
        total = leaves + _EARLIER_PASSES * earlier + merges
        return Loss(total / count, {"leaves": leaves / count, "merges": merges / count})


def _surprise(scores: Tensor, trees: Trees) -> Tensor:
    """-log p(gold tree) among all trees, summed. The gradient of log Z is the merges' marginals."""
    found: Any = zip(*map(trellis(trees.units).marginals, scores.detach().cpu().numpy()), strict=True)
    marginals, log_z = (scores.new_tensor(np.array(table)) for table in found)
    nats = log_z.sum() + ((scores - scores.detach()) * marginals).sum() - (scores * trees.gold).sum()
    return nats / float(np.sqrt(trees.units - 2))  # or large trees, which are few, would drown the rest


def _mean(weights: Tensor, values: Tensor) -> Tensor:
    return weights / weights.sum(-1, keepdim=True).clamp(min=1) @ values


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))
