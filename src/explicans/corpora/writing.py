"""The one table writer, and the rule that joins an input row to its results."""

import errno
import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any

from explicans.corpora.formats import WRITERS, Writer, json_value
from explicans.text.errors import InputError

_LINE_BY_LINE = (".csv", ".tsv", ".jsonl")
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)
_ECHOED = ("premise", "hypothesis", "sentence")  # results that only repeat the input


def merged(own: Mapping[str, Any], results: Mapping[str, Any]) -> dict[str, Any]:
    """An input row's columns, then its results. One that a result would replace becomes `input_<name>`."""
    row: dict[str, Any] = {}
    for name, value in own.items():
        if name in results and not (name in _ECHOED and str(value).split() == str(results[name]).split()):
            while name in own or name in results or name in row:
                name = f"input_{name}"
        row[name] = value
    return row | dict(results)


def write_table(
    path: str | Path | None, rows: Iterable[Mapping[str, Any]], *, source: str | Path | None = None
) -> int:
    """Write rows in the format of the ending, and count them. If `rows` fails, the earlier ones are kept."""
    if path is None or str(path) == "-":
        count = 0
        for row in rows:
            print(json.dumps(json_value(row)), flush=True)  # ASCII suits every terminal
            count += 1
        return count
    return write_file(Path(path), rows, WRITERS, source)


def write_file(
    path: Path, rows: Iterable[Any], writers: Mapping[str, Writer], source: str | Path | None
) -> int:
    """A fault of the disk leaves an existing file whole."""
    check_output(path, writers, source)
    rows, ending = iter(rows), path.suffix.lower()
    first = list(islice(rows, 1))  # an existing file is not touched until there is something to put in it
    # A new file of lines grows in place: it can be watched, and its rows survive a kill.
    draft = nullcontext(path) if ending in _LINE_BY_LINE and not path.exists() else replacing(path)
    count, failure = 0, None
    with _reporting(path), draft as target, target.open("wb") as file, writers[ending](file) as add:
        try:
            for row in chain(first, rows):
                add(row)
                count += 1
        except BaseException as error:
            if getattr(error, "errno", None) in _DISK_FAULTS:
                raise
            failure = error  # held until the file is complete
    if failure is not None:
        raise failure
    return count


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with _reporting(path), replacing(path) as target, target.open("wb") as file:
        file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then takes `path`'s place in one step: a kill leaves the old or the new."""
    if path.exists() and not path.is_file():  # a pipe or a device
        yield path
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name}.partial")
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def refuse_overwrite(output: str | Path | None, *inputs: str | Path | None) -> None:
    """Refuse an existing `output` that is one of `inputs`, under any name, or that lies in one."""
    if output is None or not os.path.exists(output):  # noqa: PTH110 - Path.exists raises on a long name
        return
    for given in filter(os.path.exists, filter(None, inputs)):
        if Path(output).samefile(given):
            raise InputError(f"the output {output} is the input file; choose another name")
        if Path(output).resolve().is_relative_to(Path(given).resolve()):
            raise InputError(f"the output {output} is part of the input {given}; choose another name")


def check_output(path: Path, endings: Collection[str], source: str | Path | None) -> None:
    with _reporting(path):
        if path.is_dir():
            raise InputError(f"the output {path} is a folder; name a file")
        if path.suffix.lower() not in endings:
            raise InputError(f"the output {path} must end in one of {', '.join(endings)}")
        if not path.parent.is_dir():
            raise InputError(f"the output's folder {path.parent} does not exist")
        refuse_overwrite(path, source)
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"{path} cannot be written: permission denied")


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}") from None
