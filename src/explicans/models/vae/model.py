from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np
import torch
from accelerate.utils import send_to_device
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from explicans.corpora.sentences import Entry
from explicans.models.model import Course, Model, Sources
from explicans.models.tagger import RoleTagger
from explicans.models.vae.course import vae_course
from explicans.models.vae.flat import Conditional, Supervised, Unsupervised
from explicans.models.vae.network import Batch, VAENetwork
from explicans.models.vae.recipe import VAERecipe
from explicans.models.vae.slots import SlotsNetwork, block_of
from explicans.nn.decoding import Decoded, decode
from explicans.nn.spelling import END
from explicans.nn.tokens import in_batches
from explicans.text.errors import InputError, quoted, warn
from explicans.text.inputs import SentenceLike, as_sentences, checked_seed, checked_sentence
from explicans.text.language import warn_if_unreadable
from explicans.text.limits import MAX_DRAWS, MAX_SENTENCE_TOKENS, check_tokens
from explicans.text.records import Sentence
from explicans.text.roles import parse_role, runs_of
from explicans.text.vectors import check_finite
from explicans.text.words import join_words, plain_words
from explicans.training.folder import describe_recipe

_NETWORKS = {
    "unsupervised": Unsupervised,
    "supervised": Supervised,
    "conditional": Conditional,
    "slots": SlotsNetwork,
}
_BATCH_TOKENS = 4_096
_BATCH_ROWS = 128


