from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.bert import last_states, load_encoder
from explicans.backbones.subwords import Subwords
from explicans.models.judge.recipe import JudgeRecipe
from explicans.nn.objective import Loss
from explicans.nn.tokens import Tokens, masked_mean
from explicans.text.labels import LABELS
from explicans.text.limits import check_tokens
from explicans.text.words import plain_quotes


class Batch(NamedTuple):
    explanations: Tokens
    labels: Tensor


class JudgeNetwork(nn.Module):
    def __init__(self, recipe: JudgeRecipe) -> None:
        super().__init__()
        self.encoder, self.subwords = load_encoder(recipe.encoder), Subwords(recipe.encoder.name)
        self.head = nn.Linear(self.encoder.config.hidden_size, len(LABELS))

    def ids(self, explanations: Sequence[str], places: Iterable[str]) -> list[list[int]]:
        rows = self.subwords(list(map(plain_quotes, explanations)))
        for row, place in zip(rows, places, strict=True):
            check_tokens(len(row), place)
        return rows

    def logits(self, explanations: Tokens) -> Tensor:
        states = last_states(self.encoder, explanations)
        logits: Tensor = self.head(masked_mean(states, explanations.mask))
        return logits.float()

    def forward(self, batch: Batch, step: int | None) -> Loss:
        logits = self.logits(batch.explanations)
        error = (logits.argmax(-1) != batch.labels).float().mean()
        return Loss(F.cross_entropy(logits, batch.labels), {"error": error})
