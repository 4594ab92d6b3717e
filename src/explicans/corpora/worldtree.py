"""The WorldTree tablestore (Xie et al., 2020): each row of each table spells one sentence."""

from collections.abc import Iterator
from pathlib import Path

from explicans.io.opening import name_of, open_text
from explicans.text.errors import InputError
from explicans.text.limits import checked_text


def tables_in(folder: Path) -> list[Path]:
    """The tables of a tablestore, given its folder or the `tables` folder inside."""
    if not (tables := sorted(folder.glob("tables/*.tsv")) or sorted(folder.glob("*.tsv"))):
        raise InputError(f"{folder} holds no WorldTree tables (*.tsv or tables/*.tsv)")
    return tables


def read_rows(table: Path, *, encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """The sentence and place of each row that has not been withdrawn."""
    for cells, place in read_cells(table, encoding=encoding):
        yield checked_text(" ".join(cell for _, cell in cells), f"{place}: the sentence"), place


def read_cells(table: Path, *, encoding: str | None = None) -> Iterator[tuple[list[tuple[str, str]], str]]:
    """Of the same rows, the cells that spell the sentence, each after its column's name, and the place."""
    with open_text(table, encoding) as lines:
        # Not csv: headers repeat or are empty, and `"` is an ordinary character.
        rows = ([cell.strip() for cell in line.split("\t")] for line in lines)
        header, file = next(rows, []), name_of(table)
        if not any(name.startswith("[SKIP]") for name in header):
            raise InputError(f"{file} is not a WorldTree table: its first line has no [SKIP] column")
        for number, cells in enumerate(rows, 2):
            place = f"{file}, line {number}"
            if any(cells[len(header) :]):
                raise InputError(f"{place} has {len(cells)} cells, but the header has {len(header)}")
            filled = [(name, cell) for name, cell in zip(header, cells, strict=False) if cell]
            words = [(name, cell) for name, cell in filled if not name.startswith("[SKIP]")]
            if words and "[SKIP] DEP" not in dict(filled):
                yield words, place
