"""Tables of sources with the texts to check against them, and with people's labels where there are any."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from explicans.io.columns import is_empty
from explicans.io.formats import EXCEL_CHARACTERS
from explicans.io.tables import WORKBOOKS, BadRow, Column, Row, RowReader, converted, read_table
from explicans.text.checks import CONTRADICTED, SUPPORTED, UNSUPPORTED, UNVERIFIED, Case, Range, as_cases
from explicans.text.errors import InputError, quoted, warn

_COLUMNS = (
    Column("source", ("document", "doc", "context")),
    Column("claim", fallback="summary answer"),
    Column("question", required=False),
)
_GOLD = (
    Column("label", ("gold_label",)),
    Column("evidence", required=False),
    Column("wrong", required=False),
)
_SPELLINGS = {
    SUPPORTED: ("supports", "support", "entailment"),
    CONTRADICTED: ("refutes", "refuted", "contradict", "contradiction"),
    UNVERIFIED: ("notenoughinfo", "nei", "neutral"),
    UNSUPPORTED: ("notsupported", "partiallysupported", "notentailment"),
}
_ONLY_A_NAME = re.compile(r"https?://\S+|[^\s,;]+\.(txt|md|html?|pdf|docx?)", re.IGNORECASE)


@RowReader
def read_cases(path: str | Path, encoding: str | None) -> Iterator[tuple[Row, Case] | BadRow]:
    """Each row with its source, text and question. Labels are not looked at."""
    rows = read_table(path, _COLUMNS, encoding=encoding, keep_going=True)
    return converted(rows, lambda row, values: (row, _case(row.place, values, path)))


def read_claims(paths: Sequence[Path], encoding: str | None = None) -> list[Case]:
    """Every row must have a label: to leave out the hard ones would raise a score."""
    return [
        _with_gold(_case(row.place, values, path), values)
        for path in paths
        for row, values in read_table(path, (*_COLUMNS, *_GOLD), encoding=encoding)
    ]


def _case(place: str, values: dict[str, Any], path: str | Path) -> Case:
    workbook = Path(path).suffix.lower() in WORKBOOKS
    source, text, question = (
        _text(values[one.name], f"{place}: the {one.name}", workbook) for one in _COLUMNS
    )
    if _ONLY_A_NAME.fullmatch(source.strip()):
        raise InputError(
            f"{place}: the source {quoted(source)} names a document; the cell must hold its text"
        )
    return as_cases(Case(source, text, question, place=place))[0]


def _text(cell: object, name: str, workbook: bool) -> str:
    if cell is None or isinstance(cell, str):
        if workbook and len(cell or "") == EXCEL_CHARACTERS:
            warn(f"{name} fills an Excel cell, so its end was probably cut off; use CSV or JSON Lines")
        return cell or ""
    # A bare answer is often a number. But a sheet that shows "25%" stores 0.25, and "May 2021" has a day.
    if type(cell) is int or (type(cell) is float and not workbook):
        return "" if cell != cell else str(cell)  # NaN is how pandas writes a gap
    raise InputError(f"{name} is stored as {type(cell).__name__} ({quoted(cell)}); store it as text")


def _with_gold(case: Case, values: dict[str, Any]) -> Case:
    name = f"{case.place}: the evidence"
    sets = (_ranges(one, case.source, name) for one in _list(values["evidence"], name))
    return replace(
        case,
        label=_label(values["label"], case.place),
        evidence=tuple(filter(None, sets)),
        wrong=_ranges(values["wrong"], case.text, f"{case.place}: wrong"),
    )


def _label(cell: object, place: str) -> str:
    key = re.sub(r"[\W_]", "", str(cell)).lower()
    for label, spellings in _SPELLINGS.items():
        if key in (label, *spellings):
            return label
    fault = "is empty" if is_empty(cell) else f"{quoted(cell)} is unknown"
    raise InputError(f"{place}: the label {fault}; use one of {', '.join(_SPELLINGS)}")


def _list(cell: object, name: str) -> list[Any]:
    """CSV and Excel hold a list as JSON text."""
    if is_empty(cell):
        return []
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(cell) if isinstance(cell, str) else cell, list):
            return found
    raise InputError(f"{name} must be a list of offsets, not {quoted(cell)}; mend or rename that column")


def _ranges(cell: object, text: str, name: str) -> tuple[Range, ...]:
    ranges = []
    for one in _list(cell, name):
        match one:
            case [int(start), int(end)] if 0 <= start <= end <= len(text):
                ranges.append((start, end))
            case _:
                raise InputError(
                    f"{name} has {quoted(one)}, which is no [start, end] from 0 to {len(text):,}"
                )
    return tuple(ranges)
