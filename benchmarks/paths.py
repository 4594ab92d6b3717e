"""Points on `semantic`'s paths to rate, and as many of the raw points as a control, as JSON Lines.

python benchmarks/paths.py benchmarks/data/everyday_test.txt
python benchmarks/paths.py entailmentbank WORLDTREE_FOLDER

A file's lines are the ends, or else the corpora's test sentences. Points that are an end are left out.
"""

import json
import sys
from pathlib import Path
from random import Random

import numpy as np

from explicans import SentenceVAE, probes
from explicans.corpora.splits import split_corpus

PATHS, POINTS = 50, 50

if __name__ == "__main__":
    vae, random = SentenceVAE.load("semantic", device="cpu"), Random(0)
    if Path(sys.argv[1]).is_file():
        texts = Path(sys.argv[1]).read_text("utf-8").splitlines()
    else:
        texts = [entry.text for entry in split_corpus(sys.argv[1:])["test"]]
    texts, found = random.sample(texts, 2 * PATHS), {"mended": [], "raw": []}
    for ends in zip(texts[::2], texts[1::2], strict=True):
        points = probes.interpolate(vae, *ends).points
        raw = vae.decode(np.linspace(points[0].code, points[-1].code, len(points)))
        for kind, path in (("mended", [point.text for point in points]), ("raw", raw)):
            between = (text for text in dict.fromkeys(path) if text not in (path[0], path[-1]))
            found[kind] += [
                {"kind": kind, "ends": ends, "text": text, "decoded": text in raw} for text in between
            ]
    for kind, rows in found.items():
        print(*map(json.dumps, random.sample(rows, min(POINTS, len(rows)))), sep="\n")
        having, decoded = len({row["ends"] for row in rows}), sum(row["decoded"] for row in rows)
        print(
            f"{kind}: {having} of {PATHS} paths have {len(rows)} points; {decoded} were decoded there",
            file=sys.stderr,
        )
