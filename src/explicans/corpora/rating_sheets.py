"""The sheet on which people rate explanations."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from explicans.corpora.pairs import pair_texts
from explicans.io.tables import Column, read_table
from explicans.text.columns import is_empty
from explicans.text.errors import InputError, quoted
from explicans.text.inputs import PAIR_COLUMNS
from explicans.text.labels import parse_label
from explicans.text.records import Pair

_COLUMNS = (*PAIR_COLUMNS, *map(Column, ("gold_label", "label", "explanation", "rating")))
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_NUMBER = re.compile(r"((?:\d{1,3}(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?) ?(?:(%)|(?:/|of) ?([1-9]\d?))?")


class Rated(NamedTuple):
    item: tuple[str, str, str]  # the premise, the hypothesis and the explanation
    label_is_right: bool
    rating: float


def blank_row(number: int, gold: Pair, label: str, explanation: str) -> dict[str, object]:
    pair = {"premise": gold.premise, "hypothesis": gold.hypothesis, "gold_label": gold.label}
    return {"item": number, **pair, "label": label, "explanation": explanation, "rating": "", "comment": ""}


def read_sheet(path: Path, *, encoding: str | None = None) -> Sequence[Rated]:
    """Every row must be rated: to leave out the hard ones would raise the score."""
    rated, blank = [], []
    for row, values in read_table(path, _COLUMNS, encoding=encoding):
        if is_empty(values["rating"]):
            blank.append(row.place)
            continue
        gold, label = (parse_label(values[name], f"{row.place}: {name}") for name in ("gold_label", "label"))
        item = (*pair_texts(row, values), " ".join(str(values["explanation"]).split()))
        rated.append(Rated(item, gold == label, _rating(values["rating"], row.place)))
    if blank:
        others = f", nor have {len(blank) - 1:,} more rows" if len(blank) > 1 else ""
        raise InputError(f"{blank[0]} has no rating{others}; rate every row from 0 to 1")
    return rated


def _rating(cell: object, place: str) -> float:
    text = str(cell).strip().lower()
    if text in _WORDS:
        return _WORDS[text]
    if found := _NUMBER.fullmatch(text):
        value = float(found[1].replace(",", ".")) / (100 if found[2] else int(found[3] or 1))
        if value <= 1:
            return value
    raise InputError(
        f"{place}: the rating {quoted(cell)} is not from 0 to 1. Write 1, 0, 0.5 or '1 of 2'; "
        "a spreadsheet turns 1/2 into a date"
    )
