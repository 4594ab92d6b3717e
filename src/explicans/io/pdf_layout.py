"""A PDF's page as blocks in reading order. pdfminer finds the lines and their boxes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from pdfminer.layout import LAParams, LTChar, LTCurve, LTFigure, LTPage, LTTextBox, LTTextLine

from explicans.text.block_segmentation import BULLET

_LAYOUT = LAParams(char_margin=8)  # `_lines` has cut them at any gap wider than a letter is high
_PROSE = 4  # words in a line, from which it is no cell of a table
_EDGE = 0.16  # of a page's height, at its top and at its foot
_LINE_NUMBER = re.compile(r"(?!19\d\d|20\d\d)\d{1,4}")  # and no year
_ITEM = re.compile(rf"(?:{BULLET}|[\u25e6\uf0b7])\s")

_Extent = tuple[float, float]


class Block(NamedTuple):
    """A line, or a table."""

    html: str
    size: float  # of its letters; 0 for what joins no other line
    at_edge: bool = False  # of the page, at its top or its foot
    is_full: bool = False  # the next word would not have fitted in its column
    is_item: bool = False
    is_aside: bool = False  # a table, a footnote or a running head


def page_blocks(page: LTPage) -> list[Block]:
    every = list(_chars(page))
    chars = [char for char in every if not _is_turned(char)]
    numbers = _line_numbers(_lines(page, chars), page)
    lines = _lines(page, [char for char in chars if char not in numbers])
    boxes = list(page.group_textlines(_LAYOUT, lines))
    rows, usual = _rows(lines), median([char.size for char in chars] or [0])
    shapes = [part for part in page if isinstance(part, LTCurve) and part.height < usual / 2]
    edges = {line for row in rows[:2] + rows[-2:] for line in row if _at_edge(line, page)}
    # A running head or a page's number can stand in the gutter, and would hide it.
    head, foot = (
        [box for box in boxes if len(box) == 1 and edges.intersection(box, row)]
        for row in (rows[:1] and rows[0], rows[1:] and rows[-1])
    )
    body = [box for box in boxes if box not in head + foot]
    groups = [*(([box], _extent(boxes)) for box in head), *_in_reading_order(body, _extent(body))]
    groups += [([box], _extent(boxes)) for box in foot]
    blocks: list[Block] = []
    for group, column in groups:
        blocks += _blocks([line for box in group for line in box], column, usual, edges, shapes)
    if turned := _text(filter(_is_turned, every)).strip():  # a watermark, or a stamp up the margin
        blocks.append(Block(escape(turned), 0, is_aside=True))
    return blocks


def _is_turned(char: LTChar) -> bool:
    return bool(abs(char.matrix[1]) > 0.2 * abs(char.matrix[0]))


def _chars(parts: Iterable[Any]) -> Iterator[LTChar]:
    for part in parts:
        if isinstance(part, LTChar):
            yield part
        elif isinstance(part, LTFigure):
            yield from _chars(part)


def _lines(page: LTPage, chars: Sequence[LTChar]) -> list[LTTextLine]:
    """pdfminer measures a gap by the widths of two letters, and so can run a line across a gutter."""
    spaced = sum(char.get_text() == " " for char in chars) > len(chars) / 20

    def is_cut(a: LTChar, b: LTChar) -> bool:  # where spaces are drawn, a gap with none is between cells
        tight = spaced and " " not in (a.get_text(), b.get_text())
        return bool(a.hdistance(b) > max(a.size, b.size) * (0.22 if tight else 1))

    cuts = [at for at, pair in enumerate(pairwise(chars), 1) if is_cut(*pair)]
    runs = filter(None, (chars[start:end] for start, end in pairwise([0, *cuts, len(chars)])))
    return [line for run in runs for line in page.group_objects(_LAYOUT, run) if line.get_text().strip()]


def _in_reading_order(boxes: list[LTTextBox], column: _Extent) -> Iterator[tuple[list[LTTextBox], _Extent]]:
    """Recursive XY-cut, columns first: each group of boxes that no cut parts, with its column's edges.

    pdfminer's own order pairs off paragraphs that stand side by side, and so mixes the columns of a paper.
    """
    if len(columns := _columns(boxes)) > 1:
        for strip in columns:
            yield from _in_reading_order(strip, _extent(strip))
        return
    sections: list[list[LTTextBox]] = []  # a band joins the one above it while a gutter runs through both
    for band in _parted(boxes, lambda box: (-box.y1, -box.y0)):
        if sections and len(_parted(sections[-1] + band, _across)) > 1:
            sections[-1] += band
        else:
            sections.append(band)
    for section in sections:
        yield from _in_reading_order(section, column) if len(sections) > 1 else [(section, column)]


def _columns(boxes: list[LTTextBox]) -> list[list[LTTextBox]]:
    """Of prose. The columns of a table stay together, since it is read by rows."""
    if not any(sum(map(_is_prose, box)) > 1 for box in boxes):
        return [boxes]
    strips = _parted(boxes, _across)
    columns = [strip for strip in strips if any(_is_prose(line) for box in strip for line in box)]
    for strip in (strip for strip in strips if strip not in columns):
        min(columns, key=lambda column: min(box.hdistance(strip[0]) for box in column)).extend(strip)
    return columns


def _across(box: LTTextBox) -> _Extent:
    """By its usual line, since one may overhang the gutter."""
    return box.x0, median(line.x1 for line in box) if len(box) > 2 else box.x1


def _parted(boxes: list[LTTextBox], span: Callable[[LTTextBox], _Extent]) -> list[list[LTTextBox]]:
    parts: list[list[LTTextBox]] = []
    reach = -np.inf
    for box in sorted(boxes, key=span):
        if span(box)[0] > reach:
            parts.append([])
        parts[-1].append(box)
        reach = max(reach, span(box)[1])
    return parts


def _extent(parts: Sequence[LTTextBox]) -> _Extent:
    return min((part.x0 for part in parts), default=0), max((part.x1 for part in parts), default=0)


def _line_numbers(lines: Sequence[LTTextLine], page: LTPage) -> set[LTChar]:
    """Figures that count evenly down a strip beside prose, where nothing else is written."""
    figures, ink = [], np.zeros(int(page.width) + 2, int)  # how many other words cover each point across
    for line in lines:
        words = _words(line)
        ends = [word for word in words[:1] + words[1:][-1:] if _LINE_NUMBER.fullmatch(_text(word))]
        figures += [(word, len(words) == 1) for word in ends]
        if _EDGE / 3 < line.y0 / page.height < 1 - _EDGE / 3:  # a running head may reach into the margin
            for word in (word for word in words if word not in ends):
                ink[max(int(word[0].x0), 0) : max(int(word[-1].x1) + 1, 0)] += 1
    strips = defaultdict(list)  # by the ink to their left
    for word, is_alone in sorted(figures, key=lambda figure: -figure[0][0].y0):
        left = max(int(word[0].x0) + 1, 0)
        if not ink[left : int(word[-1].x1)].any():
            strips[ink[:left].sum()].append((word, is_alone))
    numbers, prose = set(), sum(map(_is_prose, lines))
    for before, strip in strips.items():
        steps = [int(_text(lower)) - int(_text(upper)) for (upper, _), (lower, _) in pairwise(strip)]
        # One or two could be a table's cells or a sentence's words, unless they stand alone on the left.
        enough = len(strip) > 2 or (not before and all(is_alone for _, is_alone in strip))
        if enough and median(steps or [1]) in (1, 5, 10) and prose >= len(strip) / 3:
            numbers |= {char for word, _ in strip for char in word}
    return numbers


def _rows(lines: Iterable[LTTextLine]) -> list[list[LTTextLine]]:
    rows: list[list[LTTextLine]] = []
    for line in sorted(lines, key=lambda line: -line.y0):
        if rows and rows[-1][0].voverlap(line) > line.height / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.x0) for row in rows]


def _blocks(
    lines: list[LTTextLine], column: _Extent, usual: float, edges: set[LTTextLine], shapes: list[LTCurve]
) -> Iterator[Block]:
    """Two or more rows of cells, one under the other, are a table."""
    for has_cells, run in groupby(
        _rows(lines), lambda row: len(row) > 1 and not _ITEM.match(row[0].get_text() + " ")
    ):
        rows = list(run)
        if has_cells and len(rows) > 1:
            yield Block(_table(rows, shapes), 0, is_aside=True)
        else:
            yield from _prose(rows, column, usual, edges, shapes)


def _table(rows: list[list[LTTextLine]], shapes: list[LTCurve]) -> str:
    """A cell is placed by its column, since the one before it may be blank. A bold first row is a header."""
    width = max(map(len, rows))
    placed = {line: at for row in rows if len(row) == width for at, line in enumerate(row)}
    others = (line for row in rows if len(row) < width for line in row)
    place = placed | {line: placed[min(placed, key=line.hdistance)] for line in others}
    bold = [all("bold" in char.fontname.lower() for line in row for char in _chars(line)) for row in rows]
    html = "<table>"
    for row in rows:
        tag = "th" if row is rows[0] and bold[0] and not bold[1] else "td"
        cells = ("; ".join(_html(line, shapes) for line in row if place[line] == at) for at in range(width))
        html += "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells)
    return html + "</table>"


def _prose(
    rows: list[list[LTTextLine]], column: _Extent, usual: float, edges: set[LTTextLine], shapes: list[LTCurve]
) -> Iterator[Block]:
    indent = min(row[0].x0 for row in rows) - column[0]  # an abstract or a quotation has it on both sides
    for row, following in pairwise([*rows, []]):
        word = _words(following[0])[0] if following else []
        reach = row[-1].x1 + (word[-1].x1 - word[0].x0 if word else 3 * row[0].height)
        html = " ".join(_html(line, shapes) for line in row)
        size = median(char.size for line in row for char in _chars(line))
        is_full = reach > column[1] - indent - 0.12 * (column[1] - column[0]) and len(html) > 20
        yield Block(html, size, row[0] in edges, is_full, bool(_ITEM.match(html)), size < 0.92 * usual)


def _html(line: LTTextLine, shapes: Sequence[LTCurve]) -> str:
    """A raised figure keeps its height, or 10³ would read as 103. A bullet or a strike may be a shape."""
    main = max(_chars(line), key=lambda char: char.size)
    level = [mark for mark in shapes if 0.15 < ((mark.y0 + mark.y1) / 2 - main.matrix[5]) / main.size < 0.5]
    inside = [mark for mark in level if line.x0 - 2 < mark.x0 < mark.x1 < line.x1 + 2]
    strikes = [mark for mark in inside if mark.height < main.size / 8 and mark.width > main.size]
    dots = [dot for dot in level if 0 < line.x0 - dot.x1 < 2 * main.size and abs(dot.width - dot.height) < 1]

    def tag(part: Any) -> str:
        if not isinstance(part, LTChar):
            return ""
        if any(strike.x0 <= part.x0 + 1 and part.x1 - 1 <= strike.x1 for strike in strikes):
            return "del"
        return "sup" * (part.size < 0.9 * main.size and part.matrix[5] > main.matrix[5] + 0.2 * main.size)

    runs = ((name, escape(_text(run), quote=False)) for name, run in groupby(line, tag))
    html = "".join(f"<{name}>{text}</{name}>" if name else text for name, text in runs).strip()
    return f"\u2022 {html}" if dots else html


def _words(line: LTTextLine) -> list[list[LTChar]]:
    runs = groupby(line, lambda part: part.get_text().isspace())
    return [list(_chars(run)) for is_gap, run in runs if not is_gap]


def _text(parts: Iterable[Any]) -> str:
    text = "".join(part.get_text() for part in parts)
    return re.sub("[\ufb00-\ufb06]", lambda ligature: normalize("NFKC", ligature[0]), text)


def _is_prose(line: LTTextLine) -> bool:
    return len(re.findall(r"[^\W\d]{2,}", line.get_text())) >= _PROSE


def _at_edge(line: LTTextLine, page: LTPage) -> bool:
    return bool(line.y0 > (1 - _EDGE) * page.height or line.y1 < _EDGE * page.height)
