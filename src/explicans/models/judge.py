"""The judge reads a label from an explanation alone. It is trained on gold explanations and then left be."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel

from explicans.backbones.pretrained import Backbone, load_backbone
from explicans.backbones.subwords import Subwords
from explicans.models.holdout import read_pair_data
from explicans.models.model import Course, Model, Sources
from explicans.nn.objective import Loss
from explicans.nn.tokens import Tokens, in_batches, masked_mean, pad
from explicans.text.inputs import as_texts
from explicans.text.labels import LABELS
from explicans.text.limits import check_tokens
from explicans.text.records import Pair
from explicans.text.words import plain_quotes
from explicans.training.batches import Examples
from explicans.training.recipe import Recipe


class JudgeRecipe(Recipe):
    kind: Literal["judge"]
    encoder: Backbone


class Batch(NamedTuple):
    explanations: Tokens
    labels: Tensor


class JudgeNetwork(nn.Module):
    def __init__(self, recipe: JudgeRecipe) -> None:
        super().__init__()
        self.encoder, self.subwords = load_backbone(AutoModel, recipe.encoder), Subwords(recipe.encoder.name)
        self.head = nn.Linear(self.encoder.config.hidden_size, len(LABELS))

    def ids(self, explanations: Sequence[str], places: Iterable[str]) -> list[list[int]]:
        rows = self.subwords(list(map(plain_quotes, explanations)))
        for row, place in zip(rows, places, strict=True):
            check_tokens(len(row), place)
        return rows

    def logits(self, explanations: Tokens) -> Tensor:
        states = self.encoder(input_ids=explanations.ids, attention_mask=explanations.mask).last_hidden_state
        logits: Tensor = self.head(masked_mean(states, explanations.mask))
        return logits.float()

    def forward(self, batch: Batch, step: int | None) -> Loss:
        logits = self.logits(batch.explanations)
        error = (logits.argmax(-1) != batch.labels).float().mean()
        return Loss(F.cross_entropy(logits, batch.labels), {"error": error})


class Judge(Model[JudgeRecipe, JudgeNetwork]):
    """Says which label an explanation argues for, without seeing the premise or the hypothesis."""

    _kind = _default = "judge"
    _schema = JudgeRecipe

    def read(self, explanations: str | Iterable[str]) -> list[str]:
        return [
            LABELS[index] for index in self._probabilities(as_texts(explanations, "explanation")).argmax(-1)
        ]

    def _probabilities(self, texts: Sequence[str]) -> NDArray[np.float64]:
        rows = self._network.ids(texts, (f"explanation {number + 1}" for number in range(len(texts))))

        def run(batch: list[int]) -> list[list[float]]:
            logits = self._network.logits(pad([rows[index] for index in batch]).to(self._device))
            return logits.softmax(-1).tolist()

        return np.array(in_batches([len(row) for row in rows], 2_048, run)).reshape(-1, len(LABELS))

    @staticmethod
    def _build(recipe: JudgeRecipe, vocabulary: list[str]) -> JudgeNetwork:
        return JudgeNetwork(recipe)

    @staticmethod
    def _course(recipe: JudgeRecipe, sources: Sources) -> Course:
        data, network = read_pair_data(sources), JudgeNetwork(recipe)

        def examples(pairs: list[Pair]) -> Examples[tuple[list[int], int]]:
            cases = [(text, pair) for pair in pairs for text in pair.explanations]
            rows = network.ids(
                [text for text, _ in cases], (f"{pair.place}: the explanation" for _, pair in cases)
            )
            return Examples(
                [(row, LABELS.index(pair.label or "")) for row, (_, pair) in zip(rows, cases, strict=True)],
                length=lambda item: len(item[0]),
                collate=lambda items, _: Batch(
                    pad([i[0] for i in items]), torch.tensor([i[1] for i in items])
                ),
                stratum=lambda item: item[1],
            )

        return Course(network, examples(data.train), examples(data.dev), data.files, data.skipped)
