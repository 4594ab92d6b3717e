"""A pretrained encoder-decoder from the premises' text to the conclusion's."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from torch import nn

from explicans.backbones.pretrained import Backbone
from explicans.nn.objective import Loss
from explicans.nn.t5 import T5Writer
from explicans.nn.tokens import Tokens, pad
from explicans.text.limits import check_tokens
from explicans.text.records import Step


class Batch(NamedTuple):
    premises: Tokens
    conclusions: Tokens


class TextNetwork(nn.Module):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.writer = T5Writer(backbone)

    def sources(self, premises: Sequence[Sequence[str]]) -> list[list[int]]:
        return self.writer.source_ids([[("premise", text) for text in row] for row in premises])

    def checked_sources(self, steps: Sequence[Step]) -> list[list[int]]:
        sources = self.sources([step.premises for step in steps])
        for step, ids in zip(steps, sources, strict=True):
            check_tokens(len(ids), f"{step.place}: the text of the premises")
        return sources

    def targets(self, steps: Sequence[Step]) -> list[list[int]]:
        return self.writer.target_ids([step.conclusion or "" for step in steps])

    def collate(self, steps: Sequence[Step], random: Random) -> Batch:
        shuffled = [random.sample(step.premises, len(step.premises)) for step in steps]
        return Batch(pad(self.sources(shuffled)), pad(self.targets(steps)))

    def forward(self, batch: Batch, step: int | None) -> Loss:
        memory = self.writer.read(batch.premises)
        reconstruction = self.writer.reconstruction(
            memory, batch.premises.mask, batch.conclusions, None
        ).mean()
        return Loss(reconstruction, {"reconstruction": reconstruction})
