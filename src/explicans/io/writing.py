"""The one table writer, and the rule that joins an input row to its results."""

import errno
import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from explicans.io.table_writers import WRITERS, Writer, json_value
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
    """Write rows in the format of the ending, and count them. See `write_file` for what a failure leaves."""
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
    """An existing file is replaced only by a whole one. If `rows` fails, a new file keeps those before."""
    check_output(path, writers, source)
    with claimed(path):
        rows, ending, is_new = iter(rows), path.suffix.lower(), not path.exists()
        first = list(islice(rows, 1))  # no file is made until there is something to put in it
        # A new file of lines grows in place: it can be watched, and its rows survive a kill.
        draft = nullcontext(path) if is_new and ending in _LINE_BY_LINE else replacing(path)
        count, failure = 0, None
        with _reporting(path), draft as target:
            with target.open("wb") as file, writers[ending](file) as add:
                try:
                    for row in chain(first, rows):
                        add(row)
                        count += 1
                except BaseException as error:
                    if getattr(error, "errno", None) in _DISK_FAULTS:
                        raise
                    failure = error  # held until the writer has closed the file
            if failure is not None and not is_new:
                raise failure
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
    with claimed(path):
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


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Keeps other jobs from writing `path`. The system frees the lock of a job that is killed."""
    if path.exists() and not path.is_file():
        yield
        return
    real = path.resolve()
    lock = FileLock(real.with_name(f".{real.name}.lock"), blocking=False, is_singleton=True)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"another job is writing {path}; wait for it to end, or choose another name"
        ) from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):  # on Windows the library removes it
                Path(lock.lock_file).unlink()
        lock.release()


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
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path} cannot be written: permission denied")
        if (path.is_file() or not path.exists()) and not os.access(path.resolve().parent, os.W_OK):
            raise InputError(f"{path} cannot be written: its folder is read-only; choose another with -o")


def cause_of(error: OSError) -> str:
    """In words, with what to do about it."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full; free some space, and run this again"
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        return f"{os.strerror(error.errno).lower()}; choose a folder that you can write to"
    return str(error.strerror or error)


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {cause_of(error)}") from None
