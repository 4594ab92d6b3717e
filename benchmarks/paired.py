"""How often each paired test of `analyze` finds a lead between equivalent models, and between unequal ones.

python benchmarks/paired.py [--trials N]

Both models of a trial get one new corpus, and each its own noise. In the unequal trials one has more noise.
"""

import argparse
from collections.abc import Iterator
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from explicans import Sentence, probes
from explicans.metrics import paired
from explicans.probes.cluster_membership import Cluster
from explicans.studies.analysis import cluster_separation, disentanglement
from explicans.studies.analysis.arithmetic import arithmetic
from explicans.studies.analysis.records import Judged

ROLES, WORDS, ROWS = ("ARG0", "V", "ARG1"), 5, 200


def sentence(words: list[str]) -> Sentence:
    return Sentence(words, list(ROLES), heads=dict(zip(ROLES, words, strict=True)))


TAGGER = SimpleNamespace(tag=lambda texts: [sentence(text.split()) for text in texts])
CODEC = SimpleNamespace(
    encode=list,
    decode=lambda z: [" ".join(f"w{at}" for at in row) for row in z.reshape(len(z), 3, -1).argmax(2)],
)


def scores(
    values: np.ndarray, noise: float, random: np.random.Generator, seed: int
) -> Iterator[tuple[str, Judged]]:
    """Of a one-hot block for each role, with noise."""
    codes = np.eye(WORDS)[values].reshape(ROWS, -1) + random.normal(0, noise, (ROWS, 3 * WORDS))
    sentences = [sentence([f"w{at}" for at in row]) for row in values]
    # A last word tells the sentences apart.
    sentences = [Sentence([*s.words, f"n{n}"], [*ROLES, "O"], heads=s.heads) for n, s in enumerate(sentences)]
    corpus = probes.EncodedCorpus(sentences, codes)
    family = disentanglement.family(corpus.codes, dict(zip(ROLES, values.T, strict=True)), {}, seed)
    yield from (("disentanglement, by halves", score) for score in family.scores.values())
    pair = cluster_separation.ClusterPair("lemmas", Cluster("V", "w0"), Cluster("V", "w1"))
    found, _ = cluster_separation.contrast(
        corpus, pair, cluster_separation.ProbeContext(TAGGER, None, seed), paired=True
    )
    yield "trees, by halves", found.scores["separability"]
    sums = arithmetic(probes.consistency(CODEC, corpus, tagger=TAGGER, seed=seed)).scores
    yield from (("arithmetic, by sign flips", score) for own in sums.values() for score in own.values())


def trial(seed: int, noises: tuple[float, float]) -> list[tuple[str, float]]:
    random = np.random.default_rng(seed)
    values = random.integers(WORDS, size=(ROWS, 3))
    first, second = (list(scores(values, noise, random, seed)) for noise in noises)
    return [
        (kind, paired.of_halves(a.value - b.value, np.subtract(a.halves, b.halves), a.n).p)
        if a.halves
        else (kind, paired.sign_flip_p(np.subtract(a.cases, b.cases)))
        for (kind, a), (_, b) in zip(first, second, strict=True)
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--trials", type=int, default=100, help="of equivalent models; a fifth as many unequal"
    )
    count = parser.parse_args().trials
    # Chance and the bootstrap's intervals take most of the time, and play no part in a p-value.
    with (
        patch("explicans.metrics.latent.disentanglement.SHUFFLES", 2),
        patch("explicans.metrics.score.RESAMPLES", 2),
        patch("explicans.probes.arithmetic_consistency._SHUFFLES", 1),
    ):
        for name, noises, seeds in (("equivalent", (0.4, 0.4), count), ("unequal", (0.25, 0.5), count // 5)):
            trials = [trial(seed, noises) for seed in range(seeds)]
            for kind in dict(trials[0]):
                found = np.array([p for one in trials for own, p in one if own == kind])
                shares = ", ".join(f"{np.mean(found < level):.1%} under {level}" for level in (0.05, 0.01))
                print(f"{name}: {kind}: of {len(found):,} p-values, {shares}")
            leads = sum(min(paired.holm([p for _, p in one])) < 0.05 for one in trials)
            print(f"{name}: any lead after Holm's correction: {leads} of {seeds} trials", flush=True)
