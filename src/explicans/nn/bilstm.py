"""InferSent's sentence encoder (Conneau et al., 2017): a BiLSTM, and the maximum of its states."""

import torch
from pydantic import Field
from torch import Tensor, nn

from explicans.nn.config import Config
from explicans.nn.tokens import Tokens


class BiLSTMShape(Config):
    words: int = Field(ge=1)  # the width of a word's vector
    encoder: int = Field(ge=1)  # of each direction's state
    dropout: float = Field(0.0, ge=0, lt=1)
    min_count: int = Field(15, ge=1)  # rarer words are one unknown word


class BiLSTM(nn.Module):
    """Two one-way LSTMs, since a CPU has a fast kernel for padded rows and none for packed ones."""

    def __init__(self, shape: BiLSTMShape, vocabulary_size: int) -> None:
        super().__init__()
        self.words, self.width = nn.Embedding(vocabulary_size, shape.words), 2 * shape.encoder
        nn.init.normal_(self.words.weight, std=0.4)  # the scale of GloVe, whose place these take
        self.ahead, self.back = (nn.LSTM(shape.words, shape.encoder, batch_first=True) for _ in range(2))
        self.dropout = nn.Dropout(shape.dropout)

    def forward(self, tokens: Tokens) -> Tensor:
        """[B, T, width]."""
        x, length = self.dropout(self.words(tokens.ids)), tokens.ids.shape[1]
        # Each row's words in reverse, with its padding still after them.
        mirror = (tokens.mask.sum(1, keepdim=True) - 1 - torch.arange(length, device=x.device)) % length
        back = taken(self.back(taken(x, mirror))[0], mirror)
        return torch.cat([self.ahead(x)[0], back], dim=-1)


def taken(states: Tensor, positions: Tensor) -> Tensor:
    """Each row's states [B, T, width] at its own `positions` [B, P]."""
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


def masked_max(states: Tensor, mask: Tensor) -> Tensor:
    return states.masked_fill(~mask[..., None], -1).max(1).values  # no state of an LSTM is below -1