class SentenceVAE(Model[VAERecipe, VAENetwork]):
    """From sentences to vectors and back. It reads and writes in lower case, with no full stop at the end."""

    _kind, _default = "vae", "slots"
    _schema = VAERecipe

    @property
    def width(self) -> int:
        return self._network.width

    @property
    def blocks(self) -> dict[str, slice]:
        """The dimensions of V, ARG0, ARG1, ARG2, the other words and their order. Empty if z is flat."""
        return dict(self._network.blocks)

    @property
    def sees_roles(self) -> bool:
        """Whether the encoder is given the roles as well as the words."""
        return self._recipe.objective in ("conditional", "slots")

    @cached_property
    def tagger(self) -> RoleTagger:
        return RoleTagger.load(self._recipe.tagger, device=str(self._device))

    def encode(self, sentences: SentenceLike | Iterable[SentenceLike]) -> NDArray[np.float32]:
        """The posterior's means [N, width]. A `Sentence` keeps its roles; other input is tagged."""
        prepared = self._prepared(as_sentences(sentences), self.sees_roles)
        texts = [" ".join(sentence.words) for sentence in prepared]
        warn_if_unreadable(texts, self._network.spelling.subwords.lacks(texts))
        return self._means(prepared)

    def decode(self, z: ArrayLike) -> list[str]:
        """The likeliest sentence for each row of `z` [N, width], or for one vector."""
        return self._texts(self._written(torch.from_numpy(self._checked(z))))

    def sample(self, n: int, seed: int = 0) -> list[str]:
        """`n` sentences from the prior. All their randomness is in z."""
        return self._texts(self._written(self._draw(n, seed)))

    def edit(self, sentence: SentenceLike, changes: Mapping[str, str]) -> str:
        """The sentence decoded after its code was changed to give each role of `changes` the new text.

        With blocks, the role's block is replaced. A flat code moves by the new text's code less the old's.
        """
        if not isinstance(changes, Mapping) or not changes:
            raise InputError("an edit needs a role and its new text, as in {'ARG1': 'fresh water'}")
        (given,) = self._prepared([checked_sentence(sentence, "the sentence")], with_roles=True)
        spans = {}
        for name, text in changes.items():
            role = parse_role(name)
            if role not in given.roles:
                roles = ", ".join(own for own in dict.fromkeys(given.roles) if own != "O")
                found = f"its roles are {roles}" if roles else "it has no verb, and so no roles"
                raise InputError(f"{quoted(join_words(given.words))} has no {role}; {found}")
            words = checked_sentence(text, f"the text for {role}")
            spans[role] = plain_words(words.words if isinstance(words, Sentence) else words)
            if spans[role] == ["."]:  # it would be read as the final stop, and the decoder would fill the gap
                raise InputError(f"the text for {role} is only a full stop")
        return self.decode(self._edited([given], [spans]))[0]

    def _edited(
        self, sentences: Sequence[Sentence], changes: Sequence[Mapping[str, list[str]]]
    ) -> NDArray[np.float32]:
        z = self._means(sentences)
        for row, (sentence, spans) in enumerate(zip(sentences, changes, strict=True)):
            if self.blocks:
                # Several roles share the block `other`, so it is rebuilt with its unchanged spans in it.
                (new,) = self.encode(with_spans(sentence, spans))
                for role in spans:
                    z[row, self.blocks[block_of(role)]] = new[self.blocks[block_of(role)]]
                continue
            for role, words in spans.items():
                old = [word for word, own in zip(sentence.words, sentence.roles, strict=True) if own == role]
                before, after = self.encode([Sentence(span, [role] * len(span)) for span in (old, words)])
                z[row] += after - before
        return z

    def _prepared(self, sentences: Sequence[list[str] | Sentence], with_roles: bool) -> list[Sentence]:
        """In plain form, within the length limit, and tagged where roles are needed and were not given."""
        plain = [plain_words(s.words if isinstance(s, Sentence) else s) for s in sentences]
        spelling = self._network.spelling
        for words in plain:
            check_tokens(
                len(spelling.ids(words)), f"the sentence {quoted(' '.join(words))}", MAX_SENTENCE_TOKENS
            )
        untagged = [words for words, s in zip(plain, sentences, strict=True) if not isinstance(s, Sentence)]
        tagged = iter(
            self.tagger._tag(untagged)
            if with_roles and untagged
            else [Sentence(words, ["O"] * len(words)) for words in untagged]
        )
        return [
            Sentence(words, s.roles[: len(words)]) if isinstance(s, Sentence) else next(tagged)
            for words, s in zip(plain, sentences, strict=True)
        ]

    def _entries(self, entries: Sequence[Entry], with_roles: bool) -> list[Sentence]:
        given = [checked_sentence(entry.sentence or entry.text, entry.place) for entry in entries]
        return self._prepared(given, with_roles)

    def _batch(self, sentences: Sequence[Sentence]) -> Batch:
        batch: Batch = send_to_device(self._network.batch(sentences), self._device)
        return batch

    def _means(self, sentences: Sequence[Sentence]) -> NDArray[np.float32]:
        z = np.empty((len(sentences), self.width), np.float32)

        def run(rows: list[int]) -> list[int]:
            z[rows] = (
                self._network.posterior(self._batch([sentences[row] for row in rows])).mean.cpu().numpy()
            )
            return rows

        in_batches([len(sentence.words) for sentence in sentences], _BATCH_TOKENS, run)
        return z

    @torch.inference_mode()
    def _draw(self, n: int, seed: int) -> Tensor:
        if not isinstance(n, int | np.integer) or not 0 <= n <= MAX_DRAWS:
            raise InputError(f"the number of samples must be a whole number from 0 to {MAX_DRAWS:,}, not {n}")
        generator = torch.Generator().manual_seed(checked_seed(seed))
        # Whole batches are drawn, so that a longer sample begins with the shorter one.
        draws = [self._network.draw(1_024, generator) for _ in range(0, max(n, 1), 1_024)]
        return torch.cat(draws)[:n]

    @torch.inference_mode()
    def _written(self, z: Tensor) -> list[Decoded]:
        network, search = self._network, self._recipe.search
        stepper, size = (
            (network.picker, network.picked_rows) if search.greedy else (network.stepper, _BATCH_ROWS)
        )
        return [
            best
            for start in range(0, len(z), size)
            for best, *_ in decode(stepper(z[start : start + size].to(self._device)), END, search)
        ]

    def _texts(self, written: Sequence[Decoded]) -> list[str]:
        if unfinished := [number for number, one in enumerate(written, 1) if not one.finished]:
            warn(
                f"{len(unfinished):,} of {len(written):,} sentences reached search.max_tokens before they "
                f"ended; the first is number {unfinished[0]}"
            )
        return [self._network.spelling.text(one.tokens) for one in written]

    def _checked(self, z: ArrayLike) -> NDArray[np.float32]:
        try:
            with np.errstate(over="ignore"):
                rows = np.array(z, dtype=np.float32)
        except (TypeError, ValueError):
            raise InputError(f"z must be numbers in rows of {self.width:,}, not {quoted(z)}") from None
        if rows.shape == (0,):
            return rows.reshape(0, self.width)
        if rows.ndim not in (1, 2) or rows.shape[-1] != self.width:
            raise InputError(
                f"z has the shape {rows.shape}, but this model's vectors have width {self.width:,}"
            )
        rows = rows.reshape(-1, self.width)
        check_finite(rows)
        return rows

    @staticmethod
    def _build(recipe: VAERecipe, vocabulary: list[str]) -> VAENetwork:
        return _NETWORKS[recipe.objective](recipe)

    @staticmethod
    def _course(recipe: VAERecipe, sources: Sources) -> Course:
        network = SentenceVAE._build(recipe, [])
        model = SentenceVAE(recipe, network, describe_recipe(recipe.model_dump()), "")
        return vae_course(
            recipe,
            sources,
            network,
            lambda entries: model._entries(entries, recipe.objective != "unsupervised"),
        )


def with_spans(sentence: Sentence, spans: Mapping[str, list[str]]) -> Sentence:
    """Each role's first span replaced by the given words."""
    words: list[str] = []
    roles: list[str] = []
    for run in runs_of(sentence.roles):
        new = spans[run.role] if run.role in spans and run.role not in roles else None
        words += new or sentence.words[run.start : run.end]
        roles += [run.role] * (len(words) - len(roles))
    return Sentence(words, roles)
