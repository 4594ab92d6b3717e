"""What int8, or bfloat16 on a GPU, costs the general classifier.

    python benchmarks/rounding.py FILE ... [--rows N]

Each file is a table of labelled pairs.
"""

import argparse
import os
from pathlib import Path
from random import Random

import numpy as np

from explicans.corpora.pairs import read_labelled
from explicans.models.logic_tools import general_classifier
from explicans.nn.devices import choose_device
from explicans.nn.products import rounds
from explicans.text.labels import LABELS

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--rows", type=int, default=400)
    options = parser.parse_args()
    classifier = general_classifier(str(choose_device()))
    if not rounds(classifier.device):
        parser.error("this device has neither, or EXPLICANS_FLOAT32 is set")
    for file in options.files:
        pairs = read_labelled([file], for_scoring=True).pairs
        pairs, found = Random(0).sample(pairs, min(options.rows, len(pairs))), []
        for exact in "10":
            os.environ["EXPLICANS_FLOAT32"] = exact
            found.append(classifier.probabilities(pairs))
        gold, labels = [LABELS.index(pair.label) for pair in pairs], np.argmax(found, 2)
        right, moved = (labels == gold).mean(1), np.abs(found[0] - found[1]).max()
        print(
            f"{file.name}, {len(pairs)} pairs: {right[0]:.1%} in float32, {right[1]:.1%} rounded; "
            f"{(labels[0] != labels[1]).sum()} labels differ, and no probability by more than {moved:.3f}"
        )
