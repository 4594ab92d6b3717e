"""The words that e-SNLI's annotators highlighted, which its files write as `a *red* ball`."""

from collections.abc import Sequence
from pathlib import Path

from explicans.io.tables import Column, read_table
from explicans.text.columns import is_empty
from explicans.text.inputs import PAIR_COLUMNS

Marks = tuple[list[bool], list[bool]]  # of the premise's and the hypothesis's words, split at spaces
MarksByPair = dict[tuple[str, str], list[Marks]]

_PEOPLE = [(f"sentence1_marked_{person}", f"sentence2_marked_{person}") for person in (1, 2, 3)]


def read_marks(paths: Sequence[Path], *, encoding: str | None = None) -> MarksByPair:
    """By premise and hypothesis, the marks of each person whose two cells hold those very words."""
    columns = (*PAIR_COLUMNS, *(Column(name, required=False) for names in _PEOPLE for name in names))
    found: MarksByPair = {}
    for path in paths:
        for _, values in read_table(path, columns, encoding=encoding):
            texts = " ".join(str(values["premise"]).split()), " ".join(str(values["hypothesis"]).split())
            for names in _PEOPLE:
                first, second = (_marks(values[name], text) for name, text in zip(names, texts, strict=True))
                if first and second:
                    found.setdefault(texts, []).append((first, second))
    return found


def _marks(cell: object, text: str) -> list[bool]:
    words = [] if is_empty(cell) else str(cell).split()
    if [word.strip("*") for word in words] != [word.strip("*") for word in text.split()]:
        return []
    return [word != plain for word, plain in zip(words, text.split(), strict=True)]
