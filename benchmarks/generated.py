"""A VAE's samples, path points and traversals to rate, and its decoding speed beside that of slots.

python benchmarks/generated.py MODEL CORPUS... [--split dev] [--seed 1]

A path's points leave out those that decode as either of its ends. A traversal's are one from each sentence,
along its verb's first direction among 1,000 training sentences.
"""

import argparse
import time
from collections.abc import Iterator
from itertools import islice
from random import Random

from sklearn.feature_extraction.text import TfidfVectorizer

from explicans import SentenceVAE, probes
from explicans.corpora.splits import split_corpus
from explicans.metrics.bleu import bleu_scores
from explicans.text.words import fingerprint, join_words, plain_words, split_words

COUNT = 100


def path_points(vae: SentenceVAE, texts: list[str]) -> Iterator[str]:
    for ends in zip(texts[::2], texts[1::2], strict=False):
        path = [point.text for point in probes.interpolate(vae, *ends).points]
        yield from (text for text in dict.fromkeys(path) if text not in (path[0], path[-1]))


def verb_points(
    vae: SentenceVAE, corpus: probes.EncodedCorpus, texts: list[str], random: Random
) -> Iterator[str]:
    for text in texts:
        for line in probes.traverse(vae, corpus, text, block="V", count=1, points=2, reach=1.5):
            if changed := [point.text for point in line.points if point.text != line.text]:
                yield f"{line.text} => {random.choice(changed)}"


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
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--untimed", action="store_true", help="leave out the speeds")
    parser.add_argument("--rebuilt", type=int, default=0, help="also score so many reconstructions")
    options = parser.parse_args()
    splits, vae = split_corpus(options.corpus), SentenceVAE.load(options.model, device="cpu")
    texts = [entry.text for entry in splits[options.split]]
    (random := Random(options.seed)).shuffle(texts)
    training = [entry.text for entry in splits["train"]]
    written = {"sample": vae.sample(COUNT, options.seed), "point": path_points(vae, texts)}
    if "topic" in vae.blocks:
        corpus = probes.encode_corpus(vae, Random(0).sample(training, min(1_000, len(training))))
        written["verb"] = verb_points(vae, corpus, texts, random)
    known = set(map(fingerprint, training))
    for kind, found in written.items():
        some = list(islice(found, COUNT))
        print(*(f"{kind} {number}: {text}" for number, text in enumerate(some, 1)), sep="\n")
        print(f"{sum(fingerprint(text) in known for text in some)} are training sentences", flush=True)
    if held := texts[: options.rebuilt]:
        plain = [join_words(plain_words(split_words(text))) for text in held]
        back = vae.decode(vae.encode(held))
        print(
            "BLEU-4:",
            bleu_scores(back, plain, 0)["bleu4"],
            f"; exact: {sum(map(str.__eq__, back, plain))} of {len(held)}",
        )
        words = TfidfVectorizer().fit(training)
        nearest = (words.transform(held) @ words.transform(training).T).toarray().argmax(1)
        recalled = [join_words(plain_words(split_words(training[at]))) for at in nearest]
        print("control, the nearest training sentence by TF-IDF:", bleu_scores(recalled, plain, 0)["bleu4"])
    if not options.untimed:
        slots = SentenceVAE.load("slots", device="cpu")
        for size, count in ((256, 256), (1, 24)):
            own, other = (rate(model, texts[:count], size) for model in (vae, slots))
            print(f"{size} at a time: {own:.0f} sentences a second, and slots {other:.0f}")
