"""A corpus tagged and encoded once, for any number of probes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from explicans.corpora.sentences import read_sentences
from explicans.metrics.latent.screening import Codes, Integers
from explicans.probes.protocols import Encoder, Tagger, checked_vectors, encoded
from explicans.probes.tagging import is_tagged, tagged, tagger_for
from explicans.realize.decoded_repair import setting_of
from explicans.text.errors import InputError
from explicans.text.inputs import Given, SentenceLike, as_given, text_of
from explicans.text.records import Sentence
from explicans.text.words import fingerprint

K = TypeVar("K", bound=Hashable)


class EncodedCorpus:
    """Sentences, as text or tagged, with their `codes` [N, D]. Every probe takes one in place of a corpus."""

    def __init__(self, sentences: str | Path | Iterable[SentenceLike], codes: ArrayLike) -> None:
        self.sentences = sentences_of(sentences)
        self.texts = list(map(text_of, self.sentences))
        self.codes = checked_vectors(codes, len(self.texts), "the corpus's vectors")

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def distinct(self) -> Integers:
        """The first row of each sentence: a copy must not be paired with, or tested against, its original."""
        first: dict[str, int] = {}
        for row, text in enumerate(self.texts):
            first.setdefault(fingerprint(text), row)
        return np.array(list(first.values()))


CorpusLike = EncodedCorpus | str | Path | Iterable[SentenceLike]
# A corpus's rows by role and setting. One corpus serves many traversals.
_SETTINGS = WeakKeyDictionary[EncodedCorpus, dict[str, dict[tuple[str, ...], list[int]]]]()


def encode_corpus(model: Encoder, corpus: CorpusLike, *, tagger: Tagger | None = None) -> EncodedCorpus:
    """Tags the sentences that have no roles yet, where there is a tagger, and encodes them.

    Here and in every probe, a corpus is its sentences, a corpus's name, or a file.
    """
    if tagger is None and getattr(model, "tagger", None) is None:
        return as_corpus(model, corpus)
    return with_roles(model, corpus, tagger)


def as_corpus(model: Encoder, corpus: CorpusLike) -> EncodedCorpus:
    if isinstance(corpus, EncodedCorpus):
        return corpus
    sentences = sentences_of(corpus)
    return EncodedCorpus(sentences, encoded(model, sentences))


def with_roles(model: Encoder | None, corpus: CorpusLike, tagger: Tagger | None) -> EncodedCorpus:
    given = corpus.sentences if isinstance(corpus, EncodedCorpus) else sentences_of(corpus)
    ready = all(map(is_tagged, given))
    sentences = given if ready else list(tagged(tagger_for(model, tagger), given))
    if isinstance(corpus, EncodedCorpus):
        if ready:
            return corpus
        codes, texts = corpus.codes, corpus.texts
    elif model is None:
        raise InputError("with no model, the corpus must be an EncodedCorpus(sentences, codes)")
    else:
        codes = encoded(model, sentences if getattr(model, "sees_roles", False) else given)
        texts = list(map(text_of, given))
    completed = EncodedCorpus(sentences, codes)
    completed.texts = texts  # as they were written, not in the tagger's plain form
    return completed


def heads_of(corpus: EncodedCorpus, role: str) -> dict[int, str]:
    """The role's head lemma in each distinct row that has the role."""
    found = ((row, getattr(corpus.sentences[row], "heads", {}).get(role)) for row in corpus.distinct.tolist())
    return {row: head for row, head in found if head}


def fitting_rows(corpus: EncodedCorpus, like: Sentence, role: str) -> list[int] | slice:
    """The rows whose filler has the same setting and another head, or all if there are too few of those."""
    if role not in (known := _SETTINGS.setdefault(corpus, {})):
        rows = ((row, given) for row, given in enumerate(corpus.sentences) if isinstance(given, Sentence))
        known[role] = commonest(((row, setting_of(sentence, role)) for row, sentence in rows), 1)
    alike = known[role].get(setting_of(like, role), [])
    heads = {row: getattr(corpus.sentences[row], "heads", {}).get(role) for row in alike}
    others = {row: head for row, head in heads.items() if head != like.heads.get(role)}
    return list(others) if len(set(others.values())) > 1 else slice(None)


def commonest(keyed: Iterable[tuple[int, K]], least: int) -> dict[K, list[int]]:
    """From (row, key), the rows of each key that has `least` or more, the commonest first."""
    rows = defaultdict(list)
    for row, key in keyed:
        rows[key].append(row)
    ranked = sorted(rows.items(), key=lambda item: -len(item[1]))
    return {key: found for key, found in ranked if len(found) >= least}


def check_width(corpus: Codes, codes: Codes) -> None:
    if codes.shape[-1] != corpus.shape[1]:
        raise InputError(
            f"the corpus's vectors have {corpus.shape[1]:,} dimensions and the sentence's "
            f"{codes.shape[-1]:,}; encode both with one model"
        )


def sentences_of(corpus: str | Path | Iterable[SentenceLike]) -> list[Given]:
    if isinstance(corpus, str | Path):
        return [entry.given for entry in read_sentences(corpus)]
    if not (sentences := as_given(corpus, "corpus sentence")):
        raise InputError("the corpus is empty")
    return sentences
