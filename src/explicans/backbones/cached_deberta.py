"""A DeBERTa-v3 classifier that reads a premise once, for any number of hypotheses.

A premise's tokens attend only to each other, so their keys and values can be cached, as a decoder's are. A
hypothesis attends to itself and to several premises at once, each placed as if it came just before it.
Adapters act on the hypotheses' tokens alone, so training never changes a cache.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explicans.backbones.deberta import FrozenDeberta, Products, attended, by_distance, linears
from explicans.nn.products import rounds
from explicans.nn.tokens import pad

_PARTS = (0, 1, 2), (3,), (4,), (5,)  # of `linears`, for each of `Products`
_PREMISE_LENGTH = 100  # by which a hypothesis' opening mark stands before its words


class Cache(NamedTuple):
    keys: Tensor  # [layers, heads, T, width / heads]
    values: Tensor


class Query(NamedTuple):
    """Hypotheses, each between the tokenizer's two marks, and the premises that they all attend to."""

    premises: Sequence[Cache]
    hypotheses: Sequence[Sequence[int]]


class _Layout(NamedTuple):
    """Of a query's N tokens, and the S of its premises."""

    at: Tensor  # [N], in a hypothesis
    buckets: Tensor  # [N, S + N]
    apart: Tensor  # [N, N], minus infinity between two hypotheses
    longest: int  # of the hypotheses
    ahead: Tensor  # the buckets of the distances from 0 up
    behind: Tensor  # and from 0 down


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

    @torch.no_grad()
    def read(self, premise: Sequence[int]) -> Cache:
        rounded, layers = rounds(self.device), []
        for keys, values, _ in self.frozen.walk(pad([premise]).to(self.device), {}, rounded, first_only=True):
            layers.append(
                [self._split(own).half() if rounded else self._split(own) for own in (keys, values)]
            )
        return Cache(*map(torch.stack, zip(*layers, strict=True)))

    def forward(self, queries: Sequence[Query]) -> list[Tensor]:
        """[N, width] after each layer, for the tokens of all the hypotheses in order."""
        ids = [token for query in queries for row in query.hypotheses for token in row]
        x, states = self.frozen.embedded(torch.tensor(ids, device=self.device)), []
        layouts = list(map(self._layout, queries))
        sizes = [len(layout.at) for layout in layouts]
        rounded = rounds(self.device) and not torch.is_grad_enabled()
        for number, plain in enumerate(self.frozen.products(rounded)):
            names = ([f"{number}_{part}" for part in parts] for parts in _PARTS)
            own = Products._make(partial(self._adapted, *pair) for pair in zip(plain, names, strict=True))
            parts = zip(own.attending(x).split(sizes), queries, layouts, strict=True)
            mixed = [self._attend(part, query.premises, layout, number) for part, query, layout in parts]
            states.append(x := self.frozen.rest(x, torch.cat(mixed), number, own))
        return states

    def _adapted(self, product: Callable[[Tensor], Tensor], names: Sequence[str], x: Tensor) -> Tensor:
        if names[0] not in self.up:
            return product(x)
        down = torch.cat([self.down[name] for name in names])
        return product(x).addmm(x @ down.T, torch.block_diag(*(self.up[name] for name in names)).T)

    def _attend(self, projected: Tensor, premises: Sequence[Cache], layout: _Layout, number: int) -> Tensor:
        """To the score of content against content it adds content to position, and position to content."""
        queries, keys, values = map(self._split, projected.chunk(3, 1))
        as_keys, as_queries = self.frozen.positions(self.device)[number]
        cached = [cache.keys[number].to(keys) for cache in premises]
        placed = torch.cat([_placed(own, as_queries, layout) for own in cached], 1).mT.contiguous()
        own = _by_bucket(keys, as_queries, layout.buckets[:, -len(layout.at) :].T).mT + layout.apart
        bias = _by_bucket(queries, as_keys, layout.buckets)
        bias = bias.add_(torch.cat([placed.index_select(1, layout.at), own], 2))
        keys = torch.cat([*cached, keys], 1)
        values = torch.cat([*(cache.values[number].to(values) for cache in premises), values], 1)
        return attended(queries[None], keys[None], values[None], bias[None])[0]

    def _layout(self, query: Query) -> _Layout:
        """The opening mark of a hypothesis stands where each premise's does."""

        def tensor(values: list[int]) -> Tensor:
            return torch.tensor(values, device=self.device)

        at = tensor([at for row in query.hypotheses for at in range(len(row))])
        rows = tensor([number for number, row in enumerate(query.hypotheses) for _ in row])
        lengths = [cache.keys.shape[2] for cache in query.premises]
        from_start = tensor([at for length in lengths for at in range(length)])
        to_end = tensor([length - 1 - at for length in lengths for at in range(length)])
        placed, longest = torch.where(at > 0, at + _PREMISE_LENGTH, 0), max(map(len, query.hypotheses))
        to_premises = torch.where(at[:, None] > 0, at[:, None] + to_end, -from_start)
        buckets = self.frozen.buckets(torch.cat([to_premises, placed[:, None] - placed], 1))
        apart = torch.where(rows[:, None] == rows, 0.0, -torch.inf)
        steps = torch.arange(max(lengths) + longest, device=self.device)
        return _Layout(at, buckets, apart, longest, self.frozen.buckets(steps), self.frozen.buckets(-steps))

    def _split(self, x: Tensor) -> Tensor:
        """[N, width] to [heads, N, width / heads]."""
        return x.view(len(x), self.heads, -1).transpose(0, 1)


def _placed(keys: Tensor, positions: Tensor, layout: _Layout) -> Tensor:
    """[heads, T, longest]: a premise's keys against the distance from each place in a hypothesis."""
    length = keys.shape[1]
    words = by_distance(
        keys[:, None], positions.index_select(0, layout.ahead[1 : length + layout.longest - 1])
    )
    mark = (keys * positions.index_select(0, layout.behind[:length]).transpose(0, 1)).sum(2, keepdim=True)
    return torch.cat([mark, words[:, 0]], 2)


def _by_bucket(x: Tensor, positions: Tensor, buckets: Tensor) -> Tensor:
    """[heads, T, U]: `x` [heads, T, width] against the positions named in `buckets` [T, U]."""
    low, high = map(int, buckets.aminmax())
    every = x @ positions[low : high + 1].permute(1, 2, 0)
    return every.gather(2, (buckets - low).contiguous().expand(len(x), -1, -1))
