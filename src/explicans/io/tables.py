"""The one table reader: CSV, TSV, JSON, JSON Lines, Parquet and Excel, a row at a time."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, starmap, zip_longest
from pathlib import Path
from typing import Any, Generic, TypeVar, TypeVarTuple, overload

from explicans.io.delimited import delimited_grid
from explicans.io.opening import name_of, open_bytes, open_text, parsing
from explicans.io.workbooks import excel_grid
from explicans.text.columns import Column as Column
from explicans.text.columns import Grid, distinct_names, trimmed
from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import Matches, matching
from explicans.text.input_rows import Row as Row

TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson", ".parquet", ".xlsx")
WORKBOOKS = (".xlsx", ".xlsm")
OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".zip", ".gz", ".bz2", ".xz")
_ARRAY = re.compile(r"\s*\[\s*(?:\{|$)")

T = TypeVar("T")
Source = TypeVarTuple("Source")


@dataclass(frozen=True)
class BadRow:
    """What could be read of a row that cannot be used. `error` names the file and the row."""

    cells: dict[str, Any]
    error: InputError


_Rows = Iterator[tuple[Row, Matches | None] | BadRow]


class RowReader(Generic[T, *Source]):
    """Decorates a reader that yields its bad rows, so that the first is raised unless `keep_going` is set.

    A fault of the whole file, such as a missing column, is always raised.
    """

    def __init__(self, rows: Callable[[*Source, str | None], Iterator[T | BadRow]]) -> None:
        self._rows = rows

    @overload
    def __call__(self, *source: *Source, encoding: str | None = None) -> Iterator[T]: ...
    @overload
    def __call__(
        self, *source: *Source, encoding: str | None = None, keep_going: bool
    ) -> Iterator[T | BadRow]: ...
    def __call__(self, *source: *Source, encoding: str | None = None, keep_going: bool = False) -> Any:
        for item in self._rows(*source, encoding):
            if isinstance(item, BadRow) and not keep_going:
                raise item.error
            yield item


def converted(
    rows: Iterable[tuple[Row, Any] | BadRow], convert: Callable[[Row, Any], T]
) -> Iterator[T | BadRow]:
    """`convert(row, values)` of each row. One that it refuses becomes a `BadRow`."""
    for item in rows:
        if isinstance(item, BadRow):
            yield item
            continue
        try:
            yield convert(*item)
        except InputError as error:
            yield BadRow(item[0].cells, error)


def nonempty(items: Iterator[T], message: str) -> Iterator[T]:
    """The items, with the first read already, so that a fault of the whole file is raised here."""
    for first in items:
        return chain([first], items)
    raise InputError(message)


@RowReader
def read_table(
    path: str | Path, columns: Sequence[Column], encoding: str | None
) -> Iterator[tuple[Row, dict[str, Any]] | BadRow]:
    """Each row, with its values under the names of `columns`. An optional column that is absent is None."""
    name, ending = name_of(path), Path(path).suffix.lower()
    if ending in OTHER_FORMATS:
        raise InputError(f"{name}: {ending} files are not read; use CSV, TSV, JSON Lines, Parquet or .xlsx")
    if ending == ".parquet":
        rows = _grid_rows(_parquet_grid(path), columns, name)
    elif ending in WORKBOOKS:
        rows = _grid_rows(excel_grid(path, columns), columns, name)
    else:
        rows = _text_rows(path, columns, encoding)
    valued = converted(rows, lambda row, matches: (row, row.values(columns, matches)))
    return nonempty(valued, f"{name} has a header but no rows")


def _text_rows(path: str | Path, columns: Sequence[Column], encoding: str | None) -> _Rows:
    name, ending = name_of(path), Path(path).suffix.lower()
    with open_text(path, encoding) as stream:
        head = []
        for line in stream:
            head.append(line)
            if line.strip():
                break
        else:
            raise InputError(f"{name} is empty")
        lines = chain(head, stream)
        is_json = ending in (".jsonl", ".ndjson", ".json")
        if _ARRAY.match(line) and ending not in (".csv", ".tsv"):
            yield from _array_rows("".join(lines), name)
        elif is_json or (ending != ".csv" and line.lstrip().startswith("{")):
            yield from _json_rows(lines, name)
        else:
            yield from _grid_rows(delimited_grid(lines, columns, name), columns, name)


def _json_rows(lines: Iterable[str], name: str) -> _Rows:
    for number, line in enumerate(lines, 1):
        place, fault = f"{name}, line {number}", "is not an object"
        try:
            cells = json.loads(line.strip() or "{}", object_pairs_hook=_json_object)
        except (ValueError, RecursionError) as error:
            cells, fault = None, f"is not valid JSON ({getattr(error, 'msg', error)})"
        if not isinstance(cells, dict):
            yield BadRow({}, InputError(f"{place} {fault}; JSON Lines has one {{...}} object on each line"))
        elif cells:
            yield Row(cells, place), None


def _array_rows(text: str, name: str) -> _Rows:
    try:
        items = json.loads(text, object_pairs_hook=_json_object)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON ({error})") from None
    for number, cells in enumerate(items, 1):
        place = f"{name}, item {number}"
        if not isinstance(cells, dict):
            yield BadRow({}, InputError(f"{place} is not an object"))
        elif cells:
            yield Row(cells, place), None


def _json_object(items: list[tuple[str, Any]]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for key, value in items:
        if cells.setdefault(key, value) is not value and cells[key] != value:
            raise ValueError(f"the key {quoted(key)} has two values")
    return cells


def _grid_rows(grid: Grid, columns: Sequence[Column], name: str) -> _Rows:
    header = trimmed(next(grid)[1])
    names = distinct_names(header)
    matches = matching(header, names, columns, name)
    for number, cells, fault in grid:
        place, filled = f"{name}, row {number}", trimmed(cells)
        # With no column asked for, the first row may be no header, and a row like it is data.
        if not filled or (columns and all(starmap(_alike, zip_longest(filled, header, fillvalue="")))):
            continue
        keys = names if len(filled) <= len(names) else distinct_names(header, len(filled))
        row = Row(dict(zip_longest(keys, cells[: len(keys)], fillvalue="")), place)
        yield BadRow(row.cells, InputError(place + fault)) if fault else (row, matches)


def _alike(cell: object, name: object) -> bool:
    return str(cell).strip().lower() == str(name).strip().lower()


def _parquet_grid(path: str | Path) -> Grid:
    import pyarrow.parquet as pq

    with open_bytes(path) as stream, parsing(path, "a Parquet file"):
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        header = file.schema_arrow.names
        yield 0, header, ""
        stored = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
        features = [(stored.get("info", {}).get("features") or {}).get(name) for name in header]
        batches = (map(_named, batch.columns, features) for batch in file.iter_batches(1024))
        for number, cells in enumerate((cells for batch in batches for cells in zip(*batch, strict=True)), 1):
            yield number, cells, ""


def _named(column: Any, feature: Any) -> list[Any]:
    """`datasets` stores a ClassLabel as numbers, in an order that only its metadata gives. -1 is no class."""
    cells: list[Any] = column.to_pylist()
    if not (isinstance(feature, dict) and feature.get("_type") == "ClassLabel"):
        return cells
    names = {-1: None, **dict(enumerate(feature["names"]))}
    return [names.get(cell, f"class {cell}") if isinstance(cell, int) else cell for cell in cells]
