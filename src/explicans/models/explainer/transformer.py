"""The word-level Transformer of Cheng et al. (2021), section III, as a generator."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from explicans.backbones.generators.generator import Encoded, Fields, Generator
from explicans.nn.decoding import Stepper
from explicans.nn.tokens import Tokens
from explicans.nn.transformer import Cache, Shape, Stack, sinusoids
from explicans.text.errors import warn
from explicans.text.labels import LABELS
from explicans.text.words import join_words, split_words

_MARKS = ("<start>", "<end>", "<sep>", "<unk>", *(f"<{label}>" for label in LABELS))
_START, _END, _SEPARATOR, _UNKNOWN, FIRST_LABEL = range(5)


def build_vocabulary(texts: Iterable[str], min_count: int) -> list[str]:
    counts = Counter(word for text in texts for word in split_words(text.lower()))
    words = sorted(word for word, count in counts.items() if count >= min_count)
    if (unknown := 1 - sum(counts[word] for word in words) / counts.total()) > 0.25:
        warn(
            f"{unknown:.0%} of the words occur under {min_count} times and become <unk>; "
            "with so little data, lower transformer.min_count"
        )
    return [*_MARKS, *words]


class WordGenerator(Generator):
    """z is projected and added to every decoder input."""

    def __init__(self, shape: Shape, vocabulary: list[str], latent_width: int = 0) -> None:
        super().__init__()
        self.width, self.start_id, self.end_id, self.unknown_id = shape.width, _START, _END, _UNKNOWN
        self.vocabulary, self.ids = vocabulary, {word: index for index, word in enumerate(vocabulary)}
        self.words, self.segments = nn.Embedding(len(vocabulary), shape.width), nn.Embedding(2, shape.width)
        self.encoder, self.decoder = Stack(shape), Stack(shape, attends_to_memory=True)
        self.head = nn.Linear(shape.width, len(vocabulary))
        for parameter in self.parameters():
            if parameter.ndim > 1:
                nn.init.xavier_uniform_(parameter)
        if latent_width:
            self.to_input = nn.Linear(latent_width, shape.width, bias=False)

    def source_ids(self, sources: Sequence[Fields]) -> list[list[int]]:
        return [[id for _, text in fields for id in (_SEPARATOR, *self._ids(text))][1:] for fields in sources]

    def target_ids(self, texts: Sequence[str]) -> list[list[int]]:
        return [[*self._ids(text), _END] for text in texts]

    def text(self, ids: Sequence[int]) -> str:
        return join_words([self.vocabulary[id] for id in ids])

    def encode(self, source: Tokens) -> Encoded:
        separators = source.ids == _SEPARATOR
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

    def _ids(self, text: str) -> list[int]:
        return [self.ids.get(word, _UNKNOWN) for word in split_words(text.lower())]


class _Stepper:
    def __init__(self, generator: WordGenerator, cache: Cache, shift: Tensor) -> None:
        self.generator, self.cache, self.shift = generator, cache, shift

    def start(self) -> Tensor:
        return self.step(torch.full((len(self.shift),), _START, device=self.shift.device))

    def step(self, tokens: Tensor) -> Tensor:
        x = self.generator.embed(tokens[:, None], self.cache.length) + self.shift
        logits: Tensor = self.generator.head(
            self.generator.decoder.decode(x, self.cache, stepwise=True)[:, 0]
        )
        logits[:, [_START, _SEPARATOR, *range(FIRST_LABEL, len(_MARKS))]] = -torch.inf
        return logits

    def reorder(self, rows: Tensor) -> None:
        self.shift = self.shift[rows]
        self.cache.reorder(rows)
