"""The columns that a reader asks for, and how they are found among a file's own."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice, tee
from typing import Any

from explicans.text.errors import InputError, quoted

HEADER_ROWS = 100  # how far down a header is looked for
_TITLE_ROWS = 10  # and how far under a row that may be a title

# Each row's number, cells and fault, if any; the header first.
Grid = Iterator[tuple[int, Sequence[Any], str]]


@dataclass(frozen=True)
class Column:
    """`name` and each of `spellings` are accepted, whatever their case, spaces and underscores.

    `preferred`'s words go before them all. Where none is found, the first of `fallback`'s words that is;
    those joined by a bar rank alike.
    """

    name: str
    spellings: tuple[str, ...] = ()
    required: bool = True
    fallback: str = ""
    preferred: str = ""

    @property
    def accepted(self) -> list[str]:
        return [self.name, *self.spellings]

    def positions(self, header: Sequence[Any]) -> list[int]:
        keys = [_key(name) if isinstance(name, str) else "" for name in header]
        fallbacks = (word.split("|") for word in self.fallback.split())
        for spellings in (self.preferred.split(), self.accepted, *fallbacks):
            if found := [index for index, key in enumerate(keys) if key in map(_key, spellings)]:
                return found
        return []


class MissingColumn(InputError):
    """No row of a table names all the required columns."""


@lru_cache(maxsize=1024)  # JSON Lines repeats its names on every line
def _key(name: str) -> str:
    return re.sub(r"[\s_\ufeff\u200b]", "", name).casefold()


def is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_blank(cells: Iterable[object]) -> bool:
    return all(map(is_empty, cells))


def trimmed(cells: Sequence[Any]) -> list[Any]:
    """Without the empty cells at the end."""
    kept = list(cells)
    while kept and is_empty(kept[-1]):
        kept.pop()
    return kept


def find_header(rows: Iterable[Sequence[Any]], columns: Sequence[Column], name: str) -> int:
    """The index of the first row that names the required columns and is no title."""
    rows = islice(rows, HEADER_ROWS)
    seen = []
    for index in count():
        if (cells := next(rows, None)) is None:
            break
        if _is_header(cells, columns):
            rows, below = tee(rows)
            if not _is_title(cells, islice(below, _TITLE_ROWS), columns):
                return index
        elif not is_blank(cells):
            seen.append(cells)
    if not seen:
        raise InputError(f"{name} is empty, or is not a table")
    if "\0" in "".join(map(str, seen[0])):
        raise InputError(f"{name} is not text; if it is UTF-16, pass --encoding utf-16-le or utf-16-be")
    raise missing_column(max(seen[:3], key=lambda cells: likeness(cells, columns)), columns, name)


def _is_header(cells: Sequence[Any], columns: Sequence[Column]) -> bool:
    return not is_blank(cells) and all(column.positions(cells) for column in columns if column.required)


def _is_title(cells: Sequence[Any], below: Iterable[Sequence[Any]], columns: Sequence[Column]) -> bool:
    """`Sentences`, alone in its row, may head the only column, or stand over a table with its own header."""
    if not columns or len(trimmed(cells)) > 1:
        return False
    gap = text = False
    for row in map(trimmed, below):
        if len(row) > 1:
            prose = all(str(cell).startswith(" ") for cell in row[1:])  # cut at its commas
            return (_is_header(row, columns) and (gap or not prose)) or (gap and len(cells) >= len(row))
        if row and not text and _is_header(row, columns):
            return True
        gap, text = gap or not row, text or bool(row)
    return False


def likeness(cells: Sequence[Any], columns: Sequence[Column]) -> tuple[int, int]:
    """Orders rows by how much they look like the header: the columns they name, then their filled cells."""
    return sum(bool(column.positions(cells)) for column in columns), sum(not is_empty(cell) for cell in cells)


def missing_column(header: Sequence[Any], columns: Sequence[Column], place: str) -> MissingColumn:
    missing = [column for column in columns if column.required and not column.positions(header)]
    wanted = " and ".join(f"no {column.name} column ({' or '.join(column.accepted)})" for column in missing)
    found = [quoted(name, 30) for name in header if not is_empty(name)]
    more = f" and {len(found) - 20} more" if len(found) > 20 else ""
    return MissingColumn(f"{place} has {wanted}; its columns are {', '.join(islice(found, 20))}{more}")


def distinct_names(header: Sequence[Any], width: int = 0) -> list[str]:
    """A name for every column: an empty third one is `column_3`, and a second `note` is `note (2)`."""
    given = ["" if is_empty(cell) else str(cell) for cell in header] + [""] * (width - len(header))
    names: dict[str, None] = {}
    for number, name in enumerate(given, 1):
        stem = name or f"column_{number}"
        if stem in names or (not name and stem in given):
            options = (f"{stem} ({copy})" for copy in count(2))
            stem = next(option for option in options if option not in names and option not in given)
        names[stem] = None
    return list(names)
