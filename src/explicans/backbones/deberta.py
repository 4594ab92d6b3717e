"""DeBERTa-v3's encoder, frozen, layer by layer. All knowledge of DeBERTa's layers is here.

transformers projects all 512 relative positions in every layer of every pass, and scores every token against
each. This walk projects them once, and scores only the distances that a batch holds. Tests hold them equal.
"""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from explicans.nn.tokens import Tokens


def is_deberta_v3(config: Any) -> bool:
    return bool(
        config.model_type == "deberta-v2"
        and getattr(config, "relative_attention", False)
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
        and not config.type_vocab_size
    )


def tunable(path: str, lowest: int) -> bool:
    """Whether a linear layer can take an adapter: not queries and keys, which project the positions too."""
    found = re.search(r"\.layer\.(\d+)\.", path)
    return bool(found and int(found[1]) >= lowest and not path.endswith(("query_proj", "key_proj")))


class FrozenDeberta:
    def __init__(self, model: Any) -> None:
        self.model, self.heads = model, model.config.num_attention_heads
        self._projected: dict[torch.device, list[tuple[Tensor, Tensor]]] = {}

    def first_state(self, tokens: Tokens, added: Mapping[int, Tensor] | None = None) -> Tensor:
        """[B, 1, width]. The last layer works on that token alone. `added` joins a layer's input."""
        return deque(self.states(tokens, first_only=True, added=added), maxlen=1)[0]

    def states(
        self, tokens: Tokens, first_only: bool = False, added: Mapping[int, Tensor] | None = None
    ) -> Iterator[Tensor]:
        """[B, T, width] after each layer."""
        encoder = self.model.encoder
        x: Tensor = self.model.embeddings(input_ids=tokens.ids, mask=tokens.mask)
        positions = self._positions(x.device)
        length, span = x.shape[1], positions[0][0].shape[2] // 2
        reach = min(length, span)  # a bucket's number is never more than its distance
        buckets = encoder.get_rel_pos(x)[0].clamp(-reach, reach - 1) + reach  # [T, T], of query less key
        padding = torch.where(tokens.mask, 0.0, -torch.inf)[:, None]
        for number, (layer, projected) in enumerate(zip(encoder.layer, positions, strict=True)):
            x = x + added[number] if added and number in added else x
            attention = layer.attention.self
            asking = x[:, :1] if first_only and layer is encoder.layer[-1] else x
            queries = self._split(attention.query_proj(asking))
            keys, values = self._split(attention.key_proj(x)), self._split(attention.value_proj(x))
            as_keys, as_queries = (part[..., span - reach : span + reach] for part in projected)
            own = buckets[: asking.shape[1]]
            bias = _scores(queries, as_keys, own) + _scores(keys, as_queries, own.T).mT + padding
            queries, keys, values = (part.transpose(1, 2) for part in (queries, keys, values))
            bias = bias.transpose(0, 1).contiguous()
            mixed = F.scaled_dot_product_attention(queries, keys, values, bias, scale=_scale(queries))
            x = layer.attention.output(mixed.transpose(1, 2).flatten(2), asking)
            x = layer.output(layer.intermediate(x), x)
            yield x

    def _positions(self, device: torch.device) -> list[tuple[Tensor, Tensor]]:
        """Each layer's relative positions as keys and as queries, scaled: [heads, width / heads, buckets]."""
        if device not in self._projected:
            with torch.autocast(device.type, enabled=False):
                table = self.model.encoder.get_rel_embedding()

                def through(projection: Any) -> Tensor:
                    rows = self._split(projection(table))
                    return (rows * _scale(rows)).permute(1, 2, 0)

                attentions = [layer.attention.self for layer in self.model.encoder.layer]
                self._projected[device] = [(through(a.key_proj), through(a.query_proj)) for a in attentions]
        return self._projected[device]

    def _split(self, x: Tensor) -> Tensor:
        return torch.unflatten(x, -1, (self.heads, -1))


def _scale(x: Tensor) -> float:
    return float((3 * x.shape[-1]) ** -0.5)  # a score has three terms


def _scores(x: Tensor, positions: Tensor, buckets: Tensor) -> Tensor:
    """[heads, B, T, U]: `x` [B, T, heads, width] against the positions named in `buckets` [T, U]."""
    every = torch.unflatten(x.flatten(0, 1).transpose(0, 1) @ positions, 1, x.shape[:2])
    return every.gather(3, buckets.expand(*every.shape[:2], -1, -1))
