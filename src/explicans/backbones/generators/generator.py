"""The one generator interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explicans.backbones.subwords import Subwords
from explicans.nn.decoding import Search, Stepper, decode
from explicans.nn.tokens import Tokens, masked_mean, shifted, surprisal
from explicans.text.labels import LABELS
from explicans.text.words import plain_quotes

Fields = Sequence[tuple[str, str]]  # (name, text), as in ("premise", "A dog runs.")


class Encoded(NamedTuple):
    """A batch of sources, read once for any number of outputs."""

    states: Tensor  # [B, S, width]
    ids: Tensor  # [B, S]
    mask: Tensor


class Candidate(NamedTuple):
    text: str
    log_probability: float  # of its tokens and its end, each among those that the generator may write
    finished: bool  # false if it was stopped at `max_tokens`


class Generator(nn.Module, ABC):
    """Writes text that is conditioned on a source and, optionally, on a latent z."""

    width: int
    pooled_width: int
    start_id: int
    end_id: int
    unknown_id: int | None

    @abstractmethod
    def source_ids(self, sources: Sequence[Fields]) -> list[list[int]]: ...

    @abstractmethod
    def target_ids(self, texts: Sequence[str]) -> list[list[int]]:
        """Each closes with `end_id`."""

    @abstractmethod
    def text(self, ids: Sequence[int]) -> str: ...

    @abstractmethod
    def encode(self, source: Tokens) -> Encoded: ...

    @abstractmethod
    def target_logits(self, source: Encoded, inputs: Tokens, z: Tensor | None) -> Tensor:
        """Logits [N, V] after each real input, in one teacher-forced pass."""

    @abstractmethod
    def stepper(self, source: Encoded, z: Tensor | None) -> Stepper: ...

    @property
    def label_ids(self) -> list[int]:
        """The token that stands for each label: the first of its name that tells it from the others."""
        return list(
            next(ids for ids in zip(*self.target_ids(LABELS), strict=False) if len({*ids}) == len(ids))
        )

    def pooled(self, source: Encoded) -> Tensor:
        """One vector [B, pooled_width] for each source."""
        return masked_mean(source.states, source.mask)

    def greedy_stepper(self, source: Encoded, z: Tensor | None) -> Stepper:
        return self.stepper(source, z)

    def shortlist(self, examples: Iterable[tuple[list[int], list[int]]]) -> list[str]:
        """What `greedy_stepper` needs stored of the (source, target) examples that it was trained on."""
        return []

    def reconstruction(self, source: Encoded, target: Tokens, z: Tensor | None = None) -> Tensor:
        """-log p(target), summed over each row's tokens [B]."""
        return surprisal(self.target_logits(source, shifted(target, self.start_id), z), target)

    @torch.inference_mode()
    def silence(self, source: Encoded) -> Tensor:
        """The probability [B] that it writes nothing."""
        logits = self.stepper(source, None).start()
        assert isinstance(logits, Tensor)
        return logits.float().softmax(-1)[:, self.end_id]

    @torch.inference_mode()
    def generate(
        self,
        source: Encoded,
        search: Search,
        z: Tensor | None = None,
        seeds: Sequence[int] | None = None,
        first: Tensor | None = None,
        empty: bool = True,
    ) -> list[list[Candidate]]:
        """Each row's `search.beams` best, finished ones first. `first` [B] is a token for them to follow.

        Without `empty`, each has a token at least, and its probability is among such texts.
        """

        def ban(logits: Tensor, past: Tensor) -> None:
            if not empty and past.shape[1] == 0:
                logits[:, self.end_id] = -torch.inf

        stepper = self.greedy_stepper(source, z) if search.greedy else self.stepper(source, z)
        return [
            [Candidate(self.text(beam.tokens), beam.log_probability, beam.finished) for beam in beams]
            for beams in decode(stepper, self.end_id, search, seeds, scored=True, first=first, ban=ban)
        ]


class PretrainedGenerator(Generator):
    """In a backbone's own subwords. It never writes a special token, or an id that its tokenizer lacks."""

    banned: Tensor

    def __init__(self, subwords: Subwords, width: int, logits: int) -> None:
        super().__init__()
        self.subwords, marks = subwords, subwords.marks
        self.width = self.pooled_width = width
        self.end_id = marks.eos
        self.unknown_id = None if marks.unk == self.end_id else marks.unk  # GPT-2 has one token for both
        self._enclosing = set(subwords([""])[0])
        banned = {*marks.every.values(), *range(subwords.size, logits)} - {self.end_id}
        self.register_buffer("banned", torch.tensor(sorted(banned), dtype=torch.long), persistent=False)

    def source_ids(self, sources: Sequence[Fields]) -> list[list[int]]:
        return self._ids([" ".join(f"{name}: {text}" for name, text in fields) for fields in sources])

    def target_ids(self, texts: Sequence[str]) -> list[list[int]]:
        return [[*(id for id in ids if id not in self._enclosing), self.end_id] for ids in self._ids(texts)]

    def text(self, ids: Sequence[int]) -> str:
        return " ".join(self.subwords.text(ids).split())

    def _ids(self, texts: Sequence[str]) -> list[list[int]]:
        return self.subwords(list(map(plain_quotes, texts)))
