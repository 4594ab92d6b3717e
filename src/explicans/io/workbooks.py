"""An Excel workbook as a person sees it: the visible sheet that holds the table, merged cells filled in."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

from explicans.io.opening import name_of, open_bytes, parsing
from explicans.text.columns import Column, Grid, MissingColumn, find_header, is_blank
from explicans.text.errors import InputError, quoted


def excel_grid(path: str | Path, columns: Sequence[Column]) -> Grid:
    import openpyxl

    name = name_of(path)
    with open_bytes(path) as stream, parsing(path, "an Excel workbook"):
        with warnings.catch_warnings(action="ignore"):  # about styles and drawings, which are not read
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        with closing(book):
            starts, faults = {}, []
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                try:
                    starts[sheet.title] = find_header(_rows(sheet), columns, name)
                except InputError as error:
                    faults.append(error)
            if len(starts) > 1:
                sheets = ", ".join(map(quoted, starts))
                raise InputError(f"{name} has several sheets that could be the table ({sheets}); keep one")
            if not starts:
                raise max(faults, key=lambda fault: isinstance(fault, MissingColumn))
            title, start = starts.popitem()
            yield from islice(_filled(book[title]), start, None)


def _rows(sheet: Any) -> Iterator[list[Any]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state too small a size, and rows past it would be dropped
    for row in sheet.iter_rows(values_only=True):
        yield [unescape(cell) if isinstance(cell, str) else "" if cell is None else cell for cell in row]


def _filled(sheet: Any) -> Grid:
    """A cell merged down several rows gives its value to each that has anything else in it."""
    from openpyxl.worksheet.cell_range import CellRange

    merged = defaultdict(list)
    with sheet._get_source() as source:  # noqa: SLF001
        for _, element in iterparse(source):
            if element.tag.endswith("}mergeCell"):
                area = CellRange(element.attrib["ref"])
                merged[area.min_row].append((area.min_col - 1, area.max_row))
            element.clear()
    held: dict[int, tuple[Any, int]] = {}  # by column, a value and the last row that it covers
    for number, cells in enumerate(_rows(sheet), 1):
        held |= {at: (cells[at], last) for at, last in merged.get(number, ()) if at < len(cells)}
        for at, (value, last) in held.items():
            if number <= last and not is_blank(cells):
                cells += [""] * (at + 1 - len(cells))
                cells[at] = value
        yield number, cells, ""
