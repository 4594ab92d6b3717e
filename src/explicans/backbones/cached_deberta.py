"""A DeBERTa-v3 classifier that reads a premise once, for any number of hypotheses.

A premise's tokens attend only to each other, so their keys and values can be cached, as a decoder's are. A
hypothesis attends to itself and to several premises at once, each placed as if it came just before it.
Adapters act on the hypotheses' tokens alone, so training never changes a cache.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.bert import normed
from explicans.backbones.deberta import FrozenDeberta, linears, position_scores
from explicans.nn.devices import has_bfloat16
from explicans.nn.products import linear, rounds

_QUERY, _KEY, _VALUE, _MIXING, _UP, _DOWN = range(6)
_PREMISE_LENGTH = 100  # by which a hypothesis' opening mark stands before its words


class Cache(NamedTuple):
    keys: Tensor  # [layers, heads, T, width / heads]
    values: Tensor


class Query(NamedTuple):
    """Hypotheses, each between the tokenizer's two marks, and the premises that they all attend to."""

    premises: Sequence[Cache]
    hypotheses: Sequence[Sequence[int]]


class _Layout(NamedTuple):
    """Buckets of the distances from a query's N tokens."""

    own: Tensor  # [N, N]
    apart: Tensor  # [N, N], minus infinity between two hypotheses
    premises: Tensor  # [N, S]


