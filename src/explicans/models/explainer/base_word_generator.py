"""What the generators that are trained from scratch share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from explicans.backbones.generators.generator import Generator
from explicans.nn.vocabulary import END, FIRST_LABEL, MARKS, SEPARATOR, START, UNKNOWN, Vocabulary


class WordGenerator(Generator):
    """In whole lower-case words. Of the marks, it writes only <end> and <unk>."""

    start_id, end_id, unknown_id = START, END, UNKNOWN
    head: nn.Linear

    def __init__(self, vocabulary: Sequence[str]) -> None:
        super().__init__()
        self.vocabulary = Vocabulary(vocabulary)

    @property
    def label_ids(self) -> list[int]:
        return list(range(FIRST_LABEL, len(MARKS)))

    def target_ids(self, texts: Sequence[str]) -> list[list[int]]:
        return self.vocabulary(texts)

    def text(self, ids: Sequence[int]) -> str:
        return self.vocabulary.text(ids)

    def next_logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.head(states)
        logits[:, [START, SEPARATOR, *self.label_ids]] = -torch.inf
        return logits
