"""A document as sentences, each with its offsets."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from explicans.text.block_segmentation import AFTER_STOP, RunsOn, blocks, in_prose
from explicans.text.limits import has_words
from explicans.text.records import Passage, passage

# The splitter keeps whatever stands in quotes or brackets in one piece, be it pages, so it is not shown them.
_OPENERS = re.compile(r"(?<!\S)[\"'(\[]++|[\u2018\u201c\u00ab]")
_CLOSERS = re.compile(rf"(?<=[.!?]){AFTER_STOP}++(?=\s+[\"'\u2018\u201c(\[*_]*[A-Z\d])")
_OTHER_QUOTES = re.compile(r"[\"'\u2019\u201d\u00bb]")
_CUTS = [re.compile(cut) for cut in (r"(?<=[.!?;])\s", r"(?<=[:,|])\s", r"\s")]


def split_sentences(text: str, runs_on: RunsOn = in_prose) -> list[Passage]:
    """A heading, list item or table row stands alone, less its marker. Wrapped lines run on."""
    from sentencex import get_sentence_boundaries

    found = []
    for start, end in blocks(text, runs_on):
        block = re.sub(r"\s", " ", text[start:end])
        shown = _CLOSERS.sub(lambda marks: " " * len(marks[0]), block)
        shown = _OTHER_QUOTES.sub("_", _OPENERS.sub(lambda marks: " " * len(marks[0]), shown))
        cuts = [one["start_index"] for one in get_sentence_boundaries("en", shown)][1:]
        # A cut goes back over any opening quote to a space. With none there, as in "H2A.Z", it is no cut.
        cuts = [block.rfind(" ", 0, cut) + 1 for cut in cuts if shown[cut - 1] == " "]
        found += [trimmed(text, start + a, start + b) for a, b in pairwise([0, *cuts, len(block)])]
    return [one for one in found if has_words(one.text)]


def trimmed(text: str, start: int, end: int) -> Passage:
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return passage(text, start, start + len(part.strip()))


def in_pieces(
    text: str, sentences: Sequence[Passage], too_long: Callable[[Sequence[str]], Sequence[bool]]
) -> list[Passage]:
    """Each sentence that is `too_long` is halved, at punctuation if it has any, until no piece is."""
    done, left = list[Passage](), list(sentences)
    while left:
        long = too_long([one.text for one in left])
        done += [one for one, cut in zip(left, long, strict=True) if not cut]
        left = [half for one, cut in zip(left, long, strict=True) if cut for half in _halves(text, one)]
    return sorted(done, key=lambda one: one.start)


def _halves(text: str, whole: Passage) -> list[Passage]:
    size = len(whole.text)
    places = (
        [found.start() for found in cut.finditer(whole.text, size // 4, size - size // 4)] for cut in _CUTS
    )
    at = whole.start + min(next(filter(None, places), [size // 2]), key=lambda at: abs(at - size / 2))
    halves = trimmed(text, whole.start, at), trimmed(text, at, whole.end)
    return [half for half in halves if has_words(half.text)]
