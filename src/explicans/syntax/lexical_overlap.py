"""Content words and their lemmas, and the words of a premise or a hypothesis that the other lacks."""

from collections.abc import Iterable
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


def is_subsequence(part: Iterable[str], whole: Iterable[str]) -> bool:
    """Whether `part` is `whole` with some words left out."""
    rest = iter(whole)
    return all(word in rest for word in part)


def new_words(premise: str, hypothesis: str) -> list[list[NewWord]]:
    """Each text's content words that the other lacks.

    Words in the same order pair off first, so one "red" of "a red van with a red door" can be new.
    """
    first, second = ([_matched(word.lower()) for word in split_words(text)] for text in (premise, hypothesis))
    changes = _changes(first, second)
    given = {at: first[at] for _, start, stop, _, _ in changes for at in range(start, stop)}
    claimed = {at: second[at] for _, _, _, start, stop in changes for at in range(start, stop)}

    def new(text: str, unpaired: dict[int, str], others: set[str]) -> list[NewWord]:
        words, spans = split_words(text), word_spans(text)
        content = [at for at in unpaired if _counts(words[at].lower(), minor=False)]
        return [NewWord(*spans[at], unpaired[at]) for at in content if unpaired[at] not in others]

    return [new(premise, given, set(claimed.values())), new(hypothesis, claimed, set(given.values()))]


def only_change(premise: str, hypothesis: str) -> tuple[Passage, Passage] | None:
    """Where the two are the same sentence but for one stretch of each, those stretches."""
    texts = premise, hypothesis
    spans = [[span for span in word_spans(text) if _is_word(text[slice(*span)])] for text in texts]
    first, second = ([text[a:b].lower() for a, b in own] for text, own in zip(texts, spans, strict=True))
    changes = _changes(first, second)
    if len(changes) != 1 or changes[0][0] != "replace":
        return None
    _, a, b, c, d = changes[0]
    if max(b - a, d - c) >= len(first) - (b - a):  # more has changed than has stayed
        return None
    given = passage(premise, spans[0][a][0], spans[0][b - 1][1])
    return given, passage(hypothesis, spans[1][c][0], spans[1][d - 1][1])


def _is_word(text: str) -> bool:
    return text.lower() not in ("a", "an", "the") and any(map(str.isalnum, text))


def _changes(first: list[str], second: list[str]) -> list[tuple[str, int, int, int, int]]:
    """Each edit's kind, with where it starts and stops in `first`, and then in `second`."""
    steps = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
    return [step for step in steps if step[0] != "equal"]


def _counts(word: str, minor: bool) -> bool:
    content = word not in GRAMMAR and any(map(str.isalnum, word))
    return content and (minor or word not in MINOR or word in _ALONE)


def _matched(word: str) -> str:
    return "not" if word == "n't" else lemma(word)
