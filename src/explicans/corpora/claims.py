"""Tables of sources with the texts to check against them, and with people's labels where there are any.

The other names of the columns are those of RAGAS, DeepEval and LangChain.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from explicans.io.table_writers import EXCEL_CHARACTERS
from explicans.io.tables import WORKBOOKS, BadRow, Column, Row, RowReader, converted, read_table
from explicans.syntax.terms import content_keys
from explicans.text.checks import (
    CONTRADICTED,
    SUPPORTED,
    UNSUPPORTED,
    UNVERIFIED,
    Case,
    Range,
    as_cases,
    case_of,
    passages_in,
)
from explicans.text.columns import is_empty
from explicans.text.errors import InputError, quoted, warn
from explicans.text.input_rows import by_name

COLUMNS = (
    Column(
        "source",
        ("document", "doc", "context", "contexts"),
        fallback="passages documents sources source_documents reference_contexts",
        preferred="retrieved_contexts retrieval_context",
    ),
    Column("claim", fallback="summary|answer response actual_output result output"),
    Column("question", required=False, fallback="user_input input query"),
)
_GOLD = (
    Column("label", ("gold_label",)),
    Column("evidence", required=False),
    Column("wrong", required=False),
    Column("corrected", required=False),
)
_SPELLINGS = {
    SUPPORTED: ("supports", "support", "entailment"),
    CONTRADICTED: ("refutes", "refuted", "contradict", "contradiction"),
    UNVERIFIED: ("notenoughinfo", "nei", "neutral"),
    UNSUPPORTED: ("notsupported", "partiallysupported", "notentailment"),
}
_ONLY_A_NAME = re.compile(r"https?://\S+|[^\s,;]+\.(txt|md|html?|pdf|docx?)", re.IGNORECASE)


@RowReader
def read_cases(
    path: str | Path, names: Mapping[str, str], encoding: str | None
) -> Iterator[tuple[Row, Case] | BadRow]:
    """Each row with its source, text and question, from the columns in `names` where it has them.

    Labels are not looked at.
    """
    columns = [Column(names[own.name]) if own.name in names else own for own in COLUMNS]

    rows = read_table(path, columns, encoding=encoding, keep_going=True)
    return converted(rows, lambda row, _: (row, _asked(row, columns, path)))


def given_cases(items: Any) -> list[Case]:
    """As `as_cases`, and rows too."""
    return as_cases(by_name(items, COLUMNS[:2], lambda row: _asked(row, COLUMNS, "")))


def _asked(row: Row, columns: Sequence[Column], path: str | Path) -> Case:
    found, header = row.values(columns), list(row.cells)
    values = {own.name: found[column.name] for own, column in zip(COLUMNS, columns, strict=True)}
    # It is no log, so its `input` may be anything.
    if (
        Column("claim").positions(header)
        and columns[2] == COLUMNS[2]
        and not Column("question").positions(header)
    ):
        values["question"] = None
    return _case(row.place, values, path)


def read_claims(paths: Sequence[Path], encoding: str | None = None) -> list[Case]:
    """Every row must have a label: to leave out the hard ones would raise a score."""
    return [
        _with_gold(_case(row.place, values, path), values)
        for path in paths
        for row, values in read_table(path, (*COLUMNS, *_GOLD), encoding=encoding)
    ]


def _case(place: str, values: dict[str, Any], path: str | Path) -> Case:
    workbook = Path(path).suffix.lower() in WORKBOOKS
    text, question = (_text(values[name], f"{place}: the {name}", workbook) for name in ("claim", "question"))
    source = values["source"]
    if not isinstance(source, list | dict):
        source = passages_in(_text(source, f"{place}: the source", workbook))
    case = case_of(source, text, question, place)
    if case.passages and all(_ONLY_A_NAME.fullmatch(own.strip()) for own in case.passages):
        raise InputError(
            f"{place}: the source {quoted(case.passages[0])} names a document; the cell must hold its text"
        )
    return case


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
    if not case.passages:
        raise InputError(f"{case.place}: the source is empty")
    name, label = f"{case.place}: the evidence", _label(values["label"], case.place)
    sets = (_ranges(one, case.passages[0], name) for one in _list(values["evidence"], name))
    corrected = "" if is_empty(values["corrected"]) or label == SUPPORTED else str(values["corrected"])
    wrong = _ranges(values["wrong"], case.text, f"{case.place}: wrong")
    return replace(
        case,
        label=label,
        evidence=tuple(filter(None, sets)),
        wrong=wrong or (_dropped(case.text, corrected) if corrected else ()),
        corrected=corrected,
    )


def _dropped(text: str, corrected: str) -> tuple[Range, ...]:
    """The runs of words that a correction has nowhere."""
    words, kept = list(re.finditer(r"\w+", text)), re.findall(r"\w+", corrected.lower())
    edits = SequenceMatcher(None, [word[0].lower() for word in words], kept, autojunk=False).get_opcodes()
    runs = (words[start:end] for edit, start, end, _, _ in edits if edit in ("replace", "delete"))
    left = set(content_keys(corrected))
    spans = ((run[0].start(), run[-1].end()) for run in runs)
    return tuple((start, end) for start, end in spans if set(content_keys(text[start:end])) - left)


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
