from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.bert import last_states, load_encoder
from explicans.backbones.subwords import Subwords
from explicans.models.judge.recipe import JudgeRecipe
from explicans.nn.bilstm import BiLSTM, masked_max
from explicans.nn.objective import Loss
from explicans.nn.tokens import Tokens, masked_mean
from explicans.nn.vocabulary import Vocabulary
from explicans.text.labels import LABELS
from explicans.text.limits import check_tokens
from explicans.text.words import plain_quotes


class Batch(NamedTuple):
    explanations: Tokens
    labels: Tensor


class JudgeNetwork(nn.Module):
    def __init__(self, recipe: JudgeRecipe, vocabulary: Sequence[str] = ()) -> None:
        super().__init__()
        self.tokenizer: Subwords | Vocabulary
        self.head: nn.Module
        if recipe.encoder:
            self.encoder, self.tokenizer = load_encoder(recipe.encoder), Subwords(recipe.encoder.name)
            self.head = nn.Linear(self.encoder.config.hidden_size, len(LABELS))
        elif shape := recipe.recurrent:
            self.encoder, self.tokenizer = BiLSTM(shape, len(vocabulary)), Vocabulary(vocabulary)
            hidden = nn.Linear(self.encoder.width, shape.hidden)
            self.head = nn.Sequential(hidden, nn.ReLU(), nn.Linear(shape.hidden, len(LABELS)))

    def ids(self, explanations: Sequence[str], places: Iterable[str]) -> list[list[int]]:
        rows = self.tokenizer(list(map(plain_quotes, explanations)))
        for row, place in zip(rows, places, strict=True):
            check_tokens(len(row), place)
        return rows

    def logits(self, explanations: Tokens) -> Tensor:
        if isinstance(self.encoder, BiLSTM):
            pooled = masked_max(self.encoder(explanations), explanations.mask)
        else:
            pooled = masked_mean(last_states(self.encoder, explanations), explanations.mask)
        logits: Tensor = self.head(pooled)
        return logits.float()

    def forward(self, batch: Batch, step: int | None) -> Loss:
        logits = self.logits(batch.explanations)
        error = (logits.argmax(-1) != batch.labels).float().mean()
        return Loss(F.cross_entropy(logits, batch.labels), {"error": error})
