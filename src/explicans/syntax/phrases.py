"""Content words and their lemmas, and the words of a premise or a hypothesis that the other lacks."""

from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

from explicans.syntax.lexicon import lemma
from explicans.text.function_words import GRAMMAR, MINOR
from explicans.text.records import Passage, passage
from explicans.text.words import split_words, word_spans

_ALONE = frozenset({"inside", "outside"})  # which are often content words, with no noun after them


class NewWord(NamedTuple):
    start: int
    end: int
    lemma: str


def lemma_list(text: str, minor: bool = False) -> list[str]:
    """Of its content words in order, and on request its minor ones."""
    return [_matched(word) for word in split_words(text.lower()) if _counts(word, minor)]


def lemmas(text: str, minor: bool = False) -> set[str]:
    return set(lemma_list(text, minor))


def new_words(premise: str, hypothesis: str) -> list[list[NewWord]]:
    """Each text's content words that the other lacks."""
    texts = premise, hypothesis
    words = [[word.lower() for word in split_words(text)] for text in texts]
    shared = _shared(*([_matched(word) for word in own] for own in words))
    return [
        [
            NewWord(*span, _matched(word))
            for word, span, known in zip(own, word_spans(text), old, strict=True)
            if not known and _counts(word, minor=False)
        ]
        for text, own, old in zip(texts, words, shared, strict=True)
    ]


def only_change(premise: str, hypothesis: str) -> tuple[Passage, Passage] | None:
    """Where the two are the same sentence but for one stretch of each, those stretches."""
    texts = premise, hypothesis
    spans = [[span for span in word_spans(text) if _is_word(text[slice(*span)])] for text in texts]
    first, second = ([text[a:b].lower() for a, b in own] for text, own in zip(texts, spans, strict=True))
    steps = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    changes = [step for step in steps if step[0] != "equal"]
    if len(changes) != 1 or changes[0][0] != "replace":
        return None
    _, a, b, c, d = changes[0]
    if max(b - a, d - c) >= len(first) - (b - a):  # more has changed than has stayed
        return None
    return passage(premise, spans[0][a][0], spans[0][b - 1][1]), passage(
        hypothesis, spans[1][c][0], spans[1][d - 1][1]
    )


def _is_word(text: str) -> bool:
    return text.lower() not in ("a", "an", "the") and any(map(str.isalnum, text))


def _shared(first: list[str], second: list[str]) -> list[list[bool]]:
    """Words in the same order pair off first, so one "red" of "a red van with a red door" can be new."""
    shared = [[False] * len(first), [False] * len(second)]
    for start, other, size in SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks():
        shared[0][start : start + size] = shared[1][other : other + size] = [True] * size
    left = [
        Counter(w for w, on in zip(*own, strict=True) if not on)
        for own in zip((first, second), shared, strict=True)
    ]
    return [
        [on or bool(others[word]) for word, on in zip(words, own, strict=True)]
        for words, own, others in zip((first, second), shared, reversed(left), strict=True)
    ]


def _counts(word: str, minor: bool) -> bool:
    content = word not in GRAMMAR and any(map(str.isalnum, word))
    return content and (minor or word not in MINOR or word in _ALONE)


def _matched(word: str) -> str:
    return "not" if word == "n't" else lemma(word)
