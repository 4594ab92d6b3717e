"""What each way of concluding offers, as a `Method`: see text_method.py, latent.py, mlp.py and pointer/."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from explicans.models import unwrap
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.vae import SentenceVAE
from explicans.models.vae.pipeline import VAEPipeline
from explicans.models.vae.vocabulary import Vocabulary
from explicans.nn.tokens import in_batches
from explicans.text.conclusions import Part
from explicans.text.errors import InputError
from explicans.text.limits import MAX_SENTENCE_TOKENS, check_tokens
from explicans.text.records import Sentence, Step
from explicans.text.words import split_words
from explicans.training.batches import Examples

Fixed = Mapping[str, Sequence[str]]  # words, by role
Splits = tuple[Examples[Any], Examples[Any]]  # train and dev


class Draft(NamedTuple):
    text: str
    finished: bool = True
    parts: tuple[Part, ...] = ()
    nats: float = 0.0  # -log p(text), if something is to be written
    silence: float = 0.0  # the probability that the generator would rather write nothing for this step


@dataclass(frozen=True)
class TaggedStep:
    premises: Sequence[Sentence]
    conclusion: Sentence | None = None
    fixed: Fixed = field(default_factory=dict)

    @staticmethod
    def of(steps: Sequence[Step], tag: Callable[[list[str]], list[Sentence]]) -> list["TaggedStep"]:
        """Each distinct sentence is tagged once."""
        texts = sorted({text for step in steps for text in _texts(step)})
        tagged = dict(zip(texts, tag(texts), strict=True))
        return [TaggedStep([tagged[text] for text in s.premises], tagged[s.conclusion or ""]) for s in steps]

    def __len__(self) -> int:
        return sum(len(words) + 1 for words in (*(s.words for s in self.premises), *self.fixed.values()))


class Method(ABC):
    """A network, how it is fed and how it is decoded. Steps arrive in plain form, their premises sorted."""

    network: nn.Module
    measure: str  # what `nats` is the cost of, for a score's signature

    def __init__(self, recipe: ConcluderRecipe, device: torch.device) -> None:
        self.recipe, self.device = recipe, device

    @cached_property
    def vae(self) -> VAEPipeline:
        """The recipe's, or the default one where it names none."""
        return unwrap(SentenceVAE.load(self.recipe.vae, device=str(self.device)))

    def examples(self, train: list[Step], dev: list[Step]) -> Splits:
        raise InputError("this kind of concluder cannot be trained; use the recipe text, or latent-mlp")

    @abstractmethod
    def drafts(self, steps: Sequence[Step], fixed: Fixed) -> list[Draft]: ...

    def other_drafts(self, steps: Sequence[Step]) -> list[list[Draft]]:
        """To try, likeliest first, where the first draft is refused."""
        return [[] for _ in steps]

    @abstractmethod
    def nats(self, steps: Sequence[Step]) -> list[float]:
        """-log p(conclusion | premises) of each step's own conclusion."""

    def check(self, steps: Sequence[Step]) -> None:
        """Refuse what is too long. Here the premises are still in the order given."""
        check_lengths(steps, self.vae.network.vocabulary)

    def lacks(self, texts: Sequence[str]) -> list[bool]:
        """Whether its vocabulary lacks some of each text."""
        return self.vae.network.vocabulary.subwords.lacks(texts)

    def premise_codes(self, steps: Sequence[Step]) -> Tensor:
        """Every step's premises' codes, end to end."""
        texts = [text for step in steps for text in step.premises]
        rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        return torch.from_numpy(self.vae.means(self._prepare(list(rows))))[[rows[text] for text in texts]]

    def _prepare(self, texts: Sequence[str]) -> list[Sentence]:
        return self.vae.prepare(list(map(split_words, texts)), self.vae.network.sees_roles)


class CodeMethod(Method):
    """It makes the conclusion's code of the premises', and the VAE decodes that."""

    measure = "vae-decoder"

    @abstractmethod
    def codes(self, steps: Sequence[Step]) -> Tensor: ...

    def drafts(self, steps: Sequence[Step], fixed: Fixed) -> list[Draft]:
        return [Draft(text) for text in self.vae.decode(self.codes(steps))]

    def nats(self, steps: Sequence[Step]) -> list[float]:
        vae, z = self.vae, self.codes(steps)
        gold = self._prepare([step.conclusion or "" for step in steps])

        def run(rows: list[int]) -> list[float]:
            return vae.network.reconstruction(vae.batch([gold[row] for row in rows]), z[rows]).tolist()

        return in_batches([len(sentence.words) for sentence in gold], 512, run)


def check_lengths(steps: Sequence[Step], vocabulary: Vocabulary) -> None:
    """Against a VAE's limit, with a message that names the step."""
    for step in steps:
        names = [*(f"premise {number}" for number, _ in enumerate(step.premises, 1)), "the conclusion"]
        for name, text in zip(names, _texts(step), strict=True):
            check_tokens(len(vocabulary.ids(split_words(text))), f"{step.place}: {name}", MAX_SENTENCE_TOKENS)


def _texts(step: Step) -> tuple[str, ...]:
    return (*step.premises, step.conclusion or "")
