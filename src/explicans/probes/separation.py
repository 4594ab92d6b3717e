"""A decision tree between two clusters: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, Algorithm 2."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explicans.metrics.latent.screening import Codes, Integers, live_dimensions
from explicans.metrics.score import Floats, Score, bootstrap
from explicans.probes.cluster_membership import TOPIC, Cluster, ClusterLike, members, parse_clusters
from explicans.probes.corpus import CorpusLike, EncodedCorpus, as_corpus, with_roles
from explicans.probes.protocols import Encoder, Tagger
from explicans.probes.topic_model import Topics, topics_for
from explicans.text.inputs import checked_seed
from explicans.text.result_base import Result

_FOLDS = 5
_MIN_LEAF = 2


@dataclass(frozen=True)
class Node(Result):
    """`counts` are of the two clusters. Up to `threshold` a code goes to node `below`; a leaf has neither."""

    counts: tuple[int, int]
    dimension: int | None = None
    threshold: float | None = None
    below: int | None = None
    above: int | None = None


@dataclass(frozen=True)
class Separation(Result):
    """`scores` are separability, density and accuracy. `tree` is the one that `steer` walks, root first."""

    scores: dict[str, Score]
    counts: tuple[int, int]
    tree: list[Node] = field(repr=False)


@dataclass(frozen=True)
class ClusterCodes:
    """The codes of two clusters, labelled 0 and 1, and the dimensions that are not collapsed."""

    codes: Codes
    labels: Integers
    live: Integers
    topics: Topics | None


def separability(
    model: Encoder | None,
    corpus: CorpusLike,
    first: ClusterLike,
    second: ClusterLike,
    *,
    tagger: Tagger | None = None,
    topics: Topics | None = None,
    seed: int = 0,
) -> Separation:
    """Separability is macro-F1 and density macro-recall, each sentence judged by a tree that never saw it.

    Chance is for guesses at the tree's own rates; accuracy's is the majority baseline. With an
    `EncodedCorpus` the model may be None.
    """
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    sample = sample_of(model, corpus, parse_clusters(first, second), tagger, topics, checked_seed(seed))
    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=seed)
    guesses = cross_val_predict(_classifier(seed), sample.codes[:, sample.live], sample.labels, cv=folds)
    cells = np.eye(4)[2 * sample.labels + guesses]  # summed, the confusion matrix [true, guessed]
    confusion = cells.sum(0).reshape(2, 2)
    sizes = confusion.sum(1)
    blind = np.outer(sizes, confusion.sum(0)).ravel() / len(cells)
    signature = f"tree:min-leaf{_MIN_LEAF}|folds:{_FOLDS}"
    signature += f"|{sample.topics.signature}" if sample.topics else ""
    measures = {
        "separability": (_macro_f1, _macro_f1(blind)),
        "density": (_macro_recall, 0.5),
        "accuracy": (_accuracy, float(sizes.max() / len(cells))),
    }
    scores = {
        name: bootstrap(cells, measure, "higher", f"{name}|{signature}", seed=seed, chance=chance)
        for name, (measure, chance) in measures.items()
    }
    return Separation(scores, (int(sizes[0]), int(sizes[1])), grow_tree(sample, seed))


def sample_of(
    model: Encoder | None,
    corpus: CorpusLike,
    clusters: tuple[Cluster, Cluster],
    tagger: Tagger | None,
    topics: Topics | None,
    seed: int,
) -> ClusterCodes:
    by_topic = [cluster.role == TOPIC for cluster in clusters]
    if all(by_topic) and isinstance(corpus, EncodedCorpus):
        known = corpus
    else:
        known = as_corpus(model, corpus) if model and all(by_topic) else with_roles(model, corpus, tagger)
    topics = topics_for(known, topics, seed) if any(by_topic) else None
    first, second = members(known, *clusters, topics)
    labels = np.repeat([0, 1], [len(first), len(second)])
    return ClusterCodes(known.codes[np.r_[first, second]], labels, live_dimensions(known.codes), topics)


def grow_tree(sample: ClusterCodes, seed: int) -> list[Node]:
    codes = sample.codes[:, sample.live]
    fitted = _classifier(seed).fit(codes, sample.labels)
    tree, counts = fitted.tree_, fitted.decision_path(codes).T @ np.eye(2)[sample.labels]

    def node(at: int) -> Node:
        sizes = int(counts[at, 0]), int(counts[at, 1])
        if tree.children_left[at] < 0:
            return Node(sizes)
        split = int(sample.live[tree.feature[at]]), float(tree.threshold[at])
        return Node(sizes, *split, int(tree.children_left[at]), int(tree.children_right[at]))

    return [node(at) for at in range(tree.node_count)]


def held_out_f1(sample: ClusterCodes, held: NDArray[np.bool_], seed: int) -> float:
    """Separability on the rows that are `held`, by a tree that was grown on the others."""
    codes, labels = sample.codes[:, sample.live], sample.labels
    guesses = _classifier(seed).fit(codes[~held], labels[~held]).predict(codes[held])
    return _macro_f1(np.bincount(2 * labels[held] + guesses, minlength=4).astype(np.float64))


def descent(tree: list[Node], code: Codes) -> list[int]:
    """The nodes from the root to the code's leaf."""
    route = [0]
    while (node := tree[route[-1]]).threshold is not None and node.below and node.above:
        route.append(node.above if float(code[node.dimension]) > node.threshold else node.below)
    return route


def _classifier(seed: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(min_samples_leaf=_MIN_LEAF, random_state=seed)


def _macro_f1(cells: Floats) -> float:
    confusion = cells.reshape(2, 2)
    present = confusion.sum(0) + confusion.sum(1)
    return float(np.mean(2 * confusion.diagonal()[present > 0] / present[present > 0]))


def _macro_recall(cells: Floats) -> float:
    confusion = cells.reshape(2, 2)
    sizes = confusion.sum(1)
    return float(np.mean(confusion.diagonal()[sizes > 0] / sizes[sizes > 0]))


def _accuracy(cells: Floats) -> float:
    return float((cells[0] + cells[3]) / cells.sum())
