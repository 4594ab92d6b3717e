"""A document as sentences, each with its offsets."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from explicans.text.limits import has_words
from explicans.text.phrases import passage
from explicans.text.records import Passage

_PARAGRAPH = re.compile(r"^(?:[^\S\n]*+\S.*\n?)++", re.MULTILINE)
_LINE = re.compile(r"\S(?:.*\S)?")
BULLET = r"[-*+\u2022\u2013\u25aa\u25cf]|\(?\d{1,2}[.)]|\(?[a-z]\)"  # or an item's number
_MARKER = re.compile(rf"(?:#{{1,6}}|>|{BULLET})\s+")
_ENDED = re.compile(r"[.!?][\"'\u2019\u201d)\]]*$")
_UNFINISHED = re.compile(r"(?:,|\b(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|that|is|are|was|were))$")
# The splitter keeps whatever stands in quotes or brackets in one piece, be it pages, so it is not shown them.
_OPENERS = re.compile(r"(?<!\S)[\"'(\[]++|[\u2018\u201c\u00ab]")
_CLOSERS = re.compile(r"(?<=[.!?])[\"'\u2019\u201d\u00bb)\]]++(?=\s+[\"'\u2018\u201c(\[]?[A-Z])")
_OTHER_QUOTES = re.compile(r"[\"'\u2019\u201d\u00bb]")
_WIDTHS = range(35, 131)  # of the longest line in a paragraph that was wrapped
_CUTS = [re.compile(cut) for cut in (r"(?<=[.!?;])\s", r"(?<=[:,|])\s", r"\s")]


def split_sentences(text: str) -> list[Passage]:
    """A heading, list item or table row stands alone, less its marker. Wrapped lines run on."""
    from sentencex import get_sentence_boundaries

    found = []
    for start, end in _blocks(text):
        if marker := _MARKER.match(text, start, end):
            start = marker.end()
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


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Runs of lines that read as one."""
    for paragraph in _PARAGRAPH.finditer(text):
        lines = list(_LINE.finditer(text, *paragraph.span()))
        width = max(len(line[0]) for line in lines)
        prose = _ENDED.search(lines[-1][0][-9:]) or any(line[0][0].islower() for line in lines[1:])
        start = lines[0].start()
        for line, following in pairwise(lines):
            if not _runs_on(line[0], following[0], width if prose and width in _WIDTHS else None):
                yield start, line.end()
                start = following.start()
        yield start, lines[-1].end()


def _runs_on(line: str, following: str, width: int | None) -> bool:
    if _MARKER.match(following) or line.startswith(("#", "|")) or following.startswith("|"):
        return False
    full = width and len(line) + len(following.split(maxsplit=1)[0]) >= 0.8 * width
    return bool(full or _UNFINISHED.search(line[-9:]) or (following[0].islower() and len(line) > 20))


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
