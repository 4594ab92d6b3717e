"""Decoding in known words. Between sentences, a free choice of pieces coins ones like "abridgmentment"."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor

from explicans.models.vae.vocabulary import MARKS
from explicans.nn.decoding import Stepper

Pieces = tuple[int, ...]


class Spellings:
    """Words as a trie of their pieces."""

    def __init__(self, words: Iterable[Pieces]) -> None:
        self.whole, self.following = {(), *words}, defaultdict[Pieces, set[int]](set)
        for word in self.whole:
            for at, piece in enumerate(word):
                self.following[word[:at]].add(piece)
        self.openings = torch.tensor([*range(MARKS), *sorted(self.following.pop((), ()))])
        self.ids = torch.tensor(sorted({*range(MARKS)}.union(*self.whole)))

    def after(self, begun: Pieces, id: int) -> Pieces:
        if id in self.following.get(begun, ()):
            return (*begun, id)
        return () if id < MARKS else (id,)

    def allowed(self, begun: list[Pieces], size: int) -> Tensor:
        """[rows, size]: what carries on each row's word and, if that is whole, what opens another."""
        opens = torch.zeros(size, dtype=torch.bool).index_fill(0, self.openings, True)
        allowed = torch.tensor([word in self.whole for word in begun])[:, None] & opens
        for row, word in enumerate(begun):
            allowed[row, list(self.following.get(word, ()))] = True
        return allowed


class Spelling:
    """A stepper that writes only marks and those words."""

    def __init__(self, stepper: Stepper, spellings: Spellings) -> None:
        self.stepper, self.spellings, self.begun = stepper, spellings, list[Pieces]()

    def start(self) -> Tensor:
        logits = self.stepper.start()
        assert isinstance(logits, Tensor)
        self.begun = [()] * len(logits)
        return self._masked(logits)

    def step(self, tokens: Tensor) -> Tensor:
        logits = self.stepper.step(tokens)
        assert isinstance(logits, Tensor)
        self.begun = list(map(self.spellings.after, self.begun, tokens.tolist()))
        return self._masked(logits)

    def reorder(self, rows: Tensor) -> None:
        self.stepper.reorder(rows)
        self.begun = [self.begun[row] for row in rows.tolist()]

    def _masked(self, logits: Tensor) -> Tensor:
        return logits.where(self.spellings.allowed(self.begun, logits.shape[1]).to(logits.device), -torch.inf)
