"""Steering between each role's commonest heads, for sentences that the trees were not grown on."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from random import Random
from typing import NamedTuple

from explicans import probes
from explicans.metrics.score import Score
from explicans.models.vae import SentenceVAE
from explicans.probes.cluster_membership import MIN_MEMBERS, Cluster
from explicans.probes.corpus import commonest, heads_of
from explicans.probes.steering import can_steer
from explicans.studies.evaluation import Evaluation, Settings
from explicans.text.records import Sentence

_HEADS = {"V": 7, "ARG0": 3, "ARG1": 3, "ARG2": 3}
_EACH = 3  # sentences from a cluster, in `evaluate`
_SHOWN = ("arrival", "arrival_grammatical", "success", "success_unmended")


class Task(NamedTuple):
    source: Cluster
    target: Cluster
    sentences: list[Sentence]


def tasks(corpus: probes.EncodedCorpus, held: Sequence[Sentence], each: int, seed: int) -> Iterator[Task]:
    """From each of a role's commonest heads to the next, with up to `each` of the `held` sentences."""
    for role, count in _HEADS.items():
        heads = list(commonest(heads_of(corpus, role).items(), MIN_MEMBERS))[:count]
        for source, target in pairwise(heads):
            if own := [sentence for sentence in held if sentence.heads.get(role) == source]:
                chosen = Random(seed).sample(own, min(each, len(own)))
                yield Task(Cluster(role, source), Cluster(role, target), chosen)


def evaluate_steering(vae: SentenceVAE, sentences: Sequence[Sentence], settings: Settings) -> Evaluation:
    """Two thirds of the sentences grow the trees. The control is the paper's walk alone."""
    order = Random(settings.seed).sample(sentences, len(sentences))
    held, rest = order[: len(order) // 3], order[len(order) // 3 :]
    corpus = probes.EncodedCorpus(rest, vae.encode(rest))
    held = [sentence for sentence in held if can_steer(vae, sentence)]
    if not (listed := list(tasks(corpus, held, _EACH, settings.seed))):
        note = f"steering needs two heads of one role, each in over {MIN_MEMBERS} sentences"
        return Evaluation(notes=[note])

    def scores(single_walk: bool) -> dict[str, Score]:
        steer = partial(probes.steer, vae, corpus, single_walk=single_walk, seed=settings.seed)
        paths = (steer(given, source, target) for source, target, given in settings.each("steering", listed))
        found = probes.steering_scores(chain.from_iterable(paths), seed=settings.seed)
        return {f"steering_{name}": found[name] for name in _SHOWN}

    evaluation = Evaluation(scores(single_walk=False))
    evaluation.add_control("one tree's walk alone", scores(single_walk=True))
    return evaluation
