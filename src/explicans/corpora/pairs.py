"""Premise and hypothesis pairs, under the column names of e-SNLI, SNLI and Hugging Face."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from explicans.io.opening import name_of
from explicans.io.tables import TABLE_ENDINGS, BadRow, Column, Row, RowReader, converted, read_table
from explicans.text.columns import is_empty
from explicans.text.errors import InputError
from explicans.text.inputs import PAIR_COLUMNS
from explicans.text.labels import parse_label
from explicans.text.limits import checked_premise, checked_text, checked_word, has_words
from explicans.text.records import Pair

_LABEL = Column("label", ("gold_label",))
_EXPLANATIONS = ("explanation", "explanation_1", "explanation_2", "explanation_3")
_NO_LABEL = ("-", "-1", "-1.0", "nan")  # SNLI's mark, Hugging Face's, and a gap in a column of numbers
_SPLIT_WORDS = {"train": {"train"}, "dev": {"dev", "validation", "val"}, "test": {"test"}}


@dataclass(frozen=True)
class LabelledPairs:
    """Labelled pairs, and how many rows were left out for each reason that arose."""

    pairs: list[Pair]
    skipped: dict[str, int]


@RowReader
def read_pairs(path: str | Path, encoding: str | None) -> Iterator[tuple[Row, Pair] | BadRow]:
    """Each row with its premise and hypothesis. Labels and explanations are not looked at."""
    rows = read_table(path, PAIR_COLUMNS, encoding=encoding, keep_going=True)
    return converted(rows, lambda row, values: (row, Pair(*pair_texts(row, values), place=row.place)))


def read_labelled(
    paths: Sequence[Path], *, encoding: str | None = None, for_scoring: bool = False
) -> LabelledPairs:
    """Rows with a label and an explanation. `for_scoring` needs only the label, which may be two-way."""
    columns = (*PAIR_COLUMNS, _LABEL, *(Column(name, required=False) for name in _EXPLANATIONS))
    pairs: list[Pair] = []
    skipped: Counter[str] = Counter()
    for row, values in (item for path in paths for item in read_table(path, columns, encoding=encoding)):
        texts = [checked_word(values[name], f"{row.place}: the {name}") for name in ("premise", "hypothesis")]
        label = optional_label(values["label"], row.place, for_scoring)
        given = [name for name in _EXPLANATIONS if is_worded(values[name])]
        if not all(map(has_words, texts)):  # what crowd workers left must not stop a training run
            skipped["no words"] += 1
        elif label and (given or for_scoring):
            explanations = tuple(checked_text(values[name], f"{row.place}: {name}") for name in given)
            pairs.append(Pair(texts[0], texts[1], label, explanations, row.place))
        else:
            skipped["no explanation" if label else "no label"] += 1
    if not paths:
        raise InputError("no file of labelled pairs was given")
    if not pairs:
        counts = ", ".join(f"{count:,} with {reason}" for reason, count in skipped.items())
        explained = f"both a label and an explanation ({' or '.join(_EXPLANATIONS)})"
        wanted = "a label" if for_scoring else explained
        raise InputError(f"no row of {', '.join(map(name_of, paths))} has {wanted} ({counts})")
    return LabelledPairs(pairs, skipped)


def optional_label(cell: object, place: str, two_way: bool) -> str | None:
    if is_empty(cell) or str(cell).strip() in _NO_LABEL:
        return None
    return parse_label(cell, f"{place}: the label", two_way=two_way)


def is_worded(cell: object) -> bool:
    """An explanation such as `-` or `...` counts as none."""
    return cell is not None and has_words(str(cell))


def pair_files(data: Path, split: Literal["train", "dev", "test"]) -> list[Path]:
    """The tables in a folder whose names hold the split as a word: `esnli_train_1.csv`, not `latest.csv`."""
    if not data.is_dir():
        raise InputError(f"{data} is not a folder" if data.exists() else f"{data} does not exist")
    return sorted(
        path
        for path in data.iterdir()
        if path.is_file()
        and path.suffix.lower() in TABLE_ENDINGS
        and not path.name.startswith((".", "~$"))  # what macOS and an open Excel leave beside a file
        and _SPLIT_WORDS[split] & set(re.findall(r"[a-z]+", path.stem.lower()))
    )


def pair_texts(row: Row, values: dict[str, Any]) -> tuple[str, str]:
    premise = checked_premise(values["premise"], f"{row.place}: the premise")
    return premise, checked_text(values["hypothesis"], f"{row.place}: the hypothesis")
