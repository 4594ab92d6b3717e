"""Tagging with and without the parse, on one core: python benchmarks/parsing.py TREEBANK.conllu"""

import sys
import time
from pathlib import Path

import torch

from explicans import RoleTagger
from explicans.corpora.treebanks import read_treebank
from explicans.text.limits import has_words

ROUNDS = 3


def main(treebank: str) -> None:
    torch.set_num_threads(1)
    sentences = [tree.words for tree in read_treebank(Path(treebank)) if has_words(tree.text)][:1_000]
    tagger, seconds = RoleTagger.load(device="cpu"), {"tag": list[float](), "parse": list[float]()}
    for _ in range(ROUNDS):
        for name, taken in seconds.items():
            start = time.process_time()
            getattr(tagger, name)(sentences)
            taken.append(time.process_time() - start)
    roles, both = map(min, seconds.values())
    print(
        f"sentences a core-second: {len(sentences) / roles:.0f}, with the parse {len(sentences) / both:.0f}"
    )
    print(f"the parse takes {both / roles:.2f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])
