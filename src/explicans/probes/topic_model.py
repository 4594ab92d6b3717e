"""Topics by k-means, on features that owe nothing to the model under test."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explicans.metrics.latent.screening import Integers
from explicans.probes.corpus import CorpusLike, EncodedCorpus, sentences_of
from explicans.probes.protocols import Encoder, encoded
from explicans.text.errors import InputError
from explicans.text.inputs import checked_count, checked_seed, text_of
from explicans.text.limits import MAX_POINTS
from explicans.text.result_base import Result

NO_TOPIC = -1
_COMPONENTS = 100
_THEME_WORDS = 6


@dataclass(frozen=True, eq=False)
class Topics(Result):
    """`labels` gives each corpus sentence's topic, 0 being the largest; -1 if it shares no word with others.

    `themes` holds each topic's most telling words, and `examples` its most central sentence.
    """

    labels: Integers = field(repr=False)
    themes: list[list[str]]
    examples: list[str]
    signature: str
    _assign: Callable[[Sequence[str]], Integers] = field(repr=False)

    def assign(self, texts: str | Iterable[str]) -> Integers:
        """The topic of each text, which need not be in the corpus."""
        given = [texts] if isinstance(texts, str) else list(texts)
        labels = np.full(len(given), NO_TOPIC)
        if filled := [row for row, text in enumerate(given) if text.strip()]:
            labels[filled] = self._assign([given[row] for row in filled])
        return labels


def topics(corpus: CorpusLike, count: int = 20, *, features: Encoder | None = None, seed: int = 0) -> Topics:
    """The features are TF-IDF of content words reduced to 100 dimensions, or another encoder's vectors."""
    # scikit-learn takes a second to import, and most probes do without it.
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    count, seed = checked_count(count, "the number of topics", 2, MAX_POINTS), checked_seed(seed)
    texts = corpus.texts if isinstance(corpus, EncodedCorpus) else list(map(text_of, sentences_of(corpus)))
    too_few = InputError(f"the corpus's {len(texts):,} sentences are too few or too alike for {count} topics")
    words = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True)
    try:
        weights = words.fit_transform(texts)
    except ValueError:  # no word occurs twice
        raise too_few from None
    if weights.shape[1] < 2:
        raise too_few
    reduction = TruncatedSVD(min(_COMPONENTS, *weights.shape), random_state=seed)
    if features is None:
        with np.errstate(invalid="ignore", divide="ignore"):  # its explained variance, which is not used
            reduction.fit(weights)

    def vectors_of(some: Sequence[str]) -> NDArray[Any]:
        vectors = reduction.transform(words.transform(some)) if features is None else encoded(features, some)
        return np.asarray(normalize(vectors))

    vectors = vectors_of(texts)
    placed = vectors[vectors.any(1)]
    if len(np.unique(placed.round(5), axis=0)) < count:
        raise too_few
    means = KMeans(count, n_init=3, random_state=seed).fit(placed)
    by_size = np.argsort(-np.bincount(means.labels_, minlength=count), kind="stable")

    def labels_of(rows: NDArray[Any]) -> Integers:
        return np.where(rows.any(1), np.argsort(by_size)[means.predict(rows)], NO_TOPIC)

    labels, names = labels_of(vectors), words.get_feature_names_out()
    themes, examples = [], []
    for topic, centre in enumerate(means.cluster_centers_[by_size]):
        members = np.flatnonzero(labels == topic)
        totals = np.asarray(weights[members].sum(0))[0]
        themes.append([str(names[at]) for at in np.argsort(-totals)[:_THEME_WORDS] if totals[at]])
        examples.append(texts[members[(vectors[members] @ centre).argmax()]])
    source = f"tfidf-svd{_COMPONENTS}" if features is None else type(features).__name__
    signature = f"topics:{count},{source},seed{seed}"
    return Topics(labels, themes, examples, signature, lambda some: labels_of(vectors_of(some)))


def topics_for(corpus: EncodedCorpus, given: Topics | None, seed: int) -> Topics:
    if given is not None and len(given.labels) != len(corpus):
        raise InputError(f"the topics are of {len(given.labels):,} sentences; the corpus has {len(corpus):,}")
    return given or topics(corpus, seed=seed)
