"""A DeBERTa-v3 classifier, layer by layer. All knowledge of DeBERTa's layers is here.

transformers projects all 512 relative positions in every layer of every pass, and scores every token against
each. This walk projects them once, and scores only the distances that a batch holds. Tests hold them equal.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from math import log
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from explicans.backbones.adapters import adapted_weight, merge_adapters, through
from explicans.backbones.bert import normed
from explicans.nn.products import Rounded, halved, linear
from explicans.nn.tokens import Tokens

_Product = Callable[[Tensor], Tensor]
_BLOCK = 64  # tokens that are scored against their distances in one product
_SPARED = 16  # inputs of the second feed-forward product that are not rounded


def is_deberta_v3(config: Any) -> bool:
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and getattr(config, "norm_rel_ebd", "") == "layer_norm"
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and config.hidden_act == config.pooler_hidden_act == "gelu"
        and not (
            getattr(config, "conv_kernel_size", 0) or config.type_vocab_size or config.position_biased_input
        )
    )


def tunable(path: str, lowest: int) -> bool:
    """Whether a linear layer can take an adapter: not queries and keys, which project the positions too."""
    found = re.search(r"\.layer\.(\d+)\.", path)
    return bool(found and int(found[1]) >= lowest and not path.endswith(("query_proj", "key_proj")))


class Products(NamedTuple):
    """One layer's, each from [N, inputs] to [N, outputs]."""

    attending: _Product  # queries, keys and values, side by side
    mixing: _Product
    up: _Product
    down: _Product


class Walked(NamedTuple):
    """Each [N, width], of one layer."""

    keys: Tensor
    values: Tensor
    states: Tensor


class _Group(NamedTuple):
    """Rows that attend in one step."""

    buckets: Tensor  # [2T - 1], of query less key, from the least
    padding: Tensor | None  # [B, 1, 1, T]


