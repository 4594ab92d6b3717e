"""Token ids as padded batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

T = TypeVar("T")


class Tokens(NamedTuple):
    ids: Tensor  # [B, T], padded on the right
    mask: Tensor  # [B, T], true where there is a token

    def to(self, device: torch.device) -> "Tokens":
        return Tokens(self.ids.to(device), self.mask.to(device))


def pad(rows: Sequence[Sequence[int]], value: int = 0) -> Tokens:
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, value, dtype=np.int64)
    ids[mask] = [token for row in rows for token in row]
    return Tokens(torch.from_numpy(ids), torch.from_numpy(mask))


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def shifted(target: Tokens, start: int) -> Tokens:
    """A decoder's inputs under teacher forcing."""
    return Tokens(F.pad(target.ids[:, :-1], (1, 0), value=start), target.mask)


def surprisal(logits: Tensor, target: Tokens) -> Tensor:
    """-log p(target) for each row [B], from one row of `logits` for each of its tokens."""
    costs = F.cross_entropy(logits.float(), target.ids[target.mask], reduction="none")
    return costs.new_zeros(target.mask.shape).masked_scatter(target.mask, costs).sum(1)


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in batches of similar length, each holding at most `budget` tokens with its padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def in_batches(lengths: Sequence[int], budget: int, run: Callable[[list[int]], Sequence[T]]) -> list[T]:
    """`run` over batches of indices sorted by length, with its results back in input order."""
    results: dict[int, T] = {}
    with torch.inference_mode():
        for batch in by_length(lengths, budget):
            results.update(zip(batch, run(batch), strict=True))
    return [results[index] for index in range(len(lengths))]
