"""Plain text's lines as blocks: a wrapped paragraph is one, and so is each heading, list item or row."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from explicans.text.function_words import GRAMMAR

BULLET = r"[-*+\u2022\u2013\u25aa\u25cf]|\(?\d{1,3}[.)]|\(?[a-z]\)"  # or an item's number
# What may follow a sentence's stop: closing quotes, brackets and emphasis, and the marks of notes.
AFTER_STOP = (
    r"(?:[\"'\u2019\u201d\u00bb)\]*_~]|\[[^\[\]\n]{1,24}\]|\(\d{1,3}\)|\u3010[^\u3011\n]{1,40}\u3011"
    r"|[\u00b9\u00b2\u00b3\u2070\u2074-\u2079\u2020\u2021][,\u207b\u2013]?)"
)
ENDED = re.compile(rf"[.!?]{AFTER_STOP}*$")
_PARAGRAPH = re.compile(r"^(?:[^\S\n]*+\S.*\n?)++", re.MULTILINE)
_LINE = re.compile(r"\S(?:.*\S)?")
_MARKER = re.compile(rf"^(#{{1,6}}|>|{BULLET})\s+")
_DANGLING = "a|an|the|and|or|that"
UNFINISHED = re.compile(
    rf"(?:,|\w[-\u2010]|\b(?:{_DANGLING}|of|in|on|at|to|by|for|from|with|is|are|was|were))$"
)
_WIDTHS = range(35, 131)  # of the longest line in a paragraph that was wrapped
_LONGEST = 12  # lines that one sentence is taken to wrap over
_TAIL = 40  # characters in which a line's ending is looked for


class Line(NamedTuple):
    start: int
    end: int
    text: str
    indent: int
    is_first: bool  # of its paragraph
    is_full: bool  # it is prose, and the next line's first word would hardly have fitted

    @property
    def is_ended(self) -> bool:
        return bool(ENDED.search(self.text[-_TAIL:]))

    @property
    def is_unfinished(self) -> bool:
        return bool(UNFINISHED.search(self.text[-_TAIL:]))


RunsOn = Callable[[Sequence[Line], int], bool]  # whether the line at that place goes on in the next


def in_prose(lines: Sequence[Line], at: int) -> bool:
    line, following = lines[at], lines[at + 1]
    return line.is_full or line.is_unfinished or (following.text[0].islower() and len(line.text) > 20)


def in_list(lines: Sequence[Line], at: int) -> bool:
    """Where a line is a statement as a rule, it goes on only in a sentence written with a capital and a stop.

    "It is a myth that" cannot end one, but "what glass is made of" can.
    """
    line, following = lines[at], lines[at + 1]
    if line.is_ended or re.search(rf"(?:,|\b(?:{_DANGLING}))$", line.text[-_TAIL:]):
        return not line.is_ended
    first = last = at  # of the lines from one stop to the next
    while at - first < _LONGEST and not lines[first].is_first and not lines[first - 1].is_ended:
        first -= 1
    while (
        last - at < _LONGEST
        and not lines[last].is_ended
        and last + 1 < len(lines)
        and not lines[last + 1].is_first
    ):
        last += 1
    run = [_MARKER.sub("", own.text) for own in lines[first : last + 1]]
    if not re.search(r"\w[.!?] \w", " ".join(run)) and not (lines[last].is_ended and not run[0][0].islower()):
        return False
    # A capital may be a name's, but not on "The", nor on line after line.
    among_items = not lines[first].is_first and lines[first - 1].text[0].isupper()
    repeats = len(run) > 2 or among_items or run[-1].split()[0].lower() in GRAMMAR
    listed = repeats and all(own[0].isupper() for own in run)
    listed = listed and not any(re.search(r"[a-z]{4}[.!?] [A-Z]", own) for own in run)
    is_full = line.is_full and len(line.text) >= 0.8 * _WIDTHS[0]
    return not following.text[0].isupper() or line.is_unfinished or (is_full and not listed)


def blocks(text: str, runs_on: RunsOn = in_prose) -> Iterator[tuple[int, int]]:
    """The start and end of each, less its marker."""
    lines = [line for paragraph in _PARAGRAPH.finditer(text) for line in _lines(text, *paragraph.span())]
    markers = {at: found for at, line in enumerate(lines) if (found := _MARKER.match(line.text))}
    followed = _followed({at: found[1] for at, found in markers.items()})
    awaited: set[str] = set()  # the markers that would continue a list
    start, opener, indent = 0, "", 0  # of the block so far

    for at, line in enumerate(lines):
        before = lines[at - 1]
        barred = line.is_first or opener.startswith("#") or "|" in (before.text[0], line.text[0])
        wraps = not barred and runs_on(lines, at - 1)
        marker = markers[at][1] if at in markers else ""
        if opener and not (marker or barred):  # an item goes on under its words, or in lower case
            wraps = wraps or line.indent > indent or line.text[0].islower()
        if marker:
            # Wrapping can bring "41." or "-" to the start of a line, where only its fellows make it a marker.
            inside = wraps and not before.is_ended and not before.text.endswith((":", ";"))
            opens = marker.strip("(.)") in ("1", "a") or marker[-1] not in ".)"
            continues = marker in awaited and (bool(opener) or not inside)
            continues = continues or (_shape(marker) == _shape(opener) and not inside)
            if continues or [opens, at in followed, not inside].count(True) > 1:
                awaited = awaited - {marker} | {_after(marker)}
            else:
                marker, wraps = "", wraps or not (barred or before.is_ended)
        if marker or not wraps:
            if at:
                yield start, before.end
            start, opener, indent = line.start + (markers[at].end() if marker else 0), marker, line.indent
    if lines:
        yield start, lines[-1].end


def _followed(markers: dict[int, str]) -> set[int]:
    """Those where the next of the same shape is the next in order."""
    found, latest = set(), dict[str, int]()
    for at, marker in markers.items():
        shape = _shape(marker)
        near = marker[-1] in ".)" or at - latest.get(shape, 0) <= _LONGEST / 2  # any dash is a dash's next
        if shape in latest and near and _after(markers[latest[shape]]) == marker:
            found.add(latest[shape])
        latest[shape] = at
    return found


def _shape(marker: str) -> str:
    return re.sub(r"\d+", "1", re.sub("[a-z]", "a", marker))


def _after(marker: str) -> str:
    """The number or letter that comes next. A bullet follows its like."""
    return re.sub(r"\w+", lambda n: str(int(n[0]) + 1) if n[0].isdigit() else chr(ord(n[0]) + 1), marker)


def _lines(text: str, start: int, end: int) -> Iterator[Line]:
    found = list(_LINE.finditer(text, start, end))
    width = max(len(line[0]) for line in found)
    full = [len(a[0]) + 1 + len(b[0].split(maxsplit=1)[0]) >= 0.8 * width for a, b in pairwise(found)]
    prose = ENDED.search(found[-1][0][-_TAIL:]) or any(line[0][0].islower() for line in found[1:])
    wrapped = bool(prose) and (width in _WIDTHS or (len(found) > 2 and all(full)))
    for line, is_full in zip(found, [*full, False], strict=True):
        indent = line.start() - max(text.rfind("\n", start, line.start()) + 1, start)
        yield Line(*line.span(), line[0], indent, line is found[0], wrapped and is_full)
