"""Vectors in and out, a row at a time: NumPy's .npy, or a table's `z` column."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np
from numpy.lib.format import open_memmap, write_array_header_1_0
from numpy.typing import NDArray

from explicans.io.opening import name_of, open_bytes
from explicans.io.tables import BadRow, Column, Row, RowReader, converted, read_table
from explicans.io.writing import write_file
from explicans.text.errors import InputError, quoted
from explicans.text.finite_check import check_finite

Vector = NDArray[np.float32]

_Z = Column("z", ("vector", "code", "embedding"))


def is_npy(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".npy"


@RowReader
def read_vectors(path: str | Path, encoding: str | None) -> Iterator[tuple[Row, Vector] | BadRow]:
    """Each vector with its row's other columns."""
    if not is_npy(path):
        return converted(read_table(path, [_Z], encoding=encoding, keep_going=True), _with_vector)
    rows = enumerate(_mapped(path), 1)
    return converted(((Row({}, f"{name_of(path)}, vector {n}"), {"z": z}) for n, z in rows), _with_vector)


def _with_vector(row: Row, values: dict[str, Any]) -> tuple[Row, Vector]:
    cell = values["z"]
    try:
        with np.errstate(over="ignore"):  # CSV and Excel hold a list as JSON
            vector = np.array(json.loads(cell) if isinstance(cell, str) else cell, dtype=np.float32)
    except (TypeError, ValueError, OverflowError, RecursionError):
        vector = np.empty((), np.float32)
    if vector.ndim != 1:
        raise InputError(f"{row.place}: z must be a list of numbers, not {quoted(cell)}")
    check_finite(vector, row.place)
    return Row(row.others([_Z]), row.place), vector


def _mapped(path: str | Path) -> NDArray[Any]:
    with open_bytes(path):  # for its messages
        try:
            table: NDArray[Any] = open_memmap(path, mode="r")
        except (ValueError, SyntaxError, TokenError) as error:
            cause = quoted(error, 90)
            raise InputError(f"{name_of(path)} is not a .npy array of numbers ({cause})") from None
    if table.ndim not in (1, 2) or table.dtype.kind not in "biuf":
        raise InputError(f"{name_of(path)} must hold numbers [N, D], not {table.dtype} {list(table.shape)}")
    return np.atleast_2d(table)


def write_npy(path: Path, vectors: Iterable[Vector], *, source: str | None = None) -> int:
    """Write [N, D] in constant memory, and count the rows."""
    return write_file(path, vectors, {".npy": _npy}, source)


@contextmanager
def _npy(file: BinaryIO) -> Iterator[Callable[[Vector], None]]:
    header: dict[str, Any] = {"descr": "<f4", "fortran_order": False, "shape": (0, 0)}

    def add(vector: Vector) -> None:
        header["shape"] = (header["shape"][0] + 1, len(vector))
        file.write(vector.astype("<f4").tobytes())

    write_array_header_1_0(file, header)  # NumPy pads it, so that the shape can grow in place
    yield add
    file.seek(0)
    write_array_header_1_0(file, header)
