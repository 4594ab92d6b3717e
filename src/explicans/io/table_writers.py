"""How rows become each kind of output file. A writer is a context that yields its function to add a row."""

import codecs
import csv
import io
import json
import math
import pickle
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import date, datetime, time
from functools import partial
from itertools import chain, islice
from tempfile import TemporaryFile, gettempdir
from typing import Any, BinaryIO
from zipfile import ZipFile

from explicans.text.errors import InputError, quoted

_Cells = Mapping[str, Any]
_Add = Callable[[Any], object]
Writer = Callable[[BinaryIO], AbstractContextManager[_Add]]

_FORMULA = re.compile(r"(?![-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?\Z|-\Z)\s*[-+=@]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_EXCEL_ROWS, _EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_575, 16_384, 32_767
_SHEET_END = b"</worksheet>"
_PARQUET_BATCH = 4096  # rows in memory at once


def json_value(value: Any) -> Any:
    """The value in JSON's own types."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return json_value(value.tolist()) if hasattr(value, "tolist") else str(value)


def _text(value: Any) -> str:
    """The value as one cell of text. Half a surrogate pair, which JSON can hold, stays as its escape."""
    plain = json_value(value)
    text = "" if plain is None else plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()


@contextmanager
def _json_lines(file: BinaryIO) -> Iterator[_Add]:
    def add(row: _Cells) -> None:
        file.write(f"{_text(row)}\n".encode())
        file.flush()

    yield add


class _Spool:
    """Rows held on disk, for formats that must know every column before the first row."""

    def __init__(self, file: Any) -> None:
        self.file, self.count = file, 0
        self.names: dict[str, None] = {}

    def add(self, row: _Cells) -> None:
        self.file.write(pickle.dumps(dict(row)))
        self.names |= dict.fromkeys(row)
        self.count += 1

    def __iter__(self) -> Iterator[list[Any]]:
        self.file.seek(0)
        for _ in range(self.count):
            row = pickle.load(self.file)
            yield [row.get(name) for name in self.names]


@contextmanager
def _delimited(file: BinaryIO, dialect: str) -> Iterator[_Add]:
    writer = csv.writer(codecs.getwriter("utf-8")(file), dialect)
    header: list[str] = []

    def inert(values: Iterable[Any]) -> list[str]:
        return ["'" + text if _FORMULA.match(text) else text for text in map(_text, values)]

    def add(row: _Cells) -> None:
        spool.add(row)
        if spool.count == 1:
            header.extend(row)
            writer.writerow(inert(header))
        writer.writerow(inert(row.get(name) for name in spool.names))
        file.flush()

    with TemporaryFile() as scratch:
        spool = _Spool(scratch)
        yield add
        if len(spool.names) > len(header):  # a later row brought a new column, so every line grows
            file.seek(0)
            writer.writerows(map(inert, chain([spool.names], spool)))
            file.truncate()


@contextmanager
def _excel(file: BinaryIO) -> Iterator[_Add]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def add(row: _Cells) -> None:
        place, advice = f"the output's row {spool.count + 2}", "write .csv, .jsonl or .parquet instead"
        if spool.count == _EXCEL_ROWS or len(spool.names.keys() | row.keys()) > _EXCEL_COLUMNS:
            raise InputError(f"{place}: an Excel sheet holds no more rows or columns; {advice}")
        cells = {name: _excel_value(value) for name, value in row.items()}
        for name, value in cells.items():
            if len(str(value)) > EXCEL_CHARACTERS:  # openpyxl would cut it short
                raise InputError(f"{place}: {quoted(name)} is too long for an Excel cell; {advice}")
        spool.add(cells)

    def inert(value: Any) -> Any:
        cell = WriteOnlyCell(sheet, value)
        if isinstance(value, str):
            cell.data_type = "s"  # otherwise "=1+1" is stored as a formula, and "#N/A" as an error
        return cell

    with TemporaryFile() as scratch:
        spool = _Spool(scratch)
        yield add
        # A sheet or an archive that a full disk left open would print a traceback when it is collected.
        book, archive = Workbook(write_only=True), io.BytesIO()
        try:
            with closing(book.create_sheet("results")) as sheet:
                for values in chain([[_excel_value(name) for name in spool.names]], spool):
                    sheet.append([inert(value) for value in values])
            book.save(archive)
            # The sheet goes through a temporary file, and lxml does not report the loss of its end.
            with ZipFile(archive).open(sheet.path[1:]) as saved:
                saved.seek(-len(_SHEET_END), io.SEEK_END)
                if saved.read() != _SHEET_END:
                    raise OSError(f"a temporary file in {gettempdir()} was cut short")
        except Exception as error:  # lxml has error types of its own
            raise OSError(getattr(error, "strerror", None) or error) from error
        file.write(archive.getbuffer())


def _excel_value(value: Any) -> Any:
    if isinstance(value, date) and value.year >= 1900 and not (isinstance(value, datetime) and value.tzinfo):
        return value
    plain = json_value(value)
    if plain is None or isinstance(plain, float) or (isinstance(plain, int) and abs(plain) < 10**15):
        return plain  # Excel keeps 15 digits, so a longer identifier goes as text
    return _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", _text(plain))


@contextmanager
def _parquet(file: BinaryIO) -> Iterator[_Add]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def batches() -> Iterator[list[tuple[Any, ...]]]:
        rows = iter(spool)
        while batch := list(islice(rows, _PARQUET_BATCH)):
            yield list(zip(*batch, strict=True))

    def array(values: tuple[Any, ...], kind: Any) -> Any:
        if kind == pa.string():
            return pa.array([None if value is None else _text(value) for value in values], kind)
        return pa.array(values, kind)

    with TemporaryFile() as scratch:
        spool = _Spool(scratch)
        yield spool.add
        kinds = [pa.null()] * len(spool.names)
        for _ in range(2):  # the second pass tries the early rows against the type that later ones widened
            for batch in batches():
                kinds = [_arrow_type(values, kind) for values, kind in zip(batch, kinds, strict=True)]
        schema = pa.schema(zip(map(_text, spool.names), kinds, strict=True))
        with pq.ParquetWriter(file, schema) as writer:
            for batch in batches():
                writer.write(pa.record_batch(list(map(array, batch, kinds)), schema=schema))


def _arrow_type(values: tuple[Any, ...], so_far: Any) -> Any:
    """A type that holds `values` as well as the column so far; text where there is none."""
    import pyarrow as pa

    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
        if so_far != pa.string():
            kinds = sorted({so_far, *(pa.scalar(one).type for one in values)}, key=lambda one: one != so_far)
            schemas = [pa.schema([("column", kind)]) for kind in kinds]
            kind = pa.unify_schemas(schemas, promote_options="permissive").types[0]
            pa.array(values, kind)
            if "struct<>" not in str(kind):  # Parquet cannot store an empty object
                return kind
    return pa.string()


WRITERS: dict[str, Writer] = {
    ".csv": partial(_delimited, dialect="excel"),
    ".tsv": partial(_delimited, dialect="excel-tab"),
    ".jsonl": _json_lines,
    ".parquet": _parquet,
    ".xlsx": _excel,
}
