"""Inference steps from a table with the columns premise_1, premise_2 and so on, or from EntailmentBank.

JSON Lines may hold the list `premises` in those columns' place.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any, Literal

from explicans.corpora.entailmentbank import read_trees
from explicans.corpora.pairs import pair_files
from explicans.corpora.sentences import first_record, is_entailmentbank
from explicans.io.tables import BadRow, Column, Row, RowReader, converted, read_table
from explicans.text.columns import is_empty, trimmed
from explicans.text.conclusions import Chain, as_chain, as_solved, as_steps, checked_chain, checked_step
from explicans.text.errors import InputError, quoted
from explicans.text.input_rows import by_name
from explicans.text.limits import MAX_PREMISES, checked_text
from explicans.text.records import Step

_PREMISES = [Column(f"premise_{number}", required=number <= 2) for number in range(1, MAX_PREMISES + 1)]
_LIST, _CONCLUSION, _NAME = Column("premises"), Column("conclusion"), Column("step", required=False)
_NAMED = [_LIST, *_PREMISES]
_VERDICTS = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}
_NUMBERED = re.compile(r"premise[\s_]*\d+", re.IGNORECASE)


@RowReader
def read_steps(path: str | Path, encoding: str | None) -> Iterator[tuple[dict[str, Any], Step] | BadRow]:
    """Each row's cells with its premises. A conclusion is not looked at."""
    columns = _premise_columns(Path(path), encoding)
    return converted(read_table(path, columns, encoding=encoding, keep_going=True), _lone_step)


def _lone_step(row: Row, values: dict[str, Any]) -> tuple[dict[str, Any], Step]:
    step = _step(row, values)
    for number, premise in enumerate(step.premises, 1):
        if re.fullmatch(r"@\S+", premise):
            raise InputError(f"{row.place}: premise {number}, {quoted(premise)}, names a step; add --chain")
    return row.cells, step


def given_steps(items: Any) -> list[Step]:
    """As `as_steps`, and rows too."""
    return as_steps(by_name(items, _NAMED, _given))


def given_solved(items: Any) -> list[Step]:
    def solved(row: Row) -> Step:
        return replace(_given(row, fewest=1), conclusion=row.values([_CONCLUSION])["conclusion"])

    return as_solved(by_name(items, _NAMED, solved))


def given_chain(items: Any) -> Chain:
    """A mapping is of steps by name. Rows are named in `step`, or else numbered."""
    if isinstance(items, Mapping):
        return as_chain(
            {
                name: given_steps([step])[0] if isinstance(step, Mapping) else step
                for name, step in items.items()
            }
        )
    named = by_name(items, _NAMED, lambda row: row)
    if not (isinstance(named, list) and named and all(isinstance(row, Row) for row in named)):
        return as_chain(named)
    names = (row.values([_NAME])["step"] for row in named)
    keys = [at if is_empty(name) else name for at, name in enumerate(names, 1)]
    return checked_chain(zip(keys, map(_given, named), strict=True))


def _given(row: Row, fewest: int = 2) -> Step:
    if _LIST.positions(list(row.cells)):
        return checked_step(row.values([_LIST])["premises"], row.place, fewest)
    return _step(row, row.values(_PREMISES))


def read_solved(path: Path, *, encoding: str | None = None) -> list[Step]:
    """The valid steps of a table or a file of trees, with conclusions. A tree's may have one premise."""
    return [step for step, valid in read_judged(path, encoding=encoding) if valid]


def read_judged(path: Path, *, encoding: str | None = None) -> list[tuple[Step, bool]]:
    """Each step, and whether it is valid, as it is unless a column `valid` says otherwise."""
    if holds_trees(path, encoding):
        return [(step, True) for tree in read_trees(path, encoding=encoding) for step in tree.steps]
    columns = [*_premise_columns(path, encoding), _CONCLUSION, Column("valid", required=False)]
    return [_judged(*row) for row in read_table(path, columns, encoding=encoding)]


def _judged(row: Row, values: dict[str, Any]) -> tuple[Step, bool]:
    step, valid = _step(row, values), "true" if is_empty(values["valid"]) else str(values["valid"])
    if (verdict := _VERDICTS.get(valid.strip().lower())) is None:
        raise InputError(f"{row.place}: valid is {quoted(valid)}; it must be one of {', '.join(_VERDICTS)}")
    conclusion = checked_text(values["conclusion"], f"{row.place}: the conclusion")
    return replace(step, conclusion=conclusion), verdict


def _premise_columns(path: Path, encoding: str | None) -> list[Column]:
    first = first_record(path, encoding) if path.suffix.lower() == ".jsonl" else {}
    return [_LIST] if isinstance(first.get("premises"), list) else _PREMISES


def read_chains(path: str | Path, *, encoding: str | None = None) -> list[Chain]:
    """Each tree of an EntailmentBank file, or a table as one chain whose steps are named in `step`."""
    if holds_trees(Path(path), encoding):
        return [tree.chain for tree in read_trees(Path(path), encoding=encoding)]
    columns = [*_premise_columns(Path(path), encoding), _NAME]
    rows = list(read_table(path, columns, encoding=encoding))
    names = [at if is_empty(values["step"]) else values["step"] for at, (_, values) in enumerate(rows, 1)]
    chain = checked_chain(zip(names, starmap(_step, rows), strict=True))
    return [replace(chain, cells=[row.others(columns) for row, _ in rows])]


def step_files(folder: Path, split: Literal["train", "dev", "test"]) -> list[Path]:
    return [folder / f"{split}.jsonl"] if is_entailmentbank(folder) else pair_files(folder, split)


def holds_trees(path: Path, encoding: str | None) -> bool:
    return path.suffix.lower() == ".jsonl" and first_record(path, encoding).keys() >= {"proof", "context"}


def _step(row: Row, values: dict[str, Any]) -> Step:
    if "premises" in values:
        return checked_step(values["premises"], row.place)
    for name, cell in row.others(_PREMISES).items():
        if _NUMBERED.fullmatch(name.strip()) and not is_empty(cell):
            raise InputError(
                f"{row.place} has a premise in the column {quoted(name)}; the limit is {MAX_PREMISES}, "
                f"in premise_1 to premise_{MAX_PREMISES}"
            )
    cells = [values[column.name] for column in _PREMISES]
    return checked_step(cells[:2] + trimmed(cells[2:]), row.place)
