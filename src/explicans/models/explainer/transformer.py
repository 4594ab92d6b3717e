"""The word-level Transformer of Cheng et al. (2021), section III, as a generator."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from explicans.backbones.generators.generator import Encoded, Fields
from explicans.models.explainer.base_word_generator import WordGenerator
from explicans.nn.decoding import Stepper
from explicans.nn.tokens import Tokens
from explicans.nn.transformer import Cache, Shape, Stack, sinusoids
from explicans.nn.vocabulary import SEPARATOR, START


class TransformerGenerator(WordGenerator):
    """z is projected and added to every decoder input."""

    def __init__(self, shape: Shape, vocabulary: Sequence[str], latent_width: int = 0) -> None:
        super().__init__(vocabulary)
        self.width = self.pooled_width = shape.width
        self.words, self.segments = nn.Embedding(len(vocabulary), shape.width), nn.Embedding(2, shape.width)
        self.encoder, self.decoder = Stack(shape), Stack(shape, attends_to_memory=True)
        self.head = nn.Linear(shape.width, len(vocabulary))
        for parameter in self.parameters():
            if parameter.ndim > 1:
                nn.init.xavier_uniform_(parameter)
        if latent_width:
            self.to_input = nn.Linear(latent_width, shape.width, bias=False)

    def source_ids(self, sources: Sequence[Fields]) -> list[list[int]]:
        rows = (self.vocabulary([text for _, text in fields]) for fields in sources)
        return [[id for ids in row for id in (SEPARATOR, *ids[:-1])][1:] for row in rows]

    def encode(self, source: Tokens) -> Encoded:
        separators = source.ids == SEPARATOR
        segments = (separators.cumsum(1) - separators.long()).clamp(max=1)  # the separator is in segment 0
        states = self.encoder.encode(self.embed(source.ids) + self.segments(segments), source.mask)
        return Encoded(states, *source)

    def target_logits(self, source: Encoded, inputs: Tokens, z: Tensor | None) -> Tensor:
        x = self.embed(inputs.ids) + self._shift(source.states, z)
        states = self.decoder.decode(x, Cache(self.decoder, source.states, source.mask))
        logits: Tensor = self.head(states[inputs.mask])
        return logits

    def stepper(self, source: Encoded, z: Tensor | None) -> Stepper:
        return _Stepper(self, Cache(self.decoder, source.states, source.mask), self._shift(source.states, z))

    def embed(self, ids: Tensor, first: int = 0) -> Tensor:
        positions = torch.arange(first, first + ids.shape[1], device=ids.device)
        words: Tensor = self.words(ids)
        return words * math.sqrt(self.width) + sinusoids(positions, self.width)

    def _shift(self, memory: Tensor, z: Tensor | None) -> Tensor:
        return torch.zeros_like(memory[:, :1]) if z is None else self.to_input(z)[:, None]


class _Stepper:
    def __init__(self, generator: TransformerGenerator, cache: Cache, shift: Tensor) -> None:
        self.generator, self.cache, self.shift = generator, cache, shift

    def start(self) -> Tensor:
        return self.step(torch.full((len(self.shift),), START, device=self.shift.device))

    def step(self, tokens: Tensor) -> Tensor:
        x = self.generator.embed(tokens[:, None], self.cache.length) + self.shift
        return self.generator.next_logits(self.generator.decoder.decode(x, self.cache, stepwise=True)[:, 0])

    def reorder(self, rows: Tensor) -> None:
        self.shift = self.shift[rows]
        self.cache.reorder(rows)
