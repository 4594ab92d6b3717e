"""A text as it reads, without the characters that change its words for a model but not for the eye."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate

import regex

from explicans.text.records import Passage

# Soft hyphens, zero-width characters, marks of direction and the like. A line may end after a soft hyphen.
_IGNORABLE = regex.compile(r"\xad[^\S\n]*\n[^\S\n]*(?=\w)|\p{Default_Ignorable_Code_Point}")
_BROKEN = re.compile(r"\b([^\W_]++)([-\u2010])([^\S\n]*\n[^\S\n]*)(?!(?:and|or|to) )(?=([^\W_]+))")


def visible(text: str) -> str:
    return text if text.isascii() else _IGNORABLE.sub("", text)


class Visible:
    """`text` also has whole the words that a line's end broke. Offsets pass between it and the original."""

    def __init__(self, original: str) -> None:
        cuts = sorted([*(found.span() for found in _IGNORABLE.finditer(original)), *_breaks(original)])
        parts = [original[: cuts[0][0]] if cuts else original]
        for (start, end), (stop, _) in zip(cuts, [*cuts[1:], (None, 0)], strict=False):
            part = original[end:stop]
            # The line now ends after that word, so that wrapped text keeps its shape.
            parts.append(re.sub(r"\s", "\n", part, count=1) if "\n" in original[start:end] else part)
        self.original, self.text = original, "".join(parts)
        self._ends = [end for _, end in cuts]
        self._removed = [0, *accumulate(end - start for start, end in cuts)]  # before each cut, and in all
        self._places = [end - removed for end, removed in zip(self._ends, self._removed[1:], strict=True)]

    def restored(self, passage: Passage) -> Passage:
        start = passage.start + self._removed[bisect_right(self._places, passage.start)]
        end = passage.end + self._removed[bisect_left(self._places, passage.end)]
        return Passage(start, end, self.original[start:end])

    def offset(self, in_original: int) -> int:
        return in_original - self._removed[bisect_right(self._ends, in_original)]


def _breaks(text: str) -> Iterator[tuple[int, int]]:
    """What goes where a line ends in a hyphen: the break of "twenty-five", and the hyphen of "commit-tee"."""
    if not _BROKEN.search(text):
        return
    from lemminflect import getAllLemmas
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # the closed classes, which that lacks
    from text_to_num import alpha2digit

    written = set(re.findall(r"\w+(?:-\w+)?", _BROKEN.sub(r"\1_", text).lower()))

    def is_word(word: str) -> bool:
        listed = word in written or word in ENGLISH_STOP_WORDS or getAllLemmas(word)
        return bool(listed) or alpha2digit(word, "en", 0) != word

    def is_compound(first: str, second: str) -> bool:
        if not (first + second).isalpha() or not second.islower() or f"{first}-{second}" in written:
            return True
        return not is_word(first + second) and is_word(first) and is_word(second)

    for found in _BROKEN.finditer(text):
        yield found.start(3 if is_compound(found[1].lower(), found[4]) else 2), found.end()
