"""What all the objectives offer, and what a flat one needs of its encoder and decoder."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from explicans.corpora.sentences import Entry
from explicans.models.vae.vocabulary import END, Vocabulary
from explicans.nn.decoding import Banning, Decoded, Search, Stepper, decode
from explicans.nn.gaussian import Gaussian
from explicans.nn.tokens import Tokens, shifted, surprisal
from explicans.text.records import Sentence


class Shortlist(NamedTuple):
    """A sample of the vocabulary that holds every target, for a cheaper softmax in training."""

    ids: Tensor  # [C], ascending
    log_weights: Tensor  # [C], minus the log of each one's chance of being drawn


class Batch(NamedTuple):
    source: Tokens  # what the encoder reads
    target: Tokens  # what the decoder writes
    source_roles: Tensor | None = None  # a role mark for each token of the source
    roles: Tokens | None = None  # the roles as a sequence of their own
    shortlist: Shortlist | None = None
    codes: Tensor | None = None  # what to decode the target from, in place of the source's own code


class VAENetwork(nn.Module, ABC):
    """One subclass an objective."""

    sees_roles = False  # whether the encoder is given the roles as well as the words
    learns_roles = False  # whether training needs them
    models = "words"  # what its likelihood is of, for a score's signature
    has_likelihood = True  # false where the posterior's variance is set, and not fitted
    width: int
    blocks: dict[str, slice]
    vocabulary: Vocabulary  # the decoder's
    words: Sequence[str] = ()  # those that it took from its corpus, for the manifest
    greedy_rows = 128  # how many rows `greedy_stepper` is best given at a time

    @abstractmethod
    def batch(self, sentences: Sequence[Sentence]) -> Batch: ...

    @abstractmethod
    def posterior(self, batch: Batch) -> Gaussian: ...

    @abstractmethod
    def log_prior(self, batch: Batch) -> Callable[[Tensor], Tensor]: ...

    @abstractmethod
    def draw(self, count: int, generator: torch.Generator) -> Tensor:
        """Samples of the prior [count, width]. The generator is on the CPU, so every device draws alike."""

    @abstractmethod
    def reconstruction(self, batch: Batch, z: Tensor) -> Tensor:
        """-log p(target | z), summed over each row's tokens [B]."""

    @abstractmethod
    def stepper(self, z: Tensor) -> Stepper: ...

    def greedy_stepper(self, z: Tensor) -> Stepper:
        return self.stepper(z)

    def decoded(self, z: Tensor, search: Search) -> list[Decoded]:
        """Each row's best sentence."""
        stepper = self.greedy_stepper(z) if search.greedy else self.stepper(z)
        return [best for best, *_ in decode(Banning(stepper, self.vocabulary.reserved), END, search)]

    def difference(self, first: Tensor, second: Tensor) -> Tensor:
        return first - second

    def for_corpus(self, entries: Sequence[Entry]) -> "VAENetwork":
        """The network to train on them: another, where its shape depends on the data."""
        return self

    @abstractmethod
    def initialize(self, sentences: Sequence[Sentence], counts: Tensor) -> None:
        """Set what starts from the training data, given a sample of it and each id's count as a target."""


class SentenceEncoder(nn.Module, ABC):
    width: int
    vocabulary: Vocabulary

    @abstractmethod
    def pooled(self, tokens: Tokens, roles: Tensor | None = None) -> Tensor:
        """One state a row [B, width]. `roles` [B, T] are marks whose embeddings are added to the tokens'."""


class SentenceDecoder(nn.Module, ABC):
    vocabulary: Vocabulary

    @abstractmethod
    def target_logits(self, inputs: Tokens, z: Tensor, shortlist: Shortlist | None) -> Tensor:
        """Logits [N, V or C] after each real input, in one teacher-forced pass."""

    @abstractmethod
    def new_cache(self, z: Tensor) -> Any:
        """Anything with a `reorder`."""

    @abstractmethod
    def next_logits(self, tokens: Tensor, z: Tensor, cache: Any, shortlist: Shortlist | None) -> Tensor: ...

    def cost(self, target: Tokens, start: int, z: Tensor, shortlist: Shortlist | None) -> Tensor:
        return sampled_surprisal(self.target_logits(shifted(target, start), z, shortlist), target, shortlist)


def sampled_surprisal(logits: Tensor, target: Tokens, shortlist: Shortlist | None) -> Tensor:
    """`surprisal`, from logits that cover the `shortlist` alone if there is one."""
    if shortlist:
        target = Tokens(torch.searchsorted(shortlist.ids, target.ids), target.mask)
        logits = logits.float() + shortlist.log_weights
    return surprisal(logits, target)
