"""How a code holds one family of factors: the metrics, and the map of dimensions against factors."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from explicans.metrics.latent.disentanglement import audit_latent
from explicans.metrics.latent.screening import Codes, Factors
from explicans.metrics.score import Score
from explicans.studies.analysis.records import Factor, Family, Judged
from explicans.text.errors import InputError
from explicans.text.labels import LABELS
from explicans.text.records import Pair


def family(codes: Codes, factors: Factors, blocks: Mapping[str, list[int]], seed: int) -> Family:
    audit = audit_latent(codes, factors, seed, blocks=blocks, paired=True)

    def judged(score: Score, rotated: float | None = None) -> Judged:
        above, halves = score in audit.above_chance, np.round(audit.halves[score], 5).tolist()
        return Judged(**vars(score), distinguishable=above, rotated=rotated, halves=halves)

    held = {}
    for k, (name, recall) in enumerate(audit.recalls.items()):
        shares = {block: float(audit.importance[inside, k].sum()) for block, inside in blocks.items()}
        held[name] = Factor(judged(recall), audit.information[:, k].round(4).tolist(), shares)
    scores = {name: judged(score, audit.rotated.get(name)) for name, score in audit.scores.items()}
    return Family(scores, held, audit.omissions)


def label_alone(pairs: list[Pair], families: Mapping[str, Factors], seed: int) -> dict[str, Judged]:
    """Most factors go with the label, so a code that holds nothing else already reads them above chance."""
    codes = np.array([[pair.label == label for label in LABELS] for pair in pairs], np.float32)
    codes += np.random.default_rng(seed).normal(0, 0.01, codes.shape)  # or all rows would be three codes
    recalls: dict[str, Judged] = {}
    for factors in families.values():
        with suppress(InputError):  # each model lists such a family as skipped
            recalls |= {name: one.recall for name, one in family(codes, factors, {}, seed).factors.items()}
    return recalls
