import warnings
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import torch
from accelerate.utils import send_to_device
from numpy.typing import NDArray
from torch import Tensor

from explicans.corpora.sentences import Entry
from explicans.models import unwrap
from explicans.models.model import Pipeline
from explicans.models.tagger import RoleTagger
from explicans.models.vae.flat import Conditional, Supervised, Unsupervised
from explicans.models.vae.network import Batch, VAENetwork
from explicans.models.vae.recipe import VAERecipe
from explicans.models.vae.semantic.network import SemanticNetwork
from explicans.models.vae.slots import SlotsNetwork
from explicans.models.vae.spans import block_of
from explicans.nn.decoding import Decoded
from explicans.nn.tokens import by_length
from explicans.realize.editing import with_spans
from explicans.text.errors import quoted, warn
from explicans.text.inputs import checked_sentence
from explicans.text.language import UnreadableWarning, warn_if_unreadable
from explicans.text.limits import MAX_SENTENCE_TOKENS, check_tokens
from explicans.text.records import Sentence
from explicans.text.words import plain_words, without_accents

_FLAT = {"unsupervised": Unsupervised, "supervised": Supervised, "conditional": Conditional}
_BATCH_TOKENS = 4_096
_BATCH_ROWS = 128


class VAEPipeline(Pipeline[VAERecipe, VAENetwork]):
    def build(self) -> VAENetwork:
        if self.recipe.objective == "semantic":
            return SemanticNetwork(self.recipe, self.manifest.vocabulary)
        if self.recipe.objective == "slots":
            return SlotsNetwork(self.recipe)
        return _FLAT[self.recipe.objective](self.recipe, self.manifest.vocabulary)

    @cached_property
    def tagger(self) -> RoleTagger:
        return RoleTagger.load(self.recipe.tagger, device=str(self.device))

    def encode(self, sentences: Sequence[list[str] | Sentence]) -> NDArray[np.float32]:
        prepared = self.prepare(sentences, self.network.sees_roles)
        texts = [" ".join(sentence.words) for sentence in prepared]
        warn_if_unreadable(texts, self.network.vocabulary.subwords.lacks(texts))
        self._warn_of_stand_ins(prepared)
        if isinstance(self.network, SemanticNetwork) and (
            long := next(filter(self.network.overflows, prepared), None)
        ):
            warn(f"{quoted(' '.join(long.words))} has a role too long to be decoded word for word")
        return self.means(prepared)

    def _warn_of_stand_ins(self, sentences: Sequence[Sentence]) -> None:
        vocabulary = self.network.vocabulary
        lacking = vocabulary.stand_ins(word for one in sentences for word in one.words).items()
        # One that is spelled out, or has only lost its accents, comes back.
        lost = (own for own in lacking if vocabulary.text(vocabulary.word(own[0])) != without_accents(own[0]))
        if words := dict(lost):
            read = [f"{quoted(word)} as {quoted(other)}" for word, other in islice(words.items(), 3)]
            more = f", and {len(words) - len(read):,} more" if len(words) > len(read) else ""
            fault = "the model reads words that it lacks as the nearest that it has"
            warnings.warn(f"{fault}: {', '.join(read)}{more}", UnreadableWarning, stacklevel=4)

    def decode(self, z: Tensor) -> list[str]:
        found = self.search(z)
        if unfinished := [number for number, best in enumerate(found, 1) if not best.finished]:
            warn(
                f"{len(unfinished):,} of {len(found):,} sentences reached search.max_tokens before they "
                f"ended; the first is number {unfinished[0]}"
            )
        return [self.network.vocabulary.text(best.tokens) for best in found]

    def edited_codes(
        self, sentences: Sequence[Sentence], changes: Sequence[Mapping[str, list[str]]]
    ) -> NDArray[np.float32]:
        z = self.means(sentences)
        for row, (sentence, spans) in enumerate(zip(sentences, changes, strict=True)):
            if self.network.blocks:
                # Several roles share the block `other`, so it is rebuilt with its unchanged spans in it.
                (new,) = self.encode([with_spans(sentence, spans)])
                for role in spans:
                    z[row, self.network.blocks[block_of(role)]] = new[self.network.blocks[block_of(role)]]
                continue
            for role, words in spans.items():
                old = [word for word, own in zip(sentence.words, sentence.roles, strict=True) if own == role]
                before, after = self.encode([Sentence(span, [role] * len(span)) for span in (old, words)])
                z[row] += after - before
        return z

    def prepare(self, sentences: Sequence[list[str] | Sentence], with_roles: bool) -> list[Sentence]:
        """In plain form, within the length limit, and tagged where roles are needed and were not given."""
        plain = [plain_words(s.words if isinstance(s, Sentence) else s) for s in sentences]
        for words in plain:
            count = len(self.network.vocabulary.ids(words))
            check_tokens(count, f"the sentence {quoted(' '.join(words))}", MAX_SENTENCE_TOKENS)
        untagged = [words for words, s in zip(plain, sentences, strict=True) if not isinstance(s, Sentence)]
        bare = (Sentence(words, ["O"] * len(words)) for words in untagged)
        tagged = iter(unwrap(self.tagger).tag(untagged) if with_roles and untagged else bare)
        return [
            Sentence(words, s.roles[: len(words)]) if isinstance(s, Sentence) else next(tagged)
            for words, s in zip(plain, sentences, strict=True)
        ]

    def prepare_entries(self, entries: Sequence[Entry], with_roles: bool) -> list[Sentence]:
        return self.prepare([checked_sentence(entry.given, entry.place) for entry in entries], with_roles)

    def batch(self, sentences: Sequence[Sentence]) -> Batch:
        batch: Batch = send_to_device(self.network.batch(sentences), self.device)
        return batch

    def means(self, sentences: Sequence[Sentence]) -> NDArray[np.float32]:
        z = np.empty((len(sentences), self.network.width), np.float32)
        with torch.inference_mode():
            for rows in by_length([len(sentence.words) for sentence in sentences], _BATCH_TOKENS):
                batch = self.batch([sentences[row] for row in rows])
                z[rows] = self.network.posterior(batch).mean.cpu().numpy()
        return z

    @torch.inference_mode()
    def draw(self, n: int, seed: int) -> Tensor:
        generator = torch.Generator().manual_seed(seed)
        # Whole batches are drawn, so that a longer sample begins with the shorter one.
        draws = [self.network.draw(1_024, generator) for _ in range(0, max(n, 1), 1_024)]
        return torch.cat(draws)[:n]

    @torch.inference_mode()
    def search(self, z: Tensor) -> list[Decoded]:
        network, search = self.network, self.recipe.search
        size = network.greedy_rows if search.greedy else _BATCH_ROWS
        batches = (z[start : start + size].to(self.device) for start in range(0, len(z), size))
        return [best for batch in batches for best in network.decoded(batch, search)]
