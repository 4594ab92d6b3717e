"""Tables 3 to 9 of Zhang et al. (2022) by the paper's own procedures, for each model.

python benchmarks/paper_tables.py entailmentbank MODEL...
"""

import argparse
import warnings
from statistics import mean

import numpy as np
from latent_table import sampled
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from explicans import SentenceVAE, metrics, probes

WALKS = [
    (("V", "cause"), ("V", "mean")),
    (("V", "mean"), ("V", "cause")),
    (("ARG1", "water"), ("ARG1", "something")),
]
TRAVERSED = "an automobile is a kind of vehicle", "a dry environment is low in availability of water"
ENDS = (
    "protons are found in the nucleus of an atom",
    "if a neutral atom loses an electron then an atom with a positive charge will be formed",
)
COMBINED = {
    "add": ("animals require food for survival", "animals require warmth for survival"),
    "subtract": ("water vapor is invisible", "the water is warm"),
}


def table_3(codes: np.ndarray, factors: dict) -> None:
    scores = metrics.disentanglement(codes, factors, published=True)
    print(
        "Table 3:", *(f"{name} {own.value:.3f} ({own.chance:.3f})" for name, own in scores.items()), sep="  "
    )


def table_7(corpus: probes.EncodedCorpus, topics: probes.Topics) -> None:
    """The paper does not say if its tree is between two topics or among all, so both are scored."""
    known = topics.labels >= 0
    labels, tree = topics.labels[known], DecisionTreeClassifier(min_samples_leaf=2, random_state=0)
    for name, rows in {"topics 1 and 2": labels < 2, "all topics": labels >= 0}.items():
        found = cross_val_predict(tree, corpus.codes[known][rows], labels[rows])
        scores = precision_recall_fscore_support(labels[rows], found, average="macro", zero_division=0)[:3]
        majority = np.bincount(labels[rows]).max() / rows.sum()
        figures = np.round([accuracy_score(labels[rows], found), *scores], 2)
        print(f"Table 7, {name}: accuracy, precision, recall and F1 {figures}; majority {majority:.2f}")


def tables_8_and_9(vae: SentenceVAE, corpus: probes.EncodedCorpus, most: int) -> None:
    """The sentences that walk are held out of the tree."""
    for source, target in WALKS:
        scores = probes.separability(vae, corpus, source, target).scores
        members = [at for at in corpus.distinct if corpus.sentences[at].heads.get(source[0]) == source[1]]
        held = np.random.default_rng(0).permutation(members)[: min(most, len(members) // 2)]
        others = np.setdiff1d(corpus.distinct, held)
        rest = probes.EncodedCorpus([corpus.sentences[at] for at in others], corpus.codes[others])
        paths = probes.steer(
            vae, rest, [corpus.sentences[at] for at in held], source, target, single_walk=True
        )
        walked = probes.steering_scores(paths)
        print(
            f"{source[1]} to {target[1]}:",
            *(f"{name} {scores[name].value:.2f};" for name in ("separability", "density")),
            f"of {len(paths)}, arrive {walked['arrival'].value:.0%}",
            f"in {mean(len(own.steps) for own in paths):.0f} moves;",
            f"keep ARG0 or ARG1 {walked['argument_kept'].value:.0%};" if "argument_kept" in walked else "",
            f"{paths[0].start} => {paths[0].text}",
        )


def examples(vae: SentenceVAE, corpus: probes.EncodedCorpus) -> None:
    for text in TRAVERSED:
        points = (
            point.text
            for line in probes.traverse(vae, corpus, text, count=2, points=4)
            for point in line.points
        )
        print("Table 4:", *dict.fromkeys(points), sep=" | ")
    print(
        "Table 5:", *dict.fromkeys(point.text for point in probes.interpolate(vae, *ENDS).points), sep=" | "
    )
    for operator, given in COMBINED.items():
        print(f"Table 6, {operator}:", probes.combine(vae, operator, *given).text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--rows", type=int, default=2_000, help="the sentences of Table 3")
    parser.add_argument("--walks", type=int, default=50, help="the sentences of each walk")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    _, dataset, context = sampled(options.corpus, options.rows)
    factors = metrics.structure_factors(dataset.sentences[: options.rows], by_word=True)
    print("\nnoise")
    table_3(np.random.default_rng(0).standard_normal((len(factors["verb"]), 32)), factors)
    for name in options.models:
        print(f"\n{name}", flush=True)
        model = SentenceVAE.load(name, device="cpu")
        encoded = probes.EncodedCorpus(dataset.sentences, model.encode(dataset.sentences))
        table_3(encoded.codes[: options.rows], factors)
        table_7(encoded, context.topics)
        tables_8_and_9(model, encoded, options.walks)
        examples(model, encoded)
