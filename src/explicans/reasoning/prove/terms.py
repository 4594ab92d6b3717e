"""A sentence as the search reads it: its content words in order, and the small words that show its form."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from explicans.syntax.lexicon import lemma, stem
from explicans.text.function_words import DENIALS, GRAMMAR, MINOR
from explicans.text.words import split_words

# Saved weights depend on the order of the cues, and on the words in these lists.
_CUES = """kind type|mean synonymous similar|opposite|example|part|if when|then|as|be|have contain
|can may might|will|cause|require need|use|make|and both|or /|not no never|something someone thing
|increase decrease more less|than|because|to|by|for|in on at|that which|,"""
CUES = tuple(frozenset(group.split()) for group in _CUES.split("|"))
_FILLERS = {"kind", "mean", "synonymous", "something", "someone", "else", "usually", "every", "any"}
_EMPTY = GRAMMAR | MINOR | DENIALS | _FILLERS
_PIVOTS = {"be", "mean", "have", "can", "will", "cause", "require", "contain", "produce", "occur"}


class Term(NamedTuple):
    key: str  # the same for "evaporates" and "evaporation"
    lemma: str
    word: str
    late: bool  # in the predicate, or after "then"


class SentenceTerms(NamedTuple):
    terms: tuple[Term, ...]  # the first use of each key
    cues: tuple[bool, ...]


@lru_cache(maxsize=4_096)
def read(text: str) -> SentenceTerms:
    words = [part for word in split_words(_folded(text)) for part in re.split(r"(?<=\w)-(?=\w)", word)]
    lemmas = ["not" if word == "n't" else lemma(word) for word in words]
    marks = [{"then"}, {","}] if lemmas[0] in ("if", "when", "as") else []
    pivots = (at for own in (*marks, _PIVOTS) for at, base in enumerate(lemmas) if at and base in own)
    pivot = next(pivots, (len(words) - 1) // 2)
    terms: dict[str, Term] = {}
    for at, (word, base) in enumerate(zip(words, lemmas, strict=True)):
        if word not in _EMPTY and base not in _EMPTY and any(map(str.isalnum, word)):
            terms.setdefault(stem(base), Term(stem(base), base, word, at >= pivot))
    cues = tuple(not cue.isdisjoint(lemmas) for cue in CUES)
    return SentenceTerms(tuple(terms.values()), cues)


def keys(text: str) -> list[str]:
    return [term.key for term in read(text).terms]


def bare(text: str) -> str:
    """What is embedded. Case and punctuation show which hand wrote a fact, and little of what it says."""
    return " ".join(re.findall(r"\w+", _folded(text)))


def rarities(vocabulary: Sequence[str]) -> Mapping[str, float]:
    """From keys in order of falling frequency to (0, 1]: by Zipf's law, their inverse document frequency."""
    return {key: log(rank + 2) / log(len(vocabulary) + 1) for rank, key in enumerate(vocabulary)}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()
