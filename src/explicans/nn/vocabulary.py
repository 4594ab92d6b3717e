"""Whole lower-case words as ids, for the networks that are trained from scratch."""

from collections import Counter
from collections.abc import Iterable, Sequence

from explicans.text.errors import warn
from explicans.text.labels import LABELS
from explicans.text.words import join_words, split_words

MARKS = ("<start>", "<end>", "<sep>", "<unk>", *(f"<{label}>" for label in LABELS))
START, END, SEPARATOR, UNKNOWN, FIRST_LABEL = range(5)


def build_vocabulary(texts: Iterable[str], min_count: int) -> list[str]:
    counts = Counter(word for text in texts for word in split_words(text.lower()))
    words = sorted(word for word, count in counts.items() if count >= min_count)
    if (unknown := 1 - sum(counts[word] for word in words) / counts.total()) > 0.25:
        warn(
            f"{unknown:.0%} of the words occur under {min_count} times and become <unk>; "
            "with so little data, lower the recipe's min_count"
        )
    return [*MARKS, *words]


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words, self._ids = words, {word: index for index, word in enumerate(words)}

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's ids, closed by END."""
        return [[*(self._ids.get(word, UNKNOWN) for word in split_words(t.lower())), END] for t in texts]

    def text(self, ids: Sequence[int]) -> str:
        return join_words([self.words[id] for id in ids])
