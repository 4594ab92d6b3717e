"""Training and dev rows from what the user named with --data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from explicans.corpora.pairs import pair_files, read_labelled
from explicans.corpora.splits import split_of
from explicans.models.model import DataOptions
from explicans.text.errors import InputError, warn
from explicans.text.records import Pair

T = TypeVar("T")

_FEWEST_DEV = 5


@dataclass(frozen=True)
class PairData:
    train: list[Pair]
    dev: list[Pair]
    files: list[Path]
    skipped: dict[str, int]


def hold_out(items: Sequence[T], text: Callable[[T], str]) -> tuple[list[T], list[T]]:
    """For data with no dev file: one item in twenty, chosen by its text, becomes dev."""
    held = [split_of(text(item)) == "dev" for item in items]
    train = [item for item, out in zip(items, held, strict=True) if not out]
    return with_dev(train, [item for item, out in zip(items, held, strict=True) if out])


def with_dev(train: list[T], dev: list[T]) -> tuple[list[T], list[T]]:
    if train and len(dev) >= _FEWEST_DEV:
        return train, dev
    warn("there are too few rows to hold some out, so dev figures are measured on the training rows")
    return train + dev, train + dev


def split_files(path: Path, find: Callable[[Path, Any], list[Path]]) -> tuple[list[Path], list[Path]]:
    """A file is training data. In a folder, `find` gives the files of `train`, and perhaps of `dev`."""
    train, dev = (find(path, "train"), find(path, "dev")) if path.is_dir() else ([path], [])
    if not train:
        raise InputError(f"{path} has no table with 'train' in its name; name the file itself")
    return train, dev


def read_pair_data(options: DataOptions) -> PairData:
    found = [split_files(path, pair_files) for path in options.paths]
    train_files = [file for own, _ in found for file in own]
    dev_files = [file for _, held in found for file in held]
    train = read_labelled(train_files, encoding=options.encoding)
    if not dev_files:
        return PairData(*hold_out(train.pairs, lambda pair: pair.premise), train_files, train.skipped)
    dev = read_labelled(dev_files, encoding=options.encoding)
    skipped = train.skipped | {f"dev: {reason}": count for reason, count in dev.skipped.items()}
    return PairData(train.pairs, dev.pairs, train_files + dev_files, skipped)
