from collections.abc import Callable, Sequence
from typing import TypeVar

import torch
from torch import Tensor

from explicans.models.model import Pipeline
from explicans.models.tagger.network import (
    AUXILIARY,
    NO_PREDICATE,
    POS,
    VERB,
    TaggerNetwork,
    Words,
    pad_words,
)
from explicans.models.tagger.recipe import TaggerRecipe
from explicans.models.tagger.viterbi import best_frames
from explicans.nn.tokens import in_batches
from explicans.text.errors import quoted
from explicans.text.frames import assemble
from explicans.text.limits import check_tokens
from explicans.text.records import Frame, Sentence

T = TypeVar("T")

_BATCH_TOKENS = 1_024
_LAST_RESORT = 0.02  # with no likelier verb, a word at least this likely to be one is taken as the verb


class TaggerPipeline(Pipeline[TaggerRecipe, TaggerNetwork]):
    def build(self) -> TaggerNetwork:
        return TaggerNetwork(self.recipe, self.manifest.vocabulary)

    def tag(
        self, sentences: Sequence[list[str]], predicates: Sequence[list[int]] | None = None
    ) -> list[Sentence]:
        """With `predicates`, the frames are those words' and not the ones that the tagger would pick."""

        def run(batch: list[int], states: Tensor, mask: Tensor) -> list[Sentence]:
            kinds = self.network.to_kind(states).softmax(-1) * mask[..., None]
            if predicates is None:
                at = _find_predicates(kinds, mask).nonzero().tolist()
            else:
                at = [[row, word] for row, index in enumerate(batch) for word in predicates[index]]
            frames = self._frames(states, mask, at)
            pos = self.network.to_pos(states).argmax(-1).tolist()
            helps = (kinds[..., AUXILIARY] > kinds[..., VERB]).tolist()
            return [
                assemble(
                    sentences[index],
                    [POS[tag] for tag in pos[row]],
                    frames[row],
                    {frame.predicate for frame in frames[row] if helps[row][frame.predicate]},
                )
                for row, index in enumerate(batch)
            ]

        return self._map_encoded(sentences, run)

    def parts_of_speech(self, sentences: Sequence[list[str]]) -> list[list[str]]:
        def run(batch: list[int], states: Tensor, mask: Tensor) -> list[list[str]]:
            best = self.network.to_pos(states).argmax(-1)
            return [[POS[tag] for tag in row[real].tolist()] for row, real in zip(best, mask, strict=True)]

        return self._map_encoded(sentences, run)

    def _map_encoded(
        self, sentences: Sequence[list[str]], run: Callable[[list[int], Tensor, Tensor], list[T]]
    ) -> list[T]:
        """`run` is given a batch's rows, their words' states and its mask."""
        aligned = [self.network.subwords.align(words) for words in sentences]
        for words, (ids, _) in zip(sentences, aligned, strict=True):
            check_tokens(len(ids), f"the sentence {quoted(' '.join(words))}")

        def encoded(batch: list[int]) -> list[T]:
            words = Words(*(part.to(self.device) for part in pad_words([aligned[index] for index in batch])))
            return run(batch, self.network.read(words)[:, :, -1], words.starts.mask)

        return in_batches([len(ids) for ids, _ in aligned], _BATCH_TOKENS, encoded)

    def _frames(self, states: Tensor, mask: Tensor, at: list[list[int]]) -> list[list[Frame]]:
        lengths = mask.sum(1).tolist()
        frames: list[list[Frame]] = [[] for _ in lengths]
        size = max(4 * _BATCH_TOKENS // mask.shape[1], 1)
        for start in range(0, len(at), size):
            part = at[start : start + size]
            logits = self.network.tag_logits(states, mask, torch.tensor(part, device=self.device))
            paths = best_frames(
                logits.cpu().numpy(), [word for _, word in part], [lengths[row] for row, _ in part]
            )
            for (row, word), tags in zip(part, paths, strict=True):
                frames[row].append(Frame(word, tags))
        return frames


def _find_predicates(kinds: Tensor, mask: Tensor) -> Tensor:
    """[B, W], from each word's probabilities [B, W, 3]. Bare statements can look like noun phrases."""
    verb = (1 - kinds[..., NO_PREDICATE]) * mask
    likeliest = verb == verb.amax(1, keepdim=True)
    return (verb > 0.5) | (likeliest & (verb > _LAST_RESORT))
