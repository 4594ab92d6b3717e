"""CSV and its kin: which separator a file uses, and its rows."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice, tee, zip_longest

from explicans.text.columns import Column, Grid, find_header, is_blank, likeness
from explicans.text.errors import warn
from explicans.text.limits import MAX_LINE

_Reading = tuple[list[str], str, int]  # a row as one separator cuts it, that separator, and the lines used
_IN_PROSE = re.compile(r'(?<=\d),\d{3}\b|,""(?= )')  # the commas of `1,200` and of `""No,"" she said`
_QUOTING = 'put the cell in quotes and write each quote inside it as ""'


def delimited_grid(lines: Iterator[str], columns: Sequence[Column], name: str) -> Grid:
    """The header, then every row under it, each with the number that a spreadsheet shows."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines, number, header, separator = _header(lines, columns, name)
    yield number, header, ""
    # In a table typed as `a, b` the space belongs to the separator, and a quote may follow it.
    spaced = separator != "\t" and len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    rows = _rows(lines, separator, len(header), spaced)
    for row, (cells, fault) in zip(count(number + 1), rows, strict=False):
        if len(header) == 1 and cells and "\n" in cells[0].strip():  # no other column shows a stray quote
            warn(f"{name}, row {row}: several lines are read as one cell, since quotes enclose them")
        yield row, cells, fault


def _header(
    lines: Iterator[str], columns: Sequence[Column], name: str
) -> tuple[Iterator[str], int, list[str], str]:
    """The lines under the header, its row number, its cells and the separator."""
    separators = ",;\t|" if name.lower().endswith(".csv") else "\t,;|"  # the first wins a tie
    lines, *copies = tee(lines, len(separators) + 1)
    readings = zip_longest(*map(_reading, copies, separators))

    def best_of(row: Sequence[_Reading | None]) -> _Reading:
        return max(filter(None, row), key=lambda cut: (is_blank(cut[0]), likeness(cut[0], columns)))

    best, again = tee(map(best_of, readings))
    index = find_header((cells for cells, _, _ in best), columns, name)
    header, separator, used = next(islice(again, index, None))
    return islice(lines, used, None), index + 1, header, separator


def _reading(lines: Iterator[str], separator: str) -> Iterator[_Reading]:
    reader = csv.reader(lines, delimiter=separator)
    with suppress(csv.Error):  # the wrong separator can make nonsense of the quotes
        for cells in reader:
            yield cells, separator, reader.line_num


def _rows(lines: Iterator[str], separator: str, width: int, spaced: bool) -> Iterator[tuple[list[str], str]]:
    """Each row's cells and fault. A line with a stray quote is a row alone, and swallows no other."""
    returned: deque[str] = deque()
    taken: list[str] = []
    tabs = separator == "\t"
    boundary = re.compile(re.escape(separator) + ("" if tabs or spaced else "(?! )"))  # `, ` is prose

    def take() -> Iterator[str]:
        while line := (returned.popleft() if returned else next(lines, "")):
            taken.append(line)
            yield line

    def all_look_like_rows() -> bool:
        filled = (_IN_PROSE.sub("", line) for line in taken if line.strip())
        return all(len(boundary.findall(line)) + 1 >= width for line in filled)

    while True:
        taken.clear()
        fault = ""
        try:
            cells = next(csv.reader(take(), delimiter=separator, skipinitialspace=spaced, strict=True))
        except StopIteration:
            return
        except csv.Error as error:
            cells, fault = [], f": a quote is not closed where its cell ends ({error}); {_QUOTING}"
        if not fault and len(taken) > 1 and width > 1 and all_look_like_rows():
            fault = (
                f": a quote opens here and joins {len(taken):,} lines that each look like a row; "
                f"{_QUOTING}. If they are one cell, use .xlsx or JSON Lines"
            )
        plain = taken[0].rstrip("\r\n").split(separator)
        # Spreadsheets quote the cells of a TSV. In SNLI and GLUE, `"` is a character like any other.
        unquoted = tabs and len(plain) == width and (fault or len(cells) != width)
        if width == len(taken) == 1 and len(cells) > 1 and not boundary.search(taken[0]):
            cells = [taken[0].rstrip("\r\n")]  # a lone column of prose needs no quotes
        if fault or unquoted:
            returned.extendleft(reversed(taken[1:]))
            cells, fault = plain, "" if unquoted else fault
        # A trailing separator is harmless, unless an unquoted comma in the text pushed a cell there.
        if not fault and len(cells) > width:
            shifted = not (tabs or spaced) and any(cell.startswith(" ") for cell in cells[1:width])
            if shifted or not is_blank(cells[width:]):
                fault = (
                    f" has {len(cells)} cells, but the header has {width}; "
                    "name every column, and put quotes around text that holds the separator"
                )
        yield cells, fault
