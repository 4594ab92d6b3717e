"""Held-out sentences steered between each role's commonest heads, to rate, and their scores.

python benchmarks/steering.py CORPUS... [--model semantic] [--untrained] [--split dev] [--each 10] [--role V]

The trees are grown on a seeded sample of the training split.
"""

import argparse
import time
import warnings
from random import Random

from explicans import SentenceVAE, probes
from explicans.corpora.splits import split_corpus
from explicans.probes.tagging import tagged
from explicans.studies.controls import untrained
from explicans.studies.steering import tasks

GROWN_ON = 1_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+")
    parser.add_argument("--model", default="semantic")
    parser.add_argument("--untrained", action="store_true")
    parser.add_argument("--split", default="test")
    parser.add_argument("--each", type=int, default=10, help="sentences from a cluster")
    parser.add_argument("--role", help="steer this role alone")
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # of words that the model lacks

    splits, vae = split_corpus(options.corpus), SentenceVAE.load(options.model, device="cpu")
    vae = untrained(vae) if options.untrained else vae
    training = [entry.text for entry in splits["train"]]
    corpus = probes.encode_corpus(vae, Random(0).sample(training, min(GROWN_ON, len(training))))
    held = tagged(vae.tagger, [entry.text for entry in splits[options.split]])

    paths, start = [], time.process_time()
    for source, target, sentences in tasks(corpus, held, options.each, 0):
        if options.role not in (None, source.role):
            continue
        print(f"{source} to {target}")
        for path in probes.steer(vae, corpus, sentences, source, target):
            paths.append(path)
            notes = ["missed"] * (not path.arrived) + ["words lost"] * (not path.words_kept) + path.faults
            notes += ["mended" for step in path.steps if step.mends]
            print(
                f"{len(paths)}: {path.sentence} => {path.text}", *(f"[{note}]" for note in notes), flush=True
            )
    print(f"{(time.process_time() - start) / len(paths):.2f} CPU seconds a sentence")
    for name, score in probes.steering_scores(paths).items():
        print(
            f"{name:20}{score.value:7.3f} ({score.interval[0]:.2f} to {score.interval[1]:.2f}, n = {score.n})"
        )


if __name__ == "__main__":
    main()
