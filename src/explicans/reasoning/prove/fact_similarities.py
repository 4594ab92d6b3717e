"""A hypothesis and a few facts as arrays: who has which word, and how alike words and sentences are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explicans.reasoning.prove.terms import CUES, bare, read

Floats = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Floats]  # to unit vectors

SENTENCE_FEATURES, PAIR_FEATURES, TERM_FEATURES = len(CUES) + 2, 20, 8
_UNRELATED = 0.4  # the cosine of two words that have nothing to do with each other is mostly below this


def embedded_texts(sentences: Iterable[str]) -> list[str]:
    """What pools of these sentences will have embedded, for a caller who would do it in one batch."""
    distinct = dict.fromkeys(sentences)
    return [text for whole in distinct for text in (bare(whole), *(term.lemma for term in read(whole).terms))]


@dataclass(frozen=True)
class Pool:
    """Sentence 0 of the S is the hypothesis, and W counts their distinct terms."""

    rank: NDArray[np.int64]  # [S, W] a term's place in the sentence, from 1; 0 if it is not there
    late: Floats  # [S, W]
    near: Floats  # [S, W] how like the term the sentence's likest term is, from 0 to 1
    rarity: Floats  # [W]
    cues: Floats  # [S, C]
    vectors: Floats  # [S, D]

    @staticmethod
    def of(hypothesis: str, facts: Sequence[str], embed: Embed, rarities: Mapping[str, float]) -> "Pool":
        texts = [hypothesis, *facts]
        readings = list(map(read, texts))
        lemmas = {term.key: term.lemma for reading in reversed(readings) for term in reading.terms}
        columns = {key: column for column, key in enumerate(sorted(lemmas))}
        rank = np.zeros((len(texts), len(columns)), np.int64)
        late, near = np.zeros((2, *rank.shape), np.float32)
        vectors = embed([*map(bare, texts), *map(lemmas.__getitem__, columns)])
        words = vectors[len(texts) :]
        alike = np.clip((words @ words.T - _UNRELATED) / (1 - _UNRELATED), 0, 1)
        for row, reading in enumerate(readings):
            own = [columns[term.key] for term in reading.terms]
            rank[row, own], late[row, own] = range(1, len(own) + 1), [term.late for term in reading.terms]
            near[row] = alike[own].max(0, initial=0)
        rarity = np.array([rarities.get(key, 1.0) for key in columns], np.float32)
        cues = np.array([reading.cues for reading in readings], np.float32)
        return Pool(rank, late, near, rarity, cues, vectors[: len(texts)])

    def only(self, facts: Sequence[int]) -> "Pool":
        """With these of its facts, which count from 0."""
        rows = [0, *(fact + 1 for fact in facts)]
        used = self.rank[rows].any(0)
        rank, late, near = self.rank[rows][:, used], self.late[rows][:, used], self.near[rows][:, used]
        return Pool(rank, late, near, self.rarity[used], self.cues[rows], self.vectors[rows])

    @cached_property
    def has(self) -> Floats:
        return (self.rank > 0).astype(np.float32)

    @cached_property
    def ends(self) -> tuple[Floats, Floats]:
        """[S, W] twice: each sentence's first term, and its last."""
        return self.has * (self.rank == 1), self.has * (self.rank == self.has.sum(1, keepdims=True))

    def sentence_features(self) -> Floats:
        """[S, SENTENCE_FEATURES]"""
        return np.column_stack([self.cues, np.log1p(self.has @ self.rarity), np.log1p(self.late.sum(1))])

    def term_features(self) -> Floats:
        """[T, TERM_FEATURES] for each term of each sentence, in the order of `has.nonzero()`."""
        rows, columns = self.has.nonzero()
        uses = np.log(self.has.sum(0).clip(1)) / 2
        by_term = [self.rarity, self.has[0], self.late[0], self.near[0], uses]
        by_use = [table[rows, columns] for table in (self.late, *self.ends)]
        return np.column_stack([*by_use, *(values[columns] for values in by_term)])

    def pair_features(self) -> Floats:
        """[S, S, PAIR_FEATURES]: what sentence j is to sentence i."""
        has, near, late, rarity = self.has, self.near, self.late, self.rarity
        early, (first, last) = has - late, self.ends
        asked, spare = has * has[0], has * (1 - has[0])  # terms that the hypothesis has, and that it lacks

        def share(part: Floats, other: Floats) -> Floats:
            weighted = part * rarity
            return np.asarray(weighted @ other.T / weighted.sum(1, keepdims=True).clip(1e-6))

        cosine, covered = self.vectors @ self.vectors.T, share(has, has)
        joint_cosine = (cosine[0, :, None] + cosine[0]) / np.sqrt((2 + 2 * cosine).clip(1e-6))
        lacking, size = 1 - has, has @ rarity
        # Terms in just one of the three: a step leaves few of them.
        loose = (spare * rarity) @ lacking.T
        unmet = (lacking * has[0] * rarity) @ lacking.T
        features = [
            *(cosine, joint_cosine, covered, covered.T, share(has, near), share(has, near).T),
            *(share(asked, has), share(spare, has), share(spare, has).T, share(spare, near)),
            *(share(one, other) for one in (early, late) for other in (early, late)),
            *(share(first, has), share(last, has), share(first, first), share(last, last)),
            unmet / max(size[0], 1e-6),
            np.log1p(loose + loose.T + unmet),
        ]
        return np.stack(features, -1).astype(np.float32)
