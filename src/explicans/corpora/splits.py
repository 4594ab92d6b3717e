"""Train, dev and test sets that do not leak into one another."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from explicans.corpora.catalog import locate
from explicans.corpora.entailmentbank import read_trees
from explicans.corpora.sentences import Entry, is_entailmentbank, read_sentences
from explicans.text.errors import warn
from explicans.text.words import fingerprint


def split_of(text: str) -> Literal["train", "dev", "test"]:
    """90, 5 and 5 in a hundred, by letters and digits alone: the same in every corpus and on every run."""
    bucket = int.from_bytes(hashlib.sha256(fingerprint(text).encode()).digest()[:8]) % 100
    return "train" if bucket < 90 else "dev" if bucket < 95 else "test"


def split_corpus(sources: Sequence[str | Path], *, encoding: str | None = None) -> dict[str, list[Entry]]:
    """The first spelling of each sentence of the sources, under "train", "dev" or "test"."""
    distinct: dict[str, Entry] = {}
    folders: set[Path] = set()
    for source in sources:
        for entry in read_sentences(source, encoding=encoding):
            distinct.setdefault(fingerprint(entry.text), entry)
        if str(source) != "-":
            path = locate(source)
            folders.add(path if path.is_dir() else path.parent)
    held_out = {key for folder in filter(is_entailmentbank, folders) for key in held_out_conclusions(folder)}

    splits: dict[str, list[Entry]] = {"train": [], "dev": [], "test": []}
    for key, entry in distinct.items():
        split = split_of(entry.text)
        if split != "train" or key not in held_out:  # dropped, not moved: the text alone decides a split
            splits[split].append(entry)
    if dropped := len(distinct) - sum(map(len, splits.values())):
        warn(f"EntailmentBank's dev and test conclusions are left out of the training split: {dropped:,}")
    return splits


def held_out_conclusions(folder: Path) -> set[str]:
    """The fingerprint of every conclusion in EntailmentBank's dev and test trees."""
    trees = read_trees(folder / "dev.jsonl") + read_trees(folder / "test.jsonl")
    return {fingerprint(step.conclusion or "") for tree in trees for step in tree.steps}
