"""t-SNE of role-content clusters: Zhang, Carvalho, Pratt-Hartmann and Freitas, 2022, Figure 5."""

import numpy as np
from sklearn.manifold import TSNE

from explicans.metrics.latent.screening import Codes
from explicans.probes import Codec, EncodedCorpus
from explicans.probes.cluster_membership import MIN_MEMBERS
from explicans.probes.corpus import commonest, heads_of
from explicans.probes.protocols import decoded
from explicans.probes.tagging import HeadTagger
from explicans.studies.analysis.cluster_separation import ProbeContext
from explicans.studies.analysis.records import Scatter
from explicans.text.errors import InputError

ROLES = ("ARG0", "ARG1", "V")
_LEMMAS = 4


def scatter(
    corpus: EncodedCorpus, role: str, points: int, context: ProbeContext, model: Codec | None = None
) -> Scatter:
    """With a `model`, after traversal: of sums of pairs within a cluster.

    The paper drops the sums that lose their lemma; here they are marked.
    """
    clusters = _clusters(corpus, role, points, context.seed)
    lemmas = [lemma for lemma, some in clusters.items() for _ in some]
    codes, kept = corpus.codes[np.concatenate(list(clusters.values()))], None
    if model is not None:
        codes = codes + corpus.codes[np.concatenate([np.roll(some, 1) for some in clusters.values()])]
        heads = HeadTagger(context.tagger).heads(decoded(model, codes))
        kept = [found.get(role) == lemma for found, lemma in zip(heads, lemmas, strict=True)]
    return Scatter(lemmas, _plane(codes, context.seed), kept)


def _clusters(corpus: EncodedCorpus, role: str, points: int, seed: int) -> dict[str, list[int]]:
    """A seeded sample of each of the role's commonest lemmas."""
    common = commonest(heads_of(corpus, role).items(), MIN_MEMBERS)
    if len(common) < 2:
        raise InputError(f"fewer than two lemmas occur {MIN_MEMBERS} times as {role}")
    random = np.random.default_rng(seed)
    return {lemma: random.permutation(common[lemma])[:points].tolist() for lemma in list(common)[:_LEMMAS]}


def _plane(codes: Codes, seed: int) -> list[tuple[float, float]]:
    centred = codes.astype(np.float64) - codes[0]
    if not centred.any():
        raise InputError("these sentences all have one code")
    # The default rate is for thousands of points, and throws some of a few dozen far out.
    perplexity, rate = min(15, (len(codes) - 1) / 3), len(codes) / 6
    tsne = TSNE(perplexity=perplexity, learning_rate=rate, method="exact", max_iter=500, random_state=seed)
    points = tsne.fit_transform(centred / np.abs(centred).max())
    return [(round(x, 3), round(y, 3)) for x, y in points.tolist()]
