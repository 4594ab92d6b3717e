"""All knowledge of transformers' key/value cache, whose name and type change between releases."""

import inspect
from typing import Any

from torch import Tensor


def cache_keyword(model: Any) -> str | None:
    """None for a model that keeps no keys and values, such as a state space model."""
    accepted = inspect.signature(model.forward).parameters
    return next((name for name in ("cache", "past_key_values") if name in accepted), None)


def slot_shape(config: Any) -> tuple[int, int, int]:
    """Of one position in the cache: layers, heads, and a head's width."""
    heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
    size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    return config.num_hidden_layers, heads, size


class CachedModel:
    """A model whose each call goes on from the last. `slots` [B, *slot_shape] are a first key and value."""

    def __init__(self, model: Any, slots: Tensor | None = None) -> None:
        from transformers import Cache, DynamicCache  # seconds, which models without one can spare

        self._kind = Cache
        self.model, self.keyword = model, str(cache_keyword(model))
        self.cache: Any = None
        if slots is not None:
            self.cache = DynamicCache()
            for layer, slot in enumerate(slots[..., None, :].unbind(1)):
                self.cache.update(slot, slot, layer)

    @property
    def length(self) -> int:
        return 0 if self.cache is None else int(self.cache.get_seq_length())

    def __call__(self, **inputs: Any) -> Any:
        output = self.model(**inputs, use_cache=True, **{self.keyword: self.cache})
        self.cache = next(value for value in output.values() if isinstance(value, self._kind))
        return output

    def reorder(self, rows: Tensor) -> None:
        self.cache.reorder_cache(rows)
