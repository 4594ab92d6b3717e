"""The recurrent generator of Camburu et al. (2018): e-InferSent's, Seq2Seq's and Attention's."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from explicans.backbones.generators.generator import Encoded, Fields
from explicans.models.explainer.base_word_generator import WordGenerator
from explicans.models.explainer.recipe import Recurrent
from explicans.nn.bilstm import BiLSTM, masked_max, taken
from explicans.nn.tokens import Tokens
from explicans.nn.vocabulary import END, START


class RecurrentGenerator(WordGenerator):
    """One BiLSTM reads premise and hypothesis apart, and an LSTM writes from their features.

    With each word the LSTM is given a context: the features again, or what it attends to in each sentence.
    """

    def __init__(self, shape: Recurrent, vocabulary: Sequence[str], latent_width: int = 0) -> None:
        super().__init__(vocabulary)
        self.encoder = BiLSTM(shape, len(vocabulary))
        self.width, self.pooled_width = self.encoder.width, 4 * self.encoder.width
        self.to_state = nn.Linear(self.pooled_width, shape.decoder)
        self.attentions = nn.ModuleList(_Attention(self.width, shape) for _ in range(2) if shape.attention)
        self.to_cell = nn.Linear(shape.words + (2 * shape.attention or shape.decoder), shape.decoder)
        self.dropout, self.cell = nn.Dropout(shape.decoder_dropout), nn.LSTMCell(shape.decoder, shape.decoder)
        self.head = nn.Linear(shape.decoder, len(vocabulary))
        if latent_width:
            self.to_input = nn.Linear(latent_width, shape.decoder, bias=False)

    def source_ids(self, sources: Sequence[Fields]) -> list[list[int]]:
        return [[id for ids in self.vocabulary([text for _, text in own]) for id in ids] for own in sources]

    def encode(self, source: Tokens) -> Encoded:
        first, second = _sentences(source.ids, source.mask)
        positions, count = torch.arange(source.ids.shape[1], device=first.device), len(first)
        split = first.sum(1, keepdim=True)
        # The sentences become rows of their own, [2B, T], and their states go back to where they stood.
        ids = torch.cat([source.ids, source.ids.gather(1, (positions + split) % len(positions))])
        mask = positions < torch.cat([split, second.sum(1, keepdim=True)])
        longest = int(mask.sum(1).max())
        states = self.encoder(Tokens(ids[:, :longest], mask[:, :longest]))
        origins = torch.where(first, positions, positions - split + longest).clamp(max=2 * longest - 1)
        return Encoded(taken(torch.cat([states[:count], states[count:]], dim=1), origins), *source)

    def pooled(self, source: Encoded) -> Tensor:
        u, v = (masked_max(source.states, mask) for mask in _sentences(source.ids, source.mask))
        return torch.cat([u, v, (u - v).abs(), u * v], dim=-1)

    def target_logits(self, source: Encoded, inputs: Tokens, z: Tensor | None) -> Tensor:
        stepper = self.stepper(source, z)
        states = torch.stack([stepper.state(x) for x in self.encoder.words(inputs.ids).unbind(1)], dim=1)
        logits: Tensor = self.head(states[inputs.mask])
        return logits

    def stepper(self, source: Encoded, z: Tensor | None) -> "_Stepper":
        return _Stepper(self, source, z)


def _sentences(ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """The masks of the first sentence with its END, and of the rest."""
    ends = (ids == END).long()
    later = ends.cumsum(1) > ends
    return mask & ~later, mask & later


class _Attention(nn.Module):
    """Over one sentence. Queries, keys and values each pass through a layer and a tanh."""

    def __init__(self, width: int, shape: Recurrent) -> None:
        super().__init__()
        self.query = nn.Sequential(nn.Linear(shape.decoder, shape.attention), nn.Tanh())
        self.key_value = nn.Sequential(nn.Linear(width, 2 * shape.attention), nn.Tanh())

    def forward(self, state: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
        scores: Tensor = (self.query(state)[:, None] @ keys.mT).masked_fill(~mask[:, None], -torch.inf)
        return (scores.softmax(-1) @ values)[:, 0]


class _Stepper:
    def __init__(self, generator: RecurrentGenerator, source: Encoded, z: Tensor | None) -> None:
        self.generator = generator
        features = generator.to_state(generator.pooled(source))
        # Left to grow under Adam, they saturate the gates, and the LSTM learns only how common words are.
        self.features = self.hidden = self.cell = F.layer_norm(features, features.shape[1:])
        self.shift = torch.zeros_like(self.features) if z is None else generator.to_input(z)
        self.memories = [
            (*attention.get_submodule("key_value")(source.states).chunk(2, dim=-1), mask)
            for attention, mask in zip(generator.attentions, _sentences(*source[1:]), strict=False)
        ]

    def start(self) -> Tensor:
        return self.step(torch.full((len(self.hidden),), START, device=self.hidden.device))

    def step(self, tokens: Tensor) -> Tensor:
        return self.generator.next_logits(self.state(self.generator.encoder.words(tokens)))

    def state(self, words: Tensor) -> Tensor:
        own = self.generator
        contexts = [attend(self.hidden, *m) for attend, m in zip(own.attentions, self.memories, strict=True)]
        x = own.to_cell(torch.cat([words, *(contexts or [self.features])], dim=-1)) + self.shift
        state: tuple[Tensor, Tensor] = own.cell(own.dropout(x), (self.hidden, self.cell))
        self.hidden, self.cell = state
        return self.hidden

    def reorder(self, rows: Tensor) -> None:
        self.features, self.shift = self.features[rows], self.shift[rows]
        self.hidden, self.cell = self.hidden[rows], self.cell[rows]
        self.memories = [tuple(part[rows] for part in memory) for memory in self.memories]
