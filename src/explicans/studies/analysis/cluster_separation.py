"""Which clusters to tell apart, how well a tree does, and whether walking it steers a sentence."""

from collections import Counter
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from explicans import probes
from explicans.metrics.latent.disentanglement import PAIRED_HALVES
from explicans.metrics.latent.draws import sides
from explicans.metrics.score import mean
from explicans.probes import Codec, EncodedCorpus, Tagger, Topics
from explicans.probes.cluster_membership import MIN_MEMBERS, TOPIC, Cluster, members
from explicans.probes.corpus import heads_of
from explicans.probes.separation import ClusterCodes, held_out_f1, sample_of
from explicans.probes.steering import can_steer
from explicans.studies.analysis.findings import judged
from explicans.studies.analysis.records import Contrast, Judged, Tree, Walk
from explicans.text.errors import InputError

_PAPERS = {"V": ("cause", "mean"), "ARG1": ("water", "something")}  # Tables 8 and 9
_ENOUGH = 8  # sentences in a cluster that we pick ourselves


class ClusterPair(NamedTuple):
    kind: Literal["chosen", "lemmas", "roles", "topics"]
    first: Cluster
    second: Cluster

    @property
    def names(self) -> tuple[str, str]:
        return str(self.first), str(self.second)


class ProbeContext(NamedTuple):
    """What the probes of every model share."""

    tagger: Tagger
    topics: Topics | None
    seed: int


def cluster_pairs(corpus: EncodedCorpus, topics: Topics | None) -> list[ClusterPair]:
    """Two predicates, two arguments, one lemma in two roles, and two topics, where the corpus has them."""
    counts = {role: Counter(heads_of(corpus, role).values()) for role in ("V", "ARG0", "ARG1")}
    asked = []
    for role, lemmas in _PAPERS.items():
        # "be" is the verb of half of all explanations, and says nothing of their content.
        common = [lemma for lemma, count in counts[role].most_common() if count >= _ENOUGH and lemma != "be"]
        if len(common) >= 2:
            first, second = lemmas if set(lemmas) <= set(common) else common[:2]
            asked.append(ClusterPair("lemmas", Cluster(role, first), Cluster(role, second)))
    for lemma, count in (counts["ARG0"] & counts["ARG1"]).most_common(1):
        if count >= _ENOUGH:
            asked.append(ClusterPair("roles", Cluster("ARG0", lemma), Cluster("ARG1", lemma)))
    if topics:  # topic 0, the largest, is where k-means leaves all that fits nowhere else
        asked.append(ClusterPair("topics", Cluster(TOPIC, 1), Cluster(TOPIC, 2)))
    return asked


def contrast(
    corpus: EncodedCorpus, pair: ClusterPair, context: ProbeContext, paired: bool = False
) -> tuple[Contrast, Tree]:
    found = probes.separability(None, corpus, pair.first, pair.second, **context._asdict())
    scores = judged(found.scores)
    if paired:
        halves = tree_halves(sample_of(None, corpus, (pair.first, pair.second), *context), context.seed)
        scores["separability"] = replace(scores["separability"], halves=halves)
    return Contrast(pair.kind, pair.names, found.counts, scores), Tree(pair.names, found.tree)


def tree_halves(sample: ClusterCodes, seed: int) -> list[float]:
    """How the F1 varies. McNemar's test of the trees' answers would miss that the trees vary too.

    Each half is judged by a tree grown on the other. The two lie either side of their mean, so half of their
    gap is one half's deviation, with less of the trees' own noise in it.
    """
    random = np.random.default_rng(seed)
    splits = [sides(sample.labels[None], random) for _ in range(PAIRED_HALVES)]
    scores = np.array([[held_out_f1(sample, side == held, seed) for held in (0, 1)] for side in splits])
    return list(np.round(scores.mean() + (scores[:, 0] - scores[:, 1]) / 2, 5).tolist())


def steered(model: Codec, corpus: EncodedCorpus, pair: ClusterPair, context: ProbeContext, most: int) -> Tree:
    """Up to a third of the source cluster is steered, along a tree that was grown without it."""
    source, _ = members(corpus, pair.first, pair.second, context.topics)
    source = np.array([row for row in source if can_steer(model, corpus.sentences[row])])
    count = min(most, len(source) // 3, len(source) - MIN_MEMBERS)
    if count < 1:
        raise InputError(f"{pair.first} has {len(source)} sentences, too few to hold one out of the tree")
    held = np.random.default_rng(context.seed).choice(source, count, replace=False).tolist()
    rows = np.setdiff1d(corpus.distinct, held)
    rest = EncodedCorpus([corpus.sentences[row] for row in rows], corpus.codes[rows])
    if context.topics:
        context = context._replace(topics=replace(context.topics, labels=context.topics.labels[rows]))
    given = [corpus.sentences[row] for row in held]
    paths = {
        mode: probes.steer(model, rest, given, *pair[1:], single_walk=single, **context._asdict())
        for mode, single in {"single_walk": True, "carried_on": False}.items()
    }
    # The example is picked for having a walk to show, never for how it ends.
    shown = max(paths["carried_on"], key=lambda path: path.walked > 0)
    about = shown.sentence, shown.start, shown.steps, shown.walked, shown.nodes, shown.arrived
    walk = Walk(*about, faults=shown.faults)
    scores = {mode: steering_scores(some, context.seed) for mode, some in paths.items()}
    return replace(contrast(rest, pair, context)[1], walk=walk, steering=scores)


def steering_scores(paths: list[probes.Path], seed: int) -> dict[str, Judged]:
    """The probe's, and `survival_in_any_role`: a new verb may number the same arguments differently."""
    scores = probes.steering_scores(paths, seed=seed)
    arrivals = [path for path in paths if path.arrived and path.before and not path.began_there]
    if shares := [np.mean([head in p.after.values() for head in p.before.values()]) for p in arrivals]:
        scores["survival_in_any_role"] = mean(shares, "higher", "survival|head-lemma|any-role", seed=seed)
    moved = [path for path in paths if not path.began_there]
    cases = {
        "arrival_grammatical": [path.arrived and not path.faults for path in moved],
        "success": [path.succeeded for path in moved],
    }
    return judged(scores, cases)