class FrozenDeberta:
    """With `rounded`, a GPU multiplies in bfloat16, and a CPU in int8 with no row padded."""

    def __init__(self, model: Any) -> None:
        self.model, self.config, self.encoder = model, model.config, model.deberta.encoder
        self._projected: dict[torch.device, list[tuple[Tensor, Tensor]]] = {}

    def classify(
        self, tokens: Tokens, added: Mapping[int, Tensor] | None = None, rounded: bool = False
    ) -> tuple[Tensor, Tensor]:
        """Logits [B, labels], and the state [B, width] that they read. `added` joins a layer's input."""
        first = deque(self.walk(tokens, added or {}, rounded, first_only=True), maxlen=1)[0].states
        parts = first.split(1) if rounded and first.is_cpu else [first]
        return torch.cat(list(map(self.logits, parts))), first

    def logits(self, first: Tensor) -> Tensor:
        pooler, head = self._widened(self.model.pooler.dense), self._widened(self.model.classifier)
        logits: Tensor = head(F.gelu(pooler(first)))
        return logits

    def states(self, tokens: Tokens, rounded: bool = False) -> Iterator[Tensor]:
        """[N, width] after each layer: the real tokens, row after row."""
        walk = (own.states for own in self.walk(tokens, {}, rounded, first_only=False))
        return walk if rounded and tokens.ids.is_cpu else (x[tokens.mask.flatten()] for x in walk)

    def walk(
        self, tokens: Tokens, added: Mapping[int, Tensor], rounded: bool, first_only: bool
    ) -> Iterator[Walked]:
        """With `first_only`, the last layer works on each row's first token alone."""
        apart = rounded and tokens.ids.is_cpu  # so that no row meets another in any sum
        kept = tokens.mask if apart else torch.ones_like(tokens.mask)
        masks = [row[row][None] for row in tokens.mask] if apart else [tokens.mask]
        groups, sizes = list(map(self._group, masks)), [mask.numel() for mask in masks]
        x, lengths, products = self.embedded(tokens.ids[kept]), kept.sum(1), self.products(rounded)
        for number, (own, positions) in enumerate(zip(products, self.positions(x.device), strict=True)):
            x = x + added[number][kept] if number in added else x
            projected, last = own.attending(x), first_only and number == len(products) - 1
            parts = zip(projected.split(sizes), groups, strict=True)
            mixed = torch.cat([self._attend(part, group, positions, last) for part, group in parts])
            x = self.rest(x[lengths.cumsum(0) - lengths] if last else x, mixed, number, own)
            _, keys, values = projected.chunk(3, 1)
            yield Walked(keys, values, x)

    def embedded(self, ids: Tensor) -> Tensor:
        tables = self.model.deberta.embeddings
        vectors = F.embedding(ids, tables.word_embeddings.weight)
        return normed(tables, vectors.float(), self.config.layer_norm_eps)

    def rest(self, x: Tensor, mixed: Tensor, number: int, own: Products) -> Tensor:
        """All of a layer that follows its attention."""
        layer = self.encoder.layer[number]
        x = self._joined(layer.attention.output, x, own.mixing(mixed))
        return self._joined(layer.output, x, own.down(F.gelu(own.up(x))))

    def _joined(self, part: Any, x: Tensor, gain: Tensor) -> Tensor:
        return normed(part, x + (part.dropout(gain) if part.training else gain), self.config.layer_norm_eps)

    def _attend(self, projected: Tensor, group: _Group, positions: Sequence[Tensor], first: bool) -> Tensor:
        (as_keys, as_queries), length = positions, (len(group.buckets) + 1) // 2
        # Each [heads, B, T, width / heads].
        queries, keys, values = projected.view(-1, length, 3, *as_keys.shape[1:]).permute(2, 3, 0, 1, 4)
        asking = 1 if first else length
        queries, buckets = queries[:, :, :asking], group.buckets[: length + asking - 1]
        bias = by_distance(queries, as_keys.index_select(0, buckets.flip(0)))
        bias = bias.add_(by_distance(keys, as_queries.index_select(0, buckets)).mT).transpose(0, 1)
        bias = bias if group.padding is None else bias + group.padding
        queries, keys, values = (part.transpose(0, 1) for part in (queries, keys, values))
        return attended(queries, keys, values, bias).flatten(0, 1)

    def buckets(self, distances: Tensor) -> Tensor:
        """A near distance has a bucket of its own, and far ones share buckets that grow geometrically."""
        span, farthest = self.config.position_buckets, self.config.max_relative_positions
        near, farthest = span // 2, farthest if farthest > 0 else self.config.max_position_embeddings
        at = torch.arange(int(distances.abs().max()) + 1)
        far = ((at.clamp(min=near) / near).log() / log((farthest - 1) / near) * (near - 1)).ceil() + near
        numbers = torch.where(at <= near, at, far.long()).to(distances.device)
        buckets: Tensor = (numbers[distances.abs()] * distances.sign()).clamp(-span, span - 1) + span
        return buckets

    def _group(self, mask: Tensor) -> _Group:
        buckets = self.buckets(torch.arange(1 - mask.shape[1], mask.shape[1])).to(mask.device)
        return _Group(buckets, None if mask.all() else torch.where(mask, 0.0, -torch.inf)[:, None, None])

    def products(self, rounded: bool) -> list[Products]:
        def exact(*layers: Any) -> _Product:
            parts = [partial(through, self._widened(one)) for one in layers]
            return parts[0] if len(parts) == 1 else lambda x: torch.cat([part(x) for part in parts], 1)

        if rounded:
            return self._rounded
        return [Products(exact(*own[:3]), *map(exact, own[3:])) for own in map(linears, self.encoder.layer)]

    @cached_property
    def _rounded(self) -> list[Products]:
        def rounded(*layers: Any, spared: int = 0) -> _Product:
            weight = torch.cat(list(map(adapted_weight, layers)))
            bias = torch.cat([one.bias for one in layers])
            return Rounded(weight, bias, spared) if weight.is_cpu else halved(weight, bias)

        with torch.autocast("cpu", enabled=False):
            return [
                Products(rounded(*attending), rounded(mixing), rounded(up), rounded(down, spared=_SPARED))
                for *attending, mixing, up, down in map(linears, self.encoder.layer)
            ]

    @staticmethod
    def _widened(layer: Any) -> Any:
        """A checkpoint in half precision stays so until a layer is needed in float32."""
        if layer.weight.dtype != torch.float32:
            with torch.inference_mode(False):
                merge_adapters(layer.float())
        return layer

    def positions(self, device: torch.device) -> list[tuple[Tensor, Tensor]]:
        """Each layer's relative positions as keys and as queries, scaled: [buckets, heads, width / heads]."""
        if device not in self._projected:
            with torch.autocast(device.type, enabled=False), torch.inference_mode(False), torch.no_grad():
                table = self.encoder.rel_embeddings.weight.float()
                table = normed(self.encoder, table, self.config.layer_norm_eps)

                def projected(layer: Any) -> Tensor:
                    rows = linear(table, layer.weight.float(), layer.bias)
                    rows = rows.view(len(rows), self.config.num_attention_heads, -1)
                    return rows.mul_(_scale(rows))

                own = [layer.attention.self for layer in self.encoder.layer]
                self._projected[device] = [
                    (projected(one.key_proj), projected(one.query_proj)) for one in own
                ]
        return self._projected[device]


def linears(layer: Any) -> tuple[Any, ...]:
    own, mixing = layer.attention.self, layer.attention.output.dense
    return own.query_proj, own.key_proj, own.value_proj, mixing, layer.intermediate.dense, layer.output.dense


def _scale(x: Tensor) -> float:
    return float((3 * x.shape[-1]) ** -0.5)  # a score has three terms


def attended(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    """[B, T, width], from [B, heads, T, width / heads]."""
    mixed = F.scaled_dot_product_attention(queries, keys, values, bias.contiguous(), scale=_scale(queries))
    return mixed.transpose(1, 2).flatten(2)


def by_distance(x: Tensor, table: Tensor) -> Tensor:
    """[heads, B, T, U], whose entry (t, u) is token t of `x` against row u - t + T - 1 of `table`.

    `x` is [heads, B, T, width], and `table` [T + U - 1, heads, width]. A block of tokens meets the rows that
    any of them needs, and each token's scores are then a run that starts one before the last token's.
    """
    length, blocks = x.shape[2], []
    for start in range(0, length, _BLOCK):
        block = x[:, :, start : start + _BLOCK]
        heads, rows, count, _ = block.shape
        every = block.flatten(1, 2) @ table[length - start - count : len(table) - start].permute(1, 2, 0)
        run, shape = every.shape[2], (heads, rows, count, len(table) - length + 1)
        blocks.append(every.as_strided(shape, (rows * count * run, count * run, run - 1, 1), count - 1))
    return torch.cat(blocks, 2)