class CachedDeberta(nn.Module):
    """Layers from `lowest` up, counted from 0, have adapters of that `rank`."""

    def __init__(self, frozen: FrozenDeberta, rank: int, lowest: int) -> None:
        super().__init__()
        self.frozen, self.heads = frozen, frozen.config.num_attention_heads
        self.down, self.up = nn.ParameterDict(), nn.ParameterDict()
        for number, layer in list(enumerate(frozen.encoder.layer))[lowest:]:
            for part, product in enumerate(linears(layer)):
                outputs, inputs = product.weight.shape
                self.down[f"{number}_{part}"] = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
                self.up[f"{number}_{part}"] = nn.Parameter(torch.zeros(outputs, rank))

    @property
    def device(self) -> torch.device:
        return torch.device(self.frozen.encoder.rel_embeddings.weight.device)

    @cached_property
    def dtype(self) -> torch.dtype:
        halved = rounds(self.device) or (self.device.type == "cuda" and has_bfloat16(self.device))
        return torch.bfloat16 if halved else torch.float32

    @torch.no_grad()
    def read(self, premise: Sequence[int]) -> Cache:
        x, at = self._embedded(premise), torch.arange(len(premise), device=self.device)
        buckets, keys, values = self.frozen.buckets(at[:, None] - at), [], []
        for number in range(len(self._weights)):
            queries, key, value = self._projected(x, number, adapted=False)
            keys.append(key)
            values.append(value)
            if number + 1 < len(self._weights):
                mixed = self._scores(queries, key, buckets, number).softmax(-1) @ value
                x = self._rest(x, mixed, number, adapted=False)
        return Cache(torch.stack(keys), torch.stack(values))

    def forward(self, queries: Sequence[Query]) -> list[Tensor]:
        """[N, width] after each layer, for the tokens of all the hypotheses in order."""
        x = self._embedded([token for query in queries for row in query.hypotheses for token in row])
        layouts, states = list(map(self._layout, queries)), []
        sizes = [len(layout.own) for layout in layouts]
        for number in range(len(self._weights)):
            parts = (part.split(sizes, 1) for part in self._projected(x, number, adapted=True))
            mixed = [
                self._attend(own, query.premises, layout, number)
                for query, layout, *own in zip(queries, layouts, *parts, strict=True)
            ]
            states.append(x := self._rest(x, torch.cat(mixed, 1), number, adapted=True))
        return states

    def _attend(
        self, own: Sequence[Tensor], premises: Sequence[Cache], layout: _Layout, number: int
    ) -> Tensor:
        queries, keys, values = own
        cached_keys = torch.cat([cache.keys[number] for cache in premises], 1)
        cached_values = torch.cat([cache.values[number] for cache in premises], 1)
        scores = [
            self._scores(queries, cached_keys, layout.premises, number),
            self._scores(queries, keys, layout.own, number) + layout.apart,
        ]
        on_premises, on_own = torch.cat(scores, 2).softmax(-1).split([part.shape[2] for part in scores], 2)
        mixed: Tensor = on_premises.contiguous() @ cached_values + on_own.contiguous() @ values
        return mixed

    def _layout(self, query: Query) -> _Layout:
        """The opening mark of a hypothesis stands where each premise's does."""

        def tensor(values: list[int]) -> Tensor:
            return torch.tensor(values, device=self.device)

        at = tensor([at for row in query.hypotheses for at in range(len(row))])
        rows = tensor([number for number, row in enumerate(query.hypotheses) for _ in row])
        lengths = [cache.keys.shape[2] for cache in query.premises]
        from_start = tensor([at for length in lengths for at in range(length)])
        to_end = tensor([length - 1 - at for length in lengths for at in range(length)])
        placed = torch.where(at > 0, at + _PREMISE_LENGTH, 0)
        return _Layout(
            self.frozen.buckets(placed[:, None] - placed),
            torch.where(rows[:, None] == rows, 0.0, -torch.inf).to(self.dtype),
            self.frozen.buckets(torch.where(at[:, None] > 0, at[:, None] + to_end, -from_start)),
        )

    def _scores(self, queries: Tensor, keys: Tensor, buckets: Tensor, number: int) -> Tensor:
        """[heads, N, S]: content to content, content to position, and position to content."""
        as_keys, as_queries = self._positions[number]
        bias = position_scores(queries, as_keys, buckets) + position_scores(keys, as_queries, buckets.T).mT
        return torch.baddbmm(bias, queries, keys.mT, alpha=(3 * keys.shape[-1]) ** -0.5)

    def _embedded(self, ids: Sequence[int]) -> Tensor:
        tables = self.frozen.model.deberta.embeddings
        vectors = F.embedding(torch.tensor(ids, device=self.device), tables.word_embeddings.weight)
        return normed(tables, vectors.float(), self.frozen.config.layer_norm_eps)

    def _projected(self, x: Tensor, number: int, adapted: bool) -> list[Tensor]:
        """Queries, keys and values, each [heads, N, width / heads]."""
        x = x.to(self.dtype)
        parts = (self._product(x, number, part, adapted) for part in (_QUERY, _KEY, _VALUE))
        return [part.view(len(x), self.heads, -1).transpose(0, 1).contiguous() for part in parts]

    def _rest(self, x: Tensor, mixed: Tensor, number: int, adapted: bool) -> Tensor:
        """All of a layer that follows its attention."""
        layer, eps = self.frozen.encoder.layer[number], self.frozen.config.layer_norm_eps
        gain = self._product(mixed.transpose(0, 1).flatten(1), number, _MIXING, adapted)
        x = normed(layer.attention.output, x + gain, eps)
        wide = F.gelu(self._product(x.to(self.dtype), number, _UP, adapted))
        return normed(layer.output, x + self._product(wide, number, _DOWN, adapted), eps)

    def _product(self, x: Tensor, number: int, part: int, adapted: bool) -> Tensor:
        y, name = linear(x, *self._weights[number][part]), f"{number}_{part}"
        if adapted and name in self.up:
            return y.addmm(x @ self.down[name].to(x).T, self.up[name].to(x).T)
        return y

    @cached_property
    def _weights(self) -> list[list[tuple[Tensor, Tensor]]]:
        with torch.inference_mode(False):
            return [
                [(own.weight.to(self.dtype), own.bias.to(self.dtype)) for own in linears(layer)]
                for layer in self.frozen.encoder.layer
            ]

    @cached_property
    def _positions(self) -> list[list[Tensor]]:
        with torch.inference_mode(False):
            projected = self.frozen.positions(self.device)
            return [[part.to(self.dtype).contiguous() for part in own] for own in projected]
