"""Files and standard input as streams of bytes or text, with a message for each way that can fail."""

import codecs
import io
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from explicans.text.errors import ExplicansError, InputError, quoted, warn
from explicans.text.limits import MAX_LINE

_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "cp1252")
_SAMPLE_BYTES = 8 << 20  # what the encoding is judged from, so that memory does not grow with the file
_NAME_THE_ENCODING = "name its encoding with --encoding (such as cp1252 or utf-16-le), or save it as UTF-8"

logging.getLogger("bs4").setLevel(logging.ERROR)  # what it cannot decode gets our own message


def name_of(path: str | Path) -> str:
    """A file as messages call it."""
    return "standard input" if str(path) == "-" else Path(path).name


@contextmanager
def open_bytes(path: str | Path) -> Iterator[BinaryIO]:
    """The bytes of a file, or of standard input for "-"."""
    if str(path) == "-":
        yield sys.stdin.buffer
        return
    try:
        if Path(path).is_dir():
            raise InputError(f"{path} is a folder, not a file")
        stream = Path(path).open("rb")  # noqa: SIM115 - only a failure to open is this function's to report
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    with stream:
        yield stream


@contextmanager
def parsing(path: str | Path, kind: str) -> Iterator[None]:
    """A damaged file makes its library raise errors of a dozen unrelated types."""
    try:
        yield
    except ExplicansError:
        raise
    except Exception as error:
        raise InputError(f"{name_of(path)} is damaged or is not {kind} ({quoted(error, 120)})") from None


@contextmanager
def open_text(path: str | Path, encoding: str | None = None) -> Iterator[Iterator[str]]:
    """The lines of a file or of standard input ("-"), with no byte-order mark and their own endings."""
    with open_bytes(path) as stream, decoding(stream, path, encoding, newline="") as text:
        yield _lines(text, name_of(path))


@contextmanager
def decoding(
    stream: BinaryIO, path: str | Path, encoding: str | None, newline: str | None
) -> Iterator[TextIO]:
    # A pipe cannot be sampled and then read again.
    encoding = encoding or (_encoding_of(stream, path) if stream.seekable() else "utf-8")
    try:
        text = io.TextIOWrapper(stream, codec := codecs.lookup(encoding).name, newline=newline)
    except LookupError:
        raise InputError(f"--encoding {quoted(encoding)} is unknown; try utf-8 or cp1252") from None
    try:
        yield text
    except UnicodeError:
        raise InputError(f"{name_of(path)} is not valid {codec} text; {_NAME_THE_ENCODING}") from None
    finally:
        if not stream.closed:
            text.detach()  # leaves standard input open


def _lines(text: TextIO, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise InputError(f"{name}, line {number} is too long; the limit is {MAX_LINE:,} characters")
        yield line.removeprefix("\ufeff")  # files joined with `cat` have one each


def _encoding_of(stream: BinaryIO, path: str | Path) -> str:
    from bs4 import UnicodeDammit

    start = stream.tell()
    sample = stream.read(_SAMPLE_BYTES) + stream.readline(_SAMPLE_BYTES)
    stream.seek(start)
    sample += b" " * (len(sample) % 2)  # a whole line and an even length cut no character in two
    encoding = UnicodeDammit(sample or b" ", user_encodings=["utf-8", "cp1252"]).original_encoding
    if encoding not in _ENCODINGS:
        raise InputError(f"{name_of(path)} is not UTF-8, UTF-16 or Windows-1252 text; {_NAME_THE_ENCODING}")
    if encoding == "cp1252":  # nearly any bytes decode as this
        warn(f"{name_of(path)} is not UTF-8 and is read as Windows-1252; --encoding names another")
    return str(encoding)


def first_line(path: Path, encoding: str | None) -> str:
    """The first that is not blank, by which a file's format is told. Empty if there is no such file."""
    if not path.is_file():
        return ""
    with open_text(path, encoding) as lines:
        return next(filter(None, map(str.strip, lines)), "")
