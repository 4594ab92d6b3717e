"""A VAE's samples and path points to rate, and its decoding speed beside that of slots.

python benchmarks/generated.py MODEL CORPUS... [--split dev]

A path's points leave out those that decode as either of its ends.
"""

import argparse
import time
from random import Random

from explicans import SentenceVAE, probes
from explicans.corpora.splits import split_corpus

COUNT = 100


def rate(vae: SentenceVAE, texts: list[str], size: int) -> float:
    """Sentences a second of processor time, `size` at a call."""
    z = vae.encode(texts)
    vae.decode(z[:1])
    start = time.process_time()
    for at in range(0, len(z), size):
        vae.decode(z[at : at + size])
    return len(z) / (time.process_time() - start)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus", nargs="+")
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    splits, vae = split_corpus(options.corpus), SentenceVAE.load(options.model, device="cpu")
    texts = [entry.text for entry in splits[options.split]]
    Random(0).shuffle(texts)
    points, ends = [], iter(texts)
    while len(points) < COUNT:
        path = [point.text for point in probes.interpolate(vae, next(ends), next(ends)).points]
        points += [text for text in dict.fromkeys(path) if text not in (path[0], path[-1])]
    for kind, found in (("sample", vae.sample(COUNT)), ("point", points[:COUNT])):
        print(*(f"{kind} {number}: {text}" for number, text in enumerate(found, 1)), sep="\n")
    slots = SentenceVAE.load("slots", device="cpu")
    for size, count in ((256, 256), (1, 24)):
        own, other = (rate(model, texts[:count], size) for model in (vae, slots))
        print(f"{size} at a time: {own:.0f} sentences a second, and slots {other:.0f}")
